package rollback

import "time"

const (
	// reportTicks is the time between reports of timing and checksum.
	reportTicks = 6
	// forwardAfter is how long a peer's inputs may fail to arrive before the
	// others are asked for them, beyond two of the rests that it may take.
	forwardAfter = 70 * time.Millisecond
)

// link is what a session knows of one other peer.
type link struct {
	epoch   uint16
	clock   linkClock
	cadence cadence

	heard  bool
	have   [maxPlayers]int // the last input frame of each slot that it holds
	roster roster

	turns      [maxPlayers]uint8 // the latest of its seating
	heardTurns bool

	heardAt time.Duration // its last packet
	fedAt   time.Duration // its last packet that left none of its inputs missing
	aliveAt time.Duration // the last sign of it, first or second hand

	agreed  int   // the last frame whose chain matched
	pending check // of a frame that is not confirmed here yet

	// A link has the epoch of whichever end came last. epochInDoubt means that the
	// two came at about the same time, so the peer may be using ours.
	epochInDoubt bool

	sinceReport int  // ticks
	owed        bool // though dropped, it is still sending and should be told
}

func (l *link) startClocks(now time.Duration) {
	l.heardAt, l.fedAt, l.aliveAt = now, now, now
	l.clock.stampAt = now - maxRoundTrip
	l.sinceReport = reportTicks
}

// holdsUpTo notes that the peer has confirmed a frame with the given seating.
func (l *link) holdsUpTo(frame int, seats *seating) {
	for slot := range l.have {
		l.have[slot] = max(frame, seats.joinedAt[slot]-1)
	}
}

// Receive takes a packet from the peer that plays slot from, which arrived at now. It
// does not keep data. The transport must vouch for the sender. A packet's effects on
// the state wait for the next Tick or Poll. The error, [ErrForeignPacket] or
// [ErrInvalidPacket], is for logs: the packet is ignored and the match goes on.
// A from that is not another player's slot gives ErrInvalidPacket.
func (s *Session[S, I]) Receive(now time.Duration, from int, data []byte) error {
	if err := s.Err(); err != nil {
		return err
	}
	if from < 0 || from >= s.players || s.local.has(from) {
		return ErrInvalidPacket
	}
	s.setTime(now)
	if s.following != nil {
		return s.hearSponsor(from, data)
	}
	if s.invited != 0 {
		if ours, err := s.hearGuest(from, data); ours {
			return err
		}
	}
	slot, from := from, s.seating.address(from)
	l, m := &s.links[from], &s.in
	err := m.decode(data, &s.line.log, from, s.line.confirmed, l.epoch)
	if err != nil && l.epochInDoubt && m.decode(data, &s.line.log, from, s.line.confirmed, s.epoch) == nil && m.turns[slot] == s.seating.turns[slot] {
		l.epoch, l.epochInDoubt, err = s.epoch, false, nil
	}
	if m.turns[slot] != s.seating.turns[slot] {
		return ErrForeignPacket // from an earlier or a later player of that seat
	}
	if err != nil {
		return err
	}
	if m.turns != s.seating.turns {
		s.reconcileTurns(from, &m.header)
	}
	if s.dropped.has(from) {
		l.owed = m.roster.dropped&s.local == 0
		return nil
	}
	if m.roster.dropped&s.local != 0 {
		s.expelledBy(from, &m.header)
		return nil
	}
	if !s.plausible(&m.header) {
		return ErrInvalidPacket
	}
	s.hear(from, m)
	return nil
}

// hear acts on a sound packet from a peer that is still in the match.
func (s *Session[S, I]) hear(from int, m *message[I]) {
	l, log, theirs := &s.links[from], &s.line.log, s.seating.peers[from]
	head, last := maxFrame, maxFrame
	for rest := theirs; rest != 0; rest = rest.rest() {
		head, last = min(head, m.have[rest.first()]), min(last, l.have[rest.first()])
	}
	if head > last && s.status == StatusPlaying {
		l.clock.sampleLag(s.now, s.line.frame-head, head-last)
	}
	l.heard, l.heardAt, l.aliveAt = true, s.now, s.now
	for slot, have := range m.have[:s.players] {
		l.have[slot] = max(l.have[slot], have)
	}
	if m.trailer {
		l.noteTurns(&m.turns)
	}
	s.readRoster(from, m.roster, &m.turns)

	// Another peer's word for a slot's inputs is taken only when asked for.
	trusted := theirs
	if m.blocks&^trusted != 0 {
		trusted |= s.wanted()
	}
	if m.trailer {
		s.takeOffers(m, trusted)
	}
	var moved slots
	for rest := m.blocks & trusted; rest != 0; rest = rest.rest() {
		if slot := rest.first(); s.takeInputs(slot, m.spans[slot], &m.inputs[slot]) {
			moved |= only(slot)
		}
	}
	fed := true
	for rest := theirs &^ moved; rest != 0; rest = rest.rest() {
		fed = fed && log.have[rest.first()] >= m.have[rest.first()]
	}
	if fed {
		l.fedAt = s.now
	}
	if m.flags&hasReport != 0 {
		l.clock.receive(s.now, m.timing, m.flags&hasEcho != 0)
		s.readCheck(from, m.check)
	}
}

