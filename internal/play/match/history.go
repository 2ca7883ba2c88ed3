package match

import "github.com/backstep-game/backstep/internal/game/sim"

// historyFrames is how far back a desync can be placed. Peers compare checksums
// ten times a second, and cannot get far without hearing from each other.
const historyFrames = 4 * sim.FrameRate

// history holds the latest confirmed frames as they were first computed: a
// desync is noticed after its frame has left the rollback window, and stepping
// that frame again may hide the fault.
type history struct {
	last      int
	states    []sim.State
	checksums [historyFrames]uint64
}

func newHistory() history { return history{states: make([]sim.State, historyFrames)} }

func (h *history) add(state *sim.State, checksum uint64) {
	h.last = int(state.Frame)
	state.CopyTo(h.state(h.last))
	h.checksums[h.last%historyFrames] = checksum
}

func (h *history) first() int { return max(1, h.last-historyFrames+1) }

func (h *history) state(frame int) *sim.State { return &h.states[frame%historyFrames] }

func (h *history) sums(epoch int) *sums {
	s := &sums{Epoch: epoch, First: h.first()}
	for frame := s.First; frame <= h.last; frame++ {
		s.Checksums = append(s.Checksums, h.checksums[frame%historyFrames])
	}
	return s
}

// parting returns the first frame on which a peer's checksums differ from ours.
func (h *history) parting(theirs *sums) (frame int, found bool) {
	for i, checksum := range theirs.Checksums {
		frame := theirs.First + i
		if h.first() <= frame && frame <= h.last && checksum != h.checksums[frame%historyFrames] {
			return frame, true
		}
	}
	return 0, false
}
