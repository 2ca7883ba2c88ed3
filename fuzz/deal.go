package fuzz

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// How long a match goes on from a state of the corpus, in frames.
const shortestSequel, longestSequel = 60, 600

// deal makes the case of one run of a search, which goes on from a place unless that is
// nil. If the players or the game panic, the case ends on that frame and the trial has failed.
func (w *worker[G, S, I]) deal(options Options, run int, from *place[G]) (*trial[G, S, I], []sighting, error) {
	seed := options.Seed
	d := dealer{Rand: rand.New(rand.NewPCG(seed, rollback.ChainChecksum(seed, uint64(run))))}
	c := &casefile.Case[G]{Seed: seed, Run: run}
	if from == nil {
		c.Setup = w.Deal(d.Rand)
	} else {
		c.Setup, c.LeadIn = from.setup, from.leadIn
	}
	c.LinkSeed, c.Depth = d.Uint32(), d.between(1, casefile.MaxWindow)
	match, err := w.openMatch(c.Setup)
	if err != nil {
		return nil, nil, err
	}
	if match.MaxFrames < 1 || match.NewPlayers == nil {
		return nil, nil, errors.New("fuzz: for a search, Open must return a Match with MaxFrames and NewPlayers")
	}
	if options.Topology == Refereed && match.Corrupt == nil {
		return nil, nil, errors.New("fuzz: this game cannot have a referee")
	}
	c.Refereed = options.Topology == Refereed || options.Topology == Mixed && match.Corrupt != nil && d.oneIn(3)
	refereed := c.Refereed
	d.refereed, c.Frames = refereed, max(min(match.MaxFrames, casefile.MaxFrames)-c.LeadIn.Length(), 1)
	if from != nil {
		c.Frames = min(c.Frames, d.between(shortestSequel, longestSequel))
	}
	for range match.Players {
		c.Peers = append(c.Peers, d.peer(c.Frames))
	}
	// A generator of its own leaves a match without couches or the like as it would be anyway.
	kinds := dealer{refereed: refereed, Rand: rand.New(rand.NewPCG(uint64(c.LinkSeed), seed))}
	kinds.seat(c.Peers, match.DropIn)
	if refereed && kinds.oneIn(8) {
		c.Padding = kinds.mostly(1, 200_000, casefile.MaxPadding)
	}
	t, err := w.newTrial(c, match)
	if err != nil {
		return nil, nil, err
	}
	var sightings []sighting
	if t.failure == nil {
		t.guard(func() { sightings = t.scout(!options.Blind, t.newPresser(d.Rand), nil) })
	}
	c.Frames = max(t.frame, 1)
	c.Origin = kinds.origin(c.Frames)

	d.machines, d.starters, d.millis = c.Machines(), len(c.Starters()), c.Frames*1000/60+1
	d.steadyFaults()
	d.passingFaults()
	if match.DropIn {
		d.joins(c.Peers)
	}
	c.Faults = d.faults
	return t, sightings, nil
}

// newPresser returns what has the players choose their next inputs, and writes those in the case.
func (t *trial[G, S, I]) newPresser(random *rand.Rand) func(*S) {
	play, held := t.match.NewPlayers(random), make([]I, len(t.Peers))
	return func(state *S) {
		play(state, held)
		for slot, in := range held {
			words := t.toWords(in)
			t.Peers[slot].Press(words[:t.wordCount()])
		}
	}
}

// usualWindow is the window of half the peers dealt, and of a shrunk case.
const usualWindow = 8

type dealer struct {
	*rand.Rand
	refereed bool
	machines [][]int
	starters int // machines that are there from the start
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
	p := casefile.Peer{Delay: d.mostly(0, 3, casefile.MaxDelay), Window: usualWindow, Sparse: d.oneIn(8), Presses: casefile.Presses{Inputs: make(casefile.Track, 0, min(frames, 4096))}}
	if d.refereed {
		return casefile.Peer{Delay: p.Delay, Window: min(d.between(1, 4*casefile.MaxWindow), casefile.MaxWindow), Presses: p.Presses}
	}
	if d.oneIn(2) {
		p.Window = min(d.between(1, 2*casefile.MaxWindow), casefile.MaxWindow)
		p.Ease = !d.oneIn(4)
	}
	if d.oneIn(8) {
		p.RunAhead = d.between(1, 3)
	}
	return p
}

