package rollback

import "time"

const (
	// queuePeriod is how long the round trip must stay up to show a queue, and not a
	// link that held some packets back.
	queuePeriod = 500 * time.Millisecond
	// bearableQueue is how far it may then be above the least ever.
	bearableQueue = 100 * time.Millisecond
	// maxSpacing is the most ticks between packets on a link that is too slow.
	maxSpacing = 6
	// calmPeriods without a queue earn one step back toward the full rate. A step to a
	// rate that has already proved too high takes cautiousPeriods.
	calmPeriods, cautiousPeriods = 4, 60
	// A queue that neither grows nor drains in steadyPeriods at the lowest rate is not of
	// our making: the route has changed, or someone else fills the link.
	steadyPeriods = 4
)

// backoff spaces packets out when the round trip shows that they queue.
type backoff struct {
	// spacing is the least ticks between packets. It is 0 on a link that is fast enough.
	spacing int

	high         int // samples in a row that were too long
	started      bool
	base         time.Duration // the least round trip
	least, last  time.Duration // that of this period, and of the one before
	since        time.Duration // when this one began
	calm, steady int           // periods
	tooDense     int           // the spacing at which the latest queue began
	waiting      bool          // for the last step to show in the round trip
}

func (b *backoff) sample(now, rtt time.Duration) {
	if !b.started {
		*b = backoff{started: true, base: rtt, least: rtt, last: rtt, since: now}
	}
	if now-b.since >= queuePeriod {
		// After a silence, the period had too few samples to judge by.
		if now-b.since < 2*queuePeriod {
			b.endPeriod()
		}
		b.least, b.since = rtt, now
	}
	b.base, b.least = min(b.base, rtt), min(b.least, rtt)
	if b.high++; rtt-b.base <= bearableQueue {
		b.high = 0
	}
}

// sparing reports whether to send only what must be sent: no copies, and no reminders.
// It begins before the first period of a queue has ended.
func (b *backoff) sparing() bool { return b.spacing > 0 || b.high >= 4 }

func (b *backoff) endPeriod() {
	const noise = bearableQueue / 5
	queued, growth := min(b.least, b.last)-b.base > bearableQueue, b.least-b.last
	waited := b.waiting
	b.last, b.waiting = b.least, false
	if !queued {
		b.relax()
		return
	}
	if b.calm > 0 {
		b.tooDense, b.calm = b.spacing, 0
	}
	switch {
	case growth < -noise, waited && growth < bearableQueue:
		b.steady = 0
	case b.spacing < maxSpacing || growth > noise:
		b.spacing = min(b.spacing+1+int(max(growth, 0)/bearableQueue), maxSpacing)
		b.steady, b.waiting = 0, true
	default:
		if b.steady++; b.steady >= steadyPeriods {
			b.base, b.spacing, b.steady = b.least, 0, 0
		}
	}
}

func (b *backoff) relax() {
	needed := calmPeriods
	if b.spacing == b.tooDense+1 {
		needed = cautiousPeriods
	}
	if b.calm++; b.calm > needed {
		b.spacing, b.calm, b.steady = max(b.spacing-1, 0), 1, 0
	}
}
