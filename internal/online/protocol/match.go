package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// These messages are about one match, which they name by its number.

// Start is the hub's word that a match begins. A referee also sends it to a
// player who has come back.
type Start struct {
	Number int             `json:"number"` // from 1
	Format json.RawMessage `json:"format"`
	Setup  json.RawMessage `json:"setup"`
	// Seats are the members who play, as they were when it began.
	Seats []Person `json:"seats"`
	Limit int      `json:"limit,omitzero"` // the last frame
	// Delay suits the slowest link that a host has measured.
	Delay int `json:"delay,omitzero"`
}

// Epoch is that of the match's packets.
func (s *Start) Epoch() uint16 { return uint16(s.Number) &^ (1 << 15) }

func (*Start) Kind() string { return "start" }

func (s *Start) check() error {
	if len(s.Seats) < 2 || len(s.Seats) > MaxSeats {
		return fmt.Errorf("a match for %d", len(s.Seats))
	}
	var places [MaxMembers]bool
	for i := range s.Seats {
		if err := s.Seats[i].check(); err != nil {
			return err
		}
		if places[s.Seats[i].Place] {
			return errors.New("a match with one member in two seats")
		}
		places[s.Seats[i].Place] = true
	}
	return cmp.Or(upTo("a match", s.Number, maxMatches), upTo("a match length", s.Limit, maxFrame), upTo("a delay", s.Delay, MaxDelay))
}

// View starts a spectator on a match, from one of its frames. The Feed follows.
type View struct {
	Start Start  `json:"start"`
	Epoch uint16 `json:"epoch"` // the feed's
	Frame int    `json:"frame"`
	State []byte `json:"state"`
	Chain uint64 `json:"chain"`
}

func (*View) Kind() string   { return "view" }
func (v *View) check() error { return cmp.Or(v.Start.check(), upTo("a frame", v.Frame, maxFrame)) }

// Resume tells a player whose game has started again where the room is. With a
// Match, the Past follows.
type Resume struct {
	// Roster is the sender's latest. A host that has come back has no other.
	Roster Roster `json:"roster"`
	// Match is the one under way, if the receiver can go back into it.
	Match   *Start         `json:"match,omitzero"`
	Present [MaxSeats]bool `json:"present,omitzero"` // the seats still in it
	Left    []int          `json:"left,omitzero"`    // rollback.Checkpoint.DroppedAt
}

func (*Resume) Kind() string { return "resume" }

func (r *Resume) check() error {
	if r.Match == nil {
		return r.Roster.check()
	}
	return cmp.Or(r.Roster.check(), r.Match.check())
}

// Gone says that the sender's match goes on without a seat, which may be its own.
type Gone struct {
	Match int `json:"match"`
	Seat  int `json:"seat"`
}

func (*Gone) Kind() string   { return "gone" }
func (g *Gone) check() error { return upTo("a seat", g.Seat, MaxSeats-1) }

// Done says that the sender has seen every player confirm the same last frame, and
// sends no more packets. The last of those may have been lost.
type Done struct {
	Match int `json:"match"`
}

func (*Done) Kind() string { return "done" }
func (*Done) check() error { return nil }

// Past is a piece of the frames that the sender has confirmed, for a player who has come back.
type Past struct{ Piece }

func (*Past) Kind() string { return "past" }

// Checksums says that the sender has stopped at a desync. It has those of the
// last frames that it confirmed.
type Checksums struct {
	Match int      `json:"match"`
	First int      `json:"first"` // the frame of the first
	Sums  []uint64 `json:"sums"`
}

func (*Checksums) Kind() string { return "checksums" }

func (c *Checksums) check() error {
	return cmp.Or(upTo("a frame", c.First, maxFrame), upTo("a list of checksums", len(c.Sums), MaxChecksums))
}

// Evidence is a piece of the sender's recording, after a desync.
type Evidence struct{ Piece }

func (*Evidence) Kind() string { return "evidence" }

// Received says that all the Evidence has come, so its sender may hang up.
type Received struct {
	Match int `json:"match"`
}

func (*Received) Kind() string { return "received" }
func (*Received) check() error { return nil }
