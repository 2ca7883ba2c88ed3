package rollback

import (
	"cmp"
	"encoding/binary"
	"errors"
	"time"
)

// catchUpFrames is the most new frames that one tick of a late client plays.
const catchUpFrames = 64

// ClientConfig sets up a [Client]. Only Players and Local must be set.
type ClientConfig[S any, I comparable] struct {
	// Players is the number of slots, as in the [RefereeConfig].
	Players int
	// Local is the slot that this client plays, or any of them if it plays several.
	Local int
	// Peers is that of the RefereeConfig, of which only the list that holds Local
	// is needed. See [Client.TickAll].
	Peers [][]int
	// Epoch is that of the RefereeConfig, or the one given to [Referee.Readmit] or
	// [Referee.Admit].
	Epoch uint16
	// Delay is how many frames pass before a local input is shown, 0 to
	// [MaxDelay]. It shortens each rollback by as many. It does not change when
	// an input must reach the referee.
	Delay int
	// Delays, if set, replaces Delay with one for each local player, in the order
	// of their slots.
	Delays []int
	// Window is how many frames the client may predict before it stalls. The
	// default is [MaxWindow], since a client predicts a whole round trip.
	Window int
	// FrameTime is the time between the referee's ticks. The default is
	// [DefaultFrameTime].
	FrameTime time.Duration
	// Timeout is how long the referee may be silent before [PeerStats.TimedOut].
	// The default is [DefaultTimeout].
	Timeout time.Duration

	// OnConfirm, if set, is given frames in order, each once its checksum has
	// matched the referee's. After a [Resync] it goes on from the frame after
	// that one's, so it can miss some.
	OnConfirm func(Confirmed[S, I])
	// OnResync, if set, is told when the referee's state replaces the client's.
	// Both are called from within Tick or Poll. Of the client's methods that
	// change it, they may call only SetDelay and SetDelays.
	OnResync func(Resync[S])
	// OnTick is as in [SessionConfig].
	OnTick func(Trace)
}

// Client is one player's side of a match that a [Referee] runs. It is driven
// like a [Session], and every packet is to or from the referee.
type Client[S any, I comparable] struct {
	couch
	game    RefereedGame[S, I]
	config  ClientConfig[S, I]
	line    timeline[S, I] // its log holds settled inputs only
	linkEnd linkEnd
	lead    lead
	status  Status

	started             bool
	now                 time.Duration
	steppedAt, endingAt time.Duration

	horizon int // the last frame that the referee is known to have settled
	ack     int // the last of our inputs that it has
	head    int // the last of our inputs
	skipped int // inputs up to this frame may be filler, and not taken
	shown   int // the furthest frame ever stepped
	origin  int // the first frame in the ring of states

	// pending is our inputs, by slot. A player with more delay than another has
	// some that are past head, up to their entry in heads.
	pending [maxPlayers][history]I
	heads   [maxPlayers]int

	audit  audit[S]
	stats  Stats
	tracer tracer

	in  piece[I]
	out outbox
}

// NewClient starts from a copy of state, which is the match's frame 0 even for a
// player who returns to it. It fails only on a nil argument, a configuration out
// of range or a type that cannot be an input.
func NewClient[S any, I comparable](game RefereedGame[S, I], state *S, config ClientConfig[S, I]) (*Client[S, I], error) {
	config.Window = cmp.Or(config.Window, maxWindow)
	config.FrameTime = cmp.Or(config.FrameTime, DefaultFrameTime)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	if err := cmp.Or(
		present(game, state),
		inRange("players", config.Players, 1, maxPlayers),
		inRange("local slot", config.Local, 0, config.Players-1),
		inRange("delay", config.Delay, 0, maxDelay),
		inRange("window", config.Window, 1, maxWindow),
	); err != nil {
		return nil, err
	}
	if config.FrameTime < 0 || config.Timeout < 0 {
		return nil, errors.New("rollback: the frame time and the time-out must not be negative")
	}
	seats, empty, err := seatingOf(config.Players, config.Peers)
	if err != nil {
		return nil, err
	}
	client := &Client[S, I]{game: game, config: config, tracer: tracer{onTick: config.OnTick}}
	if client.couch, err = newCouch(&seats, empty, config.Local, config.Delay, config.Delays); err != nil {
		return nil, err
	}
	// The ring reaches back to the last frame whose checksum was compared.
	if err := client.line.init(game, state, config.Players, Checkpoint{}, config.Window+2+maxRuling); err != nil {
		return nil, err
	}
	client.out = newOutbox(packetsToReach(client.uploadRoom()), changeCopies)
	client.line.onConfirm, client.line.log.predict = client.settled, client.guess
	client.audit.base = game.Encode(nil, state)
	game.Copy(&client.audit.spare, state)
	return client, nil
}

