package main

import (
	"math/rand/v2"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/tools/balance"
)

// rivals is every cheap strategy that the CPU practises against. None is ever let go,
// or the CPU would forget the answer to it, but those that still win come up most.
type rivals struct {
	all      []*rival
	searches int
}

type rival struct {
	*balance.Strategy
	margin float64 // of late
}

func newRivals(rules *sim.Rules) *rivals {
	r := &rivals{}
	for character := range rules.Characters {
		for _, s := range balance.Obvious(rules, uint8(character)) {
			r.all = append(r.all, &rival{Strategy: s, margin: 0.2})
		}
	}
	return r
}

func (r *rival) note(margin float64) { r.margin += (margin - r.margin) / 16 }

func (r *rival) threat() float64 { return 0.0005 + r.margin*r.margin*r.margin }

func (r *rivals) pick(random *rand.Rand) (picked *rival) {
	total := 0.0
	for _, one := range r.all {
		if total += one.threat(); random.Float64()*total < one.threat() {
			picked = one
		}
	}
	return picked
}

// recruit searches afresh for what beats a policy at a level, and returns the best that it found. Every
// other search is with the next character, and the rest with one who is a threat.
func (r *rivals) recruit(rules *sim.Rules, policy bot.Policy, level bot.Level, random *rand.Rand) *balance.Contender {
	const generations, recruits = 20, 8
	character := uint8(r.searches / 2 % len(rules.Characters))
	if r.searches%2 == 1 {
		character = r.pick(random).Character
	}
	r.searches++
	found := balance.Search(rules, character, balance.Side{Level: level, Policy: policy}, generations, random)
	for _, c := range found[:recruits] {
		r.all = append(r.all, &rival{Strategy: c.Strategy, margin: c.Score()})
	}
	return found[0]
}
