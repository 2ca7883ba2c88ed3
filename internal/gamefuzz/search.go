package gamefuzz

import (
	"context"
	"fmt"
	"io"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Options says what to fuzz, and for how long.
type Options struct {
	fuzzer.Options
	Rules *sim.Rules
	Mode  sim.Mode
	Plant string
}

// Result is what a search did.
type Result struct {
	fuzzer.Tally
	Coverage []Group
	Finding  *Finding // nil if every check held
}

// Search fuzzes the game until a check fails or the options say to stop.
func Search(ctx context.Context, options Options) (Result, error) {
	plant, err := findPlant(options.Plant)
	if err != nil {
		return Result{}, err
	}
	if len(options.Rules.StagesFor(options.Mode)) == 0 {
		return Result{}, fmt.Errorf("there is no %v stage", options.Mode)
	}
	var (
		result  Result
		workers []*Coverage
	)
	result.Tally, result.Finding, err = fuzzer.Search(ctx, func() fuzzer.Target[Setup, world, sim.Input] {
		t := newTarget(options.Rules, options.Mode, plant.Name)
		t.coverage = newCoverage(options.Rules)
		workers = append(workers, t.coverage)
		return t
	}, options.Options)

	faults := newGroup("faults")
	for kind := range fuzzer.KindCount {
		// A cut needs a third peer to forward, and a corrupt state a referee to repair it.
		meshOfThree := options.Mode.Info().MaxPlayers > 2 && !options.Refereed
		if (kind != fuzzer.Cut || meshOfThree) && (kind != fuzzer.Corrupt || options.Refereed) {
			faults.note(kind.String(), result.Faults[kind] > 0)
		}
	}
	result.Coverage = append(groups(options.Rules, options.Mode, workers), faults)
	return result, err
}

// Play runs every check on a saved case, by the rules that it holds.
func Play(c *Case) (*fuzzer.Failure, fuzzer.Tally, error) {
	return fuzzer.Play(&target{decks: map[*sim.Rules]*deck{}}, c)
}

// Record writes a replay of a case's inputs, as the game plays them offline with
// no plant. The case must be one that Play accepts.
func Record(out io.Writer, c *Case) error {
	state, err := c.Setup.start()
	if err != nil {
		return err
	}
	writer, err := replay.NewWriter(out, c.Setup.header(state))
	if err != nil {
		return err
	}
	var scratch sim.Scratch
	for frame := 1; frame <= c.Frames && state.Phase != sim.Over && state.Validate(c.Setup.Rules) == nil; frame++ {
		inputs := inputsOf(c, frame)
		sim.Step(c.Setup.Rules, state, inputs, &scratch)
		if err := writer.Append(inputs, state.Checksum(), state); err != nil {
			return err
		}
	}
	return writer.End()
}

func inputsOf(c *Case, frame int) []sim.Input {
	inputs := make([]sim.Input, 0, len(c.Peers))
	for slot := range c.Peers {
		inputs = append(inputs, sim.Input(c.Peers[slot].Input(frame)))
	}
	return inputs
}
