package figure

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

// A head is drawn up from the top of the neck. Every kind has its eyes near a
// height of 18 and its crown near 38, so that hair, caps and beards fit them all.

func (p *pen) head(mood Mood) {
	if p.look.Has(look.StrawHat) || p.look.Has(look.TopHat) || p.look.Head == look.Sage {
		p.begin(-44, -27, 49, 72, sized(p.build.head))
	} else {
		p.begin(-36, -24, 38, 66, sized(p.build.head))
	}
	if p.look.Head != look.Lantern && p.look.Head != look.Clock {
		p.hairBehind()
	}
	switch p.look.Head {
	case look.Keen:
		p.keen(mood)
	case look.Rugged:
		p.rugged(mood)
	case look.Fox:
		p.fox(mood)
	case look.Lantern:
		p.lantern(mood)
	case look.Sage:
		p.sage(mood)
	case look.Masque:
		p.masque(mood)
	case look.Clock:
		p.clock(mood)
	}
	switch {
	case p.look.Has(look.StrawHat):
		p.strawHat()
	case p.look.Has(look.TopHat):
		p.topHat()
	case p.look.Has(look.Cap):
		p.knitCap()
	}
}

// lowerFace paints the mouth, and the beard round it if there is one.
func (p *pen) lowerFace(x, y float64, mood Mood) {
	if !p.look.Has(look.Beard) {
		p.mouth(x, y, mood)
		return
	}
	beard := paint.Blob(-10, 20, -10, 20, -5, 13, 3, 11, 12, 13, 21, 13, 21, 13, 25, 4, 24, -5, 26, -9, 26, -9, 20, -11, 18, -17, 18, -17,
		12, -15, 7, -19, 7, -19, 2, -14, -4, -15, -4, -15, -7, -8, -12, -6, -12, -6, -12, 2, -14, 10)
	p.solid(beard, outline, p.hair, 4.5)
	p.stroke(1.2, p.hair.Shadow(), 15, -5, 15.5, -9, 14, -13)
	p.stroke(1.2, p.hair.Shadow(), 7, -6, 7.5, -10, 6.5, -14)
	p.mouth(11, 2, mood)
	p.solid(paint.Blob(13, 12, 5, 10.5, -1, 3.5, -1, 3.5, 7, 4.6, 13, 7.4, 13, 7.4, 18, 5, 24.5, 4, 24.5, 4, 20, 10.5), seam, p.hair, 1.5)
}

func (p *pen) ear() {
	p.solid(paint.Ellipse(-10.5, 15, 4, 5.2), 1.5, p.skin, 1.5)
	p.crease(-9.5, 17.5, -11.6, 16, -10, 12.6)
}

func (p *pen) keen(mood Mood) {
	face := paint.Blob(-13, 24, -8, 35, 4, 38, 15, 33, 18.6, 24, 18.4, 17, 18.6, 11.4, 14.8, 4, 9.6, -0.8, 1.6, 1.6, -8, 8.4)
	p.solid(face, outline, p.skin, 3)
	p.ear()
	p.button(-11, 9, 1.7)
	p.eye(2.6, 17.4, 10.4, 8.6, 1, mood)
	p.eye(15, 17.4, 6.2, 8.2, -1, mood)
	if mood == Calm || mood == Shout || mood == braced { // lashes
		p.fill(paint.Poly(-5.6, 22.6, -0.6, 21.4, -2, 17.6), paint.Ink)
	}
	p.crease(11.4, 13.4, 12.8, 10.8, 10.6, 10)
	// A sticking plaster.
	p.canvas.Inked(paint.RoundRect(-3.4, -1.3, 6.8, 2.6, 1).Rotate(0.35).Move(-1.4, 9.4).Map(p.warp), 0.6, p.trim)
	p.stroke(2.2, p.skin.Mix(paint.Hex(0xc2284f), 0.6), 6, 4.9, 9, 4.1, 12.4, 4.9)
	p.lowerFace(9, 6, mood)
	p.hairInFront()
	p.brow(2.8, 24, 10, 1.8, 1, mood, paint.Ink)
	p.brow(15.4, 23.8, 6.2, 1.7, -1, mood, paint.Ink)
}

func (p *pen) rugged(mood Mood) {
	face := paint.Blob(-13, 24, -9, 34, 4, 37, 16, 33, 19.6, 24, 19, 17, 21, 9, 20, -1, 12, -4.6, -1, -3, -11, 5)
	p.solid(face, outline, p.skin, 3.4)
	p.fill(paint.Ellipse(1, 13, 4.4, 2.6), paint.Coral.Fade(0.35))
	p.eye(4, 19, 7.6, 6, 1, mood)
	p.eye(15.6, 19, 5.4, 5.8, -1, mood)
	p.lowerFace(10.5, 4.5, mood)
	p.ear()
	p.solid(paint.Blob(10.6, 18, 14, 17, 18.6, 14, 17.6, 10, 12, 9.6, 8.6, 12), seam, p.skin.Mix(paint.Coral, 0.28), 1.6)
	p.hairInFront()
	for _, b := range [][3]float64{{3.4, 12, 1}, {16.4, 8, -1}} {
		p.brow(b[0], 23.6, b[1]+1.6, 5.6, b[2], mood, paint.Ink)
		p.brow(b[0], 23.6, b[1], 3.6, b[2], mood, p.hair)
	}
}

