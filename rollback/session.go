package rollback

import (
	"cmp"
	"fmt"
	"time"
)

// Session is one peer's side of a match. Pass it each packet that arrives with
// Receive, call Tick once a frame, send what Tick returns and draw State. Every peer
// needs a link to every other, though with three or more they forward inputs around
// one that fails.
type Session[S any, I comparable] struct {
	couch
	line      timeline[S, I]
	onConfirm func(Confirmed[S, I])
	epoch     uint16
	address   int // our lowest slot
	players   int
	window    int // 0 in lockstep
	tick      time.Duration
	timeout   time.Duration
	resumed   bool
	epochs    spentEpochs

	status        Status
	desync        Desync
	seating       seating
	addresses     slots // of seating
	dropped       slots
	agreed        slots
	links         [maxPlayers]link // by address
	pendingChecks slots            // of links
	pacer         pacer
	ease          bool
	busy          busyness

	dropIns   bool // there has been an offer, or the seating is the result of one
	offers    offerLog
	invited   slots // the addresses of the guests
	guests    [maxPlayers]guest
	following *following[I] // until a session that joins has its seats

	started   bool
	now       time.Duration
	steppedAt time.Duration // when the session last was not waiting for others

	runAhead  int
	projected int // how many frames past the present ahead is
	ahead     []S // the last frame of the run-ahead, and the one before

	ticks, stalled int
	tracer         tracer

	kept   keptCheckpoint
	in     message[I]
	header header // of the packet being made
	out    outbox
}

// NewSession starts a session from a copy of state, which must be the same on
// every peer. It fails only on a nil argument, a configuration out of range or a
// type that cannot be an input. There is no handshake: a peer that starts early
// stalls at its window until the rest begin.
func NewSession[S any, I comparable](game Game[S, I], state *S, config SessionConfig[S, I]) (*Session[S, I], error) {
	c := config.withDefaults()
	if err := cmp.Or(present(game, state), c.validate()); err != nil {
		return nil, err
	}
	if c.Join {
		// The feed spells out every input, and the seating comes with the welcome.
		c.Start.DroppedAt, c.Start.Seating = nil, nil
	}
	seats, empty, err := c.seats()
	if err != nil {
		return nil, err
	}
	s := &Session[S, I]{
		onConfirm: c.OnConfirm, epoch: c.Epoch, address: seats.address(c.Local), players: c.Players, window: c.Window,
		tick: c.FrameTime, timeout: c.Timeout, resumed: c.Resume, runAhead: c.RunAhead, ease: c.Ease, tracer: tracer{onTick: c.OnTick},
	}
	if s.couch, err = newCouch(&seats, empty, c.Local, c.Delay, c.Delays); err != nil {
		return nil, err
	}
	for _, slot := range s.slots[:s.count] {
		if left := c.Start.droppedAt(slot); left != 0 {
			return nil, fmt.Errorf("rollback: slot %d left the match at frame %d", slot, left)
		}
	}
	if err := s.line.init(game, state, c.Players, c.Start, c.states()); err != nil {
		return nil, err
	}
	log := &s.line.log
	s.line.sparse, s.line.onConfirm, s.line.amend = c.SparseSaving, s.confirmed, c.Amend
	log.left, log.predict = c.DroppedInput, c.Predict
	if c.Lockstep {
		s.window = 0
	}
	if c.RunAhead > 0 {
		s.ahead = copies(game, state, 2)
	}
	for slot := range c.Players {
		s.links[slot].epoch = c.Epoch
	}
	// Each other slot may have both a peer and a guest.
	packets := packetsToReach(log.layout.room(c.Players, maxHeader(c.Players)+maxTrailer(c.Players, c.Players)))
	s.out = newOutbox((c.Players-s.count)*(2*packets+1), c.Players*changeCopies)
	if !c.Join && !c.Resume {
		log.closed |= empty
		s.epochs.beginWith(c.Epoch)
	}
	s.takeSeating(seats)

	switch {
	case c.Join:
		s.status, s.following = StatusJoining, &following[I]{sponsor: -1}
	case c.Resume:
		// Those who are not listed may have left after the checkpoint's frame.
		s.status, s.dropped = StatusResuming, s.dropped|empty
	default:
		var neutral I
		for i, slot := range s.slots[:s.count] {
			for log.have[slot] < c.Start.Frame+s.delays[i] {
				log.push(slot, neutral)
			}
		}
	}
	return s, nil
}

