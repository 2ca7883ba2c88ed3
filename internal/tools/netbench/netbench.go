// Package netbench measures the rollback package on a fixed workload in
// virtual time, so its figures are the same on every run.
//
// Two peers run at 60 Hz and poll once a tick. Figures are per peer.
// docs/performance.md has the method.
package netbench

import (
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/bundle"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// Workload is how much to run.
type Workload struct {
	Seeds  int
	Length time.Duration // measured for each seed, after 10 s of warm-up
	// Hands, if any, play the duels in place of bots, one match for each seed in turn.
	Hands Recorded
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
	BytesPerS   float64 `json:"bytes_per_s"` // of payload
	PacketsPerS float64 `json:"packets_per_s"`
	WirePerS    float64 `json:"wire_bytes_per_s"`
	// A freeze is a run of stalled ticks. Lost time counts those, and a slower pace too.
	FreezesPerMin float64 `json:"freezes_per_min"`
	TimeLostPct   float64 `json:"time_lost_pct"`
	// SlowPct is how much of the time the link was called too slow.
	SlowPct float64 `json:"slow_pct"`
	// A jump is a correction that moves a fighter by more than their width, or undoes a hit.
	JumpsPerMin *float64 `json:"jumps_per_min,omitzero"`
}

// Row measures a play on one path.
func (w Workload) Row(play Play, path Path) Row {
	switch play {
	case Analog:
		return analog().row(w, path)
	case Duel:
		return w.Tuned(Online(), path)
	}
	return buttons().row(w, path)
}

// Tuned measures a duel with other settings than the game's.
func (w Workload) Tuned(tuning Tuning, path Path) Row { return duelPlay(tuning, w.Hands).row(w, path) }

// Rows measures a play on each of some paths.
func (w Workload) Rows(play Play, paths []Path) (rows []Row) {
	for _, path := range paths {
		rows = append(rows, w.Row(play, path))
	}
	return rows
}

func (p play[S, I]) row(w Workload, path Path) Row {
	var c counts
	for seed := range w.Seeds {
		d := p.newDuel(path, seed, w.Seeds)
		d.runUntil(warmUp)
		c.add(d.peers[0].counts(), -1)
		c.add(d.peers[1].counts(), -1)
		d.runUntil(warmUp + w.Length)
		c.add(d.peers[0].counts(), 1)
		c.add(d.peers[1].counts(), 1)
	}
	perSecond := func(n int) float64 { return float64(n) / float64(2*w.Seeds) / w.Length.Seconds() }
	row := Row{
		Profile: path.Name, InOrder: path.Links[0].InOrder,
		StalledPct: 100 * float64(c.stalled) / float64(c.ticks), SlowPct: 100 * float64(c.slowTicks) / float64(c.ticks),
		ResimPerS: perSecond(c.resimulated), BytesPerS: perSecond(c.bytes), PacketsPerS: perSecond(c.packets),
		WirePerS: perSecond(c.wire) + bundle.Upkeep, FreezesPerMin: 60 * perSecond(c.freezes),
		TimeLostPct: max(100*(1-perSecond(c.frames)*tick.Seconds()), 0),
	}
	if p.jumps != nil {
		row.JumpsPerMin = new(60 * perSecond(c.jumps))
	}
	return row
}

// Convergence is how time sync closes a head start.
type Convergence struct {
	// Median and Worst are over the seeds, of the time from the second peer's
	// start until the gap is within a frame for good.
	Median, Worst time.Duration
	MaxSkewPct    float64 // the furthest that either pace was from 1
	LateStalls    int     // stalled ticks after the first second
}

// Convergence starts one peer 6 frames ahead, on the continent link.
func (w Workload) Convergence() Convergence {
	const headStart, watch = 6 * tick, 20 * time.Second
	var c Convergence
	var times []time.Duration
	for seed := range w.Seeds {
		d := buttons().newDuel(continent(), seed, w.Seeds)
		// The phases are centred on the head start.
		d.peers[1].next += headStart - tick/2
		start := d.peers[1].next
		d.runUntil(start + 1)
		apart := start
		for d.now() < watch {
			slot, stalled := d.step()
			if stalled && d.now() > start+time.Second {
				c.LateStalls++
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
		d := buttons().newDuel(continent(), seed, w.Seeds)
		d.peers[1].slow = 1
		d.runUntil(warmUp)
		c[0].add(d.peers[0].counts(), -1)
		c[1].add(d.peers[1].counts(), -1)
		for d.now() < warmUp+w.Length {
			d.step()
			gap := d.gap()
			s.MeanGap += gap
			s.MeanDistance += math.Abs(gap)
			samples++
		}
		for slot := range d.peers {
			c[slot].add(d.peers[slot].counts(), 1)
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

func (w Workload) recovery(length time.Duration, both bool) time.Duration {
	var times []time.Duration
	for seed := range w.Seeds {
		d := buttons().newDuel(continent(), seed, w.Seeds)
		cut, end := continent().Links[0], warmUp+length
		cut.Outages = []lossylink.Outage{{Start: warmUp, End: end}}
		d.net.SetLink(0, 1, cut)
		if both {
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
