package paint

import (
	"math"
	"slices"
)

// Pt is a point.
type Pt struct{ X, Y float64 }

// Add returns p plus q.
func (p Pt) Add(q Pt) Pt { return Pt{p.X + q.X, p.Y + q.Y} }

// Sub returns p minus q.
func (p Pt) Sub(q Pt) Pt { return Pt{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled.
func (p Pt) Mul(k float64) Pt { return Pt{p.X * k, p.Y * k} }

// Len returns p's distance from the origin.
func (p Pt) Len() float64 { return math.Sqrt(p.X*p.X + p.Y*p.Y) }

// Lerp returns the point the fraction t of the way from p to q.
func (p Pt) Lerp(q Pt, t float64) Pt { return p.Add(q.Sub(p).Mul(t)) }

// Polar returns the point at an angle in radians, which turns from +x toward +y.
func Polar(radius, angle float64) Pt {
	sin, cos := math.Sincos(angle)
	return Pt{radius * cos, radius * sin}
}

// Path is some chains of points. Filling closes each chain and paints their
// union, whichever way each winds; stroking leaves them as they are.
type Path [][]Pt

// curveSteps is the number of straight pieces in each span of a curve.
const curveSteps = 12

func points(xy []float64) []Pt {
	pts := make([]Pt, len(xy)/2)
	for i := range pts {
		pts[i] = Pt{xy[2*i], xy[2*i+1]}
	}
	return pts
}

// Line returns an open chain of straight lines through x, y pairs. The To,
// Quad and Through methods carry it on.
func Line(xy ...float64) Path { return Path{points(xy)} }

// Poly returns the closed polygon with these x, y pairs as its corners.
func Poly(xy ...float64) Path { return Line(xy...).Close() }

// Curve returns an open smooth curve through x, y pairs. A point given twice is a corner.
func Curve(xy ...float64) Path { return Path{spline(points(xy), false)} }

// Blob returns a closed smooth curve through x, y pairs. A point given twice is a corner.
func Blob(xy ...float64) Path { return Path{spline(points(xy), true)} }

// spline is a Catmull-Rom curve whose handles are sized by their own span, so
// that uneven points make no loops.
func spline(pts []Pt, closed bool) []Pt {
	n := len(pts)
	if n == 0 {
		return nil
	}
	at := func(i int) Pt {
		if closed {
			return pts[(i+n)%n]
		}
		return pts[max(0, min(i, n-1))]
	}
	handle := func(i int, span float64) Pt {
		d := at(i + 1).Sub(at(i - 1))
		if at(i) == at(i+1) || at(i) == at(i-1) || d == (Pt{}) {
			return Pt{}
		}
		return d.Mul(0.36 * span / d.Len())
	}
	out := []Pt{pts[0]}
	for i := range n {
		if a, b := at(i), at(i+1); a != b {
			span := b.Sub(a).Len()
			out = cubic(out, a.Add(handle(i, span)), b.Sub(handle((i+1)%n, span)), b)
		}
	}
	return out
}

func cubic(chain []Pt, b, c, d Pt) []Pt {
	a := chain[len(chain)-1]
	for i := 1; i <= curveSteps; i++ {
		t := float64(i) / curveSteps
		bc := b.Lerp(c, t)
		chain = append(chain, a.Lerp(b, t).Lerp(bc, t).Lerp(bc.Lerp(c.Lerp(d, t), t), t))
	}
	return chain
}

// extend returns a copy of p whose last chain has grown.
func (p Path) extend(grow func([]Pt) []Pt) Path {
	p = slices.Clone(p)
	p[len(p)-1] = grow(slices.Clip(p[len(p)-1]))
	return p
}

// To carries p on with straight lines through x, y pairs.
func (p Path) To(xy ...float64) Path {
	return p.extend(func(c []Pt) []Pt { return append(c, points(xy)...) })
}

// Through carries p on with a smooth curve through x, y pairs.
func (p Path) Through(xy ...float64) Path {
	return p.extend(func(c []Pt) []Pt {
		return append(c, spline(append([]Pt{c[len(c)-1]}, points(xy)...), false)[1:]...)
	})
}

// Quad carries p on with a quadratic Bézier curve.
func (p Path) Quad(cx, cy, x, y float64) Path {
	return p.extend(func(c []Pt) []Pt {
		return cubic(c, c[len(c)-1].Lerp(Pt{cx, cy}, 2.0/3), Pt{x, y}.Lerp(Pt{cx, cy}, 2.0/3), Pt{x, y})
	})
}

// Close joins the last chain's end to its start.
func (p Path) Close() Path { return p.extend(func(c []Pt) []Pt { return append(c, c[0]) }) }

// Rect returns a rectangle from its least corner and its size.
func Rect(x, y, w, h float64) Path { return Poly(x, y, x+w, y, x+w, y+h, x, y+h) }

// RoundRect returns a rectangle with round corners.
func RoundRect(x, y, w, h, r float64) Path {
	const quarter = math.Pi / 2
	return Path{slices.Concat(
		Arc(x+w-r, y+h-r, r, 0, quarter)[0], Arc(x+r, y+h-r, r, quarter, 2*quarter)[0],
		Arc(x+r, y+r, r, 2*quarter, 3*quarter)[0], Arc(x+w-r, y+r, r, 3*quarter, 4*quarter)[0])}.Close()
}

// Arc returns part of a circle, between two angles.
func Arc(x, y, r, from, to float64) Path {
	n := 2 + int(math.Abs(to-from)*min(4+1.5*math.Sqrt(math.Abs(r)), 40))
	chain := make([]Pt, n+1)
	for i := range chain {
		chain[i] = Polar(r, from+(to-from)*float64(i)/float64(n)).Add(Pt{x, y})
	}
	return Path{chain}
}

// Circle returns a circle.
func Circle(x, y, r float64) Path { return Arc(x, y, r, 0, 2*math.Pi) }

// Ellipse returns an ellipse from its centre and radii.
func Ellipse(x, y, rx, ry float64) Path {
	r := max(rx, ry, 1e-9)
	return Circle(0, 0, r).Scale(rx/r, ry/r).Move(x, y)
}

// Capsule returns the hull of two circles: a limb.
func Capsule(x0, y0, r0, x1, y1, r1 float64) Path {
	d := Pt{x1 - x0, y1 - y0}
	aim, half := math.Atan2(d.Y, d.X), math.Acos(max(-1, min(1, (r0-r1)/max(d.Len(), 1e-9))))
	return Path{slices.Concat(Arc(x1, y1, r1, aim-half, aim+half)[0], Arc(x0, y0, r0, aim+half, aim+2*math.Pi-half)[0])}.Close()
}

// Star returns a star whose first point lies along +x.
func Star(x, y, inner, outer float64, spikes int) Path {
	chain := make([]Pt, 2*spikes)
	for i := range chain {
		chain[i] = Polar([2]float64{outer, inner}[i%2], math.Pi*float64(i)/float64(spikes)).Add(Pt{x, y})
	}
	return Path{chain}.Close()
}

// Join returns the union of some paths.
func Join(paths ...Path) Path { return slices.Concat(paths...) }

// Map returns p with each point put through f.
func (p Path) Map(f func(Pt) Pt) Path {
	out := make(Path, len(p))
	for i, chain := range p {
		out[i] = make([]Pt, len(chain))
		for j, pt := range chain {
			out[i][j] = f(pt)
		}
	}
	return out
}

// Move returns p shifted.
func (p Path) Move(dx, dy float64) Path { return p.Map(func(q Pt) Pt { return q.Add(Pt{dx, dy}) }) }

// Scale returns p scaled about the origin. A negative factor mirrors it.
func (p Path) Scale(sx, sy float64) Path {
	return p.Map(func(q Pt) Pt { return Pt{q.X * sx, q.Y * sy} })
}

// Rotate returns p turned about the origin, from +x toward +y.
func (p Path) Rotate(angle float64) Path {
	sin, cos := math.Sincos(angle)
	return p.Map(func(q Pt) Pt { return Pt{q.X*cos - q.Y*sin, q.X*sin + q.Y*cos} })
}

// Bounds returns the least and the greatest corner of the box around p.
func (p Path) Bounds() (lo, hi Pt) {
	first := true
	for _, chain := range p {
		for _, q := range chain {
			if first {
				lo, hi, first = q, q, false
			}
			lo, hi = Pt{min(lo.X, q.X), min(lo.Y, q.Y)}, Pt{max(hi.X, q.X), max(hi.Y, q.Y)}
		}
	}
	return lo, hi
}

// Scatter returns a number from 0 to 1 that looks random and depends only on its arguments.
func Scatter(i, salt int) float64 {
	h := uint32(i)*0x9e3779b1 + uint32(salt)*0x85ebca6b
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h>>8) / (1 << 24)
}
