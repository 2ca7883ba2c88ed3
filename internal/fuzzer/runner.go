package fuzzer

import "time"

type presence uint8

const (
	running presence = iota
	crashed
	gone
)

// runner is a player's machine, apart from its session: whether it is on, its
// clock, and when it next ticks.
type runner struct {
	presence presence
	backAt   time.Duration // if crashed; if gone, when it is first given up on

	tickAt, tickedAt, progressAt time.Duration
	clock                        time.Duration // its own
	drift                        time.Duration // in thousandths
}

// suffer applies a fault of time, and reports whether it was one.
func (r *runner) suffer(c cue) bool {
	switch f := c.fault; {
	case f.Kind == Drift && c.ends:
		r.drift = 0
	case f.Kind == Drift:
		r.drift = time.Duration(f.Amount)
	case f.Kind == Hitch || f.Kind == Late:
		r.tickAt = max(r.tickAt, f.end())
	default:
		return false
	}
	return true
}

// stop applies a Leave or a Crash.
func (r *runner) stop(f Fault) {
	r.presence, r.backAt, r.tickAt = gone, f.end(), never
	if f.Kind == Crash {
		r.presence = crashed
	}
}

// returns reports whether the cue ends the crash that the machine is down with.
func (r *runner) returns(c cue) bool {
	return c.ends && c.fault.Kind == Crash && r.presence == crashed && r.backAt == c.at
}

func (r *runner) wake(now time.Duration) {
	r.clock += (now - r.tickedAt) * (1000 + r.drift) / 1000
	r.tickedAt = now
}

// sleep waits for a time by the machine's own clock.
func (r *runner) sleep(interval time.Duration) {
	r.tickAt = r.tickedAt + interval*1000/(1000+r.drift)
}
