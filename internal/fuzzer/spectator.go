package fuzzer

import (
	"time"

	"github.com/backstep-game/backstep/internal/netsim"
	"github.com/backstep-game/backstep/rollback"
)

const maxSpectators = 3

// spectator watches one peer's feed, over a link that loses and reorders it. It
// runs when that peer does, but may skip ticks.
type spectator[G, S any, I rollback.Input] struct {
	*mesh[G, S, I]
	host *peer[G, S, I]
	node int
	view *rollback.Spectator[S, I]

	speed, credit       int // in hundredths of a tick
	leaveAt, progressAt time.Duration
	piece               []byte
}

func (m *mesh[G, S, I]) admit(host *peer[G, S, I], f Fault) *spectator[G, S, I] {
	s := &spectator[G, S, I]{mesh: m, host: host, node: len(m.peers) + len(m.spectators), speed: f.Amount, leaveAt: never, progressAt: m.now}
	if f.For > 0 {
		s.leaveAt = f.end()
	}
	link, _ := netsim.Named("wifi")
	m.net.SetLink(host.slot, s.node, link)
	start, state := host.session.Checkpoint()
	view, err := rollback.NewSpectator(m.match.Boot(Machine{watching, &m.now}), state, rollback.SpectatorConfig[S, I]{
		Players: len(m.peers), Epoch: host.ownEpoch, Start: start, OnConfirm: s.confirm,
	})
	if err != nil {
		panic(err) // Only the checkpoint can be at fault.
	}
	s.view = view
	return s
}

func (s *spectator[G, S, I]) watching() bool {
	return s.now < s.leaveAt && s.view.Status() != rollback.Done
}

func (s *spectator[G, S, I]) tick() {
	if err := s.follow(); err != nil {
		s.fail(Spectator, s.view.Frame(), "the feed from %s broke: %v", player(s.host.slot), err)
	}
	switch desync, desynced := s.view.Desync(); {
	case desynced:
		s.fail(Spectator, desync.Differs, "a spectator of %s reports a desync, though every frame of theirs is right", player(s.host.slot))
	case s.host.session.Status() == rollback.Playing && s.host.session.ConfirmedFrame()-s.view.Frame() < rollback.DefaultBuffer:
		s.progressAt = s.now // It is waiting for the players.
	case s.view.Status() == rollback.Done && s.view.Frame() != s.host.session.ConfirmedFrame():
		s.fail(Spectator, s.view.Frame(), "a spectator of %s saw the match end too soon", player(s.host.slot))
	case s.stuck(s.progressAt):
		s.fail(Spectator, s.view.Frame(), "a spectator of %s has stopped", player(s.host.slot))
	}
}

func (s *spectator[G, S, I]) follow() (err error) {
	if s.piece, _, err = s.host.session.Feed(s.piece[:0], s.view.Received()); err != nil {
		return err
	}
	if len(s.piece) > 0 {
		s.net.Send(s.now, s.host.slot, s.node, s.piece)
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
	if s.progressAt = s.now; s.failure == nil && !s.host.truth.holds(c.Frame, c.Checksum) {
		s.differs(Spectator, s.host.truth, c.Frame, "spectator", c.State, "a spectator of "+player(s.host.slot)+" saw a state that the same inputs do not give offline")
	}
}
