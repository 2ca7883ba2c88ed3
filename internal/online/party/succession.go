package party

import (
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// A group outlives a crash of its hub and, on a server, the hub itself. The server
// says who the next one is. Either way the hub starts with what its members hand
// over, and decides nothing until it has heard from them.

const (
	// successionWait is how long the server has to name a new hub.
	successionWait = 6 * time.Second
	// handoverWait is how long a hub waits for those who have no seat, once one member has been heard.
	handoverWait = 3 * time.Second
	maxEarly     = 256
)

// moveHub goes on with a new hub, which may be us.
func (p *Party) moveHub(place int, lastWent error) {
	if p.role&asHub != 0 {
		p.End(droppedByOthers())
		return
	}
	if old := p.hubConn(); old != nil && errors.Is(lastWent, neterror.ErrLeft) {
		// With no goodbye from them, it may be a later hub who left, and one that we never knew.
		p.lose(old, departed(p.who(old), failure.Missing))
	} else if old != nil {
		p.dismiss(old, departed(p.who(old), failure.Lost))
	}
	if p.phase == Ended {
		return
	}
	if old := p.roster.at(p.room.Hub); old != nil {
		p.roster.Full = p.roster.Full && old.Seat == protocol.NoSeat
		p.roster.remove(old.Place)
	}
	p.room.Hub, p.roster.Host = place, place
	p.roster.forgetCountdowns()
	p.role = p.roleAt(p.self.Place, p.role == asSpectator)
	for _, c := range p.conns.list {
		c.role, c.told = p.roleAt(c.person.Place, c.role == asSpectator), told{}
	}
	if c := p.hubConn(); c != nil && c.link == noLink {
		c.expectAgain() // We had only just parted as guests, so the next link is theirs too.
	}
	if p.role&asHub != 0 {
		p.side = inherit(p)
		p.progressf("You are the host now")
	} else {
		p.side = &follower{party: p}
		if m := p.roster.at(place); m != nil {
			p.progressf("%s is the host now", PlayerName(m.Person))
		}
	}
	for c := range p.conns.all {
		early := c.early
		for c.early = nil; len(early) > 0 && c.state != 0; early = early[1:] {
			p.hear(c, early[0])
		}
	}
}

// isEarly reports whether a message from another guest must wait for word that one
// of us is the hub, which they have had first. What follows it keeps its order.
func (p *Party) isEarly(c *conn, m protocol.Message, allowed bool) bool {
	switch m.(type) {
	case *protocol.Ping, *protocol.Pong, *protocol.Bye:
		return false
	case *protocol.Talk:
		allowed = false
	}
	return p.room.Passes && p.betweenGuests(c) && c.is(greeted) && (!allowed || len(c.early) > 0)
}

func (c *conn) keepEarly(data []byte) error {
	if len(c.early) == maxEarly {
		return errOutOfTurn
	}
	c.early = append(c.early, slices.Clone(data))
	return nil
}

// inherit makes the hub of a party that has been following another.
func inherit(p *Party) *hub {
	h := &hub{party: p, revision: 1, urgent: 1, idleSince: p.now, lockUnknown: true, takingOver: true}
	remembered := p.roster.Roster
	p.roster.Members = nil
	h.takeOver(&remembered)
	for c := range p.conns.all {
		if c.is(greeted) {
			_ = h.met(c) // In a group there is room for everyone.
		}
	}
	return h
}

// mayHaveForgotten reports whether a group may have played before we crashed. We can
// believe that we were alone, if the seat could not be saved again.
func (h *hub) mayHaveForgotten() bool {
	p := h.party
	return p.Group() && p.comeback.possible && p.roster.Matches == 0
}

// hearHandover keeps the newest picture of the room.
func (h *hub) hearHandover(from *conn, handover *protocol.Handover) {
	from.handedOver = true
	if theirs := handover.Roster; h.mayHaveForgotten() && theirs != nil && theirs.Matches > 0 {
		h.takingOver = true
	}
	if theirs := handover.Roster; h.takingOver && theirs != nil {
		if h.firstHeardAt.IsZero() {
			h.firstHeardAt = h.party.now
		}
		if theirs.Revision > h.heardRevision && theirs.Evening != nil && theirs.Evening.Rules.Group() && h.party.checkRoster(theirs) == nil {
			h.takeOver(theirs)
		}
	}
}

// takeOver makes a roster the hub's own. Its members have a countdown in which to be heard from.
func (h *hub) takeOver(theirs *protocol.Roster) {
	p, r := h.party, &h.party.roster
	here := r.Members
	r.Roster, h.heardRevision = *theirs, theirs.Revision
	r.Members, r.Host = nil, p.self.Place
	for _, m := range theirs.Members {
		if m.Is(p.self) {
			m.Run, m.Line = p.self.Run, protocol.Line{}
		} else if m.Place == p.self.Place || m.Place >= p.room.Machines || h.gone[m.Identity] || !p.expect(m.Person) {
			continue
		} else if c := p.conns.to(m.Person); c.is(greeted) {
			m.Run = c.person.Run
		} else if c.link == noLink {
			c.expectAgain()
			c.mayReturn, c.timeout = true, max(c.timeout, minLinkWait)
		}
		m.Selection.Ready = false
		r.Members = append(r.Members, m)
	}
	for _, m := range append(here, protocol.Member{Person: p.self}) {
		if r.at(m.Place) == nil {
			r.join(m.Person)
		}
	}
	h.seated = r.Evening.Set
}

// hasTakenOver reports whether enough members have been heard.
func (h *hub) hasTakenOver() bool {
	p := h.party
	tired := !h.firstHeardAt.IsZero() && p.now.Sub(h.firstHeardAt) > handoverWait
	for _, m := range p.roster.Members {
		if c := p.conns.to(m.Person); c != nil && c.plays() && !c.handedOver && (!tired || m.Seat != protocol.NoSeat) {
			return false
		}
	}
	return h.heardRevision > 0 || !p.comeback.pending()
}

// awaitHub is a follower's wait for a hub that it has no link to, in a room that can get another.
func (f *follower) awaitHub() {
	p := f.party
	if p.hubConn() != nil {
		f.challengeAt, f.lastHub = time.Time{}, nil
		return
	}
	if f.challengeAt.IsZero() {
		f.challengeAt = p.now.Add(linkWait)
	}
	switch {
	case p.now.Sub(f.challengeAt) >= successionWait && f.lastHub != nil:
		p.EndAfterMatch(f.lastHub)
	case p.now.Sub(f.challengeAt) >= successionWait:
		p.EndAfterMatch(hostGone())
	case !p.now.Before(f.challengeAt) && p.now.Sub(f.challengedAt) >= time.Second:
		f.challengedAt = p.now
		p.conns.add(Output{Kind: Challenge})
	}
}

// meet asks the server for a link to each other guest whom we are to fight, and lets the rest go.
func (f *follower) meet() {
	p := f.party
	if p.refereed() || p.roster.Format == nil || p.comeback.pending() {
		return
	}
	var wanted [evening.MaxPeople]bool
	for _, m := range p.roster.Members {
		if m.Place < len(wanted) && m.Place != p.self.Place && m.Place != f.lostLink-1 {
			wanted[m.Place] = p.inMatchWith(m.Person) || p.roster.seated(m.Person) && p.roster.seated(p.self)
		}
	}
	for c := range p.conns.all {
		if c.role&asHub == 0 && c.link == noLink && !wanted[c.person.Place] && !p.inMatchWith(c.person) {
			p.conns.remove(c)
		}
	}
	if f.lostLink = 0; wanted == f.wanted && f.hasAsked {
		return
	}
	f.wanted, f.hasAsked = wanted, true
	var places []byte
	for place, is := range wanted {
		if is {
			places = append(places, byte(place))
		}
	}
	p.conns.add(Output{Kind: Meet, Data: places})
}

// inMatchWith reports whether we and another are in a match, or have only just ended one.
func (p *Party) inMatchWith(other protocol.Person) bool {
	recent := p.match != nil || p.now.Sub(p.endedAt) < afterSet
	return recent && p.last != nil && p.last.Seats.First(p.self) != protocol.NoSeat && p.last.Seats.First(other) != protocol.NoSeat
}
