package netbench

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

const (
	tick   = rollback.DefaultFrameTime
	delay  = 2
	window = 8
	// An input becomes another random value on one frame in changeOdds.
	changeOdds = 10
)

type state [1024]byte

// game has a trivial step, so that what is measured is the library.
type game struct{}

func (game) Step(s *state, inputs []uint16, _ int, _ rollback.Pass) {
	mix := binary.LittleEndian.Uint64(s[:])
	binary.LittleEndian.PutUint64(s[:], mix*31+uint64(inputs[0])<<16+uint64(inputs[1]))
}
func (game) Copy(dst, src *state)     { *dst = *src }
func (game) Checksum(s *state) uint64 { return xxh3.Hash(s[:]) }

type peer struct {
	*rollback.Session[state, uint16]
	random *rand.Rand
	input  uint16

	last, next time.Duration // its ticks, in true time
	slow       time.Duration // by how many percent its clock is slow

	bytes, packets int
	trace          *[]heard // if set, gets each tick
}

// duel is two peers that each poll the network once a tick.
type duel struct {
	net   *lossylink.Network
	peers [2]peer
}

// newDuel sets up run number seed of seeds, which between them spread the
// phase of the peers' ticks evenly over a frame.
func newDuel(link lossylink.Link, seed, seeds int) *duel { return newDuelOf(game{}, link, seed, seeds) }

func newSession(g rollback.Game[state, uint16], slot int) *rollback.Session[state, uint16] {
	session, err := rollback.NewSession(g, &state{}, rollback.SessionConfig[state, uint16]{Players: 2, Local: slot, Delay: delay, Window: window})
	must(err)
	return session
}

// must is for errors that a constant configuration and honest peers rule out.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func newDuelOf(g rollback.Game[state, uint16], link lossylink.Link, seed, seeds int) *duel {
	d := &duel{net: lossylink.New(2, uint64(seed))}
	d.net.ConnectAll(link)
	for slot := range d.peers {
		d.peers[slot] = peer{Session: newSession(g, slot), random: rand.New(rand.NewPCG(uint64(seed), uint64(slot)))}
	}
	d.peers[1].next = tick * time.Duration(2*seed+1) / time.Duration(2*seeds)
	return d
}

func (d *duel) now() time.Duration { return min(d.peers[0].next, d.peers[1].next) }

// step runs the next tick, and returns whose it was and whether it stalled.
func (d *duel) step() (slot int, stalled bool) {
	if d.peers[1].next < d.peers[0].next {
		slot = 1
	}
	p := &d.peers[slot]
	now := p.next
	clock := now * (100 - p.slow) / 100
	given := heard{now: clock, input: p.input}
	for from, data, ok := d.net.Receive(now, slot); ok; from, data, ok = d.net.Receive(now, slot) {
		must(p.Receive(clock, from, data))
		if p.trace != nil {
			given.packets = append(given.packets, slices.Clone(data))
		}
	}
	if p.trace != nil {
		*p.trace = append(*p.trace, given)
	}
	send, taken := p.Tick(clock, p.input)
	for _, packet := range send {
		d.net.Send(now, slot, packet.To, packet.Data)
		p.bytes += len(packet.Data)
		p.packets++
	}
	if taken && p.random.Uint64N(changeOdds) == 0 {
		p.input = uint16(p.random.Uint64())
	}
	if p.Status() != rollback.StatusPlaying {
		panic("netbench: the session is " + p.Status().String())
	}
	p.last, p.next = now, now+p.Interval()*100/(100-p.slow)
	return slot, !taken
}

func (d *duel) runUntil(t time.Duration) {
	for d.now() < t {
		d.step()
	}
}

// gap is how many frames peer 0 is truly ahead, counting the part of a tick
// that each has used up. Both must have ticked.
func (d *duel) gap() float64 {
	var at [2]float64
	for slot := range d.peers {
		p := &d.peers[slot]
		at[slot] = float64(p.Frame()) + float64(d.now()-p.last)/float64(p.next-p.last)
	}
	return at[0] - at[1]
}
