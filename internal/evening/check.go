package evening

import (
	"errors"
	"slices"

	"github.com/backstep-game/backstep/internal/text/plaintext"
)

var errNoSense = errors.New("scores that make no sense")

// Check refuses an evening from a stranger that could not have come about.
func (e *Evening) Check() error {
	if err := e.Rules.Check(); err != nil {
		return err
	}
	var rows []string
	for _, row := range e.Table {
		rows = append(rows, row.Name)
	}
	unlisted := func(name string) bool { return !slices.Contains(rows, name) || e.Set.Side(name) >= 0 }
	if !distinct(rows, 0, maxRows) || !distinct(e.Queue, 0, MaxPeople) || slices.ContainsFunc(e.Queue, unlisted) || !e.Set.sound() || !e.Last.sound() {
		return errNoSense
	}
	if b := e.Bracket; b != nil {
		badSide := func(r Result) bool { return r.Winner != 0 && r.Winner != 1 }
		if !distinct(b.Seeds, 2, MaxPeople) || len(b.Results) > 2*MaxPeople || slices.ContainsFunc(b.Results, badSide) {
			return errNoSense
		}
	}
	return nil
}

func (s *Set) sound() bool { return s == nil || distinct(s.Names, 1, MaxSeats) }

// distinct reports whether there are so many names, all plain and all different.
func distinct(names []string, least, most int) bool {
	if len(names) < least || len(names) > most {
		return false
	}
	for i, name := range names {
		if name == "" || !plaintext.Fits(name, plaintext.MaxPlayerName) || slices.Contains(names[:i], name) {
			return false
		}
	}
	return true
}
