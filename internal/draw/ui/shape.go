package ui

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Lean is how far the style's slanted shapes and letters move right for each unit up.
const Lean = 0.22

// Corners returns r's corners clockwise from the top left, with its top moved
// right and its bottom left by lean for each unit of height.
func (r Rect) Corners(lean float64) [4]paint.Pt {
	d := lean * r.H / 2
	return [4]paint.Pt{pt(r.X+d, r.Y), pt(r.X+r.W+d, r.Y), pt(r.X+r.W-d, r.Y+r.H), pt(r.X-d, r.Y+r.H)}
}

// Fill draws a plain rectangle.
func (b *Batch) Fill(r Rect, c paint.Colour) { b.Gradient(r, c, c) }

// Gradient draws a rectangle that changes colour from top to bottom.
func (b *Batch) Gradient(r Rect, top, bottom paint.Colour) {
	b.quad(&b.view, pt(r.X, r.Y), pt(r.X+r.W, r.Y+r.H), paint.Pt{}, paint.Pt{}, b.colour(top), b.colour(bottom), how{})
}

// Slab draws a leaning rectangle.
func (b *Batch) Slab(r Rect, lean float64, c paint.Colour) {
	if r.W > 0 && r.H > 0 {
		corners := r.Corners(lean)
		b.Poly(c, corners[:]...)
	}
}

// Poly draws a convex polygon with smooth edges.
func (b *Batch) Poly(c paint.Colour, corners ...paint.Pt) {
	n := len(corners)
	var winding, edge float64
	for i, p := range corners {
		p, q := b.view.Apply(p), b.view.Apply(corners[(i+1)%n])
		winding += p.X*q.Y - q.X*p.Y
		edge += math.Abs(q.X-p.X) + math.Abs(q.Y-p.Y)
	}
	if winding == 0 || c.A == 0 {
		return
	}
	b.admit(plain, math.Abs(winding)/2+edgePixels*edge)
	inside, first := b.colour(c), uint32(len(b.vertices))
	for i := range n {
		p := b.view.Apply(corners[i])
		n0, n1 := normal(b.view.Apply(corners[(i+n-1)%n]), p), normal(p, b.view.Apply(corners[(i+1)%n]))
		// The edge fades out over one pixel. A sharp corner's mitre is kept short.
		out := n0.Add(n1).Mul(math.Copysign(0.5, winding) / max(1+dot(n0, n1), 0.2))
		b.vertex(p.Sub(out), paint.Pt{}, inside, how{})
		b.vertex(p.Add(out), paint.Pt{}, rgba{}, how{})
		this, next := first+uint32(2*i), first+uint32(2*((i+1)%n))
		b.indices = append(b.indices, this, this+1, next+1, this, next+1, next)
		if i > 0 && i < n-1 {
			b.indices = append(b.indices, first, this, next)
		}
	}
}

func normal(a, b paint.Pt) paint.Pt {
	d := b.Sub(a)
	return pt(d.Y, -d.X).Mul(1 / max(d.Len(), 1e-9))
}

// Line draws a straight line.
func (b *Batch) Line(from, to paint.Pt, width float64, c paint.Colour) {
	if pixels := width * b.view.Zoom(); pixels < 1 {
		width, c = 1/b.view.Zoom(), c.Fade(pixels)
	}
	side := normal(from, to).Mul(width / 2)
	b.Poly(c, from.Add(side), to.Add(side), to.Sub(side), from.Sub(side))
}

// Frame draws lines along the sides of a leaning rectangle.
func (b *Batch) Frame(r Rect, lean, width float64, c paint.Colour) {
	corners := r.Corners(lean)
	for i, from := range corners {
		to := corners[(i+1)%4]
		past := to.Sub(from).Mul(width / 2 / max(to.Sub(from).Len(), 1e-9))
		b.Line(from.Sub(past), to.Add(past), width, c)
	}
}

const roundSides = 32

var circle = func() (points [roundSides]paint.Pt) {
	for i := range points {
		points[i] = paint.Polar(1, 2*math.Pi*float64(i)/roundSides)
	}
	return points
}()

// Oval draws an ellipse from its centre and radii.
func (b *Batch) Oval(x, y, rx, ry float64, c paint.Colour) {
	var corners [roundSides]paint.Pt
	n, step := 0, 1
	switch pixels := max(rx, ry) * b.view.Zoom(); {
	case pixels < 4:
		step = 4
	case pixels < 10:
		step = 2
	}
	for i := 0; i < roundSides; i += step {
		corners[n] = pt(x+rx*circle[i].X, y+ry*circle[i].Y)
		n++
	}
	b.Poly(c, corners[:n]...)
}

func (b *Batch) pixels(corners [4]paint.Pt) float64 {
	return span(corners[0], corners[1], corners[2], corners[3]) * b.view.Zoom() * b.view.Zoom()
}

// Blend draws four corners with a colour each. Its edges are hard, so blends
// that share an edge join without a seam.
func (b *Batch) Blend(corners [4]paint.Pt, colours [4]paint.Colour) {
	b.admit(plain, b.pixels(corners))
	for i, p := range corners {
		b.vertex(b.view.Apply(p), paint.Pt{}, b.colour(colours[i]), how{})
	}
	b.fan(4)
}

// Dots prints halftone between four corners, with dots pitch apart on the
// virtual screen. Each corner has a tone, from 0 for no dots to 1 for solid.
func (b *Batch) Dots(corners [4]paint.Pt, tones [4]float64, pitch float64, c paint.Colour) {
	b.admit(dotted, b.pixels(corners))
	for i, p := range corners {
		b.vertex(b.view.Apply(p), paint.Pt{}, b.colour(c), how{gain: float32(pitch * b.Scale()), level: float32(tones[i])})
	}
	b.fan(4)
}
