package sim

import "github.com/backstep-game/backstep/fixed"

// World is the pool that belongs to no slot. It holds the pickups.
const World = MaxPlayers

// Entity is a shot, a trap, a mine or a pickup: its components, side by side.
// The systems that work on them each have a file: flight, homing, collision,
// blast, shield and pickup.
//
// Each owner's entities lie densely, oldest first, in a pool of their own. When
// a pool is full its owner's new shots are not made; nobody else is affected.
type Entity struct {
	Pos, Vel fixed.Vec
	Serial   uint16 // its generation: how many entities its owner had made by then
	Age      uint16
	Item     Item  // the weapon that fired it, or in World the pickup that it is
	Maker    uint8 // with NoItem, the index in Rules.Characters of whose shot it is
	Shot     uint8 // and the index in their Shots
	Facing   int8
	Hits     uint8 // left
	Hitstop  uint8
	Bounces  uint8 // made
}

// Entities returns the live entities of a slot, or of World, oldest first.
func (s *State) Entities(pool int) []Entity { return s.Pools[pool][:s.Live[pool]] }

// ShotOf returns the rules of an entity that is not a pickup.
func (r *Rules) ShotOf(e *Entity) *Shot {
	if e.Item != NoItem {
		return &r.Arena.Weapon(e.Item).Shot
	}
	return &r.Characters[e.Maker].Shots[e.Shot]
}

// Handle names an entity from one frame to the next, though it moves in its pool.
type Handle struct {
	pool, index uint8
	serial      uint16
}

// Handle returns the handle of an entity.
func (s *State) Handle(pool, index int) Handle {
	return Handle{uint8(pool), uint8(index) + 1, s.Pools[pool][index].Serial}
}

// Find returns the entity that a handle from this or an earlier frame names. It
// returns nil if that is gone, even when another has taken its place, and for
// the zero Handle.
func (s *State) Find(h Handle) *Entity {
	// An entity only ever moves toward the front.
	for i := int(min(h.index, s.Live[h.pool])) - 1; i >= 0; i-- {
		if e := &s.Pools[h.pool][i]; e.Serial == h.serial {
			return e
		}
	}
	return nil
}

// spawn adds an entity to a pool and returns it, or nil if the pool is full.
func (t *step) spawn(pool int, e Entity) *Entity {
	if t.Live[pool] == PoolSize {
		return nil
	}
	made := &t.Arena.Dropped
	if pool != World {
		made = &t.Fighters[pool].Fired
	}
	*made++
	e.Serial = *made
	t.Pools[pool][t.Live[pool]] = e
	t.Live[pool]++
	return &t.Pools[pool][t.Live[pool]-1]
}

// sweepPool removes spent entities, and keeps the rest in order.
func (t *step) sweepPool(pool int) {
	var live uint8
	for i := range t.Entities(pool) {
		if e := &t.Pools[pool][i]; e.Hits > 0 {
			t.Pools[pool][live] = *e
			live++
		}
	}
	t.Live[pool] = live
}

func (s *State) countShots(slot int, shot uint8) (count uint8) {
	for i := range s.Entities(slot) {
		if e := &s.Pools[slot][i]; e.Item == NoItem && e.Shot == shot && e.Maker == s.Fighters[slot].Character {
			count++
		}
	}
	return count
}

func (t *step) shotEvent(kind EventKind, slot int, e *Entity) Event {
	shot := t.rules.ShotOf(e)
	return Event{
		Kind: kind, Slot: uint8(slot), Target: uint8(slot), Instance: e.Serial, Part: shot.Hits - e.Hits,
		Move: e.Shot, Shot: true, Maker: e.Maker, Item: e.Item, Weight: shot.Impact.Weight, Facing: e.Facing, Pos: e.Pos,
	}
}

func (t *step) fizzle(slot int, e *Entity) {
	if e.Item != Scatter {
		t.emit(t.shotEvent(EventFizzle, slot, e))
	}
	e.Hits = 0
}

func (t *step) dropFragileShots(slot int) {
	for i := range t.Entities(slot) {
		if e := &t.Pools[slot][i]; t.rules.ShotOf(e).Fragile {
			t.fizzle(slot, e)
		}
	}
	t.sweepPool(slot)
}
