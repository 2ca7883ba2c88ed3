package fuzz

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

const never = time.Duration(math.MaxInt64)

// network is what a mesh and a star share: the time, the links, the faults to
// come and the spectators. Its nodes are the slots, Referee, then the spectators.
type network[G, S any, I rollback.Input] struct {
	*trial[G, S, I]
	net        *lossylink.Network
	now        time.Duration
	epoch      uint16 // the newest in use
	changes    []change
	spectators []*spectator[G, S, I]

	excusedUntil time.Duration // the end of the faults so far that may stall play
	slowest      time.Duration // the longest trip that a packet has been given
}

// change is the start or the end of a fault.
type change struct {
	at    time.Duration
	fault casefile.Fault
	ends  bool
}

func newNetwork[G, S any, I rollback.Input](t *trial[G, S, I]) *network[G, S, I] {
	n := &network[G, S, I]{trial: t, net: lossylink.New(casefile.Referee+1+casefile.MaxSpectators, uint64(t.LinkSeed))}
	for _, f := range t.Faults {
		n.changes = append(n.changes, change{f.Start(), f, false})
		if f.For > 0 {
			n.changes = append(n.changes, change{f.End(), f, true})
		}
	}
	slices.SortStableFunc(n.changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	return n
}

// due moves to the next change and returns it, unless it comes after the given time.
func (n *network[G, S, I]) due(by time.Duration) (c change, ok bool) {
	if len(n.changes) == 0 || n.changes[0].at > by {
		return c, false
	}
	c, n.changes = n.changes[0], n.changes[1:]
	n.now = c.at
	return c, true
}

// count notes a change that has taken effect.
func (n *network[G, S, I]) count(c change) {
	if !c.ends {
		n.tally.faults[c.fault.Kind]++
		if c.fault.Stalls() {
			n.excusedUntil = max(n.excusedUntil, c.fault.End())
		}
	}
}

func (n *network[G, S, I]) send(from int, packets []rollback.Packet) {
	n.tally.Packets += int64(len(packets))
	for _, packet := range packets {
		n.net.Send(n.now, from, packet.To, packet.Data)
	}
}

// arrivals yields the sender and the bytes of each packet that has reached a node.
func (n *network[G, S, I]) arrivals(node int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for {
			from, data, ok := n.net.Receive(n.now, node)
			if !ok || (n.match.Delivers == nil || n.match.Delivers(n.now, from, node, data)) && !yield(from, data) {
				return
			}
		}
	}
}

// stale reports whether a packet was rightly refused: after a crash, those of the
// epoch before go on arriving until the faults that could hold them up are over.
func (n *network[G, S, I]) stale(refusal error) bool {
	return n.epoch > 0 && errors.Is(refusal, rollback.ErrForeignPacket) && n.now < n.excusedUntil+n.slowest+4*rollback.DefaultFrameTime
}

func (n *network[G, S, I]) relink(f casefile.Fault) {
	n.setLink(f.Peer, f.To)
	n.setLink(f.To, f.Peer)
}

// setLink sets one direction of a link from the faults that it has now.
func (n *network[G, S, I]) setLink(from, to int) {
	var link lossylink.Link
	for _, f := range n.Faults {
		if !f.Affects(from, to) || !f.ActiveAt(n.now) {
			continue
		}
		millis, chance := time.Duration(f.Amount)*time.Millisecond, lossylink.Chance(f.Amount)*lossylink.Percent
		switch f.Kind {
		case casefile.Latency:
			link.Latency = min(link.Latency+millis, time.Second)
		case casefile.Jitter:
			link.Jitter = min(link.Jitter+millis, time.Second)
		case casefile.Loss:
			link.Loss = max(link.Loss, chance)
		case casefile.Burst:
			link.Burst, link.BurstLength = 5*lossylink.Percent, f.Amount
		case casefile.Duplicate:
			link.Duplicate = max(link.Duplicate, chance)
		case casefile.InOrder:
			link.InOrder = true
		case casefile.Outage, casefile.Cut:
			link.Loss = lossylink.Certain
		case casefile.Backlog:
			link.Outages = append(link.Outages, lossylink.Outage{Start: f.Start(), End: f.End(), Hold: true})
		}
	}
	n.slowest = max(n.slowest, link.Latency+link.Jitter)
	n.net.SetLink(from, to, link)
}

// stuck reports whether someone who last got further at the given time has had
// long enough since, on a working network: 2 seconds and two round trips by way
// of a third peer.
func (n *network[G, S, I]) stuck(progressAt time.Duration) bool {
	return n.now-max(progressAt, n.excusedUntil) > 2*time.Second+8*n.slowest
}
