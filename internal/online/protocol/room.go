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

// Selection is all that a player has chosen for the next match. It goes to the
// hub, whole, on each change.
type Selection struct {
	After     int    `json:"after,omitzero"`     // this many matches
	Pick      uint64 `json:"pick,omitzero"`      // as the game packs it
	Selecting bool   `json:"selecting,omitzero"` // or else looking at a result
	Ready     bool   `json:"ready,omitzero"`
	// Linked has, by seat, the run of each player to whom this one has a measured link.
	Linked [MaxSeats]Run `json:"linked,omitzero"`
	// NoRoute says that a link to another player could not be made, though both tried.
	NoRoute bool `json:"no_route,omitzero"`
}

func (*Selection) Kind() string   { return "selection" }
func (s *Selection) check() error { return upTo("a match", s.After, maxMatches) }

// NoSeat is the seat of a member who watches.
const NoSeat = -1

// Person says who someone is.
type Person struct {
	Identity Identity `json:"identity"`
	Run      Run      `json:"run"`
	// Place is the number that the room's server gave them, by which links are known.
	Place int    `json:"place"`
	Name  string `json:"name,omitzero"`
}

func (p *Person) check() error {
	p.Name = plaintext.Clean(p.Name, plaintext.MaxPlayerName)
	return upTo("a member", p.Place, MaxMembers-1)
}

// Member is someone in the room.
type Member struct {
	Person
	// Seat is the one that they have in the next match, or NoSeat.
	Seat      int       `json:"seat"`
	Selection Selection `json:"selection,omitzero"`
	// Silent, unless it is 0, is how long the hub had not heard from them when it
	// sent this. It gives up at Timeout.
	Silent  time.Duration `json:"silent,omitzero"`
	Timeout time.Duration `json:"timeout,omitzero"`
}

// Roster is the hub's picture of the room. It is sent whole on each change.
type Roster struct {
	Format  json.RawMessage `json:"format,omitzero"`
	Members []Member        `json:"members"` // in the order that they came
	Matches int             `json:"matches"` // begun so far
	// Full says that every seat is taken, by players who have all met.
	Full    bool `json:"full,omitzero"`
	Playing bool `json:"playing,omitzero"`
	// Replay is where, below its root, a referee's server keeps the latest match.
	Replay string `json:"replay,omitzero"`
}

var replayPath = regexp.MustCompile(`^([\w./-]{1,100})?$`)

func (*Roster) Kind() string { return "roster" }

func (r *Roster) check() error {
	var places [MaxMembers]bool
	var seats [MaxSeats]bool
	for i := range r.Members {
		m := &r.Members[i]
		if err := cmp.Or(m.check(), m.Selection.check(), upTo("a seat", m.Seat-NoSeat, MaxSeats),
			upTo("a countdown", m.Silent, math.MaxInt64), upTo("a countdown", m.Timeout, math.MaxInt64)); err != nil {
			return err
		}
		if places[m.Place] || m.Seat != NoSeat && seats[m.Seat] {
			return errors.New("a room with two members in one place")
		}
		if places[m.Place] = true; m.Seat != NoSeat {
			seats[m.Seat] = true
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
