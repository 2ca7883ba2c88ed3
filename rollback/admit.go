package rollback

import (
	"encoding/binary"
	"fmt"
	"time"
)

// Dropping in has three stages, and the players wait in none.
//
//  1. One peer, the sponsor, feeds confirmed frames to its guest until the guest
//     has caught up. The other peers know nothing of it.
//  2. The sponsor attaches an offer to one of its own inputs. Peers already agree
//     on inputs, whoever fails, so they agree on the offer: each acts on it on
//     confirming that frame, and keeps the seats for joinLead frames later.
//  3. The sponsor sends its guest the seating of that frame. The guest is now a
//     peer like any other, and has until its first frame to get in step.
//
// This file has the players' side, and join.go the guest's.
const (
	// offerEvery is the distance between the frames that can carry an offer.
	offerEvery = 32
	// joinLead is further than any peer steps past its confirmed frame, so
	// taking a seat causes no rollback.
	joinLead = 96
	// A guest is offered its seats once it has checked a frame this close to the
	// sponsor's, and was heard within quietAfter.
	caughtUp = maxLead
	// A peer that has yet to play is dropped after this much silence, before its
	// first packet and after it, so that its death holds up nobody.
	joinerFirstSilence = time.Second
	joinerSilence      = 500 * time.Millisecond
)

// offer gives empty seats to a new peer. It travels with the input of its frame.
type offer struct {
	frame int
	slots slots
	epoch uint16
}

// offerLog holds each slot's offers for as long as inputLog holds their inputs.
type offerLog [maxPlayers][history / offerEvery]offer

// place returns where a frame's offer is kept. There may be an older one in it.
func (o *offerLog) place(slot, frame int) *offer { return &o[slot][ring(frame)/offerEvery] }

// guest is what a sponsor knows of a peer that it has admitted.
type guest struct {
	slots   slots
	epoch   uint16
	heard   bool
	heardAt time.Duration
	have    int // the last frame that it holds
	agreed  int // the last frame whose chain it has checked

	offeredAt int // the frame of its latest offer
	refused   bool

	// Once its offer is confirmed: the seating and the departures of that frame.
	seated    bool
	seating   seating
	droppedAt [maxPlayers]int
}

// Admit lets a new peer drop in to seats that are empty or whose players have been
// dropped, given in rising order. Only one peer calls it, with an epoch not used in
// this match before, and sends the newcomer that epoch and a [Session.Checkpoint]
// for [SessionConfig.Join]. The other peers learn of it from this one. All they must
// do is carry packets between the newcomer and their sessions, as those of slots[0].
//
// Nobody waits for the newcomer. Once it has caught up, the peers agree on a frame
// 96 frames ahead, from which Step is given its inputs in place of
// [SessionConfig.DroppedInput]. Until then it is [PeerStats.Joining]. Drop calls it
// off, and so does another Admit to any of the seats.
//
// Admit fails if a seat is taken, or the match is not [StatusPlaying] here.
func (s *Session[S, I]) Admit(slots []int, epoch uint16) error {
	seats, err := slotsOf(s.players, slots)
	switch {
	case err != nil:
		return fmt.Errorf("rollback: admitting a peer: %w", err)
	case s.Status() != StatusPlaying:
		return fmt.Errorf("rollback: admitting a peer: the session is %v", s.Status())
	case !s.dropped.covers(seats):
		return fmt.Errorf("rollback: admitting a peer: slot %d is taken", (seats &^ s.dropped).first())
	}
	s.refuse(seats)
	s.guests[seats.first()] = guest{slots: seats, epoch: epoch, heardAt: s.now}
	s.invited |= only(seats.first())
	return nil
}

// guestIn returns the guest that is being brought in to a slot, or nil.
func (s *Session[S, I]) guestIn(slot int) *guest {
	for rest := s.invited; rest != 0; rest = rest.rest() {
		if g := &s.guests[rest.first()]; g.slots.has(slot) && !g.refused {
			return g
		}
	}
	return nil
}

// refuse turns away the guests who wait for any of some seats.
func (s *Session[S, I]) refuse(seats slots) {
	for ; seats != 0; seats = seats.rest() {
		if g := s.guestIn(seats.first()); g != nil {
			g.refused, g.heardAt = true, s.now
		}
	}
}

// hearGuest takes a packet from the guest in a slot, and reports whether it was one.
func (s *Session[S, I]) hearGuest(from int, data []byte) (ours bool, err error) {
	for rest := s.invited; rest != 0; rest = rest.rest() {
		g := &s.guests[rest.first()]
		r, err := unseal(data, g.epoch^guestMask)
		if err != nil || !g.slots.has(from) {
			continue
		}
		have, agreed := r.uvarint(), r.uvarint()
		if r.bad || len(r.rest) > 0 || agreed > have {
			return true, ErrInvalidPacket
		}
		g.heard, g.heardAt = true, s.now
		g.have, g.agreed = max(g.have, have), max(g.agreed, agreed)
		return true, nil
	}
	return false, nil
}

