package party

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/rollback"
)

// Window is how many frames a peer guesses before it stalls, unless its Config says.
// docs/performance.md shows what a player sees with others.
const Window = 32

// mesh drives a match in which every player is linked to every other.
type mesh[S any, I comparable] struct {
	base[S, I]
	*rollback.Session[S, I]
	peers   [protocol.MaxSeats]peer // by first seat
	vacated [protocol.MaxSeats]bool // seen empty since anyone was last in it
	epoch   uint16
	joining bool // we are dropping in
	history *history.History[S, I]
	dispute *dispute[S, I] // nil unless there has been a desync

	readyAt  time.Time // our first tick
	running  bool      // the first frame is due
	polledAt time.Time // the session's last tick or poll
	endingAt time.Time // when the last frame was confirmed
	// doneElsewhere says that another player has seen everyone agree on that frame, or has given up waiting for it.
	doneElsewhere bool
}

// peer is another machine of a mesh.
type peer struct {
	in        bool         // it is still in the match
	arriving  bool         // it is dropping in, and the match does not wait for it yet
	run       protocol.Run // that has it now
	droppedUs bool         // it has said that it goes on without us
	heard     bool         // a packet of that run has come
	returned  bool         // and that is not the run that began the match
	route     routes.Route
	refused   bool // the log has said that it sent a bad packet
	slow      bool // and that its link is too slow
}

// meshOf returns a mesh that still lacks its session, and most of that session's configuration.
func meshOf[S any, I comparable](b base[S, I], epoch uint16) (*mesh[S, I], rollback.SessionConfig[S, I]) {
	p := b.party
	m := &mesh[S, I]{base: b, epoch: epoch}
	m.local = newLocalInputs[I](b.slotsOf(p.self))
	delay := b.start.Delay
	for _, person := range b.start.Seats.People {
		// The host has not measured the links between its guests.
		if c := p.conns.to(person); c != nil {
			delay = max(delay, c.delay())
		}
	}
	return m, rollback.SessionConfig[S, I]{
		Players: b.slots(), Peers: b.machines(), Local: b.seat(), Epoch: epoch, Delay: b.delay(delay), DroppedInput: b.opening.DroppedInput,
		FrameTime: p.config.FrameTime, Timeout: p.config.Timeout, OnConfirm: m.confirmed, OnTick: m.traced,
		Window: cmp.Or(p.config.Window, Window), Ease: true, Amend: b.opening.Amend,
	}
}

func (m *mesh[S, I]) openSession(state *S, config rollback.SessionConfig[S, I]) (err error) {
	m.history = history.New(m.game, config.Players, config.Start.Frame, state)
	m.Session, err = rollback.NewSession(m.game, state, config)
	if err == nil && m.start.Limit > 0 {
		m.EndAt(m.start.Limit)
	}
	return err
}

func newMesh[S any, I comparable](b base[S, I], past *past) (driver, error) {
	p, epoch := b.party, b.start.Epoch()
	if past != nil {
		epoch = p.self.Run.Epoch()
	}
	m, config := meshOf(b, epoch)
	for seat, person := range b.start.Seats.People {
		switch {
		case seat == b.seat() || past != nil && !past.present[seat]:
		case slices.Contains(p.lastToLeave, person) && seat != leadSeat && p.conns.to(person) == nil:
			m.peers[seat] = peer{in: true, run: person.Run} // until the lead gives up on them
		case p.expect(person):
			m.peers[seat] = peer{in: true, run: person.Run, route: m.connOf(seat).route}
		}
	}
	state := b.opening.State
	if past != nil {
		var err error
		if state, config.Start, err = m.checkPast(past); err != nil {
			return nil, err
		}
		m.running, config.Resume = true, true
	}
	if err := m.openSession(state, config); err != nil {
		return nil, err
	}
	b.game.Begin(m, b.opening.State)
	for seat := range b.start.Seats.People {
		if seat != b.seat() && !m.peers[seat].in {
			m.Drop(seat)
		}
	}
	if past == nil {
		p.progressf("Match %d begins, with an input delay of %d", b.start.Number, config.Delay)
	} else {
		m.rejoin(past)
	}
	return m, nil
}

