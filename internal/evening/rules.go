// Package evening keeps the score between the same people over many matches: the
// set under way, the table, the queue and the bracket, and so who fights next.
//
// It knows people by their names, and nothing of any game, network or clock. An
// Evening is plain data, so that any member of a room can carry it on.
package evening

import (
	"errors"
	"fmt"
	"slices"
)

// The limits.
const (
	MaxPeople  = 16 // in a group at once
	MaxSeats   = 4  // in a set
	MaxFirstTo = 99
	MaxSets    = 10_000
	maxRows    = 64 // of the table, which also has those who have left
	// maxDraws ends a set that nobody is winning.
	maxDraws = 3
)

// Rotation is how a group takes turns.
type Rotation string

// The rotations.
const (
	WinnerStays   Rotation = "winner-stays"
	LoserStays    Rotation = "loser-stays"
	RoundRobin    Rotation = "round-robin"
	SingleBracket Rotation = "bracket"
	DoubleBracket Rotation = "double-bracket"
)

// Rotations lists them, the usual one first.
func Rotations() []Rotation {
	return []Rotation{WinnerStays, LoserStays, RoundRobin, SingleBracket, DoubleBracket}
}

// IsBracket reports whether the losers are out until there is a champion.
func (r Rotation) IsBracket() bool { return r == SingleBracket || r == DoubleBracket }

// Rules are a room's house rules, other than those of each match.
type Rules struct {
	// FirstTo is the wins that take a set. Zero keeps a running score that has no end.
	FirstTo int `json:"first_to,omitzero"`
	// Blind hides each player's pick from the others until the match begins.
	Blind bool `json:"blind,omitzero"`

	// The rest is for a group.
	Rotation Rotation `json:"rotation,omitzero"`
	Seats    int      `json:"seats,omitzero"`    // the most in a set
	WaitFor  int      `json:"wait_for,omitzero"` // people, before the first set
	Sets     int      `json:"sets,omitzero"`     // that end the evening, if any do
}

// Group reports whether people take turns. Otherwise the same ones play on.
func (r Rules) Group() bool { return r.Rotation != "" }

// Check says why the rules cannot be played by.
func (r Rules) Check() error {
	switch {
	case r.FirstTo < 0 || r.FirstTo > MaxFirstTo:
		return fmt.Errorf("a set is first to at most %d, not %d", MaxFirstTo, r.FirstTo)
	case !r.Group():
		return nil
	case !slices.Contains(Rotations(), r.Rotation):
		return fmt.Errorf("there is no rotation called %.40q", r.Rotation)
	case r.FirstTo == 0:
		return errors.New("a group's set is first to 1 or more")
	case r.Seats < 2 || r.Seats > MaxSeats:
		return fmt.Errorf("a set is for 2 to %d, not %d", MaxSeats, r.Seats)
	case r.Rotation.IsBracket() && r.Seats != 2:
		return fmt.Errorf("a bracket is played two at a time, not %d", r.Seats)
	case r.WaitFor < 0 || r.WaitFor > MaxPeople:
		return fmt.Errorf("a group can wait for up to %d, not %d", MaxPeople, r.WaitFor)
	case r.Sets < 0 || r.Sets > MaxSets:
		return fmt.Errorf("an evening has up to %d sets, not %d", MaxSets, r.Sets)
	}
	return nil
}
