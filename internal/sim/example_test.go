package sim_test

import (
	"fmt"
	"log"

	"github.com/backstep-game/backstep/internal/content"
	"github.com/backstep-game/backstep/internal/sim"
)

// A snapshot is a copy, and the same inputs always lead from it to the same state.
func Example() {
	rules := content.Builtin() // a replay's header holds a ruleset too
	state, err := sim.NewState(rules, sim.Duel(0, 0))
	if err != nil {
		log.Fatal(err)
	}
	var snapshot sim.State
	state.CopyTo(&snapshot)

	var scratch sim.Scratch
	for _, s := range []*sim.State{state, &snapshot} {
		for range 100 {
			sim.Step(rules, s, []sim.Input{sim.Right, sim.Down}, &scratch)
		}
	}
	fmt.Println(state.Fighters[0].Action, state.Fighters[1].Action, state.Checksum() == snapshot.Checksum())

	snapshot.Fighters[1].Meter = 5
	fmt.Println(sim.Diff(state, &snapshot))
	// Output:
	// walk crouch true
	// [{fighter[1].meter 0 5}]
}
