package render_test

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/render"
)

func Example() {
	rules := content.Builtin()
	state, err := sim.NewState(rules, sim.Duel(0, 0))
	if err != nil {
		panic(err)
	}
	var previous sim.State
	var scratch sim.Scratch
	view, batch := render.NewView(render.NewArt(), rules), ui.NewBatch()

	// Sixty times a second:
	state.CopyTo(&previous)
	sim.Step(rules, state, []sim.Input{sim.Right, 0}, &scratch)
	view.Step(state, scratch.Events())

	// And whenever the window wants a picture. In a game, Begin takes the screen.
	before := state.Checksum()
	batch.Begin(nil)
	view.Draw(batch, &render.Frame{Previous: &previous, Current: state, Fraction: 0.5, Confirmed: int(state.Frame)})
	batch.End()

	fmt.Println("unchanged:", state.Checksum() == before)
	fmt.Println("the second of two alike wears palette", render.Palette(state, 1))
	// Output:
	// unchanged: true
	// the second of two alike wears palette 1
}