// others yields each other seat that is still in the match, with its connection.
func (m *mesh[S, I]) others(yield func(int, *conn) bool) {
	for seat := range m.start.Seats {
		if !m.peers[seat].in {
			continue
		}
		if c := m.connOf(seat); c != nil && !yield(seat, c) {
			return
		}
	}
}

func (m *mesh[S, I]) countOthers() (n int) {
	for range m.others {
		n++
	}
	return n
}

// seatIn returns the seat of a connection's player, if they are still in the match.
func (m *mesh[S, I]) seatIn(c *conn) (seat int, in bool) {
	seat = m.start.Seats.First(c.person)
	return seat, seat != protocol.NoSeat && m.peers[seat].in
}

func (m *mesh[S, I]) confirmed(frame rollback.Confirmed[S, I]) {
	m.history.Add(frame)
	if m.game.Confirm(frame) || frame.Frame == m.start.Limit {
		m.EndAt(frame.Frame)
		m.endingAt = m.party.now
	}
	m.pickDelayAgain(frame.State, m, m.SetDelay)
}

func (m *mesh[S, I]) traced(tick rollback.Trace) {
	m.history.Trace(tick)
	m.game.Trace(tick)
}

// patience bounds how long a player who is not silent can hold the match up. It
// leaves time for one who crashed to start again and load.
func (m *mesh[S, I]) patience() time.Duration { return 2 * m.party.config.Timeout }

func (m *mesh[S, I]) receive(from *conn, packet []byte, waited time.Duration) {
	seat, in := m.seatIn(from)
	if !in && !m.isArriving(seat) {
		return
	}
	switch peer, err := &m.peers[seat], m.Receive(m.clock()-waited, seat, packet); {
	case err == nil:
		peer.heard, from.heardAt = true, m.party.now
	case errors.Is(err, rollback.ErrInvalidPacket) && !peer.refused:
		peer.refused = true
		m.party.progressf("Ignoring bad packets from %s", m.party.who(from))
	}
}

func (m *mesh[S, I]) send(packets []rollback.Packet) {
	m.polledAt = m.party.now
	for _, packet := range packets {
		if c := m.connOf(packet.To); c != nil {
			c.sendPacket(m.party.now, packet.Data)
		}
	}
}

func (m *mesh[S, I]) tick() (taken bool) {
	status := m.Status()
	if m.dispute != nil || status == rollback.StatusEnding || status.Stopped() {
		return false
	}
	if m.readyAt.IsZero() {
		m.readyAt = m.party.now
	}
	m.running = m.running || m.due()
	if m.running && (status == rollback.StatusPlaying || status == rollback.StatusJoining) {
		packets, each := m.TickAll(m.clock(), m.inputs(m.State()))
		taken = m.local.took(each)
		m.send(packets)
	} else {
		m.send(m.Poll(m.clock()))
	}
	if m.Session.Stats().Waiting > m.patience() {
		m.giveUpWaiting()
	}
	return taken
}

// due starts the players together, whenever each got the host's word and had its
// screen ready. Each sends packets from its first tick, and starts when the last
// of those first packets should have arrived.
func (m *mesh[S, I]) due() bool {
	for seat, c := range m.others {
		if rtt, _ := c.roundTrip(); !m.peers[seat].heard || m.party.now.Sub(m.readyAt) < rtt/2 {
			return false
		}
	}
	return true
}

// giveUpWaiting deals with a player who holds the match up. Silence would have
// been noticed by now.
func (m *mesh[S, I]) giveUpWaiting() {
	p, alone := m.party, m.countOthers() == 1
	for seat, c := range m.others {
		if alone || !m.peers[seat].heard {
			p.dismiss(c, departed(p.who(c), failure.Stalled))
			return
		}
	}
	if m.Session.Stats().Waiting > m.patience()+comebackSlack {
		m.dropOut(departed("one of the other players", failure.Stalled))
	}
}

