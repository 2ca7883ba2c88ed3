package sim

import "github.com/backstep-game/backstep/internal/game/sim"

// Input is what one player holds during one frame: the constants below, joined
// with |. Zero is nothing. These are the numbers in a checksum log.
type Input uint16

// The directions, which are the screen's, and the buttons. Opposite directions
// cancel out.
const (
	Up       = Input(sim.Up)
	Down     = Input(sim.Down)
	Left     = Input(sim.Left)
	Right    = Input(sim.Right)
	Light    = Input(sim.Light)
	Heavy    = Input(sim.Heavy)
	Special  = Input(sim.Special)
	Throw    = Input(sim.Throw)
	Backstep = Input(sim.Backstep)
)

// Gone is the input of a player who has left the match.
const Gone = Input(sim.Gone)

// Stick returns the directions for a stick whose axes each run from -4 to 4,
// with y upward. The arena aims and walks by how far it is tilted; a duel does not.
func Stick(x, y int) Input { return Input(sim.Stick(x, y)) }

// String writes the input in numpad notation for someone facing right: "3LS" is
// down, right, Light and Special.
func (in Input) String() string { return sim.Input(in).String() }