// guess plays our own pending inputs, and repeats everyone else's last.
func (c *Client[S, I]) guess(slot int, last I, ahead int) I {
	if !c.local.has(slot) {
		return last
	}
	return c.pending[slot][ring(c.have()+ahead)]
}

// have is the last frame whose settled inputs are held.
func (c *Client[S, I]) have() int { return c.line.log.have[0] }

// Receive takes a packet from the referee, and does not keep data. Its effects
// on the state wait for the next Tick or Poll. The error, [ErrForeignPacket] or
// [ErrInvalidPacket], is for logs: the packet is ignored and the match goes on.
func (c *Client[S, I]) Receive(now time.Duration, data []byte) error {
	if err := c.Err(); err != nil {
		return err
	}
	c.setTime(now)
	r, err := unseal(data, c.config.Epoch)
	if err != nil {
		return err
	}
	flags, p := r.byte(), &c.in
	if flags == isChunk {
		return c.audit.takeChunk(&r)
	}
	frame := r.uvarint()
	ack := frame + r.varint()
	timing := readTiming(&r, flags)
	if p.read(&r, &c.line.log) != nil || flags&^rulingFlags != 0 || frame > maxFrame/2 || ack < 0 || ack > c.head ||
		p.after > frame || p.check.frame > min(frame, p.after+maxRuling, c.line.end) {
		return ErrInvalidPacket
	}
	c.linkEnd.hear(c.now, flags, timing)
	switch {
	case c.status == StatusPlaying && flags&isOut != 0:
		c.status = StatusDropped
	case c.status == StatusEnding && flags&(atEnd|isOut) != 0:
		c.status = StatusDone
	}
	if frame > c.horizon {
		c.lead.sample(frame, ack, ack > c.ack)
	}
	c.horizon, c.ack = max(c.horizon, frame), max(c.ack, ack)
	c.takeRuling(p)
	return nil
}

// takeRuling adds settled inputs to the log, where they replace the guesses and
// any of our own that were overruled.
func (c *Client[S, I]) takeRuling(p *piece[I]) {
	log, next := &c.line.log, c.have()+1
	if c.status != StatusPlaying || p.after >= next || p.check.frame < next-1 || p.check.frame-c.line.confirmed >= history {
		return
	}
	p.extend(log)
	for f := max(next, c.skipped+1); f <= min(p.check.frame, c.head); f++ {
		for _, slot := range c.slots[:c.count] {
			if log.at(slot, f) != c.pending[slot][ring(f)] {
				c.stats.Overruled++
				break
			}
		}
	}
	for slot := range log.players {
		c.line.revise(slot, next, p.check.frame)
	}
	c.audit.checks[ring(p.check.frame)] = p.check
	if p.check.verdict == lastFrame {
		c.line.endAt(p.check.frame)
	}
}

func (c *Client[S, I]) setTime(now time.Duration) {
	if !c.started {
		c.started, c.now, c.steppedAt = true, now, now
		c.linkEnd.start(now)
	}
	c.now = max(c.now, now)
}

// Tick runs one frame: it takes the local input, returns to the last confirmed
// frame if a guess was wrong, and steps. It returns the packets to send, which
// are valid until the next Tick or Poll.
//
// If taken is false the input was not used, as before the referee has begun:
// keep any latched press for the next tick.
//
// Tick is for one local player. With more it is [StatusMisused].
func (c *Client[S, I]) Tick(now time.Duration, input I) (send []Packet, taken bool) {
	send, each := c.TickAll(now, []I{input})
	return send, each[0]
}

