package figure

import "math"

// skeleton is where a pose puts each bone, in the art's units, facing right.
type skeleton struct {
	root                    affine // the roll, turn and squash that every bone has had
	pelvis, torso, head     affine
	upperArm, forearm, hand [2]affine
	thigh, shin, foot       [2]affine
}

func (f *Figure) solve(p *pose) skeleton {
	b := &f.build
	hip := f.fromLegs(p.hip)
	width := math.Cos(p.turn / radian)
	// A turning body never gets as thin as the paper that it is.
	width = math.Copysign(lerp(0.6, 1, math.Abs(width)), width)

	var s skeleton
	s.root = placing(hip.Mul(-1), 0).Then(placing(vec{}, -p.roll)).Then(scaling(width, 1)).Then(placing(hip, 0)).
		Then(scaling(1+p.squash*0.8, 1-p.squash))
	pelvis := placing(hip, -p.lean*lerp(0.45, 0.9, between(math.Abs(p.lean), 40, 80)))
	torso := placing(pelvis.Apply(xy(0, waistline)), -p.lean)
	s.pelvis, s.torso = pelvis.Then(s.root), torso.Then(s.root)
	s.head = placing(torso.Apply(b.onTorso(b.neck)), -p.nod).Then(s.root)
	for side, out := range [2]float64{1, -1} {
		shoulder := xy(out*lerp(12, -8, p.twist)-1, 35)
		f.solveArm(&s, p, side, torso.Apply(b.onTorso(shoulder)))
		f.solveLeg(&s, p, side, pelvis.Apply(xy(out*lerp(6, 1, p.twist)*b.waist, 0)))
	}
	return s
}

// fromLegs converts a pose's hip or foot to the art's units, and toLegs back.
func (f *Figure) fromLegs(v vec) vec { return v.Mul(f.build.leg()).Add(xy(0, sole*f.build.foot)) }
func (f *Figure) toLegs(v vec) vec   { return v.Sub(xy(0, sole*f.build.foot)).Mul(1 / f.build.leg()) }

func (f *Figure) solveArm(s *skeleton, p *pose, side int, shoulder vec) {
	b, a := &f.build, p.arms[side]
	hand := shoulder.Add(polar(max(a.reach, 0.2)*b.arm(), a.angle))
	if !p.striking || p.limb != leadHand+limb(side) {
		hand = p.offFloor(hand, 1.9*palm*b.hand)
	}
	elbow := p.offFloor(bend(shoulder, hand, b.upperArm.length, b.arm()-b.upperArm.length, -1), b.upperArm.tip)
	angle := bearing(hand.Sub(elbow))
	wrist := hand.Sub(polar(palm*b.hand, angle))
	if a.grip == flat {
		angle += 0.7 * clamp(math.Remainder(80-angle, 360), -30, 80)
	}
	s.upperArm[side] = spanning(shoulder, elbow, b.upperArm.length).Then(s.root)
	s.forearm[side] = spanning(elbow, wrist, b.forearm.length).Then(s.root)
	s.hand[side] = p.swelling(leadHand + limb(side)).Then(placing(wrist, angle)).Then(s.root)
}

func (f *Figure) solveLeg(s *skeleton, p *pose, side int, hip vec) {
	b, at := &f.build, p.feet[side]
	if p.aloft < 0.5 {
		at.Y = max(at.Y, 0)
	}
	ankle := f.fromLegs(at)
	// A planted foot that is left far behind rises onto its toes.
	loose := max(p.aloft, p.supine*float64(side), between(at.Y, 0.02, 0.3))
	heel := 48 * between(p.hip.X-at.X, 0.5, 0.85) * (1 - loose)
	ankle = ankle.Add(xy(1-math.Cos(heel/radian), math.Sin(heel/radian)*0.75).Mul(20 * b.foot))
	// Only a kick stretches a leg. Any other foot is dragged along.
	if d := ankle.Sub(hip); d.Len() > b.leg()*1.04 && p.limb != leadFoot+limb(side) {
		ankle = hip.Add(d.Mul(b.leg() * 1.04 / d.Len()))
	}
	out := 1.0
	if side == rear { // planted, this knee points partly at the viewer
		out = lerp(0.7, 1, loose)
	}
	knee := p.offFloor(bend(hip, ankle, b.thigh.length, b.shin.length, out), b.thigh.tip+3)
	pointed := nearAngle(bearing(ankle.Sub(knee)), -60) + 48
	if math.Abs(p.roll) < 30 && p.limb != leadFoot+limb(side) { // toes stay out of the floor
		pointed = max(pointed, -math.Asin(between(ankle.Y+p.altitude, sole*b.foot, 32*b.foot))*radian)
	}
	s.thigh[side] = spanning(hip, knee, b.thigh.length).Then(s.root)
	s.shin[side] = spanning(knee, ankle, b.shin.length).Then(s.root)
	s.foot[side] = p.swelling(leadFoot + limb(side)).Then(placing(ankle, lerp(-heel, pointed, loose))).Then(s.root)
}

// offFloor keeps a joint of some radius from sinking into the floor.
func (p *pose) offFloor(joint vec, radius float64) vec {
	if p.aloft < 0.5 {
		joint.Y = max(joint.Y, radius)
	}
	return joint
}

func (p *pose) swelling(l limb) affine {
	if l != p.limb {
		return scaling(1, 1)
	}
	return scaling(1+p.swell, 1+p.swell)
}

// bend returns the joint between two bones that reach from one point to another,
// on the anticlockwise side if out is 1. Bones that fall short share the stretch.
func bend(from, to vec, first, second, out float64) vec {
	d := to.Sub(from)
	span := max(d.Len(), 1e-6)
	if span >= first+second {
		return from.Lerp(to, first/(first+second))
	}
	along := clamp((span*span+first*first-second*second)/(2*span), -first, first)
	across := out * math.Sqrt(first*first-along*along)
	return from.Add(d.Mul(along / span)).Add(xy(-d.Y, d.X).Mul(across / span))
}
