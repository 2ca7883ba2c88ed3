package party

import (
	"cmp"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file is how a hub gets from one match to the next.

const (
	// linkWait is longer than a link takes to open, or to fail. On a slow path it has
	// as long as the time-out, and the news of it linkSlack more.
	linkWait  = 20 * time.Second
	linkSlack = 5 * time.Second
	// minLinkWait is time enough for one that does open.
	minLinkWait = 10 * time.Second
	// maxIdle is how long a referee keeps a room that has no match.
	maxIdle = 15 * time.Minute
)

func (h *hub) dropIn() bool { return h.party.config.MinPlayers > 0 }

func (h *hub) enoughPlayers() bool {
	r := &h.party.roster
	return r.Seats-r.freeSeats() >= cmp.Or(h.party.config.MinPlayers, r.Seats)
}

// allHere reports whether there are enough players, each measured and answering.
func (h *hub) allHere() bool {
	p := h.party
	for m := range p.roster.players {
		if c := p.conns.to(m.Person); c != nil && (c.state != ready || m.Silent > 0) {
			return false
		}
	}
	return h.enoughPlayers()
}

// gather fills the room, and starts a match when everyone is ready.
func (h *hub) gather() {
	p := h.party
	if p.role == asHub {
		h.closeIfUnused()
	}
	if p.roster.Full && !h.enoughPlayers() { // A couch has shrunk.
		p.roster.Full = false
		h.changed(true)
	}
	if !h.allHere() {
		h.unlinkedSince = time.Time{}
		return
	}
	if earlier, later := p.roster.unlinked(); later != nil && !p.refereed() {
		h.awaitLink(earlier, later)
		return
	}
	h.unlinkedSince = time.Time{}
	if !p.roster.Full {
		p.roster.Full = true
		h.changed(true)
	}
	p.finishComeback()
	if p.ending == nil && p.roster.everyoneReady() {
		h.startMatch()
	}
}

// closeIfUnused keeps a room from holding a referee for nothing.
func (h *hub) closeIfUnused() {
	switch p, idle := h.party, h.party.now.Sub(h.idleSince); {
	case idle > maxIdle:
		p.EndAfterMatch(roomIdle())
	case p.roster.Format == nil && idle > linkWait+p.config.Timeout:
		p.EndAfterMatch(hostGone())
	}
}

// awaitLink turns a guest away if their link to another does not come, or come back.
func (h *hub) awaitLink(earlier, later *protocol.Member) {
	p := h.party
	if h.unlinkedSince.IsZero() {
		h.unlinkedSince = p.now
	}
	switch c := p.conns.to(later.Person); {
	case p.now.Sub(h.unlinkedSince) <= max(linkWait, p.config.Timeout+linkSlack):
	case p.Group():
		h.unlinkedSince = time.Time{}
		h.skip(later, true)
	case c == nil:
	case earlier.Selection.NoRoute || later.Selection.NoRoute:
		p.dismiss(c, departed(p.who(c), failure.NoRoute))
	default:
		p.dismiss(c, departed(p.who(c), failure.Lost))
	}
}

func (h *hub) startMatch() {
	p := h.party
	start := &protocol.Start{Number: p.roster.Matches + 1, Format: p.roster.Format, Limit: p.config.Frames, DropIn: h.dropIn()}
	start.Seats = make(protocol.Seats, p.roster.Seats)
	picks := make([]uint16, p.roster.Seats)
	for m := range p.roster.players {
		for local := range m.Players() {
			start.Seats[m.Seat+local], picks[m.Seat+local] = m.Person, m.Selection.Picks.Of(local)
		}
		m.Selection.After, m.Selection.Ready, m.Selection.Selecting = start.Number, false, false
		m.Selection.Fighting, m.Selection.Verdict = true, protocol.Verdict{}
		c := p.conns.to(m.Person)
		if c == nil {
			continue
		}
		if frames := c.hello.Frames; frames > 0 && (start.Limit == 0 || frames < start.Limit) {
			start.Limit = frames
		}
		if !p.refereed() && p.roster.seated(p.self) {
			start.Delay = max(start.Delay, c.delay())
		}
	}
	start.Setup = p.rules.Setup(start.Format, picks, p.config.Random.Uint32())
	if p.refereed() || p.roster.seated(p.self) {
		if err := p.begin(start, nil); err != nil {
			p.EndAfterMatch(failure.New(failure.Other, "", "the match could not start: %w", err))
			return
		}
	}
	p.roster.Matches = start.Number
	if !h.dropIn() {
		p.roster.Evening.Begin(start.Number, h.entrants())
	}
	for _, person := range start.Seats.People {
		if c := p.conns.to(person); c != nil {
			c.send(p.now, start)
		}
	}
}
