package party

import (
	"bytes"
	"cmp"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// follower is the side of every party but the hub's. It tells the hub what we
// have selected, and believes what the hub says of the room.
type follower struct {
	party *Party

	// For succession.go:
	lastHub                   *failure.Failure // what became of it
	challengeAt, challengedAt time.Time
	wanted                    [evening.MaxPeople]bool // links, by place
	hasAsked                  bool
	lostLink                  int // the place, plus 1, of one that is to be made again
}

// tell sends the hub a message, if it is there.
func (f *follower) tell(m protocol.Message) {
	if hub := f.party.hubConn(); hub != nil && hub.is(greeted) {
		hub.send(f.party.now, m)
	}
}

func (f *follower) met(c *conn) error {
	if c.role&asHub != 0 {
		f.party.roster.forgetCountdowns()
	}
	if p := f.party; p.role == asSpectator {
		p.progressf("Watching the room, through %s", p.who(c))
	}
	return nil
}

// lost leaves it to the hub to say whether another guest has gone, or only our link to them.
func (f *follower) lost(c *conn, why *failure.Failure) {
	switch p := f.party; {
	case c.role&asHub == 0:
		f.lostLink = c.person.Place + 1
		p.detailf("%v", why)
	case p.room.Passes && (why.Cause == failure.Left || why.Cause == failure.Lost) && p.ending == nil:
		f.lastHub, f.challengeAt = why, p.now
		p.tell(why)
	case why.Cause == failure.Dropped, why.Cause == failure.Removed:
		// The match goes on without us. With others who were dropped, we would play a second one.
		p.End(why)
	default:
		p.EndAfterMatch(why)
		p.tell(why)
	}
}

func (f *follower) unlinked(why *failure.Failure) {
	p := f.party
	if why.Cause == failure.NoRoute {
		p.selection.NoRoute = true
	}
	// In a group, with no server we cannot be linked to anyone: not even to a new hub.
	stranded := p.Group() && why.Cause != failure.NoRoute
	switch {
	case why.Cause == failure.SeatTaken, stranded && f.party.hubConn() == nil && p.watched != nil:
		p.End(why)
	case stranded && (f.party.hubConn() != nil || p.match != nil):
		p.EndAfterMatch(why)
	case f.party.hubConn() != nil, p.match != nil: // The links that we have say for themselves when they end.
	case p.comeback.pending() && (why.Cause == failure.NoRoute || p.comeback.playing && p.room.Machines > 2):
		// The host may have crashed too, or the others may be playing on without it.
	default:
		p.EndAfterMatch(why)
	}
}

func (f *follower) hear(from *conn, message protocol.Message) error {
	if from.role&asHub == 0 {
		return errOutOfTurn
	}
	switch m := message.(type) {
	case *protocol.Skip:
		f.party.hearSkip(m)
		return nil
	case *protocol.Talk:
		f.party.notify(Notice{Kind: Said, Text: m.Text, From: m.From})
		return nil
	case *protocol.Roster:
		return f.hearRoster(m)
	case *protocol.Departure:
		f.hearDeparture(m)
		return nil
	}
	return errOutOfTurn
}

// checkRoster refuses one with what this game cannot play.
func (p *Party) checkRoster(next *protocol.Roster) error {
	if !bytes.Equal(next.Format, p.roster.Format) || next.Format == nil || next.Seats != p.roster.Seats {
		if err := p.rules.CheckFormat(next.Format, next.Seats); err != nil {
			return unplayable(err)
		}
	}
	for _, m := range next.Members {
		if err := p.checkPicks(m.Selection.Picks); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) hearRoster(next *protocol.Roster) error {
	p := f.party
	if err := p.checkRoster(next); err != nil {
		return err
	}
	for _, m := range next.Members {
		if m.Place < p.room.Machines && m.Place != p.self.Place && p.roster.find(m.Person) == nil {
			p.notify(Notice{Kind: PlayerCame, Text: PlayerName(m.Person)})
		}
	}
	next.Evening = cmp.Or(next.Evening, p.roster.Evening)
	if p.roster.Format == nil {
		p.setsSeen = next.Evening.Sets
	}
	p.roster.Roster, p.rosterAt = *next, p.now
	p.noticeSets()
	if next.Evening.Over() {
		p.EndAfterMatch(eveningOver())
	}
	noMatch := !next.Playing || !p.comeback.playing || p.refereed() || p.hubConn().briefed()
	if p.Group() && !p.refereed() {
		noMatch = !p.awaitedInGroup()
	}
	if noMatch && !p.comeback.awaitsMatch(p) {
		p.finishComeback()
	}
	return nil
}

func (f *follower) hearDeparture(d *protocol.Departure) {
	p := f.party
	why, seated, wasFull := departed(PlayerName(d.Person), d.Cause), p.roster.seated(d.Person), p.roster.Full
	if p.roster.find(d.Person) != nil {
		p.roster.remove(d.Person.Place)
	}
	if p.Group() {
		p.roster.Full = p.roster.Full && !seated
		if c := p.conns.to(d.Person); c != nil && c.role&asHub == 0 {
			p.dismiss(c, why) // They may still hear us, and would take silence for our leaving.
		}
		p.tell(why)
		return
	}
	p.roster.Full = false
	if d.Person.Place == hostPlace {
		p.EndAfterMatch(why)
	}
	p.playerWent(why, wasFull)
}

func (f *follower) update() {
	p, hub := f.party, f.party.hubConn()
	if p.room.Passes {
		f.awaitHub()
	} else if hub == nil && p.last != nil && p.match == nil { // We came back to a match that its host had left.
		p.EndAfterMatch(hostGone())
	}
	if p.role != asPlayer {
		return
	}
	if p.Group() {
		f.meet()
	}
	if hub == nil || !hub.is(greeted) {
		return
	}
	if p.Group() && !p.refereed() && !hub.handedOver {
		handover := new(protocol.Handover)
		if hub.handedOver = true; p.roster.Format != nil {
			handover.Roster = &p.roster.Roster
		}
		hub.send(p.now, handover)
	}
	// Until a roster has come we do not know which match a selection is for.
	if selection := p.ourSelection(); p.roster.Format != nil && (!hub.hasSelection || hub.selection != selection) {
		hub.selection, hub.hasSelection = selection, true
		hub.send(p.now, &hub.selection)
	}
}
