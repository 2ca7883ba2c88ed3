package figure

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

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
	c := [...]paint.Colour{coatTail: p.top.Shadow(), sashEnd: p.accent, scarfEnd: p.accent, ponytail: p.hair, cape: p.accent}[r.kind]
	shape := paint.Capsule(0, 0, r0, l, 0, r1)
	if last && r.kind != ponytail {
		shape = paint.Join(paint.Circle(0, 0, r0), paint.Poly(0, r0, l+r0, r1, l+r0*0.3, 0, l+r0, -r1, 0, -r0))
	}
	size := max(r0, r1) + 1
	p.begin(-size, -size, l+size, size, sized(1))
	p.canvas.Inked(shape, outline*0.9, c)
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
	if n > 0 {
		p.hinge()
	}
}
