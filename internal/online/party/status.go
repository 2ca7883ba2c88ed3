package party

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// This file is what a screen can ask. None of it changes the party.

const (
	// A silence is worth a countdown after this long in a match, where packets come
	// on every frame, and after this long between matches, where a ping may take a second.
	awayInMatch = 750 * time.Millisecond
	awayBetween = 2 * time.Second
)

// Phase returns where the party is.
func (p *Party) Phase() Phase { return p.phase }

// Failure returns why the party Ended, or nil if we left.
func (p *Party) Failure() *failure.Failure { return p.failure }

// News returns the latest News, until the room is full again.
func (p *Party) News() *failure.Failure { return p.news }

// Format returns what the room plays, or nil until the hub has said.
func (p *Party) Format() json.RawMessage { return p.roster.Format }

// Members returns who is in the room. It must not be changed.
func (p *Party) Members() []protocol.Member { return p.roster.Members }

// Full reports whether there are enough players for a match.
func (p *Party) Full() bool { return p.roster.Full }

// Matches returns how many matches the room has begun.
func (p *Party) Matches() int { return p.roster.Matches }

// Evening returns the scores and the house rules. It must not be changed.
func (p *Party) Evening() *evening.Evening { return p.roster.Evening }

// Group reports whether the room's members take turns. It is known once past Connecting.
func (p *Party) Group() bool { return p.room.Machines > protocol.MaxMachines }

// Host returns the place of the member who has the host's powers, and Locked whether they let nobody in.
func (p *Party) Host() int    { return p.roster.Host }
func (p *Party) Locked() bool { return p.roster.Locked }

// Scored reports whether the hub has counted every match that has begun.
func (p *Party) Scored() bool { return !p.roster.Playing && p.match == nil }

// SitsOut reports whether we are out of a group's queue.
func (p *Party) SitsOut() bool { return p.selection.Out }

// Turn returns how long the players who are not ready have before they are skipped, if that is running.
func (p *Party) Turn() (left time.Duration, running bool) {
	if left = p.roster.Turn; p.role&asHub == 0 {
		left -= p.now.Sub(p.rosterAt)
	}
	return max(left, 0), p.roster.Turn > 0 && p.match == nil
}

// Replay returns what a referee gave to SetReplay, for that latest match.
func (p *Party) Replay() string { return p.roster.Replay }

// Self returns who we are, once past Connecting.
func (p *Party) Self() protocol.Person { return p.self }

// Picks returns this machine's.
func (p *Party) Picks() protocol.Picks { return p.selection.Picks }

// Couch returns how many want to play at this machine.
func (p *Party) Couch() protocol.Couch { return p.selection.Couch }

// Seats returns how many a match has, or 0 until the hub has said.
func (p *Party) Seats() int { return p.roster.Seats }

// Seat returns our first in the next match, or protocol.NoSeat.
func (p *Party) Seat() int {
	switch us := p.roster.find(p.self); {
	case us != nil:
		return us.Seat
	case p.role&asPlayer != 0 && !p.Group():
		return p.self.Place
	}
	return protocol.NoSeat
}

// Player is whoever has a seat in the next match.
type Player struct {
	Name string
	Pick uint16
	// Local counts the players at their machine, from 0. Ours says that it is this one.
	Local int
	Ours  bool
	// Ready means that they have settled on Pick or, after a match, want a rematch.
	Ready     bool
	Selecting bool
	// Line is from us to them or, if we have no link to them, to the hub.
	protocol.Line
	// Hidden says that the house rules keep their Pick from us.
	Hidden bool
}

// NameAt returns what a player is called: the name of their machine, with a number after the first.
func NameAt(name string, local int) string {
	if local == 0 || name == "" {
		return name
	}
	number := strconv.Itoa(local + 1)
	return fmt.Sprintf("%.*s %s", plaintext.MaxPlayerName-1-len(number), name, number)
}

