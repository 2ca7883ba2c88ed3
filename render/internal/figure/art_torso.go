package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

// The torso is drawn up from the waist. Its middle line is near x = 7, as it is
// turned toward the right, and the shoulders are at a height of 35.

func (p *pen) torso() {
	p.begin(-42, -16, 38, 62, p.build.onTorso)
	if p.look.Has(look.Satchel) {
		bag := paint.RoundRect(-12, -11, 24, 24, 4).Rotate(-0.25).Move(-20, 8)
		p.solid(bag, outline, p.leather(), 3)
		p.within(bag, func() {
			p.solid(paint.RoundRect(-16, 1, 30, 16, 4).Rotate(-0.25).Move(-20, 8), seam, p.leather().Mix(brass, 0.3), 2)
		})
		p.button(-24, 10, 1.8)
	}
	x := p.build.neck.X - 1
	p.solid(paint.Capsule(x, 36, 6.5, x, p.build.neck.Y+3, 5.2), outline, p.skin.Shadow(), 0)
	switch p.look.Top {
	case look.Bomber:
		p.bomber()
	case look.Tunic:
		p.tunic()
	case look.Overalls:
		p.overalls()
	case look.Coat:
		p.coat()
	case look.Thatch:
		p.thatch()
	case look.Motley:
		p.motley()
	}
	if p.look.Has(look.Sash) {
		sash := paint.Blob(-16, 9, -16, 9, 2, 7.5, 17, 9, 17, 9, 17.5, -2, 17.5, -2, 2, -4.5, -16.5, -2, -16.5, -2)
		p.solid(sash, 1.6, p.accent, 3)
		p.rule(1.5, p.trim, -15.5, 3.5, 2, 1.5, 16.5, 3.5)
		p.inked(paint.Circle(8, 2, 2.2), p.trim)
	}
	if p.look.Has(look.Satchel) {
		p.inked(paint.Curve(15, 41, 2, 24, -17, 11).To(-16, 7).Through(4, 20.5, 18, 38), p.leather())
		p.button(6, 26, 2.2)
	}
	if p.look.Has(look.Scarf) {
		y := p.build.neck.Y
		p.solid(paint.Blob(-14, y+3, -8, y+6, 4, y+3, 15, y+3, 17, y-4, 8, y-11, -5, y-9, -14, y-3), 1.8, p.accent, 3)
		p.crease(-10, y, -1, y-4.5, 12, y-4)
	}
}

// backShade is the side of the torso that is turned from the light.
func backShade() paint.Path {
	return paint.Curve(-7, 50, -10, 30, -6, 14, 4, 5, 26, 4).To(26, -20, -40, -20, -40, 50)
}

func (p *pen) bomber() {
	p.solid(paint.Blob(-13, 14, 15, 14, 14, 4, 15, -3, 0, -5, -14, -3, -12.5, 4), outline, p.skin, 4)
	p.crease(8, 3.5, 8.4, 2, 8, 0.5)
	p.canvas.Cel(paint.Blob(-15, 0, -15, 0, 1, -1.6, 16, 0, 16, 0, 16.5, -5, 16.5, -5, 1, -7, -15.5, -5, -15.5, -5).Map(p.warp), 1.5, p.legs, 1, 1.5)
	jacket := paint.Blob(-8, 44, -19, 39, -22.5, 27, -20, 13, -15, 8, 2, 7, 17, 8, 21.5, 15, 22.5, 27, 19, 38, 10, 44)
	p.solid(jacket, outline, p.top, 0)
	p.within(jacket, func() {
		p.stroke(2.4, p.top.Light(), 16, 39, 20.4, 28, 19.6, 15)
		p.solid(paint.Blob(-30, 12.5, -30, 12.5, 2, 11.5, 30, 13, 30, 13, 30, 0, -30, 0), seam, p.legs, 0)
		vest := paint.Blob(1, 46, 1, 46, 3, 28, 2.5, 4, 2.5, 4, 14.5, 4, 14.5, 4, 16.5, 26, 11, 46, 11, 46)
		p.solid(vest, 1.3, p.trim, 2.6)
		p.stroke(1.1, p.trim.Shadow(), 5, 23, 10, 21, 16, 23)
		p.crease(-12, 21, -8, 18.5, -4, 14.5)
		p.shadow(backShade().Move(-1, 4))
	})
	p.solid(paint.Blob(-11, 47, -4, 45, 3, 36, 3, 36, -6, 37.5, -13, 41), 1.3, p.legs, 1.5)
}

