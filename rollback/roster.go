package rollback

import (
	"fmt"
	"time"
)

// Drop removes the player in a slot, who said goodbye or timed out, and the
// other peers follow. The survivors pool the inputs that they hold from that
// player, so all agree on the first frame without them, [PeerStats.DroppedAt]. From that
// frame on the slot's input is [SessionConfig.DroppedInput].
//
// Drop ignores the local slot and one that does not exist.
func (s *Session[S, I]) Drop(slot int) {
	if slot >= 0 && slot < s.players {
		s.dropped |= only(slot) & s.others()
	}
}

// Readmit lets a new session take over the seat in a slot whose game crashed.
// Every survivor calls it with the same epoch, one not used in this match
// before. The new session is made with that [SessionConfig.Epoch], with
// [SessionConfig.Resume], and from any survivor's [Session.Checkpoint]. Whatever
// inputs the old session had got through to anybody still stand, and its
// packets are refused from now on. It fails if the slot is not that of a remote
// player who is still in the match.
//
// The new session cannot forward inputs from before its checkpoint. So prefer
// the survivors' oldest: after a newer one, a second failure in the next moment
// can take away the only copy of inputs that the slowest peer still needs.
func (s *Session[S, I]) Readmit(slot int, epoch uint16) error {
	if slot < 0 || slot >= s.players || !s.others().has(slot) {
		return fmt.Errorf("rollback: readmitting slot %d: it is not a remote player who is still in the match", slot)
	}
	l := &s.links[slot]
	*l = link{epoch: epoch, buffer: l.buffer, agreed: l.agreed}
	l.startClocks(s.now)
	return nil
}

// wanted returns the slots whose inputs the other peers should forward.
func (s *Session[S, I]) wanted() slots {
	wanted := s.dropped
	if s.status == StatusResuming {
		wanted |= only(s.local)
	}
	if s.players > 2 {
		for slot := range s.players {
			if slot != s.local && s.now-s.links[slot].fedAt > forwardAfter {
				wanted |= only(slot)
			}
		}
	}
	return wanted &^ s.line.log.closed
}

func (s *Session[S, I]) readRoster(from int, r roster) {
	known := &s.links[from].roster
	// Only wanted can shrink, and an overtaken value is soon replaced.
	*known = roster{r.wanted, known.dropped | r.dropped, known.settled | r.settled, known.agreed | r.agreed}
	// A peer that has gone deaf times out everyone in turn. It must not take
	// the innocent with it, so follow only one that can hear us.
	if !r.wanted.has(s.local) {
		s.dropped |= r.dropped
	} else {
		s.dropped |= r.dropped & s.wanted()
	}
	for slot := range s.players {
		if (s.others() &^ r.wanted).has(slot) {
			s.links[slot].aliveAt = s.now
		}
	}
}

// expelledBy handles the news that a peer has dropped this one. If it has lost
// all the rest as well, it is the one who is out. And once the last frame is
// confirmed, the news only ends the wait for that peer.
func (s *Session[S, I]) expelledBy(from int, theirs roster) {
	rest := s.others() &^ only(from)
	if s.status == StatusEnding || s.status.Stopped() || rest != 0 && (theirs.dropped|theirs.wanted).covers(rest) {
		s.Drop(from)
		return
	}
	s.status = StatusDropped
}

// settleDepartures closes the inputs of each dropped slot whose last frame has
// become certain.
func (s *Session[S, I]) settleDepartures() {
	log := &s.line.log
	if s.dropped == log.closed {
		return
	}
	for slot := range s.players {
		if (s.dropped &^ log.closed).has(slot) && s.holdsAllOf(slot) {
			log.closed |= only(slot)
			s.line.revise(slot, log.have[slot]+1, maxFrame)
		}
	}
}

// holdsAllOf reports whether no survivor has, or can still get, an input of a
// dropped slot that is not held here. That is so when each has stopped
// listening to all the same peers and holds no more, or when one of them has
// already worked it out.
func (s *Session[S, I]) holdsAllOf(gone int) bool {
	have, all := s.line.log.have[gone], true
	for slot := range s.players {
		if !s.others().has(slot) {
			continue
		}
		l := &s.links[slot]
		if l.roster.settled.has(gone) && l.have[gone] == have {
			return true
		}
		all = all && l.roster.dropped == s.dropped && l.have[gone] <= have
	}
	return all
}

func (s *Session[S, I]) leftAt(slot int) int {
	if !s.line.log.closed.has(slot) {
		return 0
	}
	return s.line.log.have[slot] + 1
}

// tryResume starts play once no peer holds an input of this seat that is not
// held here, and runs through the frames that those inputs cover.
func (s *Session[S, I]) tryResume() {
	log := &s.line.log
	mine := log.have[s.local]
	if log.known(everyone(s.players)) < mine-maxLead {
		return // the others take this lead for granted of a peer that plays
	}
	for slot := range s.players {
		l := &s.links[slot]
		if s.others().has(slot) && (!l.heard || l.have[s.local] > mine || l.roster.dropped != s.dropped) {
			return
		}
	}
	s.status, s.steppedAt = StatusPlaying, s.now
	for s.status == StatusPlaying && s.line.frame < min(mine-s.delay, s.line.end) && s.mayStep() {
		s.line.step(PassFirst)
		s.confirm()
	}
}

// linger is how long a session that has compared every last checksum waits
// for a silent peer to say the same. That peer's last word may have been lost.
const linger = time.Second

func (s *Session[S, I]) everyoneEnded() bool {
	if !s.agreed.covers(s.others()) {
		return false
	}
	for slot := range s.players {
		l := &s.links[slot]
		if s.others().has(slot) && !l.roster.agreed.covers(s.others()|only(s.local)) && s.now-l.heardAt < linger {
			return false
		}
	}
	return true
}
