package fuzzer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/netsim"
	"github.com/backstep-game/backstep/rollback"
)

const never = time.Duration(math.MaxInt64)

// mesh plays a case between peers who each have a link to all the others.
type mesh[G, S any, I rollback.Input] struct {
	*trial[G, S, I]
	net        *netsim.Network
	now        time.Duration
	cues       []cue
	peers      []*peer[G, S, I]
	spectators []*spectator[G, S, I]
	epoch      uint16 // the newest in use

	excusedUntil time.Duration // the end of the faults so far that may stall play
	slowest      time.Duration // the longest trip that a packet has been given
}

// cue is the start or the end of a fault.
type cue struct {
	at    time.Duration
	fault Fault
	ends  bool
}

func (t *trial[G, S, I]) playMesh() {
	m := &mesh[G, S, I]{trial: t, net: netsim.New(len(t.Peers)+maxSpectators, uint64(t.Luck))}
	for _, f := range t.Faults {
		m.cues = append(m.cues, cue{f.start(), f, false})
		if f.For > 0 {
			m.cues = append(m.cues, cue{f.end(), f, true})
		}
	}
	slices.SortStableFunc(m.cues, func(a, b cue) int { return cmp.Compare(a.at, b.at) })
	for slot := range t.Peers {
		m.peers = append(m.peers, m.seat(slot))
	}
	for t.failure == nil && !m.finished() {
		m.proceed()
	}
	for _, p := range m.peers {
		p.count()
	}
	if t.failure == nil {
		m.compareEndings()
	}
}

func (m *mesh[G, S, I]) finished() bool {
	for _, p := range m.peers {
		if p.presence == crashed || p.presence == running && p.session.Status() != rollback.Done {
			return false
		}
	}
	return !slices.ContainsFunc(m.spectators, (*spectator[G, S, I]).watching)
}

// proceed jumps to the next thing that happens, and does it.
func (m *mesh[G, S, I]) proceed() {
	next := m.peers[0]
	for _, p := range m.peers[1:] {
		if p.tickAt < next.tickAt {
			next = p
		}
	}
	if len(m.cues) > 0 && m.cues[0].at <= next.tickAt {
		c := m.cues[0]
		m.now, m.cues = c.at, m.cues[1:]
		m.apply(c)
		return
	}
	m.now = next.tickAt
	next.tick()
	for _, s := range m.spectators {
		if s.host == next && s.watching() && m.failure == nil {
			s.tick()
		}
	}
}

func (m *mesh[G, S, I]) apply(c cue) {
	f, p := c.fault, m.peers[c.fault.Peer]
	switch {
	case f.Kind.ofLink():
		m.relink(f.Peer, f.To)
		m.relink(f.To, f.Peer)
	case f.Kind == Drift && c.ends:
		p.drift = 0
	case f.Kind == Drift:
		p.drift = time.Duration(f.Amount)
	case c.ends:
		if f.Kind == Crash && p.presence == crashed && p.backAt == m.now {
			m.readmit(p)
		}
	case p.presence != running:
		return
	case f.Kind == Hitch || f.Kind == Late:
		p.tickAt = max(p.tickAt, f.end())
	case f.Kind == Delay:
		p.setDelay(f.Amount)
	case f.Kind == Watch:
		m.spectators = append(m.spectators, m.admit(p, f))
	case !m.canSpare(p):
		return
	case f.Kind == Leave:
		p.stop(gone, f.end())
	case f.Kind == Crash:
		p.stop(crashed, f.end())
	}
	if !c.ends {
		m.tally.Faults[f.Kind]++
		if f.stalls() {
			m.excusedUntil = max(m.excusedUntil, f.end())
		}
	}
}

// canSpare reports whether the match can outlive a peer's going now. Someone
// must stay, and a seat can be taken back only from peers who are all there.
func (m *mesh[G, S, I]) canSpare(going *peer[G, S, I]) bool {
	others := 0
	for _, p := range m.peers {
		if p.presence == crashed || p.presence == running && p.session.Status() == rollback.Resuming {
			return false
		}
		if p != going && p.presence == running {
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
		if donor == nil || other.session.ConfirmedFrame() < donor.session.ConfirmedFrame() {
			donor = other
		}
		if err := other.session.Readmit(p.slot, m.epoch); err != nil {
			m.fail(Protocol, other.session.ConfirmedFrame(), "%s would not take %s back: %v", player(other.slot), player(p.slot), err)
		}
	}
	if donor.session.Status() == rollback.Done { // They had all that they needed from it.
		p.presence = gone
		return
	}
	p.resume(donor)
}

// relink sets one direction of a link from the faults that it has now.
func (m *mesh[G, S, I]) relink(from, to int) {
	var link netsim.Link
	for _, f := range m.Faults {
		if !f.affects(from, to) || !f.activeAt(m.now) {
			continue
		}
		millis, chance := time.Duration(f.Amount)*time.Millisecond, netsim.Chance(f.Amount)*netsim.Percent
		switch f.Kind {
		case Latency:
			link.Latency = min(link.Latency+millis, time.Second)
		case Jitter:
			link.Jitter = min(link.Jitter+millis, time.Second)
		case Loss:
			link.Loss = max(link.Loss, chance)
		case Burst:
			link.Burst, link.BurstLength = 5*netsim.Percent, f.Amount
		case Duplicate:
			link.Duplicate = max(link.Duplicate, chance)
		case InOrder:
			link.InOrder = true
		case Outage, Cut:
			link.Loss = netsim.Certain
		case Backlog:
			link.Outages = append(link.Outages, netsim.Outage{Start: f.start(), End: f.end(), Hold: true})
		}
	}
	m.slowest = max(m.slowest, link.Latency+link.Jitter)
	m.net.SetLink(from, to, link)
}

// stuck reports whether someone who last got further at the given time has had
// long enough since, on a working network: 2 seconds and two round trips by way
// of a third peer.
func (m *mesh[G, S, I]) stuck(progressAt time.Duration) bool {
	return m.now-max(progressAt, m.excusedUntil) > 2*time.Second+8*m.slowest
}

// rollCall says where each peer has got to.
func (m *mesh[G, S, I]) rollCall() (lines string) {
	for _, p := range m.peers {
		status := [...]string{running: p.session.Status().String(), crashed: "down", gone: "gone"}[p.presence]
		lines += fmt.Sprintf("  %s is %s, at frame %d with %d confirmed\n", player(p.slot), status, p.session.Frame(), p.session.ConfirmedFrame())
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
			m.fail(Peers, frame, "%s has players leaving on frames %v, and %s on %v", player(first.slot), first.truth.left, player(p.slot), p.truth.left)
		case frame != len(p.truth.sums)-1:
			m.fail(Peers, frame, "%s ended the match on frame %d, and offline it ends on %d", player(p.slot), frame, len(p.truth.sums)-1)
		}
	}
	for _, p := range m.peers {
		if p.recorder != nil && m.failure == nil {
			m.failure = p.recorder.Verify()
		}
	}
}