func (p *pen) fox(mood Mood) {
	p.solid(paint.Blob(-12, 24, 0, 34, 16, 26, 17, 10, 14, 2.6, 8.6, -1.8, 0, 0.6, -8, 7), outline, p.skin, 3)
	p.lowerFace(8, 3.6, mood)
	// The ears lie back when it hurts.
	tilt := map[Mood]float64{Hurt: 0.5, Out: 0.8, Shout: 0.22, braced: 0.15}[mood]
	for _, e := range [][3]float64{{12.5, 32, -0.2}, {-3, 32, 0.2}} {
		place := func(shape paint.Path) paint.Path { return shape.Rotate(e[2]+tilt).Move(e[0], e[1]) }
		p.solid(place(paint.Blob(-7.5, -2, -6, 11, 0, 23, 0, 23, 6, 11, 7.5, -2)), outline, p.trim, 2)
		p.fill(place(paint.Blob(-3.4, 2, -2.6, 10, 0.2, 16.5, 0.2, 16.5, 3, 10, 3.8, 2)), p.accent)
	}
	mask := paint.Blob(-9, 29, -1, 36.5, 11, 36.5, 18.6, 29, 20.5, 20, 25, 15.5, 30, 13.4, 28, 9, 19, 7, 9, 8.4, 0, 7.4, -12, 9, -12, 9, -8.6, 13, -8.6, 13, -14, 16, -14, 16, -10, 20)
	p.solid(mask, outline, p.trim, 2.6)
	p.within(mask, func() {
		p.fill(paint.Blob(10, 35, 10, 35, 12.6, 30, 11.4, 25.5, 11.4, 25.5, 8.4, 30), p.accent)
		p.stroke(1.9, p.accent, -9, 15.6, -3, 14.6, 3, 14.6)
		p.stroke(1.9, p.accent, -7, 11.4, -1, 11.2, 4.6, 12.2)
		p.crease(13, 11.6, 19, 10.2, 27, 10.6)
	})
	p.inked(paint.Blob(26.6, 15, 30.6, 14.4, 29.6, 11.4), paint.Ink)
	p.maskEye(3.4, 21, 13, 1, mood)
	p.maskEye(17, 21.6, 6, -1, mood)
	if p.look.Hair != look.Bald {
		p.solid(paint.Blob(-7, 32, -10, 20, -9.4, 8, -6.5, -3, -6.5, -3, -13.6, 6, -16, 20, -13, 30), 1.5, p.hair, 2)
	}
}

func (p *pen) lantern(mood Mood) {
	light := p.glow
	switch mood {
	case Out:
		light = p.glow.Mix(paint.Dusk, 0.78)
	case Hurt:
		light = p.glow.Mix(paint.Coral, 0.5)
	case Shout:
		light = p.glow.Mix(paint.White, 0.45)
	}
	ring := paint.Arc(2, 48, 6, 0, 6.3).Map(p.warp)
	p.canvas.Stroke(ring, 2.4+2*1.6, paint.Ink)
	p.canvas.Stroke(ring, 2.4, p.skin)
	glass := paint.Blob(-10, 5, -10, 5, -15, 18, -15, 31, -15, 31, 20, 31, 20, 31, 20.4, 18, 15, 5, 15, 5)
	p.canvas.Inked(glass.Map(p.warp), outline, light)
	p.within(glass, func() {
		if mood != Out {
			p.fill(paint.Ellipse(7.5, 17, 11.5, 11), light.Mix(paint.White, 0.5))
		}
		p.fill(paint.Blob(-20, 34, -6.4, 34, -6.6, 18, -3.6, 2, -20, 2), light.Mix(p.accent.Shadow(), 0.4))
		p.rule(3.6, paint.Ink, -6.4, 32, -6.6, 18, -3.6, 4)
		p.rule(1.6, p.skin, -6.4, 32, -6.6, 18, -3.6, 4)
		p.lampEye(3, 18.4, 3, 1, mood)
		p.lampEye(13.6, 18.4, 2.5, -1, mood)
		switch mood {
		case Shout:
			p.fill(paint.RoundRect(5, 7, 7, 4.6, 2), paint.Ink)
		case Hurt, Out:
			p.rule(0.9, paint.Ink, 9, 31, 7, 27, 7, 27, 10, 25, 10, 25, 8, 22)
		}
	})
	p.solid(paint.Blob(-13, 6, -13, 6, 18, 6, 18, 6, 16, 1, 9, -2, -4, -2, -11, 1), 1.7, p.skin, 2.4)
	p.solid(paint.RoundRect(-2, 39, 8, 4.6, 1.5), 1.6, p.skin, 1.4)
	p.solid(paint.Blob(-18, 31, -18, 31, -9, 36, -3, 41, 7, 41, 14, 36, 23, 31, 23, 31), outline, p.accent, 3)
	p.solid(paint.RoundRect(-20, 28, 46, 3.8, 1.8), 1.6, p.skin, 1.4)
	if p.look.Has(look.Beard) {
		p.lowerFace(0, 0, mood)
	}
}

