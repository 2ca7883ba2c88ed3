package netplay

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// A player who comes back to a match is sent its past: for each frame, every
// slot's input in two bytes, and the low half of the checksum in four. A recording
// would also carry the rules, which they have, and which may be megabytes.

// pastBytes holds a quarter of an hour, so that a match does not allocate for it.
const pastBytes = 1 << 20

func appendFrame(past []byte, frame rollback.Confirmed[sim.State, sim.Input]) []byte {
	for _, input := range frame.Inputs {
		past = binary.LittleEndian.AppendUint16(past, uint16(input))
	}
	return binary.LittleEndian.AppendUint32(past, uint32(frame.Checksum))
}

func (f *fight) Past() []byte { return f.past }

func (f *fight) Replay(past []byte, each func(rollback.Confirmed[sim.State, sim.Input])) error {
	inputs := make([]sim.Input, len(f.Match.Setup().Players))
	if len(past)%(2*len(inputs)+4) != 0 {
		return errors.New("its recording is cut off")
	}
	state, err := sim.NewState(f.Match.Rules(), f.Match.Setup())
	if err != nil {
		return err
	}
	var chain uint64
	for frame := 1; len(past) > 0; frame++ {
		for slot := range inputs {
			inputs[slot], past = sim.Input(binary.LittleEndian.Uint16(past)), past[2:]
		}
		ended := state.Phase == sim.Over || f.start.Limit > 0 && frame > f.start.Limit
		f.Engine.Step(state, inputs)
		checksum := state.Checksum()
		if ended || uint32(checksum) != binary.LittleEndian.Uint32(past) {
			return fmt.Errorf("frame %d of its recording comes out differently here", frame)
		}
		past, chain = past[4:], rollback.ChainChecksum(chain, checksum)
		each(rollback.Confirmed[sim.State, sim.Input]{Frame: frame, State: state, Inputs: inputs, Checksum: checksum, Chain: chain})
	}
	return nil
}