// update also keeps the others informed after the last frame, when a screen may no longer tick.
func (m *mesh[S, I]) update() {
	p := m.party
	if m.dispute == nil && m.Status() == rollback.StatusEnding && p.now.Sub(m.polledAt) >= p.config.FrameTime {
		m.send(m.Poll(m.clock()))
	}
	switch status := m.Status(); {
	case m.joining:
		m.updateJoining()
	case m.dispute != nil || status == rollback.StatusDesynced:
		m.settleDispute()
	case status == rollback.StatusDropped:
		m.dropOut(droppedByOthers())
	case status == rollback.StatusDone, status == rollback.StatusEnding && (m.doneElsewhere || p.now.Sub(m.endingAt) > m.patience()):
		for _, c := range m.others {
			c.send(p.now, &protocol.Done{Match: m.start.Number})
		}
		m.stop(nil)
	case m.doneElsewhere: // We came back, and too late.
		m.stop(MatchOver())
	default:
		for seat, c := range m.others {
			if m.peers[seat].droppedUs && (status == rollback.StatusEnding || p.away(c)) {
				// Their match may be over, so that no packet will ever say so.
				m.dropOut(droppedByOthers())
				return
			}
			m.follow(seat, c)
		}
		m.dropUnlinked()
		if m.stranded() {
			m.stop(failure.New(failure.Missing, "", "none of the other players is in the match any more"))
		} else if m.start.DropIn {
			m.updateSeats()
		}
	}
}

// dropOut ends the party with the match, unless it is a group.
func (m *mesh[S, I]) dropOut(why *failure.Failure) {
	if m.party.Group() {
		m.stop(why)
	} else {
		m.party.End(why)
	}
}

func droppedByOthers() *failure.Failure {
	return failure.New(failure.Dropped, "", "the other players lost touch with you, and went on")
}

// follow keeps a connection in step with what the session knows of its seat.
func (m *mesh[S, I]) follow(seat int, c *conn) {
	peer, link := &m.peers[seat], m.PeerStats(seat)
	peer.route = c.route
	if link.Slow && !peer.slow {
		peer.slow = true
		m.party.progressf("The link to %s is too slow for the match, so fewer packets are being sent", m.party.who(c))
	}
	// A queue that grows fast would outrun the window before the link is called slow.
	// The round trip of one who is away is an old one.
	if queue := link.RTT - c.best; !m.party.away(c) && (link.Slow && queue > crowding || queue > 5*crowding/2) {
		m.party.slowAt = m.party.now
	}
	switch {
	case link.Dropped:
		// Another player has given up on them. Our own link, or the hub, will say why.
		m.drop(seat)
		c.byPackets = false
	case c.is(greeted) && c.person.Run != peer.run:
		m.readmit(seat, c)
	case !m.readyAt.IsZero() && c.is(greeted|forwarded) && (peer.heard || !peer.returned):
		c.byPackets = true
		// The session also hears of them through the others.
		if aliveAt := m.polledAt.Add(-link.SilentFor); aliveAt.After(c.heardAt) {
			c.heardAt = aliveAt
		}
	}
}

func (m *mesh[S, I]) canForward(c *conn) bool {
	_, in := m.seatIn(c)
	return in && m.dispute == nil && m.countOthers() > 1
}

func (m *mesh[S, I]) lose(c *conn, why *failure.Failure) {
	switch seat, in := m.seatIn(c); {
	case m.joining && c.role&asHub != 0:
		m.stop(why)
	case m.isArriving(seat):
		m.turnAway(seat)
	case in && seat != leadSeat && m.leadIsIn():
		// Only the lead gives up on another, or two could each drop the other. It passes on their inputs.
	case in && seat == leadSeat && m.fellSilentTogether(c):
		// It is our own line that failed. Once it was back, the others would follow us in dropping the lead.
		m.stop(why)
	case in:
		m.drop(seat)
		m.dropUnlinked()
		if m.stranded() {
			m.stop(why)
		}
	}
}

// fellSilentTogether reports whether there are others, and all have been silent for about as long as one who is lost.
func (m *mesh[S, I]) fellSilentTogether(lost *conn) bool {
	p := m.party
	for _, c := range m.others {
		if c.silence(p.now) < lost.silence(p.now)*3/4 {
			return false
		}
	}
	return m.countOthers() > 0 && p.away(lost)
}

