package scenery

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

var (
	neonPink = hex(0xff6fb5)
	neonBlue = hex(0x5ff0e6)
	lamp     = hex(0xffd98a)
)

// rooftop is a city's roofs at dusk, with neon and an elevated train.
func (s *Set) rooftop() {
	s.sky = []paint.Colour{hex(0x2a1a62), hex(0x5c2a88), hex(0xb8438f), hex(0xf7707f), hex(0xffb07a)}
	s.land = [2]paint.Colour{hex(0xc9608f), hex(0xc9608f)}
	s.haze = hex(0x7d58b0).Fade(0.72)
	s.material = material{block: hex(0x8f4a6e), cap: hex(0xffd0b8), beam: hex(0x6f7fc4), trim: neonBlue, course: 32, unit: 72, ledge: girder}
	s.floor = floor{far: hex(0xa873ad), near: hex(0x64499a), seam: hex(0x483278), width: 130, length: 0.17, ring: hex(0xb98a96)}

	s.layer(0.02, 60, horizon, func(c *canvas.Canvas) {
		const x, y = 70, 250
		c.Fill(paint.Circle(x, y, 190), canvas.Halftone{Tone: canvas.Radial{Centre: pt(x, y), Radius: 190,
			Colours: []paint.Colour{hex(0xff9c86), hex(0xff9c86), hex(0xff9c86).Fade(0.7), hex(0xff9c86).Fade(0)}}, Pitch: 8})
		c.Fill(paint.Circle(x, y, 112), hex(0xffe2a0))
		c.Fill(paint.Circle(x, y, 112), fade(190, 330, hex(0xffb873), 1, 8))
		for _, at := range [][3]float64{{-330, 120, 260}, {-60, 196, 190}, {250, 160, 220}, {430, 100, 170}, {-420, 215, 170}} {
			cloud := s.streak(at[0], at[1], at[2])
			c.Fill(cloud, hex(0x8f3a94).Mix(hex(0xe8608c), (at[1]-100)/110))
			c.Crescent(cloud, 0, -3, hex(0xff9c96))
		}
	})
	s.alive(0.02, func(b *ui.Batch, t float64) {
		for i := range 26 {
			r := 1 + 0.5*math.Sin(t*2+float64(i))
			b.Oval(paint.Scatter(i, 1)*1000-500, paint.Scatter(i, 2)*110, r, r, paint.Cream.Fade(0.7))
		}
	})
	s.layer(0.12, 170, 372, func(c *canvas.Canvas) {
		s.towers(c, 255, 315, 24, 46, hex(0xc9608f), paint.Colour{})
		c.Fill(paint.Join(paint.Poly(-168, 385, -153, 230, -151, 176, -149, 230, -134, 385), paint.Ellipse(-151, 236, 15, 7)), hex(0xc9608f))
	})
	s.layer(0.26, 150, 400, func(c *canvas.Canvas) { s.towers(c, 235, 350, 42, 74, hex(0x924a94), hex(0xe88aa0)) })

	train := s.prop(0, -26, 400, 0, func(c *canvas.Canvas) {
		for x := 2.0; x < 390; x += 99 {
			c.Fill(paint.RoundRect(x, -24, 96, 22, 6), hex(0xb79ad6))
			c.Fill(paint.Rect(x, -9, 96, 3), neonPink)
			for w := x + 8; w < x+86; w += 17 {
				c.Fill(paint.RoundRect(w, -20, 12, 8, 2), lamp)
			}
		}
	})
	s.alive(0.4, func(b *ui.Batch, t float64) { b.Sprite(train, ui.At(loop(t*210-900, 1500), 358), ui.Plain) })
	s.layer(0.4, 70, 450, s.blocks)
	signs := [2]*ui.Sprite{s.prop(-40, -16, 40, 170, func(c *canvas.Canvas) { s.banner(c, neonPink) }), s.prop(-62, -62, 62, 52, noodles)}
	s.alive(0.4, func(b *ui.Batch, t float64) {
		b.Sprite(signs[0], ui.At(-292, 140), ui.Plain)
		// A slow hum, well under the rate at which flashing troubles anyone.
		b.Sprite(signs[1], ui.At(372, 176), ui.Tint{Colour: paint.White.Fade(0.85 + 0.15*math.Sin(t*3))})
	})
	s.layers[len(s.layers)-1].sign = true
	s.layer(nearest, 120, kerb+4, s.roof)
	s.alive(nearest, func(b *ui.Batch, t float64) {
		for i := range 6 {
			age := math.Mod(t*0.22+float64(i)/6, 1)
			r := 6 + 20*age
			b.Oval(268+age*age*50+4*math.Sin(t+float64(i)), 340-age*110, r, r*0.85, hex(0xf3c6e0).Fade(0.3*(1-age)))
		}
		for i := range 3 {
			hub := pt(-231, 403)
			b.Poly(hex(0x8d78bd), hub, hub.Add(paint.Polar(17, t*7+float64(i)*2.094)), hub.Add(paint.Polar(17, t*7+0.9+float64(i)*2.094)))
		}
	})
}

