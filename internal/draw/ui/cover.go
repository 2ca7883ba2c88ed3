package ui

import (
	"image"
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

const (
	stripWidth = 16
	stripCount = Width/stripWidth + 4 // two past each side, for shaking
)

// Cover is the skyline of nearer scenery: for each strip of the virtual screen,
// the height below which nothing farther away can be seen. Its sprites must be
// upright and not rotated.
type Cover [stripCount]float64

// CoverBelow returns the cover of a floor.
func CoverBelow(y float64) (c Cover) {
	for i := range c {
		c[i] = y
	}
	return c
}

func stripLeft(i int) float64 { return float64(i-2) * stripWidth }

func stripAt(x float64) int { return max(0, min(int(math.Floor(x/stripWidth))+2, stripCount-1)) }

// footing is the opaque part of a sprite that reaches down to its foot.
type footing struct {
	side, foot int   // of a column, and the row just under them all
	tops       []int // by column
}

func newFooting(m *image.RGBA, side int) footing {
	// The last rows fade out under filtering.
	f := footing{side: side, foot: m.Rect.Max.Y - 2}
	for left := 0; left+side <= m.Rect.Max.X; left += side {
		top := f.foot
		for top > 0 && m.SubImage(image.Rect(left, top-1, left+side, top)).(*image.RGBA).Opaque() {
			top--
		}
		f.tops = append(f.tops, top)
	}
	return f
}

// Raise adds a sprite, drawn through m, wherever it stands on the cover so far.
func (c *Cover) Raise(s *Sprite, m Affine) {
	// A screen pixel is made from the texels around it, and may be several units wide.
	const spareTexels, spareUnits = 1, 2
	m = m.Mul(s.toUnits)
	f := &s.footing
	for i := range c {
		from, to := (stripLeft(i)-spareUnits-m.X)/m.A, (stripLeft(i+1)+spareUnits-m.X)/m.A
		from, to = (min(from, to)-spareTexels)/float64(f.side), (max(from, to)+spareTexels)/float64(f.side)
		if !(from >= 0 && to < float64(len(f.tops))) || m.Y+m.D*float64(f.foot) < c[i] {
			continue
		}
		top := 0
		for _, t := range f.tops[int(from) : int(to)+1] {
			top = max(top, t)
		}
		c[i] = min(c[i], m.Y+m.D*float64(top+spareTexels)+spareUnits)
	}
}

// shown returns what a cover leaves of a rectangle of a sprite that m puts on the screen.
func (c *Cover) shown(m *Affine, lo, hi paint.Pt) (from, to paint.Pt, ok bool) {
	a, z := m.Apply(lo), m.Apply(hi)
	first, last := stripAt(min(a.X, z.X)), stripAt(max(a.X, z.X))
	for first <= last && c[first] <= a.Y {
		first++
	}
	for first <= last && c[last] <= a.Y {
		last--
	}
	if first > last {
		return lo, hi, false
	}
	bottom := c[first]
	for _, y := range c[first : last+1] {
		bottom = max(bottom, y)
	}
	left, right := (stripLeft(first)-m.X)/m.A, (stripLeft(last+1)-m.X)/m.A
	from, to = pt(max(lo.X, min(left, right)), lo.Y), pt(min(hi.X, max(left, right)), min(hi.Y, (bottom-m.Y)/m.D))
	return from, to, from.X < to.X
}

// Behind draws a sprite as it was painted, less most of what a cover hides.
func (b *Batch) Behind(c *Cover, s *Sprite, m Affine) {
	onScreen := m.Mul(s.toUnits)
	m = b.view.Mul(onScreen)
	for i := range s.pieces {
		p := &s.pieces[i]
		lo, hi := p.corners()
		if lo, hi, ok := c.shown(&onScreen, lo, hi); ok {
			b.piece(p, &m, lo, hi, b.colour(paint.White), how{})
		}
	}
}
