//go:build !js

package netplay

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func TestAGuestWithOnlyTCPFightsWithinThreeSeconds(t *testing.T) {
	play(t, clean, func(s *scene) {
		host := s.host(robot(t, 1, 300), 2)
		s.line = virtualnet.Line{Delay: clean.Delay, Loss: 1}
		began := time.Now()
		guest := s.join(robot(t, 2, 300), host.Invite())
		s.until("the fight", 3*time.Second, func() bool { return guest.Match() != nil && guest.Match().State().Frame > 0 })
		t.Logf("the fight began after %v", time.Since(began))
		s.reach(party.Finished, host, guest)
		if r := wantAgreed(t, guest, host); r.Route != "websocket" || r.Transport != "websocket" || r.StalledTicks*100 >= r.Ticks {
			t.Errorf("got %+v", r)
		}
	})
}

func TestAMatchGoesOnWhenUDPStops(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(robot(t, 1, 300), robot(t, 2, 300))
		s.reachFrame(60, host)
		if route := host.Match().Stats().Route; route != "direct" {
			t.Errorf("it began on %s", route)
		}
		guest.machine.SetLine(virtualnet.Line{Delay: clean.Delay, Loss: 1})
		s.reach(party.Finished, host, guest)
		if r := wantAgreed(t, guest, host); r.Route != "websocket" || r.Frames != 300 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestAMatchIsPlayedOverARoundTripOfMoreThanASecond(t *testing.T) {
	for _, webRTCOnly := range []bool{false, true} {
		play(t, virtualnet.Line{Delay: 600 * time.Millisecond}, func(s *scene) {
			s.webRTCOnly = webRTCOnly
			options := robots(t, 150, time.Minute)
			host := s.host(options(1), 2)
			guest := s.join(options(2), host.Invite())
			s.reach(party.Finished, host, guest)
			if r := wantAgreed(t, guest, host); r.Route != "direct" || r.Frames != 150 {
				t.Errorf("got %+v", r)
			}
		})
	}
}
