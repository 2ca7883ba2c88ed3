package match

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// feedFrames is how many confirmed frames go to a spectator at a time.
	feedFrames = 4
	// feedMark begins a reliable message that is a piece of rollback's feed, and not JSON.
	feedMark = 0
	// idleEvery is how often a spectator with nothing to watch hears from the host.
	idleEvery = time.Second
)

// gallery is the host's spectators. It only ever sends to them, and drops any
// who gives trouble, so none can slow the players.
type gallery struct {
	party    *Party
	watchers []*watcher
	piece    [1 + rollback.MaxPacket]byte
}

type watcher struct {
	link    *netp2p.Link // nil once dropped
	cameAt  time.Time
	greeted bool
	fight   *fight // the one that it has been shown
	fed     int    // up to this frame
	sentAt  time.Time
}

func (g *gallery) admit(link *netp2p.Link) {
	w := &watcher{link: link, cameAt: g.party.now}
	g.watchers = append(g.watchers, w)
	g.send(w, (&message{Hello: &g.party.hello}).encode())
}

func (g *gallery) send(w *watcher, data []byte) {
	if w.sentAt = g.party.now; w.link != nil && w.link.SendReliable(data) != nil {
		g.drop(w)
	}
}

func (g *gallery) drop(w *watcher) {
	g.party.door.hangUp(w.link)
	w.link = nil
	if w.greeted {
		g.party.log.keep(g.party.now, "A spectator left")
	}
}

func (g *gallery) poll() {
	p := g.party
	for _, w := range g.watchers {
		if w.link != nil && !g.listen(w) {
			g.drop(w)
		}
		if w.link == nil || !w.greeted {
			continue
		}
		if p.phase == Playing {
			g.show(w, p.fight)
			g.feed(w, feedFrames)
		}
		if p.now.Sub(w.sentAt) >= idleEvery {
			g.send(w, (&message{Ping: &ping{}}).encode())
		}
	}
	g.watchers = slices.DeleteFunc(g.watchers, func(w *watcher) bool { return w.link == nil })
}

// listen reports whether a spectator may stay. All that one may say is hello.
func (g *gallery) listen(w *watcher) bool {
	p := g.party
	data, ok := w.link.ReceiveReliable()
	if !ok {
		return w.link.Err() == nil && (w.greeted || p.now.Sub(w.cameAt) < p.options.timeout())
	}
	if w.greeted {
		return false
	}
	m, err := decode(data)
	if w.greeted = err == nil && m.Hello != nil && p.hello.mismatch(m.Hello, "") == nil; w.greeted {
		p.log.keep(p.now, "A spectator came")
	}
	return w.greeted
}

// show starts a spectator on a match, from its confirmed frame.
func (g *gallery) show(w *watcher, f *fight) {
	if w.fight == f || f.session.Status() != rollback.Playing {
		return
	}
	at, state := f.session.Checkpoint()
	v := &view{
		Epoch: f.epoch, Seal: f.seal, Seats: g.party.seats,
		Setup: f.match.setup, Names: f.match.names, Chain: at.Chain,
	}
	v.State, _ = state.AppendBinary(nil) // it cannot fail
	w.fight, w.fed = f, at.Frame
	g.send(w, (&message{View: v}).encode())
}

// feed sends the frames that a spectator lacks, if there are enough of them.
func (g *gallery) feed(w *watcher, enough int) {
	for w.link != nil && w.fight == g.party.fight && w.fight.session.ConfirmedFrame()-w.fed >= enough {
		data, last, err := w.fight.session.Feed(append(g.piece[:0], feedMark), w.fed)
		if err != nil {
			w.fight = nil // to be shown the match afresh
			return
		}
		w.fed = last
		g.send(w, data)
	}
}

// finish sends the rest of a match, and word that there is no more.
func (g *gallery) finish(f *fight) {
	for _, w := range g.watchers {
		if w.fight == f {
			g.feed(w, 1)
			g.send(w, (&message{Over: &over{}}).encode())
			w.fight = nil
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
