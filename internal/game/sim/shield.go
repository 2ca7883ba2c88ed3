package sim

import (
	"cmp"
	"slices"

	"github.com/backstep-game/backstep/fixed"
)

// reflection is a shot on its way to the pool of the fighter whose shield turned it.
type reflection struct {
	Entity
	slot   uint8
	facing int8 // that fighter's
}

func (t *step) shielded(slot int) bool { return t.has(Weapons) && t.Arena.Gear[slot].Shield > 0 }

// reflectShots turns back each shot that met a shield. One that met a shield and
// another fighter at the same instant is simply stopped.
func (t *step) reflectShots() {
	var shields Slots
	for slot := range t.Slots() {
		if t.shielded(slot) {
			shields |= 1 << slot
		}
	}
	index := t.scratch.index
	index.reflectedCount = 0
	for slot := 0; slot < int(t.Players) && shields != 0; slot++ {
		for i := range t.Entities(slot) {
			e, flight := &t.Pools[slot][i], &t.scratch.flights[slot][i]
			if flight.clashed || flight.targets&shields == 0 {
				continue
			}
			flight.stopAtTargets(e)
			t.emitIfRoom(t.shotEvent(EventReflect, slot, e))
			if target := flight.targets.first(); flight.targets.count() == 1 {
				back := *e
				back.Vel, back.Facing, back.Serial = fixed.Vec{}.Sub(e.Vel), -e.Facing, 0
				back.Age = min(e.Age, t.rules.ShotOf(e).Arm+1)
				index.reflected[index.reflectedCount] = reflection{back, uint8(target), t.Fighters[target].Facing}
				index.reflectedCount++
			}
			e.Hits = 0
		}
	}
}

// adoptReflected hands the reflected shots to their new owners. They go in an
// order of their own, since the order in which they were found is the slots'.
func (t *step) adoptReflected() {
	reflected := t.scratch.index.reflected[:t.scratch.index.reflectedCount]
	slices.SortFunc(reflected, func(a, b reflection) int {
		ka, kb := a.key(), b.key()
		return cmp.Or(cmp.Compare(a.slot, b.slot), slices.Compare(ka[:], kb[:]))
	})
	for i := range reflected {
		t.spawn(int(reflected[i].slot), reflected[i].Entity)
	}
}

// key is all of the entity, as its new owner sees it.
func (r *reflection) key() [7]int32 {
	pos, vel := r.Pos.Facing(r.facing), r.Vel.Facing(r.facing)
	return [...]int32{
		int32(pos.X), int32(pos.Y), int32(vel.X), int32(vel.Y), int32(r.Facing * r.facing),
		int32(r.Item)<<16 | int32(r.Maker)<<8 | int32(r.Shot), int32(r.Age)<<15 ^ int32(r.Hits)<<8 | int32(r.Bounces),
	}
}
