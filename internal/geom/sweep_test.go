package geom

import (
	"math/rand/v2"
	"testing"

	"github.com/backstep-game/backstep/sim/fixed"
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
