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
	case sim.Thrown:
		if b.once() && b.chance(b.skill.breakThrow) {
			b.press(4, sim.Throw)
		}
	case sim.Attack:
		b.followUp()
	case sim.Blockstun, sim.Hitstun, sim.Wakeup:
		b.defend()
	case sim.Jump:
		b.jumpIn()
	case sim.Idle, sim.Walk, sim.WalkBack, sim.Crouch:
		if !b.react() && b.plan.done() {
			b.neutral()
		}
	}
}

// followUp decides, once a move has touched or missed, what to cancel it into.
func (b *Bot) followUp() {
	move := &b.knowledge.entries[b.me.Move]
	touched := b.me.Landed[b.foeSlot] != 0
	if !touched && b.me.Frame <= move.active.To || !b.once() {
		return
	}
	hit := touched && (b.foe.Action == sim.Hitstun || b.foe.Action == sim.Juggled)
	cancels := func(next *entry) bool { return move.followUps>>next.index&1 != 0 && b.reaches(next) && !next.throw }
	switch {
	case hit && b.chance(b.skill.confirm):
		b.choose(func(next *entry) int {
			if !cancels(next) || b.foe.Action == sim.Hitstun && int(next.active.From) >= int(b.foe.Stun) {
				return 0
			}
			return greed(next)
		})
	case hit:
	case move.onBlock < -9 && !move.ranged && b.me.CanBackstep() && b.chance(b.skill.punish):
		b.press(5, sim.Backstep)
	case touched && b.chance(45):
		b.choose(func(next *entry) int {
			if !cancels(next) || next.Cost > 0 || next.onBlock < -6 && !b.chance(b.skill.reckless) {
				return 0
			}
			return 1
		})
	}
	if !b.plan.committed() {
		b.hold(1, 2)
	}
}

// defend guards through stun, and decides what to do as it ends.
func (b *Bot) defend() {
	wait := b.busy()
	if wait > 3 || !b.once() {
		if wait > 3 || b.plan.done() {
			b.hold(b.guardDirection(), 1)
		}
		return
	}
	near := b.distance < b.knowledge.poke
	switch {
	case b.chance(b.skill.punish) && b.punish(b.opening()-wait):
	case near && b.chance(12) && b.choose(func(move *entry) int { return weigh(move.reversal && b.reaches(move), 1) }):
	case b.me.Action == sim.Blockstun && b.chance(25) && b.choose(b.quickest):
	case b.chance(b.skill.guard):
		b.hold(b.guardDirection(), wait+8+b.roll(8))
	default:
		b.plan = plan{}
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

func (b *Bot) quickest(move *entry) int {
	return weigh(move.startup() <= 6 && move.Class == sim.ClassNormal && b.reaches(move), 1)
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
	move := b.foeMove()
	threatened := move != nil && b.foe.Frame <= move.active.To && !move.trap && b.distance < move.area.Max.X+fixed.Int(70)
	if threatened && move.throw {
		b.hold(8, 2)
		return true
	}
	arrives := b.incomingShot()
	if arrives >= 12 && arrives < 20 && luck%3 == 0 {
		b.hold(9, 2)
		return true
	}
	if jumping || threatened || arrives >= 0 && arrives < 7 {
		b.hold(b.guardDirection(), 3)
		return true
	}
	return false
}

// jumpIn attacks from the air when an attack would land.
func (b *Bot) jumpIn() {
	if b.distance > fixed.Int(330) || b.me.Frame < 8 || !b.plan.done() {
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
