package party

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

const (
	// rosterEvery spaces out the rosters that nobody is waiting for, so that no
	// number of spectators or of picks in mid-match makes the hub flood the rest.
	rosterEvery = 500 * time.Millisecond
	// linkWait is longer than a link takes to open, or to fail. On a slow path it has
	// as long as the time-out, and the news of it linkSlack more.
	linkWait  = 20 * time.Second
	linkSlack = 5 * time.Second
	// maxIdle is how long a referee keeps a room that has no match.
	maxIdle = 15 * time.Minute
)

// hub is the side of the party that owns the roster: the host's, or a referee's.
type hub struct {
	party    *Party
	audience audience
	// revision counts the roster's changes. Those up to urgent go out at once.
	revision, urgent int
	locked           bool
	lockUnknown      bool // the server still has the lock that we left when we crashed
	closed           bool // no more links will come

	idleSince     time.Time
	unlinkedSince time.Time // zero unless all are here, and two have no link
}

func newHub(p *Party) *hub {
	h := &hub{party: p, audience: audience{party: p}, revision: 1, urgent: 1, idleSince: p.now, lockUnknown: p.comeback.possible}
	p.roster.Seats = cmp.Or(p.config.Seats, p.room.Machines)
	if p.role&asPlayer != 0 {
		p.roster.Format = p.config.Format
		p.roster.add(p.self, &p.selection)
	}
	return h
}

func (h *hub) changed(urgent bool) {
	h.revision++
	if urgent {
		h.urgent = h.revision
	}
}

func (h *hub) met(c *conn) error {
	p := h.party
	if c.person.Place == hostPlace && p.roster.Format == nil {
		if err := p.rules.CheckFormat(c.hello.Format, p.roster.Seats); err != nil {
			return unplayable(err)
		}
		p.roster.Format = c.hello.Format
	}
	h.changed(c.plays())
	if m := p.roster.find(c.person); m != nil {
		m.Person, m.Selection.Ready = c.person, false
		return nil
	}
	if !c.plays() {
		p.roster.add(c.person, nil)
		p.detailf("A spectator came")
		return nil
	}
	if c.person.Place == hostPlace {
		h.makeRoomFor(c.hello.Couch)
	}
	if c.hello.Couch.Players() > p.roster.freeSeats() {
		return p.tooMany(c)
	}
	p.roster.add(c.person, &protocol.Selection{After: p.roster.Matches, Couch: c.hello.Couch, Selecting: true})
	p.notify(Notice{Kind: PlayerCame, Text: p.who(c)})
	return nil
}

// makeRoomFor turns away the latest of any guests who reached a referee before their host.
func (h *hub) makeRoomFor(hosts protocol.Couch) {
	p := h.party
	for _, m := range slices.Backward(slices.Clone(p.roster.Members)) {
		if c := p.conns.to(m.Person); c != nil && c.plays() && hosts.Players() > p.roster.freeSeats() {
			p.dismiss(c, p.tooMany(c))
		}
	}
}

func (h *hub) lost(c *conn, why *failure.Failure) {
	p := h.party
	member, wasFull := c.known && p.roster.find(c.person) != nil, p.roster.Full
	if member {
		p.roster.remove(c.person.Place)
		p.roster.assignSeats()
		h.changed(c.plays())
	}
	switch {
	case !c.plays() && member:
		p.detailf("A spectator left")
		return
	case !c.plays(), why.Cause == failure.RoomFull && c.person.Place != hostPlace:
		p.detailf("Turned away: %v", why)
		return
	case member:
		p.roster.Full = false
		for other := range p.conns.all {
			if other.is(greeted) {
				other.send(p.now, &protocol.Departure{Person: c.person, Cause: why.Cause})
			}
		}
	}
	if h.closed || c.person.Place == hostPlace && member {
		p.EndAfterMatch(why)
	}
	p.playerWent(why, wasFull)
	if c.person.Place == hostPlace {
		p.EndAfterMatch(hostGone())
	}
}

func (h *hub) unlinked(why *failure.Failure) {
	switch p := h.party; {
	case p.role == asHub && why.Cause == failure.NoRoute:
	case p.role == asHub: // The last player has gone, or the server has.
		p.End(why)
	case why.Cause != failure.NoRoute:
		h.closed = true
		if !p.roster.Full || why.Cause == failure.SeatTaken {
			p.EndAfterMatch(why)
		}
	case p.roster.Full, p.match != nil, p.comeback.pending():
		// A player who cannot be reached may have crashed, and has a countdown.
	default:
		p.playerWent(why, false)
	}
}

func (h *hub) hear(from *conn, message protocol.Message) error {
	p := h.party
	if watching, ok := message.(*protocol.Watching); ok {
		from.watching = from.shown != nil && from.shown.start.Number == watching.Match
		return nil
	}
	selection, ok := message.(*protocol.Selection)
	member := p.roster.find(from.person)
	if !ok || member == nil {
		return errOutOfTurn
	}
	if err := p.checkPicks(selection.Picks); err != nil {
		return err
	}
	// One from before the latest match crossed with its start, which settled it.
	if selection.After >= p.roster.Matches && p.roster.choose(member, *selection) {
		h.changed(false)
	}
	return nil
}

