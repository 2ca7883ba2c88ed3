package desync

import (
	"cmp"

	"github.com/backstep-game/backstep/internal/online/protocol"
)

// historyFrames is how far back a desync can be placed. Peers compare checksums
// ten times a second, and cannot get far without hearing from each other.
const historyFrames = protocol.MaxChecksums

// History holds the latest confirmed frames as they were first computed: a
// desync is noticed after its frame has left the rollback window, and stepping
// that frame again may hide the fault.
type History[S any] struct {
	copy         func(dst, src *S)
	oldest, last int // the first and the latest frames that were added
	states       []S
	checksums    [historyFrames]uint64
}

// NewHistory takes the game's way of copying a state.
func NewHistory[S any](copy func(dst, src *S)) *History[S] {
	return &History[S]{copy: copy, states: make([]S, historyFrames)}
}

// Add takes the next confirmed frame.
func (h *History[S]) Add(frame int, state *S, checksum uint64) {
	h.oldest, h.last = cmp.Or(h.oldest, frame), frame
	h.copy(h.state(frame), state)
	h.checksums[frame%historyFrames] = checksum
}

func (h *History[S]) first() int { return max(1, h.oldest, h.last-historyFrames+1) }

func (h *History[S]) state(frame int) *S { return &h.states[frame%historyFrames] }

// Checksums returns what to tell the others when a match has gone out of sync.
func (h *History[S]) Checksums(match int) *protocol.Checksums {
	c := &protocol.Checksums{Match: match, First: h.first()}
	for frame := c.First; frame <= h.last; frame++ {
		c.Sums = append(c.Sums, h.checksums[frame%historyFrames])
	}
	return c
}

// firstDifference returns the first frame on which a peer's checksums, which may
// be nil, differ from ours.
func (h *History[S]) firstDifference(theirs *protocol.Checksums) (frame int, found bool) {
	if theirs == nil {
		return 0, false
	}
	for i, checksum := range theirs.Sums {
		frame := theirs.First + i
		if h.first() <= frame && frame <= h.last && checksum != h.checksums[frame%historyFrames] {
			return frame, true
		}
	}
	return 0, false
}