// stranded reports whether too few are left. Only a host goes on alone, since nobody
// could drop in on anyone else.
func (m *mesh[S, I]) stranded() bool {
	return m.countOthers() == 0 && (!m.start.DropIn || m.party.role&asHub == 0)
}

// leadSeat is the host's, except in a group.
const leadSeat = 0

// leadIsIn reports whether another player has that seat, and is still in the match.
func (m *mesh[S, I]) leadIsIn() bool { return m.peers[leadSeat].in && m.connOf(leadSeat) != nil }

// dropUnlinked drops the players whose inputs came through the lead, once they no longer can.
func (m *mesh[S, I]) dropUnlinked() {
	for seat := range m.start.Seats {
		if m.peers[seat].in && m.connOf(seat) == nil && (m.PeerStats(seat).Dropped || !m.leadIsIn()) {
			m.drop(seat)
		}
	}
}

// drop goes on without a seat, and tells its player too if they can still hear.
func (m *mesh[S, I]) drop(seat int) {
	for _, c := range m.others {
		c.send(m.party.now, &protocol.Gone{Match: m.start.Number, Seat: seat})
	}
	m.peers[seat].in = false
	m.Drop(seat)
}

func (m *mesh[S, I]) hear(from *conn, message protocol.Message) error {
	if _, ok := message.(*protocol.Feed); ok {
		return nil // of the match that we watched before this one
	}
	if seating, ok := message.(*protocol.Seating); ok {
		return m.hearSeating(seating)
	}
	seat, in := m.seatIn(from)
	if gone, ok := message.(*protocol.Gone); ok && m.isArriving(seat) && *gone == (protocol.Gone{Match: m.start.Number, Seat: seat}) {
		m.turnAway(seat)
	}
	if !in {
		return nil
	}
	if done, ok := message.(*protocol.Done); ok {
		m.doneElsewhere = m.doneElsewhere || done.Match == m.start.Number
		return nil
	}
	gone, ok := message.(*protocol.Gone)
	if !ok {
		return m.hearEvidence(seat, from, message)
	}
	// Of anyone else's going, the session hears for itself.
	switch who := m.party.who(from); {
	case gone.Match != m.start.Number:
	case gone.Seat == seat:
		from.byPackets = false
		m.lose(from, failure.New(failure.Lost, who, "%s came back too late", who))
	case gone.Seat == m.seat():
		m.peers[seat].droppedUs = true
	}
	return nil
}

func (m *mesh[S, I]) stop(why *failure.Failure) {
	var outcome Outcome
	switch status := m.Status(); {
	case m.dispute != nil || status == rollback.StatusDesynced:
		outcome.Desync = m.evidence()
	case status != rollback.StatusEnding && status != rollback.StatusDone:
		outcome.Failure = why
	case status == rollback.StatusEnding && len(m.machines()) > 2 && !m.doneElsewhere:
		// The others may have played the last frames without us, to another result.
		outcome.Failure = cmp.Or(why, cutShort())
	}
	m.end(outcome, m.ConfirmedFrame())
}

// Stats makes the mesh a Live.
func (m *mesh[S, I]) Stats() Stats {
	s := Stats{Stats: m.Session.Stats(), Ahead: m.Frame() - m.ConfirmedFrame()}
	s.Silence.Remaining = m.party.config.Timeout
	for seat := range m.start.Seats.People {
		link, c := m.PeerStats(seat), m.connOf(seat)
		if c != nil && link.RTT == 0 {
			link.RTT, link.Jitter = c.roundTrip()
		}
		if m.peers[seat].in || m.countOthers() == 0 {
			s.RTT, s.Jitter, s.Route = max(s.RTT, link.RTT), max(s.Jitter, link.Jitter), max(s.Route, m.peers[seat].route)
			s.Slow = s.Slow || link.Slow && !link.Dropped
		}
		if !m.peers[seat].in || c == nil {
			continue
		}
		if countdown := m.party.countdownOf(c); countdown.Silent > s.Silence.Silent {
			s.Silence = countdown
		}
	}
	return s
}

func (m *mesh[S, I]) feed() feed { return liveFeed[S]{m.Session, m.game.Encode, m.epoch} }
