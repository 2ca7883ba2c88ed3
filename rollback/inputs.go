package rollback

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
type inputLog[I Input] struct {
	players int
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
			l.have[slot] = left - 1
			l.closed |= only(slot)
		}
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
func (l *inputLog[I]) known(of slots) int {
	known := maxFrame
	for slot := range l.players {
		if (of &^ l.closed).has(slot) {
			known = min(known, l.have[slot])
		}
	}
	return known
}

// oldest returns the first frame of the slot that is still held.
func (l *inputLog[I]) oldest(slot int) int {
	return max(l.start, l.have[slot]-history) + 1
}

// slots is a set of slots.
type slots uint8

func only(slot int) slots           { return 1 << uint(slot) }
func everyone(players int) slots    { return only(players) - 1 }
func (s slots) has(slot int) bool   { return s&only(slot) != 0 }
func (s slots) covers(t slots) bool { return t&^s == 0 }
