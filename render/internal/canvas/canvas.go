// Package canvas paints the game's art on the CPU, once, for sprite sheets: flat
// fills, ink outlines, cel shadows, gradients and halftone. It knows nothing of
// the game or of the window.
package canvas

import (
	"image"

	"golang.org/x/image/vector"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Canvas is a picture being painted.
type Canvas struct {
	*paint.Picture
	clip   *image.Alpha
	raster vector.Rasterizer
}

// New returns a clear canvas that covers x0 to x1 and top to bottom, at scale
// pixels to a unit. If top is the greater, y grows upward.
func New(x0, top, x1, bottom, scale float64) *Canvas {
	return &Canvas{Picture: paint.NewPicture(x0, top, x1, bottom, scale)}
}

// Fill paints a path's inside.
func (c *Canvas) Fill(p paint.Path, b Brush) { c.put(c.area(p, 0), b) }

// Grow paints a path's inside and a border of this width around it.
func (c *Canvas) Grow(p paint.Path, width float64, b Brush) { c.put(c.area(p, width), b) }

// Inked fills a path, with an ink outline of this width around the outside.
func (c *Canvas) Inked(p paint.Path, width float64, b Brush) {
	c.Grow(p, width, paint.Ink)
	c.Fill(p, b)
}

// Stroke paints along a path, with round ends and corners.
func (c *Canvas) Stroke(p paint.Path, width float64, b Brush) {
	c.put(c.line(p, width, func(float64) float64 { return 1 }), b)
}

// Taper paints along a path as a brush pen does: thin at both ends.
func (c *Canvas) Taper(p paint.Path, width float64, b Brush) {
	c.put(c.line(p, width, func(t float64) float64 { return 0.12 + 3.52*t*(1-t) }), b)
}

// Crescent paints what a copy of the path, shifted by dx and dy, leaves
// uncovered. Shifted toward the light that is a cel shadow, and away from it a rim light.
func (c *Canvas) Crescent(p paint.Path, dx, dy float64, b Brush) { c.Cut(p, p.Move(dx, dy), b) }

// Cut paints what is inside p and not inside hole.
func (c *Canvas) Cut(p, hole paint.Path, b Brush) {
	m := c.area(p, 0)
	subtract(m, c.area(hole, 0))
	c.put(m, b)
}

// Cel paints a shape in the house style: an ink outline, a flat fill, a hard
// shadow and a rim light. The light lies along dx, dy, whose length is the shadow's depth.
func (c *Canvas) Cel(p paint.Path, outline float64, fill paint.Colour, dx, dy float64) {
	if outline > 0 {
		c.Grow(p, outline, paint.Ink)
	}
	c.Fill(p, fill)
	c.Crescent(p, dx, dy, fill.Shadow())
	c.Crescent(p, -dx*0.35, -dy*0.35, fill.Light())
}

// Clip keeps all that draw paints inside a path. Clips nest.
func (c *Canvas) Clip(p paint.Path, draw func()) {
	outer, m := c.clip, c.area(p, 0)
	c.each(m, func(x, y int, cover uint32, _ []uint8) { m.Pix[m.PixOffset(x, y)] = uint8(cover) })
	c.clip = m
	draw()
	c.clip = outer
}

// Erase makes a path's inside clear again.
func (c *Canvas) Erase(p paint.Path) {
	c.each(c.area(p, 0), func(_, _ int, cover uint32, px []uint8) {
		for i := range px {
			px[i] = uint8(uint32(px[i]) * (255 - cover) / 255)
		}
	})
}

// Wash paints over all that has been painted, and leaves clear parts clear.
func (c *Canvas) Wash(b Brush) {
	m := image.NewAlpha(c.Image.Rect)
	if c.clip != nil {
		m = image.NewAlpha(c.clip.Rect)
	}
	for i := range m.Pix {
		m.Pix[i] = 255
	}
	c.each(m, func(x, y int, cover uint32, px []uint8) {
		if alpha := uint32(px[3]); alpha != 0 {
			k := c.sample(b, x, y)
			a := cover * uint32(k.A) / 255
			for i, v := range [3]uint8{k.R, k.G, k.B} {
				px[i] = uint8((uint32(v)*alpha/255*a + uint32(px[i])*(255-a) + 127) / 255)
			}
		}
	})
}

func (c *Canvas) sample(b Brush, x, y int) paint.Colour {
	size := 1 / c.Scale
	return b.At((float64(x)+0.5-c.Origin.X)*size, (float64(y)+0.5-c.Origin.Y)*size*c.Down, size)
}

// put paints through a mask.
func (c *Canvas) put(m *image.Alpha, b Brush) {
	flat, isFlat := b.(paint.Colour)
	c.each(m, func(x, y int, cover uint32, px []uint8) {
		k := flat
		if !isFlat {
			k = c.sample(b, x, y)
		}
		a := cover * uint32(k.A) / 255
		if a == 255 {
			px[0], px[1], px[2], px[3] = k.R, k.G, k.B, 255
			return
		}
		for i, v := range [4]uint8{k.R, k.G, k.B, 255} {
			px[i] = uint8((uint32(v)*a + uint32(px[i])*(255-a) + 127) / 255)
		}
	})
}

// each visits the pixels that a mask touches, with their coverage after clipping.
func (c *Canvas) each(m *image.Alpha, visit func(x, y int, cover uint32, px []uint8)) {
	for y := m.Rect.Min.Y; y < m.Rect.Max.Y; y++ {
		giveWay(y)
		for i, alpha := range m.Pix[m.PixOffset(m.Rect.Min.X, y):][:m.Rect.Dx()] {
			if alpha == 0 {
				continue
			}
			x, cover := m.Rect.Min.X+i, uint32(alpha)
			if c.clip != nil {
				cover = cover * uint32(c.clip.Pix[c.clip.PixOffset(x, y)]) / 255
			}
			visit(x, y, cover, c.Image.Pix[c.Image.PixOffset(x, y):][:4])
		}
	}
}
