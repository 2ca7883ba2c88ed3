package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"time"
)

var errEnded = errors.New("the recording has ended")

// Writer appends a match to a replay as its frames are confirmed. Each call makes
// one Write, and only the timeline is held back, so a crash loses no frame. Once a
// Write has failed every call returns that error, and what was written reads as
// a replay that was cut off. The zero Writer is ready for Reset.
type Writer struct {
	out io.Writer
	err error

	first, frame int
	checksum     uint64 // of frame
	stored       int    // bytes of states

	timed bool
	coder tickCoder
	held  int // ticks
	ticks []byte

	crc    uint32
	buffer []byte
}

// Reset begins a recording, and keeps the buffers of the last. The header's Game must be filled in.
func (w *Writer) Reset(out io.Writer, h *Header) error {
	// With this much room no frame of Backstep allocates, however many shots are in the air.
	const room = 32 << 10
	*w = Writer{
		out: out, buffer: slices.Grow(w.buffer[:0], room), ticks: w.ticks[:0], timed: h.Timed,
		first: h.Game.First, frame: h.Game.First, checksum: uint64(h.Game.Checksum),
	}
	if h.Timed {
		w.ticks = slices.Grow(w.ticks, ticksPerRecord*4*(3+maxPlayers))
	}
	if err := w.header(*h); err != nil {
		return w.Fail(err)
	}
	return w.flush()
}

// Fail stands for a Reset whose header could not be made.
func (w *Writer) Fail(err error) error {
	w.err = fmt.Errorf("starting a recording: %w", err)
	return w.err
}

func (w *Writer) header(h Header) error {
	h.Date, h.Snapshot = h.Date.UTC().Truncate(time.Second), h.Start != nil
	summary, err := json.Marshal(h)
	switch {
	case err != nil:
		return err
	case len(summary) > maxHeaderBytes:
		return fmt.Errorf("%w: the set-up and names are over %d bytes", ErrTooLarge, maxHeaderBytes)
	}
	w.buffer = le.AppendUint16(append(w.buffer, magic...), uint16(h.version()))
	w.appendCRC(0)
	w.sized(kindHeader, summary)
	if h.Game.IsZero() {
		w.sized(kindRules, h.Rules)
	}
	if h.Snapshot {
		w.sized(kindStart, h.Start)
	}
	return h.Game.Validate()
}

// Err returns why nothing more can be written, or nil.
func (w *Writer) Err() error { return w.err }

// Frame returns the last frame appended.
func (w *Writer) Frame() int { return w.frame }

// Append adds the next frame: every slot's input, and the checksum of the state that
// they led to. That state is stored too unless it is nil, or there is no room for it.
func (w *Writer) Append(inputs []byte, checksum uint64, state []byte) error {
	switch {
	case w.err != nil:
		return w.err
	case w.frame >= MaxFrames:
		return ErrFrames
	}
	w.frame, w.checksum = w.frame+1, checksum
	w.buffer = append(le.AppendUint64(append(w.buffer, kindFrame), checksum), inputs...)
	w.appendCRC(0)
	if state != nil {
		_ = w.store(kindKeyframe, state) // The frames are worth having without it.
	}
	return w.flush()
}

// Keep stores the state of any frame that has been appended, as evidence.
func (w *Writer) Keep(frame int, state []byte) error {
	if w.err != nil {
		return w.err
	}
	if frame < w.first || frame > w.frame {
		return fmt.Errorf("keeping frame %d: the recording has frames %d to %d", frame, w.first, w.frame)
	}
	if err := w.store(kindKept, state); err != nil {
		return err
	}
	return w.flush()
}

// Tick adds to the timeline, if the header was Timed.
func (w *Writer) Tick(t Tick) error {
	if w.err != nil || !w.timed || t.Frame > MaxFrames {
		return w.err
	}
	w.ticks = w.coder.append(w.ticks, t)
	if w.held++; w.held < ticksPerRecord {
		return nil
	}
	w.releaseTicks()
	return w.flush()
}

func (w *Writer) releaseTicks() {
	if w.held > 0 {
		w.sized(kindTicks, w.ticks)
		w.ticks, w.held, w.coder = w.ticks[:0], 0, tickCoder{}
	}
}

// End marks the recording as complete. It does not close the io.Writer.
func (w *Writer) End() error {
	if w.err != nil {
		return w.err
	}
	w.releaseTicks()
	var body [endBytes]byte
	w.sized(kindEnd, le.AppendUint64(le.AppendUint32(body[:0], uint32(w.frame)), w.checksum))
	if err := w.flush(); err != nil {
		return err
	}
	w.err = errEnded
	return nil
}

func (w *Writer) store(kind byte, state []byte) error {
	if len(state) > MaxStateBytes || w.stored+len(state) > maxStatesBytes {
		return errStates
	}
	w.stored += len(state)
	w.sized(kind, state)
	return nil
}

func (w *Writer) sized(kind byte, body []byte) {
	from := len(w.buffer)
	w.buffer = le.AppendUint32(append(w.buffer, kind), uint32(len(body)))
	w.appendCRC(from)
	from = len(w.buffer)
	w.buffer = append(w.buffer, body...)
	w.appendCRC(from)
}

// appendCRC adds the buffer's bytes since from to the running CRC, and appends it.
func (w *Writer) appendCRC(from int) {
	w.crc = crc32.Update(w.crc, castagnoli, w.buffer[from:])
	w.buffer = le.AppendUint32(w.buffer, w.crc)
}

func (w *Writer) flush() error {
	if _, err := w.out.Write(w.buffer); err != nil {
		w.err = fmt.Errorf("recording frame %d: %w", w.frame, err)
	}
	w.buffer = w.buffer[:0]
	return w.err
}

// WriteReplay writes the recording in its binary form, cut off if it is.
func (r *Recording) WriteReplay(out io.Writer) error {
	var w Writer
	if err := w.Reset(out, &r.Header); err != nil {
		return err
	}
	size := r.Game.Players * r.Game.inputBytes()
	for i, checksum := range r.checksums {
		w.buffer = append(le.AppendUint64(append(w.buffer, kindFrame), checksum), r.inputs[i*size:][:size]...)
		w.appendCRC(len(w.buffer) - size - 9)
	}
	w.frame, w.checksum = r.Last(), r.Checksum(r.Last())
	for _, s := range r.States {
		if s.Kept {
			w.sized(kindKept, s.Data)
		} else {
			w.sized(kindKeyframe, s.Data)
		}
	}
	for _, body := range r.timeline {
		w.sized(kindTicks, body)
	}
	if r.Complete {
		return w.End()
	}
	return w.flush()
}
