// Package fuzz hunts for desyncs in any game that runs on package rollback.
//
// From one seed it deals matches of two to four peers: inputs, session options,
// and faults such as latency, loss, outages, clock drift, hitches, delay changes,
// spectators, crashes and players leaving. It plays each offline, again with
// rollbacks, and then between real sessions in virtual time, and holds every
// confirmed frame to the offline run. The first match to fail is shrunk, and
// comes back with a case that [Repro] plays again.
//
// The package opens no socket and writes no file.
package fuzz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/rollback"
)

// Game describes a game with state S and input I. Only New and Start must be
// set. The functions are called from several goroutines at once.
type Target[S any, I rollback.Input] struct {
	// New returns the game as one machine runs it. It is called for each peer.
	NewGame func() rollback.Game[S, I]
	// Start returns the first state of a match, which the arguments decide.
	NewState func(players int, seed uint64) *S
	// MinPlayers and MaxPlayers are 2 to 4. They default to 2 and to MinPlayers.
	MinPlayers, MaxPlayers int
	// Frames is the longest match, up to 36,000. The default is 600.
	MaxFrames int
	// Left is the input of a player who has left.
	DroppedInput I

	// Play returns a slot's next input, given its last. It must not change the
	// state. The default holds random bits for a few frames each; players who
	// try to win reach more of a game.
	NextInput func(random *rand.Rand, state *S, slot int, last I) I
	// Over reports whether the match has ended.
	Over func(*S) bool
	// Check says which of the game's invariants a state breaks.
	Invariant func(*S) error
}

// Options says which matches to play.
type Options struct {
	// Seed picks them all. The same seed finds the same failure.
	Seed uint64
	// Runs is how many. Zero plays until the context ends.
	Runs int
	// Workers is how many to play at once. Zero is one for each core. Use 1 for
	// a game that has package variables.
	Workers int
}

// Result is what a search did.
type Result struct {
	Runs, Frames int64
	// Failure is nil if every check held.
	Failure *Failure
}

// Failure is a check that did not hold.
type Failure struct {
	// Check is its name, such as "resimulate" or "peers". docs/desyncs.md lists them.
	Check string
	// Frame is where it failed, and Frames is the length of the case.
	Frame, CaseFrames int
	Summary           string
	// Fields are where two states differ, if the check compared any.
	Fields []Field
	// Case is JSON to keep, and give to [Repro].
	Case []byte

	detail string
}

// Field is a part of the state, with its value offline and its other value.
type Field struct{ Name, Offline, Other string }

// String gives the whole account, over several lines.
func (f *Failure) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the %s check fails at frame %d: %s\n%s", f.Check, f.Frame, f.Summary, f.detail)
	for _, field := range f.Fields {
		fmt.Fprintf(&text, "  %s is %s, and offline %s\n", field.Name, field.Other, field.Offline)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Run plays matches until one fails, the runs are done or the context ends. Its
// error is for a Game or Options that is out of range.
func Run[S any, I rollback.Input](ctx context.Context, game Target[S, I], options Options) (Result, error) {
	t, err := newTarget(game)
	if err != nil {
		return Result{}, err
	}
	if options.Runs < 0 || options.Workers < 0 {
		return Result{}, errors.New("fuzz: Runs and Workers must not be negative")
	}
	tally, found, err := fuzzer.Search(ctx, func() fuzzer.Target[setup, S, I] { return t },
		fuzzer.Options{Seed: options.Seed, Runs: options.Runs, Workers: options.Workers})
	result := Result{Runs: tally.Runs, Frames: tally.Frames}
	if found != nil {
		result.Failure, err = newFailure(found.Case, found.Failure)
	}
	return result, err
}

// Repro plays a [Failure.Case] again. The failure is nil once the bug is fixed,
// and the error is for a case that is damaged, too new or not this game's.
func Repro[S any, I rollback.Input](game Target[S, I], saved []byte) (*Failure, error) {
	t, err := newTarget(game)
	if err != nil {
		return nil, err
	}
	c, err := fuzzer.Decode[setup](bytes.NewReader(saved))
	if err != nil {
		return nil, fmt.Errorf("fuzz: %w", err)
	}
	failure, _, err := fuzzer.Play(t, c)
	if err != nil {
		return nil, fmt.Errorf("fuzz: %w", err)
	}
	if failure == nil {
		return nil, nil
	}
	return newFailure(c, failure)
}

func newFailure(c *fuzzer.Case[setup], f *fuzzer.Failure) (*Failure, error) {
	saved, err := c.Encode()
	failure := &Failure{Check: string(f.Check), Frame: f.Frame, CaseFrames: c.Frames, Summary: f.Summary, Case: saved, detail: f.Detail}
	for _, field := range f.Fields {
		failure.Fields = append(failure.Fields, Field{field.Name, field.A, field.B})
	}
	return failure, err
}
