package fuzz

import (
	"context"
	"fmt"
	"io"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

// Case is a saved match: a set-up of type G, with its sessions, inputs and faults.
type Case[G any] struct{ stored casefile.Case[G] }

// ReadCase reads a [Failure.Case], or refuses one that is damaged or too new.
func ReadCase[G any](in io.Reader) (*Case[G], error) {
	stored, err := casefile.Decode[G](in)
	if err != nil {
		return nil, err
	}
	return &Case[G]{*stored}, nil
}

// Setup returns the game's part, which may be changed before the case is played.
func (c *Case[G]) Setup() *G { return &c.stored.Setup }

// Found returns the seed of the search that saved the case, and how it failed then.
func (c *Case[G]) Found() (seed uint64, check string, frame int) {
	return c.stored.Seed, c.stored.Found.Check, c.stored.Found.Frame
}

// Inputs returns what the players press on each frame from 1, as [Failure.Inputs] does.
func (c *Case[G]) Inputs() [][]uint64 { return c.stored.Inputs(c.stored.Frames, c.stored.WordCount()) }

// Describe words the case for people: each peer's session, and for each fault when
// it happens, to whom, and what it is.
func (c *Case[G]) Describe() (sessions []string, faults [][3]string) {
	for _, p := range c.stored.Peers {
		sessions = append(sessions, c.describeSession(p))
	}
	if origin := c.stored.Origin; origin != (casefile.Origin{}) {
		what := fmt.Sprintf("counts from frame %d, epoch %d and hour %d", origin.Frame, origin.Epoch, origin.Hours)
		faults = append(faults, [3]string{"throughout", "each session", what})
	}
	for _, f := range c.stored.Faults {
		when, who, what := f.Describe()
		faults = append(faults, [3]string{when, who, what})
	}
	return sessions, faults
}

func (c *Case[G]) describeSession(p casefile.Peer) string {
	if p.With != nil {
		return fmt.Sprintf("delay %d, on the machine of %s", p.Delay, casefile.Name(*p.With))
	}
	session := fmt.Sprintf("delay %d, window %d", p.Delay, p.Window)
	if p.Lockstep {
		session = fmt.Sprintf("delay %d, lockstep", p.Delay)
	}
	if c.stored.Refereed {
		session += ", refereed"
	}
	if c.stored.Padding > 0 {
		session += fmt.Sprintf(", states padded by %d bytes", c.stored.Padding)
	}
	if p.Sparse {
		session += ", sparse saving"
	}
	if p.Ease {
		session += ", eased"
	}
	if p.RunAhead > 0 {
		session += fmt.Sprintf(", run-ahead %d", p.RunAhead)
	}
	if p.Empty {
		session += ", empty at first"
	}
	return session
}

// Play runs every check on a case, on the caller's goroutine, and repeats it until chance
// is ruled out. The result counts one run. The error is for a case that is not this game's.
func Play[G, S any, I comparable](game Game[G, S, I], c *Case[G]) (Result, error) {
	w := newWorker(game)
	t, _, err := w.repeat(context.Background(), &c.stored)
	if err != nil {
		return Result{}, err
	}
	if t.failure == nil {
		return t.tally, nil
	}
	t.tally.Failure = t.account()
	return t.tally, attachCase(t.tally.Failure, &c.stored)
}
