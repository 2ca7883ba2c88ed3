package scenery

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

var blossom = hex(0xf7a8cf)

// shrine is a mountain gate under a huge moon, with petals falling.
func (s *Set) shrine() {
	s.sky = []paint.Colour{hex(0x171a52), hex(0x27348a), hex(0x4760b5), hex(0x8b9bdc)}
	s.land = [2]paint.Colour{hex(0x8b9bdc), hex(0x9aa6e0)}
	s.haze = hex(0x5c6fc4).Fade(0.7)
	s.material = material{block: hex(0x6d6aa3), cap: hex(0xeee6ff), beam: hex(0xe04a5f), trim: hex(0xf2c36b), course: 52, unit: 96, ledge: roofline}
	s.floor = floor{far: hex(0x8c96cf), near: hex(0x4c5399), seam: hex(0x343678), width: 104, length: 0.2, stagger: true}

	s.alive(0.02, func(b *ui.Batch, t float64) {
		for i := range 60 {
			r := 0.7 + paint.Scatter(i, 3) + 0.4*math.Sin(t*1.5+float64(i))
			b.Oval(paint.Scatter(i, 1)*1000-500, paint.Scatter(i, 2)*250, r, r, paint.Cream.Fade(0.8))
		}
	})
	s.layer(0.02, -10, horizon+10, func(c *canvas.Canvas) {
		const x, y, r = 0, 218, 158
		halo := hex(0x7489d6)
		c.Fill(paint.Circle(x, y, 226), canvas.Halftone{Tone: canvas.Radial{Centre: pt(x, y), Radius: 226,
			Colours: []paint.Colour{halo, halo, halo, halo.Fade(0.8), halo.Fade(0)}}, Pitch: 8})
		moon := paint.Circle(x, y, r)
		c.Fill(moon, hex(0xfdf2d8))
		c.Clip(moon, func() {
			c.Crescent(moon, -24, -14, canvas.Halftone{Tone: hex(0xe2d3cf).Fade(0.6), Pitch: 6})
			for _, at := range [][3]float64{{-70, -62, 30}, {-22, -96, 14}, {62, -48, 38}, {96, 24, 17}, {-98, 14, 15}, {10, 30, 22}} {
				crater := paint.Circle(x+at[0], y+at[1], at[2])
				c.Fill(crater, hex(0xf2e4cf))
				c.Crescent(crater, 4, 3, hex(0xe2d3cf))
			}
		})
	})
	wisp := s.prop(-190, -2, 190, 32, func(c *canvas.Canvas) {
		cloud := s.streak(0, 0, 260)
		c.Fill(cloud, hex(0x7c86cf))
		c.Crescent(cloud, 0, 2.5, hex(0xc5c6ee))
	})
	s.alive(0.05, func(b *ui.Batch, t float64) {
		for i := range 3 {
			b.Sprite(wisp, ui.At(loop(float64(i)*470-250+t*(4+float64(i)), 720), 130+float64(i*i)*28), ui.Plain)
		}
	})
	s.layer(0.1, 200, 380, func(c *canvas.Canvas) {
		peaks := ridge(390, -560, 270, -470, 222, -410, 262, -320, 206, -290, 214, -190, 300, -110, 286, -20, 326, 70, 296, 150, 314, 260, 238, 320, 268, 420, 214, 560, 290)
		c.Fill(peaks, hex(0x6878c4))
		c.Crescent(peaks, -10, 12, hex(0xa9b2e8))
		c.Fill(peaks, fade(310, 372, hex(0x9aa6e0), 1, 7))
	})
	s.layer(0.26, 150, 470, func(c *canvas.Canvas) {
		hill := hex(0x4a56a6)
		slopes := ridge(480, -620, 290, -480, 300, -340, 340, -200, 376, 0, 392, 150, 372, 250, 322, 380, 314, 480, 336, 620, 296)
		c.Fill(slopes, hill)
		for x := -600.0; x < 600; x += s.between(14, 34) {
			if math.Abs(x) > 150 && math.Abs(x-310) > 56 {
				foot, size := 398-min(math.Abs(x), 480)*0.17, s.between(0.7, 1.2)
				c.Fill(paint.Poly(0, -56, 9, -34, 5, -34, 14, -16, 9, -16, 19, 4, 19, 30, -19, 30, -19, 4, -9, -16, -14, -16, -5, -34, -9, -34).Scale(size, size).Move(x, foot), hill)
			}
		}
		for level := range 4 {
			y, w := 316-float64(level)*31, 30-float64(level)*4.5
			c.Fill(paint.Join(paint.Rect(310-w, y-24, 2*w, 32), eaves(310, y-20, w+20, 15)), hill)
			c.Fill(paint.Join(paint.Rect(301, y-15, 6, 10), paint.Rect(313, y-15, 6, 10)), hex(0xf0b98a))
		}
		c.Stroke(paint.Line(310, 190, 310, 160), 2.5, hill)
	})
	s.layer(0.58, 60, 470, func(c *canvas.Canvas) {
		s.cherry(c, -520, 1)
		s.cherry(c, 540, -1)
		gate(c)
	})
	s.alive(0.58, func(b *ui.Batch, t float64) { petals(b, t, 36, 0.7) })
	s.layer(nearest, 290, kerb+4, terrace)
	flame := s.prop(-50, -50, 50, 50, func(c *canvas.Canvas) { c.Fill(paint.Circle(0, 0, 50), canvas.Glow(0, 0, 50, hex(0xffb060))) })
	s.alive(nearest, func(b *ui.Batch, t float64) {
		for i, x := range stoneLanterns {
			b.Sprite(flame, ui.At(x, 348), ui.Tint{Colour: paint.White.Fade(0.55 + 0.12*math.Sin(t*4+float64(i)*2)), Glow: 0.8})
		}
	})
	s.front = func(b *ui.Batch, t float64) {
		defer b.Pop(b.Push(ui.At(ui.Width/2, 0)))
		petals(b, t*1.5+40, 14, 1.4)
	}
}

