//go:build !js

package netplay

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/mockrouter"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// sending returns how many bytes a second a player puts on the wire over some time, and the frames a second.
func (s *scene) sending(p *player, seconds int) (bytes, frames int) {
	sent, frame := p.machine.Sent().Wire(), p.Match().State().Frame
	s.wait(time.Duration(seconds) * time.Second)
	return (p.machine.Sent().Wire() - sent) / seconds, (int(p.Match().State().Frame-frame) + seconds/2) / seconds
}

func TestADuelTakesSixKilobytesASecondAtMost(t *testing.T) {
	for name, line := range map[string]virtualnet.Line{
		"city": lineOf(t, "city"), "continent": lineOf(t, "continent"), "wifi": lineOf(t, "wifi"),
		"64k": {Delay: 15 * time.Millisecond, Rate: 64_000}, "32k": {Delay: 15 * time.Millisecond, Rate: 32_000},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, line, func(s *scene) {
				host, _ := s.duel(robot(t, 1, 0), robot(t, 2, 0))
				s.reachFrame(400, host)
				bytes, frames := s.sending(host, 15)
				stats := host.Match().Stats()
				if t.Logf("%d bytes and %d frames a second, %+v", bytes, frames, stats); bytes > 6000 || bytes < 2000 || frames < 60 {
					t.Error("want 2,000 to 6,000 bytes, and full speed")
				}
				if name != "64k" && stats.Slow != (name == "32k") {
					t.Errorf("the link is called slow: %v", stats.Slow)
				}
			})
		})
	}
}

func TestSpectatorsNeverSlowAMatch(t *testing.T) {
	for _, c := range []struct{ rate, spectators, staying int }{{0, 8, 8}, {128_000, 3, 3}, {128_000, 16, 1}} {
		play(t, virtualnet.Line{Delay: 15 * time.Millisecond}, func(s *scene) {
			host := s.hostRoom(robot(t, 1, 0), Room{Code: "TEST", Format: match.Format{Rounds: 9}}) // One match outlasts the test.
			guest := s.join(robot(t, 2, 0), host.Invite())
			s.reachFrame(120, host)
			alone, _ := s.sending(host, 5)
			host.machine.SetLine(virtualnet.Line{Delay: 15 * time.Millisecond, Rate: c.rate})
			for range c.spectators {
				s.spectate(host)
				s.wait(3 * time.Second)
			}
			bytes, frames := s.sending(host, 10)
			each := (bytes - alone) / max(host.Watchers(), 1)
			t.Logf("%+v: %d stayed, at %d bytes a second each; %+v", c, host.Watchers(), each, host.Match().Stats())
			stalled := host.Match().Stats().StalledTicks + guest.Match().Stats().StalledTicks
			if frames < 60 || stalled > 0 || host.Watchers() < c.staying || each > 2000 && c.staying > 1 {
				t.Errorf("%d frames a second, and %d stalled ticks", frames, stalled)
			}
		})
	}
}

func TestPlayResumesSoonAfterABlackout(t *testing.T) {
	play(t, lineOf(t, "continent"), func(s *scene) {
		host, guest := s.duel(robot(t, 1, 0), robot(t, 2, 0))
		for i := range 6 {
			s.reachFrame(uint32(100*(i+1)), host)
			dark := s.players[i%2].machine
			dark.SetDown(true)
			s.wait(3 * time.Second)
			a, b := host.Match().State().Frame, guest.Match().State().Frame
			dark.SetDown(false)
			began := time.Now()
			s.until("play", 5*time.Second, func() bool { return host.Match().State().Frame > a && guest.Match().State().Frame > b })
			took := time.Since(began) - match.Frame // until sleeps once more after the tick
			if t.Logf("both stepped again after %v", took.Round(time.Millisecond)); took > 150*time.Millisecond {
				t.Error("want 150 ms at most")
			}
		}
	})
}

func TestBurstsOfLoss(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(robot(t, 1, 900), robot(t, 2, 0))
		for _, p := range s.players {
			p.machine.SetLine(virtualnet.Line{Delay: 45 * time.Millisecond, Loss: 0.1, Burst: 6})
		}
		s.until("the end", time.Minute, func() bool { return len(host.results)*len(guest.results) > 0 })
		r := wantAgreed(t, host, guest)
		if t.Logf("%d of %d ticks stalled", r.StalledTicks, r.Ticks); r.Frames != 900 || r.MaxRollback > party.Window || r.StalledTicks > r.Ticks/20 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestTheDelayIsPickedAgainBetweenRounds(t *testing.T) {
	inEachKindOfRoom(t, lan, 2, func(s *scene, room Room) {
		a, b := robot(s.T, 1, 0), robot(s.T, 2, 0)
		b.Delay = new(1)
		host := s.hostRoom(a, room)
		guest := s.join(b, host.Invite())
		s.reachFrame(10, host)
		host.machine.SetLine(virtualnet.Line{Delay: 150 * time.Millisecond})
		m := host.Match()
		s.until("a round's end", 2*time.Minute, func() bool {
			if now := m.Confirmed(); now.Round == 1 && now.Phase < sim.Outro && m.Stats().Delay != 0 {
				s.Fatalf("the delay became %d during the round", m.Stats().Delay)
			}
			return m.Confirmed().Round == 2
		})
		if h, g := m.Stats().Delay, guest.Match().Stats().Delay; h != 3 || g != 1 {
			s.Errorf("the delays are %d and %d, want 3 and the 1 that was asked for", h, g)
		}
	})
}

func TestAFloodOfMessagesGrowsNothing(t *testing.T) {
	play(t, lan, func(s *scene) {
		host, guest := s.duel(robot(t, 1, 0), robot(t, 2, 0))
		s.reachFrame(10, host)
		flood := func() (heap int64) {
			for range 90 {
				for range 8 {
					guest.say(t, 0, protocol.Encode(&protocol.Ping{}))
					guest.say(t, 0, protocol.Encode(&protocol.Selection{After: 1}))
					guest.say(t, 0, protocol.Encode(&protocol.Evidence{Piece: protocol.Piece{Match: 9, Data: make([]byte, 4<<10)}}))
				}
				s.tick()
			}
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		before := flood()
		if grown := flood() - before; grown > 1<<20 || host.Phase() != party.Playing || host.Match().Confirmed().Frame < 170 {
			t.Errorf("4 MB of messages grew the heap by %d bytes, and left the host %v at frame %d", grown, host.Phase(), host.Match().Confirmed().Frame)
		}
	})
}

func TestARouterThatRefusesLeavesTheRoomOpen(t *testing.T) {
	// Not in virtual time: the router is asked over a real socket, on loopback.
	var router mockrouter.Router
	router.Off.Store(true)
	host := Host(router.Start(t), Options{Options: match.Options{Rules: builtin}}, Room{Listen: "127.0.0.1:0", OpenPort: true})
	defer host.CloseAndWait()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline) && host.Phase() != party.Ended; time.Sleep(match.Frame) {
		host.Poll(time.Now())
		if state, err := host.Port(); state == runner.PortRefused {
			if !errors.Is(err, neterror.ErrNoGateway) || host.Phase() != party.Waiting || !host.LocalOnly() {
				t.Errorf("the host is %v after %v", host.Phase(), err)
			}
			return
		}
	}
	t.Fatalf("no answer; the host is %v with %v", host.Phase(), host.Err())
}
