package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/matchfuzz"
	"github.com/backstep-game/backstep/internal/online/partyfuzz"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

type fuzzReproCommand struct {
	Files  []string `arg:"" name:"file" help:"Cases that fuzz saved, folders of them, or - for standard input."`
	Record string   `placeholder:"FILE" help:"Also write a replay of one case's inputs, to watch. It must be a new file."`
}

// reproduced is what came of one case.
type reproduced struct {
	fuzzResult
	text string
}

// Run exits with status 1 for as long as any case fails.
func (c *fuzzReproCommand) Run(ctx context.Context, env *Env) error {
	files, err := filesIn(c.Files, ".json")
	if err != nil {
		return err
	}
	if c.Record != "" && len(files) > 1 {
		return errors.New("--record takes one case")
	}
	return eachFile(ctx, files, func(file string) (int, error) {
		r, err := readFile(env, file, c.replay)
		if err != nil {
			env.warn(err.Error())
			return statusBadInput, nil
		}
		if r.File = file; len(files) > 1 {
			r.text = report.Bold.Paint(file) + "\n" + r.text + "\n"
		}
		if len(r.Failures) == 0 {
			return statusFine, printResult(env, r.fuzzResult, r.text)
		}
		r.Failures[0].File = file
		return statusDifferent, printResult(env, r.fuzzResult, r.text)
	})
}

func (c *fuzzReproCommand) replay(in io.Reader) (*reproduced, error) {
	head, err := io.ReadAll(io.LimitReader(in, partyfuzz.MaxCaseBytes+1))
	switch kind := recording.OtherKind(head); {
	case err != nil:
		return nil, err
	case partyfuzz.IsCase(head):
		return c.replayScene(head)
	case recording.Begins(head):
		return nil, errors.New("not a fuzz case: it is a recording, which backstep fuzz --from searches on from")
	case kind != "":
		return nil, fmt.Errorf("not a fuzz case: it is %s", kind)
	}
	return c.replayMatch(io.MultiReader(bytes.NewReader(head), in))
}

func (c *fuzzReproCommand) replayMatch(in io.Reader) (*reproduced, error) {
	saved, err := fuzz.ReadCase[matchfuzz.Setup](in)
	if err != nil {
		return nil, err
	}
	played, err := matchfuzz.Play(saved)
	if err != nil {
		return nil, err
	}
	if c.Record != "" {
		if err := writeNew(c.Record, func(out io.Writer) error { return matchfuzz.Record(out, saved) }); err != nil {
			return nil, fmt.Errorf("--record: %w", err)
		}
	}

	seed, check, frame := saved.Found()
	result := fuzzResult{Seed: seed, Runs: played.Runs, Frames: played.Frames, Failures: []fuzzFailure{}}
	was := "When it was saved, it passed.\n"
	if check != "" {
		was = report.Safe(fmt.Sprintf("When it was saved, it failed the %.20s check at frame %d.", check, frame)) + "\n"
	}
	failure := played.Failure
	if failure == nil {
		return &reproduced{result, fmt.Sprintf("%s through all %d frames.\n%s", report.Good.Paint("Every check holds"), played.Frames, was)}, nil
	}
	if failure.Check == check && failure.Frame == frame {
		was = sameFailure
	}
	result.Failures = append(result.Failures, newFuzzFailure("", failure))
	return &reproduced{result, matchfuzz.Explain(saved, failure) + "\n" + was}, nil
}

const sameFailure = "This is the failure that was saved.\n"

func (c *fuzzReproCommand) replayScene(data []byte) (*reproduced, error) {
	saved, err := partyfuzz.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if c.Record != "" {
		return nil, errors.New("--record: it is a scene of the party, not one match")
	}
	played := partyfuzz.Play(saved)
	result := fuzzResult{Seed: saved.Found.Seed, Runs: played.Runs, Frames: played.Frames, Failures: []fuzzFailure{}}
	was := report.Safe(fmt.Sprintf("When it was saved, it failed the %.20s check at %v.", saved.Found.Check, saved.Found.At)) + "\n"
	failure := played.Failure
	if failure == nil {
		return &reproduced{result, fmt.Sprintf("%s through all %v.\n%s", report.Good.Paint("Every check holds"), played.Played.Round(time.Second), was)}, nil
	}
	if failure.Check == saved.Found.Check && failure.At == saved.Found.At {
		was = sameFailure
	}
	result.Failures = append(result.Failures, newSceneFailure("", failure))
	return &reproduced{result, partyfuzz.Explain(saved, failure) + "\n" + was}, nil
}
