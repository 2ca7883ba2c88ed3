package sim

import (
	"math"
	"math/bits"

	"github.com/backstep-game/backstep/fixed"
)

// advanceFighters runs each fighter's state machine. A fighter's transition
// reads nothing of the others, so their order cannot matter.
func (t *step) advanceFighters() {
	between := t.Slowed(t.rules) && t.PhaseFrame%SlowMotionRate != 0
	for slot := range t.Slots() {
		f := &t.Fighters[slot]
		switch {
		case f.Hitstop > 0:
			f.Hitstop--
			t.stopped |= 1 << slot
		case !between:
			t.transition(slot)
			if f.Action == Attack {
				t.perform(slot)
			}
		}
		t.from[slot] = f.Pos
		t.throwing = t.throwing || f.Action == Thrown
	}
}

// transition is the fighter's state machine: it decides what they do this frame.
func (t *step) transition(slot int) {
	f := &t.Fighters[slot]
	if f.Immunity > 0 {
		f.Immunity--
	}
	if f.Control.Pressed != 0 && t.Phase == Fight && (t.tryBackstep(slot) || f.Action == Attack && t.tryCancel(slot)) {
		return
	}
	f.Frame = f.Frame%math.MaxUint16 + 1
	expired := f.Frame > uint16(f.Stun)

	switch f.Action {
	case Idle, Walk, WalkBack, Crouch, Jump:
		t.act(slot)
	case Attack:
		if move := t.move(slot); f.Frame > move.Frames && (move.Landing == 0 || f.Stance != Airborne) {
			t.act(slot)
		}
	case JumpSquat:
		if t.tryChargeFromSquat(slot) {
			return
		}
		if expired {
			t.takeOff(slot)
		}
	case Blockstun, Hitstun, Wakeup, ThrowBroken:
		if expired {
			f.Immunity = t.tuning.ThrowImmunity
			t.act(slot)
		}
	case Land, DashForward, DashBack, Throwing, Rewind:
		if expired {
			t.act(slot)
		}
	case Escape:
		if expired {
			f.enter(Rewind, t.tuning.Backstep.EscapeRecovery)
		}
	case Knockdown:
		if expired {
			t.getUp(slot)
		}
	case Juggled, Thrown, KnockedOut, Victory:
		// These end by landing, by being let go, or with the round.
	}
}

// getUp is for a fighter who has lain for the least time. Up rises at once, down stays
// down for longest, and back rolls away. Anything else rises in between.
func (t *step) getUp(slot int) {
	f, wake := &t.Fighters[slot], &t.tuning.Wake
	waits, direction := uint16(1), f.Control.Held.Numpad(f.Side)
	if direction >= 7 {
		waits = 0
	} else if direction == 2 {
		waits = 2
	}
	if f.Frame <= uint16(f.Stun)+waits*uint16(wake.Wait) {
		return
	}
	f.enter(Wakeup, t.tuning.Wakeup)
	f.Facing, f.Combo, f.Juggles = f.Side, 0, 0
	if direction == 4 && wake.Roll > 0 {
		f.Vel.X = -wake.Roll * fixed.Num(f.Side)
	}
}

// tryChargeFromSquat lets the button of a charge come a little after its up, which has begun a jump.
func (t *step) tryChargeFromSquat(slot int) bool {
	f := &t.Fighters[slot]
	if f.Control.Motions>>ChargeDown&1 == 0 || t.Phase != Fight {
		return false
	}
	var charged uint64
	for _, command := range t.characters[slot].Commands {
		if command.Motion == ChargeDown {
			charged |= 1 << command.Move
		}
	}
	if !t.tryMove(slot, charged, 1) {
		return false
	}
	f.Vel.X = 0
	return true
}

// enter starts an action that lasts for the given frames, or 0 if it is not timed.
func (f *Fighter) enter(action Action, frames uint8) {
	f.Action, f.Frame, f.Stun = action, 1, frames
}

// keep enters an action unless the fighter is in it already.
func (f *Fighter) keep(action Action) {
	if f.Action != action {
		f.enter(action, 0)
	}
}

// act lets a fighter who is free do what the player asks.
func (t *step) act(slot int) {
	f := &t.Fighters[slot]
	f.Combo, f.Juggles = 0, 0
	if f.Stance != Airborne {
		f.Facing, f.Stance = f.Side, Standing
	}
	if t.Phase == Fight && f.Control.Pressed != 0 && t.tryMove(slot, math.MaxUint64, 1) {
		return
	}
	held := f.Control.Held
	switch {
	case f.Stance == Airborne:
		f.keep(Jump)
		if t.has(Platforming) {
			t.steerInAir(slot)
		}
	case t.celebrates(slot):
		f.keep(Victory)
	case t.Phase != Fight:
		f.keep(Idle)
	case held&Up != 0:
		f.enter(JumpSquat, t.tuning.JumpSquat)
		f.Instance++
		f.Vel.X = t.characters[slot].Jump.X * fixed.Num(held.across())
		if t.has(Platforming) {
			t.Arena.Gear[slot].JumpAsked = 0
		}
	case t.tryDrop(slot):
	case held&Down != 0:
		f.keep(Crouch)
		f.Stance = Crouching
	case t.tryDash(slot):
	case held.across() == f.Facing:
		f.keep(Walk)
	case held.across() == -f.Facing:
		f.keep(WalkBack)
	default:
		f.keep(Idle)
	}
}

