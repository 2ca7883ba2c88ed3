package party

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

const (
	// rosterEvery spaces out the rosters that nobody is waiting for, so that no
	// number of spectators or of picks in mid-match makes the hub flood the rest.
	rosterEvery = 500 * time.Millisecond
	// In a match, watchers get those one at a time and rosterGap apart, since all at
	// once would hold up the players' packets on a narrow line.
	rosterGap = 250 * time.Millisecond
	// linesEvery is how often a group is told anew how good each member's line is.
	linesEvery = 3 * time.Second
)

// hub is the side of the party that owns the roster: the host's, or a referee's.
type hub struct {
	party *Party
	// revision counts the roster's changes. Those up to urgent go out at once.
	revision, urgent int
	locked           bool
	lockUnknown      bool // the server still has the lock that we left when we crashed
	closed           bool // no more links will come

	idleSince     time.Time
	unlinkedSince time.Time // zero unless all are here, and two have no link
	linesAt       time.Time
	nextRosterAt  time.Time // for a watcher

	// For sets.go:
	attended    int // the revision, when the evening was last told who is here
	eveningSent int
	seated      *evening.Set // whose players have the seats
	nextSetAt   time.Time
	turnSince   time.Time

	// For succession.go:
	takingOver    bool
	heardRevision int
	firstHeardAt  time.Time
	gone          map[protocol.Identity]bool // since it began to take over
}

func newHub(p *Party) *hub {
	h := &hub{party: p, revision: 1, urgent: 1, idleSince: p.now, lockUnknown: p.comeback.possible}
	p.roster.Seats = cmp.Or(p.config.Seats, p.room.Machines)
	if p.Group() {
		p.roster.Seats, h.takingOver = cmp.Or(p.config.House.Seats, 2), p.comeback.pending()
	}
	if p.role&asPlayer != 0 {
		p.roster.Format, p.roster.Host = p.config.Format, p.self.Place
		h.letIn(p.self, p.selection)
	}
	return h
}

// letIn gives a player seats or, in a group, a place in the queue.
func (h *hub) letIn(person protocol.Person, selection protocol.Selection) {
	if r := &h.party.roster; h.party.Group() {
		r.join(person)
	} else {
		r.add(person, &selection)
	}
}

func (h *hub) tellAll(m protocol.Message) {
	for c := range h.party.conns.all {
		if c.is(greeted) {
			c.send(h.party.now, m)
		}
	}
}

func (h *hub) changed(urgent bool) {
	h.revision++
	h.party.roster.Revision++
	if urgent {
		h.urgent = h.revision
	}
}

func (h *hub) met(c *conn) error {
	p := h.party
	if c.person.Place == hostPlace && p.roster.Format == nil && p.refereed() {
		if c.hello.Format == nil { // A guest has the place that the host left.
			return hostGone()
		}
		if err := h.takeFormat(&c.hello); err != nil {
			return unplayable(err)
		}
	}
	h.changed(c.plays())
	if m := p.roster.find(c.person); m != nil {
		m.Run, m.Selection.Ready = c.person.Run, false
		if !p.Group() {
			m.Name = c.person.Name
		}
		c.person.Name = m.Name
		return nil
	}
	if !c.plays() {
		p.roster.add(c.person, nil)
		p.detailf("A spectator came")
		return nil
	}
	if c.person.Place == hostPlace && !p.Group() {
		h.makeRoomFor(c.hello.Couch)
	}
	if p.Group() && c.hello.Couch > 0 || !p.Group() && c.hello.Couch.Players() > p.roster.freeSeats() {
		return p.tooMany(c)
	}
	h.letIn(c.person, protocol.Selection{After: p.roster.Matches, Couch: c.hello.Couch, Selecting: true})
	c.person.Name = p.roster.find(c.person).Name
	p.notify(Notice{Kind: PlayerCame, Text: p.who(c)})
	return nil
}

