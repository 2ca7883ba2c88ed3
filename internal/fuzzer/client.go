package fuzzer

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// client is one player's machine in a star.
type client[G, S any, I rollback.Input] struct {
	*star[G, S, I]
	runner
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
		RefereedGame: c.match.Boot(Machine{c.slot, &c.clock}).(rollback.RefereedGame[S, I]),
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
func (c *client[G, S, I]) apply(cue cue) bool {
	f := cue.fault
	c.calm = false
	switch {
	case c.suffer(cue):
	case cue.ends:
		if c.returns(cue) {
			c.epoch++
			if err := c.referee.Readmit(c.slot, c.epoch); err != nil {
				c.fail(Protocol, c.shadow.frame, "the referee would not take %s back: %v", player(c.slot), err)
			}
			c.tally.addSession(c.session.Stats())
			c.open()
		}
	case c.presence != running || f.Kind == Corrupt && c.game.at != 0:
		return false
	case f.Kind == Delay:
		c.delay = f.Amount
		c.session.SetDelay(f.Amount)
	case f.Kind == Corrupt:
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
			c.fail(Protocol, c.session.ConfirmedFrame(), "%s refused an honest packet from the referee: %v", player(c.slot), err)
		}
	}
	input := I(c.Peers[c.slot].Input(c.session.Frame() + c.delay + 1))
	send, taken := c.session.Tick(c.clock, input)
	if taken {
		c.pressed[c.presses%len(c.pressed)] = input
		c.presses++
	}
	for i := range send {
		send[i].To = Referee
	}
	c.send(c.slot, send)
	c.sleep(c.session.Interval())

	switch status, frame := c.session.Status(), c.session.ConfirmedFrame(); {
	case status == rollback.StatusDropped:
		c.fail(Protocol, frame, "%s was dropped from the match without having left", player(c.slot))
	case c.calm && c.session.Stats().Waiting > calmWait && frame > 0 && status == rollback.StatusPlaying:
		c.fail(Liveness, frame, "%s has stalled, though only the others have trouble", player(c.slot))
	case status != rollback.StatusDone && c.stuck(c.progressAt):
		c.fail(Liveness, frame, "%s is %v, and has got no further on a working network", player(c.slot), status)
	}
}

// calmWait allows for the ticks that a client holds back to shorten its lead.
const calmWait = time.Second / 4

func (c *client[G, S, I]) mayHaveGiven(input I) bool {
	last := c.pressed[(c.presses+len(c.pressed)-1)%len(c.pressed)]
	return input == 0 || input == last || input == c.match.Left && c.presence == gone || slices.Contains(c.pressed[:], input)
}

func (c *client[G, S, I]) confirm(frame rollback.Confirmed[S, I]) {
	c.progressAt = c.now
	for slot, input := range frame.Inputs {
		if want := c.input(slot, frame.Frame, departures{}); input != want {
			c.fail(Inputs, frame.Frame, "%s confirmed the input %x for %s, and the referee %x", player(c.slot), uint64(input), player(slot), uint64(want))
		}
	}
	if c.failure == nil && !c.truth.holds(frame.Frame, frame.Checksum) {
		c.differs(Peers, c.truth, frame.Frame, player(c.slot), frame.State, player(c.slot)+" confirmed a state that is not the referee's")
	}
}

// restore checks a snapshot. A repair would hide a desync, so one that no fault
// asked for is a failure.
func (c *client[G, S, I]) restore(s rollback.Resync[S]) {
	c.progressAt = c.now
	switch {
	case c.failure != nil:
	case s.Frame > 0 && !c.truth.holds(s.Frame, c.game.Checksum(s.State)):
		c.differs(Peers, c.truth, s.Frame, "snapshot", s.State, player(c.slot)+" took up a snapshot that is not the referee's state")
	case s.Repair && c.game.at == 0 && s.Ours != nil:
		c.differs(Peers, c.truth, s.Frame, player(c.slot), s.Ours, player(c.slot)+" went wrong by itself, and had to be repaired")
	case s.Repair && c.game.at == 0:
		c.fail(Peers, s.Frame, "%s went wrong by itself, and had to be repaired", player(c.slot))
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
		c.differs(Peers, c.truth, c.shadow.frame, player(c.slot), state, player(c.slot)+" did not end on the referee's last state")
	}
}