func (p *pen) tunic() {
	body := paint.Blob(-7, 44, -18, 38, -19, 26, -14.5, 10, -17, -3, -21, -13, -21, -13, -4, -14, 7, -6, 7, -6, 13, -13, 20, -11, 20, -11, 16, -1, 15.5, 10, 20.5, 25, 17, 38, 9, 44)
	p.solid(body, outline, p.top, 0)
	p.within(body, func() {
		p.stroke(2.2, p.top.Light(), 15, 38, 18.4, 26, 14.5, 13)
		p.inked(paint.Poly(-4, 46, 12, 46, 7, 29), p.legs)
		p.inked(paint.Curve(-7, 45, 0, 34, 7, 27).To(9, 30).Through(3, 37, -2, 46), p.trim)
		p.inked(paint.Curve(10, 46, 7, 30, -5, 9).To(0, 8).Through(11, 28, 15, 44), p.trim)
		p.rule(2, p.trim, -22, -11.5, -5, -12.5, 7, -4.5, 7, -4.5, 13, -11.5, 21, -9.5)
		p.shadow(backShade())
	})
}

func (p *pen) overalls() {
	body := paint.Blob(-4, 47, -16, 43, -21.5, 32, -19.5, 16, -17, 2, -13, -5, 2, -7, 15, -4, 20.5, 6, 21, 18, 20.5, 30, 17, 40, 9, 46)
	p.solid(body, outline, p.top, 0)
	p.within(body, func() {
		for y := 17.0; y < 48; y += 5.6 {
			p.rule(2.0*p.build.back, p.accent, -24, y+2, 0, y-1, 24, y+1)
		}
		bib := paint.Line(-30, -12, -30, 10).Through(-12, 10, -5, 15, -3, 27).To(17, 27).Through(19, 17, 26, 12).To(26, -12)
		p.inked(paint.Join(paint.Poly(-3, 26, 1.6, 26, -4, 50, -10, 50), paint.Poly(13, 26, 17, 26, 17, 50, 13, 50)), p.legs)
		p.inked(bib, p.legs)
		p.inked(paint.Blob(2, 21, 2, 21, 13.5, 21, 13.5, 21, 13, 13, 8, 11, 2.6, 13), p.legs.Mix(p.trim, 0.18))
		p.crease(2, 18.5, 8, 18.2, 13.5, 18.5)
		p.crease(-6, 3, 6, 0.5, 17, 3.5)
		p.stroke(2.4, p.legs.Light(), 18.6, 15, 18.8, 7, 15, -1)
		p.shadow(backShade().Move(0, -5))
	})
	p.button(-0.6, 25, 2.6)
	p.button(14.8, 25, 2.4)
}

