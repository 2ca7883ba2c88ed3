// Package recording is the files in which a match of any game is kept, and where
// two of them part.
//
// A recording has two forms: the binary replay that a Writer appends to as a match
// goes on, and the checksum log, which is text. Read takes either, and
// docs/formats.md describes both. The package plays nothing. Backstep's own
// recordings leave their rules and states to a Decoder; another game's describe
// themselves, so that they can be read without its code.
package recording

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/text/newer"
)

// Extension ends the name of a replay.
const Extension = ".bsr"

// The limits. A Writer never passes one, and Read refuses what does.
const (
	// MaxFrames is the last frame that a recording can hold: six hours at 60 a second.
	MaxFrames      = 6 * 60 * 60 * 60
	MaxPackedRules = 4 << 20
	MaxFileBytes   = 256 << 20
	MaxStateBytes  = 1 << 20

	maxPlayers     = 8
	maxHeaderBytes = 16 << 10
	maxStatesBytes = 64 << 20
	maxLineBytes   = 64 << 10
)

// The reasons for refusing a file, for errors.Is.
var (
	ErrDamaged  = errors.New("damaged")
	ErrNewer    = newer.Err
	ErrTooLarge = errors.New("too large")
	// ErrNoHeader is a file that was cut off too early to say what was played.
	// A file cut off any later is not an error: see Recording.Complete.
	ErrNoHeader = errors.New("cut off inside its header, before the first frame")
)

// ErrFrames is a frame past MaxFrames.
var ErrFrames = fmt.Errorf("%w: a recording ends by frame %d (six hours)", ErrTooLarge, MaxFrames)

var (
	errFileSize = fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, MaxFileBytes>>20)
	errStates   = fmt.Errorf("%w: a recording holds at most %d MiB of states", ErrTooLarge, maxStatesBytes>>20)
)

// Recording is one that has been read. It does not change afterwards, so goroutines
// can share it.
type Recording struct {
	Header
	// Complete is false if the recording was cut off. It then ends at its last
	// whole frame.
	Complete bool
	States   []State // in order of frame
	Code     Code

	inputs    []byte
	checksums []uint64
	stored    int      // the bytes in States
	timeline  [][]byte // the bodies of its T records
}

// State stays encoded, since a game's own is many times the size of its bytes.
type State struct {
	Frame int
	Data  []byte
	Kept  bool // as evidence, which a log carries too
}

// Code is what it takes to put a recording into words.
type Code interface {
	// NewLister returns a function, for one goroutine, that lists the state which the
	// recording's maker had at a frame. It gives nil if that cannot be had.
	NewLister() func(frame int) []fields.Field
	// Word names an input, and Legend has the lines that explain those names.
	Word(input []byte) string
	Legend() []string
	// DiffRules reports whether the rules differ from those of another Code of its kind, and how.
	DiffRules(other Code) (differences []fields.Difference, differ bool)
}

// First returns the frame that the recording starts from. Its first inputs are those
// of the frame after.
func (r *Recording) First() int { return r.Game.First }

// Last returns the last frame.
func (r *Recording) Last() int { return r.First() + len(r.checksums) }

// Input returns a slot's input in the step that led to a frame, which must be after
// First and no later than Last.
func (r *Recording) Input(frame, slot int) []byte {
	size := r.Game.inputBytes()
	at := ((frame-r.First()-1)*r.Game.Players + slot) * size
	return r.inputs[at : at+size : at+size]
}

// Checksum returns what was recorded for a frame from First to Last, and 0 for
// any other.
func (r *Recording) Checksum(frame int) uint64 {
	if frame == r.First() {
		return uint64(r.Game.Checksum)
	}
	if frame < r.First() || frame > r.Last() {
		return 0
	}
	return r.checksums[frame-r.First()-1]
}

func (r *Recording) addFrame(inputs []byte, checksum uint64) error {
	if r.Last() >= MaxFrames {
		return ErrFrames
	}
	r.inputs = append(r.inputs, inputs...)
	r.checksums = append(r.checksums, checksum)
	return nil
}

// addState returns the state's frame.
func (r *Recording) addState(data []byte, kept bool, decoder Decoder) (int, error) {
	if r.stored += len(data); r.stored > maxStatesBytes {
		return 0, errStates
	}
	frame, err := decoder.FrameOf(data)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if frame > MaxFrames {
		return 0, ErrFrames
	}
	r.States = append(r.States, State{int(frame), bytes.Clone(data), kept})
	return int(frame), nil
}

// StatesThrough returns how many of some states, in order, are at or before a frame.
func StatesThrough(states []State, frame int) int {
	n, _ := slices.BinarySearchFunc(states, frame+1, func(s State, f int) int { return s.Frame - f })
	return n
}
