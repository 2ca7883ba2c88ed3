package rollback

import "time"

// Trace is what one tick did, for a timeline of the match such as package record keeps.
type Trace struct {
	Now   time.Duration
	Frame int // the last one stepped
	// RolledBack is how many frames have been stepped again since the last Trace.
	RolledBack int
	Stalled    bool
	// Received has, by slot, the last frame whose input is known. It is valid only
	// during the call that delivers it, and must not be changed.
	Received []int
}

// tracer makes traces from the counts that are kept anyway.
type tracer struct {
	onTick               func(Trace)
	resimulated, stalled int
	received             [maxPlayers]int
}

func (t *timeline[S, I]) trace(to *tracer, now time.Duration, stalled int) {
	for slot := range t.log.players {
		if to.received[slot] = t.log.have[slot]; t.log.closed.has(slot) {
			to.received[slot] = max(t.log.have[slot], t.frame)
		}
	}
	to.onTick(Trace{now, t.frame, t.resimulated - to.resimulated, stalled > to.stalled, to.received[:t.log.players]})
	to.resimulated, to.stalled = t.resimulated, stalled
}
