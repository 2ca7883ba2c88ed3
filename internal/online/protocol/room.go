package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/routes"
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
	// Linked has the run of each player to whom this one has a measured link.
	Linked [MaxMachines]Run `json:"linked,omitzero"`
	// NoRoute says that a link to another player could not be made, though both tried.
	NoRoute bool `json:"no_route,omitzero"`
	// Fighting says that this machine is playing a match, and Verdict how its last one ended.
	Fighting bool    `json:"fighting,omitzero"`
	Verdict  Verdict `json:"verdict,omitzero"`
	// Out keeps a member of a group out of its queue.
	Out bool `json:"out,omitzero"`
}

// SeatSet has a bit for each seat of a match.
type SeatSet uint8

// Verdict is who won a match, as one of its players has it.
type Verdict struct {
	Match   int     `json:"match"`
	Winners SeatSet `json:"winners,omitzero"`
	// Claimed says that it was cut short, and these are the ones who were left.
	Claimed bool `json:"claimed,omitzero"`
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
	// Line is theirs to the hub, in a group.
	Line Line `json:"line,omitzero"`
}

// Line is how good a link is.
type Line struct {
	RTT    time.Duration `json:"rtt"`
	Jitter time.Duration `json:"jitter,omitzero"`
	Route  routes.Route  `json:"route,omitzero"`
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

	// Revision grows with each change, through any number of hubs.
	Revision int `json:"revision"`
	// Evening is left out if it is what the receiver was last sent.
	Evening *evening.Evening `json:"evening,omitzero"`
	// Host is the place of whoever may give an Order.
	Host   int  `json:"host,omitzero"`
	Locked bool `json:"locked,omitzero"` // by such an order
	// Source is the place of the player who feeds a match to a hub that is not in it.
	Source int `json:"source,omitzero"`
	// Turn, unless it is 0, is how long the players who are not ready have left.
	Turn time.Duration `json:"turn,omitzero"`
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
		if m.Line.Route > routes.WebSocket {
			return errors.New("a route that does not exist")
		}
		if places[m.Place] {
			return errors.New("a room with two members in one place")
		}
		places[m.Place] = true
		for seat := m.Seat; seat < m.Seat+m.Players(); seat++ {
			if seat >= r.Seats || seats[seat] || m.Place >= evening.MaxPeople {
				return errors.New("a seat that the room does not have")
			}
			seats[seat] = true
		}
	}
	if !replayPath.MatchString(r.Replay) {
		return errors.New("a replay's address that is not a path")
	}
	if r.Evening != nil {
		if err := r.Evening.Check(); err != nil {
			return err
		}
	}
	return cmp.Or(upTo("a match", r.Matches, maxMatches), upTo("a countdown", r.Turn, time.Hour), upTo("a revision", r.Revision, math.MaxInt32-1))
}

// Departure is the hub's word that a player is no longer in the room.
type Departure struct {
	Person Person        `json:"person"`
	Cause  failure.Cause `json:"cause"`
}

func (*Departure) Kind() string   { return "departure" }
func (d *Departure) check() error { return d.Person.check() }

// Talk is a line that a player says to the room. The hub fills in who, and passes it on.
type Talk struct {
	From Person `json:"from,omitzero"`
	Text string `json:"text"`
}

func (*Talk) Kind() string { return "talk" }
func (t *Talk) check() error {
	t.Text = plaintext.Clean(t.Text, MaxTalk)
	return t.From.check()
}

// Order is what a host asks of the hub. Each field that is set is one request.
type Order struct {
	Remove *Person         `json:"remove,omitzero"`
	Lock   *bool           `json:"lock,omitzero"`
	House  *evening.Rules  `json:"house,omitzero"`
	Format json.RawMessage `json:"format,omitzero"`
}

func (*Order) Kind() string { return "order" }
func (o *Order) check() error {
	if o.House == nil {
		return nil
	}
	return o.House.Check()
}

// Skip is the hub's word that a member has lost their turn, and now sits out.
type Skip struct {
	Person Person `json:"person"`
	// Unlinked says that it was for want of a link to the other players.
	Unlinked bool `json:"unlinked,omitzero"`
}

func (*Skip) Kind() string   { return "skip" }
func (s *Skip) check() error { return s.Person.check() }

// Handover is what a member of a group remembers of it, for a hub that is new or
// has started again. The Roster is nil if that is nothing.
type Handover struct {
	Roster *Roster `json:"roster,omitzero"`
}

func (*Handover) Kind() string { return "handover" }
func (h *Handover) check() error {
	if h.Roster == nil {
		return nil
	}
	return h.Roster.check()
}
