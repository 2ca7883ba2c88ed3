package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// These messages keep everyone's picture of the room the same. The hub, which is
// the host's game or else the referee, has the true one.

// Couch is how many people play at a machine, beyond the first.
type Couch int

// Players counts the first too.
func (c Couch) Players() int { return int(c) + 1 }

func (c Couch) check() error { return upTo("a couch", c, MaxCouch-1) }

// Picks holds the pick of each player at a machine. A pick is the game's own 16 bits.
type Picks uint64

// Of returns that of a player, counted from 0.
func (p Picks) Of(local int) uint16 { return uint16(p >> (16 * local)) }

// With replaces it.
func (p Picks) With(local int, pick uint16) Picks { return p ^ Picks(p.Of(local)^pick)<<(16*local) }

// Selection is all that a machine has chosen for the next match. It goes to the
// hub, whole, on each change.
type Selection struct {
	After     int   `json:"after,omitzero"` // this many matches
	Couch     Couch `json:"couch,omitzero"` // in a Roster, as far as there were seats
	Picks     Picks `json:"picks,omitzero"`
	Selecting bool  `json:"selecting,omitzero"` // or else looking at a result
	Ready     bool  `json:"ready,omitzero"`
	// Linked has, by place, the run of each player to whom this one has a measured link.
	Linked [MaxMachines]Run `json:"linked,omitzero"`
	// NoRoute says that a link to another player could not be made, though both tried.
	NoRoute bool `json:"no_route,omitzero"`
}

func (*Selection) Kind() string { return "selection" }
func (s *Selection) check() error {
	return cmp.Or(s.Couch.check(), upTo("a match", s.After, maxMatches))
}

// NoSeat is the seat of a member who watches.
const NoSeat = -1

// Person says who someone is. All who share a machine are one Person, and the zero Person is nobody.
type Person struct {
	Identity Identity `json:"identity"`
	Run      Run      `json:"run"`
	// Place is the number that the room's server gave them, by which links are known.
	Place int    `json:"place"`
	Name  string `json:"name,omitzero"`
}

// Is reports whether two are the same somebody, in whichever run.
func (p Person) Is(other Person) bool {
	return p.Run != 0 && other.Run != 0 && p.Place == other.Place && p.Identity == other.Identity
}

// Nobody reports whether this is the holder of an empty seat.
func (p Person) Nobody() bool { return p.Run == 0 }

func (p *Person) check() error {
	p.Name = plaintext.Clean(p.Name, plaintext.MaxPlayerName)
	return upTo("a member", p.Place, MaxMembers-1)
}

// Member is someone in the room.
type Member struct {
	Person
	// Seat is the first that they have in the next match, or NoSeat. Their couch has those that follow.
	Seat      int       `json:"seat"`
	Selection Selection `json:"selection,omitzero"`
	// Silent, unless it is 0, is how long the hub had not heard from them when it
	// sent this. It gives up at Timeout.
	Silent  time.Duration `json:"silent,omitzero"`
	Timeout time.Duration `json:"timeout,omitzero"`
}

// Players returns how many seats they have.
func (m *Member) Players() int {
	if m.Seat == NoSeat {
		return 0
	}
	return m.Selection.Couch.Players()
}

// Roster is the hub's picture of the room. It is sent whole on each change.
type Roster struct {
	Format  json.RawMessage `json:"format,omitzero"`
	Members []Member        `json:"members"` // in the order that they came
	Matches int             `json:"matches"` // begun so far
	Seats   int             `json:"seats"`   // in each match
	// Full says that there are enough players for a match, and that they have all met.
	Full    bool `json:"full,omitzero"`
	Playing bool `json:"playing,omitzero"`
	// Replay is where, below its root, a referee's server keeps the latest match.
	Replay string `json:"replay,omitzero"`
}

var replayPath = regexp.MustCompile(`^([\w./-]{1,100})?$`)

func (*Roster) Kind() string { return "roster" }

func (r *Roster) check() error {
	if err := upTo("a number of seats", r.Seats, MaxSeats); err != nil {
		return err
	}
	var places [MaxMembers]bool
	var seats [MaxSeats]bool
	for i := range r.Members {
		m := &r.Members[i]
		if err := cmp.Or(m.check(), m.Selection.check(), upTo("a seat", m.Seat-NoSeat, MaxSeats),
			upTo("a countdown", m.Silent, math.MaxInt64), upTo("a countdown", m.Timeout, math.MaxInt64)); err != nil {
			return err
		}
		if places[m.Place] {
			return errors.New("a room with two members in one place")
		}
		places[m.Place] = true
		for seat := m.Seat; seat < m.Seat+m.Players(); seat++ {
			if seat >= r.Seats || seats[seat] || m.Place >= MaxMachines {
				return errors.New("a seat that the room does not have")
			}
			seats[seat] = true
		}
	}
	if !replayPath.MatchString(r.Replay) {
		return errors.New("a replay's address that is not a path")
	}
	return upTo("a match", r.Matches, maxMatches)
}

// Departure is the hub's word that a player is no longer in the room.
type Departure struct {
	Person Person        `json:"person"`
	Cause  failure.Cause `json:"cause"`
}

func (*Departure) Kind() string   { return "departure" }
func (d *Departure) check() error { return d.Person.check() }
