package rollback

import "math/bits"

const (
	// history is how many frames of inputs and chains are kept.
	history = 512
	// maxFrame stands for "never". It leaves room to add to it in 32 bits.
	maxFrame = 1 << 30
	// maxLead is how far a peer's own inputs can run ahead of the inputs that
	// it holds from any other.
	maxLead = maxWindow + maxDelay
	// maxFuture is how far past the confirmed frame a packet may speak. Honest
	// peers stay within three leads, even of a resumed session.
	maxFuture = history / 2
)

// ring is the place of a frame in an array of history entries.
func ring(frame int) int { return frame & (history - 1) }

// inputLog holds each slot's known inputs, without gaps, and guesses the rest.
type inputLog[I comparable] struct {
	players int
	layout  layout
	start   int             // inputs up to this frame were never held
	have    [maxPlayers]int // the last frame known
	closed  slots           // slots whose input is left after have
	left    I
	predict func(slot int, last I, ahead int) I
	inputs  [maxPlayers][history]I
}

func (l *inputLog[I]) init(players int, start Checkpoint) {
	l.players, l.start = players, start.Frame
	for slot := range players {
		l.have[slot] = start.Frame
		if left := start.droppedAt(slot); left != 0 {
			l.close(slot, left)
		}
	}
}

// close makes the slot's input left from a frame on.
func (l *inputLog[I]) close(slot, frame int) {
	l.have[slot] = frame - 1
	l.closed |= only(slot)
}

// reopen spells out the slot's input as left up to a frame, from which it is a
// player's again.
func (l *inputLog[I]) reopen(slot, frame int) {
	l.closed &^= only(slot)
	l.have[slot] = max(l.have[slot], frame-1-history)
	for l.have[slot] < frame-1 {
		l.push(slot, l.left)
	}
}

// push adds the slot's next input.
func (l *inputLog[I]) push(slot int, input I) {
	l.have[slot]++
	l.inputs[slot][ring(l.have[slot])] = input
}

// at returns the slot's input for a frame, known or guessed.
func (l *inputLog[I]) at(slot, frame int) I {
	have := l.have[slot]
	switch {
	case frame <= have:
		return l.inputs[slot][ring(frame)]
	case l.closed.has(slot):
		return l.left
	case l.predict != nil:
		return l.predict(slot, l.inputs[slot][ring(have)], frame-have)
	}
	return l.inputs[slot][ring(have)]
}

// known returns the last frame for which all the given slots' inputs are known.
func (l *inputLog[I]) known(of slots) int { return least(&l.have, of&^l.closed) }

// guessed reports whether at has to guess.
func (l *inputLog[I]) guessed(slot, frame int) bool {
	return slot >= 0 && slot < l.players && frame > l.have[slot] && !l.closed.has(slot)
}

// least returns the earliest frame of some slots, or maxFrame for none.
func least(frames *[maxPlayers]int, of slots) int {
	frame := maxFrame
	for ; of != 0; of = of.rest() {
		frame = min(frame, frames[of.first()])
	}
	return frame
}

// oldest returns the first frame of the slot that is still held.
func (l *inputLog[I]) oldest(slot int) int {
	return max(l.start, l.have[slot]-history) + 1
}

// slots is a set of slots.
type slots uint8

func only(slot int) slots           { return 1 << (uint(slot) % maxPlayers) }
func everyone(players int) slots    { return slots(uint(1)<<uint(players) - 1) }
func (s slots) has(slot int) bool   { return s&only(slot) != 0 }
func (s slots) covers(t slots) bool { return t&^s == 0 }

// first returns the lowest slot of a set that is not empty, and rest all the others.
func (s slots) first() int  { return bits.TrailingZeros8(uint8(s)) & (maxPlayers - 1) }
func (s slots) rest() slots { return s & (s - 1) }
func (s slots) count() int  { return bits.OnesCount8(uint8(s)) }
