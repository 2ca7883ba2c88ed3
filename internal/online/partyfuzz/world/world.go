// Package world is where the party fuzzer's scenes take place: machines,
// programs, disks and a network, in virtual time. The room server's rules and a
// client's decisions are the real ones, from packages registry and rooms. The
// rest stands in for netp2p and signaling, and must follow what they do.
//
// Nothing here runs in parallel, or reads a clock, a socket or a file, so one
// seed always gives one history. It knows no game, and judges nothing.
package world

import (
	"cmp"
	"container/heap"
	"math/rand/v2"
	"time"
)

// start is the time at which every world begins.
var start = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// World is the clock, and all that is due.
type World struct {
	// Blocked is called when a disk or a terminal is used by anything but a worker.
	Blocked func(p *Process, what string)

	random    *rand.Rand
	elapsed   time.Duration
	due       events
	scheduled uint64
	machines  []*Machine
	processes []*Process
	worker    *worker    // the one that is running, if any
	attempts  []*attempt // at opening a link, by the number that signals carry
}

// New returns a world with no machines.
func New(seed uint64) *World { return &World{random: rand.New(rand.NewPCG(seed, 0))} }

// Now returns the time.
func (w *World) Now() time.Time { return start.Add(w.elapsed) }

// Elapsed returns the time since the world began.
func (w *World) Elapsed() time.Duration { return w.elapsed }

// After calls a function later. Calls that are due together keep their order.
func (w *World) After(wait time.Duration, call func()) { w.schedule(wait, nil, call) }

func (w *World) schedule(wait time.Duration, in *Process, call func()) {
	w.scheduled++
	heap.Push(&w.due, &event{w.elapsed + max(wait, 0), w.scheduled, in, call})
}

// Run does all that is due in a span of time, or until stop reports true.
func (w *World) Run(span time.Duration, stop func() bool) {
	end := w.elapsed + span
	for !stop() {
		if len(w.due) == 0 || w.due[0].at > end {
			w.elapsed = end
			return
		}
		next := heap.Pop(&w.due).(*event)
		w.elapsed = next.at
		if next.in == nil {
			next.call()
		} else {
			next.in.run(next.call)
		}
	}
}

// Close ends every worker. The world cannot run again.
func (w *World) Close() {
	for _, p := range w.processes {
		p.stopWorkers()
	}
}

// Read fills p with the world's random bytes.
func (w *World) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(w.random.Uint32())
	}
	return len(p), nil
}

// upTo returns a random time, in whole microseconds.
func (w *World) upTo(most time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(most.Microseconds()+1)) * time.Microsecond
}

type event struct {
	at    time.Duration
	order uint64
	in    *Process // nil for the world's own
	call  func()
}

// events is a heap, with the earliest first.
type events []*event

func (e events) Len() int      { return len(e) }
func (e events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e *events) Push(x any)   { *e = append(*e, x.(*event)) }

func (e events) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(e[i].at, e[j].at), cmp.Compare(e[i].order, e[j].order)) < 0
}

func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}
