package replay

import (
	"bytes"
	"compress/zlib"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// checkRulesSize bounds what decoding can allocate. Bytes alone would not: "{},"
// becomes a struct a hundred times its size.
func checkRulesSize(text []byte) error {
	if len(text) > maxRulesBytes {
		return fmt.Errorf("%w: a ruleset is at most %d MiB of JSON", ErrTooLarge, maxRulesBytes>>20)
	}
	if bytes.Count(text, []byte{','}) > maxRulesValues {
		return fmt.Errorf("%w: a ruleset has at most %d values", ErrTooLarge, maxRulesValues)
	}
	return nil
}

func packRules(rules *sim.Rules) ([]byte, error) {
	if rules == nil {
		return nil, errors.New("the header has no rules")
	}
	if err := rules.Validate(); err != nil {
		return nil, fmt.Errorf("the ruleset: %w", err)
	}
	text, err := json.Marshal(rules)
	if err != nil {
		return nil, err
	}
	if err := checkRulesSize(text); err != nil {
		return nil, err
	}
	return deflate(text), nil
}

func unpackRules(packed []byte) (*sim.Rules, error) {
	text, err := inflate("the ruleset", packed, maxRulesBytes)
	if err != nil {
		return nil, err
	}
	if err := checkRulesSize(text); err != nil {
		return nil, err
	}
	rules := new(sim.Rules)
	strict := json.NewDecoder(bytes.NewReader(text))
	// A rule that this release does not know would be played wrongly, not ignored.
	strict.DisallowUnknownFields()
	if err := strict.Decode(rules); err != nil {
		if json.Unmarshal(text, new(sim.Rules)) == nil {
			return nil, fmt.Errorf("%w: its ruleset has a rule that this release lacks (%w)", ErrNewer, err)
		}
		return nil, fmt.Errorf("%w: the ruleset: %w", ErrDamaged, err)
	}
	if err := rules.Validate(); err != nil {
		return nil, fmt.Errorf("%w: the ruleset: %w", ErrDamaged, err)
	}
	return rules, nil
}

func deflate(data []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data) // A Buffer does not fail.
	_ = w.Close()
	return packed.Bytes()
}

func inflate(what string, packed []byte, limit int) ([]byte, error) {
	z, err := zlib.NewReader(bytes.NewReader(packed))
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(z, int64(limit)+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s does not unpack: %w", ErrDamaged, what, err)
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%w: %s unpacks to more than %d MiB", ErrTooLarge, what, limit>>20)
	}
	return data, nil
}