func (p *pen) coat() {
	body := paint.Blob(-8, 44, -20, 40, -20, 27, -15, 10, -16, -4, -16, -4, 1, -6, 16.5, -4, 16.5, -4, 16, 10, 21, 27, 19, 39, 10, 44)
	p.solid(body, outline, p.top, 0)
	p.within(body, func() {
		p.stroke(2.2, p.top.Light(), 17, 38, 18.8, 27, 14.5, 12)
		p.crease(-1, 38, -1.5, 22, 0, 4)
		p.inked(paint.Poly(-20, 4.5, 20, 4.5, 20, -1.5, -20, -1.5), p.legs)
		p.shadow(backShade())
	})
	p.solid(paint.RoundRect(3, -2.4, 9, 7.8, 1.5), seam, brass, 1.2)
	for y := 12.0; y < 30; y += 8 {
		p.button(2.6, y, 1.6)
		p.button(10+y*0.12, y, 1.5)
	}
	p.solid(paint.Blob(-16, 54, -16, 54, -3, 48, 7, 35, 7, 35, -4, 37, -11, 42), 1.6, p.trim, 2.4)
	p.solid(paint.Blob(19, 52, 19, 52, 12, 47, 7, 35, 7, 35, 14, 38, 17, 43), 1.6, p.trim, 1.6)
}

// thatch is a rain cape of reeds, in three tiers, over a belt of rope.
func (p *pen) thatch() {
	p.solid(paint.Blob(-14, 20, 16, 20, 15.5, -5, 15.5, -5, 0, -7, -15, -5, -15, -5), outline, p.legs, 3)
	p.inked(paint.RoundRect(-16, -2, 33, 5, 2.4), p.accent)
	for _, tier := range [][3]float64{{30, 4, 24}, {38, 16, 28}, {47, 28, 25}} {
		top, hem, half := tier[0], tier[1], tier[2]
		shape := paint.Curve(half-1, hem+2, half*0.7, top-5, 2, top, -half*0.75, top-5, -half-3, hem+1)
		for tooth := 1.0; tooth < 12; tooth++ {
			shape = shape.To(-half-3+tooth*(2*half+2)/12, hem+3*math.Cos(tooth*math.Pi)-2)
		}
		p.solid(shape.Close(), 1.6, p.top, 3)
		for x := -half + 7; x < half-3; x += 8 {
			p.stroke(1.1, p.top.Shadow(), x*0.8, hem+12, x, hem+2)
		}
	}
	p.inked(paint.Circle(8, 39, 2.6), p.accent)
}

// motley is a harlequin's doublet, with a ruff.
func (p *pen) motley() {
	body := paint.Blob(-7, 44, -18, 38, -19, 26, -13.5, 9, -18, -2, -25, -12, -25, -12, -9, -7, -3, -14, -3, -14, 5, -7, 13, -14, 13, -14, 16, -7, 23, -10, 23, -10, 16.5, -1, 14.5, 9, 21, 25, 17, 38, 9, 44)
	p.solid(body, outline, p.top, 0)
	p.within(body, func() {
		for y := -9.0; y < 44; y += 17 {
			for x := -19.0; x < 26; x += 13 {
				p.fill(paint.Poly(x, y+8.5, x+6.5, y, x, y-8.5, x-6.5, y), p.accent)
			}
		}
		p.inked(paint.Rect(-20, 3, 40, 5.6), p.legs)
		p.shadow(backShade())
	})
	p.button(6, 5.8, 2.6)
	p.solid(paint.Star(0, 0, 15.5, 20, 11).Scale(1, 0.42).Move(2, 42), 1.5, p.trim, 1.6)
}

// pelvis joins the thighs to the torso, and is drawn from between the hips.
func (p *pen) pelvis() {
	w, r := p.build.waist, p.thighBone().root
	p.begin(-30*w, -r-2, 30*w, 16, sized(1))
	shape := paint.Blob(-13*w, 11, 0, 13, 14*w, 11, 6*w+r*0.9, 0, 6*w, -r*0.8, -4*w, -r*0.9, -6*w-r*0.95, -1)
	// Only the seat is inked, so that the front melts into the far thigh.
	p.within(paint.Rect(-40*w, -30, 42*w, 60), func() { p.canvas.Grow(shape, outline, paint.Ink) })
	p.fill(shape, p.legs)
	p.within(paint.Circle(6*w+r*0.4, -r, r*1.9), func() { p.canvas.Wash(farShade) })
}
