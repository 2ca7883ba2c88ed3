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
// Whoever shares that player's machine is dropped too. Drop also calls off an
// [Session.Admit]. It ignores a local slot and one that does not exist.
func (s *Session[S, I]) Drop(slot int) {
	if slot < 0 || slot >= s.players || s.following != nil {
		return
	}
	s.refuse(only(slot))
	s.dropPeer(slot)
}

func (s *Session[S, I]) dropPeer(slot int) { s.dropped |= s.seating.peers[slot] &^ s.local }

// Readmit lets a new session take over the seats of the peer in a slot, whose game
// crashed. Every survivor calls it with the same epoch, one not used in this match
// before, and so does a session that is joining. The new session is made with that [SessionConfig.Epoch], with
// [SessionConfig.Resume], and from any survivor's [Session.Checkpoint]. Whatever
// inputs the old session had got through to anybody still stand, and its
// packets are refused from now on. It fails if the slot is not that of a remote
// player who is still in the match, or has had that epoch before.
//
// The new session cannot forward inputs from before its checkpoint. So prefer
// the survivors' oldest: after a newer one, a second failure in the next moment
// can take away the only copy of inputs that the slowest peer still needs.
func (s *Session[S, I]) Readmit(slot int, epoch uint16) error {
	if slot < 0 || slot >= s.players || !s.others().has(slot) {
		return fmt.Errorf("rollback: readmitting slot %d: it is not a remote player who is still in the match", slot)
	}
	if s.following != nil {
		s.following.readmit(slot, epoch, s.line.confirmed)
		return nil
	}
	if err := s.epochs.spend(s.seating.address(slot), epoch); err != nil {
		return fmt.Errorf("rollback: readmitting slot %d: %w", slot, err)
	}
	l := &s.links[s.seating.address(slot)]
	*l = link{epoch: epoch, agreed: l.agreed}
	// A peer that has yet to play knows that its seats are empty until then.
	for rest := s.seating.peers[slot] & s.joiners(); rest != 0; rest = rest.rest() {
		l.have[rest.first()] = s.seating.joinedAt[slot] - 1
	}
	l.startClocks(s.now)
	return nil
}

// wanted returns the slots whose inputs the other peers should forward.
func (s *Session[S, I]) wanted() slots {
	wanted := s.dropped
	if s.status == StatusResuming {
		wanted |= s.local
	}
	if s.players > 2 {
		for rest := s.remotes(); rest != 0; rest = rest.rest() {
			l := &s.links[rest.first()]
			if s.now-l.fedAt > forwardAfter+2*s.tick*time.Duration(max(l.clock.askedRest-1, 0)) {
				wanted |= s.seating.peers[rest.first()]
			}
		}
	}
	return wanted &^ s.line.log.closed
}

// reconcileTurns deals with a packet whose sender has confirmed other offers than we
// have. What it says of those seats is about other players than ours.
func (s *Session[S, I]) reconcileTurns(from int, h *header) {
	for slot := range s.players {
		ahead := int8(h.turns[slot] - s.seating.turns[slot])
		if ahead != 0 {
			h.roster.forget(only(slot))
		}
		if ahead > 0 && !s.dropped.has(from) {
			s.dropPeer(slot) // the seat was offered, so its player had left
		}
	}
}

func (l *link) noteTurns(turns *[maxPlayers]uint8) {
	for slot, turn := range turns {
		if !l.heardTurns || int8(turn-l.turns[slot]) > 0 {
			l.turns[slot] = turn
		}
	}
	l.heardTurns = true
}

func (s *Session[S, I]) readRoster(from int, r roster, turns *[maxPlayers]uint8) {
	known := &s.links[from].roster
	// Only wanted can shrink, and an overtaken value is soon replaced.
	*known = roster{r.wanted, known.dropped | r.dropped, known.settled | r.settled, known.agreed | r.agreed}
	// A peer that has gone deaf times out everyone in turn. It must not take
	// the innocent with it, so follow only one that can hear us.
	if r.wanted&s.local != 0 {
		r.dropped &= s.wanted()
	}
	s.dropped |= s.seating.whole(r.dropped)
	// It vouches for the others whose inputs reach it.
	for rest := s.remotes() &^ only(from) &^ r.wanted &^ known.dropped; rest != 0; rest = rest.rest() {
		if slot := rest.first(); turns[slot] == s.seating.turns[slot] {
			s.links[slot].aliveAt = s.now
		}
	}
}

