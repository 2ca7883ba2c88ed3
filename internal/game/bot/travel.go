package bot

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	// climb is a height that every fighter's two jumps clear.
	climb = 340 * fixed.One
	// near is as close across as counts as there.
	near = 24 * fixed.One
	// body is how far from a wall's side, or below its underside, a fighter must be to pass it.
	body = 50 * fixed.One
)

// travel plans the next few frames of getting to a place on another ledge or
// beyond a wall. It keeps no route: it always takes the next step from where it is.
func (b *Bot) travel(goal fixed.Vec) {
	me, stage := b.me, &b.rules.Stages[b.state.Stage]
	if b.unstick() {
		return
	}
	step := goal
	if goal.Y > me.Pos.Y+body {
		step = b.ledgeToward(stage, goal)
	}
	gap := step.Sub(me.Pos)
	heading := gap.X.Sign()
	if gap.X.Abs() < near {
		heading = 0
	}
	across := sim.Stick(int(heading)*sim.FullTilt, 0)
	ahead := me.Pos.Add(fixed.Vec{Y: near})
	blocked := heading != 0 && !stage.InSight(ahead, ahead.Add(fixed.Vec{X: min(2*body, gap.X.Abs())}.Facing(heading)))
	upward := gap.Y > 0 && gap.X.Abs() < climb*3/4
	_, solid := stage.Ground(me.Pos)

	switch {
	case me.Stance == sim.Airborne:
		if (upward || blocked) && me.Vel.Y <= 0 && b.last&sim.Up == 0 {
			across |= sim.Up
		}
		b.push(across, 2)
	case upward || blocked:
		b.push(across|sim.Up, 2)
	case gap.Y < -body && !solid:
		b.plan = plan{path: "5252", hold: 5, frames: 2}
	case gap.Y < -body && heading == 0: // straight above it, on something solid
		b.push(sim.Stick(int(me.Facing)*sim.FullTilt, 0), 30)
	default:
		b.push(across, 3)
	}
}

// ledgeToward returns the place within one climb that is best on the way up to a goal.
func (b *Bot) ledgeToward(stage *sim.Stage, goal fixed.Vec) fixed.Vec {
	from, best, least := b.me.Pos, goal, int64(math.MaxInt64)
	consider := func(left, right, top fixed.Num) {
		if top <= from.Y-near || top == from.Y && b.me.Stance != sim.Airborne || top > from.Y+climb || top > goal.Y+body {
			return
		}
		ledge := fixed.Box{Min: fixed.Vec{X: left + near, Y: top}, Max: fixed.Vec{X: right - near, Y: top}}
		landing, leaving := ledge.Nearest(from), ledge.Nearest(goal)
		if top >= goal.Y || b.me.Stance == sim.Airborne && leaving.Sub(from).X.Abs() < 2*body {
			landing = ledge.Nearest(fixed.Vec{X: landing.X.Toward(leaving.X, 2*body)})
		}
		if cost := int64(landing.Sub(from).Len()) + 3*int64(goal.Sub(leaving).Len()); cost < least {
			best, least = landing, cost
		}
	}
	for _, platform := range stage.Platforms {
		consider(platform.Left, platform.Right, platform.Top)
	}
	for _, wall := range stage.Walls {
		consider(wall.Min.X, wall.Max.X, wall.Max.Y)
	}
	return best
}

// unstick makes a move at random when the bot has long got nowhere, which is what
// saves it from a stage that its rules of thumb do not fit.
func (b *Bot) unstick() bool {
	if b.me.Pos.Sub(b.roaming.place).LenSq() > int64(climb)*int64(climb) {
		b.roaming.place, b.roaming.stuck = b.me.Pos, 0
	}
	if b.roaming.stuck++; b.roaming.stuck < 70 {
		return false
	}
	b.roaming.stuck = 0
	b.push(sim.FromNumpad([...]uint8{4, 6, 7, 9}[b.roll(4)], 1), 20+b.roll(30))
	return true
}
