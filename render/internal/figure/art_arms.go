package figure

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

// sleeve is how much the top adds to the radius of an elbow.
func (p *pen) sleeve() float64 {
	switch p.look.Top {
	case look.Bomber:
		return 1.8
	case look.Coat:
		return 0.6
	}
	return 0
}

func (p *pen) upperArmBone() bone {
	return puffed(p.build.upperArm, p.sleeve()*0.8, p.sleeve()*1.3, p.sleeve())
}

func (p *pen) upperArm() {
	b := p.upperArmBone()
	l, shape := b.length, outlineOf(b, 0.45)
	switch p.look.Top {
	case look.Bomber:
		p.segment(b, shape, p.top, func() {
			p.inked(paint.Circle(l*0.3, 0.8, b.root*0.46), p.trim)
			p.fill(paint.Poly(-3, 1.6, 0.4, -1.8, 0.4, 0.2, 3, -1.6, -0.4, 1.8, -0.4, -0.2).Scale(b.root/8, b.root/8).Move(l*0.3, 0.8), p.accent)
			p.crease(l*0.62, b.belly, l*0.72, b.belly*0.5, l*0.7, 0)
		})
	case look.Tunic:
		p.segment(b, shape, p.skin, func() {
			p.band(l*0.5, l*0.62, p.accent)
			p.band(-b.root*2, l*0.14, p.top)
		})
	case look.Overalls:
		p.segment(b, shape, p.skin, func() {
			p.band(-b.root*2, l*0.45, p.top)
			p.stripes(-b.root, l*0.4, b.root*0.56)
		})
		p.cuff(l*0.36, b.belly+1, l*0.54, b.belly+0.6, p.top)
	case look.Thatch:
		p.segment(b, shape, p.skin, func() { p.band(-b.root*2, l*0.3, p.top) })
	case look.Motley:
		p.segment(b, shape, p.legs, func() {})
		puff := paint.Ellipse(l*0.14, 0, b.root+3, b.root+2.4)
		p.solid(puff, 1.6, p.top, 2)
		p.within(puff, func() { p.rule(3, p.accent, -b.root, 0, l, 0) })
	case look.Coat:
		p.segment(b, shape, p.top, func() { p.crease(l*0.75, b.belly, l*0.84, b.belly*0.3, l*0.82, -1) })
		r := b.root + 2.5
		for i := -2.0; i <= 2; i++ {
			p.canvas.Inked(paint.Capsule(2, i*r*0.38, 1.2, 9, i*r*0.42, 1.3), seam, p.accent.Shadow())
		}
		p.canvas.Cel(paint.Blob(3, r, 3, r, 4, 0, 3, -r, 3, -r, -4, -r*0.8, -b.root-1, 0, -4, r*0.8), 1.6, p.accent, -1, 2.5)
	}
}

// stripes paints a sailor's stripes across a sleeve.
func (p *pen) stripes(from, to, pitch float64) {
	for x := from + pitch/2; x < to; x += pitch {
		p.rule(pitch*0.36, p.accent, x-3, 26, x+1, 0, x-3, -26)
	}
}

func (p *pen) forearm() {
	b := puffed(p.build.forearm, p.sleeve(), p.sleeve()*0.5, 0)
	l, shape := b.length, outlineOf(b, 0.42)
	cloth := p.skin
	switch p.look.Top {
	case look.Coat:
		cloth = p.top
	case look.Motley:
		cloth = p.legs
	}
	p.segment(b, shape, cloth, func() {
		p.wrist(b)
		if p.look.Top == look.Bomber {
			p.band(-b.root*2, l*0.3, p.top)
		}
	})
	p.hinge()
	switch p.look.Top {
	case look.Bomber:
		p.cuff(l*0.24, b.belly+1.2, l*0.42, b.belly+0.4, p.legs)
	case look.Coat:
		p.cuff(l*0.6, b.belly+3, l*0.92, b.tip+2.2, p.trim)
		p.button(l*0.76, 0.5, 1.5)
	}
}