// takeOff goes the way that is held now, or failing that the way that was held
// when the jump began.
func (t *step) takeOff(slot int) {
	f, jump := &t.Fighters[slot], t.characters[slot].Jump
	if across := f.Control.Held.across(); across != 0 {
		f.Vel.X = jump.X * fixed.Num(across)
	}
	f.Vel.Y, f.Stance = t.jumpSpeed(slot), Airborne
	f.enter(Jump, 0)
	t.emit(t.eventOf(EventJump, slot))
}

func (t *step) tryDash(slot int) bool {
	f := &t.Fighters[slot]
	switch f.Control.doubleTap(t.tuning) * f.Facing {
	case 1:
		f.enter(DashForward, t.characters[slot].Dash.Frames)
	case -1:
		f.enter(DashBack, t.characters[slot].BackDash.Frames)
		f.Immunity = max(f.Immunity, t.tuning.DashImmunity)
	default:
		return false
	}
	f.Instance++
	t.emit(t.eventOf(EventDash, slot))
	return true
}

// tryCancel cuts the current move short for the one that is asked for, if it may.
func (t *step) tryCancel(slot int) bool {
	f, move := &t.Fighters[slot], t.move(slot)
	touched := f.Landed != [MaxPlayers]uint8{}
	var into uint64
	for _, cancel := range move.Cancels {
		if cancel.Has(f.Frame) && (touched || cancel.Whiff) {
			into |= cancel.Into
		}
	}
	if into != 0 && t.tryMove(slot, into, 1) {
		return true
	}
	// A chord's first button may have started a move of its own.
	return f.Frame <= chordFrames && !touched && move.Cost == 0 && t.tryMove(slot, ^(uint64(1)<<f.Move), 2)
}

// tryMove starts the first allowed move that the waiting press asks for, among
// the commands that have at least the given number of buttons.
func (t *step) tryMove(slot int, allowed uint64, buttons int) bool {
	f, character := &t.Fighters[slot], t.characters[slot]
	for i := range character.Commands {
		command := &character.Commands[i]
		if !f.Control.asksFor(command) || allowed>>command.Move&1 == 0 || bits.OnesCount16(uint16(command.Buttons)) < buttons {
			continue
		}
		if move := &character.Moves[command.Move]; t.CanStart(t.rules, slot, move) {
			t.startMove(slot, command.Move, move)
			return true
		}
	}
	return false
}

// CanStart reports whether the slot's fighter has the footing, the meter and
// the room for shots that one of their moves needs.
func (s *State) CanStart(rules *Rules, slot int, move *Move) bool {
	f := &s.Fighters[slot]
	if (move.Stance == Airborne) != (f.Stance == Airborne) || move.Cost > f.Meter {
		return false
	}
	for _, fire := range move.Fires {
		limit := rules.Characters[f.Character].Shots[fire.Shot].Limit
		if limit != 0 && s.countShots(slot, fire.Shot) >= limit {
			return false
		}
	}
	return true
}

func (t *step) startMove(slot int, index uint8, move *Move) {
	f := &t.Fighters[slot]
	f.Control.spend()
	f.enter(Attack, 0)
	f.Instance++
	f.Move, f.Stance, f.Absorbed, f.Struck, f.Landed = index, move.Stance, 0, 0, [MaxPlayers]uint8{}
	f.Meter -= move.Cost
	if t.has(Respawns) {
		t.Arena.Gear[slot].Guard = 0
	}
	if move.Freeze > 0 {
		t.Freeze = max(t.Freeze, move.Freeze)
		t.emit(t.eventOf(EventSuper, slot))
	}
}

// perform plays this frame of a move's movement track.
func (t *step) perform(slot int) {
	f, move := &t.Fighters[slot], t.move(slot)
	switch {
	case move.Swap == 0:
	case f.Frame == move.Swap:
		t.snapBack(slot, 1)
	case f.Frame == move.Swap+1:
		f.Facing = f.Side
	}
	for _, thrust := range move.Thrusts {
		if !thrust.Has(f.Frame) {
			continue
		}
		f.Vel.X = thrust.Vel.X * fixed.Num(f.Facing)
		if thrust.Vel.Y > 0 || thrust.Vel.Y < 0 && f.Stance == Airborne {
			f.Vel.Y, f.Stance = thrust.Vel.Y, Airborne
		}
	}
	for i := range move.Hits {
		if hit := &move.Hits[i]; hit.From == f.Frame {
			event := t.eventOf(EventSwing, slot)
			event.Part, event.Weight, event.Pos = uint8(i), hit.Impact.Weight, hit.Box.At(f.Pos, f.Facing).Centre()
			t.emit(event)
		}
	}
}
