// Package fuzz hunts for desyncs in any game that runs on package rollback.
//
// From one seed it deals matches of two to four peers: inputs, session options,
// and faults such as latency, loss, outages, clock drift, hitches, delay changes,
// spectators, crashes and players leaving. It plays each offline, again with
// rollbacks, and then between real sessions in virtual time, and holds every
// confirmed frame to the offline run. The first match to fail is shrunk, and
// comes back with a case that [Repro] plays again.
//
// Call [Run] from a test. The package opens no socket and writes no file.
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

// Target describes the game to fuzz, with state S and input I. Only NewGame and
// NewState must be set. The functions are called from several goroutines at once,
// unless [Options.Workers] is 1, and must not change or keep a state they are given.
type Target[S any, I rollback.Input] struct {
	// NewGame returns the game as one machine runs it. It is called for each
	// peer, spectator and offline run, and those must share nothing that changes.
	NewGame func() rollback.Game[S, I]
	// NewState returns frame 0 of a match. The same arguments must give the same
	// state, since they are all that a saved case holds of it.
	NewState func(players int, seed uint64) *S
	// MinPlayers and MaxPlayers are 2 to 4. They default to 2 and to MinPlayers.
	MinPlayers, MaxPlayers int
	// MaxFrames is the longest match, up to 36,000. The default is 600.
	MaxFrames int
	// DroppedInput is as in [rollback.SessionConfig].
	DroppedInput I

	// NextInput returns a slot's input for the frame after state, given its last.
	// The default holds random bits for a few frames each; players who try to win
	// reach more of a game.
	NextInput func(random *rand.Rand, state *S, slot int, last I) I
	// Over reports whether the match has ended. By default it runs to MaxFrames.
	Over func(*S) bool
	// Invariant is shown each frame, and returns an error for a state that should
	// be impossible.
	Invariant func(*S) error
}

// Options says which matches to play.
type Options struct {
	// Seed picks them all. Within one release, the same seed finds the same failure.
	Seed uint64
	// Runs is how many. Zero plays until the context ends.
	Runs int
	// Workers is how many to play at once. Zero is one for each core. Use 1 for
	// a game that has package variables.
	Workers int
}

// Result is what a search did.
type Result struct {
	// Runs is the matches played, and Frames is their frames, each counted once.
	Runs, Frames int64
	// Failure is nil if every check held.
	Failure *Failure
}

// Failure is a check that did not hold.
type Failure struct {
	// Check is its name. A later release may add to these:
	//
	//   - "invariant": [Target.Invariant] returned an error
	//   - "resimulate": a second run or a rollback, on the same inputs, gave another state
	//   - "peers": a peer confirmed a state that the offline run does not have
	//   - "inputs": a peer confirmed an input that its player did not give
	//   - "protocol": a session refused an honest packet, saw a false desync or was dropped
	//   - "liveness": a peer got no further on a working network
	//   - "spectator": a spectator saw another state, or stopped
	//   - "panic": the game or a session panicked
	Check string
	// Frame is where it failed.
	Frame int
	// Summary says what went wrong, for people.
	Summary string
	// Fields are the first 50 places where two states differ, if the check
	// compared any. They are found by reflection, and include unexported fields.
	Fields []Field
	// Case is the match as JSON, to keep and give to [Repro]. Every later release
	// reads it.
	Case []byte
	// CaseFrames is the length of that match.
	CaseFrames int

	detail string
}

// Field is a part of the state that has two values.
type Field struct {
	Name    string // its path, such as "runners[2].speed"
	Offline string // its value in a plain run, with no network or rollback
	Other   string // its value where the check failed
}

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
// error is only for a Target or Options that is out of range: a context that ends
// gives the result so far, and cuts short the shrinking of a failure.
func Run[S any, I rollback.Input](ctx context.Context, target Target[S, I], options Options) (Result, error) {
	t, err := adapt(target)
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

// Repro plays a [Failure.Case] again, on the caller's goroutine. The failure is nil
// once the bug is fixed, and the error is for a case that is damaged, too new or
// not this game's.
func Repro[S any, I rollback.Input](target Target[S, I], saved []byte) (*Failure, error) {
	t, err := adapt(target)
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
	if f.Check == fuzzer.Resimulate && len(f.Fields) == 0 {
		failure.detail += "  No field differs. Look for memory that Copy shares, or a Checksum that depends on more than the state.\n"
	}
	return failure, err
}
