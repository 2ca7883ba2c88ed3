// Package netbench measures the rollback package on a fixed workload in
// virtual time, so its figures are the same on every run.
//
// Two peers run at 60 Hz and poll once a tick, with 1 KiB of state, a trivial
// step, an input delay of 2 and a window of 8. Each frame, with chance 0.1, a
// player's input becomes another random 16-bit value. Figures are per peer,
// and bytes are the library's payload.
package netbench

import (
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// Workload is how much to run.
type Workload struct {
	Seeds  int
	Length time.Duration // measured for each seed, after 10 s of warm-up
}

const warmUp = 10 * time.Second

// Full returns the workload that published figures come from.
func Full() Workload { return Workload{Seeds: 10, Length: 600 * time.Second} }

// Row is the steady traffic on one link.
type Row struct {
	Profile     string  `json:"profile"`
	InOrder     bool    `json:"in_order"`
	StalledPct  float64 `json:"stalled_pct"`
	ResimPerS   float64 `json:"resim_per_s"`
	BytesPerS   float64 `json:"bytes_per_s"`
	PacketsPerS float64 `json:"packets_per_s"`
}

// Rows measures each profile, first with overtaking and then in order.
func (w Workload) Rows() []Row {
	var rows []Row
	for _, profile := range lossylink.Profiles() {
		rows = append(rows, w.row(profile))
		profile.Link.InOrder = true
		rows = append(rows, w.row(profile))
	}
	return rows
}

// counts are running totals of one or more peers.
type counts struct{ ticks, stalled, rollbacks, resimulated, bytes, packets int }

func (c *counts) add(p *peer, sign int) {
	stats := p.Stats()
	c.ticks += sign * stats.Ticks
	c.stalled += sign * stats.StalledTicks
	c.rollbacks += sign * stats.Rollbacks
	c.resimulated += sign * stats.Resimulated
	c.bytes += sign * p.bytes
	c.packets += sign * p.packets
}

func (w Workload) row(profile lossylink.Profile) Row {
	var c counts
	for seed := range w.Seeds {
		d := newDuel(profile.Link, seed, w.Seeds)
		d.runUntil(warmUp)
		c.add(&d.peers[0], -1)
		c.add(&d.peers[1], -1)
		d.runUntil(warmUp + w.Length)
		c.add(&d.peers[0], 1)
		c.add(&d.peers[1], 1)
	}
	seconds := float64(2*w.Seeds) * w.Length.Seconds()
	return Row{
		Profile: profile.Name, InOrder: profile.Link.InOrder,
		StalledPct:  100 * float64(c.stalled) / float64(c.ticks),
		ResimPerS:   float64(c.resimulated) / seconds,
		BytesPerS:   float64(c.bytes) / seconds,
		PacketsPerS: float64(c.packets) / seconds,
	}
}

func continent() lossylink.Link {
	link, _ := lossylink.Named("continent")
	return link
}

// Convergence is how time sync closes a head start.
type Convergence struct {
	// Median and Worst are over the seeds, of the time from the second peer's
	// start until the gap is within a frame for good.
	Median, Worst time.Duration
	MaxSkewPct    float64 // the furthest that either pace was from 1
	LateFreezes   int     // stalled ticks after the first second
}

// Convergence starts one peer 6 frames ahead, on the continent link.
func (w Workload) Convergence() Convergence {
	const headStart, watch = 6 * tick, 20 * time.Second
	var c Convergence
	var times []time.Duration
	for seed := range w.Seeds {
		d := newDuel(continent(), seed, w.Seeds)
		// The phases are centred on the head start.
		d.peers[1].next += headStart - tick/2
		start := d.peers[1].next
		d.runUntil(start + 1)
		apart := start
		for d.now() < watch {
			slot, stalled := d.step()
			if stalled && d.now() > start+time.Second {
				c.LateFreezes++
			}
			c.MaxSkewPct = max(c.MaxSkewPct, math.Round(1e6*math.Abs(d.peers[slot].Pace()-1))/1e4)
			if math.Abs(d.gap()) > 1 {
				apart = d.now()
			}
		}
		times = append(times, apart-start)
	}
	c.Median, c.Worst = median(times), slices.Max(times)
	return c
}

// SlowClock is how fairly time sync treats a peer whose clock is slow.
type SlowClock struct {
	MeanGap         float64 // how many frames the faster peer is ahead
	MeanDistance    float64 // the same without its sign, so with the noise
	DepthDifference float64 // between the peers' mean rollback depths
	Freezes         int     // stalled ticks, warm-up included
}

// SlowClock runs one peer's clock 1% slow, on the continent link.
func (w Workload) SlowClock() SlowClock {
	var s SlowClock
	var c [2]counts
	samples := 0.0
	for seed := range w.Seeds {
		d := newDuel(continent(), seed, w.Seeds)
		d.peers[1].slow = 1
		d.runUntil(warmUp)
		c[0].add(&d.peers[0], -1)
		c[1].add(&d.peers[1], -1)
		for d.now() < warmUp+w.Length {
			d.step()
			gap := d.gap()
			s.MeanGap += gap
			s.MeanDistance += math.Abs(gap)
			samples++
		}
		for slot := range d.peers {
			c[slot].add(&d.peers[slot], 1)
			s.Freezes += d.peers[slot].Stats().StalledTicks
		}
	}
	depth := func(c counts) float64 { return float64(c.resimulated) / float64(max(c.rollbacks, 1)) }
	s.MeanGap /= samples
	s.MeanDistance /= samples
	s.DepthDifference = math.Abs(depth(c[0]) - depth(c[1]))
	return s
}

// Recovery is the median time from the end of an outage until both peers have
// advanced again.
type Recovery struct {
	OneWay   time.Duration // after 2 s in one direction
	BothWays time.Duration // after 3 s in both
}

// Recovery cuts the continent link.
func (w Workload) Recovery() Recovery {
	return Recovery{w.recovery(2*time.Second, false), w.recovery(3*time.Second, true)}
}

func (w Workload) recovery(length time.Duration, bothWays bool) time.Duration {
	var times []time.Duration
	for seed := range w.Seeds {
		d := newDuel(continent(), seed, w.Seeds)
		cut, end := continent(), warmUp+length
		cut.Outages = []lossylink.Outage{{Start: warmUp, End: end}}
		d.net.SetLink(0, 1, cut)
		if bothWays {
			d.net.SetLink(1, 0, cut)
		}
		d.runUntil(end)
		var advanced [2]bool
		var at time.Duration
		for !advanced[0] || !advanced[1] {
			at = d.now()
			slot, stalled := d.step()
			advanced[slot] = advanced[slot] || !stalled
		}
		times = append(times, at-end)
	}
	return median(times)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}
