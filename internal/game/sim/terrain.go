package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
)

const (
	// ceiling keeps heights far from overflowing, whatever the rules say.
	ceiling = 4000 * fixed.One

	// To walls every fighter has the same frame, in every stance, so that all fit
	// the same gaps and nobody stands up into a ceiling.
	frameHalfWidth = 30 * fixed.One
	frameHeight    = 170 * fixed.One

	// platformDepth is how far below its top a platform stops what weapons fire.
	platformDepth = 16 * fixed.One
)

// wall returns how far from the middle a fighter's centre can be. It is the
// same for all, so that a thin fighter cannot slip behind a cornered wide one.
func (t *step) wall() fixed.Num { return t.stage.HalfWidth - t.tuning.WallGap }

func (t *step) withinWalls(x fixed.Num) fixed.Num { return min(max(x, -t.wall()), t.wall()) }

// roomToward returns how far a fighter can go in a direction before a wall or
// the stage's end.
func (t *step) roomToward(f *Fighter, direction int8) fixed.Num {
	return (t.across(f.Pos, 2*maxLength*fixed.Num(direction)) - f.Pos.X).Abs()
}

// barred returns the points at which a wall keeps a fighter's feet from being.
// Its edges are not among them.
func barred(wall fixed.Box) fixed.Box {
	wall.Min = wall.Min.Sub(fixed.Vec{X: frameHalfWidth, Y: frameHeight})
	wall.Max.X += frameHalfWidth
	return wall
}

// across returns the x that a fighter gets to, going sideways by a distance.
func (t *step) across(from fixed.Vec, distance fixed.Num) fixed.Num {
	x := t.withinWalls(from.X + distance)
	for _, wall := range t.stage.Walls {
		switch b := barred(wall); {
		case from.Y <= b.Min.Y || from.Y >= b.Max.Y:
		case from.X <= b.Min.X:
			x = min(x, b.Min.X)
		case from.X >= b.Max.X:
			x = max(x, b.Max.X)
		}
	}
	return x
}

// headroom returns how high a fighter can rise from a point.
func (stage *Stage) headroom(from fixed.Vec) fixed.Num {
	if !stage.Mode.Has(Platforming) {
		return ceiling
	}
	y := stage.Height - frameHeight
	for _, wall := range stage.Walls {
		if b := barred(wall); b.Min.X < from.X && from.X < b.Max.X && from.Y <= b.Min.Y {
			y = min(y, b.Min.Y)
		}
	}
	return y
}

// Ground returns the height of the first thing to stand on, at or below a point,
// and whether that is the floor or a wall, which nobody drops through.
func (stage *Stage) Ground(pos fixed.Vec) (height fixed.Num, solid bool) {
	for _, wall := range stage.Walls {
		if b := barred(wall); b.Min.X < pos.X && pos.X < b.Max.X && b.Max.Y <= pos.Y {
			height = max(height, b.Max.Y)
		}
	}
	solid = true
	for _, platform := range stage.Platforms {
		if platform.Left <= pos.X && pos.X <= platform.Right && height < platform.Top && platform.Top <= pos.Y {
			height, solid = platform.Top, false
		}
	}
	return height, solid
}

func (stage *Stage) supports(pos fixed.Vec) bool {
	ground, _ := stage.Ground(pos)
	return ground == pos.Y
}

// fits reports whether a fighter can be at a point without being in a wall.
func (stage *Stage) fits(pos fixed.Vec) bool {
	for _, wall := range stage.Walls {
		if b := barred(wall); b.Min.X < pos.X && pos.X < b.Max.X && b.Min.Y < pos.Y && pos.Y < b.Max.Y {
			return false
		}
	}
	return pos.Y <= stage.headroom(pos)
}

// Standable reports whether a fighter could stand at a point: on the floor, a
// platform or a wall, and not inside one.
func (stage *Stage) Standable(pos fixed.Vec) bool { return stage.supports(pos) && stage.fits(pos) }

