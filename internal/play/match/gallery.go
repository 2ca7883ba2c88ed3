package match

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// feedFrames is how many confirmed frames go to a spectator at a time.
	feedFrames = 4
	// feedMark begins a reliable message that is a piece of rollback's feed, and not JSON.
	feedMark = 0
)

// gallery is the spectators of a host or a referee. It only ever sends to them,
// and drops any who gives trouble, so none can slow the players.
type gallery struct {
	hello   *hello
	timeout time.Duration
	hangUp  func(*netp2p.Link)
	note    func(text string) // told when one comes, goes or is turned away

	now      time.Time
	watchers []*watcher
	piece    [1 + rollback.MaxPacketBytes]byte
}

// programme is a match that can be watched.
type programme struct {
	source
	view view // without a state
	away away // the player who has been silent for longest
}

// source is a rollback.Session or a rollback.Referee.
type source interface {
	Status() rollback.Status
	Checkpoint() (rollback.Checkpoint, *sim.State)
	AppendFeed(dst []byte, after int) (data []byte, last int, err error)
}

type watcher struct {
	link    *netp2p.Link // nil once dropped
	cameAt  time.Time
	greeted bool
	shown   *programme
	fed     int // up to this frame
	sentAt  time.Time
}

func (g *gallery) admit(now time.Time, link *netp2p.Link) {
	w := &watcher{link: link, cameAt: now}
	g.now, g.watchers = now, append(g.watchers, w)
	g.send(w, (&message{Hello: g.hello}).encode())
}

func (g *gallery) send(w *watcher, data []byte) {
	if w.sentAt = g.now; w.link != nil && w.link.SendReliable(data) != nil {
		g.drop(w)
	}
}

func (g *gallery) drop(w *watcher) {
	g.hangUp(w.link)
	w.link = nil
	if w.greeted {
		g.note("A spectator left")
	}
}

// poll takes the match under way, or nil.
func (g *gallery) poll(now time.Time, showing *programme) {
	g.now = now
	for _, w := range g.watchers {
		if w.link != nil && !g.listen(w) {
			g.drop(w)
		}
		if w.link == nil || !w.greeted {
			continue
		}
		if showing != nil {
			g.show(w, showing)
			g.feed(w, showing, feedFrames)
		}
		if now.Sub(w.sentAt) < pingEvery {
			continue
		}
		if showing != nil && w.shown == showing && showing.away.Silent >= pingEvery {
			g.send(w, (&message{Away: new(showing.away)}).encode())
		} else {
			g.send(w, (&message{Ping: &ping{}}).encode())
		}
	}
	g.watchers = slices.DeleteFunc(g.watchers, func(w *watcher) bool { return w.link == nil })
}

// listen reports whether a spectator may stay. All that one may say is hello.
func (g *gallery) listen(w *watcher) bool {
	data, ok := w.link.ReceiveReliable()
	if !ok {
		return w.link.Err() == nil && (w.greeted || g.now.Sub(w.cameAt) < g.timeout)
	}
	m, err := decode(data)
	switch {
	case err == nil && m.unknown():
		return w.greeted || g.now.Sub(w.cameAt) < g.timeout
	case err != nil, m.Hello == nil, w.greeted:
		return false
	}
	if err := g.hello.mismatch(m.Hello, "a spectator"); err != nil {
		g.note("Turned away: " + err.Error())
		return false
	}
	w.greeted = true
	g.note("A spectator came")
	return true
}

// show starts a spectator on a match, from its confirmed frame.
func (g *gallery) show(w *watcher, p *programme) {
	if w.shown == p || p.Status() != rollback.StatusPlaying {
		return
	}
	at, state := p.Checkpoint()
	v := p.view
	v.State, _ = state.AppendBinary(nil) // it cannot fail
	v.Chain, w.shown, w.fed = at.Chain, p, at.Frame
	g.send(w, (&message{View: &v}).encode())
}

// feed sends the frames that a spectator lacks, if there are enough of them.
func (g *gallery) feed(w *watcher, p *programme, enough int) {
	for at, _ := p.Checkpoint(); w.link != nil && w.shown == p && at.Frame-w.fed >= enough; {
		data, last, err := p.AppendFeed(append(g.piece[:0], feedMark), w.fed)
		if err != nil {
			w.shown = nil // to be shown the match afresh
			return
		}
		w.fed = last
		g.send(w, data)
	}
}

// finish sends the rest of a match, and word that there is no more.
func (g *gallery) finish(p *programme) {
	for _, w := range g.watchers {
		if w.shown == p {
			g.feed(w, p, 1)
			g.send(w, (&message{Over: &over{}}).encode())
			w.shown = nil
		}
	}
}

func (g *gallery) count() (n int) {
	for _, w := range g.watchers {
		if w.link != nil && w.greeted {
			n++
		}
	}
	return n
}
