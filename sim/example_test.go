package sim_test

import (
	"fmt"
	"log"

	"github.com/backstep-game/backstep/rollback"
	"github.com/backstep-game/backstep/sim"
)

// A bot that walks up and keeps pressing Heavy beats a player who does nothing.
func Example() {
	state, err := sim.NewState(sim.Builtin(), sim.Setup{Players: []sim.Player{{Fighter: "rook"}, {Fighter: "brick"}}})
	if err != nil {
		log.Fatal(err)
	}
	for !state.Over() {
		var input sim.Input
		if state.Fighter(1).X-state.Fighter(0).X > 90 {
			input = sim.Right
		} else if state.Frame()%2 == 0 {
			input = sim.Heavy
		}
		state.Step(input, 0)
	}
	fmt.Println("winners:", state.Winners(), "rounds:", state.Fighter(0).Wins)
	// Output: winners: [0] rounds: 2
}

// The same inputs lead from a snapshot to the same state.
func ExampleState_CopyTo() {
	state, err := sim.NewState(sim.Builtin(), sim.Setup{Players: make([]sim.Player, 2)})
	if err != nil {
		log.Fatal(err)
	}
	var snapshot sim.State
	state.CopyTo(&snapshot)
	for _, s := range []*sim.State{state, &snapshot} {
		for range 120 {
			s.Step(sim.Right, sim.Down)
		}
	}
	fmt.Println(state.Fighter(0).Action, state.Fighter(1).Action, state.Checksum() == snapshot.Checksum())
	// Output: walk crouch true
}

// game is all that package rollback needs.
type game struct{}

func (game) Step(s *sim.State, inputs []sim.Input, _ int, _ rollback.Pass) { s.Step(inputs...) }
func (game) Copy(dst, src *sim.State)                                      { src.CopyTo(dst) }
func (game) Checksum(s *sim.State) uint64                                  { return s.Checksum() }

// The game under rollback's sync test, which rolls back every frame.
func Example_rollback() {
	state, err := sim.NewState(sim.Builtin(), sim.Setup{Players: make([]sim.Player, 2)})
	if err != nil {
		log.Fatal(err)
	}
	test, err := rollback.NewSyncTest(game{}, state, rollback.SyncTestConfig{Players: 2})
	for frame := 0; frame < 600 && err == nil; frame++ {
		err = test.Tick([]sim.Input{sim.Input(frame / 7 % 512), sim.Input(frame / 5 % 512)})
	}
	fmt.Println(test.State().Frame(), err)
	// Output: 600 <nil>
}
