package figure

import (
	"github.com/backstep-game/backstep/internal/look"
	"github.com/backstep-game/backstep/internal/paint"
)

// A limb's segment is drawn along +x from its joint. Its +y side is the front of
// a hanging limb and the top of a raised one, so that is the lit side.

// outlineOf returns a segment's shape, which swells most at a share of its length.
func outlineOf(b bone, swell float64) paint.Path {
	l := b.length
	return paint.Join(
		paint.Circle(0, 0, b.root), paint.Circle(l, 0, b.tip),
		paint.Curve(0, b.root, l*swell, b.belly*0.97, l, b.tip).To(l, -b.tip).Through(l*swell*0.9, -b.belly*1.06, 0, -b.root),
	)
}

// segment paints a piece of a limb, with whatever wear adds on top and then one
// shadow over both. The root has no ink, so it melts into the piece before,
// whose round tip outlines the joint at any angle.
func (p *pen) segment(b bone, shape paint.Path, c paint.Colour, wear func()) {
	l, r := b.length, max(b.root, b.belly, b.tip)+8
	p.begin(-r, -r, l+r, r, sized(1))
	p.within(paint.Poly(1.5, 0, -b.root*0.35, r*1.5, l+r, r*1.5, l+r, -r*1.5, -b.root*0.35, -r*1.5), func() {
		p.canvas.Grow(shape, outline, paint.Ink)
	})
	p.fill(shape, c)
	p.within(shape, func() {
		p.stroke(b.belly*0.24, rim(c), l*0.02, b.root*0.72, l*0.42, b.belly*0.74, l*0.92, b.tip*0.7)
		wear()
		p.shadow(paint.Curve(-r, -b.root*0.5, 0, -b.root*0.42, l*0.45, -b.belly*0.36, l, -b.tip*0.42, l+r, -b.tip*0.5).To(l+r, -r, -r, -r))
	})
}

// rim is the light along a limb's edge. On dark cloth a pale one looks wet.
func rim(c paint.Colour) paint.Colour {
	brighter := func(v uint8) uint8 { return uint8(min(float64(v)*1.25+26, 255)) }
	return paint.Colour{R: brighter(c.R), G: brighter(c.G), B: brighter(c.B), A: c.A}
}

// socket is the ink round the root of a near limb. It goes behind the body, so
// it shows only where the limb stands out from it.
func (p *pen) socket(b bone) {
	p.begin(-b.root, -b.root, b.root, b.root, sized(1))
	p.canvas.Grow(paint.Circle(0, 0, b.root), outline, paint.Ink)
}

// band paints across a segment from one x to another, with bowed, inked edges.
func (p *pen) band(from, to float64, c paint.Colour) {
	const r = 26
	p.inked(paint.Curve(from-3, r, from+1, 0, from-3, -r).To(to-3, -r).Through(to+1, 0, to-3, r), c)
}

// cuff paints a ring that stands out from a segment, from one x and radius to another.
func (p *pen) cuff(x0, r0, x1, r1 float64, c paint.Colour) {
	shape := paint.Blob(x0, r0, x0, r0, x1, r1, x1, r1, x1+1.4, 0, x1, -r1, x1, -r1, x0, -r0, x0, -r0, x0+0.6, 0)
	p.canvas.Cel(shape, 1.6, c, 0, r0*0.55)
}

func puffed(b bone, root, belly, tip float64) bone {
	return bone{b.length, b.root + root, b.belly + belly, b.tip + tip}
}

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
	if p.look.Top == look.Coat {
		cloth = p.top
	}
	p.segment(b, shape, cloth, func() {
		p.wrist(b)
		if p.look.Top == look.Bomber {
			p.band(-b.root*2, l*0.3, p.top)
		}
	})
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
	case look.Metal:
		p.band(l*0.8, l*2, p.skin.Shadow())
	}
}