// InSight reports whether no wall is between two points.
func (stage *Stage) InSight(from, to fixed.Vec) bool {
	_, faces := stage.untilWall(from, to.Sub(from))
	return faces == geom.Faces{}
}

// walledOff reports whether a wall keeps two fighters from laying hands on each
// other: it is between their heads, and between their feet.
func (t *step) walledOff(a, b int) bool {
	from, to := t.Fighters[a].Pos, t.Fighters[b].Pos
	hidden := func(y fixed.Num) bool { return !t.stage.InSight(from.Add(fixed.Vec{Y: y}), to.Add(fixed.Vec{Y: y})) }
	return hidden(frameHeight-fixed.One) && hidden(fixed.One)
}

// trace is a point's path through the stage, and the first thing struck on it.
type trace struct {
	from, path fixed.Vec
	bounds     fixed.Box
	when       fixed.Num
	faces      geom.Faces
}

func newTrace(from, path fixed.Vec) trace {
	start := fixed.Box{Min: from, Max: from}
	return trace{from: from, path: path, bounds: start.Union(start.Add(path)), when: fixed.One}
}

func (tr *trace) against(solid fixed.Box) {
	when, faces := geom.Strike(tr.from, tr.path, solid)
	if when < tr.when {
		tr.when, tr.faces = when, geom.Faces{}
	}
	if when == tr.when {
		tr.faces = geom.Faces{Side: tr.faces.Side || faces.Side, Level: tr.faces.Level || faces.Level}
	}
}

// walls traces a stage's walls, and its floor, ceiling and ends.
func (tr *trace) walls(stage *Stage) {
	for _, wall := range stage.Walls {
		if tr.bounds.Touches(wall) {
			tr.against(wall)
		}
	}
	const far = 2 * maxLength
	end, b := stage.HalfWidth, tr.bounds
	if b.Min.X <= -end || b.Max.X >= end || b.Min.Y <= 0 || b.Max.Y >= stage.Height {
		right := fixed.Box{Min: fixed.Vec{X: end, Y: -far}, Max: fixed.Vec{X: far, Y: far}}
		tr.against(right)
		tr.against(right.At(fixed.Vec{}, -1))
		tr.against(fixed.Box{Min: fixed.Vec{X: -far, Y: -far}, Max: fixed.Vec{X: far}})
		tr.against(fixed.Box{Min: fixed.Vec{X: -far, Y: stage.Height}, Max: fixed.Vec{X: far, Y: far}})
	}
}

func (tr *trace) result() (fixed.Vec, geom.Faces) {
	return tr.path.Scale(int64(tr.when), int64(fixed.One)), tr.faces
}

// untilWall returns as much of a point's path as comes before a wall, and the
// faces struck if any. Without Platforming, nothing stops a shot.
func (stage *Stage) untilWall(from, path fixed.Vec) (fixed.Vec, geom.Faces) {
	if !stage.Mode.Has(Platforming) {
		return path, geom.Faces{}
	}
	tr := newTrace(from, path)
	tr.walls(stage)
	return tr.result()
}

// untilSurface is untilWall with the platforms solid too.
func (stage *Stage) untilSurface(from, path fixed.Vec) (fixed.Vec, geom.Faces) {
	tr := newTrace(from, path)
	tr.walls(stage)
	for _, p := range stage.Platforms {
		if slab := (fixed.Box{Min: fixed.Vec{X: p.Left, Y: p.Top - platformDepth}, Max: fixed.Vec{X: p.Right, Y: p.Top}}); tr.bounds.Touches(slab) {
			tr.against(slab)
		}
	}
	return tr.result()
}

// Wall returns how far from the middle of a stage a fighter's centre can be.
func (r *Rules) Wall(stage uint8) fixed.Num { return r.Stages[stage].HalfWidth - r.Tuning.WallGap }
