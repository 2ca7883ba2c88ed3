package fuzz

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"math/rand/v2"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/testkit/runs"
	"github.com/backstep-game/backstep/rollback"
)

// Options says which matches to play.
type Options struct {
	// Seed picks them all. Within one release, the same seed and corpus find the same failure.
	Seed uint64
	// Runs is how many. Zero plays until the context ends.
	Runs int
	// Workers is how many to play at once. Zero is one for each core. Use 1 for
	// a game that has package variables.
	Workers int
	// Time, unless it is zero, starts no match after that long.
	Time time.Duration
	// ShrinkTime is the most that shrinking a failure may take, on top of Time and of the
	// context's deadline. The default is a minute. Cancelling the context cuts it short.
	ShrinkTime time.Duration
	// Log, if set, is told of a failure as soon as it is found, and how its shrinking goes.
	Log io.Writer

	// Corpus, if set, is a folder in which to keep each case that reaches something new,
	// for later searches to go on from. One on another processor checks their checksums.
	Corpus string
	// Blind starts every match afresh, and keeps none.
	Blind    bool
	Topology Topology
}

// Topology says how the machines of a match are linked. A referee needs [Match.Corrupt].
type Topology uint8

// The topologies.
const (
	PeerToPeer Topology = iota
	Refereed
	Mixed // some of each
)

// Result is what a search did.
type Result struct {
	// Runs is the matches played, and Frames is their frames, each counted once.
	Runs, Frames int64
	// Failure is nil if every check held.
	Failure *Failure

	// Novelties is how many names and values the states have reached, and Guided how many
	// of the matches went on from one of those states.
	Novelties, Guided int64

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
	switch {
	case newGame == nil:
		return Result{}, errors.New("fuzz: newGame is nil")
	case options.Runs < 0 || options.Workers < 0 || options.Time < 0 || options.ShrinkTime < 0:
		return Result{}, errors.New("fuzz: Runs, Workers, Time and ShrinkTime must not be negative")
	case options.Blind && options.Corpus != "":
		return Result{}, errors.New("fuzz: a Blind search has no Corpus")
	}
	s := &search[G, S, I]{Options: options, corpus: newCorpus[G](), random: rand.New(rand.NewPCG(options.Seed, 0))}
	own := newWorker(newGame())
	if own.Deal == nil || own.Open == nil {
		return Result{}, errors.New("fuzz: the game needs Deal and Open")
	}
	if options.Corpus != "" {
		s.loadCorpus(ctx, own)
	}
	if s.failed == nil && s.err == nil {
		s.play(ctx, newGame, progress)
	}
	if s.failed == nil {
		return s.result, s.err
	}
	failure, c := shrink(ctx, options, own, s.failed)
	s.result.Failure = failure
	return s.result, attachCase(failure, c)
}

type search[G, S any, I comparable] struct {
	Options
	corpus *corpus[G]
	folder *folder // nil for none
	random *rand.Rand
	plans  [lag]*place[G] // for the runs to come

	result Result
	failed *trial[G, S, I]
	err    error
}

func (s *search[G, S, I]) loadCorpus(ctx context.Context, w *worker[G, S, I]) {
	if s.folder, s.err = openFolder(s.Corpus); s.err != nil {
		return
	}
	for _, file := range s.folder.files {
		t, sightings, err := w.load(file)
		switch {
		case err != nil || ctx.Err() != nil:
			s.err = err
			return
		case t == nil:
		case t.failure != nil:
			s.failed = t
			return
		default:
			s.corpus.add(t.Case, sightings, t.played)
		}
	}
}

// outcome is what came of one run.
type outcome[G, S any, I comparable] struct {
	*trial[G, S, I]
	sightings []sighting
	err       error
}

func (s *search[G, S, I]) play(ctx context.Context, newGame func() Game[G, S, I], progress func(Result)) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	limits := runs.Limits{Runs: s.Runs, Time: s.Time, Workers: s.Workers}
	if !s.Blind {
		limits.Lag = lag
		for i := range s.plans {
			s.plans[i] = s.corpus.pick(s.random)
		}
	}
	runs.Play(ctx, limits, func() func(int) (outcome[G, S, I], bool) {
		w := newWorker(newGame())
		return func(run int) (outcome[G, S, I], bool) {
			o := s.attempt(w, run)
			return o, o.err != nil || o.failure != nil
		}
	}, func(o outcome[G, S, I]) {
		if s.err = cmp.Or(s.err, o.err); s.err == nil {
			s.err = s.take(o)
		}
		if s.err != nil {
			stop()
		} else if progress != nil {
			progress(s.result)
		}
	})
}

func (s *search[G, S, I]) attempt(w *worker[G, S, I], run int) outcome[G, S, I] {
	dealt, sightings, err := w.deal(s.Options, run, s.plans[run%lag])
	if err != nil {
		return outcome[G, S, I]{err: err}
	}
	t, err := w.play(dealt.Case)
	if err != nil {
		return outcome[G, S, I]{err: err}
	}
	if t.failure = cmp.Or(t.failure, dealt.failure); t.failure == nil && s.folder != nil {
		t.sign(t.Frames + 1)
	}
	return outcome[G, S, I]{t, sightings, nil}
}

// take is given each run in order.
func (s *search[G, S, I]) take(o outcome[G, S, I]) error {
	s.result.add(&o.tally)
	if o.LeadIn != nil {
		s.result.Guided++
	}
	if o.failure != nil {
		s.failed, s.result.Failure = o.trial, o.account()
		return nil
	}
	if s.Blind {
		return nil
	}
	novel := s.corpus.add(o.Case, o.sightings, o.played)
	s.result.Novelties, s.plans[o.Run%lag] = int64(len(s.corpus.entries)), s.corpus.pick(s.random)
	if !novel || s.folder == nil || s.folder.full() {
		return nil
	}
	data, err := o.Encode()
	if err != nil {
		return err
	}
	return s.folder.save(data)
}

func attachCase[G any](f *Failure, c *casefile.Case[G]) (err error) {
	f.CaseFrames = c.LeadIn.Length() + c.Frames
	f.Case, err = c.Encode()
	return err
}
