package scenery

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// harbour is a quay at sunrise, with cranes, a freighter and a lighthouse.
func (s *Set) harbour() {
	const sunX = -70
	s.sky = []paint.Colour{hex(0x2f6fb0), hex(0x55a8cc), hex(0xa9d9d2), hex(0xffe0ae), hex(0xffab85)}
	s.land = [2]paint.Colour{hex(0x7fb9c4), hex(0x2a76a3)}
	s.haze = hex(0x9fd3dc).Fade(0.6)
	s.material = material{block: hex(0xc4555f), cap: hex(0xffe2b0), beam: hex(0xb87c52), trim: paint.Gold, unit: 32, ledge: gangway}
	s.floor = floor{far: hex(0xdba077), near: hex(0x9a6060), seam: hex(0x69405a), width: 52, length: 0.5, stagger: true}

	s.alive(0.02, func(b *ui.Batch, t float64) {
		for i := range 6 {
			angle := -math.Pi + (float64(i)+0.25)*math.Pi/6 + 0.03*math.Sin(t*0.3)
			sun, light := pt(sunX, horizon), paint.Cream.Fade(0.4)
			b.Blend([4]paint.Pt{sun, sun, sun.Add(paint.Polar(430, angle)), sun.Add(paint.Polar(430, angle+0.2))}, [4]paint.Colour{light, light})
		}
	})
	s.layer(0.02, 70, horizon, func(c *canvas.Canvas) {
		c.Fill(paint.Circle(sunX, 322, 130), canvas.Halftone{Tone: canvas.Radial{Centre: pt(sunX, 322), Radius: 130,
			Colours: []paint.Colour{hex(0xffe9b8), hex(0xffe9b8), hex(0xffe9b8).Fade(0.8), hex(0xffe9b8).Fade(0)}}, Pitch: 7})
		c.Fill(paint.Circle(sunX, 322, 66), hex(0xfffae6))
		for _, at := range [][3]float64{{-350, 170, 1.1}, {90, 150, 0.75}, {400, 200, 1}, {-150, 245, 0.45}, {130, 270, 0.4}} {
			var cloud paint.Path
			for i := range 7 {
				r := 16 + 26*math.Sin((float64(i)+0.5)*math.Pi/7)*s.between(0.6, 1.1)
				cloud = append(cloud, paint.Circle(float64(i-3)*31, -r*0.45, r)...)
			}
			cloud = cloud.Scale(at[2], at[2]).Move(at[0], at[1])
			c.Clip(paint.Rect(-600, 0, 1200, at[1]), func() {
				c.Fill(cloud, hex(0xfff3e0))
				c.Fill(cloud, fade(at[1]-44*at[2], at[1], hex(0xffbfa6), 1, 6))
			})
		}
	})
	s.alive(0.1, func(b *ui.Batch, t float64) {
		for i := range 70 {
			near := paint.Scatter(i, 1)
			x, colour := sunX+(paint.Scatter(i, 2)-0.5)*(90+200*near), hex(0xfff0c8)
			if i%2 == 0 {
				x, colour = (paint.Scatter(i, 2)-0.5)*1100, hex(0xa5dbd8)
			}
			half := (8 + 26*near) * (0.6 + 0.4*math.Sin(t*1.7+float64(i)))
			y := horizon + 3 + near*near*95
			b.Poly(colour, pt(x-half, y), pt(x, y-1-near), pt(x+half, y), pt(x, y+1+near))
		}
	})
	s.layer(0.1, 160, 364, headland)
	s.alive(0.1, func(b *ui.Batch, t float64) {
		from, reach, light := pt(215, 196), 330*math.Sin(t*0.6), paint.Cream.Fade(0.65)
		b.Blend([4]paint.Pt{from.Add(pt(0, 4)), from.Add(pt(0, -4)), from.Add(pt(reach, -30)), from.Add(pt(reach, 24))}, [4]paint.Colour{light, light})
	})
	ship := s.prop(-150, -84, 150, 6, s.freighter)
	s.alive(0.2, func(b *ui.Batch, t float64) {
		b.Sprite(ship, ui.At(loop(t*3-290, 760), 370+math.Sin(t)).Rotate(0.006*math.Sin(t*0.8)), ui.Plain)
	})
	s.layer(0.38, 60, 420, func(c *canvas.Canvas) {
		crane(c, -430, 1, hex(0xd47f7f))
		crane(c, 500, -1, hex(0x5f93b3))
		for _, x := range []float64{-680, 380} {
			c.Fill(paint.Rect(x, 388, 330, 12), hex(0x4f7099))
			for post := x + 10; post < x+330; post += 26 {
				c.Fill(paint.Rect(post, 398, 7, 18), hex(0x3f6090))
			}
		}
	})
	s.alive(0.38, func(b *ui.Batch, t float64) {
		top := pt(-232, 150)
		saved := b.Push(ui.At(top.X, top.Y).Rotate(0.035 * math.Sin(t*0.9)))
		b.Line(pt(-8, 0), pt(-20, 76), 1.2, hex(0x8a6484))
		b.Line(pt(8, 0), pt(20, 76), 1.2, hex(0x8a6484))
		b.Slab(ui.Rect{X: -32, Y: 76, W: 64, H: 26}, 0, hex(0x54aab0))
		for x := -26.0; x < 28; x += 7 {
			b.Slab(ui.Rect{X: x, Y: 80, W: 2.5, H: 18}, 0, hex(0x448fa3))
		}
		b.Pop(saved)
		for i := range 6 {
			at := pt(loop(paint.Scatter(i, 5)*1400+t*(22+14*paint.Scatter(i, 6)), 700), 120+130*paint.Scatter(i, 7)+9*math.Sin(t*0.7+float64(i)))
			flap, size := math.Sin(t*5+float64(i)*2), 7+6*paint.Scatter(i, 8)
			for _, side := range [2]float64{-1, 1} {
				elbow := at.Add(pt(side*size*0.7, -size*(0.3+0.3*flap)))
				b.Poly(paint.White, at.Add(pt(0, 2)), at.Add(pt(0, -1.5)), elbow.Add(pt(0, -1.5)), elbow.Add(pt(0, 1.5)))
				b.Poly(hex(0x6a7fa8), elbow.Add(pt(0, -1.5)), elbow.Add(pt(0, 1.5)), at.Add(pt(side*size*1.6, -size*0.7*flap)))
			}
		}
	})
	s.layer(nearest, 190, kerb+4, quay)
}

