package matchfuzz

import (
	"context"
	"fmt"
	"io"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Options says what to fuzz, and for how long.
type Options struct {
	fuzz.Options
	Rules *sim.Rules
	Mode  sim.Mode
	Plant string
	// Progress, if set, is as for [fuzz.Search].
	Progress func(fuzz.Result)
}

// Result is what a search did.
type Result struct {
	fuzz.Result
	Coverage []report.Group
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
	result.Result, err = fuzz.Search(ctx, func() fuzz.Game[Setup, world, sim.Input] {
		t := newTarget(options.Rules, options.Mode, plant.Name)
		t.coverage = newCoverage(options.Rules)
		workers = append(workers, t.coverage)
		return t.game()
	}, options.Options, options.Progress)

	faults := report.NewGroup("faults")
	for kind, count := range result.Faults() {
		// A cut needs a third peer to forward, and a corrupt state a referee to repair it.
		// Nobody joins, since a fighter who has left is out for good.
		meshOfThree := options.Mode.Info().MaxPlayers > 2 && !options.Refereed
		if kind != "join" && (kind != "cut" || meshOfThree) && (kind != "corrupt" || options.Refereed) {
			faults.Note(kind, count > 0)
		}
	}
	result.Coverage = append(groups(options.Rules, options.Mode, workers), faults)
	return result, err
}

// Play runs every check on a saved case, by the rules that it holds.
func Play(c *Case) (fuzz.Result, error) {
	t := &target{codecs: map[*sim.Rules]*codec{}}
	return fuzz.Play(t.game(), c)
}

// Record writes a replay of a case's inputs, as the game plays them offline with
// no plant. The case must be one that Play accepts.
func Record(out io.Writer, c *Case) error { return record(out, c.Setup(), c.Inputs()) }

func record(out io.Writer, setup *Setup, frames [][]uint64) error {
	state, err := setup.start()
	if err != nil {
		return err
	}
	writer, err := replay.NewWriter(out, setup.header(state))
	if err != nil {
		return err
	}
	var scratch sim.Scratch
	for _, inputs := range gameInputs(frames) {
		if state.Phase == sim.Over || state.Validate(setup.Rules) != nil {
			break
		}
		sim.Step(setup.Rules, state, inputs, &scratch)
		if err := writer.Append(inputs, state.Checksum(), state); err != nil {
			return err
		}
	}
	return writer.End()
}

func gameInputs(frames [][]uint64) [][]sim.Input {
	inputs := make([][]sim.Input, len(frames))
	for i, frame := range frames {
		for _, input := range frame {
			inputs[i] = append(inputs[i], sim.Input(input))
		}
	}
	return inputs
}
