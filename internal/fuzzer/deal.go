package fuzzer

import (
	"math/rand/v2"

	"github.com/backstep-game/backstep/rollback"
)

// deal makes the case of one run of a search. If the players or the game panic,
// the case ends on that frame and comes with the failure.
func deal[G, S any, I rollback.Input](target Target[G, S, I], seed uint64, run int, refereed bool) (*Case[G], *Failure, error) {
	d := dealer{refereed: refereed, Rand: rand.New(rand.NewPCG(seed, rollback.ChainChecksum(seed, uint64(run))))}
	c := &Case[G]{Seed: seed, Run: run, Refereed: refereed, Setup: target.Deal(d.Rand), LinkSeed: d.Uint32(), Depth: d.between(1, MaxWindow)}
	match, err := target.Open(c.Setup)
	if err != nil {
		return nil, nil, err
	}
	c.Frames = min(match.Frames, MaxFrames)
	for range match.Players {
		c.Peers = append(c.Peers, d.peer(c.Frames))
	}
	t := &trial[G, S, I]{Case: c, match: match}
	t.guard(func() { t.improvise(d.Rand) })
	c.Frames = max(t.frame, 1)

	d.peers, d.millis = match.Players, c.Frames*1000/60+1
	d.weather()
	d.mishaps()
	c.Faults = d.faults
	return c, t.failure, nil
}

// improvise has the players play offline, and writes down what they press.
func (t *trial[G, S, I]) improvise(random *rand.Rand) {
	play, run := t.match.Cast(random), t.boot(Offline)
	for run.frame < t.Frames && !t.match.Over(&run.state) {
		play(&run.state, run.inputs)
		for slot, in := range run.inputs {
			t.Peers[slot].Inputs = append(t.Peers[slot].Inputs, uint64(in))
		}
		t.advance(run, departures{})
	}
}

// usualWindow is the window of half the peers dealt, and of a shrunk case.
const usualWindow = 8

type dealer struct {
	*rand.Rand
	refereed bool
	peers    int
	millis   int // about how long the match lasts
	faults   []Fault
}

func (d *dealer) between(least, most int) int { return least + d.IntN(most-least+1) }
func (d *dealer) oneIn(n int) bool            { return d.IntN(n) == 0 }

// mostly returns a number up to usual or, now and then, up to extreme.
func (d *dealer) mostly(least, usual, extreme int) int {
	if d.oneIn(6) {
		usual = extreme
	}
	return d.between(least, usual)
}

func (d *dealer) peer(frames int) Peer {
	p := Peer{Delay: d.mostly(0, 3, maxDelay), Window: usualWindow, Sparse: d.oneIn(8), Inputs: make(Track, 0, frames)}
	if d.refereed {
		return Peer{Delay: p.Delay, Window: min(d.between(1, 4*MaxWindow), MaxWindow), Inputs: p.Inputs}
	}
	if d.oneIn(2) {
		p.Window = d.between(1, MaxWindow)
	}
	if d.oneIn(8) {
		p.RunAhead = d.between(1, 3)
	}
	return p
}

// weather deals what lasts the whole match.
func (d *dealer) weather() {
	for a := range d.peers {
		if d.refereed {
			d.link(a, Referee)
		} else {
			for b := range a {
				d.link(b, a)
			}
		}
		if d.oneIn(3) {
			d.faults = append(d.faults, Fault{Kind: Drift, Peer: a, Amount: d.between(-35, 35)})
		}
		if d.oneIn(5) {
			d.faults = append(d.faults, Fault{Kind: Late, Peer: a, For: d.mostly(1, 300, 3000)})
		}
	}
}

func (d *dealer) link(a, b int) {
	add := func(odds int, kind Kind, amount int) {
		if d.oneIn(odds) {
			d.faults = append(d.faults, Fault{Kind: kind, Peer: a, To: b, Both: true, Amount: amount})
		}
	}
	add(1, Latency, d.mostly(0, 80, 200))
	add(2, Jitter, d.mostly(1, 20, 80))
	add(2, Loss, d.mostly(1, 5, bearableLoss))
	add(4, Duplicate, d.mostly(1, 10, 100))
	add(4, InOrder, 0)
}

// mishaps deals what happens along the way.
func (d *dealer) mishaps() {
	for range d.IntN(min(3+d.millis/4000, 40)) {
		f := d.moment([...]Kind{Latency, Jitter, Loss, Burst, Outage, Outage, Backlog, Hitch, Delay}[d.IntN(9)])
		switch f.Kind {
		case Latency, Jitter:
			f.Amount = d.mostly(10, 150, 500)
		case Loss:
			f.Amount = d.between(10, 95)
		case Burst:
			f.Amount, f.For = d.between(2, 30), 3*f.For
		case Delay:
			f.Amount, f.For = d.mostly(0, 4, maxDelay), 0
		}
		d.faults = append(d.faults, f)
	}
	for range maxSpectators {
		if d.oneIn(12) {
			f := d.moment(Watch)
			f.For, f.Amount = d.IntN(2)*d.between(1, d.millis), min(d.between(5, 200), 100)
			if d.refereed {
				f.Peer = Referee
			}
			d.faults = append(d.faults, f)
		}
	}
	staying := d.peers
	for ; staying > 1 && d.oneIn(12/d.peers+1); staying-- {
		d.faults = append(d.faults, d.moment(Leave))
	}
	for d.refereed && d.oneIn(3) {
		f := d.moment(Corrupt)
		f.For = 0
		d.faults = append(d.faults, f)
	}
	if staying >= 3 && !d.refereed && d.oneIn(3) {
		f := d.moment(Cut)
		f.For = 0
		d.faults = append(d.faults, f)
		return
	}
	for range 3 {
		if d.oneIn(10) {
			d.faults = append(d.faults, d.moment(Crash))
		}
	}
}

// moment places a fault. The start and the end of a match get more than their
// share, as does the time of another fault: that is where protocols go wrong.
func (d *dealer) moment(kind Kind) Fault {
	f := Fault{Kind: kind, Peer: d.IntN(d.peers), At: d.IntN(d.millis), For: d.mostly(1, 600, 5000)}
	switch d.IntN(10) {
	case 0:
		f.At = d.IntN(2) * d.IntN(200)
	case 1:
		f.At = max(d.millis+d.between(-200, 400), 0)
	case 2:
		f.At = d.faults[d.IntN(len(d.faults))].At + d.IntN(200)
	}
	if kind.ofLink() {
		f.To, f.Both = (f.Peer+d.between(1, d.peers-1))%d.peers, d.oneIn(2)
		if d.refereed && d.oneIn(2) {
			f.To = Referee
		} else if d.refereed {
			f.Peer = Referee
		}
	}
	return f
}