// gloved paints a hand's shape, with no ink where it meets the wrist.
func (p *pen) gloved(shape paint.Path, details func()) {
	p.begin(-8, -17, 33, 20, sized(p.build.hand))
	c := p.skin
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
	p.canvas.Cel(paint.Blob(3.5, 7, 7, 10.2, 12.5, 9.4, 14.6, 4, 13, 1.2, 10.4, 2.6, 9, 5).Map(p.warp), seam, p.skin, 0.4, 1.2)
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

// slack is how much the trousers add to the radius of a knee.
func (p *pen) slack() float64 {
	return map[look.Legs]float64{look.Joggers: 0.6, look.Baggy: 4, look.Denim: 0.8, look.Struts: -0.6}[p.look.Legs]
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
		case look.Baggy:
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
			p.crease(-3, b.root*0.2, 1, b.root*0.5, 6, b.root*0.45)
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
	case look.Struts:
		p.segment(b, shape, p.legs, func() { p.band(l*0.3, l*0.36, p.skin) })
		p.solid(paint.Circle(0, 0, b.root+0.8), 1.5, p.skin, 2)
		p.inked(paint.Circle(0, 0, b.root*0.25), p.skin.Shadow())
	}
	p.ankle(b)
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
	case look.Spats:
		shoe := paint.Blob(-5, 4, 4, 4, 9, -2, 19, -3.6, 29, -3.6, 29, -3.6, 22, -9.2, 6, -8.6, 2, -7.4, 2, -7.4, 1, -9.4, 1, -9.4, -6.5, -9.4, -6.5, -9.4, -7, -3)
		p.solid(shoe, outline, p.legs, 2)
		p.within(shoe, func() { p.solid(paint.Blob(-9, 8, 9, 8, 12, -3, 6, -6, -9, -5), seam, p.trim, 1.5) })
	}
}

// skirtLength is how far a coat hangs below the waist, in legs.
const skirtLength = 0.7

// skirt is one side of a coat below the waist.
func (p *pen) skirt() {
	l, r := p.build.leg()*skirtLength, p.build.thigh.root+3
	p.begin(-r, -r*2, l+8, r*2, sized(1))
	if p.look.Top != look.Coat {
		return
	}
	shape := paint.Blob(-3, r*0.8, l*0.4, r*0.9, l-6, r*0.7, l-6, r*0.7, l+1, -r*0.4, l+3, -r*1.9, l+3, -r*1.9, l*0.4, -r*1.25, -3, -r*0.7)
	p.canvas.Cel(shape, outline, p.top, 0, r*0.6)
	p.within(shape, func() {
		p.rule(3.4, p.accent, -3, r*0.8, l*0.4, r*0.85, l-7, r*0.65, l-7, r*0.65, l, -r*0.4, l+2, -r*1.9)
		p.crease(l*0.3, -r*0.2, l*0.6, -r*0.42, l*0.88, -r*0.5)
	})
}

// link is one piece of a ribbon. As it points backward, its +y side is underneath.
func (p *pen) link(r *ribbon, n int) {
	l, r0, r1 := r.link, r.radii[n], r.radii[n+1]
	last := n == r.links()-1
	c := [...]paint.Colour{coatTail: p.top.Shadow(), sashEnd: p.accent, scarfEnd: p.accent, ponytail: p.hair}[r.kind]
	shape := paint.Capsule(0, 0, r0, l, 0, r1)
	if last && r.kind != ponytail {
		shape = paint.Join(paint.Circle(0, 0, r0), paint.Poly(0, r0, l+r0, r1, l+r0*0.3, 0, l+r0, -r1, 0, -r0))
	}
	size := max(r0, r1) + 1
	p.begin(-size, -size, l+size, size, sized(1))
	from := -1.0
	if n == 0 {
		from = -2 * size
	}
	p.within(paint.Rect(from, -2*size, l+4*size, 4*size), func() { p.canvas.Grow(shape, outline*0.9, paint.Ink) })
	p.fill(shape, c)
	p.within(shape, func() {
		along := func(share float64) paint.Path {
			return paint.Line(-size, lerp(r0, r1, -size/l)*share, l+size, lerp(r0, r1, 1+size/l)*share)
		}
		switch {
		case r.kind == ponytail:
			p.canvas.Stroke(along(-0.5), (r0+r1)*0.12, rim(c))
		case r.kind == scarfEnd && last:
			p.fill(paint.Join(paint.Rect(-1, -size, 2.6, 2*size), paint.Rect(4.4, -size, 2.6, 2*size)), p.trim)
		}
		p.shadow(along(0.3).To(l+size, size, -size, size))
	})
}
