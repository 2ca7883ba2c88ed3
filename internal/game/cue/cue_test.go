package cue

import (
	"math/rand/v2"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

var (
	hit = sim.Event{Kind: sim.EventHit, Target: 1, Instance: 7}
	ko  = sim.Event{Kind: sim.EventKO, Slot: 1, Target: 1}
)

// steps runs frames from one to another, with an event on one of them.
func steps(t *Tracker, from, to, at int, event sim.Event) {
	for frame := from; frame <= to; frame++ {
		if frame == at {
			t.Step(frame, []sim.Event{event})
		} else {
			t.Step(frame, nil)
		}
	}
}

func expect(t *testing.T, tr *Tracker, confirmed, starts, stops int) (start, stop []Cue) {
	t.Helper()
	start, stop = tr.Poll(confirmed)
	if len(start) != starts || len(stop) != stops {
		t.Fatalf("%d start and %d stop, want %d and %d", len(start), len(stop), starts, stops)
	}
	return start, stop
}

func TestAnEventStartsOnceThoughARollbackMovesIt(t *testing.T) {
	for again := 7; again <= 10+Grace; again++ {
		var tr Tracker
		steps(&tr, 1, 10, 10, hit)
		expect(t, &tr, 5, 1, 0)
		steps(&tr, 6, 10, again, hit)
		for frame := 11; frame < 30; frame++ {
			expect(t, &tr, frame-3, 0, 0)
			steps(&tr, frame, frame, again, hit)
		}
	}
}

func TestAnEventThatARollbackRemovedIsTakenBack(t *testing.T) {
	var tr Tracker
	steps(&tr, 1, 10, 10, hit)
	start, _ := expect(t, &tr, 5, 1, 0)
	id := start[0].ID
	steps(&tr, 6, 10+Grace, 0, hit)
	if _, stop := expect(t, &tr, 8, 0, 1); stop[0].ID != id {
		t.Errorf("took back %d, want %d", stop[0].ID, id)
	}
	expect(t, &tr, 14, 0, 0)
}

func TestAnEventThatASecondRollbackBringsBackGoesOnFromWhereItWas(t *testing.T) {
	const first, head = 10, 10 + Grace
	for again := first; again <= head; again++ {
		var tr Tracker
		steps(&tr, 1, first, first, hit)
		expect(t, &tr, 5, 1, 0)
		steps(&tr, 6, head, 0, hit)
		_, stop := expect(t, &tr, 5, 0, 1)
		stopped := stop[0].ID
		steps(&tr, 6, head, again, hit)
		want := head - first
		if again == first+Grace { // So much later, it is another event.
			want = 0
		}
		if start, _ := expect(t, &tr, 5, 1, 0); start[0].Late != want || start[0].ID == stopped {
			t.Errorf("back on frame %d, cue %d is cue %d and late by %d, want %d", again, stopped, start[0].ID, start[0].Late, want)
		}
	}
}

func TestAnEventLearnedLateStartsPartway(t *testing.T) {
	var tr Tracker
	steps(&tr, 1, 10, 0, hit)
	expect(t, &tr, 4, 0, 0)
	steps(&tr, 5, 11, 6, hit)
	if start, _ := expect(t, &tr, 7, 1, 0); start[0].Late != 5 {
		t.Errorf("late by %d, want 5", start[0].Late)
	}
}

func TestAKOWaitsUntilItIsConfirmed(t *testing.T) {
	var tr Tracker
	steps(&tr, 1, 10, 8, ko)
	expect(t, &tr, 5, 0, 0)
	steps(&tr, 6, 20, 0, ko)
	expect(t, &tr, 15, 0, 0)
	steps(&tr, 21, 26, 22, ko)
	expect(t, &tr, 21, 0, 0)
	if start, _ := expect(t, &tr, 22, 1, 0); start[0].Late != 0 {
		t.Errorf("a KO skips its first %d frames", start[0].Late)
	}
}

func TestARematchPlaysTheSameEventsAgain(t *testing.T) {
	var tr Tracker
	for range 2 {
		steps(&tr, 1, 10, 9, hit)
		expect(t, &tr, 6, 1, 0)
	}
}

func TestAFloodKeepsTheNewest(t *testing.T) {
	var tr Tracker
	for frame := 1; frame <= 3*capacity; frame++ {
		steps(&tr, frame, frame, frame, hit)
	}
	if start, _ := expect(t, &tr, 0, capacity, 0); start[capacity-1].Late != 0 {
		t.Error("the newest event was dropped")
	}
}

// Whatever is predicted, what is left standing is exactly what really happened.
func TestStartsLessStopsAreTheConfirmedEvents(t *testing.T) {
	const frames = 300
	for seed := range uint64(100) {
		dice := rand.New(rand.NewPCG(seed, 0))
		var tr Tracker
		var timeline [frames + 1][]sim.Event
		standing, confirmed := map[uint32]sim.Event{}, 0
		for head := 1; head <= frames; head++ {
			from := head
			if dice.IntN(3) == 0 {
				from = confirmed + 1 + dice.IntN(head-confirmed)
			}
			for frame := from; frame <= head; frame++ {
				timeline[frame] = nil
				if dice.IntN(4) == 0 && frame < frames-30 {
					timeline[frame] = []sim.Event{{Kind: sim.EventHit, Instance: uint16(frame / 6)}}
				}
				tr.Step(frame, timeline[frame])
			}
			confirmed = max(confirmed, head-dice.IntN(9))
			start, stop := tr.Poll(confirmed)
			for _, c := range start {
				standing[c.ID] = c.Event
			}
			for _, c := range stop {
				if _, ok := standing[c.ID]; !ok {
					t.Fatalf("seed %d: took back %+v, which was not playing", seed, c)
				}
				delete(standing, c.ID)
			}
		}
		balance := map[sim.Event]int{}
		for _, e := range standing {
			balance[e]++
		}
		for _, events := range timeline {
			for _, e := range events {
				balance[e]--
			}
		}
		for e, n := range balance {
			if n != 0 {
				t.Fatalf("seed %d: instance %d played %+d times too often", seed, e.Instance, n)
			}
		}
	}
}

func TestASwarmCrowdsOutNothingElse(t *testing.T) {
	var tr Tracker
	hits := 0
	for head := 1; head <= 100; head++ {
		// Every tick rolls back the whole of a 32-frame window.
		for frame := max(1, head-31); frame <= head; frame++ {
			events := []sim.Event{{Kind: sim.EventHit, Instance: uint16(frame)}}
			for i := range 90 {
				events = append(events, sim.Event{Kind: sim.EventGraze + sim.EventKind(i%2), Instance: uint16(frame*90 + i)})
			}
			tr.Step(frame, events)
		}
		start, stop := tr.Poll(max(0, head-31))
		for _, c := range start {
			if c.Kind == sim.EventHit {
				hits++
			}
		}
		if hits != head || len(stop) != 0 {
			t.Fatalf("by frame %d, %d hits have started and %d cues stopped", head, hits, len(stop))
		}
	}
}
