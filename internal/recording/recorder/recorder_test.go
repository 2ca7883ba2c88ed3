package recorder_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

var builtin = content.Builtin()

// flaky refuses some files.
type flaky struct {
	recorder.Store
	refuse map[int]bool
	asked  int
}

func (f *flaky) Create(wanted recorder.Wanted) (string, io.WriteCloser, error) {
	if f.asked++; f.refuse[f.asked] {
		return "", nil, errors.New("no space")
	}
	return f.Store.Create(wanted)
}

// record records parts of some lengths, with five frames missing between them.
func record(t *testing.T, store recorder.Store, lengths ...int) recorder.Saved {
	t.Helper()
	setup, scratch, inputs := sim.Duel(0, 1), new(sim.Scratch), make([]sim.Input, 2)
	state, err := sim.NewState(builtin, setup)
	if err != nil {
		t.Fatal(err)
	}
	r := recorder.New(recorder.Config{Store: store}, func(out io.Writer, _ int, start *sim.State) (recorder.Writer[sim.State, sim.Input], error) {
		return replay.NewWriter(out, replay.Header{Rules: builtin, Setup: setup, Start: start})
	})
	for _, length := range lengths {
		r.Begin(int(state.Frame), state)
		for frame := range length + 5 {
			sim.Step(builtin, state, inputs, scratch)
			if frame < length {
				r.Append(inputs, state.Checksum(), state)
			}
		}
	}
	r.Close()
	r.Wait()
	return r.Saved()
}

func TestEveryPartWithAFrameIsNamedAndEveryLossIsSaid(t *testing.T) {
	for name, c := range map[string]struct {
		lengths []int
		refuse  map[int]bool
		firsts  []int // the frames on which the files begin
		words   string
	}{
		"one part":               {lengths: []int{10}, firsts: []int{0}},
		"no frames":              {lengths: []int{0}, firsts: []int{0}},
		"a skip at the start":    {lengths: []int{0, 10}, firsts: []int{5}},
		"a skip at the end":      {lengths: []int{10, 0}, firsts: []int{0}},
		"the first part fails":   {lengths: []int{10, 10}, refuse: map[int]bool{1: true}, firsts: []int{15}, words: "no space"},
		"the last part fails":    {lengths: []int{10, 10}, refuse: map[int]bool{2: true}, firsts: []int{0}, words: "no space"},
		"more parts than it may": {lengths: []int{5, 5, 5, 5, 5}, firsts: []int{0, 10, 20, 30}, words: "stops early"},
	} {
		saved := record(t, &flaky{Store: recorder.In(t.TempDir()), refuse: c.refuse}, c.lengths...)
		if len(saved.Files) != len(c.firsts) || (saved.Err == nil) != (c.words == "") || saved.Err != nil && !strings.Contains(saved.Err.Error(), c.words) {
			t.Errorf("%s: %+v", name, saved)
			continue
		}
		for i, file := range saved.Files {
			if r, err := replay.Open(file); err != nil || !r.Complete || r.First() != c.firsts[i] || r.Verify() != nil {
				t.Errorf("%s: part %d is not whole from frame %d: %v", name, i, c.firsts[i], err)
			}
		}
	}
}