// takeSeating starts from the seating of the confirmed frame, whose empty seats
// are closed in the log.
func (s *Session[S, I]) takeSeating(seats seating) {
	s.seating, s.addresses, s.dropped = seats, seats.addresses(), s.line.log.closed
	for slot, frame := range seats.joinedAt {
		s.dropIns = s.dropIns || frame != 0
		if frame > s.line.confirmed {
			s.line.reopen(slot, frame)
		}
	}
}

// Tick runs one frame: it rolls back if a guess was wrong, takes the local
// input, steps, and confirms what it can. It returns the packets to send,
// which are valid until the next Tick or Poll. A tick with no news may have none.
//
// If taken is false the input was not used, as when the session is stalled at
// the edge of its window: keep any latched press for the next tick.
//
// Tick is for one local player. With more it is [StatusMisused].
func (s *Session[S, I]) Tick(now time.Duration, input I) (send []Packet, taken bool) {
	send, each := s.TickAll(now, []I{input})
	return send, each[0]
}

// TickAll is Tick for any number of local players. Both inputs and taken have one
// entry for each, in the order of their slots, and taken is valid until the next
// call. It does not keep inputs. Too many or too few are [StatusMisused].
func (s *Session[S, I]) TickAll(now time.Duration, inputs []I) (send []Packet, taken []bool) {
	if !s.line.oneEach("inputs", len(inputs), s.count) || !s.line.enter() {
		return nil, noneTaken(len(inputs))
	}
	s.update(now)
	s.taken = [maxPlayers]bool{}
	told := waiting
	if s.status == StatusPlaying && s.line.frame < s.line.end {
		s.ticks++
		stalled := s.stalled
		change := s.advance(inputs)
		s.busy.note(change)
		if change {
			told = changed
		} else if s.stalled == stalled {
			told = noNews
		}
		if s.dropIns && s.line.frame < s.seating.joinedAt[s.address] {
			s.getInStep()
		}
		s.steer()
		if s.tracer.onTick != nil {
			s.line.trace(&s.tracer, s.now, s.stalled)
		}
	}
	s.project()
	s.line.leave()
	return s.flush(told), s.taken[:s.count]
}

// Poll does all that Tick does except take an input and step. Call it in place
// of Tick, to keep the links alive while the game cannot go on.
func (s *Session[S, I]) Poll(now time.Duration) (send []Packet) {
	if !s.line.enter() {
		return nil
	}
	s.update(now)
	s.project()
	s.line.leave()
	return s.flush(waiting)
}

// update acts on what the packets since the last tick brought. It comes before
// the decision to stall, so a stalled tick still corrects its guesses.
func (s *Session[S, I]) update(now time.Duration) {
	s.setTime(now)
	if s.dropIns {
		s.dropSilentJoiners()
	}
	if s.dropped != s.line.log.closed {
		s.settleDepartures()
	}
	if s.status == StatusJoining {
		s.follow()
	}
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
			s.guests[slot].heardAt = now
		}
	}
	s.now = max(s.now, now)
}

// advance normally takes an input from each local player and makes one step. To
// change a delay it leaves out one or the other, so every input taken fills
// exactly one frame. It reports whether it took an input unlike the one before.
func (s *Session[S, I]) advance(inputs []I) (change bool) {
	log, guessed := &s.line.log, s.guessedFrames()
	may := guessed < s.window
	// In lockstep the others cannot step either until they have our input.
	if !may && s.window > 0 {
		s.stalled++
		return false
	}
	queuesFull := true
	for i := range inputs {
		queuesFull = queuesFull && log.have[s.slots[i]]-s.line.frame >= s.delays[i]
	}
	for i, input := range inputs {
		slot := s.slots[i]
		queued := log.have[slot] - s.line.frame
		if queued < s.delays[i] || queued == s.delays[i] && queuesFull {
			change = change || input != log.inputs[slot][ring(log.have[slot])]
			log.push(slot, input)
			s.taken[i] = true
		}
	}
	if s.invited != 0 && s.taken[0] {
		s.makeOffer()
	}
	if !may {
		s.stalled++
		return change
	}
	s.steppedAt = s.now
	if !queuesFull {
		return change
	}
	s.line.step(PassFirst)
	if guessed < 0 { // Or else that frame rests on a guess.
		s.confirm()
	}
	return change
}

