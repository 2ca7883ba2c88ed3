package rollback

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// wantLeft checks that the survivors play the slot as gone from one frame on,
// and returns it.
func (r *rig) wantLeft(slot int) (left int) {
	r.t.Helper()
	for _, p := range r.players {
		if p.off {
			continue
		}
		got := p.PeerStats(slot).DroppedAt
		if got == 0 || left != 0 && got != left {
			r.t.Fatalf("slot %d left at frame %d for one survivor and %d for another", slot, left, got)
		}
		left = got
		for _, row := range p.rows {
			if (row.inputs[slot] == gone) != (row.state.frame >= left) {
				r.t.Fatalf("slot %d left at frame %d but plays %#x at %d", slot, left, row.inputs[slot], row.state.frame)
			}
		}
	}
	return left
}

func TestLeavingAtEveryOffset(t *testing.T) {
	for _, players := range []int{2, 3, 4} {
		for ticks := range 3 * defaultWindow {
			r := newRig(t, players, profile("ocean"), ticks, timeout(second))
			r.run(time.Duration(ticks) * frame)
			r.players[1].off = true
			if ticks%2 == 0 {
				r.each = r.dropTimedOut
			} else {
				r.players[0].Drop(1) // only one hears the goodbye
			}
			r.run(3 * second)
			r.finish()
			if left := r.wantLeft(1); ticks == 0 && left != 1 {
				t.Errorf("a peer that never spoke left at frame %d, want 1", left)
			}
		}
	}
}

func TestSurvivorsPoolTheLeaversInputs(t *testing.T) {
	r := newRig(t, 4, profile("city"), 1)
	r.net.SetLink(3, 0, cut(profile("city"), second-60*ms, forever))
	r.net.SetLink(3, 1, cut(profile("city"), second-30*ms, forever))
	r.run(second)
	r.players[3].off = true
	r.run(20 * ms)
	least, most := r.players[0].line.log.have[3], r.players[2].line.log.have[3]
	r.players[0].Drop(3)
	r.finish()
	if left := r.wantLeft(3); least >= most || left <= most {
		t.Errorf("left at frame %d, when survivors held from %d to %d", left, least, most)
	}
}

func TestASecondPlayerDiesWhileTheRestAgree(t *testing.T) {
	link := profile("wifi")
	link.Loss = 30 * lossylink.Percent
	for seed := range 200 {
		r := newRig(t, 4, link, seed, timeout(second))
		r.each = r.dropTimedOut
		r.net.SetLink(3, seed%2, cut(link, 400*ms, forever))
		r.run(500 * ms)
		r.players[3].off = true
		r.players[seed%3].Drop(3)
		r.run(time.Duration(seed) * ms)
		r.players[2].off = true
		r.run(3 * second)
		r.finish()
		r.wantLeft(2)
		r.wantLeft(3)
	}
}

func TestOneLostLinkIsForwardedAround(t *testing.T) {
	for _, players := range []int{3, 4, maxPlayers} {
		for _, bothWays := range []bool{false, true} {
			r := newRig(t, players, profile("city"), 1, timeout(second))
			r.each = r.dropTimedOut
			r.net.SetLink(0, 1, cut(profile("city"), second, forever))
			if bothWays {
				r.net.SetLink(1, 0, cut(profile("city"), second, forever))
			}
			r.run(2 * second)
			for slot, s := range r.measure(30 * second) {
				if s.StalledTicks > 0 || s.Ticks < 1795 || s.Ticks > 1805 || r.players[slot].longest > 150 {
					t.Errorf("slot %d: %+v, packets up to %d bytes", slot, s, r.players[slot].longest)
				}
			}
			if p := r.players[1].PeerStats(0); !p.Forwarded || p.Dropped {
				t.Errorf("across the lost link: %+v", p)
			}
			r.finish()
		}
	}
}

// While all wait for the dead player, two who cannot hear each other must not
// time each other out, and must still agree on the frame.
func TestALostLinkAndALeaver(t *testing.T) {
	r := newRig(t, 4, profile("continent"), 1, timeout(2*second))
	r.each = r.dropTimedOut
	r.net.Connect(0, 1, cut(profile("continent"), second, forever))
	r.run(4 * second)
	r.players[3].off = true
	r.run(4 * second)
	r.finish()
	r.wantLeft(3)
}

func TestADeafPlayerTakesNobodyWithThem(t *testing.T) {
	for _, heals := range []time.Duration{2500 * ms, forever} {
		r := newRig(t, 3, profile("city"), 1, timeout(second))
		r.each = r.dropTimedOut
		r.net.SetLink(0, 2, cut(profile("city"), second, heals))
		r.net.SetLink(1, 2, cut(profile("city"), second+200*ms, heals))
		r.players[2].timeout = 500 * ms
		r.run(1400 * ms)
		r.players[2].Drop(0) // while it still waits for slot 1
		r.run(5 * second)
		r.players[2].off = true
		r.finish()
		r.wantLeft(2)
	}
}

