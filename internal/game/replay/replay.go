// Package replay is Backstep's own recordings: the rules and states that package
// recording leaves to the game, and playing them back. It sees confirmed frames
// only, and knows nothing of rollback, the network or the screen.
package replay

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/inputbytes"
	"github.com/backstep-game/backstep/internal/recording"
)

// Header says what was played. The version of the simulation is Rules.Version.
type Header struct {
	Rules *sim.Rules
	Setup sim.Setup
	// Names are the players', by slot. They come from a file, so make them safe
	// before showing them. A header that was read has one, perhaps empty, for each slot.
	Names []string
	Date  time.Time
	// Start is the state that the recording begins from, if that is not frame 0.
	Start *sim.State
	// Online has the slots that the recording's maker plays over a network. With any,
	// it keeps a timeline.
	Online []int
}

// origin returns the state that the recording begins from. The rules must be valid.
func (h *Header) origin() (*sim.State, error) {
	s, err := sim.NewState(h.Rules, h.Setup)
	if err != nil || h.Start == nil {
		return s, err
	}
	if h.Start.Frame > recording.MaxFrames {
		return nil, recording.ErrFrames
	}
	if err := h.Start.Validate(h.Rules); err != nil {
		return nil, fmt.Errorf("the starting state: %w", err)
	}
	if h.Start.Players != s.Players {
		return nil, fmt.Errorf("the starting state has %d players and the set-up %d", h.Start.Players, s.Players)
	}
	h.Start.CopyTo(s)
	return s, nil
}

const inputBytes = 2

func gameFrom(origin *sim.State) recording.Game {
	return recording.Game{
		Players: int(origin.Players), Input: []inputbytes.Part{{Bytes: inputBytes}}, FrameTime: time.Second / sim.FrameRate,
		First: int(origin.Frame), Checksum: recording.Sum(origin.Checksum()),
	}
}

// Replay is a recording that has been read. It does not change afterwards, so
// goroutines can share one.
type Replay struct {
	Header
	*recording.Recording
	origin *sim.State // the state at First
}

// AppendInputs adds, by slot, the inputs of the step that led to a frame. There are
// none unless the frame is after First and no later than Last.
func (r *Replay) AppendInputs(inputs []sim.Input, frame int) []sim.Input {
	for slot := 0; slot < r.Game.Players && frame > r.First() && frame <= r.Last(); slot++ {
		inputs = append(inputs, inputOf(r.Input(frame, slot)))
	}
	return inputs
}

// Inputs is AppendInputs to nil.
func (r *Replay) Inputs(frame int) []sim.Input { return r.AppendInputs(nil, frame) }

func inputOf(stored []byte) sim.Input { return sim.Input(binary.LittleEndian.Uint16(stored)) }

// load decodes a stored state, and reports whether it is the one that the
// recording's checksum for that frame speaks of.
func (r *Replay) load(k recording.State, s *sim.State) bool {
	return s.UnmarshalBinary(k.Data) == nil && s.Checksum() == r.Checksum(k.Frame)
}

// The rest makes a Replay its recording's Code.

// NewLister plays the recording to reach a frame.
func (r *Replay) NewLister() func(frame int) []fields.Field {
	cursor := r.Cursor()
	return func(frame int) []fields.Field {
		if state := cursor.recorded(frame); state != nil {
			return state.Fields()
		}
		return nil
	}
}

// Word uses numpad notation.
func (*Replay) Word(input []byte) string { return inputOf(input).String() }

// Legend explains that notation.
func (*Replay) Legend() []string { return Legend() }

// Legend explains the notation of inputs.
func Legend() []string {
	return []string{
		"numpad directions: 5 neutral, 4 left, 6 right, 2 down, 8 up",
		"L light, H heavy, S special, T throw, B Backstep",
	}
}

// DiffRules leaves out names and art, as the rules' hash does.
func (r *Replay) DiffRules(other recording.Code) ([]fields.Difference, bool) {
	theirs := other.(*Replay).Rules
	if r.Rules.Hash() == theirs.Hash() {
		return nil, false
	}
	textA, _ := json.Marshal(r.Rules) // Both came from JSON.
	textB, _ := json.Marshal(theirs)
	return recording.DiffJSON("rules", textA, textB, "name", "look", "pose", "trials"), true
}