// plausible rejects a packet that speaks of frames which cannot exist yet.
func (s *Session[S, I]) plausible(h *header) bool {
	for _, have := range h.have[:s.players] {
		if have > s.line.confirmed+maxFuture {
			return false
		}
	}
	if s.status == StatusResuming {
		return true
	}
	for rest := s.local; rest != 0; rest = rest.rest() {
		if mine := s.line.log.have[rest.first()]; h.have[rest.first()] > mine || h.check.frame > mine {
			return false
		}
	}
	return true
}

// takeOffers notes the offers whose inputs takeInputs is about to add.
func (s *Session[S, I]) takeOffers(m *message[I], trusted slots) {
	for r := (reader{rest: m.offers}); len(r.rest) > 0; {
		slot, o := m.nextOffer(&r)
		if next := s.line.log.have[slot] + 1; trusted.has(slot) && m.spans[slot].first <= next && next <= o.frame {
			s.noteOffer(slot, o)
		}
	}
}

// takeInputs adds the inputs that follow those held, and reports whether there were
// any. Those held already stand, whatever the packet says of them.
func (s *Session[S, I]) takeInputs(slot int, frames span, inputs *[maxBlock]I) bool {
	log := &s.line.log
	next := log.have[slot] + 1
	if next < frames.first || next > frames.last {
		return false
	}
	for _, input := range inputs[next-frames.first : frames.last-frames.first+1] {
		log.push(slot, input)
	}
	s.links[s.seating.address(slot)].aliveAt = s.now
	s.line.revise(slot, next, frames.last)
	return true
}

// flush makes this tick's packets.
func (s *Session[S, I]) flush(told news) []Packet {
	s.out.reset()
	if s.following != nil {
		s.answerSponsor()
		return s.out.packets
	}
	if s.status == StatusDropped {
		return s.out.packets
	}
	mine := roster{s.wanted(), s.dropped, s.line.log.closed, s.agreed}
	for rest := s.addresses &^ s.local; rest != 0; rest = rest.rest() {
		to := rest.first()
		l := &s.links[to]
		if s.dropped.has(to) && !l.owed {
			continue
		}
		l.owed = false
		l.sinceReport++
		if copies := s.copiesDue(l, told, mine); copies > 0 {
			s.compose(to, mine)
			s.out.repeat(copies)
		}
	}
	if s.invited != 0 {
		s.serveGuests()
	}
	return s.out.packets
}

// copiesDue returns how many times this tick's packet goes to a peer, which may be none.
func (s *Session[S, I]) copiesDue(l *link, told news, mine roster) int {
	switch s.status {
	case StatusPlaying:
	case StatusDone:
		return changeCopies // The caller may stop now, so that packet may be the last.
	default:
		return 1
	}
	if mine != l.cadence.lastSaid || mine.wanted|l.roster.wanted != 0 {
		told = max(told, waiting)
	}
	l.cadence.lastSaid = mine
	backoff := &l.clock.backoff
	if told == waiting && backoff.sparing() {
		told = noNews
	}
	told, due := l.cadence.due(told, l.clock.rest, backoff.spacing)
	if !due {
		return 0
	}
	copies := 1
	if told == changed && !backoff.sparing() {
		copies, l.cadence.owes = s.busy.copies(l.clock.early(s.tick))
	}
	return copies
}

// compose makes the packet for one peer. It holds every input that the peer lacks
// of ours and of the slots it asked for. If they outgrow it the oldest go first, and
// where a packet has room for few, more packets follow.
func (s *Session[S, I]) compose(to int, mine roster) {
	l, log, h := &s.links[to], &s.line.log, &s.header
	h.flags, h.roster, h.have, h.trailer, h.turns = 0, mine, log.have, s.dropIns, s.seating.turns
	if mine != (roster{}) {
		h.flags |= hasRoster
	}
	if l.sinceReport >= reportTicks || s.status != StatusPlaying {
		l.sinceReport = 0
		h.flags |= hasReport
		h.check = s.check()
		l.clock.askedRest = s.restToAsk(&l.clock)
		var echoed bool
		if h.timing, echoed = l.clock.report(s.now); echoed {
			h.flags |= hasEcho
		}
	}
	offered := s.local | l.roster.wanted
	overhead := maxHeader(s.players)
	if h.trailer {
		overhead += maxTrailer(s.players, offered.count())
	}
	room := log.layout.room(offered.count(), overhead)
	if s.dropped.has(to) {
		offered = 0
	}
	for sent := 0; ; {
		s.chooseBlocks(h, to, offered, sent, room)
		s.out.send(to, encode(s.out.begin(), h, log, &s.offers, s.address), l.epoch)
		if sent += room; sent >= minReach || h.flags&hasCuts == 0 {
			return
		}
		h.flags &= hasRoster
	}
}

// chooseBlocks picks up to room frames of each slot, after skipping some that the peer lacks.
func (s *Session[S, I]) chooseBlocks(h *header, to int, offered slots, skip, room int) {
	l, log := &s.links[to], &s.line.log
	// Where its packets do not reach us, the inputs that it has played and that were
	// forwarded still show how much it must hold.
	implied := 0
	if l.heard && !l.roster.wanted.has(to) && log.have[to] >= s.seating.joinedAt[to] {
		implied = log.have[to] - maxLead
	}
	h.blocks = 0
	for ; offered != 0; offered = offered.rest() {
		slot := offered.first()
		first := max(l.have[slot]+1, implied+1, log.oldest(slot)) + skip
		last := min(log.have[slot], first+room-1)
		if first > last {
			continue
		}
		h.blocks |= only(slot)
		h.spans[slot] = span{first, last}
		if last < log.have[slot] {
			h.flags |= hasCuts
		}
	}
}
