package fuzz

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

const (
	spectatorBuffer = 6 // frames
)

// source is a peer or a referee, as a spectator sees it.
type source[S any] struct {
	session interface {
		AppendFeed(dst []byte, after int) ([]byte, int, error)
		Checkpoint() (rollback.Checkpoint, *S)
		Status() rollback.Status
	}
	slot  int
	epoch uint16
	truth func() *truth[S]
}

// spectator watches a feed, over a link that loses and reorders it. It runs when
// its source does, but may skip ticks.
type spectator[G, S any, I comparable] struct {
	*network[G, S, I]
	host source[S]
	node int
	game rollback.Game[S, I]
	view *rollback.Spectator[S, I]

	speed, credit       int // in hundredths of a tick
	leaveAt, progressAt time.Duration
	piece               []byte
}

func (n *network[G, S, I]) admit(f casefile.Fault, host source[S]) {
	s := &spectator[G, S, I]{network: n, host: host, node: n.spectatorNode(len(n.spectators)), speed: f.Amount, leaveAt: never, progressAt: n.now}
	if f.For > 0 {
		s.leaveAt = f.End()
	}
	n.net.SetLink(n.node(host.slot), s.node, lossylink.Link{Latency: 30 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 5 * lossylink.Percent})
	start, state := host.session.Checkpoint()
	s.game = n.logged(Machine{n.pastSlots(watching), &n.now})
	view, err := rollback.NewSpectator(s.game, state, rollback.SpectatorConfig[S, I]{
		Players: len(n.Peers), Epoch: host.epoch, Start: start, Buffer: spectatorBuffer, OnConfirm: s.confirm,
	})
	if err != nil {
		panic(err) // Only the checkpoint can be at fault.
	}
	s.view = view
	n.spectators = append(n.spectators, s)
}

// feed runs the spectators of a source that has just ticked.
func (n *network[G, S, I]) feed(slot int) {
	for _, s := range n.spectators {
		if s.host.slot == slot && s.watching() && n.failure == nil {
			s.tick()
		}
	}
}

// dismiss sends away the spectators of a source that has stopped.
func (n *network[G, S, I]) dismiss(slot int) {
	for _, s := range n.spectators {
		if s.host.slot == slot {
			s.leaveAt = min(s.leaveAt, n.now)
		}
	}
}

func (n *network[G, S, I]) watched() bool {
	return slices.ContainsFunc(n.spectators, (*spectator[G, S, I]).watching)
}

func (s *spectator[G, S, I]) watching() bool {
	return s.now < s.leaveAt && s.view.Status() != rollback.StatusDone
}

func (s *spectator[G, S, I]) tick() {
	err := s.follow()
	frame := s.view.Frame() - s.Origin.Frame
	if err != nil {
		s.fail(checkSpectator, frame, "the feed from %s broke: %v", casefile.Name(s.host.slot), err)
	}
	newest, _ := s.host.session.Checkpoint()
	switch desync, desynced := s.view.Desync(); {
	case desynced:
		s.fail(checkSpectator, desync.DiffersAt-s.Origin.Frame, "a spectator of %s reports a desync, though every frame of theirs is right", casefile.Name(s.host.slot))
	case s.host.session.Status() == rollback.StatusPlaying && newest.Frame-s.view.Frame() < spectatorBuffer:
		s.progressAt = s.now // It is waiting for the players.
	case s.view.Status() == rollback.StatusDone && s.view.Frame() != newest.Frame:
		s.fail(checkSpectator, frame, "a spectator of %s saw the match end too soon", casefile.Name(s.host.slot))
	case s.stuck(s.progressAt):
		s.fail(checkSpectator, frame, "a spectator of %s has stopped", casefile.Name(s.host.slot))
	}
}

func (s *spectator[G, S, I]) follow() (err error) {
	if s.piece, _, err = s.host.session.AppendFeed(s.piece[:0], s.view.ReceivedFrame()); err != nil {
		return err
	}
	if len(s.piece) > 0 {
		s.net.Send(s.now, s.trial.node(s.host.slot), s.node, s.piece)
	}
	if s.credit += s.speed; s.credit < 100 {
		return nil
	}
	s.credit -= 100
	for {
		_, data, ok := s.net.Receive(s.now, s.node)
		if !ok {
			s.view.Tick()
			return nil
		}
		if err := s.view.Receive(data); err != nil {
			return err
		}
	}
}

func (s *spectator[G, S, I]) confirm(c rollback.Confirmed[S, I]) {
	c.Frame -= s.Origin.Frame
	if s.progressAt = s.now; s.failure == nil && !s.agrees(s.host.truth(), s.game, c) {
		s.differs(checkSpectator, s.host.truth(), c.Frame, "spectator", c.State, "a spectator of "+casefile.Name(s.host.slot)+" saw a state that the same inputs do not give offline")
	}
}
