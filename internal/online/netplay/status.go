package netplay

import (
	"cmp"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/rollback"
)

// This file is what a screen draws from. It learns of changes from Notices.

// Phase returns where the party is.
func (p *Party) Phase() party.Phase { return p.party().Phase() }

// Failure returns why the party Ended, or nil if this player left.
func (p *Party) Failure() *failure.Failure { return p.party().Failure() }

// Err is Failure as an error.
func (p *Party) Err() error {
	if why := p.Failure(); why != nil {
		return why
	}
	return nil
}

// News returns who last left or could not join a room that is still open, or nil
// once it is full again.
func (p *Party) News() *failure.Failure { return p.party().News() }

// Countdown returns the wait for someone that ends soonest, if there is one to show.
func (p *Party) Countdown() (party.Countdown, bool) { return p.party().Countdown() }

// ComingBack reports whether we are still finding our way back after a crash.
func (p *Party) ComingBack() bool { return p.party().ComingBack() }

// CameBack reports whether the latest match began before this game last started.
func (p *Party) CameBack() bool {
	f := p.game.latest
	return f != nil && len(f.ours) > 0 && f.start.Seats[f.ours[0]].Run != p.party().Self().Run
}

// GreetedAt returns when this game first said hello to anyone. For one that has
// come back, each survivor's countdown began again no earlier.
func (p *Party) GreetedAt() time.Time { return p.runner.GreetedAt() }

// Invite returns the room's invite, once past Connecting.
func (p *Party) Invite() string { return p.runner.Invite() }

// OtherInvites returns a host's invite at each other address of its machine.
func (p *Party) OtherInvites() []runner.OtherInvite { return p.runner.OtherInvites() }

// LocalOnly reports whether the invite works only on this machine's network.
func (p *Party) LocalOnly() bool { return p.runner.Room() != nil && p.runner.Room().LocalOnly() }

// Port returns the state of a host's port and, if it was refused, why.
func (p *Party) Port() (runner.PortState, error) { return p.runner.Port() }

// Refereed reports whether the server is the authority in this room. It is known
// once past Connecting.
func (p *Party) Refereed() bool { return p.runner.Room() != nil && p.runner.Room().Refereed() }

// Spectating reports whether we only watch. A spectator's party is Waiting
// until the first match, and then Playing and Finished in turn.
func (p *Party) Spectating() bool { return p.game.options.Spectate }

// Members returns who is in the room, as its hub last said. It must not be changed.
func (p *Party) Members() []protocol.Member { return p.party().Members() }

// Self returns who we are in the room.
func (p *Party) Self() protocol.Person { return p.party().Self() }

// Group reports whether the members take turns. It is known once past Connecting.
func (p *Party) Group() bool { return p.party().Group() }

// Evening returns the scores and the house rules. It must not be changed.
func (p *Party) Evening() *evening.Evening { return p.party().Evening() }

// Set returns the one that the latest match is part of, or nil. Its sides are the
// match's machines, in the order of their slots.
func (p *Party) Set() *evening.Set {
	if e := p.Evening(); e.Set != nil && (e.Set.Played > 0 || e.Set.Match != 0) {
		return e.Set
	} else if p.party().Scored() {
		return e.Last
	}
	return nil
}

// Scored reports whether the hub has counted the latest match.
func (p *Party) Scored() bool { return p.party().Scored() }

// Hosting reports whether this player has the host's powers.
func (p *Party) Hosting() bool { return p.party().Hosting() }

// Host returns the place of the member who has them.
func (p *Party) Host() int { return p.party().Host() }

// Locked reports whether the host lets nobody else into a group.
func (p *Party) Locked() bool { return p.party().Locked() }

// Outlives reports whether the room would go on without its host.
func (p *Party) Outlives() bool { return p.Group() && (p.Refereed() || p.runner.Room().Passes()) }

// SitsOut reports whether this player is out of a group's queue.
func (p *Party) SitsOut() bool { return p.party().SitsOut() }

// Turn returns how long the players who are not ready have before they are skipped, if that is running.
func (p *Party) Turn() (left time.Duration, running bool) { return p.party().Turn() }

// Line returns the worst of our links to the others who have seats.
func (p *Party) Line() (worst protocol.Line) {
	for slot := range p.seats {
		if seat, _ := p.party().Player(slot); seat.RTT > worst.RTT {
			worst = seat.Line
		}
	}
	return worst
}

// Delay returns the input delay that a match over a line would begin with.
func (p *Party) Delay(line protocol.Line) int {
	return *cmp.Or(p.game.options.Delay, new(rollback.PickDelay(line.RTT, line.Jitter)))
}

// Rules returns what the room plays by.
func (p *Party) Rules() *sim.Rules { return p.game.options.Rules }

// Mods returns the packed files that came from the host, if any did.
func (p *Party) Mods() []byte {
	if !p.game.adopted {
		return nil
	}
	return p.game.options.Mods
}

// Full reports whether there are enough players for a match, and they have all met.
func (p *Party) Full() bool { return p.party().Full() }

// Watchers returns how many members have no seat: spectators, and a group's players who are not in the set.
func (p *Party) Watchers() (n int) {
	for _, member := range p.Members() {
		if member.Seat == protocol.NoSeat {
			n++
		}
	}
	return n
}

// Couch returns how many play at this machine. Their slots follow each other.
func (p *Party) Couch() int { return p.party().Couch().Players() }

// Slot returns this machine's first slot in the next match. It is -1 with no seat, and outside a group the host's is 0.
func (p *Party) Slot() int { return p.party().Seat() }

// Seats returns how many people the room is for, once past Connecting.
func (p *Party) Seats() int { return p.seats }

// Slots returns how many fight, bots and all. A guest knows that, and the
// Format, once it has heard from the room's hub.
func (p *Party) Slots() int { return p.seats + len(p.format.Bots) }

// Format returns what the room plays.
func (p *Party) Format() match.Format { return p.format }

// Stages returns the stages that suit the Format.
func (p *Party) Stages() []uint8 { return p.stages }

// Stage returns the stage under the host's cursor.
func (p *Party) Stage() uint8 {
	host, _ := p.party().Player(0)
	return unpackPick(host.Pick).stageAmong(p.stages)
}

// Seat is one slot, as the screens between matches show it.
type Seat struct {
	party.Player
	Taken   bool
	Bot     bool
	Team    uint8 // 0 fights alone
	Fighter uint8 // under their cursor
	Colour  uint8
}

// Seat describes who is in a slot.
func (p *Party) Seat(slot int) (seat Seat) {
	switch {
	case slot < 0 || slot >= p.Slots():
		return seat
	case slot >= p.seats:
		seat = Seat{Player: party.Player{Name: bot.Name, Ready: true}, Taken: true, Bot: true, Fighter: p.format.Bots[slot-p.seats].Fighter}
	default:
		seat.Player, seat.Taken = p.party().Player(slot)
		seat.Fighter, seat.Colour = unpackPick(seat.Pick).fighter, unpackPick(seat.Pick).colour
	}
	if slot < len(p.format.Teams) {
		seat.Team = p.format.Teams[slot]
	}
	return seat
}

// Match returns the latest match, or nil before the first. Each rematch is a
// new one. A party can go from Playing to Ended in one Poll, so ask the match
// itself whether it is Over and how.
func (p *Party) Match() *match.Match {
	if p.game.latest == nil {
		return nil
	}
	return p.game.latest.Match
}

// Log returns the network log, oldest first. It is valid until the next Poll.
func (p *Party) Log() []Line { return p.log.Lines() }
