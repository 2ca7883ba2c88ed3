package replay

import (
	"math/rand/v2"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

func TestSeekingAndSteppingShowTheSameFrames(t *testing.T) {
	for _, sc := range []script{{}, {start: 130, players: 3}, {plant: nudge(450), keep: []int{450}}} {
		sc.frames = 1500
		tk := sc.play(t)
		for form, r := range tk.forms(t) {
			c, random := r.Cursor(), rand.New(rand.NewPCG(3, 4))
			at := func(frame int) {
				t.Helper()
				if c.Frame() != frame || c.State().Checksum() != tk.checksums[frame] || !c.Matches() {
					t.Fatalf("%s: frame %d is wrong; the cursor is at %d", form, frame, c.Frame())
				}
			}
			events := 0
			for frame := sc.start; frame <= sc.frames; frame++ {
				at(frame)
				if c.Step() != (frame < sc.frames) {
					t.Fatalf("%s: the step from frame %d", form, frame)
				}
				events += len(c.Events())
			}
			if events == 0 {
				t.Errorf("%s: no events", form)
			}
			for range 100 {
				frame := random.IntN(sc.frames+200) - 100
				c.Seek(frame)
				at(min(max(frame, sc.start), sc.frames))
				if len(c.Events()) != 0 {
					t.Fatalf("%s: events after a seek", form)
				}
			}
		}
	}
}

func TestASeekStartsFromAKeyframe(t *testing.T) {
	for form, r := range (script{frames: 1000}).play(t).forms(t) {
		c := r.Cursor()
		c.Seek(1000) // A log has keyframes from here on.
		if c.rewind(899); c.Frame() != 600 {
			t.Errorf("%s: starts from frame %d", form, c.Frame())
		}
	}
}

func TestACursorShowsADesyncUntilTheNextKeyframe(t *testing.T) {
	c := read(t, script{frames: 400, plant: nudge(290)}.play(t).file).Cursor()
	for c.Step() {
		if c.Matches() != (c.Frame() < 290 || c.Frame() >= 300) {
			t.Fatalf("frame %d: matches is %v", c.Frame(), c.Matches())
		}
	}
}

func TestSteppingAllocatesNothing(t *testing.T) {
	c := read(t, script{frames: 1400}.play(t).file).Cursor()
	if allocs := alloctest.Count(func() {
		for range 700 {
			c.Step()
		}
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
