// Package opaque lets the public packages sim, replay and render hand each other
// a match without showing its insides to other programs, which would then depend
// on every field. It holds data and no rules.
package opaque

import "github.com/backstep-game/backstep/internal/game/sim"

// State is the underlying type of the public sim.State.
type State struct{ parts Parts }

// Parts are what a State hides.
type Parts struct {
	Rules   *sim.Rules
	Setup   *sim.Setup
	State   sim.State
	Scratch *sim.Scratch `checksum:"-"` // made by the first step, so that a snapshot has none
	Events  []sim.Event  `checksum:"-"` // of the step that led to this frame; a copy has none
	Misuse  error        `checksum:"-"`
}

// Open returns the parts of a state.
func Open(s *State) *Parts { return &s.parts }

// New returns a copy of a frame of a match.
func New(rules *sim.Rules, setup sim.Setup, frame *sim.State) *State {
	s := &State{Parts{Rules: rules, Setup: &setup}}
	frame.CopyTo(&s.parts.State)
	return s
}

// Inputs appends inputs to dst as those of the other package.
func Inputs[To, From ~uint16](dst []To, inputs []From) []To {
	for _, input := range inputs {
		dst = append(dst, To(input))
	}
	return dst
}
