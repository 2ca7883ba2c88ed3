package fuzz

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// mesh plays a case between peers who each have a link to all the others.
type mesh[G, S any, I comparable] struct {
	*network[G, S, I]
	peers []*peer[G, S, I] // one for each machine
}

func (t *trial[G, S, I]) newMesh() *mesh[G, S, I] {
	m := &mesh[G, S, I]{network: newNetwork(t)}
	for _, slots := range t.Machines() {
		m.peers = append(m.peers, m.seat(slots))
	}
	return m
}

func (m *mesh[G, S, I]) peerOf(slot int) *peer[G, S, I] {
	return m.peers[slices.IndexFunc(m.peers, func(p *peer[G, S, I]) bool { return p.plays(slot) })]
}

func (m *mesh[G, S, I]) play() {
	for m.failure == nil && !m.finished() {
		m.proceed()
	}
	for _, p := range m.peers {
		p.addStats()
	}
	if m.failure == nil {
		m.compareEndings()
	}
}

func (m *mesh[G, S, I]) finished() bool {
	for _, p := range m.peers {
		if p.presence == crashed || p.presence == running && p.session.Status() != rollback.StatusDone {
			return false
		}
	}
	return !m.watched()
}

// proceed jumps to the next thing that happens, and does it.
func (m *mesh[G, S, I]) proceed() {
	next := m.peers[0]
	for _, p := range m.peers[1:] {
		if p.tickAt < next.tickAt {
			next = p
		}
	}
	if c, due := m.due(next.tickAt); due {
		m.apply(c)
		return
	}
	m.now = next.tickAt
	next.tick()
	m.feed(next.slot)
}

func (m *mesh[G, S, I]) apply(c change) {
	f, p := c.fault, m.peerOf(c.fault.Peer)
	switch {
	case f.Kind.OfLink():
		m.relink(f)
	case p.suffer(c):
	case c.ends:
		if p.returns(c) {
			m.readmit(p)
		} else if p.arrives(c) {
			p.join()
		}
	case f.Kind == casefile.Join:
		if !p.invite(f) {
			return
		}
	case p.presence != running:
		return
	case f.Kind == casefile.Delay:
		p.changeDelay(f)
		p.setDelays()
	case p.admission != nil && f.Kind != casefile.Leave:
		return
	case f.Kind == casefile.Watch:
		m.admit(f, source[S]{p.session, p.slot, p.ownEpoch, func() *truth[S] { return p.truth }})
	case !m.canSpare(p):
		return
	default:
		p.stop(f)
		p.admission, p.hasLeft = nil, p.hasLeft || p.presence == gone
		m.dismiss(p.slot)
	}
	m.count(c)
}

// canSpare reports whether the match can outlive a peer's going now. Someone
// must stay, and a seat can be taken back only from peers who are all there.
func (m *mesh[G, S, I]) canSpare(going *peer[G, S, I]) bool {
	others := 0
	for _, p := range m.peers {
		if p.presence == crashed || p.presence == running && p.session.Status() == rollback.StatusResuming {
			return false
		}
		if p != going && p.established() {
			others++
		}
	}
	return others > 0
}

// readmit gives a crashed peer a new session, from the survivors' oldest checkpoint.
func (m *mesh[G, S, I]) readmit(p *peer[G, S, I]) {
	m.epoch++
	var donor *peer[G, S, I]
	for _, other := range m.peers {
		if other.presence != running {
			continue
		}
		if other.established() && (donor == nil || other.session.ConfirmedFrame() < donor.session.ConfirmedFrame()) {
			donor = other
		}
		if err := other.session.Readmit(p.slot, m.epoch); err != nil {
			m.fail(checkProtocol, other.session.ConfirmedFrame(), "%s would not take %s back: %v", casefile.Name(other.slot), casefile.Name(p.slot), err)
		}
	}
	if donor.session.Status() == rollback.StatusDone { // They had all that they needed from it.
		p.presence = gone
		return
	}
	p.resume(donor)
}

// describePeers says where each peer has got to.
func (m *mesh[G, S, I]) describePeers() (lines string) {
	for _, p := range m.peers {
		if p.session == nil {
			continue
		}
		status := [...]string{running: p.session.Status().String(), crashed: "down", gone: "gone", awaited: "awaited"}[p.presence]
		lines += fmt.Sprintf("  %s is %s, at frame %d with %d confirmed\n", casefile.Name(p.slot), status, p.session.Frame(), p.session.ConfirmedFrame())
	}
	return lines
}

// compareEndings checks that those who stayed played one match, to its end.
func (m *mesh[G, S, I]) compareEndings() {
	var first *peer[G, S, I]
	for _, p := range m.peers {
		if p.presence != running {
			continue
		}
		first = cmp.Or(first, p)
		frame := p.session.ConfirmedFrame()
		switch {
		case p.truth != first.truth:
			m.fail(checkPeers, frame, "%s has slots leaving and joining on frames %v, and %s on %v", casefile.Name(first.slot), first.truth.seats, casefile.Name(p.slot), p.truth.seats)
		case frame != len(p.truth.sums)-1:
			m.fail(checkPeers, frame, "%s ended the match on frame %d, and offline it ends on %d", casefile.Name(p.slot), frame, len(p.truth.sums)-1)
		}
	}
	for _, p := range m.peers {
		if p.recorder != nil && m.failure == nil {
			m.failure = p.recorder.verify()
		}
	}
}
