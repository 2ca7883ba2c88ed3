package geom

import (
	"math/rand/v2"
	"testing"

	"github.com/backstep-game/backstep/fixed"
)

func box(x, y, width, height int32) fixed.Box {
	return fixed.Box{Min: fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)}, Max: fixed.Vec{X: fixed.Int(x + width), Y: fixed.Int(y + height)}}
}

func TestSweep(t *testing.T) {
	wall := box(100, 0, 0, 100)
	for name, c := range map[string]struct {
		moving fixed.Box
		x, y   int32
		want   fixed.Num
	}{
		"through a wall of no thickness": {box(0, 50, 0, 0), 400, 0, fixed.One / 4},
		"stopping just at it":            {box(0, 50, 10, 10), 90, 0, fixed.One},
		"stopping just short":            {box(0, 50, 10, 10), 89, 0, Never},
		"touching at the start":          {box(95, 50, 10, 10), -50, 0, 0},
		"past its corner":                {box(0, 50, 0, 0), 200, 102, Never},
		"onto its corner":                {box(0, 50, 0, 0), 200, 100, fixed.One / 2},
	} {
		if got := Sweep(c.moving, fixed.Vec{X: fixed.Int(c.x), Y: fixed.Int(c.y)}, wall); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSweepAgreesWithSmallStepsAndWithItsMirror(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	n := func(most int32) int32 { return random.Int32N(2*most+1) - most }
	touches := 0
	for range 3000 {
		moving, still := box(n(60), n(60), 10+n(10), 10+n(10)), box(n(60), n(60), 30+n(30), 30+n(30))
		path := fixed.Vec{X: fixed.Int(n(128)), Y: fixed.Int(n(128))}
		when := Sweep(moving, path, still)
		if mirrored := Sweep(moving.At(fixed.Vec{}, -1), path.Facing(-1), still.At(fixed.Vec{}, -1)); mirrored != when {
			t.Fatalf("%v along %v meets %v at %v, and in the mirror at %v", moving, path, still, when, mirrored)
		}
		for part := fixed.Num(0); part < when; part += fixed.One / 512 {
			if moving.Add(path.Scale(int64(part), int64(fixed.One))).Touches(still) {
				t.Fatalf("%v along %v meets %v at %v, before %v", moving, path, still, part, when)
			}
		}
		if when != Never {
			touches++
			slack := fixed.Vec{X: fixed.One / 256, Y: fixed.One / 256}
			grown := fixed.Box{Min: still.Min.Sub(slack), Max: still.Max.Add(slack)}
			if !moving.Add(path.Scale(int64(when), int64(fixed.One))).Touches(grown) {
				t.Fatalf("%v along %v does not meet %v at %v", moving, path, still, when)
			}
		}
	}
	if touches < 300 {
		t.Errorf("only %d cases touched", touches)
	}
}

func TestStrike(t *testing.T) {
	solid := box(100, 100, 100, 100)
	side, level, corner := Faces{Side: true}, Faces{Level: true}, Faces{Side: true, Level: true}
	for name, c := range map[string]struct {
		x, y, dx, dy int32
		when         fixed.Num
		faces        Faces
	}{
		"into its side":             {0, 150, 400, 0, fixed.One / 4, side},
		"onto its top":              {150, 300, 0, -200, fixed.One / 2, level},
		"up into its underside":     {150, 0, 20, 100, fixed.One, level},
		"from above, into its side": {0, 210, 200, -100, fixed.One / 2, side},
		"from beside, onto its top": {90, 300, 100, -200, fixed.One / 2, level},
		"onto its corner":           {0, 300, 200, -200, fixed.One / 2, corner},
		"from its face, inward":     {100, 150, 10, 0, 0, side},
		"from its face, outward":    {100, 150, -10, 5, Never, Faces{}},
		"sliding along its top":     {150, 200, 100, 0, Never, Faces{}},
		"from inside":               {150, 150, 400, 30, Never, Faces{}},
		"at rest on its face":       {100, 150, 0, 0, Never, Faces{}},
		"stopping just short":       {0, 150, 99, 0, Never, Faces{}},
		"past its corner":           {0, 150, 200, 102, Never, Faces{}},
		"right through, from afar":  {-3900, 150, 8000, 0, fixed.One / 2, side},
	} {
		from, path := box(c.x, c.y, 0, 0).Min, box(c.dx, c.dy, 0, 0).Min
		for _, facing := range []int8{1, -1} {
			when, faces := Strike(from.Facing(facing), path.Facing(facing), solid.At(fixed.Vec{}, facing))
			if when != c.when || faces != c.faces {
				t.Errorf("%s, facing %d: got %v on %+v, want %v on %+v", name, facing, when, faces, c.when, c.faces)
			}
		}
	}
}
