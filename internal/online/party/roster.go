package party

import (
	"slices"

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

// inSeat returns the member who has a seat in the next match, or nil.
func (r *roster) inSeat(seat int) *protocol.Member {
	for i := range r.Members {
		if r.Members[i].Seat == seat {
			return &r.Members[i]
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

func (r *roster) countPlayers() (n int) {
	for range r.players {
		n++
	}
	return n
}

// add lets a person in. A player takes the seat of their place, and the rest watch.
func (r *roster) add(person protocol.Person, plays bool) *protocol.Member {
	m := protocol.Member{Person: person, Seat: protocol.NoSeat}
	if plays {
		m.Seat = person.Place
	}
	r.Members = append(r.Members, m)
	return &r.Members[len(r.Members)-1]
}

func (r *roster) remove(place int) {
	r.Members = slices.DeleteFunc(r.Members, func(m protocol.Member) bool { return m.Place == place })
}

// unlinked returns two players who have no link to each other, in the order that they came, or nils.
func (r *roster) unlinked() (earlier, later *protocol.Member) {
	for a := range r.players {
		for b := range r.players {
			if b == a {
				break
			}
			if a.Selection.Linked[b.Seat] != b.Run || b.Selection.Linked[a.Seat] != a.Run {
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

// seatsOf reports whether the next match would be between the players of another.
func (r *roster) seatsOf(start *protocol.Start) bool {
	for seat, person := range start.Seats {
		if m := r.find(person); m == nil || m.Seat != seat {
			return false
		}
	}
	return true
}