func headland(c *canvas.Canvas) {
	c.Fill(ridge(347, -560, 300, -480, 288, -400, 312, -330, 306, -230, 346), hex(0xc4a9b8))
	rock := ridge(361, 110, 360, 150, 338, 172, 314, 250, 308, 290, 326, 350, 318, 440, 290, 560, 302)
	c.Fill(rock, hex(0x8590b5))
	c.Crescent(rock, 7, 5, hex(0xe8b2a4))
	tower := paint.Poly(197, 314, 205, 208, 225, 208, 233, 314)
	c.Fill(paint.Join(tower, paint.Rect(230, 294, 30, 18)), hex(0xfff0dc))
	c.Clip(tower, func() {
		for y := 222.0; y < 310; y += 34 {
			c.Fill(paint.Poly(190, y+8, 240, y-4, 240, y+12, 190, y+24), hex(0xe8837f))
		}
		c.Fill(paint.Rect(219, 200, 20, 120), hex(0x6a6aa8).Fade(0.3))
	})
	c.Fill(paint.Rect(207, 187, 16, 18), hex(0xffe58f))
	c.Fill(paint.Join(paint.Rect(200, 204, 30, 5), paint.Poly(203, 188, 215, 173, 227, 188), paint.Poly(228, 295, 245, 284, 264, 295)), hex(0x7a76a6))
}

func (s *Set) freighter(c *canvas.Canvas) {
	for x := -84.0; x < 100; x += 27 {
		for level := range 1 + s.dice.IntN(3) {
			box := [...]uint32{0xd9938c, 0x78b0bd, 0xe8c291, 0x8d95c0}[s.dice.IntN(4)]
			c.Fill(paint.Rect(x, -36-float64(level)*11, 26, 10), hex(box))
		}
	}
	c.Fill(paint.Join(paint.Rect(-128, -62, 36, 40), paint.Rect(-132, -66, 46, 6)), hex(0xf2e3d8))
	c.Fill(paint.Join(paint.Rect(-122, -80, 11, 15), paint.Rect(-124, -56, 29, 4)), hex(0x66799f))
	c.Fill(paint.Poly(-142, -26, 108, -26, 116, -34, 148, -34, 126, 0, -134, 0), hex(0x566c9c))
	c.Fill(paint.Poly(-136, -6, 130, -6, 126, 0, -134, 0), hex(0xc9807f))
	c.Taper(paint.Line(-148, 1, 146, 1), 3, hex(0xd8f0e6))
}