// towers paints a row of buildings whose roofs lie between two heights, lower
// in the middle so that the sun shows.
func (s *Set) towers(c *canvas.Canvas, high, low, narrow, wide float64, wall, window paint.Colour) {
	for x := -640.0; x < 640; {
		w := s.between(narrow, wide)
		top := s.between(high, low) + 34*math.Exp(-(x-50)*(x-50)/3e4) - math.Abs(x)/16
		shape := paint.Rect(x, top, w+1, 300)
		switch s.dice.IntN(4) {
		case 0:
			shape = paint.Join(shape, paint.Rect(x+w*0.2, top-10, w*0.6, 11), paint.Rect(x+w/2-1, top-32, 2, 24))
		case 1:
			shape = paint.Join(shape, paint.Poly(x, top+1, x+w, top-w*0.35, x+w, top+1))
		}
		c.Fill(shape, wall)
		for y := top + 9; window.A != 0 && y < min(top+80, 365); y += 10 {
			for wx := x + 6; wx < x+w-8; wx += 8 {
				if s.between(0, 1) < 0.3 {
					c.Fill(paint.Rect(wx, y, 4, 5), window)
				}
			}
		}
		x += w
	}
}

// blocks paints the viaduct and the buildings across the street.
func (s *Set) blocks(c *canvas.Canvas) {
	wall, shade := hex(0x5f3888), hex(0x4c2e78)
	c.Fill(paint.Rect(-700, 356, 1400, 130), hex(0x74408f))
	for x := -665.0; x < 700; x += 70 {
		c.Fill(paint.RoundRect(x-26, 374, 52, 140, 26), hex(0x86479a))
	}
	c.Fill(paint.Rect(-700, 356, 1400, 4), hex(0xb466a6))
	for _, at := range [][3]float64{{-660, 150, 130}, {-540, 100, 115}, {-430, 128, 112}, {-330, 262, 86}, {232, 286, 80}, {305, 226, 135}, {436, 120, 110}, {540, 170, 120}} {
		x, top, w := at[0], at[1], at[2]
		lit := x + w - 4
		if x > 0 {
			lit = x
		}
		c.Fill(paint.Join(paint.Rect(x, top, w, 400), paint.Rect(x+w*0.3, top-16, w*0.3, 17)), wall)
		c.Fill(paint.Rect(lit, top, 4, 400), hex(0xb9589c))
		c.Fill(paint.Rect(x-3, top, w+6, 7), shade)
		for y := top + 20; y < 400; y += 24 {
			for wx := x + 12; wx < x+w-20; wx += 20 {
				pane := shade
				if roll := s.between(0, 1); roll < 0.22 {
					pane = hex(0xe8a183)
				} else if roll < 0.3 {
					pane = hex(0x5fa3bd)
				}
				c.Fill(paint.Rect(wx, y, 12, 14), pane)
			}
		}
	}
	c.Stroke(paint.Join(paint.Line(342, 226, 352, 190), paint.Line(402, 226, 392, 190)), 3, shade)
}

func neon(c *canvas.Canvas, p paint.Path, colour paint.Colour) {
	c.Stroke(p, 11, colour.Fade(0.14))
	c.Stroke(p, 4.5, colour)
	c.Stroke(p, 1.5, colour.Mix(paint.White, 0.75))
}

// banner paints an upright sign of a star, a bolt and a heart.
func (s *Set) banner(c *canvas.Canvas, colour paint.Colour) {
	c.Fill(paint.RoundRect(-26, 0, 52, 150, 6), hex(0x35205f))
	neon(c, paint.RoundRect(-23, 3, 46, 144, 6), colour)
	neon(c, paint.Star(0, 0, 6, 14, 5).Rotate(-math.Pi/2).Move(0, 31), lamp)
	neon(c, paint.Poly(5, 57, -10, 77, -1, 77, -5, 94, 10, 72, 1, 72), neonBlue)
	neon(c, paint.Blob(0, 115, 0, 115, 8, 108, 13, 116, 0, 133, 0, 133, -13, 116, -8, 108), colour)
}

func noodles(c *canvas.Canvas) {
	c.Fill(paint.Circle(0, -6, 50), hex(0x35205f))
	neon(c, paint.Circle(0, -6, 48), neonBlue)
	neon(c, paint.Line(-30, -2, 30, -2).Quad(28, 20, 11, 23).To(11, 28, -11, 28, -11, 23).Quad(-28, 20, -30, -2), neonPink)
	for x := -13.0; x < 10; x += 10 {
		neon(c, paint.Curve(x, -8, x+3, -15, x-1, -22, x+1, -28), lamp)
	}
	neon(c, paint.Line(-22, -29, 30, -37), neonBlue)
}

