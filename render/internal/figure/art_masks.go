package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

// sage is an old, narrow face, most of which is eyebrow and moustache.
func (p *pen) sage(mood Mood) {
	face := paint.Blob(-12, 24, -8, 35, 4, 38, 15, 33, 17.6, 23, 17, 15, 16, 5, 12, -3, 4, -2.6, -3, 3, -9, 9)
	p.solid(face, outline, p.skin, 3)
	p.ear()
	p.crease(-2, 13, 0.6, 9, 0, 4.6)
	p.eye(3.4, 18, 8.6, 5.4, 1, mood)
	p.eye(14.4, 18, 5.4, 5.2, -1, mood)
	if !p.look.Has(look.Beard) {
		p.solid(paint.Blob(6, 0, 13, 0, 13, -9, 10, -16, 12, -25, 12, -25, 5.6, -16, 5, -8), 1.6, p.hair, 2)
	}
	p.lowerFace(9.4, 3.6, mood)
	p.solid(paint.Blob(11, 10.6, 4, 9, -1.6, 2, -3, -12, -3, -12, 2, -1, 6, 5, 11, 6.6), seam, p.hair, 1.4)
	p.solid(paint.Blob(12, 10.6, 18, 9, 21.6, 2, 23, -10, 23, -10, 18.6, 0, 16, 5, 12, 6.6), seam, p.hair, 1.4)
	p.solid(paint.Blob(9.6, 20, 12.6, 19, 19.6, 11.6, 16, 9.4, 10, 10.6), seam, p.skin.Mix(paint.Coral, 0.15), 1.4)
	p.hairInFront()
	droop := [moodCount]float64{Shout: -5, braced: -4, Hurt: 3, Out: 4}[mood]
	p.solid(paint.Blob(8.6, 21.6+droop/4, 8.6, 21.6+droop/4, 4, 26, -4, 24.6, -9, 16-droop, -9, 16-droop, -2, 21.4), seam, p.hair, 1)
	p.solid(paint.Blob(12, 21.6+droop/4, 12, 21.6+droop/4, 16, 25.6, 22, 24, 26, 16.6-droop, 26, 16.6-droop, 20, 21.2), seam, p.hair, 1)
}

// masque is a face in greasepaint, with a diamond over one eye.
func (p *pen) masque(mood Mood) {
	face := paint.Blob(-13, 24, -8, 35, 4, 38, 15, 33, 18.6, 24, 18.6, 16, 17.6, 9, 13.6, 2, 9.6, -1.6, 2, 1.4, -8, 8.4)
	p.solid(face, outline, p.trim.Mix(p.skin, 0.3), 3)
	p.within(face, func() {
		p.fill(paint.Poly(2.6, 31, 10, 17.4, 2.6, 4.6, -4.8, 17.4), p.top)
		p.fill(paint.Circle(16.4, 10.4, 2.8), p.top.Fade(0.75))
	})
	p.eye(2.6, 17.4, 10.6, 9.4, 1, mood)
	p.eye(15, 17.4, 6.4, 9, -1, mood)
	p.crease(11.6, 12.6, 12.8, 10.6, 11, 10)
	p.fill(paint.Blob(4.4, 6.4, 4.4, 6.4, 8, 7.2, 9.6, 6.4, 11, 7, 13.4, 6, 13.4, 6, 9.6, 2.6), paint.Hex(0xd81f4a))
	p.lowerFace(9.2, 5.4, mood)
	p.hairInFront()
	p.brow(15.4, 24.6, 6.2, 1.5, -1, mood, paint.Ink)
}

// clock is a dial under two bells. Its hands are its moustache.
func (p *pen) clock(mood Mood) {
	const x, y, radius = 4, 19, 20
	for _, lean := range []float64{0.62, -0.5} {
		place := func(shape paint.Path) paint.Path { return shape.Rotate(lean).Move(x, y) }
		p.solid(place(paint.Circle(0, 35.6, 2.4)), 1.5, p.skin, 1)
		p.solid(place(paint.Blob(-10.6, 23, -10.6, 23, -7, 31, 0, 34, 7, 31, 10.6, 23, 10.6, 23)), outline, p.accent, 2.6)
	}
	p.solid(paint.Circle(x-3, y, radius+3), outline, p.skin.Shadow(), 0)
	p.solid(paint.Circle(x, y, radius+3), 1.5, p.skin, 2.6)
	light := map[Mood]paint.Colour{Out: paint.Dusk, Hurt: paint.Coral, Shout: paint.White}[mood]
	dial := paint.Circle(x+0.8, y, radius-1)
	p.inked(dial, p.glow.Mix(p.trim, 0.45))
	p.within(dial, func() {
		p.fill(dial, light.Fade(0.6))
		for hour := range 12 {
			from, to := paint.Polar(radius-5, float64(hour)*math.Pi/6), paint.Polar(radius, float64(hour)*math.Pi/6)
			p.rule(1.3, paint.Ink, x+0.8+from.X, y+from.Y, x+0.8+to.X, y+to.Y)
		}
	})
	p.lampEye(x-4, y+5, 3, 1, mood)
	p.lampEye(x+8, y+5, 2.6, -1, mood)
	droop := [moodCount]float64{Calm: -0.5, blink: -0.5, braced: -0.25, Shout: 0.1, Hurt: -1, Out: -1.35, Happy: 0.45}[mood]
	for _, tip := range []vec{paint.Polar(12, droop), paint.Polar(15, math.Pi-droop)} {
		p.fill(paint.Capsule(x+2.4, y-5, 2, x+2.4+tip.X, y-5+tip.Y, 0.6), paint.Ink)
	}
	p.button(x+2.4, y-5, 2.2)
}

func (p *pen) strawHat() {
	hat := paint.Blob(-42, 25, -42, 25, -20, 39, 1, 56, 1, 56, 23, 41, 47, 30, 47, 30, 26, 27.6, 2, 28, -20, 25)
	p.solid(hat, outline, p.trim, 3.4)
	p.within(hat, func() {
		for x := -34.0; x < 44; x += 11 {
			p.rule(0.9, p.trim.Shadow(), 1, 56, x, 24)
		}
		p.rule(3.4, p.accent, -22, 40, 1, 39.6, 26, 43)
	})
}

func (p *pen) topHat() {
	place := func(shape paint.Path) paint.Path { return shape.Rotate(0.24).Move(-1, 37) }
	tube := place(paint.Blob(-11, 0, -11, 0, -11.6, 13, -14.6, 27, -14.6, 27, 0, 29, 14.6, 27, 14.6, 27, 11.6, 13, 11, 0, 11, 0))
	p.solid(tube, outline, p.legs, 3.4)
	p.within(tube, func() { p.inked(place(paint.Rect(-16, 2, 32, 7)), p.accent) })
	p.solid(place(paint.Blob(-22, 5, -22, 5, -12, 1.6, 0, 1, 12, 1.6, 23, 5, 23, 5, 15, -2.4, 0, -3.6, -15, -2.4)), 1.7, p.legs, 1.6)
	p.inked(place(paint.Star(6, 6, 2.2, 5, 5)), p.trim)
}
