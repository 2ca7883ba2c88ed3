package runner

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
)

// Lag makes each of a machine's links worse, for playtesting.
type Lag struct {
	RoundTrip time.Duration // is added to it
	Jitter    time.Duration // is the most that a packet takes beyond that
	Loss      float64       // is the share of packets lost, in each direction
}

// lagQueue applies a Lag. It puts the whole round trip on what arrives, since a game
// cannot tell that from half each way, and so nothing is left unsent at a goodbye.
type lagQueue struct {
	Lag
	random *rand.Rand
	held   []heldEvent // in the order that they are due
	due    []party.Event
}

type heldEvent struct {
	party.Event
	until time.Time
}

// loses decides the fate of one packet.
func (l *lagQueue) loses() bool { return l.Loss > 0 && l.random.Float64() < l.Loss }

// delay takes the events that have come, and returns those that are due until the next call.
func (l *lagQueue) delay(now time.Time, events []party.Event) []party.Event {
	if l.Lag == (Lag{}) {
		return events
	}
	for _, e := range events {
		until := now.Add(l.RoundTrip)
		if e.Kind == party.Packet {
			if l.loses() {
				continue
			}
			until = until.Add(time.Duration(l.random.Float64()*float64(l.Jitter)) - e.Waited)
		}
		e.Data = slices.Clone(e.Data)
		l.held = append(l.held, heldEvent{e, until})
	}
	slices.SortStableFunc(l.held, func(a, b heldEvent) int { return a.until.Compare(b.until) })
	for l.due = l.due[:0]; len(l.held) > 0 && !l.held[0].until.After(now); l.held = l.held[1:] {
		e := l.held[0]
		e.Waited = now.Sub(e.until)
		l.due = append(l.due, e.Event)
	}
	return l.due
}
