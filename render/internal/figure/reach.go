package figure

import "github.com/backstep-game/backstep/fixed"

// limb is a part of the body that strikes.
type limb uint8

const (
	leadHand limb = iota
	rearHand
	leadFoot
	rearFoot
	rearKnee
	shoulder
	belly
	forehead
)

// tip returns the middle of what a limb strikes with.
func (f *Figure) tip(s *skeleton, l limb) vec {
	b := &f.build
	switch l {
	case leadHand, rearHand:
		return s.hand[l-leadHand].Apply(xy(palm*b.hand, 0))
	case leadFoot, rearFoot:
		return s.foot[l-leadFoot].Apply(xy(7, -4).Mul(b.foot))
	case rearKnee:
		return s.shin[rear].Origin()
	case shoulder:
		return s.upperArm[rear].Origin()
	case belly:
		return s.torso.Apply(b.onTorso(xy(8, 14)))
	}
	return s.head.Apply(xy(4, 19).Mul(b.head))
}

// target is a box that a limb must be in, in the art's units.
type target struct{ lo, hi vec }

// targetIn returns the part of a hitbox in which a limb's end fits whole.
// Fingers and toes must not poke out in front: they would seem to hit, and miss.
func (f *Figure) targetIn(box fixed.Box, p *pose) target {
	lo, hi := point(box.Min).Mul(1/f.scale), point(box.Max).Mul(1/f.scale)
	room := 10 * f.build.hand
	margin := xy(min(room, (hi.X-lo.X)/2), min(room, (hi.Y-lo.Y)/2))
	t := target{lo.Add(margin), hi.Sub(margin)}
	switch {
	case p.limb == leadFoot || p.limb == rearFoot:
		t.hi.X = max(hi.X-17*f.build.foot, t.lo.X)
	case p.limb <= rearHand:
		t.hi.X = max(hi.X-[...]float64{fist: 13, open: 17, flat: 13}[p.arms[p.limb].grip]*f.build.hand, t.lo.X)
	}
	return t
}

func (t target) nearest(p vec) vec { return xy(clamp(p.X, t.lo.X, t.hi.X), clamp(p.Y, t.lo.Y, t.hi.Y)) }

// at returns a point of the target, from 0, 0 at its lower rear corner to 1, 1.
func (t target) at(share vec) vec {
	return xy(lerp(t.lo.X, t.hi.X, share.X), lerp(t.lo.Y, t.hi.Y, share.Y))
}

// drive changes a pose so that its limb is in the target, as near the wanted
// share of it as looks right. The body lunges first, and then the limb stretches.
func (f *Figure) drive(p *pose, t target, share vec) {
	if p.limb >= rearKnee {
		f.carry(p, t)
		return
	}
	s := f.solve(p)
	goal := t.at(share)
	if share.Y == level { // keep near the height at which the act was drawn
		goal.Y = lerp(goal.Y, t.nearest(f.tip(&s, p.limb)).Y, lerp(0.7, 0.3, p.aloft))
	}
	f.lunge(p, &s, goal)

	const comfort = 1.16 // a limb stretches further only if it must
	s = f.solve(p)
	joint, length := f.socket(&s, p.limb)
	if d := goal.Sub(joint); d.Len() > length*comfort {
		goal = t.nearest(joint.Add(d.Mul(length * comfort / d.Len())))
	}
	f.put(p, p.limb, goal)
}

// put moves a hand or foot to a point, however far, and leaves the body alone.
func (f *Figure) put(p *pose, l limb, goal vec) {
	// A wrist or ankle bends as the limb moves, so the first try misses a little.
	s, aim := f.solve(p), goal
	joint, length := f.socket(&s, l)
	for range 4 {
		if l <= rearHand {
			a := &p.arms[l]
			d := s.root.Undo(aim).Sub(s.root.Undo(joint))
			a.angle, a.reach = nearAngle(bearing(d), a.angle), d.Len()/length
		} else {
			p.feet[l-leadFoot] = f.toLegs(s.root.Undo(aim))
		}
		s = f.solve(p)
		miss := goal.Sub(f.tip(&s, l))
		if miss.Len() < 0.2 {
			return
		}
		aim = aim.Add(miss)
	}
}

// socket returns where a hand's or foot's limb joins the body, and its reach.
func (f *Figure) socket(s *skeleton, l limb) (vec, float64) {
	if l <= rearHand {
		return s.upperArm[l].Origin(), f.build.arm()
	}
	return s.thigh[l-leadFoot].Origin(), f.build.leg() + 7*f.build.foot
}

// lunge moves the hips toward what a limb cannot reach. From what would cramp
// it the body draws back instead, since a bent limb does not read as a blow.
func (f *Figure) lunge(p *pose, s *skeleton, goal vec) {
	joint, length := f.socket(s, p.limb)
	way := goal.Sub(joint)
	short := way.Len() - length*1.02
	move := way.Mul(short / max(way.Len(), 1))
	if short < 0 && p.limb <= rearHand && p.lean > 10 {
		back := min(-move.X*0.6/(waistline+35*f.build.back)*radian, (p.lean-10)*0.7)
		p.lean -= max(back, 0)
		move.X *= 0.5
	}
	move = move.Mul(1 / f.build.leg())
	move = xy(clamp(move.X, -0.2, 0.3), clamp(move.Y, -0.2, 0.1))
	if short < 0 && p.aloft < 0.5 {
		move.Y = 0
	}
	f.shift(p, s, move)
}

// carry moves the whole body until a part that cannot reach out is in the target.
func (f *Figure) carry(p *pose, t target) {
	for range 4 {
		s := f.solve(p)
		at := f.tip(&s, p.limb)
		f.shift(p, &s, t.nearest(at).Sub(at).Mul(1/f.build.leg()))
	}
}

// shift moves the hips, and the feet with them but for one that pushes off the floor.
func (f *Figure) shift(p *pose, s *skeleton, move vec) {
	p.hip = p.hip.Add(move)
	for side := range p.feet {
		switch foot := &p.feet[side]; {
		case p.aloft > 0.5 || foot.Y > 0.1 || s.root.A < 0:
			*foot = foot.Add(move)
		case side == lead:
			foot.X += move.X
		default:
			foot.X += move.X / 2
		}
	}
}
