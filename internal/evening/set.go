package evening

import (
	"fmt"
	"slices"
	"strings"
)

// Sides is some of a set's sides, a bit for each.
type Sides uint8

// Has reports whether a side is among them.
func (s Sides) Has(side int) bool { return side >= 0 && s>>side&1 != 0 }

// Set is a run of matches between the same people.
type Set struct {
	Names   []string      `json:"names"` // by side
	FirstTo int           `json:"first_to,omitzero"`
	Wins    [MaxSeats]int `json:"wins"`
	Played  int           `json:"played,omitzero"`
	Draws   int           `json:"draws,omitzero"`
	// Match is the room's number for the one under way, or 0.
	Match int `json:"match,omitzero"`
	// Left are those who have given the set up.
	Left Sides `json:"left,omitzero"`
}

// Side returns somebody's, or -1. The set may be nil.
func (s *Set) Side(name string) int {
	if s == nil {
		return -1
	}
	return slices.Index(s.Names, name)
}

// Score counts a match. With no winners it was drawn, or came to nothing.
func (s *Set) Score(winners Sides) {
	s.Match, s.Played = 0, s.Played+1
	if winners == 0 {
		s.Draws++
	}
	for side := range s.Names {
		if winners.Has(side) {
			s.Wins[side]++
		}
	}
}

// String gives the score, side by side.
func (s *Set) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Wins[:len(s.Names)]), "[]"), " ", " - ")
}

// Over reports whether the set has no more matches.
func (s *Set) Over() bool {
	return s.Match == 0 && (s.Left != 0 || s.FirstTo > 0 && (slices.Max(s.Wins[:]) >= s.FirstTo || s.Draws >= maxDraws))
}

// Winners returns those who lead, of all who have stayed. If everyone does, it returns none.
func (s *Set) Winners() (winners Sides) {
	best := -1
	for side := range s.Names {
		switch wins := s.Wins[side]; {
		case s.Left.Has(side):
		case wins > best:
			best, winners = wins, 1<<side
		case wins == best:
			winners |= 1 << side
		}
	}
	if winners == 1<<len(s.Names)-1 {
		return 0
	}
	return winners
}
