package bot

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// think changes the plan if the situation calls for it.
func (b *Bot) think() {
	if b.plan.committed() || b.state.Mode.Has(sim.Platforming) && b.roam() {
		return
	}
	switch b.me.Action {
	case sim.Attack:
		b.followUp()
	case sim.Blockstun, sim.Hitstun, sim.Juggled, sim.Wakeup:
		b.defend()
	case sim.Knockdown:
		b.getUp()
	case sim.Jump:
		b.jumpIn()
	case sim.Idle, sim.Walk, sim.WalkBack, sim.Crouch:
		// Something newly noticed is a reason to think again.
		if !b.react() && (b.plan.done() || b.seen.action == b.skill.reaction) {
			b.neutral(b.freeSituation(), 0)
		}
	default:
		if b.plan.done() {
			b.hold(b.guardDirection(), 1)
		}
	}
}

// followUp decides, once a move has touched or missed, what to cancel it into.
func (b *Bot) followUp() {
	move := &b.knowledge.entries[b.me.Move]
	touched := b.me.Landed[b.foeSlot] != 0 || b.me.Struck != 0
	hit := touched && (b.foe.Action == sim.Hitstun || b.foe.Action == sim.Juggled)
	// A move of several hits is seen through, unless it is about to become too late.
	more := len(move.Hits) > 1 && b.me.Landed[b.foeSlot]>>(len(move.Hits)-1) == 0 && move.followUps == 0
	switch {
	case (!touched || more) && b.me.Frame <= move.active.To:
	case hit && b.once(weHit):
		if b.chance(b.skill.confirm) {
			b.extendCombo(move)
		}
	case !hit && touched && b.once(weWereBlocked):
		b.keepPressing(move)
	case !touched && b.once(weMissed):
		b.offer(stopOnMiss)
		b.offerSnap(snapOnMiss)
		if b.decide(weMissed, move.role).Action == snapOnMiss {
			b.press(1, sim.Backstep)
		}
	}
	if b.plan.done() {
		b.hold(1, 1)
	}
}

func (b *Bot) offerSnap(action Action) {
	if b.me.CanBackstep(b.rules) {
		b.offer(action)
	}
}

// offerCancel offers one of the moves that a move cancels into now, picked by weight.
func (b *Bot) offerCancel(action Action, move *entry, weigh func(*entry) int) {
	open := uint64(0)
	for _, cancel := range move.Cancels {
		if cancel.Has(b.me.Frame) {
			open |= cancel.Into
		}
	}
	next := b.pick(func(next *entry) int {
		if open>>next.index&1 == 0 || next.throw || !b.reaches(next) {
			return 0
		}
		return weigh(next)
	})
	if next != nil {
		b.choice.Options = append(b.choice.Options, Option{Action: action, move: next})
	}
}

func (b *Bot) extendCombo(move *entry) {
	inTime := func(next *entry) bool {
		return b.foe.Action != sim.Hitstun || int(next.active.From) < int(b.foe.Stun)-int(b.foe.Frame)
	}
	b.offer(stopOnHit)
	b.offerSnap(snapOnHit)
	b.offerCancel(chain, move, func(next *entry) int { return weigh(inTime(next) && next.role != super, greed(next)) })
	b.offerCancel(chainSuper, move, func(next *entry) int { return weigh(inTime(next) && next.role == super, 1) })
	b.follow(b.decide(weHit, move.role), snapOnHit)
}

func (b *Bot) keepPressing(move *entry) {
	b.offer(stopOnBlock)
	b.offerSnap(snapOnBlock)
	b.offerCancel(pressOn, move, func(next *entry) int { return weigh(next.Cost == 0 && next.onBlock >= -4, 1) })
	b.offerCancel(gamble, move, func(next *entry) int { return weigh(next.Cost == 0 && next.onBlock < -4 && next.role != reversal, 1) })
	b.follow(b.decide(weWereBlocked, move.role), snapOnBlock)
}

// follow plans an option that is a move, the given Backstep, or nothing.
func (b *Bot) follow(chosen Option, backstep Action) {
	if chosen.move != nil {
		b.use(chosen.move)
	} else if chosen.Action == backstep {
		b.press(1, sim.Backstep)
	}
}

// lastFrames is how long before a stun's end the bot decides what to do next.
const lastFrames = 3

