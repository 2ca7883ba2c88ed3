package fuzz

import (
	"math/rand/v2"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// deal makes the case of one run of a search. If the players or the game panic,
// the case ends on that frame and comes with the failure.
func deal[G, S any, I rollback.Input](game Game[G, S, I], seed uint64, run int, refereed bool) (*casefile.Case[G], *Failure, error) {
	d := dealer{refereed: refereed, Rand: rand.New(rand.NewPCG(seed, rollback.ChainChecksum(seed, uint64(run))))}
	c := &casefile.Case[G]{Seed: seed, Run: run, Refereed: refereed, Setup: game.Deal(d.Rand), LinkSeed: d.Uint32(), Depth: d.between(1, casefile.MaxWindow)}
	match, err := game.Open(c.Setup)
	if err != nil {
		return nil, nil, err
	}
	c.Frames = min(match.MaxFrames, casefile.MaxFrames)
	for range match.Players {
		c.Peers = append(c.Peers, d.peer(c.Frames))
	}
	t := &trial[G, S, I]{Case: c, match: match}
	t.guard(func() { t.writeInputs(d.Rand) })
	c.Frames = max(t.frame, 1)

	d.peers, d.millis = match.Players, c.Frames*1000/60+1
	d.steadyFaults()
	d.passingFaults()
	c.Faults = d.faults
	return c, t.failure, nil
}

// writeInputs has the players play offline, and writes down what they press.
func (t *trial[G, S, I]) writeInputs(random *rand.Rand) {
	play, run := t.match.NewPlayers(random), t.boot(offline)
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
	faults   []casefile.Fault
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

func (d *dealer) peer(frames int) casefile.Peer {
	p := casefile.Peer{Delay: d.mostly(0, 3, casefile.MaxDelay), Window: usualWindow, Sparse: d.oneIn(8), Inputs: make(casefile.Track, 0, frames)}
	if d.refereed {
		return casefile.Peer{Delay: p.Delay, Window: min(d.between(1, 4*casefile.MaxWindow), casefile.MaxWindow), Inputs: p.Inputs}
	}
	if d.oneIn(2) {
		p.Window = d.between(1, casefile.MaxWindow)
	}
	if d.oneIn(8) {
		p.RunAhead = d.between(1, 3)
	}
	return p
}

// steadyFaults deals what lasts the whole match.
func (d *dealer) steadyFaults() {
	for a := range d.peers {
		if d.refereed {
			d.link(a, casefile.Referee)
		} else {
			for b := range a {
				d.link(b, a)
			}
		}
		if d.oneIn(3) {
			d.faults = append(d.faults, casefile.Fault{Kind: casefile.Drift, Peer: a, Amount: d.between(-35, 35)})
		}
		if d.oneIn(5) {
			d.faults = append(d.faults, casefile.Fault{Kind: casefile.Late, Peer: a, For: d.mostly(1, 300, 3000)})
		}
	}
}

func (d *dealer) link(a, b int) {
	add := func(odds int, kind casefile.Kind, amount int) {
		if d.oneIn(odds) {
			d.faults = append(d.faults, casefile.Fault{Kind: kind, Peer: a, To: b, Both: true, Amount: amount})
		}
	}
	add(1, casefile.Latency, d.mostly(0, 80, 200))
	add(2, casefile.Jitter, d.mostly(1, 20, 80))
	add(2, casefile.Loss, d.mostly(1, 5, casefile.BearableLoss))
	add(4, casefile.Duplicate, d.mostly(1, 10, 100))
	add(4, casefile.InOrder, 0)
}

// passingFaults deals what happens along the way.
func (d *dealer) passingFaults() {
	for range d.IntN(min(3+d.millis/4000, 40)) {
		f := d.moment([...]casefile.Kind{casefile.Latency, casefile.Jitter, casefile.Loss, casefile.Burst, casefile.Outage, casefile.Outage, casefile.Backlog, casefile.Hitch, casefile.Delay}[d.IntN(9)])
		switch f.Kind {
		case casefile.Latency, casefile.Jitter:
			f.Amount = d.mostly(10, 150, 500)
		case casefile.Loss:
			f.Amount = d.between(10, 95)
		case casefile.Burst:
			f.Amount, f.For = d.between(2, 30), 3*f.For
		case casefile.Delay:
			f.Amount, f.For = d.mostly(0, 4, casefile.MaxDelay), 0
		}
		d.faults = append(d.faults, f)
	}
	for range casefile.MaxSpectators {
		if d.oneIn(12) {
			f := d.moment(casefile.Watch)
			f.For, f.Amount = d.IntN(2)*d.between(1, d.millis), min(d.between(5, 200), 100)
			if d.refereed {
				f.Peer = casefile.Referee
			}
			d.faults = append(d.faults, f)
		}
	}
	staying := d.peers
	for ; staying > 1 && d.oneIn(12/d.peers+1); staying-- {
		d.faults = append(d.faults, d.moment(casefile.Leave))
	}
	for d.refereed && d.oneIn(3) {
		f := d.moment(casefile.Corrupt)
		f.For = 0
		d.faults = append(d.faults, f)
	}
	if staying >= 3 && !d.refereed && d.oneIn(3) {
		f := d.moment(casefile.Cut)
		f.For = 0
		d.faults = append(d.faults, f)
		return
	}
	for range 3 {
		if d.oneIn(10) {
			d.faults = append(d.faults, d.moment(casefile.Crash))
		}
	}
}

// moment places a fault. The start and the end of a match get more than their
// share, as does the time of another fault: that is where protocols go wrong.
func (d *dealer) moment(kind casefile.Kind) casefile.Fault {
	f := casefile.Fault{Kind: kind, Peer: d.IntN(d.peers), At: d.IntN(d.millis), For: d.mostly(1, 600, 5000)}
	switch d.IntN(10) {
	case 0:
		f.At = d.IntN(2) * d.IntN(200)
	case 1:
		f.At = max(d.millis+d.between(-200, 400), 0)
	case 2:
		f.At = d.faults[d.IntN(len(d.faults))].At + d.IntN(200)
	}
	if kind.OfLink() {
		f.To, f.Both = (f.Peer+d.between(1, d.peers-1))%d.peers, d.oneIn(2)
		if d.refereed && d.oneIn(2) {
			f.To = casefile.Referee
		} else if d.refereed {
			f.Peer = casefile.Referee
		}
	}
	return f
}
