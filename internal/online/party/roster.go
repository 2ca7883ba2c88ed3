package party

import (
	"slices"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// roster is the room's members, and the rules that need nothing else.
type roster struct{ protocol.Roster }

// at returns the member in a place, or nil.
func (r *roster) at(place int) *protocol.Member {
	for i := range r.Members {
		if r.Members[i].Place == place {
			return &r.Members[i]
		}
	}
	return nil
}

// find returns the member who is a person, in whichever run, or nil.
func (r *roster) find(person protocol.Person) *protocol.Member {
	if m := r.at(person.Place); m != nil && m.Identity == person.Identity {
		return m
	}
	return nil
}

// seated reports whether someone has a seat in the next match, or in that of a group that is under way.
func (r *roster) seated(person protocol.Person) bool {
	m := r.find(person)
	return m != nil && m.Seat != protocol.NoSeat
}

// inSeat returns the member who has a seat in the next match, or nil.
func (r *roster) inSeat(seat int) *protocol.Member {
	for i := range r.Members {
		if m := &r.Members[i]; m.Seat <= seat && seat < m.Seat+m.Players() {
			return m
		}
	}
	return nil
}

// players yields the members who have seats, in the order that they came.
func (r *roster) players(yield func(*protocol.Member) bool) {
	for i := range r.Members {
		if r.Members[i].Seat != protocol.NoSeat && !yield(&r.Members[i]) {
			return
		}
	}
}

// countMachines counts the members who have seats.
func (r *roster) countMachines() (n int) {
	for range r.players {
		n++
	}
	return n
}

func (r *roster) freeSeats() int {
	free := r.Seats
	for m := range r.players {
		free -= m.Players()
	}
	return free
}

// add lets a person in, to play if there is a selection and otherwise to watch.
func (r *roster) add(person protocol.Person, selection *protocol.Selection) {
	m := protocol.Member{Person: person, Seat: protocol.NoSeat}
	if selection != nil {
		m.Seat, m.Selection = 0, *selection
	}
	r.Members = append(r.Members, m)
	if selection != nil {
		r.assignSeats()
	}
}

// join lets a person into a group, with no seat yet.
func (r *roster) join(person protocol.Person) {
	person.Name = r.uniqueName(person)
	r.add(person, nil)
}

// seat gives a group's seats to some of its members, in their order.
func (r *roster) seat(names []string) {
	r.Full = false
	if names != nil {
		r.Seats = len(names)
	}
	for i := range r.Members {
		m := &r.Members[i]
		m.Seat, m.Silent, m.Timeout = protocol.NoSeat, 0, 0
		if m.Place < evening.MaxPeople {
			m.Seat = slices.Index(names, m.Name)
		}
	}
}

// forgetCountdowns drops those of a hub that has gone, or has started again.
func (r *roster) forgetCountdowns() {
	r.Turn = 0
	for i := range r.Members {
		r.Members[i].Silent = 0
	}
}

func (r *roster) remove(place int) {
	r.Members = slices.DeleteFunc(r.Members, func(m protocol.Member) bool { return m.Place == place })
}

// assignSeats deals them out in the order of places. An empty place keeps one if it
// can, so that without couches a seat is its player's place.
func (r *roster) assignSeats() {
	next, free := 0, r.freeSeats()
	for place := range protocol.MaxMachines {
		if m := r.at(place); m != nil && m.Seat != protocol.NoSeat {
			m.Seat = next
			next += m.Players()
		} else if free > 0 {
			next, free = next+1, free-1
		}
	}
}

// choose takes a member's selection, and reports whether it has changed. Their
// couch grows only into free seats.
func (r *roster) choose(m *protocol.Member, selection protocol.Selection) bool {
	if r.Playing || r.Evening.Rules.Group() || selection.Couch.Players()-m.Players() > r.freeSeats() {
		selection.Couch = m.Selection.Couch
	}
	if selection == m.Selection {
		return false
	}
	regrouped := selection.Couch != m.Selection.Couch
	if m.Selection = selection; regrouped {
		r.assignSeats()
	}
	return true
}

func linked(a, b *protocol.Member) bool {
	return slices.Contains(a.Selection.Linked[:], b.Run) && slices.Contains(b.Selection.Linked[:], a.Run)
}

// unlinked returns two players who have no link to each other, in the order that they came, or nils.
func (r *roster) unlinked() (earlier, later *protocol.Member) {
	for a := range r.players {
		for b := range r.players {
			if b == a {
				break
			}
			if !linked(a, b) {
				earlier, later = b, a
			}
		}
	}
	return earlier, later
}

// wants reports whether a member has asked for the next match.
func (r *roster) wants(m *protocol.Member) bool {
	return m.Selection.Ready && m.Selection.After == r.Matches
}

// everyoneReady is the one rule for starting a match: all want it, and from the same screen.
func (r *roster) everyoneReady() bool {
	selecting, players := 0, 0
	for m := range r.players {
		if !r.wants(m) {
			return false
		}
		if m.Selection.Selecting {
			selecting++
		}
		players++
	}
	return r.Full && (selecting == 0 || selecting == players)
}

// hasPlayersOf reports whether all who were in a match are still here.
func (r *roster) hasPlayersOf(start *protocol.Start) bool {
	for _, person := range start.Seats.People {
		if r.find(person) == nil {
			return false
		}
	}
	return true
}
