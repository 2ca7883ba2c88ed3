package fuzz

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// client is one player's machine in a star.
type client[G, S any, I rollback.Input] struct {
	*star[G, S, I]
	machine
	slot    int
	session *rollback.Client[S, I]
	game    *corruptible[S, I]

	delay   int
	pressed [256]I // a ring of the inputs that its sessions took
	presses int
	// calm means that it has a full window and a good link, and nothing has
	// happened to it, so it must never stall, whatever happens to the others.
	calm bool
}

// corruptible is a game that goes wrong on one frame, each time that it steps it.
type corruptible[S any, I rollback.Input] struct {
	rollback.RefereedGame[S, I]
	stepping *int
	corrupt  func(*S)
	at       int // 0 for never
}

func (g *corruptible[S, I]) Step(s *S, inputs []I, frame int, pass rollback.Pass) {
	*g.stepping = frame
	if g.RefereedGame.Step(s, inputs, frame, pass); frame == g.at {
		g.corrupt(s)
	}
}

func (c *client[G, S, I]) open() {
	c.game = &corruptible[S, I]{
		RefereedGame: c.match.NewGame(Machine{c.slot, &c.clock}).(rollback.RefereedGame[S, I]),
		stepping:     &c.frame, corrupt: c.match.Corrupt,
	}
	session, err := rollback.NewClient(c.game, c.match.Start, rollback.ClientConfig[S, I]{
		Players: len(c.Peers), Local: c.slot, Epoch: c.epoch, Delay: c.delay, Window: c.Peers[c.slot].Window,
		OnConfirm: c.confirm, OnResync: c.restore,
	})
	if err != nil {
		panic(err) // A valid case has only valid options.
	}
	c.session, c.presence, c.tickAt, c.progressAt = session, running, c.now, c.now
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
			if err := c.referee.Readmit(c.slot, c.epoch); err != nil {
				c.fail(checkProtocol, c.shadow.frame, "the referee would not take %s back: %v", casefile.Name(c.slot), err)
			}
			c.tally.addSession(c.session.Stats())
			c.open()
		}
	case c.presence != running || f.Kind == casefile.Corrupt && c.game.at != 0:
		return false
	case f.Kind == casefile.Delay:
		c.delay = f.Amount
		c.session.SetDelay(f.Amount)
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
			c.fail(checkProtocol, c.session.ConfirmedFrame(), "%s refused an honest packet from the referee: %v", casefile.Name(c.slot), err)
		}
	}
	input := I(c.Peers[c.slot].Input(c.session.Frame() + c.delay + 1))
	send, taken := c.session.Tick(c.clock, input)
	if taken {
		c.pressed[c.presses%len(c.pressed)] = input
		c.presses++
	}
	for i := range send {
		send[i].To = casefile.Referee
	}
	c.send(c.slot, send)
	c.sleep(c.session.Interval())

	switch status, frame := c.session.Status(), c.session.ConfirmedFrame(); {
	case status == rollback.StatusDropped:
		c.fail(checkProtocol, frame, "%s was dropped from the match without having left", casefile.Name(c.slot))
	case c.calm && c.session.Stats().Waiting > calmWait && frame > 0 && status == rollback.StatusPlaying:
		c.fail(checkLiveness, frame, "%s has stalled, though only the others have trouble", casefile.Name(c.slot))
	case status != rollback.StatusDone && c.stuck(c.progressAt):
		c.fail(checkLiveness, frame, "%s is %v, and has got no further on a working network", casefile.Name(c.slot), status)
	}
}

// calmWait allows for the ticks that a client holds back to shorten its lead.
const calmWait = time.Second / 4

func (c *client[G, S, I]) mayHaveGiven(input I) bool {
	last := c.pressed[(c.presses+len(c.pressed)-1)%len(c.pressed)]
	return input == 0 || input == last || input == c.match.DroppedInput && c.presence == gone || slices.Contains(c.pressed[:], input)
}

func (c *client[G, S, I]) confirm(frame rollback.Confirmed[S, I]) {
	c.progressAt = c.now
	for slot, input := range frame.Inputs {
		if want := c.input(slot, frame.Frame, departures{}); input != want {
			c.fail(checkInputs, frame.Frame, "%s confirmed the input %x for %s, and the referee %x", casefile.Name(c.slot), uint64(input), casefile.Name(slot), uint64(want))
		}
	}
	if c.failure == nil && !c.truth.holds(frame.Frame, frame.Checksum) {
		c.differs(checkPeers, c.truth, frame.Frame, casefile.Name(c.slot), frame.State, casefile.Name(c.slot)+" confirmed a state that is not the referee's")
	}
}

// restore checks a snapshot. A repair would hide a desync, so one that no fault
// asked for is a failure.
func (c *client[G, S, I]) restore(s rollback.Resync[S]) {
	c.progressAt = c.now
	switch {
	case c.failure != nil:
	case s.Frame > 0 && !c.truth.holds(s.Frame, c.game.Checksum(s.State)):
		c.differs(checkPeers, c.truth, s.Frame, "snapshot", s.State, casefile.Name(c.slot)+" took up a snapshot that is not the referee's state")
	case s.Repair && c.game.at == 0 && s.Ours != nil:
		c.differs(checkPeers, c.truth, s.Frame, casefile.Name(c.slot), s.Ours, casefile.Name(c.slot)+" went wrong by itself, and had to be repaired")
	case s.Repair && c.game.at == 0:
		c.fail(checkPeers, s.Frame, "%s went wrong by itself, and had to be repaired", casefile.Name(c.slot))
	case s.Frame >= c.game.at:
		c.game.at = 0
	}
}

// finish checks that a client who stayed ended where the referee did.
func (c *client[G, S, I]) finish() {
	c.tally.addSession(c.session.Stats())
	if c.failure != nil || c.presence != running {
		return
	}
	if end, state := c.session.Checkpoint(); end.Frame != c.shadow.frame || !c.truth.holds(end.Frame, c.game.Checksum(state)) {
		c.differs(checkPeers, c.truth, c.shadow.frame, casefile.Name(c.slot), state, casefile.Name(c.slot)+" did not end on the referee's last state")
	}
}
