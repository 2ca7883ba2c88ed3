package figure

import "github.com/backstep-game/backstep/internal/draw/paint"

// Each feature is drawn about a point, and toward is 1 if the nose is to its
// right and -1 if to its left.

// shutEye paints the eye of a mood in which it is not open, and reports whether it did.
func (p *pen) shutEye(x, y, w, toward float64, mood Mood) bool {
	in, out := x+toward*w/2, x-toward*w/2
	switch mood {
	case blink:
		p.stroke(2, paint.Ink, out, y, x, y-1.8, in, y-1)
	case Hurt:
		p.rule(1.8, paint.Ink, out, y+2.6, in, y-0.6, in, y-0.6, out, y-2.6)
	case Out:
		r := min(w/2, 3.2)
		p.rule(1.8, paint.Ink, x-r, y+3, x+r, y-3)
		p.rule(1.8, paint.Ink, x-r, y-3, x+r, y+3)
	case Happy:
		p.stroke(2.4, paint.Ink, out, y-1.6, x, y+2, in, y-1.6)
	default:
		return false
	}
	return true
}

func (p *pen) eye(x, y, w, h, toward float64, mood Mood) {
	if p.shutEye(x, y, w*0.85, toward, mood) {
		return
	}
	in, out := x+toward*w/2, x-toward*w/2
	// The lid comes down toward the nose.
	lid, pupil := 0.16, 1.0
	switch mood {
	case Shout:
		lid, pupil = 0.02, 0.72
	case braced:
		lid, h = -0.05, h*0.8
	}
	white := paint.Blob(out, y+h*0.4, out, y+h*0.4, x, y+h*0.4, in, y+h*lid, in, y+h*lid, x+toward*w*0.3, y-h*0.42, x-toward*w*0.3, y-h*0.38)
	p.canvas.Inked(white.Map(p.warp), 0.55, paint.White)
	p.within(white, func() {
		at, r := x+w*0.15, min(w*0.36, h*0.38)*pupil
		p.fill(paint.Ellipse(at, y, r, h*0.46*pupil), p.glow.Shadow())
		p.fill(paint.Ellipse(at+0.2, y+0.3, r*0.66, h*0.33*pupil), paint.Ink)
		p.fill(paint.Circle(at-r*0.35, y+h*0.12, r*0.33), paint.White)
	})
	p.stroke(2.3, paint.Ink, out-toward*1.4, y+h*0.48, x, y+h*0.43, in+toward*0.4, y+h*lid)
}

func (p *pen) brow(x, y, w, thick, toward float64, mood Mood, c paint.Colour) {
	// How far the inner end drops.
	frown := [moodCount]float64{Calm: 1.3, blink: 1.3, Shout: 2.8, braced: 2.8, Hurt: -2, Out: -1.6, Happy: -0.4}[mood]
	p.stroke(thick, c, x-toward*w/2, y+frown*0.7, x, y+0.8, x+toward*w/2, y-frown)
}

// maskEye is a slit that glows.
func (p *pen) maskEye(x, y, w, toward float64, mood Mood) {
	in, out := x+toward*w/2, x-toward*w/2
	p.stroke(2.2, p.accent, out-toward, y+7.4, x, y+5.8, in-toward, y+2.6)
	if p.shutEye(x, y, w*0.75, toward, mood) {
		return
	}
	h := [moodCount]float64{Calm: 2.5, braced: 1.7, Shout: 3.6}[mood]
	slit := paint.Blob(out, y+3, out, y+3, x+toward*w*0.1, y+h*0.7, in, y-2.4, in, y-2.4, x-toward*w*0.15, y-h)
	p.canvas.Inked(slit.Map(p.warp), 1.3, p.glow)
	p.within(slit, func() { p.fill(paint.Ellipse(x+w*0.1, y, 1.1, 3.4), paint.Ink) })
}

// lampEye is a shadow on a lantern's glass.
func (p *pen) lampEye(x, y, r, toward float64, mood Mood) {
	if p.shutEye(x, y, r*2.3, toward, mood) {
		return
	}
	frown := [moodCount]float64{Calm: 0.5, braced: 2.4, Shout: 2.4}[mood]
	p.within(paint.Poly(x-toward*4, y+3.4+frown, x+toward*4, y+3.4-frown*1.4, x+toward*4, y-9, x-toward*4, y-9), func() {
		p.fill(paint.Ellipse(x, y+0.6, r, 5.8), paint.Ink)
		p.fill(paint.Circle(x+r*0.3, y+0.6, r*0.32), paint.White)
	})
}

func (p *pen) mouth(x, y float64, mood Mood) {
	at := func(shape paint.Path) paint.Path { return shape.Move(x, y) }
	gaping := func(shape paint.Path) {
		p.inked(at(shape), paint.Hex(0x5c1634))
		p.within(at(shape), func() {
			p.fill(at(paint.Ellipse(-1, -5, 4, 2.8)), paint.Coral)
			p.fill(at(paint.Rect(-7, 0.2, 14, 4)), paint.White)
		})
	}
	switch mood {
	case Shout:
		gaping(paint.Blob(-4.6, 1.6, 0, 2.2, 4.4, 1.6, 3.4, -3, 0, -4.8, -3.8, -3.2))
	case Happy:
		gaping(paint.Blob(-5.6, 2.2, -5.6, 2.2, 0, 1.4, 5, 2, 5, 2, 2.6, -2.8, -2, -3))
	case Hurt:
		gaping(paint.Blob(-4.6, -2.8, -3.4, 1, 1, 1.8, 4, 0, 3.6, -3, 0, -2.4))
	case braced:
		p.inked(at(paint.Blob(-4.8, 1, 0, 0.9, 4.2, 1, 3.8, -1.6, 0, -1.5, -4.6, -2)), paint.White)
		p.rule(0.6, paint.Ink, x-1.6, y+1, x-1.6, y-1.6)
	case Out:
		p.inked(at(paint.Ellipse(0, -0.4, 3, 1.8)), paint.Hex(0x5c1634))
		p.inked(at(paint.Capsule(0.4, -1.2, 1.6, 1, -4, 1.8)), paint.Coral)
	default:
		p.stroke(1.5, paint.Ink, x-5, y+1.2, x-1, y-0.5, x+3.8, y+0.1)
	}
}
