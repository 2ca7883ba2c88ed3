package figure

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// poseOf returns a move's pose, or one that suits its hitbox if it names none.
func (f *Figure) poseOf(move *sim.Move) look.Pose {
	if pose := look.DecodePose(move.Pose); pose != "" {
		return pose
	}
	if len(move.Hits) == 0 {
		if len(move.Fires) == 0 {
			return look.Charge
		}
		return look.Cast
	}
	hit := &move.Hits[0]
	// The middle of the hitbox, as shares of the fighter's height.
	at := point(hit.Box.Centre()).Mul(1 / max(f.character.Bodies[sim.Standing].Hurtbox.Max.Y.Float(), 1))
	light := hit.Impact.Weight == sim.WeightLight
	switch {
	case hit.Kind.IsThrow():
		return look.Grab
	case hit.Kind == sim.Beam:
		return look.Point
	case at.Y > 0.9:
		return look.Uppercut
	case at.Y < 0.3 && move.Stance == sim.Airborne:
		return look.DiveKick
	case at.Y < 0.25 && light:
		return look.LowKick
	case at.Y < 0.25:
		return look.Sweep
	case at.Y < 0.55 && move.Stance != sim.Crouching:
		return look.Kick
	case len(move.Hits) > 1:
		return look.Flurry
	case light:
		return look.Jab
	}
	return look.Straight
}

// blow is one of the things that a move does: a hit, or letting a shot go.
type blow struct {
	from, to float64 // it is live from the one up to, but not at, the other
	box      fixed.Box
	beam     bool
	aimless  bool // it stands in for the blows of a move that has none
	index    int
}

// blowsAround returns the blow that began last, and the one that begins next.
// One that does not exist has a from of 0.
func blowsAround(move *sim.Move, time float64) (last, next blow) {
	consider := func(b blow) {
		switch {
		case b.from > time:
			if next.from == 0 || b.from < next.from {
				next = b
			}
		// Of two that have begun, one that is still live comes first.
		case last.to <= time && b.to > last.to, b.to > time && b.from > last.from:
			last = b
		}
	}
	for i := range move.Hits {
		hit := &move.Hits[i]
		consider(blow{from: float64(hit.From), to: float64(hit.To) + 1, box: hit.Box, beam: hit.Kind == sim.Beam, index: i})
	}
	for i, fire := range move.Fires {
		if len(move.Hits) == 0 || fire.Frame < move.Hits[0].From || fire.Frame > move.Hits[len(move.Hits)-1].To {
			consider(blow{from: float64(fire.Frame), to: float64(fire.Frame) + 3, box: fixed.Box{Min: fire.From, Max: fire.From}, index: i})
		}
	}
	if len(move.Hits)+len(move.Fires) == 0 {
		consider(blow{from: 1 + float64(move.Frames)*0.25, to: 1 + float64(move.Frames)*0.6, aimless: true})
	}
	return last, next
}

// attack is the pose of a fighter in a move. One who rushes along the floor runs.
func (f *Figure) attack(c *cue, base pose) pose {
	p := f.perform(c, base)
	if kicks := p.limb >= leadFoot && p.limb <= rearKnee; !kicks && c.Stance == sim.Standing {
		for side, foot := range f.stride(c, 1.7, 0.3) {
			p.feet[side] = p.feet[side].Lerp(foot.Add(xy(p.hip.X-0.15, 0)), between(c.vel.X, 5, 6.5))
		}
	}
	return p
}

// perform fits a move's act to its frames.
func (f *Figure) perform(c *cue, base pose) pose {
	move, a := &f.character.Moves[c.Move], f.acts[c.Move]
	base.limb = a.limb
	last, next := blowsAround(move, c.time)
	switch {
	case last.from == 0:
		return f.windUp(c, a, base, &next)
	case c.time < last.to:
		p := f.strike(a, base, &last, c.time)
		p.exact = true
		return p
	case next.from != 0:
		t := between(c.time, last.to-1, next.from)
		p := mix(f.strike(a, base, &last, last.to), f.strike(a, base, &next, next.from), t)
		if a.spins {
			p.turn += 360 * t
		} else if !a.whirls {
			wind := a.wind.on(base)
			wind.turn, wind.roll, wind.limb = p.turn, p.roll, p.limb
			p = mix(p, wind, 0.7*arch(t))
		}
		return p
	}
	struck, follow := f.strike(a, base, &last, last.to), a.follow.on(base)
	struck.turn = math.Remainder(struck.turn, 360)
	follow.limb, base.limb = struck.limb, struck.limb
	p := play(between(c.time, last.to-0.5, float64(move.Frames)+1.5), beat{0.06, struck}, beat{0.42, follow}, beat{1, base.near(&follow)})
	p.striking = c.time < last.to+1
	return p
}

// windUp draws back quickly, hangs there, and snaps out in the last two frames.
func (f *Figure) windUp(c *cue, a *act, base pose, first *blow) pose {
	snap := first.from - min(2, (first.from-1)/2)
	wind := a.wind.on(base)
	t := between(c.time, 0, snap)
	p := mix(base.near(&wind), wind, easeOut(t*1.4)+0.1*t)
	if f.character.Moves[c.Move].Freeze > 0 { // the first frame is held for all to see
		p = mix(base.near(&wind), wind, 1+0.1*t)
		p.mood = Shout
	}
	// An act that winds up rolled or turned back gets there the long way round.
	if a.wind.roll < 0 {
		p.roll = lerp(-360, a.wind.roll, t*t)
		p.aloft = max(p.aloft, between(t, 0.1, 0.4))
	}
	if a.wind.turn < 0 {
		p.turn = lerp(-360, -60, t*t)
	}
	if c.time > snap {
		t = between(c.time, snap, first.from)
		p = mix(p, f.strike(a, base, first, first.from), t*(0.6+0.4*t))
		p.striking = true
	}
	return p
}

// strike returns the act with its limb in the blow's box.
func (f *Figure) strike(a *act, base pose, b *blow, time float64) pose {
	// The body goes past the pose, and settles back.
	over := 0.14 * between(time, b.from+3, b.from)
	k := a.strike
	k.x, k.lean, k.squash = k.x*(1+over), k.lean*(1+over), k.squash*(1+4*over)
	p := k.on(base)
	p.striking, p.swell = true, 0.08+over
	if p.aloft > 0.5 && a.limb == leadFoot && k.rearLeg.reach == 0 { // the other leg tucks in
		p.feet[rear] = p.hip.Add(polar(0.42, -105))
	}
	if a.alternates && b.index%2 == 1 {
		p.arms[lead], p.arms[rear] = p.arms[rear], p.arms[lead]
		p.limb, p.twist = leadHand, -0.2
	}
	if a.whirls {
		// It starts facing forward, or the wind-up would have to turn to meet it.
		p.turn = 30 * (time - b.from)
		p.roll = 9 * math.Cos(p.turn/radian+1)
		if math.Cos(p.turn/radian) < 0 {
			p.limb = rearHand
		}
	}
	if b.aimless {
		return p
	}
	share := a.share
	if b.beam {
		share = xy(0, 0.5)
	}
	f.drive(&p, f.targetIn(b.box, &p), share)
	if a.paired != (vec{}) {
		s := f.solve(&p)
		f.put(&p, leadHand, f.tip(&s, rearHand).Add(a.paired.Mul(2*palm*f.build.hand)))
	}
	return p
}
