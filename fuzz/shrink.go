package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

const (
	// shrinkBudget bounds a shrink in frames tried, so that a failure always shrinks to
	// the same case unless its time runs out.
	shrinkBudget = 400_000
	// trialCost is what starting a trial costs, in frames.
	trialCost = 60
	// A case longer than brief is worth starting from a saved state, though that
	// hides how the match got there.
	brief = 120
	// One longer than this is started later first, since trying changes to it is so slow.
	longCase = 2400
	// mostRepeats is how often a change is tried on a case that fails only by chance.
	mostRepeats = 30
)

type shrinker[G, S any, I comparable] struct {
	ctx  context.Context
	game *worker[G, S, I]
	*Failure
	Case    *casefile.Case[G]
	best    *trial[G, S, I] // of those two
	budget  int
	repeats int

	log      io.Writer
	loggedAt time.Time
	tried    int
}

// shrink returns the smallest case that it finds to break the same check, and how that fails.
func shrink[G, S any, I comparable](ctx context.Context, options Options, w *worker[G, S, I], failed *trial[G, S, I]) (*Failure, *casefile.Case[G]) {
	ctx, stop := ownTime(ctx, cmp.Or(options.ShrinkTime, time.Minute))
	defer stop()
	s := &shrinker[G, S, I]{ctx: ctx, game: w, budget: shrinkBudget, repeats: 1, log: cmp.Or(options.Log, io.Discard), loggedAt: time.Now()}
	s.keep(failed)
	dealt := s.Case.Size()
	dealt.Frames += s.Case.LeadIn.Length()
	fmt.Fprintf(s.log, "Seed %d failed the %s check at frame %d. Shrinking...\n", s.Case.Seed, s.Check, failed.lead+s.Frame)

	if s.Check == checkProcessor { // A smaller case would have no checksums to differ from.
		s.best.noteTries(1, 1, false)
		return s.best.account(), s.Case
	}
	s.run()
	late := ""
	if ctx.Err() != nil {
		late = " There was no time to shrink it further."
	}
	s.weighChance(context.WithoutCancel(ctx))

	failure, c := s.best.account(), s.Case
	c.Found = casefile.Verdict{Check: failure.Check, Frame: failure.Frame, Failed: failure.Failed, Tries: failure.Tries}
	s.best.sign(s.Frame)
	failure.Origin = fmt.Sprintf("Found in run %d of seed %d, and shrunk: frames %d to %d, presses %d to %d, faults %d to %d.%s",
		c.Run, c.Seed, dealt.Frames, c.LeadIn.Length()+c.Frames, dealt.Presses, c.Size().Presses, dealt.Faults, len(c.Faults), late)
	return failure, c
}

// ownTime returns a context that ends after a time, or if the other is cancelled, but
// not at the other's deadline.
func ownTime(other context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(other), limit)
	follow := func() {
		if errors.Is(other.Err(), context.Canceled) {
			cancel()
		}
	}
	follow()
	stopFollowing := context.AfterFunc(other, follow)
	return ctx, func() {
		stopFollowing()
		cancel()
	}
}

func (s *shrinker[G, S, I]) keep(t *trial[G, S, I]) { s.best, s.Case, s.Failure = t, t.Case, t.failure }

func (s *shrinker[G, S, I]) run() {
	s.endSooner()
	if s.weighChance(s.ctx) {
		s.repeats = min(3*s.Tries/s.Failed+1, mostRepeats)
	}
	s.dropLeadIn()
	if s.Case.Frames > longCase {
		s.startLater()
	}
	s.simplify()
	if s.Case.Frames > brief {
		s.budget = shrinkBudget
		s.startLater()
	}
	s.releaseButtons()
}

// weighChance finds how often the case fails, and reports whether that is by chance.
func (s *shrinker[G, S, I]) weighChance(ctx context.Context) (chance bool) {
	s.Case.Found = casefile.Verdict{Check: s.Check}
	t, chance, err := s.game.repeat(ctx, s.Case)
	if err == nil && t.failure != nil {
		s.keep(t)
	} else {
		s.best.noteTries(1, 1+patience(s.Case), true)
	}
	return chance
}

