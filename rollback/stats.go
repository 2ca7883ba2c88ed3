package rollback

import "time"

// Stats counts what a session has done.
type Stats struct {
	Ticks        int // calls of Tick with frames left to play
	StalledTicks int // those that waited at the edge of the window
	Rollbacks    int
	MaxRollback  int // the most frames that one wrong guess reached back
	Resimulated  int // frames stepped again
	Delay        int // the input delay asked for, in frames
	// Overruled is the frames on which a referee played another input for this
	// seat than the one taken, and Repairs is the wrong states that it replaced.
	Overruled, Repairs int
	// Waiting is the time since the session could last step. A peer can hold
	// up a match without being silent, and this is how to bound that.
	Waiting time.Duration
}

// Stats returns the counts so far.
func (s *Session[S, I]) Stats() Stats {
	return Stats{
		Ticks: s.ticks, StalledTicks: s.stalled,
		Rollbacks: s.line.rollbacks, MaxRollback: s.line.maxRollback, Resimulated: s.line.resimulated,
		Delay: s.delay, Waiting: s.now - s.steppedAt,
	}
}

// Peer describes another player, as of the last time that the session was given.
type PeerStats struct {
	// RTT is the smoothed round trip, 0 until measured. It includes any wait
	// between a packet's arrival and the time given to Receive.
	RTT time.Duration
	// Jitter is the mean distance of a round trip from RTT.
	Jitter time.Duration
	// Advantage is how many frames we are ahead of the point where both
	// would roll back equally. Under a referee it is how many frames before
	// their deadline the client's inputs arrive.
	FramesAhead float64
	// Silent is the time since there was any sign of the peer, directly or
	// through another, and Remaining is what is left of [Config.Timeout].
	SilentFor, TimeoutIn time.Duration
	// TimedOut means that nothing is left. The session goes on waiting: it is
	// for the caller to [Session.Drop] the peer or give up.
	TimedOut bool
	// Forwarded means that its inputs are being asked for from the others.
	Forwarded bool
	// Dropped means that it is out of the match. Left is the first frame
	// played without it, or 0 until the survivors agree.
	Dropped   bool
	DroppedAt int
	// Agreed is the last frame whose chained checksum matched its own.
	AgreedFrame int
}

// Peer describes the player in a slot. For the local slot, or one that does
// not exist, it returns the zero Peer.
func (s *Session[S, I]) PeerStats(slot int) PeerStats {
	if slot < 0 || slot >= s.players || slot == s.local {
		return PeerStats{}
	}
	l := &s.links[slot]
	advantage, _ := l.clock.advantage(s.now)
	p := PeerStats{
		RTT: l.clock.rtt, Jitter: l.clock.jitter, FramesAhead: float64(advantage) / oneFrame,
		Dropped: s.dropped.has(slot), DroppedAt: s.leftAt(slot), AgreedFrame: l.agreed,
	}
	if !p.Dropped {
		p.countDown(s.now-l.aliveAt, s.timeout)
		p.Forwarded = s.wanted().has(slot)
	}
	return p
}

func (p *PeerStats) countDown(silent, timeout time.Duration) {
	p.SilentFor, p.TimeoutIn, p.TimedOut = silent, max(timeout-silent, 0), silent >= timeout
}
