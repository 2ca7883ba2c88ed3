package sim

import (
	"cmp"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
)

// flight is what one shot does in one frame.
type flight struct {
	box     fixed.Box // where it began
	path    fixed.Vec
	when    fixed.Num // how far along the path it meets targets
	targets Slots     // the fighters that it meets first
	armed   bool
	clashed bool
	crashed bool // into the stage, which is the end of it
	kicked  bool // by a blast or a ray, which sets it off on the next frame
}

// moveShots flies the shots that are out, and then fires those of moves.
func (t *step) moveShots() {
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			e := &t.Pools[slot][i]
			from, crashed := e.Pos, false
			switch {
			case e.Hitstop > 0:
				e.Hitstop--
			case e.Item == NoItem:
				crashed = t.flyShot(e)
			default:
				crashed = t.flyMunition(slot, e)
			}
			t.noteFlight(slot, i, from, crashed)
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

// flyShot moves a fighter's own kind of shot, which passes through platforms.
// One with gravity comes to rest on them, and slides down walls.
func (t *step) flyShot(e *Entity) (crashed bool) {
	e.Age++
	gravity := t.rules.ShotOf(e).Gravity
	ground, _ := t.stage.Ground(e.Pos)
	path, faces := t.stage.untilWall(e.Pos, e.Vel)
	e.Pos = e.Pos.Add(path)
	e.Pos.Y = min(e.Pos.Y, ceiling)
	e.Vel.Y = max(e.Vel.Y-gravity, -maxSpeed)
	if gravity == 0 {
		return faces != geom.Faces{}
	}
	if faces.Side {
		e.Vel.X = 0
	}
	if e.Pos.X = t.withinWalls(e.Pos.X); e.Pos.Y <= ground {
		e.Pos.Y, e.Vel = ground, fixed.Vec{}
	}
	return false
}

// flyMunition moves what a weapon fired. It goes as far as the first thing in
// its way, however thin, and there bounces, sticks or crashes.
func (t *step) flyMunition(slot int, e *Entity) (crashed bool) {
	e.Age++
	weapon := t.rules.Arena.Weapon(e.Item)
	if e.Item == Mines && e.Bounces > 0 {
		return false
	}
	path, faces := t.stage.untilSurface(e.Pos, e.Vel)
	e.Pos = e.Pos.Add(path)
	switch {
	case faces == geom.Faces{}:
		e.Vel.Y = max(e.Vel.Y-weapon.Shot.Gravity, -maxSpeed)
		return false
	case e.Item == Mines:
		e.Vel, e.Bounces = fixed.Vec{}, 1
		return false
	case e.Bounces >= weapon.Bounces:
		return true
	}
	if max(e.Vel.X.Abs(), e.Vel.Y.Abs()) > 4*fixed.One { // a grenade that has all but settled makes no noise
		event := t.shotEvent(EventRicochet, slot, e)
		event.Part = e.Bounces
		t.emitIfRoom(event)
	}
	e.Bounces++
	if faces.Side {
		e.Vel.X, e.Facing = -e.Vel.X, -e.Facing
	}
	if faces.Level {
		e.Vel.Y = -e.Vel.Y
	}
	e.Vel = e.Vel.Scale(int64(weapon.Keep), 100)
	return false
}

// fire makes a move's shot. Its first flight is from its owner's centre, so that
// it cannot appear behind someone at arm's length, or beyond a wall.
func (t *step) fire(slot int, fire Fire) {
	f := &t.Fighters[slot]
	shot := &t.characters[slot].Shots[fire.Shot]
	from, facing := f.Pos, f.Facing
	if fire.Echo {
		from = t.Afterimage(slot)
		facing = cmp.Or(t.sideOfNearest(from.X, t.foes[slot]), facing)
	}
	from.Y += fire.From.Y
	path, faces := t.stage.untilWall(from, fixed.Vec{X: fire.From.X}.Facing(facing))
	e := t.spawn(slot, Entity{
		Pos: from.Add(path), Vel: fire.Vel.Facing(facing), Age: 1,
		Maker: f.Character, Shot: fire.Shot, Facing: facing, Hits: shot.Hits,
	})
	if e != nil {
		t.noteFlight(slot, int(t.Live[slot])-1, from, faces.Side && shot.Gravity == 0)
		t.emit(t.shotEvent(EventFire, slot, e))
	}
}

func (t *step) noteFlight(slot, index int, from fixed.Vec, crashed bool) {
	e := &t.Pools[slot][index]
	shot := t.rules.ShotOf(e)
	t.scratch.flights[slot][index] = flight{
		box: shot.Box.At(from, e.Facing), path: e.Pos.Sub(from), armed: e.Age > shot.Arm, crashed: crashed, when: geom.Never,
	}
}
