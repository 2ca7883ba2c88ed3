package canvas

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Brush gives the colour of each point that is painted.
type Brush interface {
	// At returns the colour at a point, where a pixel is that many units wide.
	At(x, y, pixel float64) paint.Colour
}

// Linear is a gradient through evenly spaced colours.
type Linear struct {
	From, To paint.Pt
	Colours  []paint.Colour
}

// Vertical returns a gradient from one height to another.
func Vertical(from, to float64, colours ...paint.Colour) Linear {
	return Linear{paint.Pt{X: 0, Y: from}, paint.Pt{X: 0, Y: to}, colours}
}

// At implements Brush.
func (g Linear) At(x, y, _ float64) paint.Colour {
	d := g.To.Sub(g.From)
	return along(g.Colours, ((x-g.From.X)*d.X+(y-g.From.Y)*d.Y)/(d.X*d.X+d.Y*d.Y))
}

// Radial is a gradient through evenly spaced colours, from a centre outward.
type Radial struct {
	Centre  paint.Pt
	Radius  float64
	Colours []paint.Colour
}

// Glow returns a light that fades to nothing at its radius.
func Glow(x, y, radius float64, c paint.Colour) Radial {
	return Radial{paint.Pt{X: x, Y: y}, radius, []paint.Colour{c, c.Fade(0.5), c.Fade(0.16), c.Fade(0)}}
}

// At implements Brush.
func (g Radial) At(x, y, _ float64) paint.Colour {
	return along(g.Colours, paint.Pt{X: x, Y: y}.Sub(g.Centre).Len()/g.Radius)
}

func along(colours []paint.Colour, t float64) paint.Colour {
	t = paint.Clamp(t) * float64(len(colours)-1)
	i := int(t)
	return colours[i].Mix(colours[min(i+1, len(colours)-1)], t-float64(i))
}

// Halftone prints another brush as solid dots on a diagonal grid, Pitch apart.
// The more opaque that brush is, the bigger the dot.
type Halftone struct {
	Tone  Brush
	Pitch float64
}

// At implements Brush.
func (h Halftone) At(x, y, pixel float64) paint.Colour {
	c := h.Tone.At(x, y, pixel)
	if c.A == 0 {
		return c
	}
	cell := math.Sqrt2 / 2 / h.Pitch
	u, v := (x+y)*cell, (x-y)*cell
	distance := paint.Pt{X: u - math.Floor(u+0.5), Y: v - math.Floor(v+0.5)}.Len() * h.Pitch
	radius := float64(c.A) / 255 * (0.71*h.Pitch + pixel)
	c.A = uint8(255 * paint.Clamp((radius-distance)/pixel+0.5) * paint.Clamp(2*radius/pixel))
	return c
}
