// Package history holds the last few seconds of a match as they were first computed.
// A desync is noticed after its frame has left the rollback window, and stepping that
// frame again may hide the fault. The package does no I/O.
package history

import (
	"iter"
	"slices"

	"github.com/backstep-game/backstep/rollback"
)

const (
	// Frames is how far back a desync can be placed. Peers compare checksums ten
	// times a second, and cannot get far without hearing from each other.
	Frames = 240
	ticks  = 2 * Frames
)

// History is the latest confirmed frames, and the ticks in which they were played.
type History[S any, I comparable] struct {
	copy         func(dst, src *S)
	players      int
	oldest, last int
	states       []S
	checksums    [Frames]uint64
	inputs       []I

	traced   int
	traces   [ticks]rollback.Trace
	received []int
}

// New starts from the state of a frame.
func New[S any, I comparable](game rollback.Game[S, I], players, frame int, state *S) *History[S, I] {
	h := &History[S, I]{
		copy: game.Copy, players: players, oldest: frame,
		states: make([]S, Frames), inputs: make([]I, Frames*players), received: make([]int, ticks*players),
	}
	for i := range h.states { // A state that holds slices allocates them now, and not in play.
		game.Copy(&h.states[i], state)
	}
	h.last, h.checksums[frame%Frames] = frame, game.Checksum(state)
	return h
}

// Add takes a confirmed frame. If that is not the next, the history starts again from it.
func (h *History[S, I]) Add(c rollback.Confirmed[S, I]) {
	if c.Frame != h.last+1 || c.Inputs == nil {
		h.oldest = c.Frame
	}
	h.last, h.checksums[c.Frame%Frames] = c.Frame, c.Checksum
	h.copy(h.State(c.Frame), c.State)
	copy(h.Inputs(c.Frame), c.Inputs)
}

// Trace takes a tick.
func (h *History[S, I]) Trace(t rollback.Trace) {
	at := h.traced % ticks
	t.Received = append(h.received[at*h.players:][:0], t.Received...)
	h.traces[at] = t
	h.traced++
}

// First returns the oldest frame that is held, whose inputs may not be.
func (h *History[S, I]) First() int { return max(h.oldest, h.last-Frames+1) }

// Last returns the newest.
func (h *History[S, I]) Last() int { return h.last }

// Holds reports whether the next three methods may be asked about a frame.
func (h *History[S, I]) Holds(frame int) bool { return h.First() <= frame && frame <= h.last }

// State returns a frame's state.
func (h *History[S, I]) State(frame int) *S { return &h.states[frame%Frames] }

// Checksum returns that state's.
func (h *History[S, I]) Checksum(frame int) uint64 { return h.checksums[frame%Frames] }

// Inputs returns those that led to it.
func (h *History[S, I]) Inputs(frame int) []I { return h.inputs[frame%Frames*h.players:][:h.players] }

// Traces yields the latest ticks, in order.
func (h *History[S, I]) Traces() iter.Seq[rollback.Trace] {
	return func(yield func(rollback.Trace) bool) {
		for i := max(h.traced-ticks, 0); i < h.traced && yield(h.traces[i%ticks]); i++ {
		}
	}
}

// Around returns the frames whose states show a desync that began on one of some
// frames: first those, and then their neighbours.
func (h *History[S, I]) Around(disputed []int) (frames []int) {
	const neighbours = 8
	for distance := range neighbours + 1 {
		for _, middle := range disputed {
			for _, frame := range [2]int{middle - distance, middle + distance} {
				if h.Holds(frame) && !slices.Contains(frames, frame) {
					frames = append(frames, frame)
				}
			}
		}
	}
	return frames
}