// crane paints a gantry whose boom points the way of side.
func crane(c *canvas.Canvas, x, side float64, colour paint.Colour) {
	place := func(p paint.Path) paint.Path { return p.Scale(side, 1).Move(x, 0) }
	lattice := paint.Line(-120, 150)
	for at := -120.0; at < 240; at += 24 {
		lattice = lattice.To(at+12, 134, at+24, 150)
	}
	c.Stroke(place(paint.Join(lattice, paint.Line(-110, 134, 20, 72, 130, 134), paint.Line(20, 72, 228, 134))), 2.2, colour)
	c.Stroke(place(paint.Join(paint.Line(-120, 150, 240, 150), paint.Line(-108, 134, 228, 134), paint.Line(-40, 150, 20, 72, 44, 150),
		paint.Line(-42, 160, 46, 230, -46, 230, 50, 310))), 4.5, colour)
	legs := place(paint.Join(paint.Line(-40, 150, -52, 388), paint.Line(44, 150, 54, 388), paint.Line(-48, 310, 50, 310)))
	c.Stroke(legs, 10, colour)
	c.Stroke(legs.Move(3*side, -1), 2.5, colour.Mix(hex(0xffe0ae), 0.55))
	c.Fill(place(paint.Join(paint.Rect(-112, 112, 56, 26), paint.Rect(60, 152, 30, 24))), colour.Mix(hex(0x4f5a96), 0.35))
	c.Fill(place(paint.Rect(72, 157, 18, 10)), hex(0xffe9b8))
}

// quay paints the pier's edge and its cargo.
func quay(c *canvas.Canvas) {
	line, wood := hex(0x3a2f5e), hex(0xb87c62)
	solid := func(p paint.Path, fill paint.Colour) {
		c.Grow(p, 1.8, line)
		c.Fill(p, fill)
		c.Crescent(p, -5, -3, fill.Mix(line, 0.28))
		c.Crescent(p, 2, 2.5, fill.Mix(hex(0xffe9b8), 0.6))
	}
	container := func(x, y, w float64, fill paint.Colour) {
		solid(paint.Rect(x, y, w, 104), fill)
		for rib := x + 12; rib < x+w-14; rib += 15 {
			c.Fill(paint.Rect(rib, y+10, 6, 84), fill.Mix(line, 0.2))
		}
		c.Fill(paint.Rect(x, y, w, 104), fade(y+50, y+104, fill.Mix(line, 0.35), 0.5, 6))
		c.Cut(paint.Circle(x+w/2, y+50, 27), paint.Circle(x+w/2, y+50, 22), paint.Cream.Fade(0.6))
		c.Stroke(paint.Join(paint.Line(0, -14, 0, 14), paint.Line(-7, -7, 7, -7), paint.Arc(0, 1, 13, 0.3, math.Pi-0.3)).Move(x+w/2, y+50), 3.5, paint.Cream.Fade(0.6))
	}
	crate := func(x, y, size float64) {
		solid(paint.Rect(x, y, size, size), wood)
		c.Stroke(paint.Rect(x+7, y+7, size-14, size-14).To(x+size-7, y+size-7), 2, line.Fade(0.55))
	}
	for x := -300.0; x < 300; x += 150 {
		c.Stroke(paint.Line(x, 396).Quad(x+75, 432, x+150, 396), 5.5, line)
		c.Stroke(paint.Line(x, 396).Quad(x+75, 432, x+150, 396), 2.8, hex(0xe8c291))
	}
	solid(paint.Rect(-745, kerb-11, 1490, 14), hex(0x9a6a62))
	for x := -300.0; x <= 300; x += 150 {
		solid(paint.RoundRect(x-10, 384, 20, kerb-384, 4), wood)
		c.Stroke(paint.Join(paint.Line(x-10, 397, x+10, 395), paint.Line(x-10, 403, x+10, 401)), 3.5, hex(0xe8c291))
	}
	c.Stroke(paint.Circle(150, 410, 14), 11, line)
	c.Stroke(paint.Circle(150, 410, 14), 8, hex(0xf2e3d8))
	for i := range 4 {
		c.Stroke(paint.Arc(150, 410, 14, float64(i)*math.Pi/2+0.65, float64(i)*math.Pi/2+0.9), 8, hex(0xd96a66))
	}
	container(-745, kerb-104, 290, hex(0x3f93a0))
	container(-760, kerb-210, 240, hex(0xd0a05c))
	container(490, kerb-104, 260, hex(0xc4626a))
	container(560, kerb-210, 220, hex(0x5875ad))
	crate(-446, kerb-60, 60)
	crate(-380, kerb-42, 42)
	crate(-432, kerb-102, 40)
	for _, x := range []float64{392, 438} {
		solid(paint.RoundRect(x, kerb-58, 42, 58, 5), hex(0x5875ad).Mix(hex(0x3f93a0), (x-392)/46))
		c.Stroke(paint.Join(paint.Line(x, kerb-40, x+42, kerb-40), paint.Line(x, kerb-19, x+42, kerb-19)), 2, line)
	}
	// A gull on a post.
	solid(paint.Blob(-320, 368, -320, 368, -302, 366, -298, 355, -290, 357, -290, 374, -303, 380), hex(0xf7efe6))
	c.Fill(paint.Poly(-289, 358, -280, 362, -289, 364), paint.Gold)
	c.Fill(paint.Circle(-293, 360, 1.2), line)
}
