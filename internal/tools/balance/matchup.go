// Package balance measures whether a ruleset is fair: who beats whom when bots
// play, and what the worst combos are. It changes no ruleset that it is given.
package balance

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Side is a character and the bot that plays it.
type Side struct {
	Character uint8
	Level     bot.Level
}

// Share plays best-of-three matches between two sides, who take the first slot
// in turn, and returns the percentage that the first side won. A draw is half a win.
func Share(rules *sim.Rules, one, other Side, matches int) (float64, error) {
	var halfWins atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for match := range matches {
		group.Go(func() error {
			slot, sides := match%2, [2]Side{other, other}
			sides[slot] = one
			end, err := Play(rules, sides, uint64(match), nil)
			switch {
			case err != nil:
			case end.Winners.Has(slot):
				halfWins.Add(2)
			case end.Winners == 0:
				halfWins.Add(1)
			}
			return err
		})
	}
	err := group.Wait()
	return 50 * float64(halfWins.Load()) / float64(matches), err
}

// Play plays one match to its end. If watch is not nil, it is shown each step.
func Play(rules *sim.Rules, sides [2]Side, seed uint64, watch func(*sim.State, []sim.Event)) (*sim.State, error) {
	s, err := sim.NewState(rules, sim.Duel(sides[0].Character, sides[1].Character))
	if err != nil {
		return nil, err
	}
	first, second := bot.New(rules, 0, 2*seed, sides[0].Level), bot.New(rules, 1, 2*seed+1, sides[1].Level)
	var scratch sim.Scratch
	for s.Phase != sim.Over {
		sim.Step(rules, s, []sim.Input{first.Input(s), second.Input(s)}, &scratch)
		if watch != nil {
			watch(s, scratch.Events())
		}
	}
	return s, nil
}
