package sim

import "github.com/backstep-game/backstep/fixed"

// The ways of moving that a mode with Platforming has.

// pace scales a walking speed by the stick's tilt, and up to a run when no
// opponent is near.
func (t *step) pace(slot int, speed fixed.Num) fixed.Num {
	if !t.has(Platforming) {
		return speed
	}
	tilt, _ := t.Fighters[slot].Control.Held.Tilt()
	percent := int64(100)
	if t.Arena.Gear[slot].Engaged == 0 {
		percent = int64(t.rules.Arena.RunPercent)
	}
	return min(speed.Scale(int64(max(tilt, -tilt))*percent, FullTilt*100), maxSpeed)
}

func (t *step) jumpSpeed(slot int) fixed.Num {
	speed := t.characters[slot].Jump.Y
	if t.has(Platforming) {
		speed = min(speed.Scale(int64(t.rules.Arena.JumpPercent), 100), maxSpeed)
	}
	return speed
}

// steerInAir lets a fighter who is free in the air drift, turn and jump once more.
func (t *step) steerInAir(slot int) {
	f, gear := &t.Fighters[slot], &t.Arena.Gear[slot]
	across := f.Control.Held.across()
	top := min(t.characters[slot].Jump.X.Scale(int64(t.rules.Arena.RunPercent), 100), maxSpeed)
	tilt, _ := f.Control.Held.Tilt()
	f.Facing, f.Vel.X = f.Side, f.Vel.X.Toward(top.Scale(int64(tilt), FullTilt), t.rules.Arena.Steer)
	if gear.AirJumps == 0 && gear.JumpAsked > 0 {
		gear.AirJumps, gear.JumpAsked = 1, 0
		f.Instance++
		f.enter(Jump, 0)
		f.Vel = fixed.Vec{X: t.characters[slot].Jump.X * fixed.Num(across), Y: t.characters[slot].Jump.Y}
		event := t.eventOf(EventJump, slot)
		event.Part = 1
		t.emit(event)
	}
}

// tryDrop takes a fighter down through the platform that they stand on, when
// down is tapped twice.
func (t *step) tryDrop(slot int) bool {
	f := &t.Fighters[slot]
	if !t.has(Platforming) || !f.Control.tappedDownTwice(t.tuning) {
		return false
	}
	if _, solid := t.stage.Ground(f.Pos); solid {
		return false
	}
	f.Pos.Y -= fixed.One
	f.Stance = Airborne
	f.enter(Jump, 0)
	return true
}

func (c *Control) tappedDownTwice(tuning *Tuning) bool {
	return c.Dwell[0] <= tuning.Buffer && c.direction(0, 1) == 2 && c.direction(1, 1) == 5 && c.direction(2, 1) == 2 &&
		c.Dwell[1] <= tuning.DashGap && c.Dwell[2] <= 2*tuning.DashGap
}

// chooseSide turns a fighter toward their aim, or else toward an opponent who
// is near, or else the way that they are going. The stick's back does not count
// as going that way while it is part of a motion, or during the move that it asked for.
func (t *step) chooseSide(slot int) {
	f, gear := &t.Fighters[slot], &t.Arena.Gear[slot]
	var near Slots
	for other := range t.Slots() {
		gap, reach := t.Fighters[other].Pos.Sub(f.Pos), t.rules.Arena.Engage
		if t.foes[slot].Has(other) && t.Fighters[other].Health > 0 && gap.X.Abs() <= reach.X && gap.Y.Abs() <= reach.Y {
			near |= 1 << other
		}
	}
	gear.Engaged = min(uint8(near), 1)
	if f.Stance != Airborne {
		gear.AirJumps = 0
	}
	switch held := f.Control.Held; {
	case (gear.WeaponState == Aiming || gear.WeaponState == Firing) && gear.AimX != 0:
		f.Side = fixed.Num(gear.AimX).Sign()
	case near != 0:
		t.faceNearest(slot, near)
	case held.across() == -f.Side && held&Down == 0 && f.Action != Attack && !f.Control.rolledBack(f.Side, t.tuning.MotionGap):
		f.Side = -f.Side
	}
}

// rolledBack reports whether the stick has just made a motion that ends away from the facing.
func (c *Control) rolledBack(facing int8, gap uint8) bool {
	_, quarter := c.trace(Motion214, facing, gap)
	_, half := c.trace(Motion63214, facing, gap)
	return quarter || half
}