func TestADroppedPlayerIsTold(t *testing.T) {
	for _, players := range []int{2, 3, 4, maxPlayers} {
		r := newRig(t, players, profile("wifi"), 1)
		r.run(second)
		r.players[0].Drop(1)
		r.run(second)
		if got := r.players[1].Status(); got != StatusDropped {
			t.Errorf("the dropped player is %v", got)
		}
		r.players[1].off = true
		r.finish()
		r.wantLeft(1)
	}
}

// resume replaces a slot's session with one started from the donor's checkpoint.
func (r *rig) resume(slot, donor int, epoch uint16, seed int) *player {
	for other, p := range r.players {
		if other != slot && !p.off {
			if err := p.Readmit(slot, epoch); err != nil {
				r.t.Fatal(err)
			}
		}
	}
	config := r.players[slot].config
	var state *toy
	config.Start, state = r.players[donor].Checkpoint()
	config.Epoch, config.Resume = epoch, true
	return r.seat(config, state, seed)
}

func TestResumeAfterACrash(t *testing.T) {
	handedBack := 0
	for seed := range 180 {
		players := 2 + seed%3
		link := lossylink.Profiles()[seed%5].Link
		r := newRig(t, players, link, seed, window(1+seed%maxWindow), delay(seed%(maxDelay+1)))
		// The crashed peer's last inputs reach only some, or arrive very late.
		late := link
		late.Outages = []lossylink.Outage{{Start: 900 * ms, End: 1300 * ms, Hold: seed%2 == 0}}
		r.net.SetLink(1, 0, late)
		old := r.players[1]
		old.odds = 1
		r.run(second)
		old.off = true
		r.run(time.Duration(seed%4) * 200 * ms)

		sent := 0
		for slot, p := range r.players {
			if slot != 1 {
				sent = max(sent, p.line.log.have[1])
			}
		}
		p := r.resume(1, seed/3%2*(players-1)&^1, 99, seed+1000)
		handedBack += sent - p.config.Start.Frame
		r.run(3 * second)
		r.finish()
		for f := old.config.Delay + 1; f <= sent; f++ {
			if got, want := r.players[0].rows[f-1].inputs[1], old.taken[f-1-old.config.Delay]; got != want {
				t.Fatalf("seed %d: frame %d has %#x, but %#x was sent before the crash", seed, f, got, want)
			}
		}
	}
	if handedBack == 0 {
		t.Error("no checkpoint was ever behind the crashed peer's inputs")
	}
}

func TestResumeAfterAnotherPlayerLeft(t *testing.T) {
	for _, wait := range []time.Duration{0, 50 * ms, 20 * second} {
		r := newRig(t, 4, profile("continent"), 1)
		r.run(second)
		r.players[3].off = true
		r.players[0].Drop(3)
		r.run(wait)
		r.players[1].off = true
		r.run(second)
		r.resume(1, 2, 1, 5)
		r.run(2 * second)
		r.finish()
		r.wantLeft(3)
		if r.players[0].Readmit(3, 2) == nil || r.players[0].Readmit(0, 2) == nil || r.players[0].Readmit(4, 2) == nil {
			t.Error("readmitted a slot that is not a remote player")
		}
	}
}

func TestForwardedInputsAreASignOfLife(t *testing.T) {
	a, _ := pair(t)
	a.Poll(0)
	a.Poll(second)
	if a.takeInputs(1, span{1, 1}, new([maxBlock]uint16)); a.PeerStats(1).SilentFor != 0 {
		t.Errorf("%+v", a.PeerStats(1))
	}
}

func TestAPlayerOnTheLastFrameIsOutIfTheOthersPlayedItWithoutThem(t *testing.T) {
	for settled, want := range map[slots]Status{0: StatusEnding, only(0): StatusDropped} {
		r := newRig(t, 3, profile("lan"), 1)
		r.run(second)
		a := r.players[0]
		a.status = StatusEnding
		if a.expelledBy(1, &header{roster: roster{dropped: only(0), settled: settled}}); a.Status() != want {
			t.Errorf("it is %v, want %v", a.Status(), want)
		}
	}
}

func TestWhatWasSaidOfASeatsLastPlayerIsForgotten(t *testing.T) {
	r := roster{dropped: 3, settled: 3, agreed: 3}
	if r.forget(only(0)); r != (roster{dropped: 2, settled: 2, agreed: 2}) {
		t.Errorf("%+v", r)
	}
}
