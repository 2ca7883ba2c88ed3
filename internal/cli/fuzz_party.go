package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/partyfuzz"
	"github.com/backstep-game/backstep/internal/testkit/runs"
	"github.com/backstep-game/backstep/internal/text/report"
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
	result := fuzzResult{Seed: *c.Seed, Runs: found.Runs, Frames: found.Frames, Failures: []fuzzFailure{}, Coverage: found.Reached.Groups()}
	if found.Failure == nil {
		took := time.Since(bar.began)
		text := fmt.Sprintf("%s in %d scenes of seed %d.\n  played  %v, with %d frames of matches, in %v: %.0f scenes a second, %d at a time\n",
			c.headline(), found.Runs, *c.Seed, found.Played.Round(time.Second), found.Frames,
			took.Round(100*time.Millisecond), float64(found.Runs)/took.Seconds(), c.Workers)
		return cmp.Or(printResult(env, result, text+report.Coverage(result.Coverage)), ctx.Err())
	}
	return c.reportScene(env, result, found)
}

func (c *fuzzSearchCommand) reportScene(env *Env, result fuzzResult, found partyfuzz.Result) error {
	dealt, shrunk := found.Dealt, found.Case
	text := partyfuzz.Explain(shrunk, found.Failure) + fmt.Sprintf("\nFound in run %d of seed %d, and shrunk: people %d to %d, steps %d to %d.\n",
		found.Runs, *c.Seed, len(dealt.People), len(shrunk.People), len(dealt.Steps), len(shrunk.Steps))
	result.Failures = append(result.Failures, newSceneFailure("", found.Failure))
	return c.reportFailure(env, result, text, shrunk.Encode())
}

// interludes are the scenes that a search with no flags plays between its matches.
type interludes struct {
	partyfuzz.Result
	searcher *partyfuzz.Searcher // nil if the search has none
	workers  int
	took     time.Duration
}

// matchesPerScene gives the party about a quarter of the time.
const matchesPerScene = 3

func (c *fuzzSearchCommand) newInterludes(bar fuzzBar) (i *interludes, err error) {
	i = &interludes{workers: c.Workers}
	if c.Mode != nil || c.Referee || c.From != "" {
		return i, nil
	}
	options := partyfuzz.Options{Seed: *c.Seed, Progress: func(so partyfuzz.Result) {
		if f := so.Failure; f != nil {
			bar.shrinking(string(f.Check), f.At.String())
		}
	}}
	if c.plantIsPartys() {
		options.Plant = c.Plant
	}
	i.searcher, err = partyfuzz.NewSearcher(options)
	return i, err
}

// follow plays scenes when enough are due to keep every worker busy.
func (i *interludes) follow(ctx context.Context, matches int64) {
	const scenesPerWorker = 16
	if matches%int64(matchesPerScene*scenesPerWorker*i.workers) == 0 {
		i.catchUp(ctx, matches)
	}
}

func (i *interludes) catchUp(ctx context.Context, matches int64) {
	if due := (matches+matchesPerScene-1)/matchesPerScene - i.Runs; i.searcher != nil && i.Failure == nil && due > 0 {
		began := time.Now()
		i.Result = i.searcher.Play(ctx, runs.Limits{Runs: int(due), Workers: i.workers})
		i.took += time.Since(began)
	}
}

func (i *interludes) groups() []report.Group {
	if i.searcher == nil {
		return nil
	}
	groups := i.Reached.Groups()
	for n := range groups {
		groups[n].Name = "party " + groups[n].Name
	}
	return groups
}
