package match

import (
	"context"
	"time"
)

// maxCatchUp is the most lost time that is made up for by ticking faster.
const maxCatchUp = 250 * time.Millisecond

// RunFlatOut plays a local match between bots to its end, or until ctx ends.
func (m *Match) RunFlatOut(ctx context.Context) error {
	defer m.Close()
	for !m.Over() {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.Tick(time.Time{}, nil)
	}
	return nil
}

// RunOne plays or watches one match in real time with no screen, and leaves. Without
// Options.Bot the local fighter stands still.
func (p *Party) RunOne(ctx context.Context) error {
	defer func() { <-p.Close() }()
	p.unattended = true
	next := time.Now()
	for {
		now, interval := time.Now(), Frame/4
		m := p.Match()
		if m == nil {
			// Short sleeps keep our own wait out of the handshake's round trips.
			p.SetReady(true)
			p.Poll(now)
		} else {
			m.Tick(now, nil)
			interval = time.Duration(float64(Frame) / m.Pace())
		}
		switch m = p.Match(); {
		case m != nil && m.Over():
			return m.Err()
		case p.Phase() == Ended:
			return p.Err()
		case ctx.Err() != nil:
			return ctx.Err()
		}
		if next = next.Add(interval); now.Sub(next) > maxCatchUp {
			next = now
		}
		time.Sleep(time.Until(next))
	}
}
