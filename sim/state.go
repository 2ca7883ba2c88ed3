package sim

import (
	"errors"
	"fmt"

	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// State is one frame of a match, with its rules. Get one from [NewState] or from
// a recording; the zero State is only somewhere to [State.CopyTo]. Do not copy
// one by assignment, or step it from two goroutines.
type State opaque.State

func (s *State) open() *opaque.Parts { return opaque.Open((*opaque.State)(s)) }

// Err returns why a State cannot be stepped: it is the zero State, or Step has been
// given the wrong number of inputs. It is nil for any other.
func (s *State) Err() error {
	if s.open().Rules == nil {
		return errors.New("sim: this is the zero State; get one from NewState or a recording")
	}
	return s.open().Misuse
}

// Step advances the match by one frame. Unless there is one input for each player it
// does nothing, then or on any later call, and [State.Err] says so. Only a State's first step allocates.
func (s *State) Step(inputs ...Input) {
	p := s.open()
	if len(inputs) != s.Players() {
		p.Misuse = fmt.Errorf("sim: Step was given %d inputs for %d players", len(inputs), s.Players())
	}
	if s.Err() != nil {
		return
	}
	if p.Scratch == nil {
		p.Scratch = new(sim.Scratch)
	}
	sim.Step(p.Rules, &p.State, opaque.Inputs(make([]sim.Input, 0, sim.MaxPlayers), inputs), p.Scratch)
	p.Events = p.Scratch.Events()
}

// CopyTo makes dst a snapshot of s, without allocating. The same inputs lead from
// both to the same frames.
func (s *State) CopyTo(dst *State) {
	from, to := s.open(), dst.open()
	to.Rules, to.Setup, to.Events, to.Misuse = from.Rules, from.Setup, nil, from.Misuse
	from.State.CopyTo(&to.State)
}

// Checksum hashes all of the state that affects the future. It is the number that
// peers compare and that recordings hold.
func (s *State) Checksum() uint64 { return s.open().State.Checksum() }

// Rules returns the rules that the match is played by.
func (s *State) Rules() *Rules { return &Rules{s.open().Rules} }

// Frame returns the number of steps taken.
func (s *State) Frame() int { return int(s.open().State.Frame) }

// Players returns the number of slots.
func (s *State) Players() int { return int(s.open().State.Players) }

// Over reports whether the match has been decided. It can still be stepped. A State
// with an [State.Err] is over too, so that a loop on it ends.
func (s *State) Over() bool { return s.open().State.Phase == sim.Over || s.Err() != nil }

// Winners returns the slots that won: none until the match is over, or in a draw,
// and several for a team.
func (s *State) Winners() (slots []int) {
	for slot := range s.Players() {
		if s.open().State.Winners.Has(slot) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Difference is a field that two states disagree on, with its value in each.
type Difference struct {
	// Field is a name such as "fighter[1].vel.x", as in the game's desync reports.
	Field string
	A, B  string
}

// Diff returns the fields in which two states differ.
func Diff(a, b *State) (differences []Difference) {
	for _, d := range sim.Diff(&a.open().State, &b.open().State) {
		differences = append(differences, Difference(d))
	}
	return differences
}
