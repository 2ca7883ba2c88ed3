package bot

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// nearMiss is how short a move may fall and still be worth a thought, for someone who walks into it.
const nearMiss = 55 * fixed.One

// neutral picks the next plan for a fighter who is free, or will be in a few frames.
func (b *Bot) neutral(at situation, wait int) {
	if b.skill.hesitation > 0 && b.chance(20+2*b.skill.hesitation) {
		b.hold([2]uint8{5, 1}[count(b.chance(b.skill.guard))], 1+b.roll(b.skill.hesitation))
		return
	}
	b.offer(advance, retreat, guard, stand, dash, backDash, jumpForward, jumpUp, jumpBack)
	if zoneOf(b.gap()) == 0 {
		b.offer(lateBreak)
	}
	if wait == 0 && b.me.BackstepPrice(b.rules) == 1 && b.me.CanBackstep(b.rules) {
		b.offer(snap)
	} else if at == waking && b.me.CanBackstep(b.rules) {
		b.offer(escapeGuard)
	}
	b.offerMoves()
	chosen := b.decide(at, b.foeKnowledge.entries[b.noticed(0).move].role)
	switch chosen.Action {
	case advance:
		b.hold(6, wait+3+b.roll(8))
	case retreat:
		b.hold(4, wait+4+b.roll(9))
	case guard:
		b.hold(1, wait+4+b.roll(10))
	case stand:
		b.hold(5, wait+2+b.roll(4))
	case lateBreak:
		b.press(1, sim.Throw)
		b.plan.path = "1111111111111111"[:wait+9+b.roll(4)]
	case dash:
		b.plan = plan{path: "5656"}
	case backDash:
		b.plan = plan{path: "5454"}
	case jumpForward, jumpUp, jumpBack:
		b.hold(9-uint8(chosen.Action-jumpForward), wait+5)
	case snap, escapeGuard:
		b.press(1, sim.Backstep)
	default:
		b.use(chosen.move)
		if chosen.move.throw && b.plan.path == "" {
			b.plan.path = "6666666666666666"[:b.stepsToReach(chosen.move)]
		}
	}
}

// stepsToReach returns the frames of walking that would bring a move into range, up to 16.
func (b *Bot) stepsToReach(move *entry) (frames int) {
	for frames < 16 && !b.reachesWithin(move, b.knowledge.Walk*fixed.Num(max(frames-2, 0))) {
		frames++
	}
	return frames
}

// offerMoves offers each move that would reach or nearly, and what is fired from any distance.
func (b *Bot) offerMoves() {
	wild := b.chance(b.skill.reckless)
	for i := range b.knowledge.entries {
		move := &b.knowledge.entries[i]
		if move.role == noRole || !b.canUse(move) {
			continue
		}
		action := firstMove + 2*Action(move.role)
		if !b.reaches(move) {
			if action++; !wild && (!move.ranged || move.role == super) && !b.reachesWithin(move, nearMiss) {
				continue
			}
		}
		b.choice.Options = append(b.choice.Options, Option{Action: action, move: move})
	}
}

// freeSituation sorts a moment at which the bot can do anything.
func (b *Bot) freeSituation() situation {
	switch {
	case b.seen.down > 0 || b.foe.Action == sim.Juggled:
		return foeDown
	case b.seen.foeHeld < riseFrames:
		return foeHeld
	case b.seen.snapped < riseFrames/2:
		return snapped
	}
	return open
}