// roof paints the parapet and what stands along it.
func (s *Set) roof(c *canvas.Canvas) {
	line, steel, brick := hex(0x2c1d55), hex(0x6c56a3), hex(0x7d4487)
	solid := func(p paint.Path, fill paint.Colour) {
		c.Grow(p, 1.8, line)
		c.Fill(p, fill)
		c.Crescent(p, 7, -2, fill.Mix(line, 0.3))
		c.Crescent(p, -2, 2.5, fill.Mix(hex(0xffa890), 0.55))
	}
	for x := -740.0; x < 740; x += 62 {
		c.Stroke(paint.Line(x, 400, x, 368), 2.5, hex(0x4a3180))
	}
	c.Stroke(paint.Join(paint.Line(-740, 368, 740, 368), paint.Line(-740, 383, 740, 383)), 2.5, hex(0x4a3180))
	c.Fill(paint.Rect(-740, 400, 1480, 50), hex(0x633b85))
	for row := range 3 {
		for x := -740 + 17*float64(row%2); x < 740; x += 34 {
			c.Fill(paint.Rect(x, 407+float64(row)*11, 31, 9), brick.Mix(hex(0x633b85), s.between(0, 1)))
		}
	}
	c.Grow(paint.Rect(-740, 396, 1480, 8), 1.5, line)
	c.Fill(paint.Rect(-740, 396, 1480, 8), hex(0x9a6cb0))
	c.Fill(paint.Rect(-740, 396, 1480, 2.5), hex(0xf29aa2))

	// The water tower.
	c.Stroke(paint.Join(paint.Line(-545, kerb, -532, 290), paint.Line(-415, kerb, -428, 290)), 8, line)
	c.Stroke(paint.Line(-534, 300, -421, 366, -539, 366, -426, 300).To(-421, 366, -545, kerb, -539, 366, -415, kerb), 3.5, line)
	tank := paint.Line(-545, 190, -415, 190, -412, 286).Quad(-480, 300, -548, 286).Close()
	solid(tank, hex(0x94507f))
	for x := -530.0; x < -420; x += 15 {
		c.Stroke(paint.Line(x, 192, x+(x+480)*0.03, 290), 1.2, line.Fade(0.4))
	}
	for y := 214.0; y < 280; y += 29 {
		c.Stroke(paint.Line(-546, y).Quad(-480, y+12, -414, y), 3.5, line)
	}
	solid(paint.Line(-556, 192, -480, 142, -404, 192).Quad(-480, 202, -556, 192), steel)

	// The stairhead, with its door ajar.
	solid(paint.Rect(430, 258, 200, kerb-258), brick)
	for range 16 {
		c.Fill(paint.Rect(s.between(440, 600), 272+11*float64(s.dice.IntN(14)), 24, 8), brick.Mix(line, 0.22))
	}
	solid(paint.Rect(420, 246, 220, 14), steel)
	c.Grow(paint.Rect(466, 310, 64, kerb-310), 3, line)
	c.Fill(paint.Rect(466, 310, 64, kerb-310), canvas.Vertical(310, kerb, lamp, hex(0xf58f76)))
	solid(paint.Poly(466, 310, 512, 314, 512, kerb, 466, kerb), hex(0x3a8ba0))
	c.Fill(paint.Circle(504, 380, 2.5), lamp)
	c.Fill(paint.Circle(498, 290, 44), canvas.Glow(498, 290, 44, lamp.Fade(0.7)))
	c.Fill(paint.RoundRect(487, 285, 22, 9, 4), paint.Cream)
	for i, colour := range []paint.Colour{hex(0xd9a679), hex(0x58a9b5)} {
		poster := paint.Rect(0, 0, 32, 44).Rotate(0.08-0.16*float64(i)).Move(548+36*float64(i), 318+14*float64(i))
		c.Fill(poster, colour)
		c.Fill(paint.Star(563+39*float64(i), 337+12*float64(i), 5, 11, 6), brick)
	}
	c.Stroke(paint.Join(paint.Line(590, 246, 590, 150), paint.Line(566, 166, 614, 158), paint.Line(572, 184, 608, 178)), 2.5, line)

	// An air conditioner and a flue.
	solid(paint.RoundRect(-312, 372, 112, kerb-372, 4), steel)
	c.Fill(paint.Circle(-231, 403, 21), line)
	for y := 386.0; y < 428; y += 8 {
		c.Stroke(paint.Line(-298, y, -264, y), 2.5, line.Fade(0.7))
	}
	solid(paint.Rect(256, 356, 24, kerb-356), steel)
	solid(paint.Poly(246, 358, 268, 340, 290, 358), steel)
	solid(paint.Rect(300, 404, 52, kerb-404), hex(0x94507f))

	// Bulbs on a wire.
	wire := paint.Line(-412, 200).Quad(0, 60+190, 424, 140).To(424, 246)
	c.Stroke(wire, 1.6, line)
	for i := range 15 {
		t := (float64(i) + 0.5) / 15
		p := pt(-412, 200).Lerp(pt(0, 250), t).Lerp(pt(0, 250).Lerp(pt(424, 140), t), t)
		colour := [3]paint.Colour{lamp, neonPink, neonBlue}[i%3]
		c.Fill(paint.Circle(p.X, p.Y+6, 12), canvas.Glow(p.X, p.Y+6, 12, colour.Fade(0.8)))
		c.Fill(paint.Ellipse(p.X, p.Y+6, 3, 4), colour.Light())
	}
}
