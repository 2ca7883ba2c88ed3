// Package geom answers when moving shapes first touch, exactly and in fixed
// point. Every answer is the same for a scene and for its mirror image.
//
//determinism:check
package geom

import "github.com/backstep-game/backstep/fixed"

// Never is later than any time that Sweep returns for a touch.
const Never = fixed.One + 1

// Sweep returns how far along its path, from 0 to 1, a moving box first
// touches a still one, or Never. No speed is too high for it. For two moving
// boxes, pass the difference of their paths.
func Sweep(moving fixed.Box, path fixed.Vec, still fixed.Box) fixed.Num {
	if !moving.Union(moving.Add(path)).Touches(still) {
		return Never
	}
	x := overlap(still.Min.X-moving.Max.X, still.Max.X-moving.Min.X, path.X)
	y := overlap(still.Min.Y-moving.Max.Y, still.Max.Y-moving.Min.Y, path.Y)
	if x.enter*y.length > y.leave*x.length || y.enter*x.length > x.leave*y.length {
		return Never
	}
	return max(fixed.One.Scale(x.enter, x.length), fixed.One.Scale(y.enter, y.length))
}

// during is the part of a path on which two boxes overlap along one axis, as
// exact fractions of its length.
type during struct{ enter, leave, length int64 }

// overlap takes the least and the greatest displacement at which the boxes
// overlap along an axis, of which the path is known to reach some.
func overlap(least, greatest, path fixed.Num) during {
	switch {
	case path == 0:
		return during{0, 1, 1}
	case path < 0:
		least, greatest, path = -greatest, -least, -path
	}
	return during{int64(max(least, 0)), int64(min(greatest, path)), int64(path)}
}

// Faces says which faces of a box were struck: both at a corner.
type Faces struct{ Side, Level bool }

// Strike returns how far along its path a point runs into a solid box, and on
// which faces, or Never. A point that leaves a face, slides along it or starts
// inside the box does not strike it.
func Strike(from, path fixed.Vec, solid fixed.Box) (fixed.Num, Faces) {
	when := Sweep(fixed.Box{Min: from, Max: from}, path, solid)
	if when == Never {
		return Never, Faces{}
	}
	x, facesX := approach(from.X, path.X, solid.Min.X, solid.Max.X)
	y, facesY := approach(from.Y, path.Y, solid.Min.Y, solid.Max.Y)
	// It enters by whichever face it reaches last.
	byX, byY := x*int64(path.Y.Abs()), y*int64(path.X.Abs())
	faces := Faces{Side: facesX && (!facesY || byX >= byY), Level: facesY && (!facesX || byY >= byX)}
	if faces == (Faces{}) {
		return Never, faces
	}
	return when, faces
}

// approach returns the gap to the face that a point is heading for from outside.
func approach(from, path, low, high fixed.Num) (gap int64, heading bool) {
	if path > 0 {
		return int64(low - from), from <= low
	}
	return int64(from - high), path < 0 && from >= high
}
