package match

import (
	"cmp"
	"errors"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// carried is what one seat puts into a frame: its own input and, above that, a
// bot's. With two people or more there is at most one bot for each, so seat n
// plays the nth bot, rollback need know nothing of bots, and one leaves with
// whoever carried it.
type carried uint32

func carry(own, bot sim.Input) carried { return carried(own) | carried(bot)<<16 }

// game is sim as rollback plays it.
type game struct {
	match   *Match
	inputs  [sim.MaxPlayers]sim.Input
	stepped bool // in the last tick
	depth   int  // frames that the last tick stepped again
}

// unpack returns the inputs by slot, until the next call.
func (g *game) unpack(seats []carried) []sim.Input {
	inputs := g.inputs[:len(g.match.setup.Players)]
	for slot := range inputs {
		if slot < len(seats) {
			inputs[slot] = sim.Input(seats[slot])
		} else {
			inputs[slot] = sim.Input(seats[slot-len(seats)] >> 16)
		}
	}
	return inputs
}

func (g *game) Step(state *sim.State, seats []carried, _ int, pass rollback.Pass) {
	if pass == rollback.PassRollback {
		g.depth++
	} else {
		g.stepped = true
	}
	g.match.step(state, g.unpack(seats))
}

func (*game) Copy(dst, src *sim.State)         { src.CopyTo(dst) }
func (*game) Checksum(state *sim.State) uint64 { return state.Checksum() }

// Encode and Decode make the game a rollback.RefereedGame.
func (*game) Encode(dst []byte, state *sim.State) []byte {
	dst, _ = state.AppendBinary(dst) // it cannot fail
	return dst
}

func (g *game) Decode(state *sim.State, data []byte) error {
	m := g.match
	if err := cmp.Or(state.UnmarshalBinary(data), state.Validate(m.options.Rules)); err != nil {
		return err
	}
	if int(state.Players) != len(m.setup.Players) || state.Stage != m.setup.Stage || !isFrame(int(state.Frame)) {
		return errors.New("the state is of another match")
	}
	return nil
}