// takeFormat is how a referee learns what its room plays.
func (h *hub) takeFormat(hosts *protocol.Hello) error {
	p := h.party
	if hosts.House.Group() != p.Group() {
		return errors.New("it does not suit the room")
	}
	if p.Group() {
		p.roster.Seats = hosts.House.Seats
	}
	if err := p.rules.CheckFormat(hosts.Format, p.roster.Seats); err != nil {
		return err
	}
	p.roster.Format = hosts.Format
	p.roster.Evening.SetRules(hosts.House)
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
	member, seated, wasFull := c.known && p.roster.find(c.person) != nil, p.roster.seated(c.person), p.roster.Full
	if member {
		p.roster.remove(c.person.Place)
		h.changed(c.plays())
	}
	if member && !p.Group() {
		p.roster.assignSeats()
	}
	if h.takingOver && c.known {
		if h.gone == nil {
			h.gone = map[protocol.Identity]bool{}
		}
		h.gone[c.person.Identity] = true
	}
	switch {
	case !c.plays() && member:
		p.detailf("A spectator left")
		return
	case !c.plays(), why.Cause == failure.RoomFull && (c.person.Place != hostPlace || p.roster.Format != nil && p.Group()):
		p.detailf("Turned away: %v", why)
		return
	case member:
		p.roster.Full = p.roster.Full && !seated
		h.tellAll(&protocol.Departure{Person: c.person, Cause: why.Cause})
	}
	if p.Group() && p.roster.Format != nil {
		p.tell(why)
		return
	}
	if h.closed || c.person.Place == hostPlace && member {
		p.EndAfterMatch(why)
	}
	if member && why.Cause == failure.Left && p.Alone() && !p.comeback.playing {
		p.finishComeback() // They were found, and know of nobody else.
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
	case p.room.Passes && why.Cause == failure.SeatLost: // The others have another hub.
		p.End(droppedByOthers())
	case p.Group() && why.Cause == failure.NoRoute:
		p.detailf("%v", why)
	case why.Cause != failure.NoRoute:
		h.closed = true
		if !p.roster.Full || p.Group() || why.Cause == failure.SeatTaken {
			p.EndAfterMatch(why)
		}
	case p.roster.Full, p.match != nil, p.comeback.pending():
		// A player who cannot be reached may have crashed, and has a countdown.
	default:
		p.playerWent(why, false)
	}
}

func (h *hub) hear(from *conn, message protocol.Message) error {
	switch m := message.(type) {
	case *protocol.Selection:
		return h.hearSelection(from, m)
	case *protocol.Watching:
		from.watching = from.shown != nil && from.shown.start.Number == m.Match
	case *protocol.Talk:
		h.hearTalk(from, m)
	case *protocol.Handover:
		h.hearHandover(from, m)
	case *protocol.Order:
		if from.person.Place == h.party.roster.Host {
			h.order(m)
		}
	default:
		return errOutOfTurn
	}
	return nil
}

func (h *hub) hearSelection(from *conn, selection *protocol.Selection) error {
	p := h.party
	member := p.roster.find(from.person)
	if member == nil {
		return errOutOfTurn
	}
	if err := p.checkPicks(selection.Picks); err != nil {
		return err
	}
	next := *selection
	// One from before the latest match crossed with its start, which settled all but this.
	if next.After < p.roster.Matches && member.Seat != protocol.NoSeat {
		next = member.Selection
		next.Out = selection.Out
	}
	h.choose(member, next)
	return nil
}

func (h *hub) choose(m *protocol.Member, selection protocol.Selection) {
	if selection.Out = selection.Out && h.party.Group(); h.party.roster.choose(m, selection) {
		h.changed(false)
	}
}