// origin has the counters of one match in four wrap while it is played: a packet's frame and
// the epoch. Its clocks have been running for up to months.
func (d *dealer) origin(frames int) (origin casefile.Origin) {
	if !d.oneIn(4) {
		return origin
	}
	if !d.refereed {
		origin.Frame = 1<<[...]int{15, 16, 17, 21, 27}[d.IntN(5)] - 1 - d.IntN(min(frames, 1<<14))
	}
	origin.Epoch, origin.Hours = uint16(math.MaxUint16-d.IntN(2)), d.mostly(0, 2, 2000)
	return origin
}

// seat puts some players on another's machine in one match of four, leaves some
// seats empty in one of three, and has a machine play in lockstep now and then.
func (d *dealer) seat(peers []casefile.Peer, dropIn bool) {
	couches, empties := d.oneIn(4), dropIn && d.oneIn(3)
	var lowest []int
	for slot := range peers {
		p := &peers[slot]
		if couches && slot > 0 && d.IntN(5) < 2 {
			*p = casefile.Peer{Delay: p.Delay, Window: usualWindow, With: new(lowest[d.IntN(len(lowest))]), Presses: p.Presses}
			continue
		}
		p.Empty = empties && d.oneIn(2)
		p.Lockstep = !d.refereed && !p.Sparse && p.RunAhead == 0 && d.oneIn(16)
		lowest = append(lowest, slot)
	}
	peers[lowest[d.IntN(len(lowest))]].Empty = false
}

// joins fills most empty and abandoned seats, and has some who drop in die on the way.
func (d *dealer) joins(peers []casefile.Peer) {
	if slices.ContainsFunc(d.faults, func(f casefile.Fault) bool { return f.Kind == casefile.Cut }) {
		return
	}
	var free []casefile.Fault
	for slot, p := range peers {
		if p.Empty {
			free = append(free, casefile.Fault{Peer: slot, At: d.IntN(2) * d.IntN(d.millis/2+1)})
		}
	}
	for _, f := range d.faults {
		if f.Kind == casefile.Leave {
			free = append(free, f)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		if d.oneIn(5) {
			continue
		}
		seat := free[0]
		join := casefile.Fault{Kind: casefile.Join, Peer: seat.Peer, At: seat.At + seat.For + d.mostly(0, 600, 2000), For: d.mostly(1, 500, 8000), Amount: d.IntN(len(d.machines))}
		d.faults = append(d.faults, join)
		if d.oneIn(4) && len(d.faults) < 200 {
			leave := casefile.Fault{Kind: casefile.Leave, Peer: seat.Peer, At: join.At + join.For + d.IntN(3000), For: d.mostly(1, 600, 5000)}
			d.faults, free = append(d.faults, leave), append(free, leave)
		}
	}
}

// steadyFaults deals what lasts the whole match.
func (d *dealer) steadyFaults() {
	for i, slots := range d.machines {
		a := slots[0]
		if d.refereed {
			d.link(a, casefile.Referee)
		} else {
			for _, lower := range d.machines[:i] {
				d.link(lower[0], a)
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
			slots := d.machines[slices.IndexFunc(d.machines, func(slots []int) bool { return slots[0] == f.Peer })]
			f.Peer = slots[f.At%len(slots)]
		}
		if !f.Kind.OfLink() || f.To != f.Peer { // One machine alone has no link.
			d.faults = append(d.faults, f)
		}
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
	staying := d.starters
	for ; staying > 1 && d.oneIn(12/min(d.starters, 4)+1); staying-- {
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
	machines := len(d.machines)
	i := d.IntN(machines)
	f := casefile.Fault{Kind: kind, Peer: d.machines[i][0], At: d.IntN(d.millis), For: d.mostly(1, 600, 5000)}
	switch d.IntN(10) {
	case 0:
		f.At = d.IntN(2) * d.IntN(200)
	case 1:
		f.At = max(d.millis+d.between(-200, 400), 0)
	case 2:
		if len(d.faults) > 0 {
			f.At = d.faults[d.IntN(len(d.faults))].At + d.IntN(200)
		}
	}
	if kind.OfLink() {
		f.To, f.Both = d.machines[(i+d.between(1, max(machines-1, 1)))%machines][0], d.oneIn(2)
		if d.refereed && d.oneIn(2) {
			f.To = casefile.Referee
		} else if d.refereed {
			f.Peer = casefile.Referee
		}
	}
	return f
}
