package replay

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// keyframeEvery bounds the steps that a seek takes.
const keyframeEvery = 5 * sim.FrameRate

// Writer is a recording.Writer that takes the game's own inputs and states.
type Writer struct {
	recording.Writer
	players    int
	keyframeAt int
	state      []byte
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
	stored, err := h.stored()
	if err != nil {
		return w.Fail(err)
	}
	// No state encodes to more than twice its size in memory.
	const room = 32 << 10
	w.players, w.keyframeAt, w.state = stored.Game.Players, stored.Game.First, slices.Grow(w.state[:0], room)
	return w.Writer.Reset(out, &stored)
}

func (h *Header) stored() (stored recording.Header, err error) {
	stored = recording.Header{Names: h.Names, Date: h.Date, Maker: recording.ThisMaker(), Timed: len(h.Online) > 0}
	if stored.Rules, err = packRules(h.Rules); err != nil {
		return stored, err
	}
	origin, err := h.origin()
	if err != nil {
		return stored, err
	}
	stored.Sim, stored.Game, stored.Maker.Slots = int(h.Rules.Version), gameFrom(origin), h.Online
	if h.Start != nil {
		stored.Start, _ = h.Start.AppendBinary(nil) // It never fails.
	}
	stored.Setup, err = json.Marshal(h.Setup)
	return stored, err
}

// Append adds the next frame: its inputs by slot, and the State.Checksum of the
// state that they led to, as it was first computed. That state is s, which is
// stored every few seconds. It may be nil, at the price of slower seeks and of
// diffs that name fewer fields. Append does not allocate.
func (w *Writer) Append(inputs []sim.Input, checksum uint64, s *sim.State) error {
	frame := w.Frame() + 1
	switch {
	case w.Err() != nil:
		return w.Err()
	case len(inputs) != w.players:
		return fmt.Errorf("recording frame %d: %d inputs for %d players", frame, len(inputs), w.players)
	case s != nil && int(s.Frame) != frame:
		return fmt.Errorf("recording frame %d: the state is of frame %d", frame, s.Frame)
	}
	var stored [inputBytes * sim.MaxPlayers]byte
	for slot, in := range inputs {
		binary.LittleEndian.PutUint16(stored[inputBytes*slot:], uint16(in))
	}
	var keyframe []byte
	if s != nil && frame-w.keyframeAt >= keyframeEvery {
		w.keyframeAt, keyframe = frame, w.encode(s)
	}
	return w.Writer.Append(stored[:inputBytes*len(inputs)], checksum, keyframe)
}

// Keep stores the state of any frame that has been appended. Give it the first
// frame of a desync, as it was first computed, and a diff can name the fields.
func (w *Writer) Keep(frame int, s *sim.State) error { return w.Writer.Keep(frame, w.encode(s)) }

func (w *Writer) encode(s *sim.State) []byte {
	w.state, _ = s.AppendBinary(w.state[:0]) // It never fails.
	return w.state
}
