package sim

import "github.com/backstep-game/backstep/fixed"

// Stocks is how many Backsteps a fighter can hold, from version 2. Each comes back
// by itself. In version 1 a Backstep costs a bar of meter, and there is no Escape.
const Stocks = 3

// The stocks that an Escape takes.
const guardEscape, comboEscape = 2, Stocks

// BackstepPrice returns the stocks that a press of Backstep would take now, or 0 if
// the fighter is in something that they cannot get out of. The fighter may not have them.
func (f *Fighter) BackstepPrice(rules *Rules) int {
	switch {
	case rules.Version < 2 && f.Action > Attack:
	case rules.Version >= 2 && f.inMove(&rules.Tuning) && f.committed(&rules.Characters[f.Character].Moves[f.Move]):
	case f.Action <= Attack:
		return 1
	case f.Action == Blockstun, f.Action == Wakeup:
		return guardEscape
	case (f.Action == Hitstun || f.Action == Juggled) && f.tangible():
		return comboEscape
	}
	return 0
}

// Stocked returns the whole Backsteps that the fighter holds.
func (f *Fighter) Stocked(rules *Rules) int {
	if rules.Version < 2 {
		return int(f.Meter / MeterBar)
	}
	refill := int(rules.Tuning.Backstep.Refill)
	return Stocks - (int(f.Owed)+refill-1)/refill
}

// CanBackstep reports whether a press of Backstep would do anything now.
func (f *Fighter) CanBackstep(rules *Rules) bool {
	price := f.BackstepPrice(rules)
	return price > 0 && price <= f.Stocked(rules)
}

// inMove reports whether the fighter is in a move, or in the landing that it owes.
func (f *Fighter) inMove(tuning *Tuning) bool {
	return f.Action == Attack || f.Action == Land && f.Stun > tuning.Landing
}

// committed reports whether a move is past taking back: a reversal, or one whose shot is on its way.
func (f *Fighter) committed(move *Move) bool {
	return move.IsReversal() || len(move.Fires) > 0 && (f.Action == Land || f.Frame >= move.Fires[0].Frame) && f.Struck == 0
}

// IsReversal reports whether a strike cannot stop the move from its first frame.
func (m *Move) IsReversal() bool {
	for _, immunity := range m.Immune {
		if immunity.From == 1 && immunity.Against&Strikes != 0 {
			return true
		}
	}
	return m.Armour.Hits > 0 && m.Armour.From == 1
}

// tryBackstep snaps the fighter back to where they were half a second ago,
// dropping whatever they were doing.
func (t *step) tryBackstep(slot int) bool {
	f := &t.Fighters[slot]
	if f.Control.Pressed&Backstep == 0 || !f.CanBackstep(t.rules) {
		return false
	}
	price, recovery := f.BackstepPrice(t.rules), t.tuning.Rewind
	if t.Version >= 2 {
		f.Owed += uint16(price) * t.tuning.Backstep.Refill
		recovery, f.Phased = t.rewindRecovery(slot), t.tuning.Backstep.Phase
	} else {
		f.Meter -= MeterBar
	}
	f.Control.spend()
	f.Instance++
	t.snapBack(slot, 0)
	if price == 1 {
		f.enter(Rewind, recovery)
		return true
	}
	f.enter(Escape, t.tuning.Backstep.EscapeStartup)
	if price == comboEscape {
		mended := int32(f.ComboDamage) * int32(t.tuning.Backstep.MendPercent) / 100
		most := max(t.characters[slot].Health, f.Health) // Training lends more than a full bar.
		f.Health = int16(min(int32(f.Health)+max(mended, 0), int32(most)))
	}
	f.Combo, f.Juggles = 0, 0
	return true
}

// rewindRecovery is short for giving ground and for going on with a hit. It is long
// enough to be seen for an approach, and to end the turn after a move that did not hit.
func (t *step) rewindRecovery(slot int) uint8 {
	f, to, recovery := &t.Fighters[slot], t.Afterimage(slot), t.tuning.Rewind
	if f.inMove(t.tuning) && f.Struck != 0 {
		return recovery
	}
	const level = 8 * fixed.One // The trail has whole units, and a fighter sways a little.
	if (to.X-f.Pos.X)*fixed.Num(f.Side) > level || !t.stage.supports(to) {
		recovery = t.tuning.Backstep.Approach
	}
	if f.inMove(t.tuning) {
		move := t.move(slot)
		recovery = max(recovery, t.tuning.Backstep.Cancel)
		for i := range move.Hits {
			recovery = max(recovery, move.Hits[i].Impact.Blockstun+t.tuning.Backstep.Margin)
		}
	}
	return recovery
}

// snapBack puts a fighter where their afterimage is.
func (t *step) snapBack(slot int, part uint8) {
	f, event := &t.Fighters[slot], t.eventOf(EventBackstep, slot)
	event.End, event.Part = t.Afterimage(slot), part
	t.emit(event)
	f.Pos, f.Vel, f.Slide, f.Stance = event.End, fixed.Vec{}, 0, Standing
	if !t.stage.supports(f.Pos) {
		f.Stance = Airborne
	}
}

// gatherShock ends an Escape by throwing off whoever is near and does not block.
func (t *step) gatherShock(slot int, found *contacts) {
	f, rules := &t.Fighters[slot], &t.tuning.Backstep
	t.emit(t.eventOf(EventShock, slot))
	for target := range t.Slots() {
		if !t.foes[slot].Has(target) || !t.exposed(target, Strikes, false) || t.walledOff(slot, target) {
			continue
		}
		box := rules.ShockBox.At(f.Pos, f.Facing)
		if hurtbox := t.hurtbox(target); box.Touches(hurtbox) {
			a := attack{impact: &rules.Shock, direction: t.away(slot, target), event: t.eventOf(EventHit, slot)}
			a.event.Target, a.event.Pos = uint8(target), hurtbox.Nearest(box.Centre())
			t.judge(&a, found)
			found.outcomes[slot].hitstop = max(found.outcomes[slot].hitstop, t.tuning.Hitstop[rules.Shock.Weight])
		}
	}
}

func (t *step) recordTrails() {
	fighters, at := t.Slots(), t.TrailAt
	for slot := range fighters {
		f := &fighters[slot]
		f.TrailX[at], f.TrailY[at] = int16(f.Pos.X.Int()), int16(f.Pos.Y.Int())
		f.Owed, f.Phased = max(f.Owed, 1)-1, max(f.Phased, 1)-1
	}
	t.TrailAt = (at + 1) % trailFrames
}
