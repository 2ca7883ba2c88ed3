package replay_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/backstep-game/backstep/replay"
	"github.com/backstep-game/backstep/sim"
)

// record returns ten seconds in which the second player jumps on one frame.
func record(jumpAt int) *replay.Replay {
	state, err := sim.NewState(sim.Builtin(), sim.Setup{Players: make([]sim.Player, 2)})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	w, err := replay.NewWriter(&file, state, "left", "right")
	for frame := 1; frame <= 10*sim.FrameRate && err == nil; frame++ {
		inputs := []sim.Input{0, 0}
		if frame == jumpAt {
			inputs[1] = sim.Up
		}
		state.Step(inputs...)
		err = w.Append(state, inputs...)
	}
	if err != nil || w.End() != nil {
		log.Fatal("cannot record: ", err)
	}
	r, err := replay.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	return r
}

// Play a recording, and pick out what happened in it.
func Example() {
	r := record(200) // or replay.Open("match.bsr")
	fmt.Println(r.Last(), "frames; verified:", r.Verify() == nil)

	state := r.State(r.First())
	for state.Frame() < r.Last() {
		state.Step(r.Inputs(state.Frame() + 1)...)
		for _, event := range state.Events() {
			if event.Kind == "jump" {
				fmt.Println(r.Names()[event.Slot], "jumps")
			}
		}
	}
	// Output:
	// 600 frames; verified: true
	// right jumps
}

func ExampleDiff() {
	d, err := replay.Diff(record(200), record(300))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("frame", d.Frame, "cause", d.Cause)
	for _, field := range d.Fields {
		if field.Field == "fighter[1].action" {
			fmt.Println(field.Field, field.A, field.B)
		}
	}
	// Output:
	// frame 200 cause input
	// fighter[1].action jump-squat idle
}
