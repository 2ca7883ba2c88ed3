package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/game/look"
)

// assemble lists the sprites of a solved pose, back to front.
func (f *Figure) assemble(fr *Frame, p *pose, s *skeleton, c *cue) {
	// Sprites are painted in the stage's units with y downward, and bones are not.
	in, out := scaling(1/f.scale, -1/f.scale), f.onStage(c)
	fr.count = 0
	add := func(sprite int, bone affine) {
		fr.parts[fr.count] = Part{Sprite: sprite, Transform: in.Then(bone).Then(out)}
		fr.count++
	}
	limbs := func(side int) int { return spriteLimbs + side*limbSprites }
	addArm := func(side int) {
		add(limbs(side)+spriteUpperArm, s.upperArm[side])
		add(limbs(side)+spriteForearm, s.forearm[side])
		if p.arms[side].grip == fist {
			add(limbs(side)+spriteFist, s.hand[side])
		} else {
			add(limbs(side)+spriteOpenHand, s.hand[side])
		}
	}
	addLeg := func(side int) {
		add(limbs(side)+spriteThigh, s.thigh[side])
		add(limbs(side)+spriteFoot, s.foot[side])
		add(limbs(side)+spriteShin, s.shin[side])
	}
	addSkirt := func(side int) {
		if f.look.Top == look.Coat {
			add(limbs(side)+spriteSkirt, f.skirt(p, s, c, side))
		}
	}

	sprite := spriteRibbons
	for i := range f.ribbons {
		r, joints := &f.ribbons[i], &fr.memory.cloth[i]
		for n := range r.links() {
			add(sprite, spanning(out.Undo(joints[n]), out.Undo(joints[n+1]), r.link))
			sprite++
		}
	}
	addArm(lead)
	addSkirt(lead)
	add(spriteHipInk, s.thigh[rear])
	addLeg(lead)
	add(spritePelvis, s.pelvis)
	addLeg(rear)
	addSkirt(rear)
	add(spriteShoulderInk, s.upperArm[rear])
	add(spriteTorso, s.torso)
	// The face matters more than the near arm, which covers it only in a guard.
	if near := p.arms[rear]; near.reach > 0.72 || math.Abs(math.Remainder(near.angle, 360)) > 50 {
		addArm(rear)
		add(spriteHeads+int(p.mood), s.head)
	} else {
		add(spriteHeads+int(p.mood), s.head)
		addArm(rear)
	}

	for side := range fr.Hands {
		fr.Hands[side] = out.Apply(f.tip(s, leadHand+limb(side)))
		fr.Feet[side] = out.Apply(f.tip(s, leadFoot+limb(side)))
		forearm := s.forearm[side].Then(out)
		fr.Aim[side] = math.Atan2(forearm.C, forearm.A)
	}
	fr.Head = out.Apply(f.tip(s, forehead))
	fr.Strike, fr.Striking = out.Apply(f.tip(s, p.limb)), p.striking
}

// skirt hangs one side of a coat from the waist. The thigh pushes it, and speed drags it.
func (f *Figure) skirt(p *pose, s *skeleton, c *cue, side int) affine {
	waist := s.root.Undo(s.pelvis.Apply(xy([2]float64{3, -3}[side]*f.build.waist, waistline)))
	knee := s.root.Undo(s.shin[side].Origin())
	angle := lerp(-90, nearAngle(bearing(knee.Sub(waist)), -90), 0.6) - 6 - clamp(c.vel.X*2, -8, 20) + 2*wave(c.clock, 64)
	length := f.build.leg() * skirtLength
	// Near the floor it spreads out, rather than sink in.
	if room := (waist.Y - 12) / length; p.aloft < 0.5 && room < -math.Sin(angle/radian) {
		spread := math.Acos(clamp(room, 0, 1)) * radian
		angle = -90 + spread*[2]float64{1, -1}[side]
		if p.lean < -15 {
			angle = -90 + spread
		}
	}
	return placing(waist, angle).Then(s.root)
}
