package matchfuzz

import (
	"context"
	"fmt"
	"io"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Options says what to fuzz, and for how long.
type Options struct {
	fuzz.Options
	Rules *sim.Rules
	// Mode is nil for a mix of all that have a stage.
	Mode  *sim.Mode
	Plant string
	// From, if set, has the rules, and the states that matches start from: that of FromFrame,
	// or if that is nil any.
	From      *replay.Replay
	FromFrame *int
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
	from, err := options.source()
	if err != nil {
		return Result{}, err
	}
	if from != nil {
		options.Rules, options.Mode = from.Rules, &from.Rules.Stages[from.Setup.Stage].Mode
	}
	var modes []sim.Mode
	for mode := range sim.ModeCount {
		if len(options.Rules.StagesFor(mode)) > 0 && (options.Mode == nil || mode == *options.Mode) {
			modes = append(modes, mode)
		}
	}
	if modes == nil {
		return Result{}, fmt.Errorf("there is no %v stage", *options.Mode)
	}
	brisk := hurried(options.Rules) // Workers go on from each other's set-ups, so they share it.
	var (
		result  Result
		workers []*Coverage
	)
	result.Result, err = fuzz.Search(ctx, func() fuzz.Game[Setup, world, sim.Input] {
		t := newTarget(options.Rules, plant.Name, modes...)
		t.brisk, t.coverage = brisk, newCoverage(options.Rules)
		if from != nil {
			t.from = &source{from.Replay, from.Cursor(), from.first, from.last}
		}
		workers = append(workers, t.coverage)
		return t.game()
	}, options.Options, options.Progress)

	faults := report.NewGroup("faults")
	for kind, count := range result.Faults() {
		// A cut needs a third peer to forward, and a corrupt state a referee to repair it.
		// Nobody joins, since a fighter who has left is out for good.
		meshOfThree := roomiest(modes).Info().MaxPlayers > 2 && options.Topology != fuzz.Refereed
		if kind != "join" && (kind != "cut" || meshOfThree) && (kind != "corrupt" || options.Topology != fuzz.PeerToPeer) {
			faults.Note(kind, count > 0)
		}
	}
	result.Coverage = append(groups(options.Rules, modes, workers), faults)
	return result, err
}

// source returns nil if there is no From.
func (o *Options) source() (*source, error) {
	if o.From == nil {
		return nil, nil
	}
	from := &source{Replay: o.From, cursor: o.From.Cursor(), first: o.From.First(), last: o.From.Last()}
	if frame := o.FromFrame; frame != nil {
		if err := recording.CheckFrame(*frame, from.first, from.last); err != nil {
			return nil, err
		}
		from.first, from.last = *frame, *frame
	}
	from.cursor.Seek(from.first)
	if from.cursor.State().Phase == sim.Over {
		return nil, fmt.Errorf("the match is over at frame %d", from.first)
	}
	return from, nil
}

func anyCase() fuzz.Game[Setup, world, sim.Input] {
	return (&target{codecs: map[*sim.Rules]*codec{}}).game()
}

// Play runs every check on a saved case, by the rules that it holds.
func Play(c *Case) (fuzz.Result, error) { return fuzz.Play(anyCase(), c) }

// Inspect writes the inspector's page of one.
func Inspect(out io.Writer, c *Case) error { return fuzz.Inspect(out, anyCase(), c) }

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
