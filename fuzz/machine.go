package fuzz

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

type presence uint8

const (
	running presence = iota
	crashed
	gone    // or not yet there
	awaited // admitted, and waiting for its snapshot
)

// machine is some players' machine, apart from its session: whether it is on, its
// clock, and when it next ticks.
type machine struct {
	slot   int // the lowest
	slots  []int
	name   string
	delays []int // by local player

	presence presence
	backAt   time.Duration // if crashed or awaited; if gone, when it is first given up on

	tickAt, tickedAt, progressAt time.Duration
	clock                        time.Duration // its own
	drift                        time.Duration // in thousandths
}

func (t *trial[G, S, I]) newMachine(slots []int) machine {
	r := machine{slot: slots[0], slots: slots, name: casefile.Name(slots[0]), clock: time.Duration(t.Origin.Hours) * time.Hour}
	for _, slot := range slots {
		r.delays = append(r.delays, t.Peers[slot].Delay)
	}
	if t.Peers[r.slot].Empty {
		r.presence, r.tickAt = gone, never
	}
	return r
}

func (r *machine) plays(slot int) bool { return slices.Contains(r.slots, slot) }

// changeDelay applies a Delay, but not to the session.
func (r *machine) changeDelay(f casefile.Fault) { r.delays[slices.Index(r.slots, f.Peer)] = f.Amount }

// await starts a Join, and arrives reports whether a change ends it.
func (r *machine) await(f casefile.Fault) { r.presence, r.backAt = awaited, f.End() }
func (r *machine) arrives(c change) bool {
	return c.ends && c.fault.Kind == casefile.Join && r.presence == awaited && r.backAt == c.at
}

// suffer applies a fault of time, and reports whether it was one.
func (r *machine) suffer(c change) bool {
	switch f := c.fault; {
	case f.Kind == casefile.Drift && c.ends:
		r.drift = 0
	case f.Kind == casefile.Drift:
		r.drift = time.Duration(f.Amount)
	case f.Kind == casefile.Hitch || f.Kind == casefile.Late:
		r.tickAt = max(r.tickAt, f.End())
	default:
		return false
	}
	return true
}

// stop applies a Leave or a Crash.
func (r *machine) stop(f casefile.Fault) {
	r.presence, r.backAt, r.tickAt = gone, f.End(), never
	if f.Kind == casefile.Crash {
		r.presence = crashed
	}
}

// returns reports whether the change ends the crash that the machine is down with.
func (r *machine) returns(c change) bool {
	return c.ends && c.fault.Kind == casefile.Crash && r.presence == crashed && r.backAt == c.at
}

func (r *machine) wake(now time.Duration) {
	r.clock += (now - r.tickedAt) * (1000 + r.drift) / 1000
	r.tickedAt = now
}

// sleep waits for a time by the machine's own clock.
func (r *machine) sleep(interval time.Duration) {
	r.tickAt = r.tickedAt + interval*1000/(1000+r.drift)
}
