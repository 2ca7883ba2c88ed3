// Package anygame writes and plays the recordings of a game that is not Backstep.
// Such a file describes its own inputs and lists its states by name, so that it can
// be read without the game's code.
package anygame

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/inputbytes"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// MaxEvidence is the most that Evidence returns.
	MaxEvidence   = 4 << 20
	quickEvidence = 128 << 10
)

// Writer is a recording.Writer that takes a game's own inputs and states.
type Writer[S any, I comparable] struct {
	recording.Writer
	// StatesEvery, unless it is 0, lists the state of each frame that is a multiple of it.
	StatesEvery int

	layout  inputbytes.Layout
	players int
	inputs  []byte
}

// NewWriter starts a recording from the state of a frame. Of the header's Game it needs
// the Name, Version, Players and FrameTime.
func NewWriter[S any, I comparable](out io.Writer, h recording.Header, game rollback.Game[S, I], frame int, state *S) (*Writer[S, I], error) {
	layout, err := inputbytes.LayoutOf[I]()
	if err != nil {
		return nil, err
	}
	h.Game.Input, h.Game.First, h.Game.Checksum = layout.Parts, frame, recording.Sum(game.Checksum(state))
	maker := recording.ThisMaker()
	maker.Slots = h.Maker.Slots
	h.Maker, h.Timed = maker, true
	if encoder, ok := game.(rollback.RefereedGame[S, I]); ok {
		if encoded := encoder.Encode(nil, state); len(encoded) <= rollback.MaxStateBytes() {
			h.Start = recording.Deflate(encoded)
		}
	}
	if len(h.Start) > recording.MaxStateBytes {
		h.Start = nil
	}
	w := &Writer[S, I]{layout: layout, players: h.Game.Players}
	if err := w.Reset(out, &h); err != nil {
		return nil, err
	}
	w.inputs = make([]byte, 0, w.players*len(layout.Offsets))
	return w, nil
}

// Append adds the next frame. It allocates only to list a state.
func (w *Writer[S, I]) Append(inputs []I, checksum uint64, state *S) error {
	frame := w.Frame() + 1
	if len(inputs) != w.players {
		return fmt.Errorf("recording frame %d: %d inputs for %d players", frame, len(inputs), w.players)
	}
	w.inputs = w.inputs[:0]
	for slot := range inputs {
		w.inputs = inputbytes.Append(w.inputs, &w.layout, &inputs[slot])
	}
	var listed []byte
	if w.StatesEvery > 0 && frame%w.StatesEvery == 0 {
		listed = recording.PackList(frame, fields.List(state))
	}
	return w.Writer.Append(w.inputs, checksum, listed)
}

// Keep lists the state of any frame so far, unless it is too large for the file.
func (w *Writer[S, I]) Keep(frame int, state *S) error {
	if err := w.Writer.Keep(frame, recording.PackList(frame, fields.List(state))); !errors.Is(err, recording.ErrTooLarge) {
		return err
	}
	return nil
}

// Evidence returns a recording of the last few seconds, with the states of as many of
// some frames as fit, or nil if there can be none. A whole match may be too long to send.
func Evidence[S any, I comparable](h recording.Header, game rollback.Game[S, I], recent *history.History[S, I], disputed []int) []byte {
	var file bytes.Buffer
	w, err := NewWriter(&file, h, game, recent.First(), recent.State(recent.First()))
	if err != nil {
		return nil
	}
	// A Buffer does not fail, and a frame past the last that a file can hold is left out.
	for frame := recent.First() + 1; frame <= recent.Last(); frame++ {
		_ = w.Append(recent.Inputs(frame), recent.Checksum(frame), nil)
	}
	for trace := range recent.Traces() {
		_ = w.Tick(recording.Tick(trace))
	}
	for _, frame := range disputed {
		if file.Len() < MaxEvidence-2*recording.MaxStateBytes {
			_ = w.Keep(frame, recent.State(frame))
		}
	}
	// The others only fill the inspector's page, and must not keep the players waiting.
	for frame := recent.Last(); frame >= recent.First() && file.Len() < quickEvidence; frame-- {
		if !slices.Contains(disputed, frame) {
			_ = w.Keep(frame, recent.State(frame))
		}
	}
	_ = w.End()
	return file.Bytes()
}

// Player steps through a recording with the game's own code.
type Player[S any, I comparable] struct {
	State S
	Frame int

	file   *recording.Recording
	game   rollback.Game[S, I]
	layout inputbytes.Layout
	inputs []I
}

// NewPlayer starts at the recording's first frame: from start, or if that is nil from
// the state that the file holds.
func NewPlayer[S any, I comparable](r *recording.Recording, game rollback.Game[S, I], start *S) (*Player[S, I], error) {
	layout, err := inputbytes.LayoutOf[I]()
	if err != nil {
		return nil, err
	}
	sameSize := func(a, b inputbytes.Part) bool { return a.Bytes == b.Bytes }
	if !slices.EqualFunc(layout.Parts, r.Game.Input, sameSize) {
		return nil, fmt.Errorf("the recording of %.40q has inputs of another type than this game's", r.Title())
	}
	p := &Player[S, I]{Frame: r.First(), file: r, game: game, layout: layout, inputs: make([]I, r.Game.Players)}
	decoder, decodes := game.(rollback.RefereedGame[S, I])
	switch {
	case start != nil:
		game.Copy(&p.State, start)
		return p, nil
	case !r.Snapshot || !decodes:
		return nil, fmt.Errorf("the state of frame %d must be given, since a recording holds it only for a game with Encode and Decode", r.First())
	}
	encoded, err := recording.Inflate("the starting state", r.Start, rollback.MaxStateBytes())
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&p.State, encoded); err != nil {
		return nil, fmt.Errorf("the starting state: %w", err)
	}
	return p, nil
}

// Step moves on a frame, or returns false at the last.
func (p *Player[S, I]) Step() bool {
	if p.Frame == p.file.Last() {
		return false
	}
	p.Frame++
	for slot := range p.inputs {
		p.inputs[slot] = inputbytes.Read[I](&p.layout, p.file.Input(p.Frame, slot))
	}
	p.game.Step(&p.State, p.inputs, p.Frame, rollback.PassFirst)
	return true
}

// Verify plays on to the end, and returns the first difference from the recording, as A, or nil.
func (p *Player[S, I]) Verify() (d *recording.Difference) {
	r, list := p.file, p.file.Code.NewLister()
	for more := true; more; more = p.Step() {
		checksum := p.game.Checksum(&p.State)
		var differing []fields.Difference
		if stored := list(p.Frame); stored != nil {
			differing = fields.Compare(stored, fields.List(&p.State))
		}
		if d == nil && (checksum != r.Checksum(p.Frame) || differing != nil) {
			d = &recording.Difference{Cause: recording.CauseState}
			d.Place(r, r, p.Frame)
			d.ChecksumB = checksum
		}
		// Past a wrong checksum, play on only to find a state that says what is wrong.
		if differing != nil {
			d.Fields, d.FieldsFrame = differing, p.Frame
			break
		}
	}
	return d
}