// defend guards through stun, thinks of escaping at each blow, and decides what to do as it ends.
func (b *Bot) defend() {
	wait, blocking := left(b.me, b.knowledge), b.me.Action == sim.Blockstun
	if b.me.Action != sim.Wakeup && b.me.CanBackstep(b.rules) && b.escapes(blocking) {
		b.press(1, sim.Backstep)
		return
	}
	at := waking
	if blocking {
		at = afterBlock
	} else if b.me.Action == sim.Hitstun {
		at = afterHit
	}
	ending := wait <= lastFrames && b.me.Action != sim.Juggled
	switch {
	case !ending || !b.once(at):
		if !ending || b.plan.done() {
			b.hold(b.guardDirection(), 1)
		}
	case b.chance(b.skill.punish) && b.punish(b.opening()-wait):
	case b.threatened() && b.chance(b.skill.guard):
		b.hold(b.guardDirection(), wait+3)
	default:
		b.neutral(at, wait)
	}
}

// escapes decides once for each blow, as soon as the bot has had time to see that it is being hit.
func (b *Bot) escapes(blocking bool) bool {
	at, options := inCombo, [2]Action{endureCombo, escapeCombo}
	if blocking {
		at, options = inGuard, [2]Action{endureGuard, escapeGuard}
	}
	if b.seen.meFree < b.skill.reaction || !b.once(at) {
		return false
	}
	b.offer(options[:]...)
	return b.decide(at, b.foeKnowledge.entries[b.foe.Move].role).Action == options[1]
}

// getUp holds the direction for one of the ways to rise.
func (b *Bot) getUp() {
	if b.once(down) {
		b.offer(riseEarly, riseOnTime, riseLate, rollAway)
		way := b.decide(down, noRole).Action - riseEarly
		b.hold([...]uint8{8, 1, 2, 4}[way], 2*sim.FrameRate)
	}
}

// guardDirection is a low guard, unless an overhead or a jump has been noticed.
func (b *Bot) guardDirection() uint8 {
	move := b.foeMove()
	if move != nil && move.guard == sim.Overhead || b.seen.airborne >= b.skill.reaction {
		return 4
	}
	return 1
}

// threatened reports whether the bot has noticed an attack that has yet to pass.
func (b *Bot) threatened() bool {
	if b.foe.Action == sim.Escape {
		return b.seen.action >= b.skill.reaction
	}
	move := b.foeMove()
	return move != nil && b.foe.Frame <= move.active.To && !move.trap && !move.throw && len(move.Fires) == 0 &&
		b.distance < move.area.Max.X+fixed.Int(70)
}

// punish plans the best move that lands within the given frames.
func (b *Bot) punish(frames int) bool {
	stunned := b.foe.Action == sim.Hitstun
	return frames > 2 && b.choose(func(move *entry) int {
		return weigh(move.startup() <= frames && (!move.throw || !stunned) && b.reaches(move), greed(move))
	})
}

// react answers what the bot has noticed, and reports whether there was anything.
func (b *Bot) react() bool {
	luck := b.seen.luck
	if luck < b.skill.punish && b.punish(b.opening()) {
		return true
	}
	if b.foe.Action == sim.Juggled {
		return luck < b.skill.confirm && b.foe.Juggles < b.rules.Tuning.JuggleLimit && b.choose(func(move *entry) int {
			inAir := drift(b.foe, b.foeKnowledge, int64(move.startup())).Y > 0
			return weigh(inAir && !move.throw && b.reaches(move), greed(move))
		})
	}
	jumping := b.seen.airborne >= b.skill.reaction && b.distance < fixed.Int(260)
	if jumping && luck < b.skill.antiAir && b.choose(func(move *entry) int {
		return weigh(move.antiAir && move.Cost == 0 && b.reaches(move), greed(move))
	}) {
		return true
	}
	if luck >= b.skill.guard {
		return false
	}
	arrives := b.incomingShot()
	if falling := jumping && b.foe.Vel.Y < 0 && b.gap() < 110; falling || b.threatened() || arrives >= 0 && arrives < 6 && int(b.me.Phased) < arrives+6 {
		b.hold(b.guardDirection(), 3)
		return true
	}
	return false
}

// jumpIn attacks from the air when an attack would land.
func (b *Bot) jumpIn() {
	if b.distance > fixed.Int(330) || b.me.Frame < 8 && b.seen.snapped > 8 || !b.plan.done() {
		return
	}
	b.choose(func(move *entry) int {
		late := b.me.Vel.Y < 0 || b.foe.Stance == sim.Airborne || move.Class != sim.ClassNormal
		return weigh(late && b.reaches(move), move.damage)
	})
	if !b.plan.committed() {
		b.hold(5, 1+b.roll(2+b.skill.hesitation/4))
	}
}

func weigh(suits bool, weight int) int {
	if !suits {
		return 0
	}
	return weight
}
