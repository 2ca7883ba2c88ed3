package render

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	// A correction longer than this many units is shown at once: sliding that
	// far would misplace a fighter for longer than the jump would startle.
	snapDistance = 60
	smoothRate   = 0.3 // the share of a correction that is made up in a frame
)

// smoother hides the jump when a rollback moves a fighter. It draws them where
// they were thought to be, and lets that error die away.
type smoother struct {
	offsets [sim.MaxPlayers]paint.Pt

	head, last uint32                   // the newest frame that was ever stepped to, and the latest
	believed   [sim.MaxPlayers]paint.Pt // the positions at head
}

func (m *smoother) step(s *sim.State) {
	const deepest = 64 // more than any rollback
	seek := s.Frame > m.last+1 || s.Frame+deepest < m.head
	m.last = s.Frame
	if s.Frame < m.head && !seek {
		return
	}
	for slot := range s.Slots() {
		pos, offset := point(s.Fighters[slot].Pos), &m.offsets[slot]
		if s.Frame == m.head {
			*offset = offset.Add(m.believed[slot].Sub(pos))
		}
		if seek || offset.Len() > snapDistance {
			*offset = paint.Pt{}
		}
		m.believed[slot] = pos
	}
	m.head = s.Frame
}

func (m *smoother) decay(frames float64) {
	left := 1 - approach(smoothRate, frames)
	for slot := range m.offsets {
		m.offsets[slot] = m.offsets[slot].Mul(left)
	}
}
