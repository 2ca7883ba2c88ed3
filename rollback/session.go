package rollback

import (
	"cmp"
	"time"
)

// Session is one peer's side of a match. Pass it each packet that arrives with
// Receive, call Tick once a frame, send what Tick returns and draw State. Every peer
// needs a link to every other, though with three or more they forward inputs around
// one that fails.
type Session[S any, I Input] struct {
	line    timeline[S, I]
	epoch   uint16
	local   int
	players int
	window  int
	delay   int
	tick    time.Duration
	timeout time.Duration

	status  Status
	desync  Desync
	dropped slots
	agreed  slots
	links   [maxPlayers]link
	pacer   pacer

	started   bool
	now       time.Duration
	steppedAt time.Duration // when the session last was not waiting for others

	runAhead  int
	projected int // how many frames past the present ahead is
	ahead     []S // the last frame of the run-ahead, and the one before

	ticks, stalled int

	// departures backs Checkpoint.DroppedAt, by how many have been dropped. Each
	// row is written once, so a checkpoint stays valid and costs no allocation.
	departures [maxPlayers - 1][maxPlayers]int

	in  message[I]
	out []Packet
}

// NewSession starts a session from a copy of state, which must be the same on
// every peer. It fails only on a nil argument or a configuration out of range.
// There is no handshake: a peer that starts early stalls at its window until the
// rest begin.
func NewSession[S any, I Input](game Game[S, I], state *S, config SessionConfig[S, I]) (*Session[S, I], error) {
	c := config.withDefaults()
	if err := cmp.Or(present(game, state), c.validate()); err != nil {
		return nil, err
	}
	s := &Session[S, I]{
		epoch: c.Epoch, local: c.Local, players: c.Players, window: c.Window, delay: c.Delay,
		tick: c.FrameTime, timeout: c.Timeout, runAhead: c.RunAhead,
		out: make([]Packet, 0, (c.Players-1)*changeCopies),
	}
	states := c.Window + 2
	if c.SparseSaving {
		states = 2
	}
	s.line.init(game, state, c.Players, c.Start, states)
	s.line.sparse, s.line.onConfirm = c.SparseSaving, c.OnConfirm
	s.line.log.left, s.line.log.predict = c.DroppedInput, c.Predict
	s.dropped = s.line.log.closed
	if c.RunAhead > 0 {
		s.ahead = copies(game, state, 2)
	}
	for slot := range c.Players {
		if slot != c.Local {
			s.links[slot] = link{epoch: c.Epoch, buffer: make([]byte, 0, MaxPacketBytes)}
		}
	}
	if c.Resume {
		s.status = StatusResuming
		return s, nil
	}
	for range c.Delay {
		s.line.log.push(c.Local, 0)
	}
	return s, nil
}

// Tick runs one frame: it rolls back if a guess was wrong, takes the local
// input, steps, and confirms what it can. It returns the packets to send,
// which are valid until the next Tick or Poll.
//
// If taken is false the input was not used, as when the session is stalled at
// the edge of its window: keep any latched press for the next tick.
func (s *Session[S, I]) Tick(now time.Duration, input I) (send []Packet, taken bool) {
	s.update(now)
	changed := false
	if s.status == StatusPlaying && s.line.frame < s.line.end {
		s.ticks++
		log := &s.line.log
		last := log.at(s.local, log.have[s.local])
		taken = s.advance(input)
		changed = taken && input != last
		s.steer()
	}
	s.project()
	return s.flush(changed), taken
}

// Poll does all that Tick does except take an input and step. Call it in place
// of Tick, to keep the links alive while the game cannot go on.
func (s *Session[S, I]) Poll(now time.Duration) (send []Packet) {
	s.update(now)
	s.project()
	return s.flush(false)
}

// update acts on what the packets since the last tick brought. It comes before
// the decision to stall, so a stalled tick still corrects its guesses.
func (s *Session[S, I]) update(now time.Duration) {
	s.setTime(now)
	s.settleDepartures()
	if s.status == StatusResuming {
		s.tryResume()
	}
	if s.status == StatusPlaying {
		s.confirm()
	}
	if s.status == StatusEnding && s.everyoneEnded() {
		s.status = StatusDone
	}
}

func (s *Session[S, I]) setTime(now time.Duration) {
	if !s.started {
		s.started, s.now, s.steppedAt = true, now, now
		for slot := range s.links {
			s.links[slot].startClocks(now)
		}
	}
	s.now = max(s.now, now)
}

// advance normally takes one input and makes one step. To change the delay it
// leaves out one or the other, so every input taken fills exactly one frame.
func (s *Session[S, I]) advance(input I) (taken bool) {
	if !s.mayStep() {
		s.stalled++
		return false
	}
	s.steppedAt = s.now
	queued := s.line.log.have[s.local] - s.line.frame
	if taken = queued <= s.delay; taken {
		s.line.log.push(s.local, input)
	}
	if queued >= s.delay {
		s.line.step(PassFirst)
		s.confirm()
	}
	return taken
}

