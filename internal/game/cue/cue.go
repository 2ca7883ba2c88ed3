// Package cue decides which of a match's events to show or play, when rollbacks
// make steps happen more than once. Each event starts once, however often it is
// resimulated and even if it moves by a few frames; one that a rollback removed
// is taken back; and what ends a round waits until it is confirmed.
//
// It neither draws nor makes a sound, and it does not allocate.
package cue

import (
	"cmp"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Grace is how many frames after its own an event that a rollback removed is
// kept, in case it was only put off. Otherwise it would stop and start again.
const Grace = 4

// capacity bounds the events that wait to be confirmed. Past it the oldest go.
const capacity = 256

// A swarm of pellets makes dozens of small events a step. Only a sample of them
// is kept, and in half of the room at most, so that they crowd out nothing else.
const swarmSample = 3 // of each kind in a step

// Swarms reports whether a kind of event comes by the dozen.
func Swarms(kind sim.EventKind) bool {
	return kind == sim.EventGraze || kind == sim.EventRicochet || kind == sim.EventReflect
}

// Cue is an event to start, or to take back.
type Cue struct {
	sim.Event
	ID    uint32 // the same when it is taken back as when it started
	Frame int    // the frame whose step made it
	Late  int    // how many frames of it to skip, because it was learned late
}

type entry struct {
	Cue
	started bool
	undone  bool // rolled back, and not yet made again
	// takenBack is the frame of a cue that was stopped, or else 0. Should a second
	// rollback bring it back, it goes on from there, so that its start is not repeated.
	takenBack int
}

// Tracker follows one match. The zero value is ready.
type Tracker struct {
	entries           [capacity]entry
	start, stop       [capacity]Cue
	count             int
	latest, confirmed int
	serial            uint32
}

// Step takes the events of the step that made a frame. Call it after every
// step, resimulated ones too. A jump forward, or back past the confirmed frame,
// is a seek or a new match, and forgets what came before.
func (t *Tracker) Step(frame int, events []sim.Event) {
	if frame <= t.confirmed || frame > t.latest+1 {
		t.count, t.confirmed = 0, frame-1
	}
	if frame <= t.latest {
		for i := range t.count {
			e := &t.entries[i]
			e.undone = e.undone || e.Frame >= frame
		}
	}
	t.latest = frame
	var taken [sim.EventKindCount]int
	for i := range events {
		event := &events[i]
		if Swarms(event.Kind) {
			if taken[event.Kind]++; taken[event.Kind] > swarmSample {
				continue
			}
		}
		t.note(frame, event)
	}
}

func (t *Tracker) note(frame int, event *sim.Event) {
	for i := range t.count {
		if e := &t.entries[i]; e.undone && same(&e.Event, event) && (e.takenBack == 0 || frame < e.takenBack+Grace) {
			e.Event, e.Frame, e.undone = *event, frame, false
			return
		}
	}
	if Swarms(event.Kind) && t.count >= capacity/2 {
		return
	}
	if t.count == capacity {
		t.count = len(slices.Delete(t.entries[:], 0, 1))
	}
	t.serial++
	t.entries[t.count] = entry{Cue: Cue{Event: *event, ID: t.serial, Frame: frame}}
	t.count++
}

func same(a, b *sim.Event) bool {
	return a.Kind == b.Kind && a.Slot == b.Slot && a.Target == b.Target &&
		a.Instance == b.Instance && a.Part == b.Part && a.Shot == b.Shot && a.Item == b.Item
}

// Poll returns what starts now and what was started and did not happen after
// all. Call it once the steps of a tick are done, with the last frame that no
// rollback can change. The lists last until the next Poll.
func (t *Tracker) Poll(confirmed int) (start, stop []Cue) {
	t.confirmed = min(confirmed, t.latest)
	start, stop = t.start[:0], t.stop[:0]
	kept := t.entries[:0]
	for _, e := range t.entries[:t.count] {
		final := e.Kind == sim.EventKO || e.Kind == sim.EventRoundEnd || e.Kind == sim.EventSuddenDeath
		switch {
		case e.undone && !e.started:
			if e.takenBack == 0 || t.confirmed >= e.takenBack+Grace {
				continue
			}
		case e.undone && t.latest >= e.Frame+Grace:
			stop = append(stop, e.Cue)
			t.serial++
			e.ID, e.started, e.takenBack = t.serial, false, e.Frame
		case !e.started && (!final || e.Frame <= t.confirmed):
			if e.started = true; !final {
				e.Late = t.latest - min(e.Frame, cmp.Or(e.takenBack, e.Frame))
			}
			start = append(start, e.Cue)
		}
		if e.undone || e.Frame > t.confirmed {
			kept = append(kept, e)
		}
	}
	t.count = len(kept)
	return start, stop
}

// Settled reports whether a state's phase began on a confirmed frame. Only then
// may its Ending, Scorers or Winners be announced.
func Settled(s *sim.State, confirmed int) bool {
	return int(s.Frame)-int(s.PhaseFrame) <= confirmed
}

// FinalRound reports whether whoever takes a state's round takes the match. A
// first round is never called that.
func FinalRound(s *sim.State) bool {
	return s.MatchPointForAll() && s.Round > 1
}
