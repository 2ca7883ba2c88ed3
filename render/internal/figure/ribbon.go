package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/game/look"
)

const (
	maxRibbons = 5
	maxLinks   = 10

	sharpestBend = 32 // between two links, in degrees
)

// ribbon is cloth or hair that trails: a chain of links, each with a sprite.
type ribbon struct {
	kind    ribbonKind
	anchor  vec       // on the bone that its kind hangs from
	launch  float64   // the way that it leaves that bone, in degrees
	stiff   float64   // how many links keep to that way
	lift    float64   // how far the breeze holds it up; 1 is halfway to level
	flutter float64   // in degrees
	link    float64   // the length of each
	radii   []float64 // at each joint, and at both ends
}

type ribbonKind uint8

const (
	coatTail ribbonKind = iota
	sashEnd
	scarfEnd
	ponytail
	cape
)

func (r *ribbon) links() int { return len(r.radii) - 1 }

// wornRibbons returns the fighter's ribbons, back to front.
func (f *Figure) wornRibbons() []ribbon {
	b := &f.build
	var worn []ribbon
	if f.look.Has(look.Cape) {
		w := math.Sqrt(b.chest)
		worn = append(worn, ribbon{cape, b.onTorso(xy(-13, 36)), -125, 1.5, 0.45, 8, b.leg() * 0.27, []float64{9 * w, 13 * w, 16 * w, 18 * w, 20 * w, 21 * w}})
	}
	if f.look.Top == look.Coat {
		w := math.Sqrt(b.waist)
		worn = append(worn, ribbon{coatTail, xy(-3, 6), -108, 1, 0.5, 7, b.leg() * 0.18, []float64{10 * w, 12 * w, 13.5 * w, 15 * w, 16 * w}})
	}
	if f.look.Has(look.Sash) {
		worn = append(worn, ribbon{sashEnd, b.onTorso(xy(-14, 3)), -160, 1.5, 0.6, 16, 10, []float64{2.5, 3.5, 4.2, 4.6, 4.8}})
	}
	if f.look.Has(look.Scarf) {
		worn = append(worn, ribbon{scarfEnd, b.onTorso(b.neck.Add(xy(-9, -2))), 172, 3, 1.7, 20, 9, []float64{4, 4.6, 5.1, 5.5, 5.9, 6.2, 6.5, 6.8, 7.1, 7.4, 7.7}})
	}
	if f.look.Hair == look.Ponytail {
		worn = append(worn, ribbon{ponytail, xy(-12, 33).Mul(b.head), 135, 4, 0.8, 24, 10, []float64{3.5, 6.4, 8, 8.6, 8.4, 7.7, 6.7, 5.5, 4.1, 2.5, 0.3}})
	}
	return worn
}

// trail moves each ribbon's joints toward where the breeze and the fighter's
// speed would hold them. The far end is slowest to follow, so it traces the path
// that the body took. Joints are kept relative to Pos and left behind by Vel,
// so that neither a rollback's correction nor slow motion shakes them.
func (f *Figure) trail(cloth *[maxRibbons][maxLinks + 1]vec, s *skeleton, c *cue, elapsed float64) {
	stage := f.onStage(c)
	floor, travelled := -c.altitude(), point(c.Vel).Mul(elapsed)
	gust := between(c.vel.Len(), 0, 10)
	for i := range f.ribbons {
		r, joints := &f.ribbons[i], &cloth[i]
		bone := [...]*affine{coatTail: &s.pelvis, sashEnd: &s.torso, scarfEnd: &s.torso, ponytail: &s.head, cape: &s.torso}[r.kind]
		rest := bone.Apply(r.anchor)
		launch := bone.Apply(r.anchor.Add(polar(1, r.launch))).Sub(rest)
		flow := polar(1, bearing(xy(-r.lift, -1).Sub(c.vel.Mul(0.15))))
		joints[0] = stage.Apply(rest)
		for n := 1; n <= r.links(); n++ {
			along := float64(n) / float64(r.links())
			way := bearing(launch.Lerp(flow, smooth(between(float64(n-1), 0, r.stiff))))
			way += r.flutter * (0.3 + along) * lerp(wave(c.clock-float64(n)*r.link*0.75, 64), wave(c.clock-float64(n)*r.link*0.2, 14), gust*0.7)
			rest = rest.Add(polar(r.link, way))
			at := stage.Apply(rest)
			if elapsed < forever {
				at = at.Lerp(joints[n].Sub(travelled), math.Exp(-elapsed*lerp(1.3, 0.3, math.Sqrt(along))))
			}
			at.Y = max(at.Y, floor+r.radii[n]*f.scale*0.8)
			way = bearing(at.Sub(joints[n-1]))
			if n > 1 && at.Y > floor+2*r.radii[n]*f.scale { // it curls, and never kinks
				before := bearing(joints[n-1].Sub(joints[n-2]))
				way = before + clamp(math.Remainder(way-before, 360), -sharpestBend, sharpestBend)
			}
			joints[n] = joints[n-1].Add(polar(r.link*f.scale, way))
		}
	}
}

// onStage takes the art's units to the stage's, about the fighter's Pos.
func (f *Figure) onStage(c *cue) affine {
	return scaling(f.scale*c.facing, f.scale)
}
