package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

type (
	vec    = paint.Pt
	affine = paint.Affine
)

func scaling(x, y float64) affine { return affine{A: x, D: y} }

// placing turns by some degrees, anticlockwise, and then moves the origin to a point.
func placing(at vec, degrees float64) affine {
	d := polar(1, degrees)
	return affine{A: d.X, B: -d.Y, C: d.Y, D: d.X, X: at.X, Y: at.Y}
}

// spanning lays a bone of some length, drawn along +x, between two points. A
// stretched bone gets a little thinner.
func spanning(from, to vec, length float64) affine {
	stretch := max(to.Sub(from).Len()/length, 0.05)
	return scaling(stretch, math.Pow(clamp(stretch, 1, 2), -0.2)).Then(placing(from, bearing(to.Sub(from))))
}

const radian = 180 / math.Pi

func xy(x, y float64) vec               { return vec{X: x, Y: y} }
func polar(radius, degrees float64) vec { return paint.Polar(radius, degrees/radian) }
func bearing(v vec) float64             { return math.Atan2(v.Y, v.X) * radian }

// nearAngle returns the angle, give or take whole turns, that is closest to another.
func nearAngle(degrees, to float64) float64 { return to + math.Remainder(degrees-to, 360) }

func clamp(x, lo, hi float64) float64 { return min(max(x, lo), hi) }
func lerp(a, b, t float64) float64    { return a + (b-a)*t }

// between is how far x has come from one value to another, from 0 to 1.
func between(x, from, to float64) float64 {
	if from == to {
		return 1
	}
	return clamp((x-from)/(to-from), 0, 1)
}

func easeOut(t float64) float64 { t = 1 - clamp(t, 0, 1); return 1 - t*t }
func smooth(t float64) float64  { return t * t * (3 - 2*t) }

// wave swings between -1 and 1 once a period.
func wave(time, period float64) float64 { return math.Sin(2 * math.Pi * time / period) }

// arch rises from 0 to 1 and falls back, as t goes from 0 to 1.
func arch(t float64) float64 { return math.Sin(math.Pi * t) }
