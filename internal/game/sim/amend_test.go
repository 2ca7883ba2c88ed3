package sim_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Each frame is also stepped on a wrong guess, which goes on for as long as it can be amended.
func TestAnAmendedFrameIsTheFrameThatAStepMakes(t *testing.T) {
	var (
		guessed, right   sim.State
		wrong, scratch   sim.Scratch
		guess            [sim.MaxPlayers]sim.Input
		chained          bool
		amended, refused int
	)
	random := rand.New(rand.NewPCG(1, 2))
	forBrawls(t, func(rules *sim.Rules, s *sim.State, inputs []sim.Input) {
		if !chained || guessed.Frame != s.Frame {
			s.CopyTo(&guessed)
			copy(guess[:], inputs)
			guess[random.IntN(len(inputs))] ^= 1 << random.IntN(16)
		}
		s.CopyTo(&right)
		sim.Step(rules, &guessed, guess[:len(inputs)], &wrong)
		sim.Step(rules, &right, inputs, &scratch)
		state := new(sim.State)
		guessed.CopyTo(state)
		if chained = sim.Amend(rules, state, s, inputs); !chained {
			refused++
			is(t, "a refused state's checksum", state.Checksum(), guessed.Checksum())
			return
		}
		if state.Checksum() != guessed.Checksum() {
			amended++
		}
		is(t, "an amended state's checksum", state.Checksum(), right.Checksum())
		is(t, "that the events are the same", slices.Equal(wrong.Events(), scratch.Events()), true)
	})
	if amended < 10_000 || refused < 10_000 {
		t.Errorf("%d frames were amended and %d refused", amended, refused)
	}
}
