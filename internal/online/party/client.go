package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/rollback"
)

// client drives a player's side of a refereed match.
type client[S any, I comparable] struct {
	base[S, I]
	*rollback.Client[S, I]
	referee  *conn
	polledAt time.Time
}

func newClient[S any, I comparable](b base[S, I]) (driver, error) {
	p := b.party
	c := &client[S, I]{base: b, referee: p.hubConn()}
	c.local = newLocalInputs[I](b.slotsOf(p.self))
	config := rollback.ClientConfig[S, I]{
		Players: b.slots(), Peers: b.machines(), Local: b.seat(), Epoch: b.start.Epoch(), Delay: b.delay(c.referee.delay()),
		FrameTime: p.config.FrameTime, OnConfirm: c.confirmed, OnResync: b.game.Skip, OnTick: b.game.Trace,
	}
	again := b.start.Seats[b.seat()].Run != p.self.Run
	if again {
		config.Epoch = p.self.Run.Epoch()
	}
	var err error
	if c.Client, err = rollback.NewClient(b.game, b.opening.State, config); err != nil {
		return nil, err
	}
	b.game.Begin(c, b.opening.State)
	if again {
		p.progressf("Back in match %d", b.start.Number)
	} else {
		p.progressf("Match %d begins, with an input delay of %d", b.start.Number, config.Delay)
	}
	return c, nil
}

// confirmed gets only frames that the referee vouches for, and leaves the end to it.
func (c *client[S, I]) confirmed(frame rollback.Confirmed[S, I]) {
	c.game.Confirm(frame)
	c.pickDelayAgain(frame.State, c, c.SetDelay)
}

func (c *client[S, I]) receive(from *conn, packet []byte, waited time.Duration) {
	if c.Receive(c.clock()-waited, packet) == nil {
		from.heardAt = c.party.now
	}
}

func (c *client[S, I]) send(packets []rollback.Packet) {
	c.polledAt = c.party.now
	for _, packet := range packets {
		c.referee.sendPacket(c.party.now, packet.Data)
	}
}

func (c *client[S, I]) tick() bool {
	if c.Status() != rollback.StatusPlaying {
		return false
	}
	packets, taken := c.TickAll(c.clock(), c.inputs(c.State()))
	c.send(packets)
	return c.local.took(taken)
}

func (c *client[S, I]) update() {
	p := c.party
	if c.Status() == rollback.StatusEnding && p.now.Sub(c.polledAt) >= p.config.FrameTime {
		c.send(c.Poll(c.clock()))
	}
	switch status := c.Status(); {
	case status == rollback.StatusDropped:
		p.End(failure.New(failure.Dropped, p.who(c.referee), "the referee lost touch with you, and went on"))
	case status == rollback.StatusDone:
		c.stop(nil)
	case !p.roster.Playing:
		// The referee has waited as long as it will for us to have the last frame.
		c.stop(MatchOver())
	}
}

func (c *client[S, I]) lose(_ *conn, why *failure.Failure) { c.stop(why) }

func (c *client[S, I]) stop(why *failure.Failure) {
	if status := c.Status(); status == rollback.StatusEnding || status == rollback.StatusDone {
		why = nil
	}
	c.end(Outcome{Failure: why}, c.ConfirmedFrame())
}

// Stats makes the client a Live.
func (c *client[S, I]) Stats() Stats {
	link := c.PeerStats()
	return Stats{
		Stats: c.Client.Stats(), Ahead: c.Frame() - c.ConfirmedFrame(), RTT: link.RTT, Jitter: link.Jitter,
		Route: c.referee.route, Silence: c.party.countdownOf(c.referee),
	}
}
