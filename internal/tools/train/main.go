// Command train learns the CPU's odds by self-play, and writes them where package bot
// embeds them. Nearly half of its matches are against cheap strategies, which are bred to beat it.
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
	searchEvery        = 30    // rounds
)

func main() {
	out := flag.String("out", "internal/game/bot/policy", "the folder to write")
	rounds := flag.Int("rounds", 1000, fmt.Sprint("each of ", lanes*laneMatches, " matches"))
	rate := flag.Float64("rate", 0.02, "the first step size, which falls to a tenth")
	fresh := flag.Bool("fresh", false, "start from nothing, as after a change to the tables' shape")
	seed := flag.Uint64("seed", 1, "picks the matches")
	flag.Parse()
	if err := os.MkdirAll(*out, 0o777); err != nil {
		log.Fatal(err)
	}

	from := bot.Learned()
	if *fresh {
		from = nil
	}
	t := newTrainer(from, *seed)
	for round := range *rounds {
		if round%searchEvery == 0 && round < *rounds-2*searchEvery {
			level := [...]bot.Level{bot.Master, bot.Master, bot.Master, bot.Master, bot.Hard}[round/searchEvery%5] // Master has the stricter target.
			best := t.rivals.recruit(t.cast, t.learner.policy(), level, t.random)
			log.Printf("round %d: %s scores %.2f against %v by: %v", round, t.cast.Characters[best.Character].ID, best.Score(), level, best)
		}
		t.round(*rate * (1 - 0.9*float64(round)/float64(*rounds)))
	}
	for name, table := range t.learner.policy() {
		if err := os.WriteFile(filepath.Join(*out, name+".bin"), table, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

type trainer struct {
	cast, rules *sim.Rules // the second has the boss too, last
	learner     *learner
	rivals      *rivals
	leads       [][]float32 // of each character over each other, of late, as a share of matches
	random      *rand.Rand
	lanes       [lanes]*gradient
}

// match is one to be played, and then how it went for the first slot.
type match struct {
	characters [2]uint8
	rival      *rival // who plays the first slot, if the CPU does not
	level      bot.Level
	seed       uint64
	grounded   bool // the first has no Backstep
	margin     float64
	won        bool
}

func newTrainer(from bot.Policy, seed uint64) *trainer {
	t := &trainer{cast: content.Builtin(), random: rand.New(rand.NewPCG(seed, 1<<32))}
	t.rules, _ = content.WithBoss(content.Builtin())
	count := len(t.rules.Characters)
	t.learner, t.rivals, t.leads = newLearner(t.rules, from), newRivals(t.cast), tables(count, count)
	for i := range t.lanes {
		t.lanes[i] = newGradient(count)
	}
	return t
}

func (t *trainer) boss() uint8 { return uint8(len(t.cast.Characters)) }

func (t *trainer) deal() match {
	cast := len(t.cast.Characters)
	m := match{characters: [2]uint8{uint8(t.random.IntN(cast)), uint8(t.random.IntN(cast))}, level: bot.Master, seed: t.random.Uint64()}
	if t.random.IntN(16) == 0 {
		m.characters[1] = t.boss()
	}
	switch {
	case t.random.IntN(12) == 0: // so that it learns what the button is worth
		m.characters[1], m.grounded = m.characters[0], true
	case t.random.IntN(2) == 0:
		m.rival, m.level = t.rivals.pick(t.random), bot.Hard+bot.Level(min(t.random.IntN(3), 1))
		m.characters[0] = m.rival.Character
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
			t.note(&m)
		}
	}
}

func (t *trainer) note(m *match) {
	first, second := m.characters[0], m.characters[1]
	switch {
	case m.rival != nil:
		m.rival.note(m.margin)
	case first != second && second != t.boss():
		lead := float32(-0.5)
		if m.won {
			lead = 0.5
		}
		t.leads[first][second] += (lead - t.leads[first][second]) / 400
		t.leads[second][first] = -t.leads[first][second]
	}
}

func (t *trainer) play(m *match, policy bot.Policy, sum *gradient) {
	var players [2]balance.Player
	var margin balance.Margin
	diaries := &sum.diaries
	for slot := range players {
		diaries[slot].reset(slot)
		if slot == 0 && m.rival != nil {
			players[slot] = balance.Side{Strategy: m.rival.Strategy}.Player(t.rules, slot, m.seed)
			continue
		}
		cpu := bot.New(t.rules, slot, m.seed+uint64(slot), m.level)
		cpu.Follow(policy)
		if slot == 1 || m.characters[1] != t.boss() { // Only the boss learns from its own matches.
			cpu.Teach(diaries[slot].noteChoice)
		}
		players[slot] = cpu.Input
	}
	end := balance.Run(t.rules, sim.Duel(m.characters[0], m.characters[1]), players[:], func(s *sim.State, events []sim.Event) {
		margin.Watch(s, events)
		if m.grounded {
			s.Fighters[0].Owed = sim.Stocks * t.rules.Tuning.Backstep.Refill
		}
		diaries[0].noteFrame(t.rules, s)
		diaries[1].noteFrame(t.rules, s)
	})
	m.margin, m.won = margin.Of(end), end.Winners.Has(0)
	for slot := range diaries {
		me, foe := m.characters[slot], m.characters[1-slot]
		// Like anyone, it studies the matchups that it is losing.
		matchup, heed := int(me)*matchups+2*int(foe), max(0.25, min(1-15*t.leads[me][foe], 2))
		if m.rival != nil {
			matchup, heed = matchup+1, 1
		}
		sum.add(&diaries[slot], me, matchup, t.learner.values[matchup], heed)
	}
}
