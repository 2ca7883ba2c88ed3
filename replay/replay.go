// Package replay reads, checks, compares and writes recordings of Backstep's
// matches. It is what "backstep replay" does, for programs.
//
// A recording has two forms, the binary replay (.bsr) and the checksum log, which
// is text. Either holds the whole rules, so it plays the same in every later
// release. docs/formats.md describes both, with their limits.
//
// Frame n is the state after n steps. Slots count from 0.
package replay

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/sim"
)

// The reasons for refusing a file, for [errors.Is].
var (
	// ErrDamaged is a recording that breaks its format.
	ErrDamaged = recording.ErrDamaged
	// ErrNewer is a file that only a later release can read.
	ErrNewer = recording.ErrNewer
	// ErrTooLarge is a file past one of the format's limits.
	ErrTooLarge = recording.ErrTooLarge
	// ErrNoHeader is a file cut off too early to say what was played. One cut off
	// any later is not an error: see [Replay.Complete].
	ErrNoHeader = recording.ErrNoHeader
)

// Replay is a recording that has been read. It never changes, so goroutines can
// share one. The zero Replay has no frames, and does not verify.
type Replay struct{ inner *replay.Replay }

var errNotRead = errors.New("there is no recording: get one from Open or Read")

// held returns the recording, which is an empty one for the zero Replay.
func (r *Replay) held() *replay.Replay {
	if r.inner == nil {
		return &replay.Replay{Recording: new(recording.Recording)}
	}
	return r.inner
}

// Open reads the replay or checksum log at path.
func Open(path string) (*Replay, error) { return wrap(replay.Open(path)) }

// Read reads a replay or a checksum log.
func Read(in io.Reader) (*Replay, error) { return wrap(replay.Read(in)) }

func wrap(inner *replay.Replay, err error) (*Replay, error) {
	if err != nil {
		return nil, err
	}
	return &Replay{inner}, nil
}

// Names returns a name, perhaps empty, for each slot. They come from the file, so
// escape them before showing them.
func (r *Replay) Names() []string { return slices.Clone(r.held().Names) }

// Date returns when the match was played, or the zero time.
func (r *Replay) Date() time.Time { return r.held().Date }

// Complete is false if the recording was cut off, as by a crash. It then ends at
// its last whole frame.
func (r *Replay) Complete() bool { return r.held().Complete }

// First returns the frame that the recording starts from: 0, unless its maker
// came late.
func (r *Replay) First() int { return r.held().First() }

// Last returns the last frame.
func (r *Replay) Last() int { return r.held().Last() }

// Inputs returns, by slot, the inputs of the step that led to a frame. It is nil
// unless the frame is after First and no later than Last.
func (r *Replay) Inputs(frame int) []sim.Input {
	return opaque.Inputs[sim.Input](nil, r.held().Inputs(frame))
}

// Checksum returns what was recorded for a frame from First to Last, and 0 for
// any other.
func (r *Replay) Checksum(frame int) uint64 { return r.held().Checksum(frame) }

// State returns a new state at a frame, or as near to it as the recording goes.
// To visit every frame, take the one at First and step it with [Replay.Inputs].
func (r *Replay) State(frame int) *sim.State {
	if r.inner == nil {
		return new(sim.State)
	}
	cursor := r.inner.Cursor()
	cursor.Seek(frame)
	return (*sim.State)(opaque.New(r.inner.Rules, r.inner.Setup, cursor.State()))
}

// WriteLog writes the recording as a checksum log.
func (r *Replay) WriteLog(out io.Writer) error {
	if r.inner == nil {
		return errNotRead
	}
	return r.inner.WriteLog(out)
}
