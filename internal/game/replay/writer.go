package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// keyframeEvery bounds the steps that a seek takes.
const keyframeEvery = 5 * sim.FrameRate

var errEnded = errors.New("the recording has ended")

// Writer appends a match to a replay as its frames are confirmed. Each call
// makes one Write and holds nothing back, so a crash loses no frame. Once a
// Write has failed every call returns that error, and what was written reads as
// a replay that was cut off.
type Writer struct {
	out io.Writer
	err error

	players      int
	first, frame int
	checksum     uint64 // of frame
	keyframeAt   int
	stored       int // bytes of states

	crc           uint32
	buffer, state []byte
}

// NewWriter writes the header to out. That is slow only for the first recording
// by a ruleset: see Prepare.
func NewWriter(out io.Writer, h Header) (*Writer, error) {
	w := new(Writer)
	if err := w.Reset(out, h); err != nil {
		return nil, err
	}
	return w, nil
}

// Reset begins another recording, and works on a zero Writer too. It keeps the
// Writer's buffers.
func (w *Writer) Reset(out io.Writer, h Header) error {
	*w = Writer{out: out, buffer: w.buffer[:0], state: w.state}
	if err := w.header(h); err != nil {
		w.err = fmt.Errorf("starting a recording: %w", err)
	}
	return w.flush()
}

func (w *Writer) header(h Header) error {
	packed, err := packRules(h.Rules)
	if err != nil {
		return err
	}
	origin, err := h.origin()
	if err != nil {
		return err
	}
	w.players, w.first, w.checksum = len(h.Setup.Players), int(origin.Frame), origin.Checksum()
	w.frame, w.keyframeAt = w.first, w.first
	sum, err := json.Marshal(h.summary())
	if err != nil {
		return err
	}
	if len(sum) > maxHeaderBytes {
		return fmt.Errorf("%w: the set-up and names are over %d bytes", ErrTooLarge, maxHeaderBytes)
	}

	// No state encodes to more than twice its size in memory, so that with this
	// much room no frame allocates, however many shots are in the air.
	const room = 32 << 10
	w.buffer, w.state = slices.Grow(w.buffer, room), slices.Grow(w.state[:0], room)
	w.buffer = le.AppendUint16(append(w.buffer, magic...), formatVersion)
	w.seal(0)
	w.sized(kindHeader, sum)
	w.sized(kindRules, packed)
	if h.Start != nil {
		return w.store(kindStart, h.Start)
	}
	return nil
}

// Append adds the next frame: its inputs by slot, and the State.Checksum of the
// state that they led to, as it was first computed. That state is s, which is
// stored every few seconds. It may be nil, at the price of slower seeks and of
// diffs that name fewer fields. Append does not allocate.
func (w *Writer) Append(inputs []sim.Input, checksum uint64, s *sim.State) error {
	switch {
	case w.err != nil:
		return w.err
	case len(inputs) != w.players:
		return fmt.Errorf("recording frame %d: %d inputs for %d players", w.frame+1, len(inputs), w.players)
	case s != nil && int(s.Frame) != w.frame+1:
		return fmt.Errorf("recording frame %d: the state is of frame %d", w.frame+1, s.Frame)
	case w.frame >= MaxFrames:
		return errFrames
	}
	w.frame, w.checksum = w.frame+1, checksum
	w.buffer = le.AppendUint64(append(w.buffer, kindFrame), checksum)
	for _, in := range inputs {
		w.buffer = le.AppendUint16(w.buffer, uint16(in))
	}
	w.seal(0)
	if s != nil && w.frame-w.keyframeAt >= keyframeEvery {
		w.keyframeAt = w.frame
		_ = w.store(kindKeyframe, s) // The frames are worth having without it.
	}
	return w.flush()
}

// Keep stores the state of any frame that has been appended. Give it the first
// frame of a desync, as it was first computed, and Diff can name the fields.
func (w *Writer) Keep(s *sim.State) error {
	if w.err != nil {
		return w.err
	}
	if frame := int(s.Frame); frame < w.first || frame > w.frame {
		return fmt.Errorf("keeping frame %d: the recording has frames %d to %d", s.Frame, w.first, w.frame)
	}
	if err := w.store(kindKept, s); err != nil {
		return err
	}
	return w.flush()
}

// End marks the recording as complete. It does not close the io.Writer.
func (w *Writer) End() error {
	if w.err != nil {
		return w.err
	}
	w.state = le.AppendUint64(le.AppendUint32(w.state[:0], uint32(w.frame)), w.checksum)
	w.sized(kindEnd, w.state)
	if err := w.flush(); err != nil {
		return err
	}
	w.err = errEnded
	return nil
}

// Frame returns the last frame appended.
func (w *Writer) Frame() int { return w.frame }

func (w *Writer) store(kind byte, s *sim.State) (err error) {
	if w.state, err = s.AppendBinary(w.state[:0]); err != nil {
		return err
	}
	if w.stored+len(w.state) > maxStatesBytes {
		return errStates
	}
	w.stored += len(w.state)
	w.sized(kind, w.state)
	return nil
}

func (w *Writer) sized(kind byte, body []byte) {
	from := len(w.buffer)
	w.buffer = le.AppendUint32(append(w.buffer, kind), uint32(len(body)))
	w.seal(from)
	from = len(w.buffer)
	w.buffer = append(w.buffer, body...)
	w.seal(from)
}

// seal adds the buffer's bytes since from to the running CRC, and appends it.
func (w *Writer) seal(from int) {
	w.crc = crc32.Update(w.crc, castagnoli, w.buffer[from:])
	w.buffer = le.AppendUint32(w.buffer, w.crc)
}

func (w *Writer) flush() error {
	if w.err == nil {
		if _, err := w.out.Write(w.buffer); err != nil {
			w.err = fmt.Errorf("recording frame %d: %w", w.frame, err)
		}
	}
	w.buffer = w.buffer[:0]
	return w.err
}
