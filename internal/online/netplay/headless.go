package netplay

import (
	"context"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
)

// This file is the loops that run in real time, where there is no window to do it.

// maxCatchUp is the most lost time that is made up for by ticking faster.
const maxCatchUp = 250 * time.Millisecond

// metronome sleeps from tick to tick, without drifting.
type metronome struct{ next time.Time }

func (m *metronome) sleep(tickedAt time.Time, interval time.Duration) {
	m.next = m.next.Add(interval)
	if tickedAt.Sub(m.next) > maxCatchUp {
		m.next = tickedAt
	}
	time.Sleep(time.Until(m.next))
}

// Run plays or watches with no screen, and leaves: after one match, or one set if
// the room plays those, or when a group's room closes. Without Options.Bot the
// local fighter stands still.
func (p *Party) Run(ctx context.Context) error {
	defer p.CloseAndWait()
	var desync error
	for clock := (metronome{time.Now()}); ; {
		now, interval := time.Now(), match.Frame/4
		if m := p.Match(); m == nil || m.Over() {
			// Short sleeps keep our own wait out of the handshake's round trips.
			p.party().SetUnattended()
			p.SetReady(p.party().Scored() && p.game.options.FighterID == "")
			p.Poll(now)
		} else {
			m.Tick(now, nil)
			interval = time.Duration(float64(match.Frame) / m.Pace())
		}
		p.Notices()
		m, e := p.Match(), p.Evening()
		over := m != nil && m.Over()
		if over && m.Result().Desync != nil {
			desync = m.Err()
		}
		switch why := p.Failure(); {
		case over && !p.Group() && (m.Err() != nil || e.Rules.FirstTo == 0 || e.Set == nil && e.Sets > 0):
			return m.Err()
		case p.Group() && why != nil && (why.Cause == failure.EveningOver || why.Cause == failure.Left):
			return desync
		case p.Phase() == party.Ended:
			return p.Err()
		case ctx.Err() != nil:
			return ctx.Err()
		}
		clock.sleep(now, interval)
	}
}

// CloseAndWait is Close for a program that is about to exit. It returns when the
// party is Closed, which takes a few seconds at most.
func (p *Party) CloseAndWait() {
	p.Close()
	runner.Wait(p.Poll, p.Closed)
}
