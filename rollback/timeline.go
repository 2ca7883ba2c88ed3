package rollback

// timeline owns the states: it steps on the inputs of a log, steps again when
// one of them changes, and confirms frames. It knows nothing of peers, nor of
// which slot is local, so any slot's input can be revised.
type timeline[S any, I comparable] struct {
	game      Game[S, I]
	log       inputLog[I]
	onConfirm func(Confirmed[S, I])
	amend     func(state, before *S, inputs []I) bool

	// states is a ring from the frame before the confirmed one to the present
	// or, if sparse, just the confirmed state and the present one. A ring of one
	// is stepped in place, and cannot roll back.
	states []S
	sparse bool

	frame     int
	confirmed int
	end       int // no frame after it is confirmed
	wrong     int // the first frame stepped on an input since revised, or maxFrame
	chain     uint64
	chains    [history]uint32
	used      [2 * maxWindow][maxPlayers]I // the inputs that unconfirmed frames were stepped on
	scratch   [maxPlayers]I

	rollbacks, maxRollback, resimulated, amended int

	// For misuse.go:
	busy    bool
	misused error
}

// init fails if I cannot be an input.
func (t *timeline[S, I]) init(game Game[S, I], state *S, players int, start Checkpoint, states int) (err error) {
	if t.log.layout, err = layoutOf[I](); err != nil {
		return err
	}
	t.game = game
	t.log.init(players, start)
	t.states = copies(game, state, states)
	t.frame, t.confirmed, t.chain = start.Frame, start.Frame, start.Chain
	t.chains[ring(start.Frame)] = uint32(start.Chain)
	t.end, t.wrong = maxFrame, maxFrame
	return nil
}

// copies fills every state at the start, so that a game whose state holds
// slices allocates them then and not during play.
func copies[S any, I comparable](game Game[S, I], state *S, n int) []S {
	states := make([]S, n)
	for i := range states {
		game.Copy(&states[i], state)
	}
	return states
}

func (t *timeline[S, I]) saved(frame int) *S {
	if len(t.states) == 0 {
		return nil // of a zero value
	}
	return &t.states[uint32(frame)%uint32(len(t.states))]
}

func (t *timeline[S, I]) present() *S {
	if t.sparse {
		return &t.states[1]
	}
	return t.saved(t.frame)
}

func (t *timeline[S, I]) confirmedState() *S {
	if t.sparse {
		return &t.states[0]
	}
	return t.saved(t.confirmed)
}

func (t *timeline[S, I]) endAt(frame int) { t.end = min(t.end, max(frame, t.confirmed)) }

func (t *timeline[S, I]) usedAt(frame int) *[maxPlayers]I { return &t.used[frame&(len(t.used)-1)] }

// gather fills dst with the best inputs that the log has for a frame.
func (t *timeline[S, I]) gather(dst *[maxPlayers]I, frame int) []I {
	for slot := range t.log.players {
		dst[slot] = t.log.at(slot, frame)
	}
	return dst[:t.log.players]
}

// revise notes that the log's inputs for a slot changed from one frame to
// another. The rollback waits for settle, so many packets cost only one.
func (t *timeline[S, I]) revise(slot, from, to int) {
	for f := max(from, t.confirmed+1); f <= min(to, t.frame) && f < t.wrong; f++ {
		if t.usedAt(f)[slot] != t.log.at(slot, f) {
			t.wrong = f
		}
	}
}

// reopen keeps a slot empty up to a frame, and gives it to a player from then on.
func (t *timeline[S, I]) reopen(slot, frame int) {
	from := t.log.have[slot] + 1
	t.log.reopen(slot, frame)
	t.revise(slot, from, frame)
}

func (t *timeline[S, I]) step(pass Pass) {
	before := t.present()
	t.frame++
	state := t.present()
	if !t.sparse && len(t.states) > 1 {
		t.game.Copy(state, before)
	}
	t.game.Step(state, t.gather(t.usedAt(t.frame), t.frame), t.frame, pass)
}

// settle repairs any wrong frames and confirms those up to final.
func (t *timeline[S, I]) settle(final int) {
	if t.sparse {
		t.settleSparse(final)
		return
	}
	if t.wrong <= t.frame && t.amend != nil {
		t.amendWrong()
	}
	if t.wrong <= t.frame {
		t.resimulate(t.wrong - 1)
	}
	for t.confirmed < min(final, t.frame, t.end) {
		t.confirm(t.usedAt(t.confirmed + 1)[:t.log.players])
	}
	if t.confirmed == t.end {
		t.frame = t.end
	}
}

func (t *timeline[S, I]) settleSparse(final int) {
	for t.confirmed < min(final, t.frame, t.end) {
		inputs := t.gather(&t.scratch, t.confirmed+1)
		t.game.Step(t.confirmedState(), inputs, t.confirmed+1, PassConfirm)
		t.confirm(inputs)
	}
	if t.confirmed == t.end && t.frame > t.end {
		t.frame, t.wrong = t.end, maxFrame
		t.game.Copy(t.present(), t.confirmedState())
	}
	if t.wrong <= t.frame {
		t.game.Copy(t.present(), t.confirmedState())
		t.resimulate(t.confirmed)
	}
}

// amendWrong corrects the wrong frames in place, for as long as the game can.
func (t *timeline[S, I]) amendWrong() {
	for ; t.wrong <= t.frame; t.wrong++ {
		if !t.amend(t.saved(t.wrong), t.saved(t.wrong-1), t.gather(t.usedAt(t.wrong), t.wrong)) {
			return
		}
		t.amended++
	}
	t.wrong = maxFrame
}

// resimulate steps from a frame whose state is right back to the present.
func (t *timeline[S, I]) resimulate(from int) {
	present := t.frame
	t.rollbacks++
	t.maxRollback = max(t.maxRollback, present-t.wrong+1)
	t.resimulated += present - from
	t.frame, t.wrong = from, maxFrame
	for t.frame < present {
		t.step(PassRollback)
	}
}

func (t *timeline[S, I]) confirm(inputs []I) {
	t.confirmed++
	state := t.confirmedState()
	sum := t.game.Checksum(state)
	t.chain = ChainChecksum(t.chain, sum)
	t.chains[ring(t.confirmed)] = uint32(t.chain)
	if t.onConfirm != nil {
		t.onConfirm(Confirmed[S, I]{t.confirmed, inputs, state, sum, t.chain})
	}
}

// project steps a copy of the present some frames further, into last, and
// leaves the frame before that in previous.
func (t *timeline[S, I]) project(previous, last *S, frames int) {
	t.game.Copy(last, t.present())
	for f := t.frame + 1; f <= t.frame+frames; f++ {
		if f == t.frame+frames {
			t.game.Copy(previous, last)
		}
		t.game.Step(last, t.gather(&t.scratch, f), f, PassRunAhead)
	}
}
