package rollback

import "fmt"

// Desync says that two machines computed different confirmed frames. The first
// wrong frame is after AgreedFrame and no later than DiffersAt.
type Desync struct {
	Slot        int // the other peer's lowest; -1 on a [Spectator]
	AgreedFrame int // the last frame known to be the same
	DiffersAt   int // the first frame known to differ
	// SecondHand means that the other's checksum of DiffersAt matches ours, but it
	// stopped there: it differs from a third peer, or from us on where the
	// match ends.
	SecondHand bool
}

// Error gives the two frames.
func (d Desync) Error() string {
	return fmt.Sprintf("rollback: desync: the games agreed at frame %d and differ by frame %d", d.AgreedFrame, d.DiffersAt)
}

// Desync returns what is known of the desync, and whether there is one, as there
// is when the status is [StatusDesynced].
func (s *Session[S, I]) Desync() (Desync, bool) { return s.desync, s.status == StatusDesynced }

// check returns the checksum to report.
func (s *Session[S, I]) check() check {
	c := check{frame: s.line.confirmed}
	switch s.status {
	case StatusEnding, StatusDone:
		c.verdict = lastFrame
	case StatusDesynced:
		c.frame, c.verdict = s.desync.DiffersAt, desynced
	}
	c.chain = s.line.chains[ring(c.frame)]
	return c
}

// readCheck compares a peer's checksum now or, if its frame is not confirmed
// here, when it is. One can wait: a chain covers the checks that were skipped.
func (s *Session[S, I]) readCheck(from int, c check) {
	l := &s.links[from]
	switch {
	case c.frame <= s.line.confirmed:
		s.compare(from, c)
	case l.pending.frame == 0 || c.frame < l.pending.frame:
		l.pending = c
		s.pendingChecks |= only(from)
	}
}

func (s *Session[S, I]) comparePending() {
	for rest := s.pendingChecks & s.addresses; rest != 0; rest = rest.rest() {
		if l := &s.links[rest.first()]; l.pending.frame != 0 && l.pending.frame <= s.line.confirmed {
			s.compare(rest.first(), l.pending)
			l.pending = check{}
			s.pendingChecks &^= only(rest.first())
		}
	}
}

func (s *Session[S, I]) compare(from int, c check) {
	if s.status.Stopped() || s.dropped.has(from) || c.frame < s.line.log.start || c.frame <= s.line.confirmed-history {
		return
	}
	l := &s.links[from]
	same := c.chain == s.line.chains[ring(c.frame)]
	if !same || c.verdict == desynced || c.verdict == lastFrame && c.frame != s.line.end {
		if s.joiners().has(from) {
			s.dropPeer(from) // it has played no part yet, so the match can go on
			return
		}
		s.status = StatusDesynced
		s.desync = Desync{Slot: from, AgreedFrame: max(min(l.agreed, c.frame-1), 0), DiffersAt: c.frame, SecondHand: same && c.verdict == desynced}
		return
	}
	l.agreed = max(l.agreed, c.frame)
	if c.verdict == lastFrame {
		// Those who agree with it agree with us, even over a link that is down.
		s.agreed |= s.seating.peers[from] | l.roster.agreed
	}
}
