package rollback

// maxBehind is how far a client may trail and still catch up on inputs, which
// the referee keeps a little longer than this.
const maxBehind = history - maxRuling

// Resync says that the referee's state has replaced a [Client]'s own. The states
// are valid only during the call that delivers them, and must not be changed.
type Resync[S any] struct {
	// Frame is the frame of State, the referee's state, from which play goes on.
	Frame int
	State *S
	// Repair means that the client's state had gone wrong. Otherwise it was too
	// far behind to catch up on inputs, as after a restart.
	Repair bool
	// AgreedFrame is the last frame that the client is known to have had right.
	AgreedFrame int
	// Ours is what the client had made of Frame, to compare with State. It is nil
	// if the client had not got that far, or no longer held it.
	Ours *S
}

// audit compares a client's settled frames with the referee's checksums, and
// fetches a snapshot when they part.
type audit[S any] struct {
	verified int // the last frame known to be right
	wrong    bool
	checks   [history]check
	sums     [maxRuling]struct{ checksum, chain uint64 } // of the frames after verified

	asking bool
	ask    ask
	answer []byte // filled chunk by chunk
	base   []byte // the last encoded state that the referee is known to share
	spare  S
}

func (a *audit[S]) askAnew() {
	a.asking, a.answer = true, nil
	a.ask = ask{serial: a.ask.serial + 1, base: nameOf(a.base)}
}

func (a *audit[S]) takeChunk(r *reader) error {
	serial, size, index := r.byte(), r.uvarint(), r.uvarint()
	if r.bad || size > maxSnapshot || index >= maxChunks || len(r.rest) == 0 || len(r.rest) != min(chunkBytes, size-index*chunkBytes) {
		return ErrInvalidPacket
	}
	if !a.asking || serial != a.ask.serial {
		return nil
	}
	if a.answer == nil {
		a.answer = make([]byte, size)
	}
	if size != len(a.answer) {
		return ErrInvalidPacket
	}
	copy(a.answer[index*chunkBytes:], r.rest)
	a.ask.held.add(index)
	return nil
}

// rebase makes the state that a delta gives the base, or nil if the delta is bad.
func (a *audit[S]) rebase(delta *reader, base uint32) {
	if base != nameOf(a.base) {
		a.base = nil
	}
	a.base = readDelta(delta, a.base)
}

// settled is told of each frame that has been stepped on settled inputs.
func (c *Client[S, I]) settled(frame Confirmed[S, I]) {
	sums := &c.audit.sums[frame.Frame%maxRuling]
	sums.checksum, sums.chain = frame.Checksum, frame.Chain
	c.verify()
}

// verify compares the last settled frame, if a ruling ended on it, and passes
// on all the frames that its chain vouches for.
func (c *Client[S, I]) verify() {
	a, line := &c.audit, &c.line
	check := a.checks[ring(line.confirmed)]
	if a.wrong || a.verified >= line.confirmed || check.frame != line.confirmed {
		return
	}
	if check.chain != uint32(line.chain) {
		a.wrong = true
		return
	}
	for a.verified < line.confirmed {
		a.verified++
		if f := a.verified; c.config.OnConfirm != nil {
			sums := a.sums[f%maxRuling]
			c.config.OnConfirm(Confirmed[S, I]{f, line.gather(&line.scratch, f), line.saved(f), sums.checksum, sums.chain})
		}
	}
}

// restore asks for a snapshot if one is needed, and reports whether it has just
// put one in place.
func (c *Client[S, I]) restore() bool {
	a, line := &c.audit, &c.line
	stranded := c.horizon-c.have() > maxBehind
	switch {
	case !a.wrong && !stranded:
		a.asking = false
		return false
	case !a.asking:
		a.askAnew()
	}
	if a.answer == nil || a.ask.held.count() < chunksOf(a.answer) {
		return false
	}
	r := reader{rest: a.answer}
	frame, chain, checksum, base := r.uvarint(), r.fixed(8), r.fixed(8), uint32(r.fixed(4))
	switch {
	case frame <= a.verified || frame > line.end:
		a.askAnew()
		return false
	case frame < c.horizon-maxBehind:
		// It took too long to come, but the next need only be the difference from it.
		a.rebase(&r, base)
		a.askAnew()
		return false
	case frame > c.horizon, frame > line.confirmed && !stranded:
		return false // until there is a frame of our own to compare it with
	}
	a.rebase(&r, base)
	if r.bad || c.game.Decode(&a.spare, a.base) != nil || c.game.Checksum(&a.spare) != checksum {
		a.base = nil
		a.askAnew()
		return false
	}
	c.adopt(frame, chain)
	return true
}

// adopt makes the spare state the settled one. The frames after it are stepped again.
func (c *Client[S, I]) adopt(frame int, chain uint64) {
	a, line := &c.audit, &c.line
	snapshot := Resync[S]{Frame: frame, State: &a.spare, Repair: a.wrong, AgreedFrame: a.verified}
	if frame <= line.confirmed && max(line.frame, c.shown)-frame < len(line.states) {
		snapshot.Ours = line.saved(frame)
	}
	if a.wrong {
		c.stats.Repairs++
	}
	if c.config.OnResync != nil {
		c.config.OnResync(snapshot)
	}
	if frame > c.have() {
		line.log.init(line.log.players, Checkpoint{Frame: frame})
		line.log.inputs = [maxPlayers][history]I{}
	}
	line.frame, line.confirmed, line.chain, line.wrong = frame, frame, chain, maxFrame
	c.game.Copy(line.present(), &a.spare)
	c.origin, c.shown = frame, max(c.shown, frame)
	a.verified, a.wrong, a.asking = frame, false, false
}
