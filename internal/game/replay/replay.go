// Package replay records matches, plays them back, and finds where two
// recordings part.
//
// A recording has two forms: the binary replay that a Writer appends to as a
// match goes on, and the checksum log, which is text. Read takes either, and
// docs/formats.md describes both. The package sees confirmed frames only: it
// knows nothing of rollback, the network or the screen.
package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/newer"
)

// MaxFrames is the last frame that a recording can hold: six hours.
const MaxFrames = 6 * 60 * 60 * sim.FrameRate

// The other limits. A Writer never passes one, and Read refuses what does.
const (
	maxFileBytes   = 256 << 20
	maxHeaderBytes = 16 << 10
	maxStateBytes  = 1 << 20
	maxStatesBytes = 64 << 20
	maxLineBytes   = 64 << 10
)

// The reasons for refusing a file, for errors.Is.
var (
	ErrDamaged  = errors.New("damaged")
	ErrNewer    = newer.Err
	ErrTooLarge = errors.New("too large")
	// ErrNoHeader is a file that was cut off too early to say what was played.
	// A file cut off any later is not an error: see Replay.Complete.
	ErrNoHeader = errors.New("cut off inside its header, before the first frame")
)

var errFileSize = fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, maxFileBytes>>20)

// Replay is a recording that has been read. It does not change afterwards, so
// goroutines can share one.
type Replay struct {
	Header
	// Complete is false if the recording was cut off. It then ends at its last
	// whole frame.
	Complete bool

	origin    *sim.State // the state at First
	inputs    []sim.Input
	checksums []uint64
	keyframes []keyframe // in order of frame
	stored    int        // the bytes in keyframes
}

// A keyframe stays encoded, since a State is many times the size of its bytes.
type keyframe struct {
	frame int
	data  []byte
	kept  bool // from Writer.Keep: evidence, which a log carries too
}

// Open reads the replay or checksum log at path.
func Open(path string) (*Replay, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: %w", path, errFileSize)
	}
	r, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Read reads a replay or a checksum log.
func Read(in io.Reader) (*Replay, error) { return new(Reader).Read(in) }

// Reader reads one recording after another. If one has the same ruleset as the
// last, they share it and it is not parsed again, which is most of the cost of a
// short recording. The zero value is ready, for one goroutine at a time.
type Reader struct {
	packed []byte
	rules  *sim.Rules
}

// Read reads a replay or a checksum log.
func (reader *Reader) Read(in io.Reader) (*Replay, error) {
	d, r, err := reader.begin(in)
	if err != nil {
		return nil, err
	}
	if err := d.frames(r); err != nil {
		return nil, err
	}
	slices.SortStableFunc(r.keyframes, func(a, b keyframe) int { return cmp.Compare(a.frame, b.frame) })
	return r, nil
}

// ReadHeader reads only the header of a replay or a checksum log.
func ReadHeader(in io.Reader) (Header, error) {
	_, r, err := new(Reader).begin(in)
	if err != nil {
		return Header{}, err
	}
	return r.Header, nil
}

// A decoder reads one of the two forms.
type decoder interface {
	header() (*Replay, error)
	frames(*Replay) error
}

func (reader *Reader) unpack(packed []byte) (*sim.Rules, error) {
	if reader.rules == nil || !bytes.Equal(packed, reader.packed) {
		rules, err := unpackRules(packed)
		if err != nil {
			return nil, err
		}
		reader.rules, reader.packed = rules, bytes.Clone(packed)
	}
	return reader.rules, nil
}

func (reader *Reader) begin(in io.Reader) (decoder, *Replay, error) {
	buffered := bufio.NewReader(&capped{in: in, left: maxFileBytes})
	start, err := buffered.Peek(len(magic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if len(start) == 0 {
		return nil, nil, fmt.Errorf("the file is empty: %w", ErrNoHeader)
	}
	var d decoder
	// Its first byte or its letters will do, so that a damaged magic is called damage.
	if start[0] == magic[0] || bytes.HasPrefix(start[1:], []byte(magic[1:4])) {
		d = &recordReader{reader: reader, in: buffered}
	} else {
		d = newLogReader(reader, buffered)
	}
	r, err := d.header()
	return d, r, err
}

// capped fails past its limit, where io.LimitReader would fake a cut.
type capped struct {
	in   io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	if c.left -= n; c.left < 0 {
		return 0, errFileSize
	}
	return n, err
}

// First returns the frame that the recording starts from: 0, unless it has a
// Start. Its first inputs are those of the frame after.
func (r *Replay) First() int { return int(r.origin.Frame) }

// Last returns the last frame.
func (r *Replay) Last() int { return r.First() + len(r.checksums) }

// Inputs returns, by slot, the inputs of the step that led to a frame. It is
// nil unless the frame is after First and no later than Last.
func (r *Replay) Inputs(frame int) []sim.Input {
	if frame <= r.First() || frame > r.Last() {
		return nil
	}
	players := len(r.Setup.Players)
	end := (frame - r.First()) * players
	return r.inputs[end-players : end : end]
}

// Checksum returns what was recorded for a frame from First to Last, and 0 for
// any other.
func (r *Replay) Checksum(frame int) uint64 {
	if frame == r.First() {
		return r.origin.Checksum()
	}
	if frame < r.First() || frame > r.Last() {
		return 0
	}
	return r.checksums[frame-r.First()-1]
}

var (
	errFrames = fmt.Errorf("%w: a recording ends by frame %d (six hours)", ErrTooLarge, MaxFrames)
	errStates = fmt.Errorf("%w: a recording holds at most %d MiB of states", ErrTooLarge, maxStatesBytes>>20)
)

func (r *Replay) addFrame(inputs []sim.Input, checksum uint64) error {
	if r.Last() >= MaxFrames {
		return errFrames
	}
	r.inputs = append(r.inputs, inputs...)
	r.checksums = append(r.checksums, checksum)
	return nil
}

// addKeyframe decodes data into s to learn its frame. It does not ask that the
// state obeys the rules: one that does not is what a desync report is for.
func (r *Replay) addKeyframe(data []byte, kept bool, s *sim.State) error {
	if r.stored += len(data); r.stored > maxStatesBytes {
		return errStates
	}
	if err := s.UnmarshalBinary(data); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if s.Frame > MaxFrames {
		return errFrames
	}
	r.keyframes = append(r.keyframes, keyframe{int(s.Frame), bytes.Clone(data), kept})
	return nil
}

// keyframesThrough returns how many of the keyframes are at or before a frame.
func keyframesThrough(keyframes []keyframe, frame int) int {
	n, _ := slices.BinarySearchFunc(keyframes, frame+1, func(k keyframe, f int) int { return cmp.Compare(k.frame, f) })
	return n
}

// load decodes the keyframe, and reports whether it is the state that the
// recording's checksum for that frame speaks of.
func (r *Replay) load(k keyframe, s *sim.State) bool {
	return s.UnmarshalBinary(k.data) == nil && s.Checksum() == r.Checksum(k.frame)
}
