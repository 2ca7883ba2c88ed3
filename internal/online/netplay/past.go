package netplay

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// A player who comes back to a match is sent its past: for each frame, every
// seat's input and the low half of the checksum, in four bytes each. A recording
// would also carry the rules, which they have, and which may be megabytes.

// pastBytes holds a quarter of an hour, so that a match does not allocate for it.
const pastBytes = 1 << 20

func appendFrame(past []byte, frame rollback.Confirmed[sim.State, carried]) []byte {
	for _, input := range frame.Inputs {
		past = binary.LittleEndian.AppendUint32(past, uint32(input))
	}
	return binary.LittleEndian.AppendUint32(past, uint32(frame.Checksum))
}

func (f *fight) Past() []byte { return f.past }

func (f *fight) Replay(past []byte, each func(rollback.Confirmed[sim.State, carried])) error {
	seats := make([]carried, len(f.start.Seats))
	if len(past)%(4*len(seats)+4) != 0 {
		return errors.New("its recording is cut off")
	}
	state, err := sim.NewState(f.Match.Rules(), f.Match.Setup())
	if err != nil {
		return err
	}
	next := func() (word uint32) {
		word, past = binary.LittleEndian.Uint32(past), past[4:]
		return word
	}
	for frame := 1; len(past) > 0; frame++ {
		for seat := range seats {
			seats[seat] = carried(next())
		}
		ended := state.Phase == sim.Over || f.start.Limit > 0 && frame > f.start.Limit
		f.Engine.Step(state, f.unpack(seats))
		checksum := state.Checksum()
		if ended || uint32(checksum) != next() {
			return fmt.Errorf("frame %d of its recording comes out differently here", frame)
		}
		each(rollback.Confirmed[sim.State, carried]{Frame: frame, State: state, Inputs: seats, Checksum: checksum})
	}
	return nil
}