// recover takes what a guest remembers, after the host's own game has started again.
func (h *hub) recover(theirs *protocol.Roster) {
	p := h.party
	p.roster.Matches = max(p.roster.Matches, theirs.Matches)
	for _, m := range theirs.Members {
		plays := m.Seat != protocol.NoSeat && p.roleAt(m.Place, false) == asPlayer
		fits := p.roster.at(m.Place) == nil && m.Players() <= p.roster.freeSeats()
		if plays && fits && p.checkPicks(m.Selection.Picks) == nil && p.expect(m.Person) {
			m.Selection.Ready = false
			p.roster.add(m.Person, &m.Selection)
		}
	}
	p.roster.Full = p.roster.Full || theirs.Full && h.enoughPlayers()
	h.changed(true)
}

func (h *hub) matchEnding(outcome Outcome) {
	h.audience.finish(outcome)
	h.idleSince = h.party.now
}

func (h *hub) update() {
	p := h.party
	h.updateMembers()
	// A host that could start alone first hears whether its guests are still in a match.
	unbriefed := h.dropIn() && p.comeback.pending() && !slices.ContainsFunc(p.conns.list, (*conn).briefed)
	if p.match == nil && !p.comeback.awaitsMatch(p) && !unbriefed {
		h.gather()
	}
	if playing := p.match != nil || p.comeback.pending() && p.comeback.playing; playing != p.roster.Playing {
		p.roster.Playing = playing
		h.changed(true)
	}
	if h.dropIn() {
		h.setLocked(p.roster.freeSeats() == 0)
	} else {
		h.setLocked(p.roster.Full || p.match != nil)
	}
	h.sendRosters()
	h.audience.update()
}

func (h *hub) setLocked(locked bool) {
	if locked == h.locked && (!h.lockUnknown || h.party.comeback.pending()) {
		return
	}
	h.locked, h.lockUnknown = locked, false
	if locked {
		h.party.conns.add(Output{Kind: Lock})
	} else {
		h.party.conns.add(Output{Kind: Unlock})
	}
}

// updateMembers copies our own selection, and each player's silence, into the roster.
func (h *hub) updateMembers() {
	p := h.party
	for m := range p.roster.players {
		c := p.conns.to(m.Person)
		if c == nil {
			p.refreshSelection()
			if p.roster.choose(m, p.selection) {
				h.changed(false)
			}
			continue
		}
		var since time.Time
		m.Silent, m.Timeout = 0, 0
		if p.away(c) {
			since, m.Silent, m.Timeout = c.heardAt, max(c.silence(p.now), 1), c.timeout
		}
		if !since.Equal(c.silentSince) {
			c.silentSince = since
			h.changed(true)
		}
	}
}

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
	if c := p.conns.to(later.Person); c != nil && p.now.Sub(h.unlinkedSince) > max(linkWait, p.config.Timeout+linkSlack) {
		cause := failure.Lost
		if earlier.Selection.NoRoute || later.Selection.NoRoute {
			cause = failure.NoRoute
		}
		p.dismiss(c, departed(p.who(c), cause))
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
		c := p.conns.to(m.Person)
		if c == nil {
			continue
		}
		if frames := c.hello.Frames; frames > 0 && (start.Limit == 0 || frames < start.Limit) {
			start.Limit = frames
		}
		if !p.refereed() {
			start.Delay = max(start.Delay, c.delay())
		}
	}
	start.Setup = p.rules.Setup(start.Format, picks, p.config.Random.Uint32())
	if err := p.begin(start, nil); err != nil {
		p.EndAfterMatch(failure.Of(errors.Join(errors.New("the match could not start"), err)))
		return
	}
	for _, person := range start.Seats.People {
		if c := p.conns.to(person); c != nil {
			c.send(p.now, start)
		}
	}
}

func (h *hub) sendRosters() {
	p := h.party
	if p.roster.Format == nil {
		return
	}
	for c := range p.conns.all {
		// A host that has come back hears what a guest remembers before it tells them anything.
		if c.revision == h.revision || !c.is(greeted) || c.state == measuring && p.comeback.pending() {
			continue
		}
		awaited := c.revision < h.urgent || c.plays() && p.match == nil
		if awaited || p.now.Sub(c.rosterAt) >= rosterEvery {
			c.revision, c.rosterAt = h.revision, p.now
			c.send(p.now, &p.roster.Roster)
		}
	}
}

// SetReplay tells a referee's room where its server keeps the latest match.
func (p *Party) SetReplay(path string) {
	if h, ok := p.side.(*hub); ok && path != p.roster.Replay {
		p.roster.Replay = path
		h.changed(true)
	}
}
