//go:build !js

package netplay

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func TestAMinuteAcrossAContinent(t *testing.T) {
	play(t, continent, func(s *scene) {
		a, b := robot(t, 1, 3600), robot(t, 2, 3600)
		a.Delay, b.Delay = new(2), new(2)
		host, guest, hostErr, guestErr := s.runBoth(s.Context(), a, b)
		if hostErr != nil || guestErr != nil {
			s.Fatalf("the host: %v; the guest: %v", hostErr, guestErr)
		}
		if r := wantAgreed(s.T, host, guest); r.Frames != 3600 && !r.Decided {
			s.Errorf("it stopped at frame %d, undecided", r.Frames)
		}
		var recordings []*replay.Replay
		for _, p := range []*player{host, guest} {
			r := p.Match().Result()
			if r.Rollbacks == 0 || r.StalledTicks*100 >= r.Ticks || r.RTTMillis < 85 || r.RTTMillis > 100 || r.Route != "direct" || len(p.results) != 1 {
				s.Errorf("slot %d has %d results, the last %+v", p.Slot(), len(p.results), r)
			}
			recordings = append(recordings, wantRecorded(s.T, r))
		}
		if d, err := recording.Diff(recordings[0].Recording, recordings[1].Recording); d != nil || err != nil {
			s.Errorf("the recordings differ: %+v, %v", d, err)
		}
	})
}

func TestInterruptSaysGoodbyeAndLeavesGoodFiles(t *testing.T) {
	play(t, clean, func(s *scene) {
		ctx, interrupt := context.WithCancel(s.Context())
		began := time.Now()
		time.AfterFunc(6*time.Second, interrupt)
		host, guest, hostErr, guestErr := s.runBoth(ctx, robot(t, 1, 0), robot(t, 2, 0))
		wantSentence(s.T, hostErr, "player 2 left")
		if took := time.Since(began); !errors.Is(guestErr, context.Canceled) || took > 9*time.Second {
			s.Errorf("the guest ended with %v, and it all took %v", guestErr, took)
		}
		for _, p := range []*player{host, guest} {
			if r := wantRecorded(s.T, p.results[0]); r.Last() < 120 || p.results[0].Winner != nil {
				s.Errorf("slot %d: %+v", p.Slot(), p.results[0])
			}
		}
	})
}

func TestTheShortestFrameLimitEndsItForBoth(t *testing.T) {
	for _, c := range []struct{ host, guest, want int }{{100, 0, 100}, {0, 77, 77}, {90, 50, 50}, {0, 1, 1}} {
		play(t, continent, func(s *scene) {
			host, guest, hostErr, guestErr := s.runBoth(s.Context(), robot(t, 1, c.host), robot(t, 2, c.guest))
			if r := wantAgreed(s.T, host, guest); r.Frames != c.want || r.Winner != nil || hostErr != nil || guestErr != nil {
				s.Errorf("%+v gave %+v, %v and %v", c, r, hostErr, guestErr)
			}
		})
	}
}

func TestDelayFollowsTheRoundTripUnlessGiven(t *testing.T) {
	for _, c := range []struct {
		oneWay      time.Duration
		given       *int
		host, guest int
	}{
		{time.Millisecond, nil, 0, 0},
		{120 * time.Millisecond, nil, 3, 3},
		{120 * time.Millisecond, new(0), 3, 0},
		{time.Millisecond, new(5), 0, 5},
	} {
		play(t, virtualnet.Line{Delay: c.oneWay}, func(s *scene) {
			b := robot(t, 2, 60)
			b.Delay = c.given
			host, guest, _, _ := s.runBoth(s.Context(), robot(t, 1, 60), b)
			wantAgreed(s.T, host, guest)
			if h, g := host.Match().Stats().Delay, guest.Match().Stats().Delay; h != c.host || g != c.guest {
				s.Errorf("%v each way gave delays of %d and %d, want %d and %d", c.oneWay, h, g, c.host, c.guest)
			}
		})
	}
}

