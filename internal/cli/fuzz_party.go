package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/partyfuzz"
	"github.com/backstep-game/backstep/internal/testkit/runs"
)

// This file is the part of fuzz that plays scenes of the party.

type timelineEntry struct {
	At   partyfuzz.Millis `json:"at_ms"`
	Who  partyfuzz.Actor  `json:"who"`
	Text string           `json:"text"`
}

func newSceneFailure(file string, f *partyfuzz.Failure) fuzzFailure {
	frame := int(f.At) * sim.FrameRate / 1000
	failure := fuzzFailure{File: file, Frame: frame, Frames: frame, Check: string(f.Check), Summary: f.Summary, Fields: []fuzzField{}}
	for _, line := range f.Timeline {
		failure.Timeline = append(failure.Timeline, timelineEntry(line))
	}
	return failure
}

func (c *fuzzSearchCommand) searchParties(ctx context.Context, env *Env) error {
	bar := c.newBar(env)
	found, err := partyfuzz.Search(ctx, partyfuzz.Options{
		Limits: runs.Limits{Runs: c.Runs, Time: c.Time, Workers: c.Workers}, Seed: *c.Seed, Plant: c.Plant,
		Progress: func(so partyfuzz.Result) {
			if f := so.Failure; f != nil {
				bar.shrinking(string(f.Check), f.At.String())
			} else {
				bar.show(so.Runs, "scenes", so.Played.Round(time.Second))
			}
		},
	})
	bar.finish()
	if err != nil {
		return err
	}
	result := fuzzResult{*c.Seed, found.Runs, found.Frames, []fuzzFailure{}, found.Reached.Groups()}
	if found.Failure == nil {
		took := time.Since(bar.began)
		text := fmt.Sprintf("%s in %d scenes of seed %d.\n  played  %v, with %d frames of matches, in %v: %.0f scenes a second, %d at a time\n",
			c.headline(), found.Runs, *c.Seed, found.Played.Round(time.Second), found.Frames,
			took.Round(100*time.Millisecond), float64(found.Runs)/took.Seconds(), c.Workers)
		return cmp.Or(printResult(env, result, text+report.Coverage(result.Coverage)), ctx.Err())
	}
	dealt, shrunk := found.Dealt, found.Case
	text := partyfuzz.Explain(shrunk, found.Failure) + fmt.Sprintf("\nFound in run %d of seed %d, and shrunk: people %d to %d, steps %d to %d.\n",
		found.Runs, *c.Seed, len(dealt.People), len(shrunk.People), len(dealt.Steps), len(shrunk.Steps))
	result.Failures = append(result.Failures, newSceneFailure("", found.Failure))
	return c.reportFailure(env, result, text, shrunk.Encode())
}

func (c *fuzzReproCommand) replayScene(env *Env, data []byte) error {
	saved, err := partyfuzz.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if c.Record != "" {
		return fmt.Errorf("--record: %s is a scene of the party, not one match", c.File)
	}
	played := partyfuzz.Play(saved)
	result := fuzzResult{Seed: saved.Found.Seed, Runs: played.Runs, Frames: played.Frames, Failures: []fuzzFailure{}}
	was := report.Safe(fmt.Sprintf("When it was saved, it failed the %.20s check at %v.", saved.Found.Check, saved.Found.At)) + "\n"
	failure := played.Failure
	if failure == nil {
		return printResult(env, result, fmt.Sprintf("%s through all %v.\n%s", report.Good.Paint("Every check holds"), played.Played.Round(time.Second), was))
	}
	if failure.Check == saved.Found.Check && failure.At == saved.Found.At {
		was = "This is the failure that was saved.\n"
	}
	result.Failures = append(result.Failures, newSceneFailure(c.File, failure))
	return cmp.Or(printResult(env, result, partyfuzz.Explain(saved, failure)+"\n"+was), error(exitStatus(statusDifferent)))
}
