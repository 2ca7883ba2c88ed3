package sim

import "github.com/backstep-game/backstep/fixed"

func (t *step) moveFighters() {
	slowed := t.Slowed(t.rules)
	for slot := range t.Slots() {
		if !t.stopped.Has(slot) && t.Fighters[slot].Action != Thrown {
			t.travel(slot, slowed)
		}
	}
	if t.throwing {
		t.carryVictims()
	}
	t.separateFighters()
	t.findSides()
}

// travel moves one fighter by their own velocity and their pushback.
func (t *step) travel(slot int, slowed bool) {
	f, character := &t.Fighters[slot], t.characters[slot]
	slide := f.Slide.Toward(0, f.Slide.Abs()/4+fixed.One/4)
	path, gravity := fixed.Vec{X: f.Slide - slide}, character.Gravity
	f.Slide = slide
	if f.Action != JumpSquat { // whose velocity is the jump's, not yet begun
		if f.Stance != Airborne {
			t.run(slot)
		}
		path = path.Add(f.Vel)
	}
	if slowed {
		path, gravity = path.Scale(1, SlowMotionRate), gravity/SlowMotionRate
	}

	from := f.Pos
	f.Pos.X = t.across(from, path.X)
	if f.Stance != Airborne {
		if !t.stage.supports(f.Pos) {
			f.Stance = Airborne
			if f.Action.Free() {
				f.enter(Jump, 0)
			}
		}
		return
	}
	if headroom := t.stage.headroom(f.Pos); from.Y+path.Y > headroom {
		path.Y, f.Vel.Y = headroom-from.Y, 0
	}
	f.Pos.Y += path.Y
	f.Vel.Y = max(f.Vel.Y-gravity, -character.TopFall)
	if ground, _ := t.stage.Ground(fixed.Vec{X: f.Pos.X, Y: from.Y}); path.Y <= 0 && f.Pos.Y <= ground {
		f.Pos.Y = ground
		t.land(slot)
	}
}

// run sets the speed of a fighter on the ground.
func (t *step) run(slot int) {
	f, character := &t.Fighters[slot], t.characters[slot]
	forward := fixed.Num(f.Facing)
	bursting := f.Frame <= uint16(f.Stun)/2
	switch {
	case f.Action == Walk:
		f.Vel.X = f.Vel.X.Toward(t.pace(slot, character.Walk)*forward, character.Accel)
	case f.Action == WalkBack:
		f.Vel.X = f.Vel.X.Toward(-t.pace(slot, character.WalkBack)*forward, character.Accel)
	case f.Action == DashForward && bursting:
		f.Vel.X = character.Dash.Speed * forward
	case f.Action == DashBack && bursting:
		f.Vel.X = -character.BackDash.Speed * forward
	case f.Action == Attack && t.move(slot).thrusts(f.Frame):
	case f.Action == Wakeup && t.Version >= 2 && f.Frame+4 <= uint16(f.Stun): // a roll
	default:
		f.Vel.X = f.Vel.X.Toward(0, character.Drag)
	}
}

func (m *Move) thrusts(frame uint16) bool {
	for _, thrust := range m.Thrusts {
		if thrust.Has(frame) {
			return true
		}
	}
	return false
}

func (t *step) land(slot int) {
	f := &t.Fighters[slot]
	f.Stance, f.Vel.Y = Standing, 0
	switch f.Action {
	case Juggled:
		f.enter(Knockdown, t.tuning.Knockdown)
		if f.Health == 0 {
			f.enter(KnockedOut, 0)
		}
		t.emit(t.eventOf(EventFall, slot))
	case Jump, Attack:
		recovery := t.tuning.Landing
		if f.Action == Attack {
			recovery = max(recovery, t.move(slot).Landing)
		}
		f.enter(Land, recovery)
		f.Vel.X = 0
		t.emit(t.eventOf(EventLand, slot))
	}
}
