package figure

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

// slack is how much the trousers add to the radius of a knee.
func (p *pen) slack() float64 {
	return map[look.Legs]float64{look.Joggers: 0.6, look.Baggy: 4, look.Denim: 0.8, look.Struts: -0.6, look.Rolled: 2}[p.look.Legs]
}

func (p *pen) thighBone() bone { return puffed(p.build.thigh, p.slack()*0.2, p.slack()*0.9, p.slack()) }

func (p *pen) thigh() {
	b := p.thighBone()
	l := b.length
	p.segment(b, outlineOf(b, 0.4), p.legs, func() {
		switch p.look.Legs {
		case look.Joggers:
			p.stroke(3.6, p.trim, -4, -1, l*0.35, -0.6, l*0.74, -0.6)
			p.stroke(2, p.accent, -2, 3, l*0.3, 3.4, l*0.62, 2.6)
			p.crease(l*0.7, -b.belly, l*0.78, -b.belly*0.55, l*0.9, -b.tip*0.35)
		case look.Tights:
			p.hoops(l)
		case look.Baggy, look.Rolled:
			p.crease(l*0.2, 2, l*0.5, b.belly*0.42, l*0.85, b.tip*0.5)
			p.crease(l*0.35, -3, l*0.6, -b.belly*0.3, l*0.9, -b.tip*0.3)
		case look.Denim:
			p.inked(paint.RoundRect(l*0.2, -b.belly*0.5, l*0.45, b.belly*0.8, 2), p.legs.Mix(p.trim, 0.18))
			p.crease(l*0.32, -b.belly*0.5, l*0.32, b.belly*0.3)
		case look.Struts:
			p.rule(1, p.legs.Light(), 0, 0, l, 0)
		}
	})
}

func (p *pen) shin() {
	b := puffed(p.build.shin, p.slack(), p.slack(), 0)
	b.length -= b.tip * 0.7 // so that the tip stops at the shoe's mouth
	l, shape := b.length, outlineOf(b, 0.3)
	switch p.look.Legs {
	case look.Joggers:
		p.segment(b, shape, p.legs, func() {
			p.crease(l*0.55, b.belly, l*0.66, b.belly*0.45, l*0.64, 2)
			p.band(l*0.8, l*2, p.skin)
		})
		p.cuff(l*0.7, b.tip+2.2, l*0.82, b.tip+1.2, p.legs)
	case look.Baggy:
		r, thin := b.root, b.tip
		shape = paint.Join(paint.Circle(0, 0, r), paint.Capsule(l*0.4, 0, thin+1.6, l, 0, thin),
			paint.Blob(0, r, l*0.28, r*1.02, l*0.47, thin+1.6, l*0.47, -thin-1.6, l*0.3, -r*1.1, 0, -r))
		p.segment(b, shape, p.legs, func() {
			p.crease(l*0.12, r*0.45, l*0.32, r*0.4, l*0.46, 1.5)
			p.band(l*0.48, l*2, p.trim)
			for x := 0.56; x < 1; x += 0.15 {
				p.stroke(1.2, p.accent, l*x, 8, l*(x+0.14), -8)
			}
		})
	case look.Denim:
		p.segment(b, shape, p.legs, func() { p.crease(l*0.2, -b.belly, l*0.34, -b.belly*0.4, l*0.3, 2) })
	case look.Tights:
		p.segment(b, shape, p.legs, func() { p.hoops(l) })
	case look.Rolled:
		p.segment(b, outlineOf(puffed(b, 0, -2.4, 0), 0.3), p.skin, func() { p.band(-b.root*2, l*0.1, p.legs) })
		p.cuff(l*0.06, b.root+1, l*0.2, b.root+0.4, p.legs.Mix(p.trim, 0.4))
	case look.Struts:
		p.segment(b, shape, p.legs, func() { p.band(l*0.3, l*0.36, p.skin) })
	}
	p.hinge()
	if p.look.Legs == look.Struts {
		p.solid(paint.Circle(0, 0, b.root+0.8), 1.5, p.skin, 2)
		p.inked(paint.Circle(0, 0, b.root*0.25), p.skin.Shadow())
	}
	p.ankle(b)
}

// hoops paints stripes round a stocking of some length.
func (p *pen) hoops(length float64) {
	for x := 0.22; x < 0.9; x += 0.21 {
		p.rule(length*0.09, p.legs.Mix(p.trim, 0.8), length*x-2, 16, length*x+1, 0, length*x-2, -16)
	}
}