// recover takes what a guest remembers, after the host's own game has started again.
func (h *hub) recover(theirs *protocol.Roster) {
	p := h.party
	p.roster.Matches = max(p.roster.Matches, theirs.Matches)
	if e := theirs.Evening; e != nil && !e.Rules.Group() && theirs.Revision > h.heardRevision && p.checkRoster(theirs) == nil {
		p.roster.Format, p.roster.Evening, h.heardRevision = theirs.Format, e, theirs.Revision
		p.roster.Revision = max(p.roster.Revision, theirs.Revision)
	}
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

func (h *hub) update() {
	p := h.party
	if h.takingOver = h.takingOver && !h.hasTakenOver(); h.takingOver {
		return
	}
	if p.roster.Format == nil && !p.refereed() { // We were made the hub of a room that nobody remembers.
		p.EndAfterMatch(hostGone())
		return
	}
	h.keepHost()
	h.updateMembers()
	if p.roster.Format != nil {
		h.updateEvening()
	}
	// A host that could start alone first hears whether its guests are still in a match.
	unbriefed := h.dropIn() && p.comeback.pending() && !slices.ContainsFunc(p.conns.list, (*conn).briefed)
	if !h.playing() && !p.comeback.awaitsMatch(p) && !unbriefed {
		h.gather()
	}
	if p.Group() && !p.comeback.awaitsMatch(p) && !p.awaitedInGroup() {
		p.finishComeback()
	}
	if playing := h.playing() || !p.Group() && p.comeback.pending() && p.comeback.playing; playing != p.roster.Playing {
		p.roster.Playing, h.idleSince = playing, p.now
		h.changed(true)
	}
	switch {
	case p.Group():
		h.setLocked(p.roster.Locked)
		h.keepSource()
	case h.dropIn():
		h.setLocked(p.roster.freeSeats() == 0)
	default:
		h.setLocked(p.roster.Full || p.match != nil)
	}
	h.sendRosters()
}

// playing reports whether a match is under way, which in a group may be without us.
func (h *hub) playing() bool { return h.party.fighting() || h.party.Group() && h.unscored() }

// keepSource has one player who is answering feed us the match that we are not in.
func (h *hub) keepSource() {
	r := &h.party.roster
	answering := func(m *protocol.Member) bool { return m != nil && m.Seat != protocol.NoSeat && m.Silent == 0 }
	for m := range r.players {
		if r.Playing && !answering(r.at(r.Source)) && answering(m) {
			r.Source = m.Place
			h.changed(true)
		}
	}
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

// updateMembers copies our own selection, and each player's silence and line, into the roster.
func (h *hub) updateMembers() {
	p := h.party
	if us := p.roster.find(p.self); us != nil {
		h.choose(us, p.ourSelection())
	}
	if p.Group() && !h.playing() && p.now.Sub(h.linesAt) >= linesEvery {
		h.linesAt = p.now
		h.updateLines()
	}
	for m := range p.roster.players {
		c := p.conns.to(m.Person)
		if c == nil {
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

// updateLines passes over changes that nobody would feel.
func (h *hub) updateLines() {
	const felt = 5 * time.Millisecond
	for c := range h.party.conns.all {
		m, line := h.party.roster.find(c.person), c.line()
		if m != nil && c.plays() && c.state == ready && (m.Line == protocol.Line{} || line.Route != m.Line.Route || (line.RTT-m.Line.RTT).Abs()+(line.Jitter-m.Line.Jitter).Abs() > felt) {
			m.Line = line
			h.changed(false)
		}
	}
}

func (h *hub) sendRosters() {
	p := h.party
	if p.roster.Format == nil {
		return
	}
	var stalest *conn
	for c := range p.conns.all {
		// A host that has come back hears what a guest remembers before it tells them anything.
		if c.revision == h.revision || !c.is(greeted) || c.state == measuring && (p.comeback.pending() || h.mayHaveForgotten()) {
			continue
		}
		switch awaited := c.revision < h.urgent || !c.idle && !h.playing(); {
		case !awaited && p.now.Sub(c.rosterAt) < rosterEvery:
		case awaited || !c.idle || !h.playing():
			h.sendRoster(c)
		case stalest == nil || c.rosterAt.Before(stalest.rosterAt):
			stalest = c
		}
	}
	if stalest != nil && !p.now.Before(h.nextRosterAt) {
		h.nextRosterAt = p.now.Add(rosterGap)
		h.sendRoster(stalest)
	}
}

func (h *hub) sendRoster(c *conn) {
	c.revision, c.rosterAt = h.revision, h.party.now
	c.send(h.party.now, h.rosterFor(c))
}

// rosterFor leaves out what a member has already, or may not see.
func (h *hub) rosterFor(c *conn) *protocol.Roster {
	roster := h.party.roster.Roster
	if roster.Evening.Rules.Blind {
		roster.Members = slices.Clone(roster.Members)
		for i := range roster.Members {
			roster.Members[i].Selection.Picks = 0
		}
	}
	if c.evening == roster.Evening.Revision && c.eveningOf == roster.Evening {
		roster.Evening = nil
	} else {
		c.evening, c.eveningOf = roster.Evening.Revision, roster.Evening
	}
	return &roster
}

// SetReplay tells a referee's room where its server keeps the latest match.
func (p *Party) SetReplay(path string) {
	if h, ok := p.side.(*hub); ok && path != p.roster.Replay {
		p.roster.Replay = path
		h.changed(true)
	}
}
