package balance

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Contender is a strategy and its record.
type Contender struct {
	*Strategy
	points, matches float64
}

// Score is its mean Margin, which counts for less while it has played little.
func (c *Contender) Score() float64 { return c.points / (c.matches + 2) }

// Note adds a match to its record. Older ones count for less, as its opponent may be learning.
func (c *Contender) Note(margin float64) {
	c.points, c.matches = c.points*0.97+margin, c.matches*0.97+1
}

// Margin follows a duel, and says how well the first slot did even if it lost every round.
type Margin struct{ dealt, taken float64 }

// Watch is for Play.
func (m *Margin) Watch(_ *sim.State, events []sim.Event) {
	for _, e := range events {
		if e.Slot == 0 {
			m.dealt += float64(e.Damage)
		} else {
			m.taken += float64(e.Damage)
		}
	}
}

// Of returns the slot's share of the damage, plus 0.5 for a win.
func (m *Margin) Of(end *sim.State) float64 { return m.dealt/(m.dealt+m.taken+1) + credit(end, 0)/2 }

// Breed keeps the best third of some contenders, and fills up with variations on them.
func Breed(rules *sim.Rules, pool []*Contender, random *rand.Rand) {
	slices.SortStableFunc(pool, func(a, b *Contender) int { return cmp.Compare(b.Score(), a.Score()) })
	kept := len(pool) / 3
	for i := kept; i < len(pool); i++ {
		pool[i] = &Contender{Strategy: pool[random.IntN(1+random.IntN(kept))].Vary(rules, random)}
	}
}

// Contenders returns the Obvious strategies of a character, with no record.
func Contenders(rules *sim.Rules, character uint8) (pool []*Contender) {
	for _, s := range Obvious(rules, character) {
		pool = append(pool, &Contender{Strategy: s})
	}
	return pool
}

// Search breeds a character's strategies against a CPU, which plays each fighter in turn.
// It returns them with the best first.
func Search(rules *sim.Rules, character uint8, cpu Side, generations int, random *rand.Rand) []*Contender {
	pool := Contenders(rules, character)
	for range generations {
		first := random.Uint64() >> 8
		Each(len(pool), func(i int) bool {
			for match := range uint64(len(rules.Characters)) {
				var margin Margin
				pool[i].Note(margin.Of(challenge(rules, pool[i].Strategy, cpu, first+match, margin.Watch)))
			}
			return true
		})
		Breed(rules, pool, random)
	}
	return pool
}

// challenge plays a strategy against a CPU, whose fighter follows from the match's number.
func challenge(rules *sim.Rules, s *Strategy, cpu Side, match uint64, watch func(*sim.State, []sim.Event)) *sim.State {
	cpu.Character = uint8(match % uint64(len(rules.Characters)))
	return Play(rules, [2]Side{{Character: s.Character, Strategy: s}, cpu}, match, watch)
}

// Exploit returns the strategy with which a character does best against a level of the
// CPU, and the percentage that it won of matches which had no part in the search.
func Exploit(rules *sim.Rules, character uint8, level bot.Level, generations, finalMatches int) (best *Strategy, share float64) {
	const finalists = 2
	cpu := Side{Level: level}
	for _, c := range Search(rules, character, cpu, generations, rand.New(rand.NewPCG(uint64(character), uint64(level))))[:finalists] {
		won := percent(Each(finalMatches, func(match int) float64 { return credit(challenge(rules, c.Strategy, cpu, uint64(match), nil), 0) }))
		if won >= share {
			best, share = c.Strategy, won
		}
	}
	return best, share
}
