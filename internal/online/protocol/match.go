package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// These messages are about one match, which they name by its number.

// Seats says who has each seat of a match, as they were when they took it.
type Seats []Person

// First returns the lowest of a person's seats, by which a match knows them, or NoSeat.
func (s Seats) First(person Person) int { return slices.IndexFunc(s, person.Is) }

// Of returns all of a person's seats.
func (s Seats) Of(person Person) (seats []int) {
	for seat := range s {
		if s[seat].Is(person) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// People yields each person once, with their first seat.
func (s Seats) People(yield func(int, Person) bool) {
	for seat, person := range s {
		if s.First(person) == seat && !yield(seat, person) {
			return
		}
	}
}

func (s Seats) check() error {
	if len(s) < 1 || len(s) > MaxSeats {
		return fmt.Errorf("a match for %d", len(s))
	}
	for seat := range s {
		if err := s[seat].check(); err != nil {
			return err
		}
		for _, earlier := range s[:seat] {
			if !earlier.Nobody() && !s[seat].Nobody() && earlier.Place == s[seat].Place && earlier != s[seat] {
				return errors.New("a match with two members in one place")
			}
		}
		if len(s.Of(s[seat])) > MaxCouch {
			return errors.New("a match with too many players at one machine")
		}
	}
	return nil
}

// Start is the hub's word that a match begins. A referee also sends it to a
// player who has come back.
type Start struct {
	Number int             `json:"number"` // from 1
	Format json.RawMessage `json:"format"`
	Setup  json.RawMessage `json:"setup"`
	Seats  Seats           `json:"seats"`
	// DropIn says that a seat may be empty, and be taken in mid-match.
	DropIn bool `json:"drop_in,omitzero"`
	Limit  int  `json:"limit,omitzero"` // the last frame
	// Delay suits the slowest link that a host has measured.
	Delay int `json:"delay,omitzero"`
}

// Epoch is that of the match's packets.
func (s *Start) Epoch() uint16 { return uint16(s.Number) &^ (1 << 15) }

func (*Start) Kind() string { return "start" }

func (s *Start) check() error {
	return cmp.Or(s.Seats.check(), upTo("a match", s.Number, maxMatches), upTo("a match length", s.Limit, maxFrame), upTo("a delay", s.Delay, MaxDelay))
}

// View starts a spectator on a match, from one of its frames. The Past follows
// with the state, and then the Feed.
type View struct {
	Start Start  `json:"start"`
	Epoch uint16 `json:"epoch"` // the feed's
	Frame int    `json:"frame"`
	Chain uint64 `json:"chain"`
}

func (*View) Kind() string   { return "view" }
func (v *View) check() error { return cmp.Or(v.Start.check(), upTo("a frame", v.Frame, maxFrame)) }

// Watching says that a player with no seat has all of a View, and so could drop in.
type Watching struct {
	Match int `json:"match"`
}

func (*Watching) Kind() string { return "watching" }
func (*Watching) check() error { return nil }

// Seating is the hub's word that someone is dropping in, or that seats have fallen empty.
type Seating struct {
	Match int    `json:"match"`
	Seats Seats  `json:"seats"`
	Epoch uint16 `json:"epoch,omitzero"` // of the newcomer's packets
}

func (*Seating) Kind() string   { return "seating" }
func (s *Seating) check() error { return s.Seats.check() }

// Resume tells a player whose game has started again where the room is. With a
// Match, the Past follows.
type Resume struct {
	// Roster is the sender's latest. A host that has come back has no other.
	Roster Roster `json:"roster"`
	// Match is the one under way, if the receiver can go back into it.
	Match   *Start         `json:"match,omitzero"`
	Present [MaxSeats]bool `json:"present,omitzero"` // the seats still in it
	// These are of the rollback.Checkpoint at which the Past ends.
	Frame   int    `json:"frame,omitzero"`
	Left    []int  `json:"left,omitzero"`
	Seating []byte `json:"seating,omitzero"`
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

// Past is a piece of the match so far, after a Resume or a View.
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
