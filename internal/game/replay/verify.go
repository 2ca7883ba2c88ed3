package replay

import (
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// Verify plays the recording's inputs from its start and compares every
// checksum and every stored state. It returns nil if all agree, and otherwise
// the first difference, with the recording as A and this run as B.
func (r *Replay) Verify() *recording.Difference {
	var (
		state, stored sim.State
		inputs        [sim.MaxPlayers]sim.Input
		scratch       sim.Scratch
		d             *recording.Difference
	)
	r.origin.CopyTo(&state)
	keyframes := r.States
	for frame := r.First(); frame <= r.Last(); frame++ {
		if frame > r.First() {
			sim.Step(r.Rules, &state, r.AppendInputs(inputs[:0], frame), &scratch)
		}
		if d == nil && state.Checksum() != r.Checksum(frame) {
			d = r.mismatch(frame, r.Checksum(frame), &state)
		}
		// Past a wrong checksum, play on only to find a state that says what is wrong.
		for ; len(keyframes) > 0 && keyframes[0].Frame == frame; keyframes = keyframes[1:] {
			if stored.UnmarshalBinary(keyframes[0].Data) != nil || stored.Equal(&state) {
				continue
			}
			if d == nil {
				d = r.mismatch(frame, stored.Checksum(), &state)
			}
			d.Fields, d.FieldsFrame = sim.Diff(&stored, &state), frame
			return d
		}
		if d != nil && len(keyframes) == 0 {
			break
		}
	}
	return d
}

func (r *Replay) mismatch(frame int, recorded uint64, simulated *sim.State) *recording.Difference {
	d := &recording.Difference{Cause: recording.CauseState}
	d.Place(r.Recording, r.Recording, frame)
	d.ChecksumA, d.ChecksumB = recorded, simulated.Checksum()
	return d
}
