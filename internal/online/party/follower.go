package party

import (
	"bytes"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// follower is the side of every party but the hub's. It tells the hub what we
// have selected, and believes what the hub says of the room.
type follower struct{ party *Party }

// hub returns our connection to it, or nil.
func (f *follower) hub() *conn { return f.party.conns.at(f.party.room.Hub) }

func (f *follower) met(c *conn) error {
	if p := f.party; p.role == asSpectator {
		p.progressf("Watching the room, through %s", p.who(c))
	}
	return nil
}

// lost leaves it to the hub to say whether another guest has gone, or only our link to them.
func (f *follower) lost(c *conn, why *failure.Failure) {
	switch p := f.party; {
	case c.role&asHub == 0:
		p.detailf("%v", why)
	case why.Cause == failure.Dropped:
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
	switch {
	case why.Cause == failure.SeatTaken:
		p.End(why)
	case f.hub() != nil, p.match != nil: // The links that we have say for themselves when they end.
	case p.comeback.pending() && (why.Cause == failure.NoRoute || p.comeback.playing && p.room.Machines > 2):
		// The host may have crashed too, or the others may be playing on without it.
	default:
		p.EndAfterMatch(why)
	}
}

func (f *follower) hear(_ *conn, message protocol.Message) error {
	switch m := message.(type) {
	case *protocol.Roster:
		return f.hearRoster(m)
	case *protocol.Departure:
		f.hearDeparture(m)
		return nil
	}
	return errOutOfTurn
}

func (f *follower) hearRoster(next *protocol.Roster) error {
	p := f.party
	if !bytes.Equal(next.Format, p.roster.Format) || next.Format == nil || next.Seats != p.roster.Seats {
		if err := p.rules.CheckFormat(next.Format, next.Seats); err != nil {
			return unplayable(err)
		}
	}
	for _, m := range next.Members {
		if err := p.checkPicks(m.Selection.Picks); err != nil {
			return err
		}
		if m.Seat != protocol.NoSeat && m.Place != p.self.Place && p.roster.find(m.Person) == nil {
			p.notify(Notice{Kind: PlayerCame, Text: PlayerName(m.Person)})
		}
	}
	p.roster.Roster, p.rosterAt = *next, p.now
	if !p.comeback.awaitsMatch(p) && (!next.Playing || !p.comeback.playing || p.refereed() || f.hub().briefed()) {
		p.finishComeback()
	}
	return nil
}

func (f *follower) hearDeparture(d *protocol.Departure) {
	p := f.party
	why, wasFull := departed(PlayerName(d.Person), d.Cause), p.roster.Full
	if p.roster.find(d.Person) != nil {
		p.roster.remove(d.Person.Place)
	}
	p.roster.Full = false
	if d.Person.Place == hostPlace {
		p.EndAfterMatch(why)
	}
	p.playerWent(why, wasFull)
}

func (*follower) matchEnding(Outcome) {}

func (f *follower) update() {
	p, hub := f.party, f.hub()
	if hub == nil && p.last != nil && p.match == nil { // We came back to a match that its host had left.
		p.EndAfterMatch(hostGone())
	}
	// Until a roster has come we do not know which match a selection is for.
	if p.role != asPlayer || hub == nil || !hub.is(greeted) || p.roster.Format == nil {
		return
	}
	p.refreshSelection()
	if !hub.hasSelection || hub.selection != p.selection {
		hub.selection, hub.hasSelection = p.selection, true
		hub.send(p.now, &p.selection)
	}
}
