package netbench

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/bundle"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

const tick = rollback.DefaultFrameTime

type peer[S any, I comparable] struct {
	*rollback.Session[S, I]
	hand  func(*S) I
	input I

	last, next time.Duration // its ticks, in true time
	slow       time.Duration // by how many percent its clock is slow

	tally  counts // of what its session does not count
	frozen bool
	trace  *[]heard[I] // if set, gets each tick
}

// counts are running totals of one or more peers.
type counts struct {
	ticks, stalled, frames, rollbacks, resimulated  int
	bytes, wire, packets, freezes, jumps, slowTicks int
}

func (c *counts) add(more counts, sign int) {
	c.ticks += sign * more.ticks
	c.stalled += sign * more.stalled
	c.frames += sign * more.frames
	c.rollbacks += sign * more.rollbacks
	c.resimulated += sign * more.resimulated
	c.bytes += sign * more.bytes
	c.wire += sign * more.wire
	c.packets += sign * more.packets
	c.freezes += sign * more.freezes
	c.jumps += sign * more.jumps
	c.slowTicks += sign * more.slowTicks
}

func (p *peer[S, I]) counts() counts {
	c, stats := p.tally, p.Stats()
	c.ticks, c.stalled, c.frames, c.rollbacks, c.resimulated = stats.Ticks, stats.StalledTicks, p.Frame(), stats.Rollbacks, stats.Resimulated
	return c
}

// duel is two peers that each poll the network once a tick.
type duel[S any, I comparable] struct {
	play[S, I]
	net   *lossylink.Network
	peers [2]peer[S, I]
	shown S
}

func (p play[S, I]) newSession(slot int) *rollback.Session[S, I] {
	config := p.config
	config.Players, config.Local, config.Delay = 2, slot, delay
	session, err := rollback.NewSession(p.game, p.start, config)
	must(err)
	return session
}

// must is for errors that a constant configuration and honest peers rule out.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// newDuel sets up run number seed of seeds, which between them spread the
// phase of the peers' ticks evenly over a frame.
func (p play[S, I]) newDuel(path Path, seed, seeds int) *duel[S, I] {
	d := &duel[S, I]{play: p, net: lossylink.New(2, uint64(seed))}
	for slot := range d.peers {
		d.net.SetLink(slot, 1-slot, path.Links[slot])
		d.peers[slot] = peer[S, I]{Session: p.newSession(slot), hand: p.newHand(seed, slot)}
	}
	d.peers[1].next = tick * time.Duration(2*seed+1) / time.Duration(2*seeds)
	return d
}

func (d *duel[S, I]) now() time.Duration { return min(d.peers[0].next, d.peers[1].next) }

// step runs the next tick, and returns whose it was and whether it stalled.
func (d *duel[S, I]) step() (slot int, stalled bool) {
	if d.peers[1].next < d.peers[0].next {
		slot = 1
	}
	p := &d.peers[slot]
	now := p.next
	clock := now * (100 - p.slow) / 100
	given := heard[I]{now: clock, input: p.input}
	for from, data, ok := d.net.Receive(now, slot); ok; from, data, ok = d.net.Receive(now, slot) {
		must(p.Receive(clock, from, data))
		if p.trace != nil {
			given.packets = append(given.packets, slices.Clone(data))
		}
	}
	if p.trace != nil {
		*p.trace = append(*p.trace, given)
	}
	if d.jumps != nil {
		d.game.Copy(&d.shown, p.State())
	}
	send, taken := p.Tick(clock, p.input)
	for _, packet := range send {
		d.net.Send(now, slot, packet.To, packet.Data)
		p.tally.bytes += len(packet.Data)
		p.tally.wire += bundle.WireBytes(1 + len(packet.Data))
		p.tally.packets++
	}
	d.watch(slot, taken)
	if taken {
		p.input = p.hand(p.State())
	}
	if p.Status() != rollback.StatusPlaying {
		panic("netbench: the session is " + p.Status().String())
	}
	p.last, p.next = now, now+p.Interval()*100/(100-p.slow)
	return slot, !taken
}

// watch counts what a player sees of a tick.
func (d *duel[S, I]) watch(slot int, stepped bool) {
	p := &d.peers[slot]
	corrected := p.State()
	if stepped {
		corrected = p.PreviousState()
	} else if !p.frozen {
		p.tally.freezes++
	}
	p.frozen = !stepped
	if d.jumps != nil && d.jumps(&d.shown, corrected) {
		p.tally.jumps++
	}
	if p.PeerStats(1 - slot).Slow {
		p.tally.slowTicks++
	}
}

func (d *duel[S, I]) runUntil(t time.Duration) {
	for d.now() < t {
		d.step()
	}
}

// gap is how many frames peer 0 is truly ahead, counting the part of a tick
// that each has used up. Both must have ticked.
func (d *duel[S, I]) gap() float64 {
	var at [2]float64
	for slot := range d.peers {
		p := &d.peers[slot]
		at[slot] = float64(p.Frame()) + float64(d.now()-p.last)/float64(p.next-p.last)
	}
	return at[0] - at[1]
}
