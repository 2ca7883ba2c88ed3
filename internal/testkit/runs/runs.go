// Package runs plays a fuzzer's numbered runs on several workers, and reports
// them in order, so that the number of workers does not change what is found. It
// knows nothing of what a run is.
package runs

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"
)

// Limits bounds a search. With neither Runs nor Time it goes on until a run fails
// or its context ends.
type Limits struct {
	Runs int
	Time time.Duration
	// Workers is how many runs are played at once; 0 is one for each core.
	Workers int
	// Lag, unless it is 0, starts no run until the one so many before it has been
	// reported. A run can then depend on what was reported by then.
	Lag int
}

// Play plays runs, numbered from 1, until one fails or a limit is reached.
// newWorker is called once for each worker, on the caller's goroutine. report is
// given each outcome in order, one at a time, up to and including the first failure.
func Play[Outcome any](ctx context.Context, limits Limits, newWorker func() func(run int) (_ Outcome, failed bool), report func(Outcome)) {
	s := &search[Outcome]{Limits: limits, report: report, began: time.Now(), early: map[int]finished[Outcome]{}}
	s.progress.L = &s.mutex
	var workers sync.WaitGroup
	for range cmp.Or(limits.Workers, runtime.GOMAXPROCS(0)) {
		play := newWorker()
		workers.Go(func() {
			for run, ok := s.claim(ctx); ok; run, ok = s.claim(ctx) {
				outcome, failed := play(run)
				s.finish(run, finished[Outcome]{outcome, failed})
			}
		})
	}
	workers.Wait()
}

type finished[Outcome any] struct {
	outcome Outcome
	failed  bool
}

type search[Outcome any] struct {
	Limits
	report func(Outcome)
	began  time.Time

	mutex             sync.Mutex
	progress          sync.Cond
	claimed, reported int
	early             map[int]finished[Outcome] // those that finished before an earlier run did
	anyFailed         bool
	failureReported   bool
}

func (s *search[Outcome]) claim(ctx context.Context) (run int, ok bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.Lag > 0 && s.claimed >= s.reported+s.Lag && !s.anyFailed {
		s.progress.Wait()
	}
	timeIsUp := s.Time > 0 && s.claimed > 0 && time.Since(s.began) >= s.Time
	if s.anyFailed || timeIsUp || s.Runs > 0 && s.claimed >= s.Runs || ctx.Err() != nil {
		return 0, false
	}
	s.claimed++
	return s.claimed, true
}

func (s *search[Outcome]) finish(run int, f finished[Outcome]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.progress.Broadcast()
	s.early[run], s.anyFailed = f, s.anyFailed || f.failed
	for !s.failureReported {
		next, ok := s.early[s.reported+1]
		if !ok {
			return
		}
		s.reported++
		delete(s.early, s.reported)
		s.failureReported = next.failed
		s.report(next.outcome)
	}
}
