package matchfuzz

import (
	"fmt"
	"math"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// maxFrozen is longer than any run of hitstops and super flashes.
	maxFrozen = 5 * sim.FrameRate
	// maxHelpless is longer than any combo that one opponent should have.
	maxHelpless = 20 * sim.FrameRate
	// encodeEvery spaces out the dearest check. Fields outlive it, so it sees them all.
	encodeEvery = 64
)

// auditor holds an offline run to the rules.
type auditor struct {
	played   *machine
	coverage *Coverage

	// Each twin plays the match changed, in step with it.
	twins   []twin
	inputs  [sim.MaxPlayers]sim.Input
	spare   sim.State
	encoded []byte

	match  sim.Match
	clock  int // frames for which the round's clocks have stood still
	slots  [sim.MaxPlayers]history
	round  uint8
	frames int
}

// history is what the liveness checks remember of a fighter.
type history struct {
	pose             pose
	frozen, helpless int
}

type pose struct {
	action          sim.Action
	instance, frame uint16
	health          int16
}

type twin struct {
	how     string
	machine machine
	world   world
	// Each undoes itself.
	change func(*sim.State)
	inputs func([]sim.Input)
}

func newAuditor(played *machine, w *world, coverage *Coverage) *auditor {
	a := &auditor{played: played, coverage: coverage, round: w.Round}
	// With more than two players, any one pair a match is enough.
	other := 1 + int(uint32(w.Random)%uint32(w.Players-1))
	a.twins = make([]twin, 2)
	swap, mirror := &a.twins[0], &a.twins[1]
	swap.how, swap.change = "slots swapped", func(s *sim.State) { s.Swap(0, other) }
	swap.inputs = func(inputs []sim.Input) { inputs[0], inputs[other] = inputs[other], inputs[0] }
	mirror.how, mirror.change = "stage mirrored", (*sim.State).Mirror
	mirror.inputs = func(inputs []sim.Input) {
		for slot, in := range inputs {
			inputs[slot] = in.Mirror()
		}
	}
	if lopsided(&played.rules.Stages[w.Stage]) {
		a.twins = a.twins[:1]
	}
	for i := range a.twins {
		t := &a.twins[i]
		t.machine.Machine, t.machine.rules, t.machine.bug, t.machine.memory = played.Machine, played.rules, played.bug, played.memory
		t.restart(w)
	}
	return a
}

// lopsided reports whether a stage differs from its mirror image.
func lopsided(stage *sim.Stage) bool {
	return unpaired(stage.Walls, func(wall fixed.Box) fixed.Box { return wall.At(fixed.Vec{}, -1) }) ||
		unpaired(stage.Platforms, func(p sim.Platform) sim.Platform { return sim.Platform{Left: -p.Right, Right: -p.Left, Top: p.Top} }) ||
		stage.Mode.Has(sim.Respawns) && unpaired(stage.Spawns, func(spawn fixed.Vec) fixed.Vec { return spawn.Facing(-1) })
}

func unpaired[T comparable](things []T, mirror func(T) T) bool {
	return slices.ContainsFunc(things, func(thing T) bool { return !slices.Contains(things, mirror(thing)) })
}

func (t *twin) restart(w *world) {
	w.CopyTo(&t.world.State)
	t.change(&t.world.State)
	t.world.shots = nil
}

func (a *auditor) symmetry(w *world, inputs []sim.Input) *fuzz.Failure {
	newRound := w.Round != a.round
	a.round = w.Round
	for i := range a.twins {
		t := &a.twins[i]
		if newRound { // It puts each slot back on its own side.
			t.restart(w)
			continue
		}
		changed := a.inputs[:copy(a.inputs[:], inputs)]
		t.inputs(changed)
		t.machine.Step(&t.world, changed, int(w.Frame), rollback.PassFirst)
		t.world.CopyTo(&a.spare) // A copy is cheaper than a second change.
		t.change(&a.spare)
		if !a.spare.Equal(&w.State) {
			return &fuzz.Failure{
				Check: "symmetry", Summary: "the match goes another way with the " + t.how,
				Advice: "Look for a tie that goes to the first slot, or for rounding with >>.",
				Sides:  [2]string{"as played", t.how + ", and back"}, Fields: fieldsOf(sim.Diff(&w.State, &a.spare)),
			}
		}
	}
	return nil
}

func (a *auditor) invariants(w *world, _ []sim.Input) *fuzz.Failure {
	s := &w.State
	if err := s.Validate(a.played.rules); err != nil {
		return &fuzz.Failure{Check: "invariant", Summary: err.Error()}
	}
	if problem := a.stuck(s); problem != "" {
		return &fuzz.Failure{Check: "invariant", Summary: problem}
	}
	if a.coverage != nil {
		a.coverage.see(s, a.played.scratch.Events())
	}
	if a.frames++; a.frames%encodeEvery == 1 {
		return a.reload(s)
	}
	return nil
}

// stuck finds what no one state shows: a match or a fighter that gets nowhere.
func (a *auditor) stuck(s *sim.State) string {
	before := a.match
	a.match = s.Match
	a.clock++
	if (s.PhaseFrame != before.PhaseFrame || s.PhaseFrame == math.MaxUint16) && (s.Phase != sim.Fight || s.RoundFrames == 0 || s.Timer != before.Timer) {
		a.clock = 0
	}
	tuning := &a.played.rules.Tuning
	switch {
	case a.clock > maxFrozen:
		return fmt.Sprintf("the round's clock has stood still for %d frames", a.clock)
	case s.Phase == sim.Intro && s.PhaseFrame > tuning.Intro, s.Phase == sim.Outro && s.PhaseFrame > tuning.Outro:
		return fmt.Sprintf("the %v has outlasted its length", s.Phase)
	}
	for slot := range s.Slots() {
		f, h := &s.Fighters[slot], &a.slots[slot]
		now := pose{f.Action, f.Instance, f.Frame, f.Health}
		h.frozen++
		h.helpless++
		if now != h.pose || f.Action.Free() || f.Health == 0 || s.Phase != sim.Fight {
			h.frozen = 0
		}
		if h.pose = now; f.Combo == 0 || s.Mode.Info().MaxPlayers > 2 || s.Phase != sim.Fight {
			h.helpless = 0
		}
		switch {
		case h.frozen > maxFrozen:
			return fmt.Sprintf("fighter[%d] has been stuck on frame %d of %v for %d frames", slot, f.Frame, f.Action, h.frozen)
		case h.helpless > maxHelpless:
			return fmt.Sprintf("fighter[%d] has been in one combo for %d frames", slot, h.helpless)
		}
	}
	return ""
}

// reload checks that the state survives being sent to a spectator or stored.
func (a *auditor) reload(s *sim.State) *fuzz.Failure {
	var err error
	if a.encoded, err = s.AppendBinary(a.encoded[:0]); err == nil {
		err = a.spare.UnmarshalBinary(a.encoded)
	}
	switch {
	case err != nil:
		return &fuzz.Failure{Check: "resimulate", Summary: "the state cannot be saved and loaded: " + err.Error()}
	case !a.spare.Equal(s):
		return &fuzz.Failure{
			Check: "resimulate", Summary: "saving and loading changes the state",
			Sides: [2]string{"saved", "loaded"}, Fields: fieldsOf(sim.Diff(s, &a.spare)),
		}
	}
	return nil
}
