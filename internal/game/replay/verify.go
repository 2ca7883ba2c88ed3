package replay

import "github.com/backstep-game/backstep/internal/game/sim"

// Verify plays the recording's inputs from its start and compares every
// checksum and every stored state. It returns nil if all agree, and otherwise
// the first difference, with the recording as A and this run as B.
func (r *Replay) Verify() *Difference {
	var (
		state, stored sim.State
		scratch       sim.Scratch
		d             *Difference
	)
	r.origin.CopyTo(&state)
	keyframes := r.keyframes
	for frame := r.First(); frame <= r.Last(); frame++ {
		if frame > r.First() {
			sim.Step(r.Rules, &state, r.Inputs(frame), &scratch)
		}
		if d == nil && state.Checksum() != r.Checksum(frame) {
			d = r.mismatch(frame, r.Checksum(frame), &state)
		}
		// Past a wrong checksum, play on only to find a state that says what is wrong.
		for ; len(keyframes) > 0 && keyframes[0].frame == frame; keyframes = keyframes[1:] {
			if stored.UnmarshalBinary(keyframes[0].data) != nil || stored.Equal(&state) {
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

func (r *Replay) mismatch(frame int, recorded uint64, simulated *sim.State) *Difference {
	inputs := r.inputsOver(r.First(), frame)
	return &Difference{
		Frame: frame, Cause: CauseState,
		ChecksumA: recorded, ChecksumB: simulated.Checksum(),
		InputsA: inputs, InputsB: inputs,
	}
}
