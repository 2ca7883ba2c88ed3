package sim

import "github.com/backstep-game/backstep/fixed"

// runPickups hands out the pickups that are touched, and drops a new one when it
// is time. Everyone who touches one on the same frame gets it.
func (t *step) runPickups() {
	rules := &t.rules.Arena
	for i := range t.Entities(World) {
		e := &t.Pools[World][i]
		if e.Age++; e.Age >= rules.PickupLife || t.withheld(e.Item) {
			e.Hits = 0
			continue
		}
		for slot := range t.Slots() {
			if f := &t.Fighters[slot]; f.Health > 0 && f.Action <= Attack && rules.PickupBox.At(e.Pos, f.Facing).Touches(t.hurtbox(slot)) {
				t.collect(slot, e)
				e.Hits = 0
			}
		}
	}
	t.sweepPool(World)

	if t.Arena.NextPickup > 1 {
		t.Arena.NextPickup--
		return
	}
	t.Arena.NextPickup, t.Arena.Hand = rules.PickupEvery, -t.Arena.Hand
	if len(t.stage.Pads) > 0 {
		t.drop(Item(1+t.Random.IntN(int(ItemCount)-1)), t.stage.Pads[t.Random.IntN(len(t.stage.Pads))].Facing(t.Arena.Hand))
	}
}

// withheld reports whether the item is out of play: nobody heals in sudden death.
func (t *step) withheld(item Item) bool { return item == Medkit && t.Arena.SuddenDeath != 0 }

// drop puts a pickup on a pad, unless one is there already.
func (t *step) drop(item Item, pad fixed.Vec) {
	if t.withheld(item) {
		return
	}
	for _, e := range t.Entities(World) {
		if e.Pos == pad {
			return
		}
	}
	if e := t.spawn(World, Entity{Pos: pad, Item: item, Hits: 1}); e != nil {
		t.emit(Event{Kind: EventDrop, Instance: e.Serial, Item: item, Pos: pad})
	}
}

func (t *step) collect(slot int, pickup *Entity) {
	f, gear, rules := &t.Fighters[slot], &t.Arena.Gear[slot], &t.rules.Arena
	switch pickup.Item {
	case Shield:
		gear.Shield = rules.ShieldTime
	case Medkit:
		full := int32(t.characters[slot].Health)
		f.Health = int16(min(int32(f.Health)+full*int32(rules.HealPercent)/100, full))
	default:
		gear.Weapon, gear.WeaponState, gear.WeaponTime, gear.Ammo = pickup.Item, Ready, 0, rules.Weapon(pickup.Item).Ammo
	}
	event := t.eventOf(EventPickup, slot)
	event.Instance, event.Item, event.Pos = pickup.Serial, pickup.Item, pickup.Pos
	t.emit(event)
}
