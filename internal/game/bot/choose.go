package bot

import (
	"cmp"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// choose picks a move and plans it. It reports whether any had a weight.
func (b *Bot) choose(weigh func(*entry) int) bool {
	chosen := b.pick(weigh)
	if chosen != nil {
		b.use(chosen)
	}
	return chosen != nil
}

// pick returns one of the moves that can start now, at random in proportion to their weights.
func (b *Bot) pick(weigh func(*entry) int) (chosen *entry) {
	total := 0
	for i := range b.knowledge.entries {
		move := &b.knowledge.entries[i]
		if !b.canUse(move) {
			continue
		}
		if weight := weigh(move); weight > 0 {
			if total += weight; b.roll(total) < weight {
				chosen = move
			}
		}
	}
	return chosen
}

func (b *Bot) canUse(move *entry) bool {
	return move.buttons != 0 && (move.buttons&sim.Special == 0 || !b.armed()) && b.state.CanStart(b.rules, b.slot, move.Move) &&
		(move.charge == sim.NoMotion || b.me.Control.Charged(move.charge, b.me.Heading(), 0))
}

// greed weighs a sure hit, so that the best is picked far more often than not.
func greed(move *entry) int {
	worth := min(move.worth(), 400)/10 + 1
	return worth * worth * worth
}

// reaches reports whether the move, begun now, would touch the opponent if both
// carried on as they are.
func (b *Bot) reaches(move *entry) bool { return b.reachesWithin(move, 0) }

// reachesWithin is reaches for a move that is longer by some slack.
func (b *Bot) reachesWithin(move *entry, slack fixed.Num) bool {
	if move.active.From == 0 || move.trap {
		return false
	}
	frames := int64(move.startup())
	body := &b.foeKnowledge.Bodies[b.foe.Stance]
	target := body.Hurtbox
	if move.throw {
		target = body.Pushbox
	}
	at := drift(b.foe, b.foeKnowledge, frames)
	at.X += b.foe.Slide
	from := drift(b.me, b.knowledge, frames)
	from.X += b.me.Slide
	facing, area := b.me.Heading(), move.area
	if move.fromImage > 0 {
		from = b.state.AfterimageIn(b.slot, move.fromImage)
		facing = cmp.Or((at.X - from.X).Sign(), facing)
	}
	area.Max.X += slack
	return area.At(from, facing).Touches(target.At(at, b.foe.Facing))
}

// drift returns where a fighter will be in some frames if they are in the air.
func drift(f *sim.Fighter, knowledge *knowledge, frames int64) fixed.Vec {
	if f.Stance != sim.Airborne {
		return f.Pos
	}
	frames = min(frames, 30)
	at := f.Pos.Add(f.Vel.Scale(frames, 1))
	at.Y = max(at.Y-knowledge.Gravity.Scale(frames*(frames-1), 2), 0)
	return at
}

// foeMove returns the opponent's move, once the bot has had time to notice it.
func (b *Bot) foeMove() *entry {
	if b.foe.Action != sim.Attack || b.seen.action < b.skill.reaction {
		return nil
	}
	return &b.foeKnowledge.entries[b.foe.Move]
}

// opening returns for how many more frames the opponent is known to be helpless.
func (b *Bot) opening() int {
	foe := b.foe
	if move := b.foeMove(); move != nil && foe.Frame > move.active.To && foe.Stance != sim.Airborne {
		return left(foe, b.foeKnowledge)
	}
	// A fall from a blocked reversal and a blocked Escape are expected. A Backstep has to be seen.
	rewinding := foe.Action == sim.Rewind && b.seen.action >= b.skill.reaction
	if foe.Action == sim.Hitstun || rewinding || foe.Action == sim.Land && foe.Stun > b.rules.Tuning.Landing {
		return left(foe, b.foeKnowledge)
	}
	return 0
}

// incomingShot returns the frames until a shot that the bot has noticed arrives, or -1.
func (b *Bot) incomingShot() int {
	for _, shot := range b.state.Entities(b.foeSlot) {
		gap := b.me.Pos.X - shot.Pos.X
		// The throwing of it gives the shot away some frames before it is out.
		if int(shot.Age)+10 < b.skill.reaction {
			continue
		}
		if shot.Vel.X != 0 && gap.Sign() == shot.Vel.X.Sign() {
			return int(max(gap.Abs()-fixed.Int(60), 0) / shot.Vel.X.Abs())
		}
	}
	return -1
}

// trapAhead reports whether a step forward would land on something of the opponent's.
func (b *Bot) trapAhead() bool {
	for _, shot := range b.state.Entities(b.foeSlot) {
		if ahead := (shot.Pos.X - b.me.Pos.X) * fixed.Num(b.me.Side); shot.Vel.X == 0 && ahead > 0 && ahead < fixed.Int(120) {
			return true
		}
	}
	return false
}
