package rollback

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// One seed picks every option and fault. The match must stay one match through
// them, and finish once the network heals.
func TestChaos(t *testing.T) {
	var sent lossylink.Fingerprint
	for seed := range 400 {
		sent ^= chaos(t, seed)
	}
	if err := sent.Is(0xe4dbfe21); err != nil {
		t.Error(err)
	}
}

func chaos(t *testing.T, seed int) lossylink.Fingerprint {
	defer func() {
		if t.Failed() {
			t.Log("seed", seed)
		}
	}()
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	players := 2 + random.IntN(3)
	r := newRig(t, players, lossylink.Link{}, seed, func(c *toyConfig) {
		c.Delay, c.Window = random.IntN(maxDelay+1), 1+random.IntN(maxWindow)
		c.SparseSaving, c.RunAhead, c.Ease = random.IntN(3) == 0, random.IntN(3), seed%2 == 1
	})
	for from, p := range r.players {
		p.odds, p.hz, p.next = 1+random.IntN(10), time.Duration(57+random.IntN(6)), upTo(second)
		for to := range players {
			start := upTo(8 * second)
			r.net.SetLink(from, to, lossylink.Link{
				Latency: upTo(150 * ms), Jitter: upTo(100 * ms), InOrder: random.IntN(2) == 0,
				Loss: lossylink.Chance(random.IntN(30)) * lossylink.Percent, Duplicate: 5 * lossylink.Percent,
				Burst: lossylink.Percent, BurstLength: random.IntN(30),
				Outages: []lossylink.Outage{{Start: start, End: start + upTo(3*second), Hold: random.IntN(2) == 0}},
			})
		}
	}
	left := -1
	for epoch := range uint16(8) {
		r.run(upTo(2 * second))
		slot := random.IntN(players)
		other := (slot + 1 + random.IntN(players-1)) % players
		p := r.players[slot]
		if p.off || r.players[other].off {
			continue
		}
		switch random.IntN(5) {
		case 0:
			p.SetDelay(random.IntN(maxDelay + 1))
		case 1:
			p.next += upTo(second) // a hitch
		case 2:
			if left < 0 {
				left, p.off = slot, true
				r.players[other].Drop(slot)
			}
		case 3:
			// Failures overlap here, so the oldest checkpoint is the one to take.
			for i, donor := range r.players {
				if i != slot && !donor.off && donor.ConfirmedFrame() < r.players[other].ConfirmedFrame() {
					other = i
				}
			}
			if left < 0 || r.players[other].dropped != 0 {
				r.resume(slot, other, epoch+1, seed+int(epoch)+1)
			}
		}
	}
	r.net.ConnectAll(profile("city"))
	r.run(5 * second)
	r.finish()
	if left >= 0 {
		r.wantLeft(left)
	}
	return r.sent
}
