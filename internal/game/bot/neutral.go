package bot

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// option is something to do when nothing forces the bot's hand.
type option uint8

const (
	advance option = iota
	retreat
	guard
	dash
	backDash
	jumpForward
	jumpUp
	jumpBack
	strike
	throw
	shoot
	optionCount
)

type odds [optionCount]int

// neutral picks the next plan by distance and by what the fighter is good at.
func (b *Bot) neutral() {
	if b.skill.hesitation > 0 && b.chance(40) {
		b.hold(5, 1+b.roll(b.skill.hesitation))
		return
	}
	odds, total := b.odds(), 0
	for _, weight := range odds {
		total += weight
	}
	pick, chosen := b.roll(total), advance
	for pick >= odds[chosen] {
		pick -= odds[chosen]
		chosen++
	}
	if !b.take(chosen) {
		b.hold(6, 3+b.roll(5))
	}
}

func (b *Bot) odds() (o odds) {
	down := b.foe.Action == sim.Knockdown || b.foe.Action == sim.Juggled || b.foe.Action == sim.Wakeup && b.foe.Frame+6 < uint16(b.foe.Stun)
	reach := b.knowledge.poke + b.foeKnowledge.Bodies[sim.Standing].Hurtbox.Max.X
	switch {
	case down && b.distance < reach*3/4:
		return odds{guard: 1}
	case down:
		o = odds{advance: 6, dash: 3, shoot: 2}
	case b.distance < fixed.Int(110):
		o = odds{strike: 48, throw: 14, guard: 18, retreat: 8, backDash: 4, jumpForward: 4, jumpUp: 2, jumpBack: 2}
	case b.distance < reach:
		o = odds{strike: 42, advance: 14, guard: 18, retreat: 12, dash: 3, backDash: 2, jumpForward: 5, jumpUp: 2, shoot: 3}
	case b.distance < 2*reach:
		o = odds{advance: 36, strike: 8, guard: 12, retreat: 8, dash: 10, jumpForward: 10, jumpUp: 2, jumpBack: 1, shoot: 12}
	default:
		o = odds{advance: 40, dash: 22, jumpForward: 6, guard: 3, strike: 2, shoot: 22}
	}
	o[guard] = o[guard] * b.skill.guard / 70
	if b.knowledge.zoning > 1 {
		o[retreat], o[backDash], o[dash], o[advance], o[jumpForward] = 2*o[retreat], 2*o[backDash], o[dash]/4, o[advance]/3, o[jumpForward]/2
		if b.distance > reach*3/2 { // any nearer, and a jump over the shot is a free combo
			o[shoot] *= 4
		}
	}
	if b.knowledge.grabs {
		o[throw], o[retreat] = 2*o[throw], o[retreat]/2
	}
	if b.trapAhead() {
		o[advance], o[dash], o[jumpForward] = o[advance]/4, 0, 2*o[jumpForward]+1
	}
	return o
}

// take plans an option, and reports whether the fighter has anything for it.
func (b *Bot) take(chosen option) bool {
	switch chosen {
	case advance:
		b.hold(6, 5+b.roll(10))
	case retreat:
		b.hold(4, 6+b.roll(14))
	case guard:
		b.hold(1, 4+b.roll(12))
	case dash:
		b.plan = plan{path: "5656"}
	case backDash:
		b.plan = plan{path: "5454"}
	case jumpForward:
		b.hold(9, 5)
	case jumpUp:
		b.hold(8, 5)
	case jumpBack:
		b.hold(7, 5)
	case strike:
		wild := b.chance(b.skill.reckless)
		return b.choose(func(move *entry) int {
			return weigh(!move.throw && !move.ranged && (wild || b.reaches(move)), b.appeal(move))
		})
	case throw:
		return b.choose(func(move *entry) int { return weigh(move.throw && b.reaches(move), move.damage) })
	case shoot:
		return b.choose(func(move *entry) int {
			return weigh(move.ranged && (move.trap || b.reaches(move) || len(move.Fires) > 0 && !move.antiAir), 20-15*min(int(move.Cost), 1))
		})
	}
	return true
}

// appeal weighs a strike that may well be blocked: quick, safe and rewarding is best.
func (b *Bot) appeal(move *entry) int {
	appeal := 20 * move.worth() / (move.startup() + 4)
	if move.onBlock < -6 && !b.me.CanBackstep() || move.Cost > 0 {
		appeal /= 5
	}
	crouching := b.foe.Stance == sim.Crouching
	if move.guard == sim.Overhead && crouching || move.guard == sim.Low && !crouching || move.Armour.Hits > 0 {
		appeal *= 2
	}
	return appeal + 1
}
