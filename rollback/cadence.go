package rollback

import "time"

// This file decides which ticks send a packet to a peer, and how many copies.

const (
	// changeCopies is how many times a packet with a new input is sent. Only
	// such a packet can cause a rollback, and the first copy to arrive decides
	// how deep it is.
	changeCopies = 3
	// maxRest is the most ticks from one packet to the next while nothing changes.
	maxRest = 4
	// spareLosses is how many packets in a row a peer must be able to lose, and not stall.
	spareLosses = 3
	lateJitters = 3
)

// news is what a tick has to tell a peer.
type news uint8

const (
	noNews  news = iota // only that the inputs go on as they were, which the peer has guessed
	waiting             // one of the two may be waiting for the other
	changed             // an input unlike the one before
)

// cadence is the sending side of one link.
type cadence struct {
	quiet    int  // ticks since the last packet
	owes     news // what the next tick has to tell, at the least
	lastSaid roster
}

// due counts a tick, and returns what its packet is to tell and whether there is one.
// There are at least spacing ticks between packets, and with no news rest.
func (c *cadence) due(now news, rest, spacing int) (news, bool) {
	c.quiet++
	c.owes = max(c.owes, now)
	if c.quiet < spacing || c.owes == noNews && c.quiet < rest {
		return noNews, false
	}
	now, c.quiet, c.owes = c.owes, 0, noNews
	return now, true
}

// busyness is the share of recent ticks on which an input changed, in 65,536ths.
type busyness int

func (b *busyness) note(change bool) {
	if *b -= *b / 64; change {
		*b += 1 << 16 / 64
	}
}

// copies returns how many times to send a change, and what the next tick then owes, since
// copies are often lost together. Where changes follow closely, as with an analog stick,
// the next packet does as well as a copy.
func (b busyness) copies(early bool) (int, news) {
	switch {
	case b > 1<<16*2/5:
		return 1, noNews
	case b > 1<<16/5:
		return changeCopies - 1, noNews
	case early:
		return changeCopies - 1, waiting
	}
	return changeCopies, waiting
}

// lateness is how much later than usual a packet may well be, in the unit of a lag.
func (c *linkClock) lateness(tick time.Duration) int {
	return int(lateJitters * c.jitter * oneFrame / tick)
}

// restToAsk returns how many ticks the peer may let pass between packets. A wide window
// always spares an eighth of itself, or a queue would call for more packets as it grew.
func (s *Session[S, I]) restToAsk(c *linkClock) int {
	if s.line.log.predict != nil {
		return 1 // Our guess may be wrong though nothing has changed.
	}
	rest := s.window / 8
	if c.fresh(s.now) && c.timed {
		slack := s.window*oneFrame - max(c.lag, -oneFrame) - 2*c.lateness(s.tick)
		rest = max(rest, slack/((spareLosses+1)*oneFrame))
	}
	return min(max(rest, 1), maxRest)
}

// early reports whether our inputs reach the peer before it needs them, so that
// a copy only stands in for a lost one.
func (c *linkClock) early(tick time.Duration) bool {
	return c.reported && c.theirLag+c.lateness(tick) <= -oneFrame
}
