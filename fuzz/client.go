package fuzz

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// client is one machine in a star.
type client[G, S any, I comparable] struct {
	*star[G, S, I]
	machine
	session *rollback.Client[S, I] // nil until it is first there
	game    *corruptible[S, I]

	ownEpoch uint16
	joining  bool // from Admit until the referee has seated it
	openedAt time.Duration
	inputs   []I          // by local player
	recent   []presses[I] // likewise
	// calm means that it has a full window and a good link, and nothing has
	// happened to it, so it must never stall, whatever happens to the others.
	calm bool
}

// presses is a ring of the inputs that a player's sessions took.
type presses[I comparable] struct {
	ring  [256]I
	count int
}

func (p *presses[I]) add(input I) {
	p.count++
	p.ring[p.count%len(p.ring)] = input
}

func (p *presses[I]) has(input I) bool {
	return input == p.ring[p.count%len(p.ring)] || slices.Contains(p.ring[:], input)
}

// corruptible is a game that goes wrong on one frame, each time that it steps it.
type corruptible[S any, I comparable] struct {
	rollback.RefereedGame[S, I]
	stepping *int
	lead     int
	corrupt  func(*S)
	at       int // 0 for never
}

func (g *corruptible[S, I]) Step(s *S, inputs []I, frame int, pass rollback.Pass) {
	*g.stepping = frame
	g.RefereedGame.Step(s, inputs, g.lead+frame, pass)
	if frame == g.at {
		g.corrupt(s)
	}
}

func (t *trial[G, S, I]) corruptible(on Machine) *corruptible[S, I] {
	return &corruptible[S, I]{RefereedGame: t.refereedGame(on), stepping: &t.frame, lead: t.lead, corrupt: t.match.Corrupt}
}

func (c *client[G, S, I]) open() {
	c.addStats()
	c.game = c.corruptible(Machine{c.slot, &c.clock})
	c.witness.open(c.name, c.shadow.game, c.slots, c.lead, c.start)
	session, err := rollback.NewClient(c.game, c.start, rollback.ClientConfig[S, I]{
		Players: len(c.Peers), Local: c.slot, Peers: [][]int{c.slots}, Epoch: c.ownEpoch, Delays: c.delays, Window: c.Peers[c.slot].Window,
		OnConfirm: c.confirm, OnResync: c.restore, OnTick: c.witness.tracer(c.name, c.lead),
	})
	if err != nil {
		panic(err) // A valid case has only valid options.
	}
	c.session, c.presence, c.tickAt, c.progressAt, c.openedAt = session, running, c.now, c.now, c.now
}

func (c *client[G, S, I]) addStats() {
	if c.session != nil {
		c.tally.addSession(c.session.Stats())
	}
}

// invite starts a Join, and reports whether it could.
func (c *client[G, S, I]) invite(f casefile.Fault) bool {
	if c.presence != gone || !c.referee.PeerStats(c.slot).Dropped || c.referee.Status() != rollback.StatusPlaying {
		return false
	}
	c.epoch++
	c.ownEpoch, c.joining = c.epoch, true
	if err := c.referee.Admit(c.slots, c.epoch); err != nil {
		c.fail(checkProtocol, c.shadow.frame, "the referee would not admit %s: %v", c.name, err)
	}
	c.await(f)
	if !c.begun {
		c.excusedUntil = max(c.excusedUntil, f.End()) // The referee is not ready without it.
	}
	return true
}

// apply reports whether the fault could happen.
func (c *client[G, S, I]) apply(change change) bool {
	f := change.fault
	c.calm = false
	switch {
	case c.suffer(change):
	case change.ends:
		if c.returns(change) {
			c.epoch++
			c.ownEpoch = c.epoch
			if err := c.referee.Readmit(c.slot, c.epoch); err != nil {
				c.fail(checkProtocol, c.shadow.frame, "the referee would not take %s back: %v", c.name, err)
			}
			c.open()
		} else if c.arrives(change) {
			c.open()
		}
	case f.Kind == casefile.Join:
		return c.invite(f)
	case c.presence != running || f.Kind == casefile.Corrupt && c.game.at != 0:
		return false
	case f.Kind == casefile.Delay:
		c.changeDelay(f)
		c.session.SetDelays(c.delays)
	case f.Kind == casefile.Corrupt:
		c.game.at = c.session.Frame() + 1
	default:
		c.stop(f)
	}
	return true
}

