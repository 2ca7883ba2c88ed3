package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/testkit/runs"
	"github.com/backstep-game/backstep/rollback"
)

// Options says which matches to play.
type Options struct {
	// Seed picks them all. Within one release, the same seed finds the same failure.
	Seed uint64
	// Runs is how many. Zero plays until the context ends.
	Runs int
	// Workers is how many to play at once. Zero is one for each core. Use 1 for
	// a game that has package variables.
	Workers int
	// Time, unless it is zero, starts no match after that long. Unlike the end of
	// the context, it leaves a failure to be shrunk in full.
	Time time.Duration
	// Refereed gives every match a referee, which needs [Match.Corrupt].
	Refereed bool
}

// Result is what a search did.
type Result struct {
	// Runs is the matches played, and Frames is their frames, each counted once.
	Runs, Frames int64
	// Failure is nil if every check held.
	Failure *Failure

	// These are summed over the peers, as in [rollback.Stats].
	Rollbacks, Resimulated, StalledTicks, Overruled, Repairs int64
	// MaxRollback is the deepest of all, in frames.
	MaxRollback int
	// Packets is how many were sent.
	Packets int64

	faults [casefile.KindCount]int64
}

// Faults yields each kind of fault, by its name in a case, with how many came
// before their match had ended. A "join" counts once its player has played.
func (r *Result) Faults() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for kind, count := range r.faults {
			if !yield(casefile.Kind(kind).String(), count) {
				return
			}
		}
	}
}

func (r *Result) add(more *Result) {
	r.Runs += more.Runs
	r.Frames += more.Frames
	r.Rollbacks += more.Rollbacks
	r.Resimulated += more.Resimulated
	r.StalledTicks += more.StalledTicks
	r.Packets += more.Packets
	r.Overruled += more.Overruled
	r.Repairs += more.Repairs
	r.MaxRollback = max(r.MaxRollback, more.MaxRollback)
	for kind, n := range more.faults {
		r.faults[kind] += n
	}
}

func (r *Result) addSession(stats rollback.Stats) {
	r.add(&Result{
		Rollbacks: int64(stats.Rollbacks), Resimulated: int64(stats.Resimulated),
		StalledTicks: int64(stats.StalledTicks), MaxRollback: stats.MaxRollback,
		Overruled: int64(stats.Overruled), Repairs: int64(stats.Repairs),
	})
}

// Search is [Run] for a [Game], of which each worker gets its own. If progress is
// not nil it is given the result so far after each match, one call at a time. The
// last of those has the failure, if there is one, as it was before shrinking.
func Search[G, S any, I comparable](ctx context.Context, newGame func() Game[G, S, I], options Options, progress func(Result)) (Result, error) {
	if options.Runs < 0 || options.Workers < 0 || options.Time < 0 {
		return Result{}, errors.New("fuzz: Runs, Workers and Time must not be negative")
	}
	var (
		result Result
		last   outcome[G]
	)
	newWorker := func() func(int) (outcome[G], bool) {
		game := newGame()
		return func(run int) (outcome[G], bool) {
			o := attempt(game, options, run)
			return o, o.Failure != nil || o.err != nil
		}
	}
	runs.Play(ctx, runs.Limits{Runs: options.Runs, Time: options.Time, Workers: options.Workers}, newWorker, func(o outcome[G]) {
		result.add(&o.Result)
		last, result.Failure = o, o.Failure
		if progress != nil {
			progress(result)
		}
	})
	if last.Failure == nil {
		return result, last.err
	}
	c, failure := shrink(ctx, newGame(), last.dealt, last.Failure)
	dealt, shrunk := last.dealt.Size(), c.Size()
	failure.Origin = fmt.Sprintf("Found in run %d of seed %d, and shrunk: frames %d to %d, presses %d to %d, faults %d to %d.",
		c.Run, c.Seed, dealt.Frames, shrunk.Frames, dealt.Presses, shrunk.Presses, dealt.Faults, shrunk.Faults)
	result.Failure = failure
	return result, attachCase(failure, c)
}

// outcome is what came of one run.
type outcome[G any] struct {
	Result
	dealt *casefile.Case[G] // only if it failed
	err   error
}

func attempt[G, S any, I comparable](game Game[G, S, I], options Options, run int) (o outcome[G]) {
	c, panicked, err := deal(game, options.Seed, run, options.Refereed)
	if err != nil {
		return outcome[G]{err: err}
	}
	failure, result, err := play(game, c)
	if err != nil {
		return outcome[G]{err: err}
	}
	o.Result = result
	o.Failure = cmp.Or(failure, panicked)
	if o.Failure != nil {
		o.dealt = c
	}
	return o
}

func attachCase[G any](f *Failure, c *casefile.Case[G]) (err error) {
	f.CaseFrames = c.Frames
	f.Case, err = c.Encode()
	return err
}
