package sim

import (
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Fighter is what can be seen of one player's fighter.
type Fighter struct {
	// X and Y are between the feet, in the units of a fighter file, from the middle
	// of the floor with Y upward. They are exact, as the state's 16.16 numbers fit.
	X, Y   float64
	Facing int // 1 right, -1 left

	Health, FullHealth int
	Meter              int // a bar is 1,000
	Wins               int // rounds taken; in the arena, KOs scored
	Combo              int // hits taken in the current combo

	// Action is one of idle, walk, walk-back, crouch, jump-squat, jump, land, dash,
	// back-dash, attack, blockstun, hitstun, juggled, knockdown, wakeup, throwing,
	// thrown, throw-broken, rewind, escape, knocked-out and victory. A later release
	// may add more.
	Action string
	// Move is, while the action is attack or throwing, the move's id.
	Move string
}

// Fighter describes the fighter in a slot. It is zero if there is no such slot.
func (s *State) Fighter(slot int) Fighter {
	if slot < 0 || slot >= s.Players() {
		return Fighter{}
	}
	p := s.open()
	f := &p.State.Slots()[slot]
	character := &p.Rules.Characters[f.Character]
	seen := Fighter{
		X: f.Pos.X.Float(), Y: f.Pos.Y.Float(), Facing: int(f.Facing),
		Health: int(f.Health), FullHealth: int(character.Health), Meter: int(f.Meter),
		Wins: int(f.Marks), Combo: int(f.Combo), Action: f.Action.String(),
	}
	if f.Action == sim.Attack || f.Action == sim.Throwing {
		seen.Move = character.Moves[f.Move].ID
	}
	return seen
}

// Event is something that happened in a step.
type Event struct {
	// Kind is one of swing, hit, block, armour, trade, grab, slam, break, fire,
	// clash, fizzle, beam, super, jump, land, fall, dash, backstep, shock, ko, fight and
	// round-end; or in the arena drop, pickup, shoot, rail, graze, ricochet, blast,
	// reflect, respawn and sudden-death. A later release may add more.
	Kind string
	// Slot is who did it, or for a ko who fell, and Target to whom. Where there is
	// no other player, they are the same.
	Slot, Target int
	Damage       int
	X, Y         float64
}

// Events returns what happened in the step that led to this frame. A copy has none
// until it is stepped.
func (s *State) Events() (events []Event) {
	for _, e := range s.open().Events {
		events = append(events, Event{e.Kind.String(), int(e.Slot), int(e.Target), int(e.Damage), e.Pos.X.Float(), e.Pos.Y.Float()})
	}
	return events
}
