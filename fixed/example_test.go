package fixed_test

import (
	"fmt"

	"github.com/backstep-game/backstep/fixed"
)

// A turret fires at a target, up to five degrees wide of it.
func Example() {
	var state struct {
		Random         fixed.Rand
		Target, Bullet fixed.Vec
	}
	state.Random = fixed.Rand(42)
	state.Target = fixed.Vec{X: fixed.Int(30), Y: fixed.Int(40)}

	aim := fixed.Atan2(state.Target.Y, state.Target.X) + fixed.Degrees(int32(state.Random.IntN(11)-5))
	state.Bullet = fixed.Vec{X: fixed.One * 5 / 2}.Rotate(aim)

	fmt.Println("distance", state.Target.Len(), "bullet", state.Bullet)
	fmt.Printf("checksum %016x\n", fixed.Checksum(&state))
	// Output:
	// distance 50 bullet {1.63582 1.89052}
	// checksum 91b369c6b9a69544
}
