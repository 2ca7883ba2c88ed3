package bot

import (
	"math/bits"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// knowledge is what the bot has worked out about a fighter.
type knowledge struct {
	*sim.Character
	entries []entry // by move
	style   style
	tables  [][]byte // of the policy
}

// entry is what the bot has worked out about a move.
type entry struct {
	*sim.Move
	index int

	// Its quickest command; no buttons if it has none.
	path      string
	direction uint8
	buttons   sim.Input
	charge    sim.Motion // that must be held already

	role      role
	fromImage int // the frame on which it comes from the afterimage, if it does

	active    sim.Span
	area      fixed.Box // all that its first hit covers, counting its movement
	damage    int
	onBlock   int // frame advantage
	guard     sim.Guard
	throw     bool
	ranged    bool // a shot or a beam
	trap      bool
	antiAir   bool
	followUps uint64
}

func study(character *sim.Character) knowledge {
	b := knowledge{Character: character, entries: make([]entry, len(character.Moves))}
	for i := range character.Moves {
		e := &b.entries[i]
		*e = entry{Move: &character.Moves[i], index: i, active: character.Moves[i].Active()}
		if command, direction := character.Quickest(i); command != nil {
			e.path, e.direction, e.buttons = command.Motion.Steps(), direction, command.Buttons
			if command.Motion.IsCharge() {
				e.path, e.charge = "", command.Motion
			}
		}
		e.learnHits(character)
		e.role = e.findRole()
		if b.style = max(b.style, styleOf[e.role]); e.charge != sim.NoMotion {
			b.style = max(b.style, charges)
		}
	}
	return b
}

func (e *entry) learnHits(character *sim.Character) {
	for _, cancel := range e.Cancels {
		e.followUps |= cancel.Into
	}
	for _, immunity := range e.Immune {
		e.antiAir = e.antiAir || immunity.Against&(sim.Strikes|sim.AirStrikes) != 0 && immunity.Against&sim.Shots == 0
	}
	e.fromImage = int(e.Swap)
	for _, fire := range e.Fires {
		if fire.Echo && e.fromImage == 0 {
			e.fromImage = int(fire.Frame)
		}
		shot := &character.Shots[fire.Shot]
		e.ranged, e.trap = true, shot.Gravity > 0 || fire.Vel.X == 0
		e.damage += int(shot.Impact.Damage) * int(shot.Hits)
		flight := fire.Vel.Scale(int64(min(shot.Life, 30)), 1)
		e.area = shot.Box.Add(fire.From).Union(shot.Box.Add(fire.From.Add(flight)))
		e.guard, e.onBlock = shot.Impact.Guard, int(shot.Impact.Blockstun)-int(e.Frames-fire.Frame)+8
	}
	for i := range e.Hits {
		hit := &e.Hits[i]
		e.damage += int(hit.Impact.Damage)
		e.onBlock = int(hit.Impact.Blockstun) - int(e.Frames-hit.From) - int(e.Landing)
		if i == 0 {
			e.guard, e.throw, e.ranged = hit.Impact.Guard, hit.Kind.IsThrow(), hit.Kind == sim.Beam
			e.area = hit.Box.Union(hit.Box.Add(e.travel(hit.To)))
		}
	}
	tall := character.Bodies[sim.Standing].Hurtbox.Max.Y
	e.antiAir = e.Stance != sim.Airborne && !e.throw && !e.trap && e.active.From <= 16 &&
		(e.area.Max.Y > tall+fixed.Int(15) || e.antiAir && e.area.Max.Y > tall*3/4)
}

func (e *entry) findRole() role {
	quick := e.active.From <= 6
	switch {
	case e.Stance == sim.Airborne || e.active.From == 0:
		return noRole
	case e.Class == sim.ClassSuper:
		return super
	case e.throw && e.Hits[0].Kind == sim.CommandGrab:
		return commandThrow
	case e.throw:
		return plainThrow
	case e.IsReversal():
		return reversal
	case e.fromImage > 0 && !e.antiAir:
		return echo
	case e.trap:
		return trap
	case e.ranged && len(e.Fires) == 0:
		return beam
	case e.ranged && e.fromImage == 0:
		return shot
	case e.guard == sim.Overhead:
		return overhead
	case e.Armour.Hits > 0:
		return armoured
	case e.guard == sim.Low && quick:
		return quickLow
	case e.guard == sim.Low:
		return slowLow
	case quick:
		return quickStrike
	case e.antiAir:
		return antiAir
	case e.Class == sim.ClassSpecial:
		return special
	case e.onBlock >= -1:
		return pressure
	}
	return poke
}

// travel returns how far the move's thrusts carry the fighter by a frame.
func (e *entry) travel(frame uint16) (moved fixed.Vec) {
	for _, thrust := range e.Thrusts {
		if frames := int64(min(thrust.To, frame)) - int64(thrust.From) + 1; frames > 0 {
			moved = moved.Add(thrust.Vel.Scale(min(frames, 30), 1))
		}
	}
	return moved
}

// startup is the frames from deciding on the move to its first active one.
func (e *entry) startup() int { return len(e.path) + int(e.active.From) }

// worth guesses the damage that a clean hit leads to.
func (e *entry) worth() int {
	return e.damage + 25*min(bits.OnesCount64(e.followUps), 3)
}
