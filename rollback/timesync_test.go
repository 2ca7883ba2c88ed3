package rollback

import (
	"math"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// measure runs on, and returns what each player counted meanwhile.
func (r *rig) measure(length time.Duration) []Stats {
	var stats []Stats
	for _, p := range r.players {
		stats = append(stats, p.Stats())
	}
	r.run(length)
	for slot, p := range r.players {
		s, now := &stats[slot], p.Stats()
		*s = Stats{
			Ticks: now.Ticks - s.Ticks, StalledTicks: now.StalledTicks - s.StalledTicks,
			Rollbacks: now.Rollbacks - s.Rollbacks, Resimulated: now.Resimulated - s.Resimulated,
		}
	}
	return stats
}

func depth(s Stats) float64 { return float64(s.Resimulated) / float64(s.Rollbacks) }

func TestNeitherSideTakesAllTheRollbacks(t *testing.T) {
	for name, skew := range map[string]func(*rig){
		"58 Hz":          func(r *rig) { r.players[1].hz = 58 },
		"late start":     func(r *rig) { r.players[1].next += 3 * second },
		"unequal delays": func(r *rig) { r.players[0].SetDelay(0); r.players[1].SetDelay(4) },
		"lopsided link":  func(r *rig) { r.net.SetLink(0, 1, profile("city")) },
	} {
		r := newRig(t, 2, profile("ocean"), 1)
		skew(r)
		r.run(20 * second)
		s := r.measure(60 * second)
		if math.Abs(depth(s[0])-depth(s[1])) > 0.2 || s[0].StalledTicks+s[1].StalledTicks > 0 {
			t.Errorf("%s: depths %.2f and %.2f, %+v", name, depth(s[0]), depth(s[1]), s)
		}
		r.finish()
	}
}

func TestMatchesRunAtTrueSpeed(t *testing.T) {
	for _, p := range lossylink.Profiles() {
		r := newRig(t, 2, p.Link, 1)
		r.run(2 * time.Minute)
		sum, n := 0.0, 0.0
		r.each = func(_ int, p *player) { sum, n = sum+math.Abs(p.Pace()-1), n+1 }
		if ticks := r.measure(100 * second)[0].Ticks; ticks < 5988 || ticks > 6012 || sum/n > 0.005 {
			t.Errorf("%s: %d ticks in 100 s, pace off by %.4f on average", p.Name, ticks, sum/n)
		}
	}
}

func TestFourPeersOnUnequalLinks(t *testing.T) {
	for seed := range 3 {
		r := newRig(t, 4, lossylink.Link{}, seed)
		names := []string{"lan", "city", "continent", "ocean"}
		for a := range names {
			for b := range a {
				r.net.Connect(a, b, profile(names[a]))
			}
		}
		r.players[1].hz = 59
		r.players[2].next += 100 * ms
		r.run(15 * second)
		var sums [4][4]float64
		r.each = func(slot int, p *player) {
			for other := range 4 {
				sums[slot][other] += p.PeerStats(other).FramesAhead
			}
		}
		for slot, s := range r.measure(60 * second) {
			for other, sum := range sums[slot] {
				if mean := sum / float64(s.Ticks); math.Abs(mean) > 0.3 || s.StalledTicks > 0 {
					t.Errorf("slot %d is %.2f frames ahead of %d, and stalled %d times", slot, mean, other, s.StalledTicks)
				}
			}
		}
		r.finish()
	}
}

func TestRoundTripAndJitter(t *testing.T) {
	for _, p := range lossylink.Profiles() {
		r := newRig(t, 2, p.Link, 1)
		r.run(40 * second) // past the wrap of the stamps
		got, want := r.players[0].PeerStats(1), 2*p.Link.Latency
		// Each way, a packet waits up to a tick to be received.
		if got.RTT < want-p.Link.Jitter || got.RTT > want+2*frame+ms || got.Jitter < p.Link.Jitter/4 || got.Jitter > p.Link.Jitter+frame/2 {
			t.Errorf("%s: round trip %v, jitter %v", p.Name, got.RTT, got.Jitter)
		}
	}
}

func TestEasingSlowsDownToAStallAndWaitsAtFullSpeed(t *testing.T) {
	a, _ := pair(t, window(32), func(c *toyConfig) { c.Ease = true })
	for frame := 1; frame <= 40; frame++ {
		a.Tick(0, 0)
		want := 1.0
		if frame > 16 && frame < 32 {
			want = 1 - 0.6*float64(frame-16)/16
		}
		if math.Abs(a.Pace()-want) > 1e-6 {
			t.Fatalf("the pace after tick %d is %v, want %v", frame, a.Pace(), want)
		}
	}
}