// wrist paints what the hands' covering puts on a forearm.
func (p *pen) wrist(b bone) {
	l := b.length
	switch p.look.Hands {
	case look.Taped:
		p.band(l*0.62, l*2, p.trim)
		p.stroke(0.9, p.trim.Shadow(), l*0.7, b.belly, l*0.86, -b.belly)
		p.stroke(0.9, p.trim.Shadow(), l*0.96, b.belly, l*0.8, -b.belly)
	case look.Claws:
		p.band(l*0.28, l*2, p.legs)
		for _, x := range []float64{0.45, 0.68} {
			p.rule(1.2, p.accent, l*x, b.belly, l*(x+0.16), -b.belly)
			p.rule(1.2, p.accent, l*(x+0.16), b.belly, l*x, -b.belly)
		}
	case look.Bare:
		if p.look.Top == look.Coat {
			return
		}
		// An anchor.
		x, r, blue := l*0.5, b.belly*0.42, p.skin.Mix(paint.Hex(0x27407c), 0.72)
		p.rule(r*0.24, blue, x-r, 1, x+r, 1)
		p.rule(r*0.24, blue, x-r*0.5, 1+r*0.45, x-r*0.5, 1-r*0.45)
		p.rule(r*0.24, blue, x+r*0.35, 1+r*0.8, x+r*0.85, 1+r*0.5, x+r*1.05, 1, x+r*0.85, 1-r*0.5, x+r*0.35, 1-r*0.8)
		p.fill(paint.Circle(x-r*1.1, 1, r*0.27), blue)
	case look.Gloves:
		p.band(l*0.55, l*2, p.trim)
		p.rule(1.6, p.accent, l*0.64, b.belly, l*0.64, -b.belly)
	case look.Metal:
		p.band(l*0.8, l*2, p.skin.Shadow())
	}
}

func (p *pen) fingers() paint.Colour {
	if p.look.Hands == look.Gloves {
		return p.trim
	}
	return p.skin
}

// gloved paints a hand's shape, with no ink where it meets the wrist.
func (p *pen) gloved(shape paint.Path, details func()) {
	p.begin(-8, -17, 33, 20, sized(p.build.hand))
	c := p.fingers()
	if p.look.Hands == look.Claws {
		c = p.legs
	}
	p.within(paint.Poly(1, 0, -7, 30, 40, 30, 40, -30, -7, -30), func() { p.canvas.Grow(shape.Map(p.warp), outline, paint.Ink) })
	p.fill(shape, c)
	p.within(shape, func() {
		switch p.look.Hands {
		case look.Taped:
			p.inked(paint.Blob(-9, 14, -9, 14, 11, 14, 11, 14, 12.5, 0, 11, -14, 11, -14, -9, -14, -9, -14), p.trim)
			p.stroke(0.9, p.trim.Shadow(), 2, 9, 7, -9)
			p.stroke(0.9, p.trim.Shadow(), 8, 9, 2, -9)
		case look.Claws:
			p.inked(paint.Rect(13, -20, 30, 40), p.skin)
		case look.Metal:
			p.crease(11, 11, 12.5, 0, 11, -11)
			p.inked(paint.Circle(5, -1.5, 2), p.glow)
		}
		details()
		p.shadow(paint.Curve(-9, -2.4, 3, -3.6, 14, -5.5, 24, -4).To(34, -20, -9, -20))
	})
}

func (p *pen) fist() {
	shape := paint.Join(
		paint.Blob(-2.5, 0, -0.5, 5.4, 5, 8.8, 13, 10, 17, 8, 17, -7, 12, -9.6, 5, -8.6, -0.5, -5.4),
		paint.Circle(16.2, 6.4, 3.6), paint.Circle(17.4, 1.8, 3.6), paint.Circle(17.1, -2.6, 3.5), paint.Circle(15.6, -6.4, 3.2),
	)
	p.gloved(shape, func() {
		p.crease(14, 3.9, 17.5, 4, 21.5, 4.4)
		p.crease(14, -0.4, 17.5, -0.5, 22, -0.4)
		p.crease(13.5, -4.4, 16.5, -4.7, 21, -5)
	})
	p.canvas.Cel(paint.Blob(3.5, 7, 7, 10.2, 12.5, 9.4, 14.6, 4, 13, 1.2, 10.4, 2.6, 9, 5).Map(p.warp), seam, p.fingers(), 0.4, 1.2)
}

func (p *pen) openHand() {
	fingers := [][6]float64{{11, 5, 18, 8.6, 24, 8.6}, {12, 1.5, 20, 2.6, 26, 1.4}, {12, -2, 19.5, -3.4, 24.6, -5.4}, {10, -5, 15.5, -8.4, 19.5, -11}, {4, 4, 7, 10.5, 11.5, 14}}
	shape := paint.Blob(-2.5, 0, -0.5, 5.4, 6, 7.6, 13, 7, 15, 0, 12.5, -7, 6, -7.6, -0.5, -5.4)
	for _, f := range fingers {
		tip := 2.3
		if p.look.Hands == look.Claws {
			tip, f[4], f[5] = 0.5, lerp(f[2], f[4], 1.7), lerp(f[3], f[5], 1.7)
		}
		shape = paint.Join(shape, paint.Capsule(f[0], f[1], 2.9, f[2], f[3], 2.6), paint.Capsule(f[2], f[3], 2.6, f[4], f[5], tip))
	}
	p.gloved(shape, func() {
		p.crease(14.5, 4.2, 18, 5.2, 22, 5.4)
		p.crease(15, -0.4, 19, -0.4, 23, -1.6)
		p.crease(13.5, -4.6, 16.5, -5.8, 20, -7.4)
	})
}
