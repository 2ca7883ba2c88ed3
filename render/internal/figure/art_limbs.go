package figure

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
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

// hinge removes the root of a piece that hangs from another. The round tip of
// that one fills the joint, so its shading runs on unbroken.
func (p *pen) hinge() { p.canvas.Erase(paint.Rect(-101, -100, 100, 200)) }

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
