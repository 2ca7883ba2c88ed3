package training

import (
	"errors"
	"math"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Mode is the one that training, the tutorial and taking over a replay are for.
const Mode = sim.ModeDuel

// ErrNoStage is rules whose every stage has been made an arena.
var ErrNoStage = errors.New("there is no stage for a duel")

// Opening returns a fight with no clock that is already under way.
func Opening(rules *sim.Rules, setup sim.Setup) (*sim.State, error) {
	if len(setup.Players) != 2 || !slices.Contains(rules.StagesFor(Mode), setup.Stage) {
		return nil, errors.New("practice needs two fighters and a duel stage")
	}
	setup.RoundSeconds = 0
	s, err := sim.NewState(rules, setup)
	if err != nil {
		return nil, err
	}
	// Long enough ago that nobody calls the round.
	s.Phase, s.PhaseFrame = sim.Fight, 10*sim.FrameRate
	return s, nil
}

// Refill says what comes back by itself.
type Refill struct {
	Health bool // and nobody is knocked out
	Meter  bool // and Backsteps
}

// refillFrames is how long an empty bar takes to fill.
const refillFrames = 30

// Step is sim.Step for two fighters, with the refills. These wait for a combo's
// end, so that its cost and its damage show. It is as deterministic as sim.Step.
func (r Refill) Step(rules *sim.Rules, s *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
	var spare [2]int16
	if r.Health {
		// Health that is lent for the step keeps a blow's damage whole.
		for slot := range spare {
			f := &s.Fighters[slot]
			if f.Health > 0 {
				spare[slot], f.Health = math.MaxInt16-f.Health, math.MaxInt16
			}
		}
	}
	sim.Step(rules, s, inputs, scratch)
	for slot := range spare {
		f := &s.Fighters[slot]
		if spare[slot] > 0 {
			f.Health = max(f.Health-spare[slot], 1)
		}
		if !f.Action.Free() || s.Fighters[1-slot].Combo > 0 {
			continue
		}
		if full := rules.Characters[f.Character].Health; r.Health {
			f.Health += min(full/refillFrames+1, full-f.Health)
		}
		if r.Meter {
			f.Meter = min(f.Meter+sim.MaxMeter/refillFrames, sim.MaxMeter)
			f.Owed -= min(f.Owed, sim.Stocks*rules.Tuning.Backstep.Refill/refillFrames)
		}
	}
}

// Place is where the fighters start.
type Place int

// The places.
const (
	Middle Place = iota
	Swapped
	DummyCorneredLeft
	DummyCorneredRight
	YouCornered
)

// PlaceNames names each Place.
var PlaceNames = []string{"Middle", "Sides swapped", "Left corner", "Right corner", "You in the corner"}

func (p Place) arrange(rules *sim.Rules, s *sim.State) {
	const gap = 130 * fixed.One
	wall := rules.Wall(s.Stage)
	switch p {
	case Middle:
	case Swapped:
		stand(rules, s, s.Fighters[Other].Pos.X, s.Fighters[You].Pos.X)
	case DummyCorneredLeft:
		stand(rules, s, gap-wall, -wall)
	case DummyCorneredRight:
		stand(rules, s, wall-gap, wall)
	case YouCornered:
		stand(rules, s, -wall, gap-wall)
	}
}

// stand puts two idle fighters on the floor, face to face.
func stand(rules *sim.Rules, s *sim.State, you, other fixed.Num) {
	wall, side := rules.Wall(s.Stage), int8(1)
	if other < you {
		side = -1
	}
	for slot, x := range [...]fixed.Num{you, other} {
		f := &s.Fighters[slot]
		f.Place(fixed.Vec{X: min(max(x, -wall), wall)})
		f.Facing, f.Side, side = side, side, -side
	}
}