func (p *pen) hairBehind() {
	switch p.look.Hair {
	case look.Swept:
		if !p.look.Has(look.Cap) {
			p.solid(paint.Blob(8, 42, -4, 48, -17, 50, -17, 50, -12, 44, -12, 44, -22, 42, -30, 37, -30, 37, -20, 34, -20, 34, -25, 28, -29, 21, -29, 21, -19, 22, -19, 22, -20, 14, -20, 7, -20, 7, -12, 9, 0, 20), outline, p.hair, 4)
		}
	case look.Bob:
		p.solid(paint.Blob(-2, 42, -17, 35, -22, 18, -20, 3, -11, -2, 2, 6, 16, 3, 23, 6, 23, 6, 22, 22, 16, 37), outline, p.hair, 4)
	case look.Ponytail:
		p.solid(paint.Ellipse(-1, 23, 16, 15.5), outline, p.hair, 4)
		p.solid(paint.RoundRect(-3, -5.5, 6, 11, 2).Rotate(2.2).Move(-13, 34.5), 1.5, p.accent, 1.5)
	}
}

func (p *pen) hairInFront() {
	switch {
	case p.look.Hair == look.Bald:
		p.shine(paint.Ellipse(0, 0, 5, 2).Rotate(-0.4).Move(9, 33))
	case p.look.Hair == look.Bob:
		p.solid(paint.Blob(-15, 30, -6, 40, 8, 41, 19, 35, 21, 27, 21, 27, 9, 29.4, -4, 27.6, -4, 27.6, -7, 16, -4, 6, 0, 3, 0, 3, -10, 1, -16, 12), 1.5, p.hair, 2.6)
		p.stroke(2.4, rim(p.hair), -11, 31, 0, 35.6, 14, 34)
	case p.look.Hair == look.Cropped || p.look.Has(look.Cap):
		p.solid(paint.Blob(-14, 19, -15, 29, -8, 38, 5, 40.5, 16, 36, 18.6, 29, 18.6, 29, 8, 31, -3, 29, -3, 29, -6, 19, -6, 19, -10, 21), 1.6, p.hair, 2.5)
	default:
		fringe := paint.Blob(-14, 20, -16, 31, -8, 41, 6, 44.5, 18, 41, 25, 33, 26, 23, 26, 23, 20.5, 29.5, 20.5, 29.5, 18, 26, 18, 26, 14.6, 31, 14.6, 31,
			11.6, 27, 8.4, 24, 8.4, 24, 7, 31.6, 7, 31.6, 1, 28.6, -4, 27, -4, 27, -5.4, 20, -6, 12, -6, 12, -9.4, 20.5, -9.4, 20.5)
		// No ink where it lies on the hair behind.
		p.within(paint.Poly(-14, 0, -9, 24, 2, 50, 40, 50, 40, 0), func() { p.canvas.Grow(fringe.Map(p.warp), 1.7, paint.Ink) })
		p.fill(fringe, p.hair)
		p.within(fringe, func() { p.shadow(paint.Curve(-20, 33, -4, 32, 10, 34.5, 28, 31).To(28, 0, -20, 0)) })
		p.stroke(2.8, rim(p.hair), -8, 38, 4, 41, 17, 38)
	}
}

func (p *pen) knitCap() {
	p.solid(paint.Circle(-7, 48, 5), outline, p.accent, 2)
	dome := paint.Blob(-15, 28, -14, 39, -5, 46, 8, 45.5, 17, 39, 19, 30)
	p.solid(dome, outline, p.accent, 3.6)
	brim := paint.Blob(-16.5, 23, -16.5, 23, 2, 27.5, 21, 28, 21, 28, 20.6, 35.4, 20.6, 35.4, 2, 35.4, -17, 31, -17, 31)
	p.solid(brim, 1.6, p.accent, 1.8)
	p.within(brim, func() {
		for x := -13.0; x < 20; x += 4 {
			p.rule(0.9, p.accent.Shadow(), x, 20, x-0.6, 38)
		}
	})
}