func (c *client[G, S, I]) tick() {
	c.wake(c.now)
	for _, data := range c.arrivals(c.slot) {
		if err := c.session.Receive(c.clock, data); err != nil && !c.stale(err) {
			c.fail(checkProtocol, c.session.ConfirmedFrame(), "%s refused an honest packet from the referee: %v", c.name, err)
		}
	}
	for i, slot := range c.slots {
		c.inputs[i] = c.pressed(slot, c.session.Frame()+c.delays[i]+1)
	}
	send, taken := c.session.TickAll(c.clock, c.inputs)
	for i, input := range c.inputs {
		if taken[i] {
			c.recent[i].add(input)
		}
	}
	if c.joining && !c.referee.PeerStats(c.slot).Joining {
		c.joining = false
		c.tally.faults[casefile.Join]++
	}
	for i := range send {
		send[i].To = casefile.Referee
	}
	c.send(c.slot, send)
	c.sleep(c.session.Interval())

	switch status, frame := c.session.Status(), c.session.ConfirmedFrame(); {
	case status == rollback.StatusDropped:
		c.fail(checkProtocol, frame, "%s was dropped from the match without having left", c.name)
	case c.calm && c.session.Stats().Waiting > calmWait && frame > 0 && status == rollback.StatusPlaying:
		c.fail(checkLiveness, frame, "%s has stalled, though only the others have trouble", c.name)
	case c.joining && c.slowest <= sureTrip && c.referee.Status() == rollback.StatusPlaying && c.stuck(c.openedAt):
		c.fail(checkLiveness, frame, "%s could not drop in over a working network", c.name)
	case status != rollback.StatusDone && c.stuck(c.progressAt):
		c.fail(checkLiveness, frame, "%s is %v, and has got no further on a working network", c.name, status)
	}
}

// calmWait allows for the ticks that a client holds back to shorten its lead.
const calmWait = time.Second / 4

func (c *client[G, S, I]) mayHaveGiven(slot int, input I) bool {
	var neutral I
	away := c.presence == gone || c.referee.PeerStats(slot).Joining
	return input == neutral || input == c.match.DroppedInput && away || c.recent[slices.Index(c.slots, slot)].has(input)
}

func (c *client[G, S, I]) confirm(frame rollback.Confirmed[S, I]) {
	c.progressAt = c.now
	c.witness.see(c.name, c.lead, frame)
	for slot, input := range frame.Inputs {
		if want := c.input(slot, frame.Frame, nil); input != want {
			c.fail(checkInputs, frame.Frame, "%s confirmed the input %s for %s, and the referee %s", c.name, c.hex(input), casefile.Name(slot), c.hex(want))
		}
	}
	if c.failure == nil && !c.agrees(c.truth, c.game, frame) {
		c.differs(checkPeers, c.truth, frame.Frame, c.name, frame.State, c.name+" confirmed a state that is not the referee's")
	}
}

// restore checks a snapshot. A repair would hide a desync, so one that no fault
// asked for is a failure.
func (c *client[G, S, I]) restore(s rollback.Resync[S]) {
	c.progressAt = c.now
	if !s.Repair {
		c.witness.open(c.name, c.shadow.game, c.slots, c.lead+s.Frame, s.State)
	}
	switch {
	case c.failure != nil:
	case s.Frame > 0 && !c.truth.holds(s.Frame, c.game.Checksum(s.State)):
		c.differs(checkPeers, c.truth, s.Frame, "snapshot", s.State, c.name+" took up a snapshot that is not the referee's state")
	case s.Repair && c.game.at == 0 && s.Ours != nil:
		c.differs(checkPeers, c.truth, s.Frame, c.name, s.Ours, c.name+" went wrong by itself, and had to be repaired")
	case s.Repair && c.game.at == 0:
		c.fail(checkPeers, s.Frame, "%s went wrong by itself, and had to be repaired", c.name)
	case s.Frame >= c.game.at:
		c.game.at = 0
	}
}

// finish checks that a client who stayed ended where the referee did.
func (c *client[G, S, I]) finish() {
	c.addStats()
	if c.failure != nil || c.presence != running {
		return
	}
	if end, state := c.session.Checkpoint(); end.Frame != c.shadow.frame || !c.truth.holds(end.Frame, c.game.Checksum(state)) {
		c.differs(checkPeers, c.truth, c.shadow.frame, c.name, state, c.name+" did not end on the referee's last state")
	}
}
