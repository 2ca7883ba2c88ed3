// Package fuzz hunts for desyncs in any game that runs on package rollback.
//
// From one seed it deals matches of one to eight players: who shares a machine,
// inputs, session options such as lockstep, and faults such as latency, loss,
// outages, clock drift, hitches, delay changes, spectators, crashes, and players
// leaving and dropping in. It plays each offline, again with
// rollbacks, and then between real sessions in virtual time, and holds every
// confirmed frame to the offline run, by its checksum and by its fields. It keeps the
// states that reached something new, and plays on from those. The first match to fail
// is shrunk, and comes back with a case that [Repro] plays again.
//
// Call [Run] from a test. A game with set-ups, checks or recordings of its own, or a
// referee, describes itself as a [Game] and calls [Search], as Backstep does. The
// package opens no socket, and no file outside [Options.Corpus].
package fuzz

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/backstep-game/backstep/rollback"
)

// Target describes the game to fuzz, with state S and input I. Only NewGame and
// NewState must be set. The functions are called from several goroutines at once,
// unless [Options.Workers] is 1, and must not change or keep a state they are given.
type Target[S any, I comparable] struct {
	// NewGame returns the game as one machine runs it. It is called for each
	// peer, spectator and offline run, and those must share nothing that changes.
	NewGame func() rollback.Game[S, I]
	// NewGameOn can stand in for NewGame, to act out what differs on one machine, such
	// as its floats or its clock.
	NewGameOn func(Machine) rollback.Game[S, I]
	// NewState returns frame 0 of a match. The same arguments must give the same
	// state, since they are all that a saved case holds of it.
	NewState func(players int, seed uint64) *S
	// Snapshots can stand in for NewState: each match then starts from one of them. A
	// case holds only which, so keep their order. Package record gets one from a replay.
	Snapshots []Snapshot[S]
	// MinPlayers and MaxPlayers are 1 to 8. They default to 2 and to MinPlayers.
	MinPlayers, MaxPlayers int
	// MaxFrames is the longest match, up to 36,000. The default is 600. The search
	// goes no deeper, so raise it to reach the late parts of a game.
	MaxFrames int
	// DroppedInput is as in [rollback.SessionConfig].
	DroppedInput I
	// DropIn says that the game lets a seat start empty, and lets a player take one
	// whose input has been DroppedInput. See [rollback.Session.Admit].
	DropIn bool

	// NextInput returns a slot's input for the frame after state, given its last.
	// The default holds random bits for a few frames each; players who try to win
	// reach more of a game.
	NextInput func(random *rand.Rand, state *S, slot int, last I) I
	// Over reports whether the match has ended. By default it runs to MaxFrames.
	Over func(*S) bool
	// Invariant is shown each frame, and returns an error for a state that should
	// be impossible.
	Invariant func(*S) error
	// Novelty says what counts as new. It is shown each frame, and calls reach with some
	// things that describe it, such as ("wave", 3). The first state to reach a name and value
	// is kept, and the search favours those that are rare, or highest for their name. The
	// default takes the size of each of the state's first hundred or so numbers.
	Novelty func(state *S, reach func(name string, value int))

	// Amend, if set, is given to each peer: see [rollback.SessionConfig].
	Amend func(state, before *S, inputs []I) bool

	// ChecksumsOnly does not compare states field by field. To spare just one field, tag
	// it as for [rollback.SyncTest].
	ChecksumsOnly bool
}

// Snapshot is a state from the middle of a match.
type Snapshot[S any] struct {
	State          *S
	Players, Frame int
}

// Run plays matches until one fails, the runs are done or the context ends. Its
// error is only for a Target or Options that is out of range, or a corpus that cannot be
// read or written: a context that ends gives the result so far.
func Run[S any, I comparable](ctx context.Context, target Target[S, I], options Options) (Result, error) {
	t, err := adapt(target)
	if err != nil {
		return Result{}, err
	}
	return Search(ctx, t.game, options, nil)
}

// Repro plays a [Failure.Case] again, or a file of the corpus, on the caller's goroutine.
// It repeats the case until chance is ruled out. The failure is nil once the bug is
// fixed, and the error is for a case that is damaged, too new or not this game's.
func Repro[S any, I comparable](target Target[S, I], saved []byte) (*Failure, error) {
	game, c, err := target.read(saved)
	if err != nil {
		return nil, err
	}
	result, err := Play(game, c)
	if err != nil {
		return nil, fmt.Errorf("fuzz: %w", err)
	}
	return result.Failure, nil
}

// WritePage plays a case as [Repro] does, and writes one self-contained web page with a
// timeline for each machine and their states side by side.
func WritePage[S any, I comparable](out io.Writer, target Target[S, I], saved []byte) error {
	game, c, err := target.read(saved)
	if err != nil {
		return err
	}
	if err := Inspect(out, game, c); err != nil {
		return fmt.Errorf("fuzz: %w", err)
	}
	return nil
}

func (target Target[S, I]) read(saved []byte) (game Game[setup, S, I], c *Case[setup], err error) {
	t, err := adapt(target)
	if err != nil {
		return game, nil, err
	}
	if c, err = ReadCase[setup](bytes.NewReader(saved)); err != nil {
		return game, nil, fmt.Errorf("fuzz: %w", err)
	}
	return t.game(), c, nil
}
