package rooms

import (
	"testing"
	"time"
)

func TestOurOwnFreezeIsNotTakenForThePeersSilence(t *testing.T) {
	began := time.Unix(1e9, 0)
	o := NewOpening(began, Peer{}, 0)
	o.Hear(began.Add(time.Second), Event{Kind: PeerSignal})
	o.Excuse(began.Add(21*time.Second), 20*time.Second)
	if thawed, later := o.Outcome(began.Add(22*time.Second)), o.Outcome(began.Add(35*time.Second)); thawed != StillOpening || later != PeerGone {
		t.Errorf("the outcome is %v, and later %v", thawed, later)
	}
}

func TestASlowPathHasLongerToOpenWithinTheTimeout(t *testing.T) {
	began := time.Unix(1e9, 0)
	for need, want := range map[time.Duration]time.Duration{time.Second: OpenWait, 40 * time.Second: 40 * time.Second, time.Hour: time.Minute} {
		o, now := NewOpening(began, Peer{}, time.Minute), began
		o.Allow(need)
		for o.Outcome(now) == StillOpening {
			now = now.Add(time.Second)
			o.Hear(now, Event{Kind: PeerSignal})
		}
		if now.Sub(began) != want || o.Outcome(now) != NoRoute {
			t.Errorf("needing %v, it ended as %v after %v", need, o.Outcome(now), now.Sub(began))
		}
	}
}
