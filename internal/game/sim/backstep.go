package sim

import "github.com/backstep-game/backstep/fixed"

// CanBackstep reports whether the fighter has a bar of meter and is in an
// action of their own choosing. A Backstep is no way out of a combo.
func (f *Fighter) CanBackstep() bool {
	return f.Meter >= MeterBar && f.Action <= Attack
}

// tryBackstep snaps the fighter back to where they were half a second ago,
// dropping whatever they were doing.
func (t *step) tryBackstep(slot int) bool {
	f := &t.Fighters[slot]
	if f.Control.Pressed&Backstep == 0 || !f.CanBackstep() {
		return false
	}
	f.Control.spend()
	f.Meter -= MeterBar
	f.Instance++
	event := t.eventOf(EventBackstep, slot)
	event.End = t.Afterimage(slot)
	t.emit(event)

	f.Pos, f.Vel, f.Slide, f.Stance = event.End, fixed.Vec{}, 0, Standing
	if !t.stage.supports(f.Pos) {
		f.Stance = Airborne
	}
	f.enter(Rewind, t.tuning.Rewind)
	return true
}

func (t *step) recordTrails() {
	for slot := range t.Slots() {
		f := &t.Fighters[slot]
		f.TrailX[t.TrailAt], f.TrailY[t.TrailAt] = int16(f.Pos.X.Int()), int16(f.Pos.Y.Int())
	}
	t.TrailAt = (t.TrailAt + 1) % trailFrames
}