func petals(b *ui.Batch, t float64, count int, size float64) {
	for i := range count {
		n := float64(i)
		x := loop(paint.Scatter(i, 1)*1900-t*(24+30*paint.Scatter(i, 2))+18*math.Sin(t+n), 950)
		y := loop(paint.Scatter(i, 3)*600+t*(28+24*paint.Scatter(i, 4)), 300) + 270
		saved := b.Push(ui.At(x, y).Rotate(t*1.3+n).Scale(size, size*(0.3+0.7*math.Abs(math.Sin(t*2+n)))))
		b.Poly(blossom.Light(), pt(-5, 0), pt(-1, -3), pt(4, -2), pt(5, 1), pt(0, 3))
		b.Pop(saved)
	}
}

// eaves returns a roof with turned-up corners, standing on y.
func eaves(x, y, half, height float64) paint.Path {
	return paint.Line(-half, -height*0.4).Quad(-half*0.4, -height*0.3, -half*0.25, -height).To(half*0.25, -height).
		Quad(half*0.4, -height*0.3, half, -height*0.4).To(half*0.8, 0, -half*0.8, 0).Close().Move(x, y)
}

// cherry paints a tree in flower that leans the way of side.
func (s *Set) cherry(c *canvas.Canvas, x, side float64) {
	place := func(p paint.Path) paint.Path { return p.Scale(side, 1).Move(x, 0) }
	bark := hex(0x3b2f70)
	crown := func(count int, drop float64, fill paint.Colour) {
		for range count {
			at := paint.Polar(math.Sqrt(s.between(0.02, 1)), s.between(0, 2*math.Pi))
			var puff paint.Path
			for range 9 {
				puff = append(puff, paint.Circle(at.X*160+s.between(-34, 34), 172+drop+at.Y*60+s.between(-13, 13), s.between(10, 20))...)
			}
			puff = place(puff)
			c.Fill(puff, fill)
			c.Crescent(puff, 3*side, -9, fill.Mix(hex(0x6a4aa0), 0.35))
			c.Crescent(puff, -2*side, 3, fill.Mix(hex(0xffe6ee), 0.45))
		}
	}
	crown(16, 24, hex(0x9c62b0))
	c.Fill(place(paint.Line(-44, 470).Through(-24, 380, -26, 310, 0, 240, 10, 190).To(22, 190).Through(20, 250, 8, 315, 20, 390, 46, 470).Close()), bark)
	c.Taper(place(paint.Join(paint.Curve(-10, 330, 40, 272, 100, 250, 150, 205), paint.Curve(0, 310, -60, 258, -120, 215))), 15, bark)
	crown(17, -8, hex(0xdb8cc2))
}