func (s *Session[S, I]) mayStep() bool {
	return s.line.frame-s.line.log.known(^only(s.local)) < s.window
}

func (s *Session[S, I]) confirm() {
	s.line.settle(s.line.log.known(everyone(s.players)))
	if s.line.confirmed == s.line.end {
		s.status = StatusEnding
		s.agreed |= only(s.local)
	}
	for slot := range s.players {
		if l := &s.links[slot]; l.pending.frame != 0 && l.pending.frame <= s.line.confirmed {
			s.compare(slot, l.pending)
			l.pending = check{}
		}
	}
}

// steer sets the pace from the mean advantage over the peers that are heard.
// Advantages cancel in pairs, so the peers' paces stay centred on 1.
func (s *Session[S, I]) steer() {
	sum, n := 0, 0
	for slot := range s.players {
		if a, ok := s.links[slot].clock.advantage(s.now); ok && s.others().has(slot) {
			sum, n = sum+a, n+1
		}
	}
	s.pacer.update(sum / max(n, 1))
}

func (s *Session[S, I]) project() {
	s.projected = 0
	if s.runAhead > 0 && s.status == StatusPlaying && s.line.frame < s.line.end {
		s.projected = min(s.runAhead, s.line.end-s.line.frame)
		s.line.project(&s.ahead[1], &s.ahead[0], s.projected)
	}
}

// others is the remote players who are still in the match.
func (s *Session[S, I]) others() slots {
	return everyone(s.players) &^ s.dropped &^ only(s.local)
}

// State returns the state to draw: that of Frame, or of a later frame with
// [SessionConfig.RunAhead]. It must not be changed, and is valid until the next Tick
// or Poll.
func (s *Session[S, I]) State() *S {
	if s.projected > 0 {
		return &s.ahead[0]
	}
	return s.line.present()
}

// PreviousState returns the state one frame before State, to interpolate from, on
// the same terms. It is State itself where there is none: at the start, and with
// [SessionConfig.SparseSaving].
func (s *Session[S, I]) PreviousState() *S {
	switch {
	case s.projected > 0:
		return &s.ahead[1]
	case s.line.sparse || s.line.frame == s.line.log.start:
		return s.line.present()
	}
	return s.line.saved(s.line.frame - 1)
}

// Frame returns the last frame stepped, which may rest on guesses.
func (s *Session[S, I]) Frame() int { return s.line.frame }

// ConfirmedFrame returns the last frame that can no longer change.
func (s *Session[S, I]) ConfirmedFrame() int { return s.line.confirmed }

// Status returns the stage that the match has reached here.
func (s *Session[S, I]) Status() Status { return s.status }

// Pace returns how fast to run, within 2% of 1: multiply the time that goes
// into the frame accumulator by it. Following Pace or [Session.Interval] is how
// the peers keep in time, so that neither takes all the rollbacks.
func (s *Session[S, I]) Pace() float64 { return s.pacer.pace() }

// Interval returns the time until the next Tick at the present pace, for a
// caller that sleeps or runs in virtual time.
func (s *Session[S, I]) Interval() time.Duration { return s.pacer.interval(s.tick) }

// SetDelay changes the input delay, clamped to 0 to [MaxDelay], by one frame
// each tick. No input is lost or repeated: to lengthen it a tick takes an
// input without stepping, and to shorten it a tick steps without taking one.
// The other peers need not be told.
func (s *Session[S, I]) SetDelay(frames int) { s.delay = min(max(frames, 0), maxDelay) }

// EndAt makes frame the last of the match, unless an earlier one already is.
// Every peer must name the same frame before it confirms a later one: either
// agree on it beforehand, or call EndAt from OnConfirm with the frame on which
// the game is over. Peers that end on different frames are desynced.
func (s *Session[S, I]) EndAt(frame int) { s.line.endAt(frame) }

// Checkpoint returns the confirmed frame and its state, from which a spectator
// or a resumed session can start. The state must not be changed, and is valid
// until the next Tick or Poll.
func (s *Session[S, I]) Checkpoint() (Checkpoint, *S) {
	c := Checkpoint{Frame: s.line.confirmed, Chain: s.line.chain}
	var droppedAt [maxPlayers]int
	dropped := 0
	for slot := range s.players {
		if left := s.leftAt(slot); left != 0 && left <= c.Frame {
			droppedAt[slot] = left
			dropped++
		}
	}
	if dropped > 0 {
		kept := &s.departures[dropped-1]
		if *kept != droppedAt {
			*kept = droppedAt
		}
		c.DroppedAt = kept[:s.players:s.players]
	}
	return c, s.line.confirmedState()
}