// Player returns who has a seat, if anybody does.
func (p *Party) Player(seat int) (Player, bool) {
	m := p.roster.inSeat(seat)
	if p.roster.find(p.self) == nil && seat == p.Seat() { // The hub has yet to say.
		m = &protocol.Member{Person: p.self, Seat: seat}
	}
	if m == nil {
		return Player{}, false
	}
	local := seat - m.Seat
	player := Player{Name: NameAt(m.Name, local), Local: local, Ours: m.Place == p.self.Place}
	if player.Ours {
		player.Pick, player.Ready, player.Selecting = p.selection.Picks.Of(local), p.selection.Ready, p.selection.Selecting
		return player, true
	}
	player.Pick, player.Ready, player.Selecting = m.Selection.Picks.Of(local), p.roster.wants(m), m.Selection.Selecting
	if c := p.conns.to(m.Person); c != nil {
		player.Line = c.line()
	} else if hub := p.hubConn(); hub != nil {
		player.Line = hub.line()
	}
	if player.Hidden = p.roster.Evening.Rules.Blind; player.Hidden {
		player.Pick = 0
	}
	return player, true
}

// Countdown is a wait for someone that will be given up.
type Countdown struct {
	// Seat is theirs, or protocol.NoSeat for a referee, or for all the others at once.
	Seat              int
	Silent, Remaining time.Duration
}

// Countdown returns the wait that ends soonest, if there is one to show. At its
// end the party has gone on without whoever it was, or has Ended. It starts again
// only if there is a sign of them.
func (p *Party) Countdown() (soonest Countdown, found bool) {
	if p.phase == Ended {
		return Countdown{}, false
	}
	if back := &p.comeback; back.pending() {
		return Countdown{protocol.NoSeat, p.now.Sub(back.since), max(back.until.Sub(p.now), 0)}, true
	}
	if f, ok := p.side.(*follower); ok && f.lastHub != nil && !p.fighting() {
		waited := p.now.Sub(f.challengeAt)
		return Countdown{protocol.NoSeat, waited, max(successionWait-waited, 0)}, true
	}
	consider := func(next Countdown) {
		if !found || next.Remaining < soonest.Remaining {
			soonest, found = next, true
		}
	}
	for _, c := range p.conns.list {
		if p.matters(c) && p.away(c) {
			consider(p.countdownOf(c))
		}
	}
	// What a hub said of the others is stale if it has fallen silent itself, and the end of
	// that countdown waits only for a hub that is there to announce it.
	hub := p.hubConn()
	for m := range p.roster.players {
		if found || hub == nil || m.Silent == 0 || m.Place == p.self.Place || p.conns.at(m.Place) != nil {
			continue
		}
		if silent := m.Silent + p.now.Sub(p.rosterAt); silent < m.Timeout || hub.state == ready && hub.silence(p.now) < awayInMatch {
			soonest, found = Countdown{p.seatOf(m.Person), silent, max(m.Timeout-silent, 0)}, true
		}
	}
	return soonest, found
}

func (p *Party) countdownOf(c *conn) Countdown {
	silent := c.silence(p.now)
	countdown := Countdown{protocol.NoSeat, silent, max(c.timeout-silent, 0)}
	if c.plays() {
		countdown.Seat = p.seatOf(c.person)
	}
	return countdown
}

// seatOf returns a player's first seat in the match under way, or else in the next.
func (p *Party) seatOf(person protocol.Person) int {
	if p.match != nil {
		return p.last.Seats.First(person)
	}
	if m := p.roster.find(person); m != nil {
		return m.Seat
	}
	return protocol.NoSeat
}

func (p *Party) awayAfter(c *conn) time.Duration {
	if p.match != nil && (!c.idle || p.role&asHub == 0) {
		return awayInMatch
	}
	return awayBetween
}

// away reports whether a connection's countdown is worth showing.
func (p *Party) away(c *conn) bool {
	return c.is(restarting|greeting) || c.silence(p.now) >= min(p.awayAfter(c), c.timeout/2)
}

// Timeout returns how long the others would wait for us.
func (p *Party) Timeout() time.Duration {
	if hub := p.hubConn(); hub != nil {
		return cmp.Or(hub.hello.Timeout, p.config.Timeout)
	}
	return p.config.Timeout // No guest waits longer than its host would.
}

// ComingBack reports whether we have yet to learn where the room is, after a crash.
func (p *Party) ComingBack() bool { return p.comeback.pending() }

// Alone reports whether no other player knows that we are here.
func (p *Party) Alone() bool {
	for _, c := range p.conns.list {
		if c.role != asSpectator {
			return false
		}
	}
	return true
}
