package fuzz

import (
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// A join may be turned away after a fault that stalls play, or past these limits.
// Otherwise it must be given its seats within seatedWithin frames.
const (
	sureTransfer = 3000 // ms
	sureTrip     = 150 * time.Millisecond
	seatedWithin = 600
)

// admission is a peer's drop-in, from Admit until everyone has confirmed its first
// frame. Until then it can be turned away, and nobody relies on it.
type admission[G, S any, I comparable] struct {
	sponsor *peer[G, S, I]
	fault   casefile.Fault
	epoch   uint16
	start   rollback.Checkpoint
	state   S

	openedAt   int // the sponsor's confirmed frame when the snapshot arrived
	firstFrame int // of its own, or 0 until it has taken an input
}

// invite starts a Join, and reports whether it could: the seats must be free, and
// a player there to admit it. The fault's amount says which.
func (p *peer[G, S, I]) invite(f casefile.Fault) bool {
	var sponsors []*peer[G, S, I]
	for _, other := range p.peers {
		if other.presence != running {
			continue
		}
		// A seat's packets can go to only one machine, so it is not offered while it is promised.
		if stats := other.session.PeerStats(p.slot); stats.Joining {
			return false
		} else if stats.Dropped && other.established() && other.session.Status() == rollback.StatusPlaying {
			sponsors = append(sponsors, other)
		}
	}
	if p.presence != gone || len(sponsors) == 0 {
		return false
	}
	p.epoch++
	a := &admission[G, S, I]{sponsor: sponsors[f.Amount%len(sponsors)], fault: f, epoch: p.epoch}
	if err := a.sponsor.session.Admit(p.slots, a.epoch); err != nil {
		p.fail(checkProtocol, a.sponsor.session.ConfirmedFrame(), "%s would not admit %s: %v", casefile.Name(a.sponsor.slot), p.name, err)
	}
	var state *S
	a.start, state = a.sponsor.session.Checkpoint()
	a.sponsor.game.Copy(&a.state, state)
	p.admission, p.truth, p.admitted = a, a.sponsor.truth, true
	p.await(f)
	return true
}

// join opens the session, once the snapshot has come.
func (p *peer[G, S, I]) join() {
	a := p.admission
	a.openedAt = a.sponsor.session.ConfirmedFrame()
	p.reopen(&a.state, rollback.SessionConfig[S, I]{Epoch: a.epoch, Start: a.start, Join: true})
}

// established reports whether the match can rely on the peer.
func (p *peer[G, S, I]) established() bool { return p.presence == running && p.admission == nil }

// watchAdmission is the check, after a tick, of a peer that is dropping in.
func (p *peer[G, S, I]) watchAdmission() {
	a, status := p.admission, p.session.Status()
	late := status == rollback.StatusJoining && a.sponsor.session.ConfirmedFrame() > a.openedAt+seatedWithin
	if late || status == rollback.StatusDropped || status == rollback.StatusDesynced || status != rollback.StatusDone && p.stuck(p.progressAt) {
		excused := p.excusedUntil > a.fault.Start() || p.slowest > sureTrip || a.fault.For > sureTransfer || a.sponsor.session.Status() != rollback.StatusPlaying
		if !excused {
			p.fail(checkLiveness, p.session.ConfirmedFrame(), "%s could not drop in over a working network, and is %v", p.name, status)
		}
		p.presence, p.backAt, p.tickAt, p.admission = gone, p.now, never, nil
		p.dismiss(p.slot)
		return
	}
	for _, other := range p.peers {
		waiting := other.presence == running && (other.session.ConfirmedFrame() < a.firstFrame || other.session.PeerStats(p.slot).Dropped)
		if a.firstFrame == 0 || waiting || other.presence == crashed {
			return
		}
	}
	p.admission = nil
	p.tally.faults[casefile.Join]++
}
