package rollback

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// Guesses produce knockouts that never happened, and miss the one that did.
func TestRollbackAcrossTheEnd(t *testing.T) {
	over := func(s *toy) bool { return s.frame > 30 && s.mix>>20%41 == 0 }
	phantoms := 0
	for seed := range 60 {
		r := newRig(t, 2+seed%3, profile("ocean"), seed, func(c *toyConfig) { c.SparseSaving, c.RunAhead = seed%2 == 0, seed%4/2 })
		guessed := maxFrame
		for _, p := range r.players {
			p.odds = 2
			p.game.onStep = func(s *toy, _ []uint16, _ Pass) {
				if over(s) {
					guessed = min(guessed, s.frame)
				}
			}
			p.config.OnConfirm = func(c Confirmed[toy, uint16]) {
				if over(c.State) {
					p.EndAt(c.Frame)
				}
			}
		}
		r.run(15 * second)
		end := r.players[0].Frame()
		r.wantDone(end)
		if !over(r.players[0].State()) {
			t.Fatalf("seed %d ended at frame %d, which is not a knockout", seed, end)
		}
		if guessed < end {
			phantoms++
		}
	}
	if phantoms == 0 {
		t.Error("no rollback ever undid a knockout")
	}
}

// Each peer stops the moment that it is done, and must not strand another.
func TestNobodyLeavesBeforeTheEndIsAcknowledged(t *testing.T) {
	link := profile("wifi")
	link.Loss = 50 * lossylink.Percent
	for seed := range 150 {
		r := newRig(t, 2+seed%3, link, seed)
		if seed%2 == 0 {
			r.net.SetLink(0, 1, cut(link, 800*ms, 4*second))
		}
		r.endAt(60)
		r.each = func(_ int, p *player) { p.off = p.Status() == StatusDone }
		r.run(10 * second)
		for _, p := range r.players {
			p.off = false
		}
		r.wantDone(60)
	}
}

func TestEndingTakesAboutARoundTrip(t *testing.T) {
	r := newRig(t, 2, lossylink.Link{Latency: 45 * ms}, 1)
	r.endAt(60)
	r.run(second + 200*ms)
	r.wantDone(60)
}

func TestNoFalseDesyncOnALongLinkWithNoDelay(t *testing.T) {
	r := newRig(t, 2, lossylink.Link{Latency: 150 * ms, Jitter: 20 * ms, Loss: 5 * lossylink.Percent}, 1, delay(0))
	r.players[0].odds, r.players[1].odds = 1, 1
	r.run(60 * second)
	if p := r.players[0]; p.PeerStats(1).AgreedFrame < p.ConfirmedFrame()-30 {
		t.Errorf("checksums are compared up to frame %d of %d", p.PeerStats(1).AgreedFrame, p.ConfirmedFrame())
	}
	r.finish()
}

func TestDesyncIsBracketedByEveryPeer(t *testing.T) {
	const end = 120
	for slip := 1; slip <= end; slip++ {
		r := newRig(t, 2+slip%3, profile("continent"), slip)
		r.players[1].game.slipAt = slip
		r.endAt(end)
		r.run(3 * second)
		for slot, p := range r.players {
			d, ok := p.Desync()
			if !ok || d.DiffersAt < slip || d.DiffersAt > slip+30 || d.DiffersAt > p.ConfirmedFrame() {
				t.Fatalf("slip at %d: slot %d is %v, %+v", slip, slot, p.Status(), d)
			}
			if !d.SecondHand && (d.AgreedFrame >= slip || d.AgreedFrame < slip-30 || slot != 1 && d.Slot != 1) {
				t.Fatalf("slip at %d: slot %d reports %+v", slip, slot, d)
			}
		}
	}
}

// One wrong frame that heals itself falls between two reports.
func TestChainCatchesAPassingDifference(t *testing.T) {
	for slip := 20; slip < 20+2*reportTicks; slip++ {
		r := newRig(t, 2, profile("lan"), 1)
		r.players[1].game.onStep = func(s *toy, _ []uint16, _ Pass) { s.mix = 0 }
		r.players[0].game.onStep = func(s *toy, _ []uint16, _ Pass) {
			if s.mix = 0; s.frame == slip {
				s.mix = 1
			}
		}
		r.run(second)
		if _, ok := r.players[1].Desync(); !ok {
			t.Errorf("frame %d went unchecked", slip)
		}
	}
}

// A detector that folds the checksum carelessly is blind to some of its bits.
func TestEveryChecksumBitReachesTheWire(t *testing.T) {
	for bit := range 64 {
		if uint32(ChainChecksum(7, 1<<bit)) == uint32(ChainChecksum(7, 0)) || uint32(ChainChecksum(1<<bit, 7)) == uint32(ChainChecksum(0, 7)) {
			t.Errorf("bit %d is lost", bit)
		}
	}
}

func TestDifferentEndsDoNotHang(t *testing.T) {
	for _, d := range []int{0, 2} {
		r := newRig(t, 2, profile("continent"), 1, delay(d))
		r.players[0].EndAt(60)
		r.run(3 * time.Second)
		for slot, p := range r.players {
			if d, ok := p.Desync(); !ok || d.DiffersAt != 60 {
				t.Errorf("slot %d is %v, %+v", slot, p.Status(), d)
			}
		}
	}
}