// expelledBy handles the news that a peer has dropped this one. If it has lost
// all the rest as well, it is the one who is out. And once the last frame is
// confirmed, the news only ends the wait for that peer, unless they have played some of
// those frames without us.
func (s *Session[S, I]) expelledBy(from int, h *header) {
	rest, theirs, held := s.others()&^s.seating.peers[from], h.roster, least(&h.have, s.local)
	leftOut := held < s.line.confirmed && (theirs.settled&s.local != 0 || held < s.seating.joinedAt[s.address])
	if s.status == StatusEnding && !leftOut || s.status.Stopped() || rest != 0 && (theirs.dropped|theirs.wanted).covers(rest) {
		s.dropPeer(from)
		return
	}
	s.status = StatusDropped
}

// settleDepartures closes the inputs of each dropped slot whose last frame has
// become certain.
func (s *Session[S, I]) settleDepartures() {
	log := &s.line.log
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
	// Where another seat is empty, the frames up to there may hold an offer. It would
	// bring in one more peer to be asked, so they must be confirmed first.
	if s.dropped != s.seating.peers[gone] {
		all = s.line.confirmed >= min(have, s.line.end)
	}
	for rest := s.remotes(); rest != 0; rest = rest.rest() {
		l := &s.links[rest.first()]
		if l.roster.settled.has(gone) && l.have[gone] == have {
			return true
		}
		all = all && s.sameRoster(l) && l.have[gone] <= have
	}
	return all
}

// sameRoster reports whether a peer counts the same players in the match as we do.
func (s *Session[S, I]) sameRoster(l *link) bool {
	return l.roster.dropped == s.dropped && l.turns == s.seating.turns
}

func (s *Session[S, I]) leftAt(slot int) int {
	if !s.line.log.closed.has(slot) {
		return 0
	}
	return s.line.log.have[slot] + 1
}

// tryResume starts play once no peer holds an input of our seats that is not
// held here, and runs through the frames that those inputs cover.
func (s *Session[S, I]) tryResume() {
	log, all := &s.line.log, everyone(s.players)
	if s.dropIns || s.dropped != log.closed {
		// Who is in the match, and so must be asked, can depend on these frames.
		for s.status == StatusResuming && s.line.frame < min(log.known(all), s.line.end) {
			s.line.step(PassFirst)
			s.line.settle(s.line.frame)
		}
	}
	target := s.line.end
	for i, slot := range s.slots[:s.count] {
		mine := log.have[slot]
		if log.known(all) < mine-maxLead && mine >= s.seating.joinedAt[slot] {
			return // the others take this lead for granted of a peer that plays
		}
		for rest := s.remotes(); rest != 0; rest = rest.rest() {
			if l := &s.links[rest.first()]; !l.heard || l.have[slot] > mine || !s.sameRoster(l) {
				return
			}
		}
		if mine < s.seating.joinedAt[slot] {
			mine = 0 // those frames are empty seats', and say nothing of where the others are
		}
		target = min(target, mine-s.delays[i])
	}
	if s.status != StatusResuming {
		return
	}
	s.status, s.steppedAt = StatusPlaying, s.now
	s.stepTo(target)
}

// stepTo steps toward a frame, as far as the window allows, on local inputs that are held.
func (s *Session[S, I]) stepTo(frame int) {
	for s.status == StatusPlaying && s.line.frame < min(frame, s.line.end) && s.mayStep() {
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
	for rest := s.remotes(); rest != 0; rest = rest.rest() {
		l := &s.links[rest.first()]
		if !l.roster.agreed.covers(s.others()|s.local) && s.now-l.heardAt < linger {
			return false
		}
	}
	return true
}
