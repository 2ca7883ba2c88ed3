package figure

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// arrival is how a fighter comes on to the stage.
type arrival uint8

const (
	runsIn arrival = iota
	leapsIn
	dropsIn
	stridesIn
)

// The frames of an entrance: the fighter comes on, lands, and then shows off until the round is called.
const (
	Arrived = 22
	settles = 29
	readies = 62
)

// Enter changes a copy of a fighter who stands at their spawn into their entrance at
// some age, in frames. It returns how far from the spawn to draw them.
func (f *Figure) Enter(fighter *sim.Fighter, age float64) (offset paint.Pt) {
	switch {
	case age >= readies:
		return offset
	case age >= settles:
		fighter.Action, fighter.Frame = sim.Victory, uint16(8+1.5*(age-settles))
		return offset
	case age >= Arrived:
		fighter.Action, fighter.Frame, fighter.Stun = sim.Land, uint16(1+age-Arrived), settles-Arrived
		return offset
	}
	left, back := 1-age/Arrived, -float64(fighter.Facing)
	fighter.Frame = uint16(1 + age)
	switch f.stance.arrival {
	case runsIn:
		fighter.Action, fighter.Frame = sim.DashForward, uint16(1+age/Arrived*0.7*float64(f.character.Dash.Frames))
		offset.X = 330 * left * left * back
	case leapsIn:
		fighter.Action, fighter.Stance = sim.Jump, sim.Airborne
		fighter.Vel = fixed.Vec{X: fixed.Int(6) * fixed.Num(fighter.Facing), Y: f.character.Jump.Y.Scale(int64(1600*left-1000), 1000)}
		offset = xy(300*left*back, 420*left-260*left*left)
	case dropsIn:
		fighter.Action, fighter.Stance, fighter.Vel.Y = sim.Jump, sim.Airborne, -f.character.Jump.Y
		offset.Y = 520 * (1 - (1-left)*(1-left))
	case stridesIn:
		fighter.Action, offset.X = sim.Walk, 130*left*back
	}
	fighter.Pos = fighter.Pos.Add(fixed.Vec{X: fixed.Int(int32(offset.X)), Y: fixed.Int(int32(offset.Y))})
	return offset
}