func (s *Session[S, I]) mayStep() bool { return s.guessedFrames() < s.window }

// guessedFrames is how far the present is past the others' inputs, which may be negative.
func (s *Session[S, I]) guessedFrames() int {
	return s.line.frame - s.line.log.known(everyone(s.players)&^s.local)
}

func (s *Session[S, I]) confirm() {
	s.line.settle(s.line.log.known(everyone(s.players)))
	if s.line.confirmed == s.line.end && s.status == StatusPlaying {
		s.status = StatusEnding
		s.agreed |= s.local
	}
	if s.pendingChecks != 0 {
		s.comparePending()
	}
}

// confirmed is told of each frame as it is confirmed.
func (s *Session[S, I]) confirmed(c Confirmed[S, I]) {
	if s.dropIns && c.Frame%offerEvery == 0 {
		s.honourOffer(c.Frame)
	}
	if s.onConfirm != nil {
		s.onConfirm(c)
	}
}

// steer sets the pace from the mean advantage over the peers that are heard.
// Advantages cancel in pairs, so the peers' paces stay centred on 1.
func (s *Session[S, I]) steer() {
	sum, n := 0, 0
	for rest := s.remotes(); rest != 0; rest = rest.rest() {
		if a, ok := s.links[rest.first()].clock.advantage(s.now); ok {
			sum, n = sum+a, n+1
		}
	}
	mean := sum
	if n > 1 { // A duel is spared the division.
		mean /= n
	}
	s.pacer.update(mean)
	if s.ease && s.window > 0 {
		s.pacer.easeOff(mean, max(s.guessedFrames(), 0), s.window)
	}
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
	return everyone(s.players) &^ s.dropped &^ s.local
}

// remotes is the addresses of the other peers that are still in the match.
func (s *Session[S, I]) remotes() slots { return s.addresses &^ s.dropped &^ s.local }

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
// [SessionConfig.SparseSaving] or [SessionConfig.Lockstep].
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

// Guessed reports whether a slot's input for a frame is a guess, and has yet to
// arrive. Step may ask it of the frame that it is stepping, to hold back a sound or
// an effect, but the answer must not reach the state: peers differ on it. A frame
// whose guess proves right is not stepped again.
func (s *Session[S, I]) Guessed(slot, frame int) bool { return s.line.log.guessed(slot, frame) }

// Status returns the stage that the match has reached here.
func (s *Session[S, I]) Status() Status { return s.line.unlessMisused(s.status) }

// Pace returns how fast to run, within 2% of 1 unless [SessionConfig.Ease] is set:
// multiply the time that goes into the frame accumulator by it. Following Pace or [Session.Interval] is how
// the peers keep in time, so that neither takes all the rollbacks.
func (s *Session[S, I]) Pace() float64 { return s.pacer.pace() }

// Interval returns the time until the next Tick at the present pace, for a
// caller that sleeps or runs in virtual time.
func (s *Session[S, I]) Interval() time.Duration { return s.pacer.interval(s.tick) }

// SetDelay changes the input delay, clamped to 0 to [MaxDelay], by one frame
// each tick. No input is lost or repeated: to lengthen it a tick takes an
// input without stepping, and to shorten it a tick steps without taking one.
// The other peers need not be told. It applies to every local player.
func (s *Session[S, I]) SetDelay(frames int) { s.setDelay(frames) }

// SetDelays is SetDelay with a delay for each local player, in the order of their
// slots. Too many or too few are [StatusMisused].
func (s *Session[S, I]) SetDelays(frames []int) {
	if s.line.oneEach("delays", len(frames), s.count) {
		s.setDelays(frames)
	}
}

// EndAt makes frame the last of the match, unless an earlier one already is.
// Every peer must name the same frame before it confirms a later one: either
// agree on it beforehand, or call EndAt from OnConfirm with the frame on which
// the game is over. Peers that end on different frames are desynced.
func (s *Session[S, I]) EndAt(frame int) { s.line.endAt(frame) }
