package party

import (
	"cmp"
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/online/desync"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// watchBuffer is how many frames a spectator keeps in hand: beyond one batch of the feed,
// enough for a lost one to be sent again on most links.
const watchBuffer = 18

// spectator drives a match that is only watched.
type spectator[S any, I comparable] struct {
	base[S, I]
	*rollback.Spectator[S, I]
	source *conn // the hub, or at a hub one of the players
	epoch  uint16
	counts rollback.Stats
}

func cutShort() *failure.Failure {
	return failure.New(failure.CutShort, "", "the players' match was cut short")
}

func newSpectator[S any, I comparable](b base[S, I], from *conn, view *protocol.View, state []byte) (skipper, error) {
	s := &spectator[S, I]{base: b, source: from}
	if err := s.startFrom(view, state); err != nil {
		return nil, err
	}
	b.game.Begin(s, s.State())
	return s, nil
}

func (s *spectator[S, I]) startFrom(view *protocol.View, encoded []byte) error {
	state := new(S)
	if err := s.game.Decode(state, encoded); err != nil {
		return err
	}
	buffer := watchBuffer
	if s.party.role&asHub == 0 && !view.Start.DropIn || s.party.role == asSpectator {
		buffer += batchFrames
	}
	next, err := rollback.NewSpectator(s.game, state, rollback.SpectatorConfig[S, I]{
		Players: s.slots(), Epoch: view.Epoch, Buffer: buffer, Start: rollback.Checkpoint{Frame: view.Frame, Chain: view.Chain},
		OnConfirm: func(frame rollback.Confirmed[S, I]) { s.game.Confirm(frame) },
	})
	if err == nil {
		s.Spectator, s.epoch = next, view.Epoch
		s.party.progressf("Watching match %d from frame %d", s.start.Number, view.Frame)
	}
	return err
}

func (s *spectator[S, I]) hear(from *conn, message protocol.Message) error {
	switch m := message.(type) {
	case *protocol.Feed:
		for piece := range m.Pieces {
			if from == s.source && s.Receive(piece) != nil {
				return errors.New("frames that do not follow on")
			}
		}
		return nil
	case *protocol.Seating:
		return s.hearSeating(m)
	case *protocol.Gone, *protocol.Done, *protocol.Checksums, *protocol.Evidence, *protocol.Received:
		return nil // for the player that we were a moment ago
	}
	return errOutOfTurn
}

// skipTo goes ahead, or back, to where the hub has the match now.
func (s *spectator[S, I]) skipTo(from *conn, view *protocol.View, state []byte) error {
	s.source = from
	if err := s.startFrom(view, state); err != nil {
		return err
	}
	copy(s.start.Seats, view.Start.Seats)
	s.game.Skip(rollback.Resync[S]{Frame: view.Frame, State: s.State()})
	return nil
}

func (s *spectator[S, I]) tick() bool {
	s.counts.Ticks++
	stalled := s.Tick() == 0
	if stalled {
		s.counts.StalledTicks++
	}
	// The hub sends the last of the feed before it says that the match is over.
	if s.Status() != rollback.StatusPlaying || stalled && (!s.party.roster.Playing || s.party.ending != nil) {
		s.stop(cmp.Or(s.party.ending, cutShort()))
	}
	return true
}

// receive takes a sign of life, which is all that a packet from the hub is.
func (s *spectator[S, I]) receive(from *conn, _ []byte, _ time.Duration) { from.heard(s.party.now) }

func (*spectator[S, I]) update() {}

func (s *spectator[S, I]) lose(c *conn, why *failure.Failure) {
	// In a group, the match may go on and come from somebody else.
	if c.role&asHub != 0 && (!s.party.room.Passes || why.Cause != failure.Left && why.Cause != failure.Lost) {
		s.stop(why)
	}
}

// stop plays at once what has come. The reason counts only if the end has not.
func (s *spectator[S, I]) stop(why *failure.Failure) {
	for s.Tick() > 0 {
	}
	var outcome Outcome
	if noticed, ok := s.Desync(); ok {
		outcome.Desync = &desync.Evidence{Frame: noticed.DiffersAt}
	} else if s.Status() != rollback.StatusDone {
		outcome.Failure = why
	}
	s.end(outcome, s.Frame())
}

// These make the spectator a Live. All that it has is confirmed.

func (*spectator[S, I]) Pace() float64 { return 1 }

func (s *spectator[S, I]) Stats() Stats {
	stats := Stats{Stats: s.counts, Route: s.source.route, Silence: s.party.countdownOf(s.source)}
	// A referee waits for no player, so neither does its audience.
	if countdown, ok := s.party.Countdown(); ok && !s.party.refereed() {
		stats.Silence = countdown
	}
	return stats
}

func (s *spectator[S, I]) feed() feed { return liveFeed[S]{s.Spectator, s.game.Encode, s.epoch} }