// TickAll is Tick for any number of local players, as [Session.TickAll] is.
func (c *Client[S, I]) TickAll(now time.Duration, inputs []I) (send []Packet, taken []bool) {
	if !c.line.oneEach("inputs", len(inputs), c.count) || !c.line.enter() {
		return nil, noneTaken(len(inputs))
	}
	defer c.line.leave()
	c.setTime(now)
	c.taken = [maxPlayers]bool{}
	taken = c.taken[:c.count]
	if c.status != StatusPlaying || c.horizon == 0 {
		return c.poll(now), taken
	}
	before := c.line.frame
	changed := c.moveHead() && c.take(inputs)
	target := min(c.head-c.leastDelay(), c.have()+c.config.Window)
	if c.horizon-c.have() > c.config.Window {
		target = c.have() // a guess would be of the distant past
	}
	c.advance(max(before, min(target, before+catchUpFrames)))
	if before < c.line.end {
		c.stats.Ticks++
		if c.line.frame > before || c.line.frame == c.line.end {
			c.steppedAt = c.now
		} else if c.line.frame > 0 {
			c.stats.StalledTicks++
		}
		if c.tracer.onTick != nil {
			c.line.trace(&c.tracer, c.now, c.stats.StalledTicks)
		}
	}
	return c.flush(changed), taken
}

// Poll does all that Tick does except take an input and step a new frame.
func (c *Client[S, I]) Poll(now time.Duration) (send []Packet) {
	if !c.line.enter() {
		return nil
	}
	defer c.line.leave()
	return c.poll(now)
}

func (c *Client[S, I]) poll(now time.Duration) []Packet {
	c.setTime(now)
	if c.status == StatusPlaying {
		c.advance(c.line.frame)
	}
	if c.status == StatusEnding && c.now-c.endingAt >= linger {
		c.status = StatusDone // the referee's last word was lost
	}
	return c.flush(false)
}

// moveHead goes on to the next frame that an input can reach in time, and reports
// whether there is one.
func (c *Client[S, I]) moveHead() bool {
	skip := c.lead.steer(c.head)
	if c.head <= c.horizon {
		// At the start, or after an outage or a freeze, there is no feedback yet.
		skip = c.horizon + int(c.linkEnd.clock.rtt/c.config.FrameTime) + firstSlack - c.head
		c.lead.hold = 0
	}
	if to := min(c.head+skip, c.horizon+maxLead-1); to > c.head {
		for _, slot := range c.slots[:c.count] {
			c.repeatUpTo(slot, to)
		}
		c.head, c.skipped = to, to
		c.lead.restart(to)
	}
	if c.lead.hold > 0 || c.head >= c.horizon+maxLead {
		c.lead.hold = max(c.lead.hold-1, 0)
		c.lead.restart(c.head)
		return false
	}
	c.head++
	return true
}

// take puts each player's input at head, or past it by their extra delay. It reports
// whether any input at head is unlike the one before.
func (c *Client[S, I]) take(inputs []I) (changed bool) {
	for i, slot := range c.slots[:c.count] {
		pending := &c.pending[slot]
		if frame := c.head + c.delays[i] - c.leastDelay(); frame > c.heads[slot] {
			c.repeatUpTo(slot, frame)
			pending[ring(frame)], c.taken[i] = inputs[i], true
		}
		changed = changed || pending[ring(c.head)] != pending[ring(c.head-1)]
	}
	return changed
}

// repeatUpTo fills a local slot with its last input.
func (c *Client[S, I]) repeatUpTo(slot, frame int) {
	filler := c.pending[slot][ring(c.heads[slot])]
	for f := max(c.heads[slot], frame-history) + 1; f <= frame; f++ {
		c.pending[slot][ring(f)], c.heads[slot] = filler, f
	}
}

// advance corrects the frames stepped so far, and steps on to target.
func (c *Client[S, I]) advance(target int) {
	line := &c.line
	for {
		line.settle(c.have())
		c.verify()
		if c.restore() {
			continue
		}
		if line.frame >= min(target, line.end) {
			break
		}
		pass := PassFirst
		if line.frame < c.shown {
			pass = PassRollback
			line.resimulated++
		}
		line.step(pass)
		c.shown = max(c.shown, line.frame)
	}
	if c.audit.verified == line.end {
		c.status, c.endingAt = StatusEnding, c.now
	}
}

// uploadRoom returns how many frames of our inputs are sure to fit in one upload.
func (c *Client[S, I]) uploadRoom() int { return c.line.log.layout.room(c.count, maxUploadHeader) }

// flush makes this tick's packets: one, unless the inputs need more.
func (c *Client[S, I]) flush(changed bool) []Packet {
	if c.status == StatusDropped {
		return nil
	}
	c.out.reset()
	after, flags := max(c.ack, c.horizon), uint8(0)
	if c.status != StatusPlaying {
		after, flags = c.head, atEnd
	}
	room := c.uploadRoom()
	for range packetsToReach(room) {
		last := min(after+room, c.head)
		c.sendUpload(flags, after, last)
		if last == c.head {
			break
		}
		after, flags = last, isSequel
	}
	if changed {
		c.out.repeat(changeCopies)
	}
	return c.out.packets
}

