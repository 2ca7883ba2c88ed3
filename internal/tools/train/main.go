// Command train learns the CPU's odds by self-play, and writes them where package bot
// embeds them. Over half of its matches are against cheap strategies, which are bred to beat it.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/tools/balance"
)

const (
	lanes, laneMatches = 4, 24 // a round; each lane sums its own gradient, so the cores do not matter
	breedEvery         = 16    // rounds
)

func main() {
	out := flag.String("out", "internal/game/bot/policy", "the folder to write")
	rounds := flag.Int("rounds", 1000, fmt.Sprint("each of ", lanes*laneMatches, " matches"))
	rate := flag.Float64("rate", 0.02, "the first step size, which falls to a tenth")
	fresh := flag.Bool("fresh", false, "start from nothing, as after a change to the tables' shape")
	flag.Parse()

	rules, _ := content.WithBoss(content.Builtin())
	from := bot.Learned()
	if *fresh {
		from = nil
	}
	t := newTrainer(rules, from)
	for round := range *rounds {
		t.round(*rate * (1 - 0.9*float64(round)/float64(*rounds)))
		if round%100 == 99 {
			log.Printf("round %d: cheap strategies won %.1f%% of late", round+1, 100*t.beaten)
		}
	}
	for name, table := range t.learner.policy() {
		if err := os.WriteFile(filepath.Join(*out, name+".bin"), table, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

type trainer struct {
	rules   *sim.Rules // the last character is the boss
	learner *learner
	pools   [][]*balance.Contender // by character
	random  *rand.Rand
	rounds  int
	beaten  float64
	lanes   [lanes]*gradient
}

// match is one to be played, and then how it went for its contender, if it has one.
type match struct {
	characters [2]uint8
	contender  *balance.Contender
	seed       uint64
	grounded   bool // the first has no Backstep
	margin     float64
	won        bool
}

func newTrainer(rules *sim.Rules, from bot.Policy) *trainer {
	t := &trainer{rules: rules, learner: newLearner(rules, from), random: rand.New(rand.NewPCG(1, 2))}
	for character := range len(rules.Characters) - 1 {
		t.pools = append(t.pools, balance.Contenders(rules, uint8(character)))
	}
	for i := range t.lanes {
		t.lanes[i] = newGradient(len(rules.Characters))
	}
	return t
}

func (t *trainer) deal() match {
	cast := len(t.pools)
	m := match{characters: [2]uint8{uint8(t.random.IntN(cast)), uint8(t.random.IntN(cast))}, seed: t.random.Uint64()}
	if t.random.IntN(16) == 0 {
		m.characters[1] = uint8(cast)
	}
	if t.random.IntN(12) == 0 { // so that it learns what the button is worth
		m.characters[1], m.grounded = m.characters[0], true
		return m
	}
	if pool := t.pools[m.characters[0]]; t.random.IntN(5) < 3 {
		// The pool is in order of merit, and the best few get half of the matches.
		m.contender = pool[t.random.IntN([2]int{len(pool), 6}[t.random.IntN(2)])]
		// The obvious ones are never bred out of its memory.
		if obvious := balance.Contenders(t.rules, m.characters[0]); t.random.IntN(5) == 0 {
			m.contender = obvious[t.random.IntN(len(obvious))]
		}
	}
	return m
}

func (t *trainer) round(rate float64) {
	var matches [lanes][laneMatches]match
	for lane := range matches {
		for i := range matches[lane] {
			matches[lane][i] = t.deal()
		}
	}
	policy := t.learner.policy()
	balance.Each(lanes, func(lane int) bool {
		for i := range matches[lane] {
			t.play(&matches[lane][i], policy, t.lanes[lane])
		}
		return true
	})
	t.learner.step(t.lanes[:], rate)
	for lane := range matches {
		for _, m := range matches[lane] {
			if m.contender != nil {
				m.contender.Note(m.margin)
				if t.beaten *= 0.999; m.won {
					t.beaten += 0.001
				}
			}
		}
	}
	if t.rounds++; t.rounds%breedEvery == 0 {
		for _, pool := range t.pools {
			balance.Breed(t.rules, pool, t.random)
		}
	}
}

func (t *trainer) play(m *match, policy bot.Policy, sum *gradient) {
	var players [2]balance.Player
	var margin balance.Margin
	diaries := &sum.diaries
	for slot := range players {
		diaries[slot].reset(slot)
		if slot == 0 && m.contender != nil {
			players[slot] = balance.Side{Strategy: m.contender.Strategy}.Player(t.rules, slot, m.seed)
			continue
		}
		cpu := bot.New(t.rules, slot, m.seed+uint64(slot), bot.Master)
		if cpu.Teach(policy, diaries[slot].noteChoice); slot == 0 && int(m.characters[1]) == len(t.pools) {
			cpu.Teach(policy, nil) // Only the boss learns from its own matches.
		}
		players[slot] = cpu.Input
	}
	end := balance.Run(t.rules, sim.Duel(m.characters[0], m.characters[1]), players[:], func(s *sim.State, events []sim.Event) {
		if margin.Watch(s, events); m.grounded {
			s.Fighters[0].Owed = sim.Stocks * t.rules.Tuning.Backstep.Refill
		}
		diaries[0].noteFrame(t.rules, s)
		diaries[1].noteFrame(t.rules, s)
	})
	m.margin, m.won = margin.Of(end), end.Winners.Has(0)
	for slot := range diaries {
		matchup := int(m.characters[slot])*matchups + 2*int(m.characters[1-slot])
		if m.contender != nil {
			matchup++
		}
		sum.add(&diaries[slot], m.characters[slot], matchup, t.learner.values[matchup])
	}
}
