package record

import (
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// This file has the methods that a Session passes on as they are. The session inside is
// not embedded, since ticking it directly would leave a desync unexplained.

// session returns the session inside. That of the zero Session is a zero one, and says so.
func (s *Session[S, I]) session() *rollback.Session[S, I] {
	if s.inner == nil {
		return new(rollback.Session[S, I])
	}
	return s.inner
}

// Admit is [rollback.Session.Admit].
func (s *Session[S, I]) Admit(slots []int, epoch uint16) error {
	return s.session().Admit(slots, epoch)
}

// AppendFeed is [rollback.Session.AppendFeed].
func (s *Session[S, I]) AppendFeed(dst []byte, after int) (data []byte, last int, err error) {
	return s.session().AppendFeed(dst, after)
}

// Checkpoint is [rollback.Session.Checkpoint].
func (s *Session[S, I]) Checkpoint() (rollback.Checkpoint, *S) { return s.session().Checkpoint() }

// ConfirmedFrame is [rollback.Session.ConfirmedFrame].
func (s *Session[S, I]) ConfirmedFrame() int { return s.session().ConfirmedFrame() }

// Desync is [rollback.Session.Desync].
func (s *Session[S, I]) Desync() (rollback.Desync, bool) { return s.session().Desync() }

// Drop is [rollback.Session.Drop].
func (s *Session[S, I]) Drop(slot int) { s.session().Drop(slot) }

// EndAt is [rollback.Session.EndAt].
func (s *Session[S, I]) EndAt(frame int) { s.session().EndAt(frame) }

// Err is [rollback.Session.Err].
func (s *Session[S, I]) Err() error { return s.session().Err() }

// Frame is [rollback.Session.Frame].
func (s *Session[S, I]) Frame() int { return s.session().Frame() }

// Guessed is [rollback.Session.Guessed].
func (s *Session[S, I]) Guessed(slot, frame int) bool { return s.session().Guessed(slot, frame) }

// Interval is [rollback.Session.Interval].
func (s *Session[S, I]) Interval() time.Duration { return s.session().Interval() }

// Pace is [rollback.Session.Pace].
func (s *Session[S, I]) Pace() float64 { return s.session().Pace() }

// PeerStats is [rollback.Session.PeerStats].
func (s *Session[S, I]) PeerStats(slot int) rollback.PeerStats { return s.session().PeerStats(slot) }

// PreviousState is [rollback.Session.PreviousState].
func (s *Session[S, I]) PreviousState() *S { return s.session().PreviousState() }

// Readmit is [rollback.Session.Readmit].
func (s *Session[S, I]) Readmit(slot int, epoch uint16) error {
	return s.session().Readmit(slot, epoch)
}

// SetDelay is [rollback.Session.SetDelay].
func (s *Session[S, I]) SetDelay(frames int) { s.session().SetDelay(frames) }

// SetDelays is [rollback.Session.SetDelays].
func (s *Session[S, I]) SetDelays(frames []int) { s.session().SetDelays(frames) }

// State is [rollback.Session.State].
func (s *Session[S, I]) State() *S { return s.session().State() }

// Stats is [rollback.Session.Stats].
func (s *Session[S, I]) Stats() rollback.Stats { return s.session().Stats() }

// Status is [rollback.Session.Status].
func (s *Session[S, I]) Status() rollback.Status { return s.session().Status() }