// sendUpload sends our inputs of the frames after one and up to another, if there are any.
func (c *Client[S, I]) sendUpload(flags uint8, after, last int) {
	b := binary.AppendUvarint(append(c.out.begin(), flags), uint64(c.have()))
	b = c.linkEnd.appendTiming(binary.AppendVarint(b, int64(last-c.have())), c.now)
	if a := &c.audit; a.asking {
		b[2] |= withAsk
		b = a.ask.held.appendTo(binary.LittleEndian.AppendUint32(append(b, a.ask.serial), a.ask.base))
	}
	if after < last {
		b[2] |= withInputs
		for _, slot := range c.slots[:c.count] {
			b = appendRuns(b, &c.line.log.layout, &c.pending[slot], after+1, last)
		}
	}
	c.out.send(0, b, c.config.Epoch)
}

// State returns the state to draw, that of Frame. It must not be changed, and is
// valid until the next Tick or Poll.
func (c *Client[S, I]) State() *S { return c.line.present() }

// PreviousState returns the state one frame before State, on the same terms, or
// State where there is none.
func (c *Client[S, I]) PreviousState() *S { return c.line.saved(max(c.line.frame-1, c.origin)) }

// Frame returns the last frame stepped, which may rest on guesses.
func (c *Client[S, I]) Frame() int { return c.line.frame }

// ConfirmedFrame returns the last frame stepped on the referee's inputs.
func (c *Client[S, I]) ConfirmedFrame() int { return c.line.confirmed }

// Checkpoint returns ConfirmedFrame and its state: the game as the referee had
// it, with nothing predicted. It is valid until the next Tick or Poll.
func (c *Client[S, I]) Checkpoint() (Checkpoint, *S) {
	return Checkpoint{Frame: c.line.confirmed, Chain: c.line.chain}, c.line.confirmedState()
}

// Guessed is [Session.Guessed]. A local player's input is no guess, though the
// referee may yet overrule it.
func (c *Client[S, I]) Guessed(slot, frame int) bool {
	return c.line.log.guessed(slot, frame) && !c.local.has(slot)
}

// Status returns [StatusPlaying], [StatusEnding], [StatusDone], [StatusDropped] or [StatusMisused].
// A client that is ending has the referee's last frame, and should tick on to say so.
func (c *Client[S, I]) Status() Status { return c.line.unlessMisused(c.status) }

// Pace returns how fast to run, within 2% of 1, so that inputs reach the referee
// just in time: multiply the time that goes into the frame accumulator by it.
func (c *Client[S, I]) Pace() float64 { return c.lead.pacer.pace() }

// Interval returns the time until the next Tick at the present pace.
func (c *Client[S, I]) Interval() time.Duration { return c.lead.pacer.interval(c.config.FrameTime) }

// SetDelay changes the input delay, clamped to 0 to [MaxDelay]. The picture
// skips or holds for the difference, so do it between rounds. It applies to every
// local player.
func (c *Client[S, I]) SetDelay(frames int) { c.setDelay(frames) }

// SetDelays is SetDelay with a delay for each local player, in the order of their
// slots. Too many or too few are [StatusMisused].
func (c *Client[S, I]) SetDelays(frames []int) {
	if c.line.oneEach("delays", len(frames), c.count) {
		c.setDelays(frames)
	}
}

// Stats returns the counts so far.
func (c *Client[S, I]) Stats() Stats {
	s := c.stats
	s.Rollbacks, s.MaxRollback, s.Resimulated = c.line.rollbacks, c.line.maxRollback, c.line.resimulated
	s.Delay, s.Waiting = c.leastDelay(), c.now-c.steppedAt
	return s
}

// PeerStats describes the referee.
func (c *Client[S, I]) PeerStats() PeerStats {
	p := PeerStats{RTT: c.linkEnd.clock.rtt, Jitter: c.linkEnd.clock.jitter, FramesAhead: float64(c.lead.mean) / oneFrame, AgreedFrame: c.audit.verified}
	p.countDown(c.now-c.linkEnd.heardAt, c.config.Timeout)
	return p
}
