package replay_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/backstep-game/backstep/internal/replay"
	"github.com/backstep-game/backstep/internal/sim"
)

// Two peers record the same match, but on frame 100 one of them goes wrong.
func ExampleDiff() {
	golden, err := replay.Open("testdata/golden/rook-vesper.bsr")
	if err != nil {
		log.Fatal(err)
	}
	record := func(faulty bool) *replay.Replay {
		var file bytes.Buffer
		w, err := replay.NewWriter(&file, golden.Header)
		if err != nil {
			log.Fatal(err)
		}
		state, _ := sim.NewState(golden.Rules, golden.Setup)
		inputs, scratch := make([]sim.Input, 2), new(sim.Scratch)
		for range 100 {
			sim.Step(golden.Rules, state, inputs, scratch)
			if faulty && state.Frame == 100 {
				state.Fighters[1].Meter += 25
			}
			_ = w.Append(inputs, state.Checksum(), state) // End reports a failed write.
		}
		_ = w.Keep(state)
		if err := w.End(); err != nil {
			log.Fatal(err)
		}
		r, err := replay.Read(&file)
		if err != nil {
			log.Fatal(err)
		}
		return r
	}
	d, _ := replay.Diff(record(false), record(true))
	fmt.Println(d.Frame, d.Cause, d.Fields)
	// Output: 100 state [{fighter[1].meter 0 25}]
}

func ExampleCursor() {
	r, err := replay.Open("testdata/golden/rook-vesper.bsr")
	if err != nil {
		log.Fatal(err)
	}
	c := r.Cursor()
	c.Seek(r.Last())
	fmt.Println(c.State().Phase, c.Matches())
	c.Seek(0)
	c.Step()
	fmt.Println(c.State().Phase, c.Frame())
	// Output:
	// over true
	// intro 1
}
