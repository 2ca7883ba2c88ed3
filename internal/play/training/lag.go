package training

import (
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// NoLink is play without lag. Links 1 to 5 are lossylink's profiles.
	NoLink = 0
	// ChosenLink is a steady link of Lag.RoundTrip.
	ChosenLink = 6
	// AutoDelay picks the input delay that suits the link.
	AutoDelay = -1
	// defaultRoundTrip and MaxRoundTrip are for Lag.RoundTrip.
	defaultRoundTrip = 120 * time.Millisecond
	MaxRoundTrip     = 400 * time.Millisecond
)

// LinkNames names each value of Lag.Link.
var LinkNames = []string{"Off", "LAN", "City", "Continent", "Wi-Fi", "Ocean", "Chosen"}

// Lag is the simulated network between the player and the dummy.
type Lag struct {
	Link      int
	RoundTrip time.Duration // of ChosenLink
	Delay     int           // frames, or AutoDelay
	// DelayOnly turns prediction off: a frame is shown only once both inputs are in.
	DelayOnly bool
}

// Line returns the link in each direction.
func (l Lag) Line() lossylink.Link {
	switch l.Link {
	case NoLink:
		return lossylink.Link{}
	case ChosenLink:
		return lossylink.Link{Latency: l.RoundTrip / 2}
	}
	return lossylink.Profiles()[l.Link-1].Link
}

// Frames returns the input delay. On auto that is a match's own choice or, with
// no prediction, enough to cover the slowest trip.
func (l Lag) Frames() int {
	line := l.Line()
	switch {
	case l.Link == NoLink:
		return 0
	case l.Delay != AutoDelay:
		return l.Delay
	case l.DelayOnly:
		return min(int((line.Latency+line.Jitter)/rollback.DefaultFrameTime)+1, rollback.MaxDelay())
	}
	return rollback.PickDelay(2*line.Latency, line.Jitter)
}

// NetStats is what the lag has done to the player's side since it was last set.
type NetStats struct {
	Ticks, Frozen          int // and those of them that showed no new frame
	Rollbacks, MaxRollback int
	Depth                  int  // of the last tick's rollback
	Stalled                bool // the last tick was frozen
}

// Net returns the counts, which are zero without lag.
func (d *Practice) Net() NetStats {
	if d.net == nil {
		return NetStats{}
	}
	return d.net.stats
}

// network is two real rollback sessions in virtual time. The dummy sits at the
// far one, and sees only what a person there would.
type network struct {
	practice *Practice
	wire     *lossylink.Network
	sessions [2]*rollback.Session[sim.State, sim.Input]
	due      [2]time.Duration // each session's next tick
	stats    NetStats

	waiting bool // the far session has yet to take input
	input   sim.Input
}

// game is the Practice's fight as one of the sessions steps it.
type game struct {
	practice *Practice
	shown    bool
	scratch  sim.Scratch
}

func (g *game) Step(s *sim.State, inputs []sim.Input, _ int, _ rollback.Pass) {
	g.practice.options.Refill.Step(g.practice.rules, s, inputs, &g.scratch)
	if g.shown {
		g.practice.show(s, g.scratch.Events())
	}
}
func (*game) Copy(dst, src *sim.State)     { src.CopyTo(dst) }
func (*game) Checksum(s *sim.State) uint64 { return s.Checksum() }

func newNetwork(d *Practice) *network {
	lag := d.options.Lag
	// Two machines' frames do not begin together.
	n := &network{practice: d, wire: lossylink.New(2, d.dummy.random.Uint64()), due: [2]time.Duration{rollback.DefaultFrameTime / 2, 0}}
	n.growBuffers()
	n.wire.ConnectAll(lag.Line())
	for slot := range n.sessions {
		config := rollback.SessionConfig[sim.State, sim.Input]{Players: 2, Local: slot, Delay: min(max(lag.Frames(), 0), rollback.MaxDelay()), DroppedInput: sim.Gone}
		config.Window, config.Ease = rollback.MaxWindow(), true
		if lag.DelayOnly {
			config.Window, config.Ease = 1, false // the least there is; that one guess is never shown
		}
		if slot == You {
			config.OnConfirm = func(c rollback.Confirmed[sim.State, sim.Input]) { d.settle(c.Inputs) }
		}
		session, err := rollback.NewSession(&game{practice: d, shown: slot == You && !lag.DelayOnly}, &d.settled, config)
		if err != nil {
			panic(err) // every figure above is in range
		}
		n.sessions[slot] = session
	}
	return n
}

// growBuffers grows the wire's buffers now, so that no frame has to.
func (n *network) growBuffers() {
	const inFlight = 48 // more than the longest link holds
	packet := make([]byte, rollback.MaxPacketBytes)
	for slot := range n.sessions {
		for range inFlight {
			n.wire.Send(0, slot, 1-slot, packet)
		}
	}
	for slot := range n.sessions {
		for range inFlight {
			n.wire.Receive(0, slot)
		}
	}
}

// tick runs the far session up to the near one's next tick, and then that.
func (n *network) tick(own, player sim.Input) (taken bool) {
	d, near := n.practice, n.sessions[You]
	for n.due[Other] <= n.due[You] {
		if !n.waiting {
			n.input = d.otherInput(n.sessions[Other].State(), player, sight{delay: d.options.Lag.Frames()})
		}
		n.waiting = !n.run(Other, n.input)
	}
	frame, resimulated := d.State().Frame, near.Stats().Resimulated
	taken = n.run(You, own)
	n.stats.Ticks++
	if n.stats.Stalled = d.State().Frame == frame; n.stats.Stalled {
		n.stats.Frozen++
	}
	if s := near.Stats(); d.predicting() {
		n.stats.Rollbacks, n.stats.MaxRollback, n.stats.Depth = s.Rollbacks, s.MaxRollback, s.Resimulated-resimulated
	}
	return taken
}

func (n *network) run(slot int, in sim.Input) (taken bool) {
	session, now := n.sessions[slot], n.due[slot]
	for from, data, ok := n.wire.Receive(now, slot); ok; from, data, ok = n.wire.Receive(now, slot) {
		_ = session.Receive(now, from, data) // a refused packet is as good as a lost one
	}
	send, taken := session.Tick(now, in)
	for _, packet := range send {
		n.wire.Send(now, slot, packet.To, packet.Data)
	}
	n.due[slot] += session.Interval()
	return taken
}
