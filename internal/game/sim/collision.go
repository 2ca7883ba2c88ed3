package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
	"github.com/backstep-game/backstep/internal/game/spatial"
)

// fewShots is the most for which trying every pair beats building a grid.
const fewShots = 32

// gatherShots finds what each shot meets first on its path: an opponent's shot,
// which costs each a hit, or a fighter. A tie goes to the clash.
func (t *step) gatherShots(found *contacts) {
	live := 0
	for slot := range t.Slots() {
		live += int(t.Live[slot])
		t.aim(slot)
	}
	if t.has(Weapons) && live > fewShots {
		t.clashSwarm()
	} else {
		t.clashPairs()
	}
	if t.has(Weapons) {
		t.reflectShots()
		t.gatherBlasts(found)
	}
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			t.finishFlight(slot, i, found)
		}
		t.sweepPool(slot)
	}
	if t.has(Weapons) {
		t.adoptReflected()
	}
}

// swept returns all that a flight covers.
func (f *flight) swept() fixed.Box { return f.box.Union(f.box.Add(f.path)) }

// aim finds the first fighters on the path of each of a slot's shots, allowing
// for their own movement.
func (t *step) aim(slot int) {
	for target := range t.Slots() {
		if t.Live[slot] == 0 || !t.foes[slot].Has(target) {
			continue
		}
		moved := t.Fighters[target].Pos.Sub(t.from[target])
		bulk := t.bulk(target)
		bulk = bulk.Union(bulk.Add(fixed.Vec{}.Sub(moved)))
		for i := range t.Entities(slot) {
			e, flight := &t.Pools[slot][i], &t.scratch.flights[slot][i]
			if !flight.swept().Touches(bulk) || !flight.armed || e.Hitstop > 0 {
				continue
			}
			if shot := t.rules.ShotOf(e); !t.exposed(target, Shots, e.Item != NoItem || e.Hits < shot.Hits || shot.Class == ClassSuper) {
				continue
			}
			when, _ := t.reach(flight.box.Add(moved), flight.path.Sub(moved), target)
			if when < flight.when {
				flight.when, flight.targets = when, 0
			}
			if when == flight.when && when != geom.Never {
				flight.targets |= 1 << target
			}
		}
	}
}

func (t *step) clashPairs() {
	for a := range t.Slots() {
		for b := range a {
			for i := 0; i < int(t.Live[a]) && t.foes[a].Has(b); i++ {
				for j := range t.Entities(b) {
					t.clash(a, i, b, j)
				}
			}
		}
	}
}

// clashSwarm gives the same result as clashPairs, through a grid.
func (t *step) clashSwarm() {
	index := t.scratch.index
	for slot := range MaxPlayers {
		items := index.swarm[slot*PoolSize:][:PoolSize]
		for i := range t.Entities(slot) {
			items[i] = spatial.Item{Box: t.scratch.flights[slot][i].swept(), Layers: 1 << slot}
		}
		clear(items[t.Live[slot]:])
	}
	index.grid.Build(index.swarm[:])
	for slot := 1; slot < int(t.Players); slot++ {
		earlier := spatial.Layers(t.foes[slot]) & (1<<slot - 1)
		for i := range t.Entities(slot) {
			for _, id := range index.grid.Range(index.swarm[slot*PoolSize+i].Box, earlier, index.ids[:]) {
				t.clash(slot, i, int(id/PoolSize), int(id%PoolSize))
			}
		}
	}
}

func (t *step) clash(a, i, b, j int) {
	one, other := &t.scratch.flights[a][i], &t.scratch.flights[b][j]
	if !one.armed || !other.armed || t.Pools[a][i].Hitstop > 0 && t.Pools[b][j].Hitstop > 0 {
		return
	}
	when := geom.Sweep(one.box, one.path.Sub(other.path), other.box)
	if when != geom.Never && when <= one.when && when <= other.when {
		one.clashed, other.clashed = true, true
	}
}

// stopAtTargets puts a shot back to where it met them.
func (f *flight) stopAtTargets(e *Entity) {
	e.Pos = e.Pos.Sub(f.path.Scale(int64(fixed.One-f.when), int64(fixed.One)))
}

func (t *step) finishFlight(slot, index int, found *contacts) {
	e, flight := &t.Pools[slot][index], &t.scratch.flights[slot][index]
	shot := t.rules.ShotOf(e)
	switch {
	case e.Hits == 0: // it has exploded, or been reflected
		return
	case flight.clashed:
		t.emitIfRoom(t.shotEvent(EventClash, slot, e))
	case flight.targets != 0:
		flight.stopAtTargets(e)
		for target := range t.Slots() {
			if flight.targets.Has(target) {
				t.hitWithShot(slot, e, target, e.Vel.X.Sign(), found)
			}
		}
	case flight.crashed || e.Age >= shot.Life || e.Pos.Y < 0 || e.Pos.X.Abs() > t.stage.HalfWidth+shot.Box.Max.X.Abs():
		t.fizzle(slot, e)
		return
	default:
		if flight.kicked {
			e.Age = shot.Life
		}
		return
	}
	e.Hits--
	e.Hitstop = t.tuning.Hitstop[shot.Impact.Weight]
}

// hitWithShot lands a shot. With no direction, it pushes away from its owner.
func (t *step) hitWithShot(slot int, e *Entity, target int, direction int8, found *contacts) {
	shot := t.rules.ShotOf(e)
	if direction == 0 {
		direction = t.away(slot, target)
	}
	a := attack{
		impact: &shot.Impact, class: shot.Class, direction: direction,
		follows: e.Hits < shot.Hits, event: t.shotEvent(EventHit, slot, e),
	}
	a.event.Target = uint8(target)
	t.judge(&a, found)
}