func gate(c *canvas.Canvas) {
	line, red, black := hex(0x2a2260), hex(0xd1506a), hex(0x383072)
	beam := func(p paint.Path, fill paint.Colour, dx, dy float64) {
		c.Grow(p, 1.5, line)
		c.Fill(p, fill)
		c.Crescent(p, dx, dy, fill.Mix(line, 0.3))
		c.Crescent(p, -dx/3, -dy/3, fill.Mix(hex(0xffe6d8), 0.45))
	}
	beam(paint.Rect(-256, 176, 512, 21), red, 0, -7)
	for _, side := range []float64{-1, 1} {
		beam(paint.Poly(178, 130, 206, 130, 222, 470, 186, 470).Scale(side, 1), red, -9*side, 0)
		beam(paint.Poly(181, 376, 222, 376, 227, 470, 182, 470).Scale(side, 1), black, -9*side, 0)
	}
	beam(paint.Line(-268, 114).Quad(0, 136, 268, 114).To(260, 137).Quad(0, 152, -260, 137).Close(), red, 0, -6)
	beam(paint.Line(-300, 88).Quad(0, 128, 300, 88).To(288, 113).Quad(0, 140, -288, 113).Close(), black, 0, -6)
	beam(paint.Rect(-19, 134, 38, 50), black, 0, -3)
	c.Stroke(paint.Join(paint.Rect(-14, 139, 28, 40), paint.Poly(-1, 151, -9, 159, -1, 167), paint.Poly(8, 151, 0, 159, 8, 167)), 1.8, hex(0xe8bd7a))
}

var stoneLanterns = [...]float64{-620, -350, 350, 620}

// terrace paints the balustrade and its lanterns.
func terrace(c *canvas.Canvas) {
	line, stone := hex(0x2f2f6e), hex(0x7a82c0)
	solid := func(p paint.Path) {
		c.Grow(p, 1.6, line)
		c.Fill(p, stone)
		c.Crescent(p, -3, -4, stone.Mix(line, 0.3))
		c.Crescent(p, 1, 2, hex(0xc9cdf2))
	}
	for _, side := range []float64{-1, 1} {
		for x := 290.0; x < 740; x += 30 {
			solid(paint.Rect(x, 398, 12, 36).Scale(side, 1))
		}
		solid(paint.Rect(262, 392, 490, 11).Scale(side, 1))
		solid(paint.Join(paint.Rect(252, 382, 22, 52), paint.Circle(263, 374, 10)).Scale(side, 1))
	}
	solid(paint.Rect(-745, kerb-12, 1490, 16))
	for _, x := range stoneLanterns {
		solid(paint.Poly(x-13, 370, x+13, 370, x+15, 424, x+28, kerb, x-28, kerb, x-15, 424))
		solid(paint.Rect(x-18, 332, 36, 32))
		solid(paint.Poly(x-29, 362, x+29, 362, x+20, 375, x-20, 375))
		solid(paint.Join(eaves(x, 334, 42, 24), paint.Circle(x, 305, 7)))
		c.Fill(paint.RoundRect(x-10, 339, 20, 19, 3), hex(0xffdf9a))
	}
}
