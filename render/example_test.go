package render_test

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/render"
	"github.com/backstep-game/backstep/sim"
)

// The program in examples/draw does this in a window.
func Example() {
	state, err := sim.NewState(sim.Builtin(), sim.Setup{Players: []sim.Player{{Fighter: "rook"}, {Fighter: "brick"}}})
	if err != nil {
		panic(err)
	}
	view, screen := render.NewView(nil), ebiten.NewImage(240, 135)
	view.Names = []string{"Ada", "Grace"}

	// In a game's Update, sixty times a second:
	for range 100 {
		state.Step(sim.Right, 0)
		view.Step(state)
	}

	// In its Draw. The first pictures are of a loading bar.
	before := state.Checksum()
	for !view.Ready() {
		view.Draw(screen, render.Frame{Current: state})
		time.Sleep(time.Second / sim.FrameRate)
	}

	fmt.Println("drew frame", state.Frame())
	fmt.Println("unchanged:", state.Checksum() == before)
	// Output:
	// drew frame 100
	// unchanged: true
}
