package rollback_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

func TestEveryWayOfSittingPlaysOneMatch(t *testing.T) {
	for _, c := range []struct {
		players int
		peers   [][]int
	}{
		{1, [][]int{{0}}},
		{4, [][]int{{2}}},
		{2, [][]int{{0, 1}}},
		{4, [][]int{{0, 2}, {1, 3}}},
		{5, [][]int{{4}, {0, 1, 2}}},
		{8, [][]int{{0, 1, 2, 3, 4, 5, 6}, {7}}},
		{8, [][]int{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}},
	} {
		for _, link := range []string{"lan", "wifi", "ocean"} {
			t.Run(fmt.Sprint(c.peers, link), func(t *testing.T) {
				tb := newTable(t, c.players, c.peers, profile(link), 1, func(c *config) { c.Window = 16 })
				if ticks := stalls(tb.machines, func() { tb.run(3 * second) }); ticks > 0 {
					t.Errorf("stalled for %d ticks", ticks)
				}
				match := tb.finish()
				for slot, m := range tb.routes {
					if stats := tb.machines[0].PeerStats(slot); (m == nil) != (match[1][slot] == away) || (m == nil) != stats.Dropped || stats.TimedOut {
						t.Errorf("slot %d played %+v, and is %+v", slot, match[1][slot], stats)
					}
				}
			})
		}
	}
}

func TestEachPlayerOnACouchHasTheirOwnDelay(t *testing.T) {
	tb := newTable(t, 4, [][]int{{0, 1, 3}, {2}}, profile("wifi"), 1, func(c *config) {
		if c.Local == 3 {
			c.Delays = []int{5, 0, 16}
		}
	})
	couch := tb.machines[0]
	delays := func() (frames [3]int) {
		for i, first := range []int{5, 0, 16} {
			frames[i] = first + len(couch.taken[i]) - couch.Frame()
		}
		return frames
	}
	for _, want := range [][3]int{{5, 0, 16}, {0, 9, 16}, {16, 16, 0}, {1, 2, 3}} {
		couch.SetDelays(want[:])
		if tb.run(second); delays() != want || couch.Stats().Delay != min(want[0], want[1], want[2]) {
			t.Errorf("the delays are %v, want %v", delays(), want)
		}
	}
	match := tb.finish()
	for i, want := range []int{6, 1, 17} {
		if got := firstFrameOf(match, couch.slots[i], couch.taken[i]); got != want {
			t.Errorf("slot %d's first input fell on frame %d, want %d", couch.slots[i], got, want)
		}
	}
}

func TestACouchLeavesAndReturnsAsOne(t *testing.T) {
	for seed := range 20 {
		tb := newTable(t, 6, [][]int{{0, 3}, {1, 2}, {4, 5}}, profile("wifi"), seed, func(c *config) { c.Delays = []int{seed % 17, 3} })
		tb.run(second)
		tb.resume(tb.machines[1])
		tb.run(second)
		tb.machines[2].off = true
		tb.machines[0].Drop(5)
		tb.run(time.Duration(seed%4*seed) * 10 * ms) // often too soon for a checkpoint to show it
		tb.resume(tb.machines[0])
		tb.run(second)
		match := tb.finish()
		if last := match[len(match)]; last[4] != away || last[5] != away {
			t.Errorf("seed %d: the couch that left plays %+v", seed, last[4:])
		}
	}
}

// Seven peers' inputs of 33 bytes, for a whole round trip, need several packets a tick.
func TestWideInputsAreForwardedAtFullSpeed(t *testing.T) {
	tb := newTable(t, 8, [][]int{{0}, {1}, {2, 3, 4, 5, 6, 7}}, profile("continent"), 1, func(c *config) { c.Window = 32 })
	tb.net.Connect(0, 2, lossylink.Link{Loss: lossylink.Certain})
	if ticks := stalls(tb.machines, func() { tb.run(5 * second) }); ticks > 0 {
		t.Errorf("stalled for %d ticks", ticks)
	}
	tb.finish()
}

func TestTheWrongNumberOfInputsIsAnError(t *testing.T) {
	for want, misuse := range map[string]func(*rollback.Session[world, pad]){
		"1 inputs for 2 local players": func(s *rollback.Session[world, pad]) { s.Tick(0, pad{}) },
		"3 inputs for 2 local players": func(s *rollback.Session[world, pad]) { s.TickAll(0, make([]pad, 3)) },
		"1 delays for 2 local players": func(s *rollback.Session[world, pad]) { s.SetDelays([]int{1}) },
	} {
		couch := newTable(t, 2, [][]int{{0, 1}}, lossylink.Link{}, 1).machines[0]
		if misuse(couch.Session); !strings.Contains(fmt.Sprint(couch.Err()), want) || couch.Status() != rollback.StatusMisused {
			t.Errorf("it is %v with %v, want %q", couch.Status(), couch.Err(), want)
		}
	}
}

func TestLockstepNeverGuessesOrCopies(t *testing.T) {
	for _, delay := range []int{0, 2, 8} {
		for _, lockstep := range [][2]bool{{true, true}, {true, false}} {
			tb := newTable(t, 3, [][]int{{0, 1}, {2}}, profile("continent"), delay, func(c *config) { c.Delay, c.Lockstep = delay, lockstep[c.Local/2] })
			m := tb.machines[0]
			m.rules.onStep = func(_ []pad, frame int, pass rollback.Pass) {
				if pass != rollback.PassFirst || m.Guessed(2, frame) {
					t.Fatalf("frame %d is stepped in pass %d, or on a guess", frame, pass)
				}
			}
			tb.run(second)
			// Only a delay that covers the trip keeps up the full speed.
			if ticks := stalls(tb.machines, func() { tb.run(2 * second) }); (ticks == 0) != (delay == 8) {
				t.Errorf("stalled for %d ticks with a delay of %d", ticks, delay)
			}
			tb.resume(tb.machines[1])
			tb.run(second)
			tb.net.ConnectAll(profile("lan"))
			tb.finish()
			if m.rules.copies != 1 || m.rules.steps != m.Frame() || m.PreviousState() != m.State() {
				t.Errorf("%d copies and %d steps in %d frames", m.rules.copies, m.rules.steps, m.Frame())
			}
		}
	}
}

func TestAStepCanAskWhetherAnInputIsAGuess(t *testing.T) {
	tb := newTable(t, 3, [][]int{{0}, {1}}, profile("continent"), 1, func(c *config) { c.Delay = 0 })
	m := tb.machines[0]
	var stepped, guessed [200][3]pad
	guesses := 0
	m.rules.onStep = func(inputs []pad, frame int, _ rollback.Pass) {
		for slot, input := range inputs {
			if m.Guessed(slot, frame) {
				guessed[frame][slot] = input
				guesses++
			} else {
				stepped[frame][slot] = input
			}
			if slot != 1 && m.Guessed(slot, frame) || m.Guessed(-1, frame) || m.Guessed(3, frame) {
				t.Fatalf("slot %d is a guess", slot)
			}
		}
	}
	tb.run(second)
	// Every input differs from the last, so every guess is wrong.
	for frame, inputs := range tb.finish() {
		if stepped[frame] != [3]pad(inputs) || guessed[frame][1] == inputs[1] {
			t.Fatalf("frame %d has %+v; it was known as %+v and guessed as %+v", frame, inputs, stepped[frame], guessed[frame])
		}
	}
	if guesses == 0 {
		t.Error("nothing was guessed")
	}
}
