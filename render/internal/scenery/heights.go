package scenery

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// heights is the top of an unfinished tower on a clear morning, with the city under cloud.
func (s *Set) heights() {
	s.sky = []paint.Colour{hex(0x1f5fb8), hex(0x3488d6), hex(0x62b4e8), hex(0xa5dcf2), hex(0xffe9cf)}
	s.land = [2]paint.Colour{hex(0xe6eefc), hex(0xa9b8ea)}
	s.haze = hex(0x6f93d6).Fade(0.6)
	s.material = material{block: hex(0x6b7394), cap: hex(0xffe27a), beam: hex(0xe0502f), trim: hex(0xffe27a), unit: 46, ledge: girder}
	s.floor = floor{far: hex(0x9aa3c4), near: hex(0x5f6690), seam: hex(0x444a72), width: 170, length: 0.12, stagger: true, ring: hex(0xe0c25a)}

	s.layer(0.02, 20, horizon, func(c *canvas.Canvas) {
		const x, y = -270, 130
		c.Fill(paint.Circle(x, y, 105), canvas.Halftone{Tone: canvas.Radial{Centre: pt(x, y), Radius: 105,
			Colours: []paint.Colour{hex(0xfff6d0), hex(0xfff6d0).Fade(0.8), hex(0xfff6d0).Fade(0)}}, Pitch: 8})
		c.Fill(paint.Circle(x, y, 44), hex(0xfffbe6))
		for _, at := range [][3]float64{{-60, 70, 200}, {330, 110, 260}, {120, 190, 170}} {
			c.Fill(s.streak(at[0], at[1], at[2]), paint.White.Fade(0.5))
		}
	})
	s.layer(0.1, 150, 400, func(c *canvas.Canvas) {
		s.spires(c, 9, 215, 22, hex(0x8fb6e6), hex(0xb9d8f5))
		s.cloudBank(c, 330, 26, hex(0xf4f3ff), hex(0xcdd6f7))
	})
	airship := s.prop(-92, -34, 92, 46, func(c *canvas.Canvas) {
		hull := paint.Blob(86, 0, 50, -27, -30, -26, -78, 0, -30, 26, 50, 27)
		c.Fill(paint.Poly(-50, 0, -88, -28, -78, 0, -88, 28), hex(0xd9503f))
		c.Fill(paint.RoundRect(-8, 24, 46, 15, 6), hex(0x4a5d9e))
		c.Fill(hull, hex(0xfff1d6))
		c.Clip(hull, func() { c.Fill(paint.Rect(-90, -6, 180, 11), hex(0xf0705a)) })
		c.Crescent(hull, 0, -8, hex(0x8a86c9).Fade(0.45))
	})
	s.alive(0.18, func(b *ui.Batch, t float64) {
		b.Sprite(airship, ui.At(loop(t*11+120, 760), 120+5*math.Sin(t*0.5)), ui.Plain)
	})
	s.layer(0.28, 90, 440, func(c *canvas.Canvas) {
		s.spires(c, 5, 190, 46, hex(0x5f8cd0), hex(0x9fcaf0))
		towerCrane(c, 300, 130, hex(0xe8b84f))
		s.cloudBank(c, 372, 38, paint.White, hex(0xc3cdf5))
	})
	s.alive(0.4, func(b *ui.Batch, t float64) {
		for i := range 5 {
			at := pt(loop(t*34+float64(i)*31, 700), 200+float64(i%3)*16+8*math.Sin(t+float64(i)))
			flap := 4 * math.Sin(t*7+float64(i)*2)
			b.Line(at, at.Add(pt(-8, flap-2)), 2, hex(0x2f4a8f))
			b.Line(at, at.Add(pt(8, flap-2)), 2, hex(0x2f4a8f))
		}
	})
	s.layer(nearest, 330, kerb+4, func(c *canvas.Canvas) {
		for x := -720.0; x < 740; x += 120 {
			c.Inked(paint.Rect(x, 372, 9, kerb-368), 2, hex(0xd9503f))
		}
		c.Inked(paint.Rect(-740, 380, 1480, 6), 2, hex(0xffe27a))
		c.Inked(paint.Rect(-740, 408, 1480, 4), 2, hex(0xd9503f))
	})
}

// spires paints the few towers that are tall enough to stand above the cloud.
func (s *Set) spires(c *canvas.Canvas, count int, top, width float64, wall, glass paint.Colour) {
	for i := range count {
		x := 1100*(float64(i)+s.between(0.15, 0.85))/float64(count) - 550
		y, w := top+s.between(0, 80), width*s.between(0.75, 1.2)
		c.Fill(paint.Join(paint.Rect(x-w/2, y, w, 300), paint.Rect(x-w/3, y-w/3, w/1.5, w), paint.Poly(x-w/7, y, x, y-w*1.3, x+w/7, y)), wall)
		for column := -1.0; column <= 1; column++ {
			c.Fill(paint.Rect(x+column*w/4-w/16, y+8, w/8, 300), glass.Fade(0.75-0.25*column))
		}
	}
}

func (s *Set) cloudBank(c *canvas.Canvas, top, size float64, lit, shade paint.Colour) {
	bank := paint.Rect(-700, top+size/2, 1400, 200)
	for x := -700.0; x < 700; x += size * s.between(0.8, 1.5) {
		bank = paint.Join(bank, paint.Circle(x, top+size*s.between(0.4, 1), size*s.between(0.7, 1.25)))
	}
	c.Fill(bank, lit)
	c.Clip(bank, func() { c.Fill(bank, fade(top, top+size*2, shade, 1, 7)) })
}

// towerCrane paints a tower crane whose jib is at a height.
func towerCrane(c *canvas.Canvas, x, y float64, steel paint.Colour) {
	frame := paint.Join(paint.Line(x-8, y-30, x-8, 440), paint.Line(x+8, y, x+8, 440), paint.Line(x-210, y, x+70, y), paint.Line(x-200, y+12, x+70, y+12))
	for down := y; down < 430; down += 32 {
		frame = paint.Join(frame, paint.Line(x-8, down, x+8, down+16, x-8, down+32))
	}
	for along := x - 200; along < x+50; along += 24 {
		frame = paint.Join(frame, paint.Line(along, y+12, along+12, y, along+24, y+12))
	}
	c.Stroke(frame, 2.6, steel)
	c.Stroke(paint.Join(paint.Line(x-170, y, x-8, y-30, x+62, y), paint.Line(x-150, y+12, x-150, y+84)), 1.2, steel.Shadow())
	c.Fill(paint.Join(paint.Rect(x+40, y+12, 28, 20), paint.Rect(x-184, y+84, 68, 8)), hex(0x5f78b8))
}
