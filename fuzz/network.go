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
// come and the spectators. Its nodes are the slots, the referee, then the spectators.
type network[G, S any, I comparable] struct {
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

func newNetwork[G, S any, I comparable](t *trial[G, S, I]) *network[G, S, I] {
	n := &network[G, S, I]{trial: t, epoch: t.Origin.Epoch, net: lossylink.New(t.spectatorNode(casefile.MaxSpectators), uint64(t.LinkSeed))}
	for _, f := range t.Faults {
		n.changes = append(n.changes, change{f.Start(), f, false})
		if f.For > 0 {
			n.changes = append(n.changes, change{f.End(), f, true})
		}
	}
	slices.SortStableFunc(n.changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	return n
}

// node returns that of a slot or of casefile.Referee.
func (t *trial[G, S, I]) node(slot int) int {
	if slot == casefile.Referee {
		return t.pastSlots(casefile.FirstMaxPeers)
	}
	return slot
}

func (t *trial[G, S, I]) spectatorNode(index int) int { return t.node(casefile.Referee) + 1 + index }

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
	if !c.ends && c.fault.Kind != casefile.Join {
		n.tally.faults[c.fault.Kind]++
		if c.fault.Stalls() {
			n.excusedUntil = max(n.excusedUntil, c.fault.End())
		}
	}
}

func (n *network[G, S, I]) send(from int, packets []rollback.Packet) {
	n.tally.Packets += int64(len(packets))
	for _, packet := range packets {
		n.net.Send(n.now, n.node(from), n.node(packet.To), packet.Data)
	}
}

// arrivals yields the sender and the bytes of each packet that has reached a slot
// or the referee.
func (n *network[G, S, I]) arrivals(slot int) iter.Seq2[int, []byte] {
	node := n.node(slot)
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
// And peers learn of a join one by one, while a seat's last player may still be told of.
func (n *network[G, S, I]) stale(refusal error) bool {
	inFlight := n.now < n.excusedUntil+n.slowest+4*rollback.DefaultFrameTime
	return n.epoch != n.Origin.Epoch && errors.Is(refusal, rollback.ErrForeignPacket) && (inFlight || n.DropsIn())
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
	n.net.SetLink(n.node(from), n.node(to), link)
}

// stuck reports whether someone who last got further at the given time has had
// long enough since, on a working network: 2 seconds and two round trips by way
// of a third peer, and the time to send a large state.
func (n *network[G, S, I]) stuck(progressAt time.Duration) bool {
	return n.now-max(progressAt, n.excusedUntil) > 2*time.Second+8*n.slowest+n.transferTime()
}
