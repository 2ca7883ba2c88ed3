package evening

import (
	"math/bits"
	"slices"
)

// Bracket is a knockout. Its bouts follow from who is in it and how each has gone.
type Bracket struct {
	Double  bool     `json:"double,omitzero"` // it takes two losses to be out
	Seeds   []string `json:"seeds"`           // the best first
	Results []Result `json:"results,omitzero"`
}

// Result is how a bout between two people went.
type Result struct {
	Winner int    `json:"winner"` // a side
	Wins   [2]int `json:"wins"`
}

// Part is where in a bracket a bout is.
type Part uint8

// The parts.
const (
	Upper Part = iota
	Lower      // for those who have lost once
	Final      // between the winners of the two
)

// Bout is one place in a bracket where two meet.
type Bout struct {
	Part  Part
	Round int // in its part, from 0
	// Names are empty until they are known, and for a bye.
	Names [2]string
	// After has, for each side, the bout whose winner it is, or -1.
	After [2]int
	// Over says that the Result is known. With a Bye nobody had to play for it.
	Over, Bye bool
	Result
}

// entrant is whoever fills one side of a bout. One who is known and has no name is a bye.
type entrant struct {
	name  string
	known bool
	after int
}

// draw works a bracket out, one bout at a time, in the order that they are played.
type draw struct {
	bouts   []Bout
	results []Result // that have yet to be used
	rounds  [Final + 1]int
}

// round adds a bout for each two entrants.
func (d *draw) round(part Part, entrants []entrant) (winners, losers []entrant) {
	for pair := range slices.Chunk(entrants, 2) {
		a, b := pair[0], pair[1]
		bout := Bout{Part: part, Round: d.rounds[part], Names: [2]string{a.name, b.name}, After: [2]int{a.after, b.after}}
		bout.Bye = a.known && a.name == "" || b.known && b.name == ""
		switch {
		case !a.known || !b.known:
		case bout.Bye:
			if bout.Over = true; a.name == "" {
				bout.Winner = 1
			}
		case len(d.results) > 0:
			bout.Over, bout.Result, d.results = true, d.results[0], d.results[1:]
		}
		winner, loser := entrant{after: len(d.bouts)}, entrant{known: bout.Bye, after: -1}
		if bout.Over {
			winner.name, winner.known = bout.Names[bout.Winner], true
			loser.name, loser.known = bout.Names[1-bout.Winner], true
		}
		d.bouts, winners, losers = append(d.bouts, bout), append(winners, winner), append(losers, loser)
	}
	d.rounds[part]++
	return winners, losers
}

// seeded returns the first round, in which the best seeds get the byes and are kept apart.
func (b *Bracket) seeded() (entrants []entrant) {
	order := []int{0}
	for range bits.Len(uint(len(b.Seeds) - 1)) {
		var next []int
		for _, seed := range order {
			next = append(next, seed, 2*len(order)-1-seed)
		}
		order = next
	}
	for _, seed := range order {
		e := entrant{known: true, after: -1}
		if seed < len(b.Seeds) {
			e.name = b.Seeds[seed]
		}
		entrants = append(entrants, e)
	}
	return entrants
}

// Bouts returns them all, in the order that they are played.
func (b *Bracket) Bouts() []Bout {
	d := draw{results: b.Results}
	upper, lower := d.round(Upper, b.seeded())
	for len(upper) > 1 {
		if b.Double {
			lower, _ = d.round(Lower, lower)
		}
		var fallen []entrant
		upper, fallen = d.round(Upper, upper)
		if b.Double {
			var mixed []entrant
			for i, e := range lower { // Crossed over, so that a rematch comes late.
				mixed = append(mixed, e, fallen[len(fallen)-1-i])
			}
			lower, _ = d.round(Lower, mixed)
		}
	}
	if b.Double {
		// If the one who had never lost loses the final, it is played again.
		winner, loser := d.round(Final, append(upper, lower...))
		if final := d.bouts[len(d.bouts)-1]; final.Over && final.Winner == 1 {
			d.round(Final, append(loser, winner...))
		}
	}
	return d.bouts
}

// Champion returns who has won, or "" if nobody has yet. The bracket may be nil.
func (b *Bracket) Champion() string {
	if b == nil {
		return ""
	}
	bouts := b.Bouts()
	if last := bouts[len(bouts)-1]; last.Over {
		return last.Names[last.Winner]
	}
	return ""
}

func (b *Bracket) underWay() bool { return b != nil && b.Champion() == "" }

// due returns who meet next, in a bracket that is under way.
func (b *Bracket) due() []string {
	bouts := b.Bouts()
	return bouts[slices.IndexFunc(bouts, func(bout Bout) bool { return !bout.Over })].Names[:]
}

// decide takes the set of the bout that is due. If nobody won it, the first side goes through.
func (b *Bracket) decide(set *Set, winners Sides) {
	result := Result{Wins: [2]int(set.Wins[:2])}
	if winners.Has(1) {
		result.Winner = 1
	}
	b.Results = append(b.Results, result)
}
