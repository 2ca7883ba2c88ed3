package party

import (
	"time"

	core "github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// Phase is where a party is, and so which screen to show.
type Phase uint8

// The phases. Any of them can lead to Ended.
const (
	Connecting Phase = iota // opening or finding the room
	Waiting                 // for more players, or for a match to watch
	Choosing                // picks; the match starts when all are ready
	Playing                 // or watching
	Finished                // the match is over; a rematch starts when all are ready
	Ended                   // see [Party.Err]
)

func (p Phase) String() string {
	return [...]string{"connecting", "waiting", "choosing", "playing", "finished", "ended"}[min(p, Ended)]
}

var phases = [...]Phase{
	core.Connecting: Connecting, core.Waiting: Waiting, core.Greeting: Waiting, core.Selecting: Choosing,
	core.Playing: Playing, core.Finished: Finished, core.Ended: Ended,
}

// Phase returns where the party is.
func (p *Party[S, I]) Phase() Phase { return phases[p.run().Party().Phase()] }

// Err says in a sentence why the party has [Ended], or is nil if we left. It wraps
// any error of package netp2p that was the cause.
func (p *Party[S, I]) Err() error {
	if why := p.run().Party().Failure(); why != nil {
		return why
	}
	return nil
}

// Invite returns what others give to [Join], once past [Connecting].
func (p *Party[S, I]) Invite() string { return p.run().Invite() }

// State returns what to draw of the latest match, or nil before the first. While
// [Playing] it may yet be rolled back. It must not be changed, and is valid until the
// next Update.
func (p *Party[S, I]) State() *S {
	if p.game == nil || p.game.latest == nil {
		return nil
	}
	m := p.game.latest
	if m.over {
		_, last := m.live.Checkpoint()
		return last
	}
	return m.live.State()
}

// Seat is one player's place in a match.
type Seat struct {
	Taken bool
	Name  string // plain text, and may be empty
	// Local says which of this machine's players has the seat, counted from 0, or is -1.
	Local int
	// Pick and Ready are for the next match, so they are zero while Playing.
	Pick  uint16
	Ready bool
}

// Seats returns those of the match under way, or else of the next. A guest has none
// until it has heard from the host. Whoever drops in has their seat a moment before
// Step gets their inputs.
func (p *Party[S, I]) Seats() []Seat {
	room := p.run().Party()
	seats := make([]Seat, room.Seats())
	for i := range seats {
		player, taken := room.Player(i)
		seats[i] = Seat{Taken: taken, Name: player.Name, Local: -1, Pick: player.Pick, Ready: player.Ready}
		if player.Ours {
			seats[i].Local = player.Local
		}
	}
	if p.Phase() != Playing {
		return seats
	}
	holders := p.game.latest.start.Seats
	seats = seats[:0]
	for i, person := range holders {
		local := len(holders[:i].Of(person))
		seats = append(seats, Seat{Taken: !person.Nobody(), Name: core.NameAt(person.Name, local), Local: -1})
		if person.Is(room.Self()) {
			seats[i].Local = local
		}
	}
	return seats
}

// Stats is how the connection is doing.
type Stats struct {
	// Stats is of the latest match, and RTT is the longest round trip in it.
	rollback.Stats
	RTT time.Duration
	// Slow is as in [rollback.PeerStats].
	Slow bool
	// Countdown, unless it is zero, is how much longer someone who has fallen silent is
	// waited for. Awaited is their first seat, or -1 if it is we who are finding our way back.
	Countdown time.Duration
	Awaited   int
}

// Stats returns how the connection is doing.
func (p *Party[S, I]) Stats() Stats {
	stats := Stats{Awaited: protocol.NoSeat}
	if countdown, counting := p.run().Party().Countdown(); counting {
		stats.Countdown, stats.Awaited = countdown.Remaining, countdown.Seat
	}
	if m := p.game.latest; m != nil {
		live := m.live.Stats()
		stats.Stats, stats.RTT, stats.Slow = live.Stats, live.RTT, live.Slow
	}
	return stats
}
