package partyfuzz

import (
	"math"
	"slices"
	"time"
)

const never = time.Duration(math.MaxInt64 / 2)

// trouble is a fault that the fuzzer really caused.
type trouble struct {
	who      Actor
	what     Action
	whom     Actor
	from, to time.Duration
}

// The kinds of trouble, by what they can excuse.
var (
	downs     = []Action{doReload, doCrash, doPowerCut, doStop}
	absences  = slices.Concat(downs, []Action{doFreeze, doOutage})
	silences  = slices.Concat(absences, []Action{doHang, doBlockUDP})
	diskFault = []Action{doStallDisk, doFillDisk}
)

// history is every trouble so far.
type history []trouble

func (h *history) add(t trouble) { *h = append(*h, t) }

// ended notes that someone's program is running again.
func (h history) ended(who Actor, now time.Duration) {
	for i, t := range h {
		if t.who == who && t.to == never {
			h[i].to = now
		}
	}
}

// of returns the troubles of some kinds that were not over by a time. A blocked
// path counts only if both its ends are named.
func (h history) of(since time.Duration, kinds []Action, actors ...Actor) (found history) {
	for _, t := range h {
		if t.to >= since && slices.Contains(kinds, t.what) && slices.Contains(actors, t.who) && (t.whom == "" || slices.Contains(actors, t.whom)) {
			found = append(found, t)
		}
	}
	return found
}

func (h history) any() bool { return len(h) > 0 }
