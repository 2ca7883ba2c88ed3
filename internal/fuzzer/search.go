package fuzzer

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// Options bounds a search. With neither Runs nor Time it goes on until it finds
// a failure or its context ends.
type Options struct {
	Seed uint64
	// Refereed gives every match a referee.
	Refereed bool
	Runs     int
	Time     time.Duration
	// Workers is how many cases are played at once; 0 is one for each core.
	Workers int
	// Progress and Shrinking, if set, are called one at a time: after each run,
	// and when the search has stopped at a failure.
	Progress  func(Tally)
	Shrinking func(*Failure)
}

// Search plays the seed's cases in order until one fails, and shrinks that one.
// The number of workers, each of whom gets a target, does not change what is
// found. When the context ends it returns what it has.
func Search[G, S any, I rollback.Input](ctx context.Context, newTarget func() Target[G, S, I], options Options) (Tally, *Finding[G], error) {
	s := &search[G]{Options: options, began: time.Now(), early: map[int]*outcome[G]{}}
	var workers sync.WaitGroup
	for range cmp.Or(options.Workers, runtime.GOMAXPROCS(0)) {
		target := newTarget()
		workers.Go(func() {
			for run, ok := s.claim(ctx); ok; run, ok = s.claim(ctx) {
				s.report(run, attempt(target, &options, run))
			}
		})
	}
	workers.Wait()
	if s.first == nil {
		return s.tally, nil, nil
	}
	if s.first.err != nil {
		return s.tally, nil, s.first.err
	}
	if options.Shrinking != nil {
		options.Shrinking(s.first.failure)
	}
	return s.tally, shrink(ctx, newTarget(), s.first.dealt, s.first.failure), nil
}

type outcome[G any] struct {
	dealt   *Case[G] // only if it failed
	failure *Failure
	tally   Tally
	err     error
}

func (o *outcome[G]) bad() bool { return o.failure != nil || o.err != nil }

func attempt[G, S any, I rollback.Input](target Target[G, S, I], options *Options, run int) *outcome[G] {
	c, panicked, err := deal(target, options.Seed, run, options.Refereed)
	if err != nil {
		return &outcome[G]{err: err}
	}
	o := new(outcome[G])
	o.failure, o.tally, o.err = Play(target, c)
	if o.failure = cmp.Or(o.failure, panicked); o.failure != nil {
		o.dealt = c
	}
	return o
}

// search hands out runs, numbered from 1, and counts them in that order.
type search[G any] struct {
	Options
	began time.Time

	mutex   sync.Mutex
	claimed int
	stopped bool
	early   map[int]*outcome[G] // those that finished before an earlier run did
	tally   Tally
	first   *outcome[G] // the first that was bad
}

func (s *search[G]) claim(ctx context.Context) (run int, ok bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	timeIsUp := s.Time > 0 && s.claimed > 0 && time.Since(s.began) >= s.Time
	if s.stopped || timeIsUp || s.Runs > 0 && s.claimed >= s.Runs || ctx.Err() != nil {
		return 0, false
	}
	s.claimed++
	return s.claimed, true
}

func (s *search[G]) report(run int, o *outcome[G]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.early[run], s.stopped = o, s.stopped || o.bad()
	for s.first == nil {
		next := int(s.tally.Runs) + 1
		if o = s.early[next]; o == nil {
			break
		}
		delete(s.early, next)
		if s.tally.add(&o.tally); o.bad() {
			s.first = o
		}
	}
	if s.Progress != nil {
		s.Progress(s.tally)
	}
}
