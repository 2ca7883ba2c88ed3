package matchfuzz

import (
	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// world is the state that the sessions save and load.
type world struct {
	// shots is for the shallow-copy plant, which needs a pointer to copy.
	shots *[sim.MaxPlayers][]sim.Entity
	sim.State
}

// machine is one running copy of the game.
type machine struct {
	fuzz.Machine
	rules   *sim.Rules
	scratch sim.Scratch

	bug    func(*machine, *step) // stands in for sim.Step
	step   step
	memory memory
}

// step is the arguments of a call of Step.
type step struct {
	*world
	inputs []sim.Input
	frame  int
	pass   rollback.Pass
}

func (m *machine) Step(w *world, inputs []sim.Input, frame int, pass rollback.Pass) {
	if m.bug == nil {
		sim.Step(m.rules, &w.State, inputs, &m.scratch)
		return
	}
	m.step = step{w, inputs, frame, pass}
	m.bug(m, &m.step)
}

// play is the step as it should be.
func (m *machine) play(s *step) { sim.Step(m.rules, &s.State, s.inputs, &m.scratch) }

func (*machine) Copy(dst, src *world) {
	src.CopyTo(&dst.State)
	dst.shots = src.shots
}

func (*machine) Checksum(w *world) uint64 { return w.Checksum() }

func (*machine) Encode(dst []byte, w *world) []byte {
	dst, _ = w.AppendBinary(dst) // It never fails.
	return dst
}

func (m *machine) Decode(w *world, data []byte) error {
	if err := w.UnmarshalBinary(data); err != nil {
		return err
	}
	return w.Validate(m.rules)
}

// Equal spares package fuzz a walk by reflection.
func (w *world) Equal(other *world) bool { return w.State.Equal(&other.State) }
