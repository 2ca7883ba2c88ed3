package rollback

import "encoding/binary"

// The packets between a sponsor and its guest, whose epoch is the guest's XOR
// guestMask. From the sponsor, a kind and then:
//
//	guestPiece     a piece, as in the feed
//	guestWelcome   a varint of the offer's frame, its seating, and by slot a
//	               varint of the first frame played without it, or 0
//	guestRefused   nothing
//
// From the guest, two varints: the last frame that it holds, and the last whose
// chain it has checked, or 0.
const (
	guestPiece = iota
	guestWelcome
	guestRefused

	guestMask = 0xa5c3

	// joinSteps is the most frames that one tick plays to catch up.
	joinSteps = 16
)

// following is the state of a session that is its sponsor's guest.
type following[I comparable] struct {
	sponsor int // -1 until it has been heard
	in      piece[I]

	// readmitted waits, by slot, for the seating to say whose links they are.
	readmitted [maxPlayers]readmission
	readmits   int
}

type readmission struct {
	order int // from 1
	epoch uint16
	frame int // ours at the time
}

func (f *following[I]) readmit(slot int, epoch uint16, frame int) {
	f.readmits++
	f.readmitted[slot] = readmission{f.readmits, epoch, frame}
}

// link starts the link to a peer, which has our epoch unless it was readmitted.
func (f *following[I]) link(seats *seating, address int, ours uint16) link {
	last := readmission{epoch: ours}
	for rest := seats.peers[address]; rest != 0; rest = rest.rest() {
		if r := f.readmitted[rest.first()]; r.order > last.order {
			last = r
		}
	}
	// If its offer came later, the one readmitted may have been the seat's last player.
	return link{epoch: last.epoch, epochInDoubt: last.order > 0 && seats.joinedAt[address]-joinLead > last.frame}
}

// hearSponsor takes a packet while the session is a guest.
func (s *Session[S, I]) hearSponsor(from int, data []byte) error {
	r, err := unseal(data, s.epoch^guestMask)
	if err != nil {
		if _, peerErr := unseal(data, s.epoch); peerErr == nil {
			return nil // from a peer that has heard of our seat before we have
		}
		return err
	}
	f := s.following
	kind := r.fixed(1)
	if r.bad || f.sponsor >= 0 && f.sponsor != from {
		return ErrInvalidPacket
	}
	switch {
	case s.status != StatusJoining:
	case kind == guestPiece:
		err = s.takePiece(from, &r)
	case kind == guestWelcome:
		err = s.takeWelcome(&r)
	case kind == guestRefused:
		s.status = StatusDropped
	default:
		err = ErrInvalidPacket
	}
	if err == nil {
		f.sponsor = from
		// It is all that we can know of anyone.
		for slot := range s.links {
			s.links[slot].aliveAt = s.now
		}
	}
	return err
}

func (s *Session[S, I]) takePiece(from int, r *reader) error {
	p, log := &s.following.in, &s.line.log
	if err := p.read(r, log); err != nil {
		return err
	}
	if have := log.have[0]; p.after > have || p.check.frame <= have || p.check.frame-s.line.confirmed > maxQueue {
		return nil
	}
	p.extend(log)
	s.readCheck(from, check{frame: p.check.frame, chain: p.check.chain})
	return nil
}

// takeWelcome makes the session a peer, if it has played up to the offer's frame.
func (s *Session[S, I]) takeWelcome(r *reader) error {
	log, frame := &s.line.log, r.uvarint()
	seats := readSeating(r, s.players, frame)
	var droppedAt [maxPlayers]int
	for slot := range s.players {
		droppedAt[slot] = r.uvarint()
		r.bad = r.bad || droppedAt[slot] > frame || droppedAt[slot] != 0 && seats.joinedAt[slot] > frame
	}
	if r.bad || len(r.rest) > 0 || frame < log.have[0] {
		return ErrInvalidPacket
	}
	for _, slot := range s.slots[:s.count] {
		if seats.peers[slot] != s.local || seats.joinedAt[slot] != frame+joinLead {
			s.status = StatusDropped // it was admitted to other seats than it asked for
			return nil
		}
	}
	if frame != s.line.confirmed {
		return nil
	}
	for slot := range s.players {
		if left := droppedAt[slot]; left != 0 {
			log.close(slot, left)
		}
		l := &s.links[slot]
		*l = s.following.link(&seats, slot, s.epoch)
		l.agreed = frame
		l.startClocks(s.now)
		l.holdsUpTo(frame, &seats)
	}
	s.takeSeating(seats)
	s.status, s.following, s.steppedAt = StatusPlaying, nil, s.now
	return nil
}

// follow plays the frames that the sponsor has sent.
func (s *Session[S, I]) follow() {
	for range joinSteps {
		if s.status != StatusJoining || s.line.frame >= min(s.line.log.have[0], s.line.end) {
			return
		}
		s.line.step(PassFirst)
		s.line.settle(s.line.frame)
		s.comparePending()
		s.steppedAt = s.now
	}
}

func (s *Session[S, I]) answerSponsor() {
	if sponsor := s.following.sponsor; sponsor >= 0 && s.status == StatusJoining {
		b := binary.AppendUvarint(s.out.begin(), uint64(s.line.log.have[0]))
		s.out.send(sponsor, binary.AppendUvarint(b, uint64(s.links[sponsor].agreed)), s.epoch^guestMask)
	}
}

// getInStep skips ahead, between the welcome and our first input, to where time
// sync would bring us: the pace alone would take seconds, while the others stalled.
// Their delays are not known, and taking them for 0 errs toward waiting for them.
func (s *Session[S, I]) getInStep() {
	delay, target := s.leastDelay(), 0
	for rest := s.remotes() &^ s.joiners(); rest != 0; rest = rest.rest() {
		l := &s.links[rest.first()]
		head := least(&s.line.log.have, s.seating.peers[rest.first()])
		target = max(target, head+(int(l.clock.rtt/s.tick)-delay)/2)
	}
	s.stepTo(min(target, s.line.frame+joinSteps, s.seating.joinedAt[s.address]-1-maxDelay))
}
