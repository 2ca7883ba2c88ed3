package rollback

import (
	"math/bits"
	"time"
)

const (
	// changeCopies is how many times a packet with a new input is sent. Only
	// such a packet can cause a rollback, and the first copy to arrive decides
	// how deep it is.
	changeCopies = 3
	// reportTicks is the time between reports of timing and checksum.
	reportTicks = 6
	// forwardAfter is how long a peer's inputs may fail to arrive before the
	// others are asked for them.
	forwardAfter = 70 * time.Millisecond
)

// link is what a session knows of one other peer.
type link struct {
	epoch  uint16
	buffer []byte
	clock  linkClock

	heard  bool
	have   [maxPlayers]int // the last input frame of each slot that it holds
	roster roster

	heardAt time.Duration // its last packet
	fedAt   time.Duration // its last packet that left none of its inputs missing
	aliveAt time.Duration // the last sign of it, first or second hand

	agreed  int   // the last frame whose chain matched
	pending check // of a frame that is not confirmed here yet

	sinceReport int  // ticks
	owed        bool // though dropped, it is still sending and should be told
}

func (l *link) startClocks(now time.Duration) {
	l.heardAt, l.fedAt, l.aliveAt = now, now, now
	l.clock.stampAt = now - maxRoundTrip
	l.sinceReport = reportTicks
}

// Receive takes a packet from the peer in slot from, which arrived at now. It does
// not keep data. The transport must vouch for the sender. A packet's effects on the
// state wait for the next Tick or Poll. The error, [ErrForeignPacket] or
// [ErrInvalidPacket], is for logs: the packet is ignored and the match goes on.
// A from that is not another player's slot gives ErrInvalidPacket.
func (s *Session[S, I]) Receive(now time.Duration, from int, data []byte) error {
	if from < 0 || from >= s.players || from == s.local {
		return ErrInvalidPacket
	}
	s.setTime(now)
	l, m, log := &s.links[from], &s.in, &s.line.log
	if err := m.decode(data, s.players, from, s.line.confirmed, l.epoch); err != nil {
		return err
	}
	if s.dropped.has(from) {
		l.owed = !m.roster.dropped.has(s.local)
		return nil
	}
	if m.roster.dropped.has(s.local) {
		s.expelledBy(from, m.roster)
		return nil
	}
	if !s.plausible(&m.header) {
		return ErrInvalidPacket
	}

	if head := m.have[from]; head > l.have[from] && s.status == StatusPlaying {
		l.clock.sampleLag(s.now, s.line.frame-head)
	}
	l.heard, l.heardAt, l.aliveAt = true, s.now, s.now
	for slot := range s.players {
		l.have[slot] = max(l.have[slot], m.have[slot])
	}
	s.readRoster(from, m.roster)

	// Another peer's word for a slot's inputs is taken only when asked for.
	trusted := only(from)
	if m.blocks()&^trusted != 0 {
		trusted |= s.wanted()
	}
	before := log.have[from]
	for slot := range s.players {
		if (m.blocks() & trusted).has(slot) {
			s.takeInputs(slot, m.spans[slot], &m.inputs[slot])
		}
	}
	if log.have[from] > before || log.have[from] >= m.have[from] {
		l.fedAt = s.now
	}
	if m.flags&hasReport != 0 {
		l.clock.receive(s.now, m.timing, m.flags&hasEcho != 0)
		s.readCheck(from, m.check)
	}
	return nil
}

// plausible rejects a packet that speaks of frames which cannot exist yet.
func (s *Session[S, I]) plausible(h *header) bool {
	for _, have := range h.have[:s.players] {
		if have > s.line.confirmed+maxFuture {
			return false
		}
	}
	mine := s.line.log.have[s.local]
	return s.status == StatusResuming || h.have[s.local] <= mine && h.check.frame <= mine
}

// takeInputs adds the inputs that follow those held. Those held already stand,
// whatever the packet says of them.
func (s *Session[S, I]) takeInputs(slot int, frames span, inputs *[maxBlock]I) {
	log := &s.line.log
	next := log.have[slot] + 1
	if next < frames.first || next > frames.last {
		return
	}
	for _, input := range inputs[next-frames.first : frames.last-frames.first+1] {
		log.push(slot, input)
	}
	s.links[slot].aliveAt = s.now
	s.line.revise(slot, next, frames.last)
}

// flush makes this tick's packets.
func (s *Session[S, I]) flush(changed bool) []Packet {
	s.out = s.out[:0]
	if s.status == StatusDropped {
		return s.out
	}
	mine := roster{s.wanted(), s.dropped, s.line.log.closed, s.agreed}
	for slot := range s.players {
		l := &s.links[slot]
		if !s.others().has(slot) && !l.owed {
			continue
		}
		l.owed = false
		l.sinceReport++
		copies := 1
		// The caller may stop once it is done, so that packet may be the last.
		if changed || s.status == StatusDone {
			copies = changeCopies
		}
		data := s.compose(slot, mine)
		for range copies {
			s.out = append(s.out, Packet{slot, data})
		}
	}
	return s.out
}

func (s *Session[S, I]) compose(to int, mine roster) []byte {
	l, log := &s.links[to], &s.line.log
	h := header{have: log.have, roster: mine}
	if mine != (roster{}) {
		h.flags |= hasRoster
	}
	if l.sinceReport >= reportTicks || s.status != StatusPlaying {
		l.sinceReport = 0
		h.flags |= hasReport
		h.check = s.check()
		var echoed bool
		if h.timing, echoed = l.clock.report(s.now); echoed {
			h.flags |= hasEcho
		}
	}
	if !s.dropped.has(to) {
		s.chooseBlocks(&h, to)
	}
	return encode(l.buffer, &h, log, s.local, l.epoch)
}

// chooseBlocks picks every input that the peer lacks of ours and of the slots
// it asked for. If they outgrow the packet, the oldest go first.
func (s *Session[S, I]) chooseBlocks(h *header, to int) {
	l, log := &s.links[to], &s.line.log
	offered := only(s.local) | l.roster.wanted
	room := blockRoom[I](bits.OnesCount8(uint8(offered)))
	// Where its packets do not reach us, its forwarded inputs still show how
	// much it must hold.
	implied := 0
	if l.heard && !l.roster.wanted.has(to) {
		implied = log.have[to] - maxLead
	}
	for slot := range s.players {
		first := max(l.have[slot]+1, implied+1, log.oldest(slot))
		last := min(log.have[slot], first+room-1)
		if !offered.has(slot) || first > last {
			continue
		}
		h.flags |= uint8(only(slot))
		h.spans[slot] = span{first, last}
		if last < log.have[slot] {
			h.flags |= hasCuts
		}
	}
}