// dropLeadIn tries the case without one, and then from the state that it leads to.
func (s *shrinker[G, S, I]) dropLeadIn() {
	if s.Case.LeadIn == nil || s.try(func(c *casefile.Case[G]) { c.LeadIn = nil }) || s.game.StartFrom == nil {
		return
	}
	if later, ok := s.skipping(0); ok {
		s.try(later)
	}
}

func (s *shrinker[G, S, I]) simplify() {
	for before := (casefile.Size{}); before != s.Case.Size(); {
		before = s.Case.Size()
		s.endSooner()
		s.dropFaults()
		s.faultsFirst()
		s.plainSessions()
		s.plainSetup()
		s.cutFrames()
		s.plainFaults()
		s.releaseInputs()
	}
}

// startLater has the case begin from its own state, shortly before the failure.
func (s *shrinker[G, S, I]) startLater() {
	for keep := brief / 4; keep < s.Frame; keep *= 2 {
		later, ok := s.skipping(s.Frame - keep)
		// Stalls put frames and faults out of step, so the faults may no longer bite.
		if ok && (s.try(later) || s.try(func(c *casefile.Case[G]) { later(c); c.Lag(60) }) || s.try(func(c *casefile.Case[G]) { later(c); c.Lag(300) })) {
			s.simplify()
			return
		}
	}
}

// skipping returns the change that starts a case so many frames later: from a set-up of the
// game's if it can make one, or else with those frames as a lead-in.
func (s *shrinker[G, S, I]) skipping(frames int) (change func(*casefile.Case[G]), ok bool) {
	t, err := s.game.open(s.Case)
	if err != nil || t.failure != nil {
		return nil, false
	}
	t.script = s.best.rulings // Under a referee, it is those that led here.
	setup, leadIn := s.Case.Setup, &casefile.LeadIn{Before: s.Case.LeadIn, Frames: frames, Slots: t.played(frames)}
	if ok = true; s.game.StartFrom != nil {
		ok, leadIn = false, nil
		t.guard(func() { setup, ok = s.game.StartFrom(setup, &t.recall(frames, &truth[S]{seats: t.opening}).state) })
	}
	return func(c *casefile.Case[G]) {
		c.Setup, c.LeadIn = setup, leadIn
		c.Cut(0, frames)
	}, ok
}

// try keeps a change if the case still breaks the same check.
func (s *shrinker[G, S, I]) try(change func(c *casefile.Case[G])) bool {
	if s.budget <= 0 || s.ctx.Err() != nil {
		return false
	}
	c := s.Case.Clone()
	change(c)
	if c.Validate() != nil {
		return false
	}
	s.budget -= (trialCost + c.Frames) * (1 + s.repeats/4)
	s.report()
	for i := 0; i < s.repeats && s.ctx.Err() == nil; i++ {
		if t, err := s.game.play(c); err == nil && t.failure != nil && explains(t.failure.Check, s.Check) {
			s.keep(t)
			return true
		}
	}
	return false
}

// report says how it is going, now and then.
func (s *shrinker[G, S, I]) report() {
	const every = 2 * time.Second
	if s.tried++; time.Since(s.loggedAt) >= every {
		s.loggedAt = time.Now()
		size := s.Case.Size()
		fmt.Fprintf(s.log, "Shrinking: %d changes tried; left are frames %d, presses %d, faults %d.\n", s.tried, size.Frames, size.Presses, size.Faults)
	}
}

// explains reports whether a smaller case's check stands for the larger one's. A
// game that differs from itself on one machine also fails the checks that follow.
func explains(smaller, larger string) bool {
	return smaller == larger || smaller == checkResimulate && (larger == checkPeers || larger == checkSpectator || larger == checkSymmetry)
}
