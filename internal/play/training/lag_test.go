package training

import (
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

func TestEveryLinkStaysInSyncAndOnlyPredictionRollsBack(t *testing.T) {
	for link := 1; link <= ChosenLink; link++ {
		for _, delayOnly := range []bool{false, true} {
			s := open(t, 0, false, func(o *Options) { o.Lag.Link, o.Lag.DelayOnly, o.Dummy.Conduct = link, delayOnly, HardCPU })
			var last uint32
			repeats := 0
			s.OnStep = func(state *sim.State, _ []sim.Event) {
				if state.Frame <= last {
					repeats++
				}
				last = state.Frame
			}
			s.mash(3600)
			near, net := s.net.sessions[You], s.Net()
			t.Logf("%-9s delay only %-5v delay %d: %+v", LinkNames[link], delayOnly, s.options.Lag.Frames(), net)
			if _, confirmed := near.Checkpoint(); near.Status() != rollback.StatusPlaying || near.PeerStats(Other).AgreedFrame < 3000 || !confirmed.Equal(s.Confirmed()) {
				t.Errorf("%s: %v, agreed up to %d", LinkNames[link], near.Status(), near.PeerStats(Other).AgreedFrame)
			}
			if delayOnly && repeats > 0 || !delayOnly && link > 2 && (repeats == 0 || repeats != net.Rollbacks) {
				t.Errorf("%s, delay only %v: %d rollbacks were shown, and %d counted", LinkNames[link], delayOnly, repeats, net.Rollbacks)
			}
		}
	}
}

func TestAPressShowsAfterTheDelayAlone(t *testing.T) {
	for delayOnly, want := range map[bool]int{false: 3, true: 7} {
		s := open(t, 0, false, func(o *Options) { o.Lag.Link, o.Lag.DelayOnly = 5, delayOnly })
		s.play(nil, 120)
		waited := 0
		for s.Tick(sim.Light); s.State().Fighters[You].Action != sim.Attack && waited < 60; waited++ {
			s.Tick(sim.Light)
		}
		if waited != want || s.options.Lag.Frames() != want {
			t.Errorf("delay only %v: the jab showed after %d frames, want %d", delayOnly, waited, want)
		}
	}
}

func TestTooLittleDelayFreezesOnlyDelayOnlyPlay(t *testing.T) {
	for _, delayOnly := range []bool{false, true} {
		s := open(t, 0, false, func(o *Options) { o.Lag.Link, o.Lag.Delay, o.Lag.DelayOnly = ChosenLink, 1, delayOnly })
		if s.mash(600); (s.Net().Frozen > 100) != delayOnly || !delayOnly && s.Net().Frozen > 0 {
			t.Errorf("delay only %v: %+v", delayOnly, s.Net())
		}
	}
}
