package canvas

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// blank returns an empty mask over the pixels that a path, in pixels, can touch
// when grown by a margin.
func (c *Canvas) blank(p paint.Path, margin float64) *image.Alpha {
	lo, hi := p.Bounds()
	r := image.Rect(int(math.Floor(lo.X-margin)), int(math.Floor(lo.Y-margin)), int(math.Ceil(hi.X+margin)), int(math.Ceil(hi.Y+margin)))
	r = r.Intersect(c.Image.Rect)
	if c.clip != nil {
		r = r.Intersect(c.clip.Rect)
	}
	return image.NewAlpha(r)
}

// area returns the coverage of a path's inside, grown by some units all round.
func (c *Canvas) area(p paint.Path, grow float64) *image.Alpha {
	p = p.Map(c.Pixel)
	grow *= c.Scale
	m := c.blank(p, grow+1)
	if m.Rect.Empty() {
		return m
	}
	c.raster.Reset(m.Rect.Dx(), m.Rect.Dy())
	c.raster.DrawOp = draw.Src
	corner := paint.Pt{X: float64(m.Rect.Min.X), Y: float64(m.Rect.Min.Y)}
	for _, chain := range p {
		if len(chain) == 0 {
			continue
		}
		// Chains that wound opposite ways would cancel where they overlap.
		if winding(chain) < 0 {
			slices.Reverse(chain)
		}
		c.raster.MoveTo(float32(chain[0].X-corner.X), float32(chain[0].Y-corner.Y))
		for _, q := range chain[1:] {
			c.raster.LineTo(float32(q.X-corner.X), float32(q.Y-corner.Y))
		}
		c.raster.ClosePath()
	}
	local := image.Alpha{Pix: m.Pix, Stride: m.Stride, Rect: c.raster.Bounds()}
	c.raster.Draw(&local, local.Rect, image.Opaque, image.Point{})
	if grow > 0 {
		for _, chain := range p {
			for i, q := range chain {
				stamp(m, q, chain[(i+1)%len(chain)], grow, grow)
			}
		}
	}
	return m
}

func winding(chain []paint.Pt) (sum float64) {
	for i, a := range chain {
		b := chain[(i+1)%len(chain)]
		sum += a.X*b.Y - b.X*a.Y
	}
	return sum
}

// line returns the coverage of a stroke whose width at each fraction of its
// length is the given share of the full width.
func (c *Canvas) line(p paint.Path, width float64, share func(t float64) float64) *image.Alpha {
	p = p.Map(c.Pixel)
	radius := width * c.Scale / 2
	m := c.blank(p, radius+1)
	for _, chain := range p {
		total, gone := 1e-9, 0.0
		for i := 1; i < len(chain); i++ {
			total += chain[i].Sub(chain[i-1]).Len()
		}
		for i := 1; i < len(chain); i++ {
			a, b := chain[i-1], chain[i]
			length := b.Sub(a).Len()
			pieces := math.Ceil(8*length/total + 1e-9)
			for k := 0.0; k < pieces; k++ {
				t0, t1 := k/pieces, (k+1)/pieces
				stamp(m, a.Lerp(b, t0), a.Lerp(b, t1), radius*share((gone+length*t0)/total), radius*share((gone+length*t1)/total))
			}
			gone += length
		}
	}
	return m
}

// stamp adds a round-ended segment to a mask. The rasteriser has no strokes,
// and sums the edges of overlapping pieces into jaggies, so this goes by distance.
func stamp(m *image.Alpha, a, b paint.Pt, ra, rb float64) {
	d := b.Sub(a)
	inverse := 1 / max(d.X*d.X+d.Y*d.Y, 1e-12)
	reach := max(ra, rb) + 1
	for y := max(int(min(a.Y, b.Y)-reach), m.Rect.Min.Y); y < min(int(max(a.Y, b.Y)+reach)+1, m.Rect.Max.Y); y++ {
		py := float64(y) + 0.5 - a.Y
		x0, x1 := a.X, b.X
		if math.Abs(d.Y) > 1 {
			x0, x1 = a.X+d.X*paint.Clamp((py-reach)/d.Y), a.X+d.X*paint.Clamp((py+reach)/d.Y)
		}
		row := m.PixOffset(0, y)
		for x := max(int(min(x0, x1)-reach), m.Rect.Min.X); x < min(int(max(x0, x1)+reach)+1, m.Rect.Max.X); x++ {
			if m.Pix[row+x] == 255 {
				continue
			}
			px := float64(x) + 0.5 - a.X
			t := paint.Clamp((px*d.X + py*d.Y) * inverse)
			r := ra + (rb-ra)*t
			cover := paint.Clamp(r-paint.Pt{X: px - d.X*t, Y: py - d.Y*t}.Len()+0.5) * paint.Clamp(2*r)
			m.Pix[row+x] = max(m.Pix[row+x], uint8(255*cover))
		}
	}
}

// subtract takes n's coverage out of m.
func subtract(m, n *image.Alpha) {
	r := m.Rect.Intersect(n.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		to, from := m.Pix[m.PixOffset(r.Min.X, y):], n.Pix[n.PixOffset(r.Min.X, y):]
		for x := range r.Dx() {
			to[x] -= min(to[x], from[x])
		}
	}
}