// makeOffer attaches an offer to the input just taken from our lowest slot, if
// its frame can carry one and a guest is ready.
func (s *Session[S, I]) makeOffer() {
	log, confirmed := &s.line.log, s.line.confirmed
	frame := log.have[s.address]
	// No departure may be under discussion: see holdsAllOf.
	if frame%offerEvery != 0 || s.dropped != log.closed {
		return
	}
	for rest := s.invited; rest != 0; rest = rest.rest() {
		g := &s.guests[rest.first()]
		waiting := !g.refused && !g.seated && g.offeredAt <= confirmed
		ready := g.agreed > max(confirmed-caughtUp, 0) && s.now-g.heardAt < quietAfter
		if waiting && ready && s.vacant().covers(g.slots) {
			g.offeredAt = frame
			s.noteOffer(s.address, offer{frame, g.slots, g.epoch})
			return
		}
	}
}

// vacant returns the slots that nobody played on the confirmed frame.
func (s *Session[S, I]) vacant() (set slots) {
	for slot := range s.players {
		if left := s.leftAt(slot); left != 0 && left <= s.line.confirmed {
			set |= only(slot)
		}
	}
	return set
}

func (s *Session[S, I]) noteOffer(slot int, o offer) {
	*s.offers.place(slot, o.frame), s.dropIns = o, true
}

// honourOffer acts on the first offer of a confirmed frame whose seats no other
// offer has just taken. It looks at nothing on which peers can differ.
func (s *Session[S, I]) honourOffer(frame int) {
	var promised slots
	for slot := range s.players {
		if s.seating.joinedAt[slot] > frame {
			promised |= only(slot)
		}
	}
	for slot := range s.players {
		if o := *s.offers.place(slot, frame); o.frame == frame && o.slots&promised == 0 {
			s.seat(o)
			return
		}
	}
}

func (s *Session[S, I]) seat(o offer) {
	if o.slots&s.local != 0 {
		s.status = StatusDropped
		return
	}
	// A peer that is catching up may not have heard that the last players left.
	s.dropped = (s.dropped | s.seating.whole(o.slots)) &^ o.slots
	s.agreed &^= o.slots
	s.seating.group(o.slots)
	s.addresses = s.seating.addresses()
	for rest := o.slots; rest != 0; rest = rest.rest() {
		slot := rest.first()
		s.seating.turns[slot]++
		s.seating.joinedAt[slot] = o.frame + joinLead
		s.line.reopen(slot, o.frame+joinLead)
	}
	for slot := range s.players {
		s.links[slot].roster.forget(o.slots)
	}
	address := o.slots.first()
	_ = s.epochs.spend(address, o.epoch) // so that Readmit refuses it
	s.links[address] = link{epoch: o.epoch, agreed: o.frame, epochInDoubt: s.resumed}
	s.links[address].startClocks(s.now)
	s.links[address].holdsUpTo(o.frame, &s.seating)

	if g := s.guestIn(address); g != nil && g.epoch == o.epoch && g.offeredAt == o.frame {
		g.seated, g.seating, g.droppedAt = true, s.seating, s.departures()
	}
}

// joiners returns the slots that are promised, and have yet to play a confirmed frame.
func (s *Session[S, I]) joiners() (set slots) {
	for slot := range s.players {
		if s.seating.joinedAt[slot] > s.line.confirmed {
			set |= only(slot)
		}
	}
	return set & s.others()
}

func (s *Session[S, I]) dropSilentJoiners() {
	if s.status == StatusResuming {
		return // they may have been playing for a while
	}
	for rest := s.joiners() & s.addresses; rest != 0; rest = rest.rest() {
		l, limit := &s.links[rest.first()], joinerFirstSilence
		if l.heard {
			limit = joinerSilence
		}
		if s.now-l.aliveAt > limit {
			s.dropPeer(rest.first())
		}
	}
}

// serveGuests adds this tick's packets for the guests.
func (s *Session[S, I]) serveGuests() {
	for rest := s.invited; rest != 0; rest = rest.rest() {
		address := rest.first()
		g := &s.guests[address]
		if !g.refused && s.hopeless(g) {
			g.refused, g.heardAt = true, s.now
		}
		switch {
		case g.refused && s.now-g.heardAt > linger, !g.refused && g.seated && s.links[address].heard:
			s.invited &^= only(address)
		case g.refused:
			s.out.send(address, append(s.out.begin(), guestRefused), g.epoch^guestMask)
		default:
			s.feedGuest(address, g)
		}
	}
}

func (s *Session[S, I]) hopeless(g *guest) bool {
	switch {
	case g.heard && !s.line.holdsAfter(g.have):
		return true
	case g.seated:
		return s.dropped&g.slots != 0
	}
	taken := s.others() &^ s.joiners()
	return s.status != StatusPlaying || g.slots&taken != 0
}

func (s *Session[S, I]) feedGuest(address int, g *guest) {
	last := s.line.confirmed
	if g.seated {
		last = g.offeredAt
	}
	// Until it says where it is, an empty piece tells it whom to answer.
	after := last
	if g.heard && s.now-g.heardAt < quietAfter {
		after = min(g.have, last)
	}
	room := s.line.pieceRoom()
	for range packetsToReach(room) {
		end := min(after+room, last)
		s.out.send(address, s.line.appendPiece(append(s.out.begin(), guestPiece), after, end), g.epoch^guestMask)
		if after = end; end == last {
			break
		}
	}
	if g.seated {
		b := binary.AppendUvarint(append(s.out.begin(), guestWelcome), uint64(last))
		b = g.seating.appendTo(b, s.players)
		for _, left := range g.droppedAt[:s.players] {
			b = binary.AppendUvarint(b, uint64(left))
		}
		s.out.send(address, b, g.epoch^guestMask)
	}
}
