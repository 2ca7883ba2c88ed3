// Package lossylink is a network of datagrams in virtual time. A seed fixes every
// delay and loss, and the arithmetic is all in integers, so a run is the same
// on every processor. It reads no clock, knows nothing of what it carries, and
// stops allocating once its queues have grown to the traffic.
package lossylink

import (
	"math/bits"
	"math/rand/v2"
	"time"
)

// Network joins nodes, numbered from 0, each to each.
type Network struct {
	paths   []path // from*nodes + to
	inboxes []inbox
	spare   [][]byte
	lent    []byte // what Receive last returned
}

// path is a link in use. Each has its own generator, so that changing the
// traffic or the faults of one leaves the others' luck alone.
type path struct {
	Link
	random   rand.PCG
	bursting bool
	last     time.Duration // the latest arrival so far
	free     time.Duration // when its queue is empty
}

// inbox holds queue[head:], in order of arrival.
type inbox struct {
	queue []flight
	head  int
}

type flight struct {
	at   time.Duration
	from int
	data []byte
}

// New returns a network whose links are all perfect.
func New(nodes int, seed uint64) *Network {
	n := &Network{paths: make([]path, nodes*nodes), inboxes: make([]inbox, nodes)}
	for i := range n.paths {
		n.paths[i].random.Seed(seed*0x9e3779b97f4a7c15+1, uint64(i+1)*0xd6e8feb86659fd93)
	}
	return n
}

// SetLink changes one direction. Packets already on their way still arrive.
func (n *Network) SetLink(from, to int, link Link) { n.paths[from*len(n.inboxes)+to].Link = link }

// Connect sets both directions between two nodes.
func (n *Network) Connect(a, b int, link Link) {
	n.SetLink(a, b, link)
	n.SetLink(b, a, link)
}

// ConnectAll sets every link.
func (n *Network) ConnectAll(link Link) {
	for i := range n.paths {
		n.paths[i].Link = link
	}
}

// Send puts a copy of data on its way.
func (n *Network) Send(now time.Duration, from, to int, data []byte) {
	p := &n.paths[from*len(n.inboxes)+to]
	leaves := now
	for _, o := range p.Outages {
		if o.Start <= now && now < o.End {
			if !o.Hold {
				return
			}
			leaves = max(leaves, o.End)
		}
	}
	if p.Rate > 0 {
		p.free = max(p.free, leaves) + time.Duration(len(data)+p.Header)*time.Second/time.Duration(p.Rate)
		leaves = p.free
	}
	leaves = p.Trace.next(leaves)
	if p.loses() {
		return
	}
	n.enqueue(to, p.arrival(leaves), from, data)
	if p.happens(p.Duplicate) {
		n.enqueue(to, p.arrival(leaves), from, data)
	}
}

// Receive returns the next packet that has reached a node by now. The data is
// valid until the next Receive.
func (n *Network) Receive(now time.Duration, node int) (from int, data []byte, ok bool) {
	in := &n.inboxes[node]
	if in.head == len(in.queue) || in.queue[in.head].at > now {
		return 0, nil, false
	}
	if n.lent != nil {
		n.spare = append(n.spare, n.lent)
	}
	f := &in.queue[in.head]
	in.head++
	n.lent = f.data
	return f.from, f.data, true
}

func (n *Network) enqueue(to int, at time.Duration, from int, data []byte) {
	var buffer []byte
	if last := len(n.spare) - 1; last >= 0 {
		buffer, n.spare = n.spare[last], n.spare[:last]
	} else {
		buffer = make([]byte, 0, 64)
	}
	in := &n.inboxes[to]
	if len(in.queue) == cap(in.queue) && in.head >= len(in.queue)/2 {
		in.queue, in.head = in.queue[:copy(in.queue, in.queue[in.head:])], 0
	}
	// Few packets overtake many others, so search from the back.
	in.queue = append(in.queue, flight{})
	i := len(in.queue) - 1
	for ; i > in.head && in.queue[i-1].at > at; i-- {
		in.queue[i] = in.queue[i-1]
	}
	in.queue[i] = flight{at, from, append(buffer[:0], data...)}
}

func (p *path) loses() bool {
	if p.bursting {
		p.bursting = p.below(uint64(max(p.BurstLength, 1))) != 0
	}
	p.bursting = p.bursting || p.happens(p.Burst)
	return p.bursting || p.happens(p.Loss)
}

func (p *path) arrival(now time.Duration) time.Duration {
	at := now + p.Latency
	if p.Jitter > 0 {
		at += time.Duration(p.below(uint64(2*p.Jitter+1))) - p.Jitter
	}
	at = max(at, now)
	if p.InOrder {
		at = max(at, p.last)
	}
	p.last = max(p.last, at)
	return at
}

func (p *path) happens(c Chance) bool { return c != 0 && p.below(uint64(Certain)) < uint64(c) }

// below returns a number from 0 to n-1.
func (p *path) below(n uint64) uint64 {
	hi, _ := bits.Mul64(p.random.Uint64(), n)
	return hi
}