// ankle paints what the footwear puts on a shin.
func (p *pen) ankle(b bone) {
	l := b.length
	switch p.look.Feet {
	case look.Sneakers:
		p.cuff(l*0.93, b.tip+2.4, l+b.tip*0.8, b.tip+1.8, p.accent)
	case look.Boots:
		p.cuff(l*0.8, b.tip+1, l+b.tip*0.8, b.tip+0.6, p.leather())
	case look.Spats:
		p.cuff(l*0.74, b.tip+1.8, l+b.tip, b.tip+1.6, p.trim)
		p.button(l*0.84, 0, 1.1)
		p.button(l*0.97, 0, 1.1)
	}
	if p.look.Legs == look.Denim {
		p.cuff(l*0.62, b.belly+1.4, l*0.88, b.belly+1, p.legs.Mix(p.trim, 0.5))
	}
}

func (p *pen) leather() paint.Colour { return paint.Hex(0x7a4630) }

// foot is drawn from the ankle, with the toes along +x.
func (p *pen) foot() {
	p.begin(-12, -11, 31, 9, sized(p.build.foot))
	switch p.look.Feet {
	case look.Sneakers:
		shoe := paint.Blob(-6, 5, 4, 6, 9, 1, 17, -1, 23, -4, 23.5, -9, 23.5, -9, -9, -9, -9, -9, -9, -2)
		p.solid(shoe, outline, p.accent, 2)
		p.within(shoe, func() {
			p.inked(paint.Circle(23, -8, 7.5), p.trim)
			p.rule(1.5, p.trim, 5.5, 0, 8, 3)
			p.rule(1.5, p.trim, 9, -2, 11.5, 1)
		})
		p.canvas.Cel(paint.RoundRect(-9.6, -9.6, 34, 3.6, 1.6).Map(p.warp), 1.3, p.trim, 0, 1.2)
	case look.Tabi:
		shoe := paint.Blob(-4.5, 4, 4, 4, 8, -1, 16, -3, 23, -5.6, 22, -9.4, 8, -9.2, -4, -9.4, -7.4, -5.6)
		p.solid(shoe, outline, p.top, 2)
		p.within(shoe, func() {
			p.inked(paint.Rect(-9, -12, 34, 3.6), p.accent)
			p.crease(15, -6, 19, -6.4, 23, -7.6)
		})
	case look.Boots:
		shoe := paint.Blob(-7, 6, 6, 6, 9, 1.5, 17, 2, 23, -2, 23.5, -9, 23.5, -9, -9, -9, -9, -9, -9, -1)
		p.solid(shoe, outline, p.leather(), 2.6)
		p.within(shoe, func() { p.solid(paint.Circle(22, -6, 9), seam, p.leather().Mix(brass, 0.45), 1.5) })
		p.inked(paint.Poly(-9.6, -6, 24.4, -6, 24.4, -9.8, 4, -9.8, 3, -8.2, 0, -8.2, -1, -9.8, -9.6, -9.8), paint.Dusk)
	case look.Clogs:
		p.inked(paint.Join(paint.Rect(-5, -9.8, 5, 5), paint.Rect(13, -9.8, 5, 5)), p.leather().Shadow())
		p.solid(paint.Blob(-4.5, 5, 4, 5, 8, 1.6, 16, 0, 22, -1.6, 21, -4.4, 8, -4.4, -4, -4.4, -7, -1), 1.7, p.skin, 1.4)
		p.solid(paint.RoundRect(-9, -6.4, 33, 3.4, 1.2), 1.4, p.leather().Mix(brass, 0.5), 1)
		p.rule(2.4, p.accent, 4, -3, 9, 1.6, 15, -3)
	case look.Spats:
		shoe := paint.Blob(-5, 4, 4, 4, 9, -2, 19, -3.6, 29, -3.6, 29, -3.6, 22, -9.2, 6, -8.6, 2, -7.4, 2, -7.4, 1, -9.4, 1, -9.4, -6.5, -9.4, -6.5, -9.4, -7, -3)
		p.solid(shoe, outline, p.legs, 2)
		p.within(shoe, func() { p.solid(paint.Blob(-9, 8, 9, 8, 12, -3, 6, -6, -9, -5), seam, p.trim, 1.5) })
	}
}
