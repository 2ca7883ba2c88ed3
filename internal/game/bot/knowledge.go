package bot

import (
	"math/bits"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// knowledge is what the bot has worked out about a fighter.
type knowledge struct {
	*sim.Character
	entries []entry   // by move
	poke    fixed.Num // the longest reach of a quick normal
	zoning  int       // moves that hit from afar and cost nothing
	grabs   bool      // has a command throw
}

// entry is what the bot has worked out about a move.
type entry struct {
	*sim.Move
	index int

	// Its quickest command; no buttons if it has none.
	path      string
	direction uint8
	buttons   sim.Input

	active    sim.Span
	area      fixed.Box // all that its first hit covers, counting its movement
	damage    int
	onBlock   int // frame advantage
	guard     sim.Guard
	throw     bool
	ranged    bool // a shot or a beam
	trap      bool
	reversal  bool // strikes pass through its start
	antiAir   bool
	followUps uint64
}

func study(character *sim.Character) knowledge {
	b := knowledge{Character: character, entries: make([]entry, len(character.Moves))}
	for i := range character.Moves {
		e := &b.entries[i]
		*e = entry{Move: &character.Moves[i], index: i, active: character.Moves[i].Active()}
		if command, direction := character.Quickest(i); command != nil {
			e.path, e.direction, e.buttons = command.Motion.String(), direction, command.Buttons
		}
		e.learnHits(character)
		switch {
		case e.Stance == sim.Airborne || e.buttons == 0:
		case e.ranged && e.Cost == 0:
			b.zoning++
		case e.throw:
			b.grabs = b.grabs || e.Hits[0].Kind == sim.CommandGrab
		case e.Class == sim.ClassNormal && e.active.From <= 13:
			b.poke = max(b.poke, e.area.Max.X)
		}
	}
	return b
}

func (e *entry) learnHits(character *sim.Character) {
	for _, cancel := range e.Cancels {
		e.followUps |= cancel.Into
	}
	for _, immunity := range e.Immune {
		e.reversal = e.reversal || immunity.From == 1 && immunity.Against&sim.Strikes != 0
		e.antiAir = e.antiAir || immunity.Against&(sim.Strikes|sim.AirStrikes) != 0 && immunity.Against&sim.Shots == 0
	}
	for _, fire := range e.Fires {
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
