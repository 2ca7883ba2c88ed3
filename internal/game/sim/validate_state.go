package sim

import (
	"fmt"

	"github.com/backstep-game/backstep/fixed"
)

// Validate says which of the rules' invariants a state breaks: an index or an
// amount out of range, a fighter outside the stage, an action that has outlasted
// its length, or half of a throw. Step keeps a valid state valid, and never
// fails on one. The rules must be valid.
func (s *State) Validate(rules *Rules) error {
	if err := s.checkCounts(); err != nil {
		return err
	}
	var v validation
	within(&v, "version", s.Version, rules.Version, rules.Version)
	within(&v, "stage", int(s.Stage), 0, len(rules.Stages)-1)
	within(&v, "trail_at", s.TrailAt, 0, trailFrames-1)
	within(&v, "rounds_to_win", s.RoundsToWin, 1, MaxRoundsToWin)
	v.require(s.Phase <= Over && s.Ending < EndingCount, "unknown phase or ending")
	v.require((s.Ending == Undecided) == (s.Phase <= Fight), "the round's ending does not fit its phase")
	v.require((s.Scorers|s.Winners)>>s.Players == 0, "a winner is not in the match")
	if v.err != nil {
		return v.err
	}
	within(&v, "mode", s.Mode, rules.Stages[s.Stage].Mode, rules.Stages[s.Stage].Mode)
	if s.Mode.Has(keepsGear) {
		s.validateArena(&v, rules)
	}
	if !s.Mode.Has(Respawns) { // whose sudden death has a length of its own
		within(&v, "timer", s.Timer, 0, s.RoundFrames)
	}
	within(&v, "players", int(s.Players), 2, len(rules.Stages[s.Stage].Spawns))
	for slot := range s.Slots() {
		within(&v, "a fighter's character", int(s.Fighters[slot].Character), 0, len(rules.Characters)-1)
	}
	for slot := 0; slot < int(s.Players) && v.err == nil; slot++ {
		s.validateFighter(&v, rules, slot)
		s.validateEntities(&v, rules, slot)
		if v.err != nil {
			return fmt.Errorf("fighter[%d]: %w", slot, v.err)
		}
	}
	return v.err
}

// checkCounts checks what has to hold before a state can even be copied.
func (s *State) checkCounts() error {
	var v validation
	within(&v, "players", s.Players, 2, MaxPlayers)
	for slot, live := range s.Live {
		v.require(live <= PoolSize && (live == 0 || slot < int(s.Players) || slot == World && s.Mode.Has(Weapons)), "a pool holds more entities than it can")
	}
	return v.err
}

func (s *State) validateFighter(v *validation, rules *Rules, slot int) {
	f := &s.Fighters[slot]
	character := &rules.Characters[f.Character]
	wall := rules.Wall(s.Stage)
	within(v, "health", f.Health, 0, character.Health)
	within(v, "owed", int(f.Owed), 0, Stocks*int(rules.Tuning.Backstep.Refill))
	v.require(f.Action != Escape || s.Version >= 2, "escapes, in rules that have no such thing")
	within(v, "meter", f.Meter, 0, MaxMeter)
	v.require(s.Mode.Has(Respawns) || f.Marks <= s.RoundsToWin, "has more marks than win the match")
	within(v, "pos.x", f.Pos.X, -wall, wall)
	within(v, "pos.y", f.Pos.Y, 0, ceiling)
	v.require(f.trailFits(&rules.Stages[s.Stage], wall), "has a trail where nobody can be")
	within(v, "slide", f.Slide, -3*maxLength, 3*maxLength)
	v.vec("velocity", f.Vel, maxSpeed)
	within(v, "move", int(f.Move), 0, len(character.Moves)-1)
	v.require(f.Action < ActionCount && f.Stance <= Airborne, "unknown action or stance")
	v.require((f.Facing == 1 || f.Facing == -1) && (f.Side == 1 || f.Side == -1), "faces neither left nor right")
	v.require(f.Frame > 0, "is on frame 0 of an action")
	v.require(f.Stance == Airborne || f.Vel.Y == 0, "rises or falls while on the ground")
	v.require(f.Health > 0 || f.Action == Juggled || f.Action == KnockedOut, "fights on with no health")
	v.require(f.Partner>>s.Players == 0 && f.Partner.count() <= 1 && !f.Partner.Has(slot), "has an impossible partner")
	v.require(f.Partner == 0 || f.Action == Throwing || f.Action == Thrown, "has a partner outside a throw")
	if v.err != nil {
		return
	}

	move := &character.Moves[f.Move]
	switch f.Action {
	case Attack:
		v.require(f.Frame <= move.Frames || move.Landing > 0 && f.Stance == Airborne, "is stuck in a move")
	case Jump, Juggled:
		v.require(f.Stance == Airborne, "is stuck in the air while on the ground")
	case Thrown:
		v.require(f.Partner != 0 && s.Fighters[f.Partner.first()].Action == Throwing &&
			s.Fighters[f.Partner.first()].Partner.Has(slot), "is thrown by nobody")
	case Throwing:
		v.require(int(f.Grip) < len(move.Hits) && move.Hits[f.Grip].Kind.IsThrow(), "throws with no throw")
		v.require(f.Partner == 0 || s.Fighters[f.Partner.first()].Action == Thrown &&
			s.Fighters[f.Partner.first()].Partner.Has(slot), "holds someone who is not held")
		fallthrough
	case JumpSquat, Land, DashForward, DashBack, Blockstun, Hitstun, Wakeup, ThrowBroken, Rewind, Escape:
		v.require(f.Frame <= uint16(f.Stun), "is stuck in a timed action")
	case Knockdown:
		v.require(f.Frame <= uint16(f.Stun)+2*uint16(rules.Tuning.Wake.Wait), "is stuck in a timed action")
	}
	if f.Action == Throwing && f.Partner != 0 && v.err == nil {
		hold := move.Hits[f.Grip].Hold
		v.require(f.Frame < uint16(hold) && f.Stun >= hold, "holds on past the throw's end")
	}
}

func (f *Fighter) trailFits(stage *Stage, wall fixed.Num) bool {
	open := len(stage.Walls) == 0
	top := stage.headroom(fixed.Vec{}) // which is the same everywhere on an open stage
	for i := range f.TrailX {
		pos := f.trail(i)
		if pos.X < -wall || pos.X > wall || pos.Y < 0 || open && pos.Y > top || !open && !stage.fits(pos) {
			return false
		}
	}
	return true
}

func (s *State) validateEntities(v *validation, rules *Rules, slot int) {
	for _, e := range s.Entities(slot) {
		if e.Item == NoItem {
			v.require(int(e.Maker) < len(rules.Characters) && int(e.Shot) < len(rules.Characters[e.Maker].Shots), "an entity is nobody's shot")
		} else {
			stage := &rules.Stages[s.Stage]
			v.require(s.Mode.Has(Weapons) && e.Item.IsWeapon(), "an entity is no weapon's shot")
			v.require(e.Pos.X.Abs() <= stage.HalfWidth && 0 <= e.Pos.Y && e.Pos.Y <= stage.Height, "a shot has left the arena")
		}
		v.require(e.Hits > 0, "a spent entity is still in the pool")
		v.require(e.Facing == 1 || e.Facing == -1, "an entity faces neither left nor right")
		v.vec("an entity's position", e.Pos, 3*maxLength)
		v.vec("an entity's velocity", e.Vel, maxSpeed)
	}
}
