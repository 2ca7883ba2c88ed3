package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/paint"
)

type vec = paint.Pt

// Affine takes x, y to A*x + B*y + X, C*x + D*y + Y.
type Affine struct{ A, B, C, D, X, Y float64 }

// Apply returns where the transform takes a point.
func (m Affine) Apply(p paint.Pt) paint.Pt {
	return vec{X: m.A*p.X + m.B*p.Y + m.X, Y: m.C*p.X + m.D*p.Y + m.Y}
}

// then returns the transform that does m and then n.
func (m Affine) then(n Affine) Affine {
	return Affine{
		A: n.A*m.A + n.B*m.C, B: n.A*m.B + n.B*m.D, X: n.A*m.X + n.B*m.Y + n.X,
		C: n.C*m.A + n.D*m.C, D: n.C*m.B + n.D*m.D, Y: n.C*m.X + n.D*m.Y + n.Y,
	}
}

// undo returns the point that the transform takes to p.
func (m Affine) undo(p vec) vec {
	x, y, det := p.X-m.X, p.Y-m.Y, m.A*m.D-m.B*m.C
	return vec{X: (m.D*x - m.B*y) / det, Y: (m.A*y - m.C*x) / det}
}

func (m Affine) origin() vec { return vec{X: m.X, Y: m.Y} }

func scaling(x, y float64) Affine { return Affine{A: x, D: y} }

// placing turns by some degrees, anticlockwise, and then moves the origin to a point.
func placing(at vec, degrees float64) Affine {
	d := polar(1, degrees)
	return Affine{A: d.X, B: -d.Y, C: d.Y, D: d.X, X: at.X, Y: at.Y}
}

// spanning lays a bone of some length, drawn along +x, between two points. A
// stretched bone gets a little thinner.
func spanning(from, to vec, length float64) Affine {
	stretch := max(to.Sub(from).Len()/length, 0.05)
	return scaling(stretch, math.Pow(clamp(stretch, 1, 2), -0.2)).then(placing(from, bearing(to.Sub(from))))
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
