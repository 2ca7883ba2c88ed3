package figure

// The sides of the body.
const (
	lead = iota
	rear
)

// pose is how a body is held. Lengths are shares of the limb's own length, so
// that a pose fits every build. Angles are in degrees.
type pose struct {
	hip      vec    // in legs, from where the ankles are when standing at the origin
	feet     [2]vec // the ankles, likewise: a Y of 0 is on the floor
	arms     [2]arm
	lean     float64 // of the chest, forward
	nod      float64 // of the head, forward
	twist    float64 // at 1 the shoulders have changed places
	roll     float64 // of the whole body about the hips, forward
	turn     float64 // of the whole body about the vertical
	squash   float64 // above 0 is shorter and wider
	aloft    float64 // at 1 there is no floor to stand on
	altitude float64 // of Pos above the floor, in the art's units
	supine   float64 // at 1 the heels are on the floor, and not the soles
	swell    float64 // the striking hand or foot is this much larger than life
	mood     Mood

	limb     limb // what the move hits with
	striking bool
	exact    bool // the limb is in a live hitbox, so nothing may blur the pose
}

// arm places a hand from its shoulder, in polar form so that it moves in arcs.
type arm struct {
	angle float64 // 0 is forward and 90 up
	reach float64 // 1 is straight, and more is stretched
	grip  grip
}

// grip is the shape of a hand.
type grip uint8

const (
	fist grip = iota
	open
	flat // open, and bent back to push
)

// mix returns the pose that lies the fraction t of the way from a to b. A t a
// little outside 0 to 1 overshoots.
func mix(a, b pose, t float64) pose {
	p := b
	if t < 0.4 {
		p = a
	}
	p.hip = a.hip.Lerp(b.hip, t)
	p.lean, p.nod, p.twist = lerp(a.lean, b.lean, t), lerp(a.nod, b.nod, t), lerp(a.twist, b.twist, t)
	p.roll, p.turn = lerp(a.roll, b.roll, t), lerp(a.turn, b.turn, t)
	p.squash, p.aloft = lerp(a.squash, b.squash, t), lerp(a.aloft, b.aloft, t)
	p.supine, p.swell = lerp(a.supine, b.supine, t), lerp(a.swell, b.swell, t)
	for side := range p.arms {
		p.arms[side].angle = lerp(a.arms[side].angle, b.arms[side].angle, t)
		p.arms[side].reach = lerp(a.arms[side].reach, b.arms[side].reach, t)
		p.feet[side] = a.feet[side].Lerp(b.feet[side], t)
		// A foot that is raised to the hip swings round it; a planted one must stay put.
		from, to := a.feet[side].Sub(a.hip), b.feet[side].Sub(b.hip)
		if max(from.Y, to.Y) > -0.2 && max(a.feet[side].Y, b.feet[side].Y) > 0.5 {
			angle := lerp(nearAngle(bearing(from), -45), nearAngle(bearing(to), -45), t)
			p.feet[side] = p.hip.Add(polar(lerp(from.Len(), to.Len(), t), angle))
		}
	}
	return p
}

// near returns the same pose with whole turns added or taken away, so that
// mixing it with another takes the short way round.
func (p pose) near(other *pose) pose {
	p.roll, p.turn = nearAngle(p.roll, other.roll), nearAngle(p.turn, other.turn)
	for side := range p.arms {
		p.arms[side].angle = nearAngle(p.arms[side].angle, other.arms[side].angle)
	}
	return p
}

// beat is a pose at a point in a sequence.
type beat struct {
	at   float64
	pose pose
}

// play eases through some beats, which are in order.
func play(t float64, beats ...beat) pose {
	for i := 1; i < len(beats); i++ {
		if t < beats[i].at {
			return mix(beats[i-1].pose, beats[i].pose, smooth(between(t, beats[i-1].at, beats[i].at)))
		}
	}
	return beats[len(beats)-1].pose
}

// key is a pose given as changes to a stance, so that it serves standing,
// crouching and in the air. An arm or leg that is left zero stays as it was.
type key struct {
	x, y                     float64 // the hips move, in legs
	lean, nod, twist, squash float64
	roll, turn               float64
	lead, rear               arm
	leadLeg, rearLeg         leg
	step, slip               float64 // the lead and the rear foot move along the floor
	mood                     Mood
}

// leg places a lifted foot from the hips, as arm does a hand.
type leg struct{ angle, reach float64 }

// on returns the key as it is done from a stance.
func (k key) on(p pose) pose {
	// The lower the stance, the less room there is to dip, and the more of its stoop stays.
	low := between(p.hip.Y, 0.65, 0.45) * (1 - p.aloft)
	if k.y < 0 {
		k.y *= 1 - 0.75*low
	}
	p.hip = p.hip.Add(xy(k.x, k.y))
	p.lean = k.lean*(1-0.35*low) + p.lean*lerp(0.3, 0.75, low)
	if k.rearLeg.angle > 0 { // a stoop would be in the way of so high a kick
		p.lean = k.lean
	}
	p.nod, p.twist, p.squash = k.nod, k.twist, k.squash
	p.roll, p.turn, p.mood = k.roll, k.turn, k.mood
	p.feet[lead].X += k.step
	p.feet[rear].X += k.slip
	for side, a := range [2]arm{k.lead, k.rear} {
		if a.reach != 0 {
			p.arms[side] = a
		}
	}
	for side, l := range [2]leg{k.leadLeg, k.rearLeg} {
		if l.reach != 0 {
			p.feet[side] = p.hip.Add(polar(l.reach, l.angle))
		}
	}
	return p
}