func TestSelectRematchAndSelectAgain(t *testing.T) {
	play(t, continent, func(s *scene) {
		file := filepath.Join(t.TempDir(), "a.bsr")
		recordings, err := recorder.To(file)
		if err != nil {
			s.Fatal(err)
		}
		host, guest := s.duel(Options{Options: match.Options{Frames: 100, Recordings: recordings}, Name: "Ann"}, Options{Name: " Bo\x1b\n\u202e ", Fighter: 1})
		host.Pick(0, 2, 0)
		host.PickStage(1)
		guest.PickStage(2)
		guest.Pick(0, 200, 0)
		guest.SetReady(true)
		guest.Pick(0, 0, 0)
		s.wait(3 * time.Second)
		if seat := host.Seat(1); seat.Name != "Bo" || seat.Fighter != 1 || !seat.Ready || host.Phase() != party.Selecting {
			s.Fatalf("the host is %v, and sees %+v", host.Phase(), seat)
		}
		if seat := guest.Seat(0); seat.Name != "Ann" || seat.Fighter != 2 || seat.Ready || guest.Stage() != 1 {
			s.Fatalf("the guest sees %+v on stage %d", seat, guest.Stage())
		}
		fight := func(first, second uint8) {
			s.Helper()
			s.reach(party.Playing, host, guest)
			s.reach(party.Finished, host, guest)
			wantAgreed(s.T, host, guest)
			if setup := guest.Match().Setup(); setup.Stage != 1 || setup.Players[0].Character != first || setup.Players[1].Character != second {
				s.Errorf("they played %+v", setup)
			}
		}
		host.SetReady(true)
		fight(2, 1)

		guest.input = sim.Left
		host.SetReady(true)
		s.wait(time.Minute) // a long think is not silence
		if !guest.Seat(0).Ready || guest.Phase() != party.Finished {
			s.Fatalf("the guest is %v, and sees %+v", guest.Phase(), guest.Seat(0))
		}
		guest.SetReady(true)
		fight(2, 1)

		guest.BackToSelect()
		guest.Pick(0, 3, 0)
		guest.SetReady(true)
		s.wait(3 * time.Second)
		if host.Phase() != party.Finished || !host.Seat(1).Selecting {
			s.Fatalf("the host is %v, and sees %+v", host.Phase(), host.Seat(1))
		}
		host.SetReady(true) // a rematch is not on offer, so this leads to select
		s.reach(party.Selecting, host)
		host.SetReady(true)
		fight(2, 3)

		for i, name := range []string{"a.bsr", "a-2.bsr", "a-3.bsr"} {
			if r := wantRecorded(s.T, host.results[i]); filepath.Base(host.results[i].Recording) != name || r.Names[1] != "Bo" {
				s.Errorf("match %d is in %s, between %q", i+1, host.results[i].Recording, r.Names)
			}
		}
		guest.CloseAndWait()
		s.wantNews(host, 3*time.Second, "Bo left")
		if guest.Err() != nil || host.Match().Err() != nil {
			s.Errorf("leaving gave %v, and the finished match %v", guest.Err(), host.Match().Err())
		}
	})
}

func TestBotsFightToAWinnerAndRematchByThemselves(t *testing.T) {
	play(t, clean, func(s *scene) {
		a, b := robot(t, 1, 0), robot(t, 2, 0)
		a.Rules = edited(func(r *sim.Rules) { r.Characters[0].Health = 100 })
		b.Rules = a.Rules
		host, guest := s.duel(a, b)
		s.reach(party.Finished, host, guest)
		r := wantAgreed(s.T, host, guest)
		if final := guest.Match().State(); r.Winner == nil || final.Phase != sim.Over || final.Winners != 1<<(*r.Winner-1) {
			s.Errorf("the result is %+v, and the state %+v", r, final.Match)
		}
		wantRecorded(s.T, r)
		s.reachWithin(5*time.Second, party.Playing, host, guest)
	})
}

