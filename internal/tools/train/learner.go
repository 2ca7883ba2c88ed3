package main

import (
	"math"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// The method is an actor and a critic. A choice is judged by the swing in health that
// soon follows it, and by what the critic makes of the position that it leads to.
const (
	discount = 0.997 // of the future, a frame
	trust    = 0.982 // in what happened over what the critic expected, likewise
	// What other things are worth, in health.
	stockWorth, barWorth, roundWorth = 18, 50, 120
	boldness                         = 0.25 // the extra worth of damage dealt, without which neither side would come forward
	impatience                       = 0.3  // the cost of a frame spent far apart, since that is dull to play against
	variety                          = 0.04 // the worth of being hard to predict
	shrinkage                        = 0.01 // of weights toward zero
	unit                             = 100  // of health, in which returns are counted

	matchups  = 16 // of a character: against each other one, as a bot and as a cheap strategy
	tableSize = bot.RowCount * bot.ActionCount
)

// diary is one player's choices in a match, and the reward of each frame.
type diary struct {
	slot    int
	choices []entry
	options []bot.Option
	rewards []float32
	worth   float32
	foeLeft int16
	phase   sim.Phase
}

type entry struct {
	rows                    [bot.RowsUsed]uint16
	frame, from, to, picked int // the last three in options
}

func (d *diary) reset(slot int) {
	*d = diary{slot: slot, choices: d.choices[:0], options: d.options[:0], rewards: d.rewards[:0]}
}

func (d *diary) noteChoice(c *bot.Choice) {
	from := len(d.options)
	d.options = append(d.options, c.Options...)
	d.choices = append(d.choices, entry{c.Rows, len(d.rewards), from, len(d.options), from + c.Picked})
}

func (d *diary) noteFrame(rules *sim.Rules, s *sim.State) {
	assets := func(f *sim.Fighter) float32 {
		return float32(f.Health) + barWorth*float32(f.Meter)/sim.MeterBar - stockWorth*float32(f.Owed)/float32(rules.Tuning.Backstep.Refill) + roundWorth*float32(f.Marks)
	}
	foe := &s.Fighters[1-d.slot]
	worth, reward := assets(&s.Fighters[d.slot])-assets(foe), float32(0)
	if d.phase == sim.Fight {
		reward = worth - d.worth + boldness*float32(d.foeLeft-foe.Health)
		if (foe.Pos.X - s.Fighters[d.slot].Pos.X).Abs() > fixed.Int(230) {
			reward -= impatience
		}
	}
	d.worth, d.foeLeft, d.phase, d.rewards = worth, foe.Health, s.Phase, append(d.rewards, reward/unit)
}

// gradient is a sum over matches: of weights by character, and of values by matchup.
type gradient struct {
	weights, values, visits [][]float32
	diaries                 [2]diary
}

func tables(count, size int) (all [][]float32) {
	for range count {
		all = append(all, make([]float32, size))
	}
	return all
}

func newGradient(cast int) *gradient {
	return &gradient{weights: tables(cast, tableSize), values: tables(cast*matchups, bot.RowCount), visits: tables(cast*matchups, bot.RowCount)}
}

// add takes in a diary. A critic has a value for each row, and knows one matchup.
// Heed is how much the diary counts, where 1 is usual.
func (g *gradient) add(d *diary, character uint8, matchup int, critic []float32, heed float32) {
	var shares, surprises [128]float32
	var outlook, expected float32 // from the frame that has been worked back to
	frame := len(d.rewards)
	for _, c := range slices.Backward(d.choices) {
		for ; frame > c.frame; frame-- {
			outlook = d.rewards[frame-1] + discount*(trust*outlook+(1-trust)*expected)
			expected = d.rewards[frame-1] + discount*expected
		}
		expected = 0
		for _, row := range c.rows {
			expected += critic[row]
		}
		advantage, options := outlook-expected, d.options[c.from:c.to]
		var total, entropy float32
		for _, o := range options {
			total += float32(o.Odds)
		}
		for i, o := range options {
			shares[i] = float32(o.Odds) / total
			surprises[i] = -float32(math.Log(float64(shares[i])))
			entropy += shares[i] * surprises[i]
		}
		for i := range options {
			shares[i] *= variety*(surprises[i]-entropy) - advantage
		}
		shares[c.picked-c.from] += advantage
		for _, row := range c.rows {
			g.values[matchup][row] += advantage
			g.visits[matchup][row]++
			weights := g.weights[character][int(row)*bot.ActionCount:]
			for i, o := range options {
				weights[o.Action] += heed * shares[i]
			}
		}
	}
}

// learner holds the weights, in nats: a table for each character, and then the common one.
type learner struct {
	names                   []string
	weights, drift, squares [][]float32
	values                  [][]float32
	steps                   int
}

func newLearner(rules *sim.Rules, from bot.Policy) *learner {
	n := len(rules.Characters) + 1
	l := &learner{weights: tables(n, tableSize), drift: tables(n, tableSize), squares: tables(n, tableSize), values: tables(n*matchups, bot.RowCount)}
	for _, c := range rules.Characters {
		l.names = append(l.names, c.ID)
	}
	l.names = append(l.names, bot.Common)
	for table, name := range l.names {
		for i, score := range from[name] {
			l.weights[table][i] = float32(int8(score)) / bot.ScorePerNat
		}
	}
	return l
}

func (l *learner) policy() bot.Policy {
	policy := bot.Policy{}
	for table, name := range l.names {
		policy[name] = make([]byte, tableSize)
		for i, weight := range l.weights[table] {
			policy[name][i] = byte(int8(max(-127, min(math.Round(float64(weight*bot.ScorePerNat)), 127))))
		}
	}
	return policy
}

// step applies some gradients, and clears them.
func (l *learner) step(lanes []*gradient, rate float64) {
	l.steps++
	cast, sum, common := len(l.names)-1, make([]float32, tableSize), make([]float32, tableSize)
	for character := range cast {
		clear(sum)
		for _, g := range lanes {
			for i, part := range g.weights[character] {
				sum[i] += part
				common[i] += part
			}
			clear(g.weights[character])
		}
		l.climb(character, sum, float32(rate))
	}
	l.climb(cast, common, float32(rate))
	for _, g := range lanes {
		for matchup := range g.visits {
			for row, visits := range g.visits[matchup] {
				l.values[matchup][row] += g.values[matchup][row] / (visits + 150) / (2 * bot.RowsUsed)
			}
			clear(g.values[matchup])
			clear(g.visits[matchup])
		}
	}
}

// climb is Adam, with a floor under the scale so that what is rarely seen moves slowly.
func (l *learner) climb(table int, slope []float32, rate float32) {
	const momentum, memory, floor = 0.8, 0.98, 0.6
	weights, drift, squares := l.weights[table], l.drift[table], l.squares[table]
	settled := float32(1 - math.Pow(memory, float64(l.steps)))
	for i, s := range slope {
		drift[i], squares[i] = momentum*drift[i]+(1-momentum)*s, memory*squares[i]+(1-memory)*s*s
		weights[i] += rate * (drift[i]/(float32(math.Sqrt(float64(squares[i]/settled)))+floor) - shrinkage*weights[i])
	}
}
