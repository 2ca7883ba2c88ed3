package netbench

import (
	"runtime"
	"slices"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// Cost is what the library itself spends on a frame, on the continent link.
type Cost struct {
	Time        time.Duration // on this machine, so it is the one figure that varies
	Allocations int
}

// hollow is a game that does nothing at all.
type hollow struct{}

func (hollow) Step(*state, []uint16, int, rollback.Pass) {}
func (hollow) Copy(_, _ *state)                          {}
func (hollow) Checksum(*state) uint64                    { return 0 }

// heard is all that one tick of a peer was given.
type heard[I comparable] struct {
	now     time.Duration
	input   I
	packets [][]byte
}

// Cost records what one peer is given, and times a new session that is given
// the same. That leaves out the simulated network. Other programs can only add
// to the time, so the best of the runs counts.
func (w Workload) Cost() Cost {
	var trace []heard[uint16]
	idle := buttons()
	idle.game = hollow{}
	d := idle.newDuel(continent(), 0, 1)
	d.peers[0].trace = &trace
	d.runUntil(warmUp + w.Length)

	var times []time.Duration
	var allocations []int
	for range w.Seeds {
		session := idle.newSession(0)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		for _, h := range trace {
			for _, packet := range h.packets {
				must(session.Receive(h.now, 1, packet))
			}
			session.Tick(h.now, h.input)
		}
		took := time.Since(start)
		runtime.ReadMemStats(&after)
		times = append(times, took/time.Duration(len(trace)))
		allocations = append(allocations, (int(after.Mallocs-before.Mallocs)+len(trace)-1)/len(trace))
	}
	return Cost{slices.Min(times), slices.Min(allocations)}
}
