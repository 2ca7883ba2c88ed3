package registry

import (
	"cmp"
	"container/heap"
	"time"
)

// A timer calls a function at a time. The zero value is stopped.
type timer struct {
	at    time.Time
	order uint64 // breaks ties
	place int    // in the heap, from 1
	call  func()
}

// timers is a heap of those that are running, with the earliest first.
type timers struct {
	running []*timer
	started uint64
}

// after starts t, or starts it again.
func (r *Registry) after(t *timer, wait time.Duration, call func()) {
	r.timers.stop(t)
	r.timers.started++
	t.at, t.order, t.call = r.now.Add(wait), r.timers.started, call
	heap.Push(&r.timers, t)
}

func (ts *timers) stop(t *timer) {
	if t.isRunning() {
		heap.Remove(ts, t.place-1)
	}
}

func (t *timer) isRunning() bool { return t.place > 0 }

func (ts *timers) next() (time.Time, bool) {
	if len(ts.running) == 0 {
		return time.Time{}, false
	}
	return ts.running[0].at, true
}

func (ts *timers) fire(now time.Time) {
	for len(ts.running) > 0 && !ts.running[0].at.After(now) {
		t := ts.running[0]
		ts.stop(t)
		t.call()
	}
}

func (ts *timers) Len() int { return len(ts.running) }

func (ts *timers) Less(i, j int) bool {
	a, b := ts.running[i], ts.running[j]
	return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.order, b.order)) < 0
}

func (ts *timers) Swap(i, j int) {
	ts.running[i], ts.running[j] = ts.running[j], ts.running[i]
	ts.running[i].place, ts.running[j].place = i+1, j+1
}

func (ts *timers) Push(x any) {
	t := x.(*timer)
	ts.running = append(ts.running, t)
	t.place = len(ts.running)
}

func (ts *timers) Pop() any {
	last := len(ts.running) - 1
	t := ts.running[last]
	ts.running[last], t.place = nil, 0
	ts.running = ts.running[:last]
	return t
}
