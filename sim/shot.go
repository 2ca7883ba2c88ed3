package sim

import (
	"github.com/backstep-game/backstep/internal/geom"
	"github.com/backstep-game/backstep/sim/fixed"
)

// flight is what one shot does in one frame.
type flight struct {
	box     fixed.Box // where it began
	path    fixed.Vec
	armed   bool
	clashed bool
	targets Slots     // the fighters that it meets first
	when    fixed.Num // and how far along the path
}

func (t *step) shot(slot int, e *Entity) *Shot { return &t.characters[slot].Shots[e.Shot] }

func (s *State) countShots(slot int, shot uint8) (count uint8) {
	for _, e := range s.Entities(slot) {
		if e.Shot == shot {
			count++
		}
	}
	return count
}

func (t *step) shotEvent(kind EventKind, slot int, e *Entity) Event {
	return Event{
		Kind: kind, Slot: uint8(slot), Target: uint8(slot), Instance: e.Serial, Part: t.shot(slot, e).Hits - e.Hits,
		Move: e.Shot, Shot: true, Weight: t.shot(slot, e).Impact.Weight, Facing: e.Facing, Pos: e.Pos,
	}
}

// moveShots flies the shots that are out, and then fires new ones.
func (t *step) moveShots() {
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			e := &t.Pools[slot][i]
			from := e.Pos
			t.fly(slot, e)
			t.noteFlight(slot, i, from)
		}
		if f := &t.Fighters[slot]; f.Action == Attack && t.Phase == Fight && !t.stopped.Has(slot) {
			for _, fire := range t.move(slot).Fires {
				if fire.Frame == f.Frame {
					t.fire(slot, fire)
				}
			}
		}
	}
}

func (t *step) fly(slot int, e *Entity) {
	if e.Hitstop > 0 {
		e.Hitstop--
		return
	}
	e.Age++
	gravity := t.shot(slot, e).Gravity
	ground := t.stage.groundBelow(e.Pos.X, e.Pos.Y)
	e.Pos = e.Pos.Add(e.Vel)
	e.Pos.Y = min(e.Pos.Y, ceiling)
	e.Vel.Y = max(e.Vel.Y-gravity, -maxSpeed)
	if gravity > 0 {
		e.Pos.X = t.withinWalls(e.Pos.X)
		if e.Pos.Y <= ground {
			e.Pos.Y, e.Vel = ground, fixed.Vec{}
		}
	}
}

// fire makes a shot, unless its owner's pool is full. Its first flight is from
// the owner's centre, so that it cannot appear behind someone at arm's length.
func (t *step) fire(slot int, fire Fire) {
	f, index := &t.Fighters[slot], int(t.Live[slot])
	if index == PoolSize {
		return
	}
	t.Live[slot]++
	f.Fired++
	e := &t.Pools[slot][index]
	*e = Entity{
		Pos: f.Pos.Add(fire.From.Facing(f.Facing)), Vel: fire.Vel.Facing(f.Facing),
		Serial: f.Fired, Age: 1, Shot: fire.Shot, Facing: f.Facing, Hits: t.characters[slot].Shots[fire.Shot].Hits,
	}
	t.noteFlight(slot, index, fixed.Vec{X: f.Pos.X, Y: e.Pos.Y})
	t.emit(t.shotEvent(EventFire, slot, e))
}

func (t *step) noteFlight(slot, index int, from fixed.Vec) {
	e := &t.Pools[slot][index]
	shot := t.shot(slot, e)
	t.scratch.flights[slot][index] = flight{
		box: shot.Box.At(from, e.Facing), path: e.Pos.Sub(from), armed: e.Age > shot.Arm, when: geom.Never,
	}
}

// gatherShots finds what each shot meets first on its path: a shot of another
// owner, which costs each a hit, or a fighter. A tie goes to the clash.
func (t *step) gatherShots(found *contacts) {
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			t.aim(slot, i)
		}
	}
	for a := range t.Slots() {
		for b := range a {
			t.gatherClashes(a, b)
		}
	}
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			t.finishFlight(slot, i, found)
		}
		t.sweepPool(slot)
	}
}

// aim finds the first fighters on a shot's path, allowing for their own movement.
func (t *step) aim(slot, index int) {
	e, flight := &t.Pools[slot][index], &t.scratch.flights[slot][index]
	if !flight.armed || e.Hitstop > 0 {
		return
	}
	shot := t.shot(slot, e)
	for target := range t.Slots() {
		if target == slot || !t.exposed(target, Shots, e.Hits < shot.Hits || shot.Class == ClassSuper) {
			continue
		}
		moved := t.Fighters[target].Pos.Sub(t.from[target])
		when, _ := t.reach(flight.box.Add(moved), flight.path.Sub(moved), target)
		if when < flight.when {
			flight.when, flight.targets = when, 0
		}
		if when == flight.when && when != geom.Never {
			flight.targets |= 1 << target
		}
	}
}

func (t *step) gatherClashes(a, b int) {
	for i := range t.Entities(a) {
		for j := range t.Entities(b) {
			one, other := &t.scratch.flights[a][i], &t.scratch.flights[b][j]
			if !one.armed || !other.armed || t.Pools[a][i].Hitstop > 0 && t.Pools[b][j].Hitstop > 0 {
				continue
			}
			when := geom.Sweep(one.box, one.path.Sub(other.path), other.box)
			if when != geom.Never && when <= one.when && when <= other.when {
				one.clashed, other.clashed = true, true
			}
		}
	}
}

func (t *step) finishFlight(slot, index int, found *contacts) {
	e, flight := &t.Pools[slot][index], &t.scratch.flights[slot][index]
	shot := t.shot(slot, e)
	switch {
	case flight.clashed:
		t.emit(t.shotEvent(EventClash, slot, e))
	case flight.targets != 0:
		e.Pos = e.Pos.Sub(flight.path.Scale(int64(fixed.One-flight.when), int64(fixed.One)))
		for target := range t.Slots() {
			if !flight.targets.Has(target) {
				continue
			}
			a := attack{
				impact: &shot.Impact, class: shot.Class, direction: e.Vel.X.Sign(),
				follows: e.Hits < shot.Hits, event: t.shotEvent(EventHit, slot, e),
			}
			if a.direction == 0 {
				a.direction = t.away(slot, target)
			}
			a.event.Target = uint8(target)
			t.judge(&a, found)
		}
	case e.Age >= shot.Life || e.Pos.Y < 0 || e.Pos.X.Abs() > t.stage.HalfWidth+shot.Box.Max.X.Abs():
		t.fizzle(slot, e)
		return
	default:
		return
	}
	e.Hits--
	e.Hitstop = t.tuning.Hitstop[shot.Impact.Weight]
}

func (t *step) fizzle(slot int, e *Entity) {
	t.emit(t.shotEvent(EventFizzle, slot, e))
	e.Hits = 0
}

func (t *step) dropFragileShots(slot int) {
	for i := range t.Entities(slot) {
		if e := &t.Pools[slot][i]; t.shot(slot, e).Fragile {
			t.fizzle(slot, e)
		}
	}
	t.sweepPool(slot)
}

// sweepPool removes spent entities, and keeps the rest in order.
func (t *step) sweepPool(slot int) {
	var live uint8
	for _, e := range t.Entities(slot) {
		if e.Hits > 0 {
			t.Pools[slot][live] = e
			live++
		}
	}
	t.Live[slot] = live
}