func TestPeersStartTogetherThoughOneLoadsSlowly(t *testing.T) {
	for slow := range 2 {
		play(t, clean, func(s *scene) {
			host, guest := s.duel(robot(t, 1, 0), robot(t, 2, 0))
			s.players[slow].loading = true
			s.wait(4 * time.Second)
			s.players[slow].loading = false
			s.reachFrame(20, host)
			a, b := host.Match(), guest.Match()
			if gap := int(a.State().Frame) - int(b.State().Frame); gap < -1 || gap > 1 || a.Stats().StalledTicks+b.Stats().StalledTicks != 0 {
				s.Errorf("they are %d frames apart, with %+v and %+v", gap, a.Stats(), b.Stats())
			}
		})
	}
}

func TestAScreenSeesRollbacksStallsAndSilence(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(Options{Delay: new(0)}, Options{Delay: new(0)})
		host.SetReady(true)
		guest.SetReady(true)
		s.reachFrame(100, host)
		m := host.Match()
		newest, again, jumps := m.State().Frame, 0, 0
		m.OnStep = func(state *sim.State, events []sim.Event) {
			if state.Frame <= newest {
				again++
			}
			newest = max(newest, state.Frame)
			for _, event := range events {
				if event.Kind == sim.EventJump && event.Slot == 1 {
					jumps++
				}
			}
		}
		guest.input = sim.Up | sim.Left | sim.Right | sim.Gone
		s.wait(match.Frame * 20)
		if again == 0 || again != m.Stats().Resimulated || jumps == 0 || m.Previous().Frame+1 != m.State().Frame {
			s.Errorf("%d frames came again, with %d jumps; the stats are %+v", again, jumps, m.Stats())
		}
		if held := m.Confirmed().Fighters[1].Control.Held; held != sim.Up {
			s.Errorf("the guest holds %016b, want up alone", held)
		}

		guest.machine.SetDown(true)
		s.wait(3 * time.Second)
		stats := m.Stats()
		if m.Tick(time.Now(), nil) || m.Previous() != m.State() {
			s.Error("a stalled tick took its input, or left something to interpolate")
		}
		if stats.SilentSlot != 1 || stats.Silent.Round(time.Second) != 3*time.Second || stats.Silent+stats.Remaining != 15*time.Second {
			s.Errorf("after 3 s of silence the stats are %+v", stats)
		}
		guest.machine.SetDown(false)
		s.reachFrame(m.State().Frame+60, host)
		if log := fmt.Sprint(host.Log()); strings.Count(log, "waiting up to 14s") != 1 || strings.Count(log, "Back in touch") != 1 {
			s.Errorf("the log is %s", log)
		}
	})
}

func TestASlowDisplayIsNotTakenForASlowLink(t *testing.T) {
	play(t, lan, func(s *scene) {
		host := s.host(Options{}, 2)
		guest := s.join(Options{}, host.Invite())
		for frame := range 300 {
			guest.frozen = frame%6 != 0
			host.frozen = frame%6 != 3
			s.tick()
		}
		if rtt := host.Seat(1).RTT; host.Phase() != party.Selecting || rtt > match.Frame {
			s.Errorf("at 10 frames a second the host is %v, and takes a 2 ms trip for %v", host.Phase(), rtt)
		}
	})
}

func TestARelayedMatchSaysSo(t *testing.T) {
	play(t, clean, func(s *scene) {
		_, url := s.serve()
		host := s.add(robot(t, 1, 60), func(p *player, o Options) *Party {
			return Host(p.machine.Context(s.Context()), o, Room{Server: url})
		})
		s.reach(party.Waiting, host)
		hidden := robot(t, 2, 60)
		hidden.RelayOnly = true
		guest := s.join(hidden, host.Invite())
		s.reachWithin(20*time.Second, party.Finished, host, guest)
		if r := wantAgreed(t, guest, host); r.Route != "relay" {
			s.Errorf("the route was %q", r.Route)
		}
	})
}
