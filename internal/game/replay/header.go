package replay

import (
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/newer"
)

// formatVersion is the newest version of both forms of a recording.
const formatVersion = 1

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
}

// summary is the stored header, less the ruleset and the start.
type summary struct {
	Sim      int       `json:"sim"`
	Setup    sim.Setup `json:"setup"`
	Names    []string  `json:"names,omitempty"`
	Date     time.Time `json:"date,omitzero"`
	Snapshot bool      `json:"snapshot,omitzero"` // a start follows the ruleset
}

func (h *Header) summary() summary {
	return summary{int(h.Rules.Version), h.Setup, h.Names, h.Date.UTC().Truncate(time.Second), h.Start != nil}
}

// origin returns the state that the recording begins from. The rules must be valid.
func (h *Header) origin() (*sim.State, error) {
	s, err := sim.NewState(h.Rules, h.Setup)
	if err != nil || h.Start == nil {
		return s, err
	}
	if h.Start.Frame > MaxFrames {
		return nil, errFrames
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

// newReplay makes a recording with no frames from the stored parts of a header.
func newReplay(sum summary, rules *sim.Rules, start []byte) (*Replay, error) {
	if int(rules.Version) != sum.Sim {
		return nil, fmt.Errorf("%w: the header says sim version %d and the ruleset %d", ErrDamaged, sum.Sim, rules.Version)
	}
	r := &Replay{Header: Header{Rules: rules, Setup: sum.Setup, Date: sum.Date}}
	var err error
	if sum.Snapshot {
		r.Start = new(sim.State)
		if err = r.Start.UnmarshalBinary(start); err != nil {
			return nil, fmt.Errorf("%w: the starting state: %w", ErrDamaged, err)
		}
	}
	if r.origin, err = r.Header.origin(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	r.Names = make([]string, len(r.Setup.Players))
	copy(r.Names, sum.Names)
	return r, nil
}

func checkVersion(what string, have, newest int) error {
	if have < 1 {
		return fmt.Errorf("%w: there is no %s version %d", ErrDamaged, what, have)
	}
	return newer.Check(what, have, newest)
}
