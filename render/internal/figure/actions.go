package figure

import (
	"math"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// act returns the pose for what a fighter is doing.
func (f *Figure) act(c *cue) pose {
	base := f.base(c)
	// How much of a timed action has passed.
	t := between(c.time, 1, float64(c.Stun)+1)
	switch c.Action {
	case sim.Walk, sim.WalkBack:
		return f.walk(c, base)
	case sim.JumpSquat:
		return key{y: -0.24, lean: 24, squash: 0.09, lead: arm{-70, 0.7, fist}, rear: arm{-135, 0.8, fist}}.on(base)
	case sim.Jump:
		return f.jump(c, base)
	case sim.Land:
		return mix(key{y: -0.3, lean: 26, nod: 10, squash: 0.1, lead: arm{-35, 0.8, open}, rear: arm{-120, 0.8, open}}.on(base), base, 0.7*t*t)
	case sim.DashForward:
		return dash(between(c.time, 1, float64(f.character.Dash.Frames)+1), base)
	case sim.DashBack:
		return backDash(between(c.time, 1, float64(f.character.BackDash.Frames)+1), base)
	case sim.Attack:
		return f.attack(c, base)
	case sim.Blockstun:
		return block(t, base)
	case sim.Hitstun:
		return reel(c, t, base)
	case sim.Juggled:
		return tumble(c)
	case sim.Knockdown:
		return f.floored(c, Hurt)
	case sim.KnockedOut:
		if c.Stance == sim.Airborne {
			return tumble(c)
		}
		return f.floored(c, Out)
	case sim.Wakeup:
		return f.rise(c, t)
	case sim.Throwing:
		return f.throw(c, base)
	case sim.Thrown:
		return struggle(c)
	case sim.ThrowBroken:
		shoved := key{x: -0.14, y: -0.05, lean: -20, nod: -8, lead: arm{20, 0.85, flat}, rear: arm{-150, 0.8, open}, slip: -0.15, mood: Shout}
		return mix(shoved.on(base), base, smooth(between(t, 0.35, 1)))
	case sim.Rewind:
		arrived := key{x: -0.1, y: -0.2, lean: 30, squash: 0.06, lead: arm{-55, 0.95, open}, rear: arm{-175, 0.95, open}, slip: -0.2}
		return mix(arrived.on(base), base, 0.6*t*t)
	case sim.Escape: // curled up, and then bursting out
		curled := key{y: -0.26, lean: 38, nod: 26, squash: 0.08, lead: arm{-20, 0.4, fist}, rear: arm{-10, 0.42, fist}, mood: braced}
		burst := key{y: 0.06, lean: -16, nod: -20, squash: -0.06, lead: arm{35, 1.02, open}, rear: arm{-215, 1.02, open}, mood: Shout}
		return mix(curled.on(base), burst.on(base), smooth(between(t, 0.65, 0.9)))
	case sim.Victory:
		return f.celebrate(c)
	}
	return base
}

// base is the breathing pose of the fighter's stance, which the rest build on.
func (f *Figure) base(c *cue) pose {
	st := f.stance
	p := st.guard
	bounce := st.bounce
	switch c.Stance {
	case sim.Airborne:
		p.hip, p.aloft, p.lean = xy(0, 0.95), 1, 8
		p.feet = [2]vec{{X: 0.2, Y: 0.42}, {X: -0.3, Y: 0.26}}
		return p
	case sim.Crouching:
		p = f.crouch
		bounce *= 0.4
	}
	// The chest, the head and then each hand follow the hips a little late.
	swing := func(late float64) float64 { return wave(c.clock-late*st.period, st.period) }
	p.hip = p.hip.Add(xy(st.sway*wave(c.clock, 2*st.period), bounce*swing(0)))
	p.lean -= 1.8 * swing(0.1)
	p.nod -= 2 * swing(0.2)
	p.arms[lead].angle += 5 * swing(0.18)
	p.arms[rear].angle += 4 * swing(0.28)
	if math.Mod(c.clock, 210) > 203 {
		p.mood = blink
	}
	return p
}

// fitCrouch stoops until the head is about as low as the crouching hurtbox, so
// that what passes over the one is seen to pass over the other.
func (f *Figure) fitCrouch() pose {
	p := f.stance.guard
	p.nod, p.squash = 6, 0.06
	p.feet = [2]vec{{X: max(p.feet[lead].X*0.85, 0.32)}, {X: min(p.feet[rear].X*0.85, -0.4)}}
	p.arms[lead].reach *= 0.85
	p.arms[rear].reach *= 0.85
	for p.lean = 28; ; p.lean += 2 {
		p.hip = xy(-p.lean/200, 0.3)
		if p.lean >= 52 || f.height(&p)*f.scale <= f.character.Bodies[sim.Crouching].Hurtbox.Max.Y.Float()*1.05 {
			return p
		}
	}
}

// paces is how many cycles of some length, in legs, the fighter is along the stage.
func (f *Figure) paces(c *cue, length float64) float64 {
	return c.pos.X * c.facing / (f.scale * f.build.leg() * length)
}

// stride returns the feet of a walk or run. It is timed by distance, so that a
// planted foot stays where it is on the stage.
func (f *Figure) stride(c *cue, length, lift float64) (feet [2]vec) {
	for side, home := range [2]float64{0.31, -0.24} {
		t := f.paces(c, length) + float64(side)/2
		t -= math.Floor(t)
		feet[side] = xy(home+length*(0.25-t), 0)
		if t > 0.5 {
			feet[side] = xy(home+length/2*(smooth(2*t-1)-0.5), lift*arch(2*t-1))
		}
	}
	return feet
}

func (f *Figure) walk(c *cue, p pose) pose {
	const length = 1.02
	phase := f.paces(c, length)
	p.feet = f.stride(c, length, 0.15)
	p.hip = xy(0, clamp(f.stance.guard.hip.Y, 0.76, 0.87)+0.03*wave(phase-0.1, 0.5))
	p.lean += 5
	if c.Action == sim.WalkBack {
		p.lean -= 11
	}
	p.twist = 0.08 + 0.08*wave(phase, 1)
	p.arms[lead].angle += 6 * wave(phase, 1)
	p.arms[rear].angle -= 7 * wave(phase, 1)
	return p
}

// jump is timed by the speed of rising or falling, which fits a jump of any height.
func (f *Figure) jump(c *cue, base pose) pose {
	takeoff := max(f.character.Jump.Y.Float(), 1)
	t := between(c.vel.Y-f.character.Gravity.Float()*(c.time-float64(c.Frame)), takeoff, -takeoff)
	spring := key{lean: -4, nod: -12, squash: -0.1, lead: arm{50, 0.7, fist}, rear: arm{-110, 0.9, fist}, leadLeg: leg{-72, 0.8}, rearLeg: leg{-100, 1}}
	tuck := key{lean: 30, nod: 16, lead: arm{-30, 0.62, fist}, rear: arm{-55, 0.62, fist}, leadLeg: leg{-50, 0.42}, rearLeg: leg{-80, 0.4}}
	fall := key{lean: 6, nod: 14, squash: -0.05, lead: arm{18, 0.8, open}, rear: arm{-170, 0.8, open}, leadLeg: leg{-68, 0.92}, rearLeg: leg{-108, 0.78}}
	p := play(t, beat{0.08, spring.on(base)}, beat{0.34, tuck.on(base)}, beat{0.62, tuck.on(base)}, beat{0.9, fall.on(base)})
	switch {
	case math.Abs(c.vel.X) < 0.5:
	// A fall that outlasts the jump, as from a ledge, is no somersault.
	case f.stance.flips && c.time < 2.2*takeoff/max(f.character.Gravity.Float(), 0.01):
		p.roll = math.Copysign(360, c.vel.X) * smooth(between(t, 0.14, 0.84))
	default:
		p.roll = math.Copysign(14, c.vel.X) * arch(t)
	}
	return p
}

func dash(t float64, base pose) pose {
	burst := key{x: 0.1, y: -0.14, lean: 44, nod: 8, squash: 0.06, lead: arm{-25, 0.5, fist}, rear: arm{-172, 0.95, fist}, leadLeg: leg{-52, 0.66}, slip: -0.4}
	brake := key{y: -0.16, lean: 6, step: 0.18}
	return play(t, beat{0.45, burst.on(base)}, beat{0.72, brake.on(base)}, beat{1, base})
}

func backDash(t float64, base pose) pose {
	hop := key{x: -0.15, y: 0.08, lean: 20, nod: 8, lead: arm{-5, 0.7, fist}, rear: arm{-25, 0.65, fist}, leadLeg: leg{-48, 0.98}, rearLeg: leg{-92, 0.66}}
	brake := key{x: -0.1, y: -0.18, lean: 24, slip: -0.15}
	return play(t, beat{0.4, hop.on(base)}, beat{0.7, brake.on(base)}, beat{1, base})
}

func block(t float64, base pose) pose {
	covered := key{x: -0.06, y: -0.07, lean: 8, nod: 18, twist: 0.45, lead: arm{24, 0.62, fist}, rear: arm{4, 0.66, fist}, mood: braced}
	jolted := covered
	jolted.x, jolted.lean, jolted.squash = -0.15, -5, 0.04
	return play(t, beat{0, jolted.on(base)}, beat{0.5, covered.on(base)})
}

// reel takes the hits of a combo on the chin and in the ribs by turns.
func reel(c *cue, t float64, base pose) pose {
	hit := key{x: -0.06, y: -0.02, lean: -30, nod: -36, twist: -0.1, lead: arm{-8, 0.85, open}, rear: arm{-125, 0.8, open}, leadLeg: leg{-58, 0.94}, mood: Hurt}
	if c.Combo%2 == 0 && c.Stance == sim.Standing {
		hit = key{x: -0.3, y: -0.04, lean: 44, nod: 30, twist: 0.3, squash: 0.04, lead: arm{-50, 0.85, open}, rear: arm{-85, 0.5, open}, mood: Hurt}
	}
	if c.Stance == sim.Crouching {
		hit.leadLeg, hit.lean = leg{}, -48
	}
	full := hit.on(base)
	base.mood = braced
	return play(t, beat{0, mix(base, full, 0.9)}, beat{0.15, mix(base, full, 1.08)}, beat{0.5, mix(base, full, 0.8)}, beat{1, base})
}

// tumble arches the back on the way up, and trails the limbs on the way down.
func tumble(c *cue) pose {
	up := pose{
		hip: xy(0.05, 0.8), feet: [2]vec{{X: 0.12, Y: -0.1}, {X: -0.32, Y: 0.08}}, lean: -30, nod: -52, roll: -22,
		arms: [2]arm{{-30, 0.9, open}, {-125, 0.9, open}}, aloft: 1, mood: Hurt,
	}
	down := pose{
		hip: xy(0.1, 0.45), feet: [2]vec{{X: 0.72, Y: -0.15}, {X: 0.3, Y: -0.3}}, lean: 4, nod: 10, roll: -88,
		arms: [2]arm{{15, 0.92, open}, {-35, 0.88, open}}, aloft: 1, mood: Hurt,
	}
	p := mix(up, down, smooth(between(c.vel.Y, 9, -7)))
	if c.Health <= 0 {
		p.mood = Out
	}
	return p
}

// floored lies on the back, after one bounce.
func (f *Figure) floored(c *cue, mood Mood) pose {
	b := &f.build
	hip := f.toLegs(xy(14, 4+13*b.waist))
	p := pose{
		hip: hip, feet: [2]vec{{X: hip.X + 0.68}, {X: hip.X + 0.99, Y: 0.04}}, lean: -84, nod: -70, twist: 0.35,
		arms: [2]arm{{-200, 0.9, open}, {-10, 0.9, open}}, mood: mood,
	}
	if c.Health <= 0 {
		p.mood = Out
	}
	bounce := arch(between(c.time, 2, 13))
	p.squash = 0.14 * between(c.time, 4, 1)
	p.hip.Y += 0.16 * bounce
	p.nod += 22 * bounce
	p.feet[lead].Y += 0.6 * bounce
	p.feet[rear].Y += 0.75 * arch(between(c.time, 2, 17))
	p.supine = 1
	return p
}

func (f *Figure) rise(c *cue, t float64) pose {
	still := *c
	still.time = forever
	lying := f.floored(&still, braced)
	lying.arms[lead].angle = -120
	sitting := lying
	sitting.lean, sitting.nod, sitting.supine = -20, 10, 0
	sitting.feet = [2]vec{{X: 0.62}, {X: 0.4}}
	sitting.arms = [2]arm{{-5, 0.8, open}, {-120, 1, open}}
	guard := f.stance.guard
	kneeling := key{y: 0.38 - guard.hip.Y, lean: 40, nod: 10, lead: arm{-65, 0.9, fist}, rear: arm{-110, 0.7, fist}}
	if c.vel.X < -1 { // a backward roll
		ball := key{y: 0.58 - guard.hip.Y, lean: 60, nod: 40, lead: arm{-60, 0.5, fist}, rear: arm{-70, 0.5, fist}, leadLeg: leg{-30, 0.42}, rearLeg: leg{-50, 0.42}, mood: braced}.on(guard)
		p := play(t, beat{0.6, ball}, beat{0.78, kneeling.on(guard)}, beat{1, guard})
		p.roll = -90 - 270*between(t, 0, 0.7)
		return p
	}
	return play(t, beat{0, lying}, beat{0.3, sitting}, beat{0.62, kneeling.on(guard)}, beat{1, guard})
}

// throw takes hold, heaves the victim up and hurls them as the hold ends.
func (f *Figure) throw(c *cue, base pose) pose {
	hit := &f.character.Moves[c.Move].Hits[c.Grip]
	hold := key{x: -0.22, y: -0.12, lean: 2, nod: -4, twist: 0.5, slip: -0.15, lead: arm{4, 0.92, fist}, rear: arm{-10, 0.95, fist}, mood: braced}
	heave := key{y: 0.04, lean: -16, nod: -20, twist: 0.2, squash: -0.05, lead: arm{52, 1.02, open}, rear: arm{22, 1.02, open}, mood: braced}
	hurl := key{x: -0.22, y: -0.14, lean: 36, nod: 18, twist: 0.8, slip: -0.25, step: -0.1, lead: arm{-40, 0.98, open}, rear: arm{-52, 1, open}, mood: Shout}
	if hit.Reverse {
		hurl.turn, hurl.x, hurl.step, hurl.slip = 180, 0.1, 0.2, 0
	}
	slam, end := float64(hit.Hold), float64(c.Stun)+1
	base.turn = hurl.turn
	return play(c.time, beat{slam * 0.36, hold.on(base)}, beat{slam * 0.64, heave.on(base)}, beat{slam * 0.76, heave.on(base)},
		beat{slam, hurl.on(base)}, beat{lerp(slam, end, 0.4), hurl.on(base)}, beat{end + 2, base})
}

// struggle kicks in a thrower's grip, is swung level, and comes down on its back.
func struggle(c *cue) pose {
	kick, swung := wave(c.time, 11), smooth(between(c.time, 11, 24))
	down := swung * between(c.Pos.Y.Float(), 66, 25)
	hip := xy(-0.12-0.3*down, lerp(0.95, 0.1, down))
	return pose{
		hip: hip, feet: [2]vec{hip.Add(xy(0.2+0.2*kick+0.4*down, -0.78)), hip.Add(xy(-0.2-0.2*kick+0.5*down, -0.8))},
		lean: -8, nod: -22 * (1 - 2*down), roll: -82 * swung, aloft: 1, mood: Hurt,
		arms: [2]arm{{10 - 20*kick, 0.8, open}, {lerp(-140, -20, swung) + 20*kick, 0.85, open}},
	}
}

func (f *Figure) celebrate(c *cue) pose {
	guard := f.stance.guard
	gather, held := f.stance.victory[0].on(guard), f.stance.victory[1].on(guard)
	guard.turn = gather.turn
	p := play(c.time, beat{1, guard}, beat{14, gather}, beat{25, mix(gather, held, 1.08)}, beat{34, held})
	p.hip.Y += 0.008 * wave(c.clock, 70)
	p.arms[lead].angle += 2.5 * wave(c.clock-10, 70)
	return p
}
