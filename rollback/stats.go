package rollback

import "time"

// Stats counts what a [Session] or a [Client] has done.
type Stats struct {
	Ticks        int // calls of Tick with frames left to play
	StalledTicks int // those that waited at the edge of the window
	Rollbacks    int // how many times it went back to correct a guess
	MaxRollback  int // the most frames that one wrong guess reached back
	Resimulated  int // frames stepped again
	Amended      int // frames that [SessionConfig.Amend] corrected in place of that
	Delay        int // the input delay asked for, in frames; of several, the least
	Overruled    int // frames on which a referee played another input than the one taken here
	Repairs      int // wrong states that a referee replaced
	// Waiting is the time since a frame could last be stepped. A peer can hold
	// up a match without being silent, and this is how to bound that.
	Waiting time.Duration
}

// Stats returns the counts so far.
func (s *Session[S, I]) Stats() Stats {
	return Stats{
		Ticks: s.ticks, StalledTicks: s.stalled,
		Rollbacks: s.line.rollbacks, MaxRollback: s.line.maxRollback, Resimulated: s.line.resimulated, Amended: s.line.amended,
		Delay: s.leastDelay(), Waiting: s.now - s.steppedAt,
	}
}

// PeerStats describes the machine at the other end of a link, as of the last now
// that was given: another [Session], a [Client] or a [Referee].
type PeerStats struct {
	// RTT is the smoothed round trip, 0 until measured. It includes any wait
	// between a packet's arrival and the time given to Receive.
	RTT time.Duration
	// Jitter is the mean distance of a round trip from RTT.
	Jitter time.Duration
	// FramesAhead is how far we are ahead of the point where both would roll
	// back equally; negative is behind. At both ends of a referee's link it is
	// how many frames before their deadline the client's inputs arrive.
	FramesAhead float64
	// SilentFor is the time since there was any sign of it, directly or through
	// another peer.
	SilentFor time.Duration
	// TimeoutIn is what SilentFor leaves of the configured Timeout, for a countdown.
	TimeoutIn time.Duration
	// TimedOut means that nothing is left. The match goes on waiting: it is for
	// the caller to drop the player or give up.
	TimedOut bool
	// Slow means that packets have been queueing on the link, so the session is sending
	// fewer than it would like, and rolls back further. Tell the player.
	Slow bool
	// Forwarded means that its inputs are being asked for from the other peers.
	Forwarded bool
	// Dropped means that it is out of the match, or that the seat is empty.
	Dropped bool
	// Joining means that it has been admitted, and has yet to play its first frame.
	// While it catches up only the session that admitted it knows, and there the
	// seat is still Dropped.
	Joining bool
	// DroppedAt is the first frame played without it, or 0 until that is agreed.
	DroppedAt int
	// AgreedFrame is the last frame whose chained checksum matched its own. A
	// Referee leaves the comparing to its clients, and gives 0.
	AgreedFrame int
}

// PeerStats describes the peer in a slot. For a local slot, or one that does
// not exist, it is zero.
func (s *Session[S, I]) PeerStats(slot int) PeerStats {
	if slot < 0 || slot >= s.players || s.local.has(slot) {
		return PeerStats{}
	}
	l := &s.links[s.seating.address(slot)]
	advantage, _ := l.clock.advantage(s.now)
	p := PeerStats{
		RTT: l.clock.rtt, Jitter: l.clock.jitter, FramesAhead: float64(advantage) / oneFrame,
		Dropped: s.dropped.has(slot), DroppedAt: s.leftAt(slot), AgreedFrame: l.agreed, Slow: l.clock.backoff.spacing > 0,
	}
	if !p.Dropped {
		p.countDown(s.now-l.aliveAt, s.timeout)
		p.Forwarded = s.following == nil && s.wanted().has(slot)
		p.Joining = s.seating.joinedAt[slot] > s.line.confirmed
	} else if g := s.guestIn(slot); g != nil && !g.seated {
		p.countDown(s.now-g.heardAt, s.timeout)
		p.Joining = true
	}
	return p
}

func (p *PeerStats) countDown(silent, timeout time.Duration) {
	p.SilentFor, p.TimeoutIn, p.TimedOut = silent, max(timeout-silent, 0), silent >= timeout
}
