package evening

import "slices"

// This file is whose turn it is.

// Next makes the Set of a group that has none, and reports whether there were the
// people for one. fits says whether a match can be played by so many.
func (e *Evening) Next(fits func(seats int) bool) bool {
	seats := min(e.Rules.Seats, len(e.Queue))
	if e.Set != nil || e.Over() || e.Missing() > 0 && !e.Bracket.underWay() {
		return false
	}
	var names []string
	switch {
	case e.Rules.Rotation.IsBracket():
		names = e.nextInBracket()
	case !fits(seats):
	case e.Rules.Rotation == RoundRobin && seats == 2:
		names = e.nextStrangers()
	default:
		names = slices.Clone(e.Queue[:seats])
	}
	if names == nil {
		return false
	}
	e.Queue = slices.DeleteFunc(e.Queue, func(name string) bool { return slices.Contains(names, name) })
	e.Set = &Set{Names: names, FirstTo: e.Rules.FirstTo}
	e.Revision++
	return true
}

// Missing returns how many more must join the queue before a set can begin.
func (e *Evening) Missing() int {
	wanted := 2
	if e.Sets == 0 {
		wanted = max(wanted, e.Rules.WaitFor)
	}
	return max(wanted-len(e.Queue), 0)
}

// requeue puts those of a set that is over at one end of the queue or the other.
func (e *Evening) requeue(set *Set, winners Sides) {
	var stay []string
	for side, name := range set.Names {
		switch won := winners.Has(side); {
		case set.Left.Has(side):
		case won && e.Rules.Rotation == WinnerStays, !won && winners != 0 && e.Rules.Rotation == LoserStays:
			stay = append(stay, name)
		default:
			e.Queue = append(e.Queue, name)
		}
	}
	e.Queue = append(stay, e.Queue...)
}

// nextStrangers returns the two who have waited longest, of those who have yet to
// meet. When all have met, a new round begins.
func (e *Evening) nextStrangers() []string {
	for i, first := range e.Queue {
		for _, second := range e.Queue[i+1:] {
			if e.Table[e.rowOf(first)].Met>>e.rowOf(second)&1 == 0 {
				return []string{first, second}
			}
		}
	}
	e.forgetMeetings()
	return slices.Clone(e.Queue[:2])
}

func (e *Evening) forgetMeetings() {
	for i := range e.Table {
		e.Table[i].Met = 0
	}
}

// nextInBracket draws a bracket if none is under way. Whoever is not in the queue
// when their bout comes loses it. It returns nil if that leaves a champion.
func (e *Evening) nextInBracket() []string {
	if !e.Bracket.underWay() {
		e.Bracket = &Bracket{Double: e.Rules.Rotation == DoubleBracket}
		for _, row := range e.Standings() {
			if slices.Contains(e.Queue, row.Name) {
				e.Bracket.Seeds = append(e.Bracket.Seeds, row.Name)
			}
		}
	}
	for e.Bracket.underWay() {
		names := e.Bracket.due()
		walkover := &Set{Names: names}
		for side, name := range names {
			if !slices.Contains(e.Queue, name) {
				walkover.Left |= 1 << side
			}
		}
		if walkover.Left == 0 {
			return names
		}
		e.Bracket.decide(walkover, walkover.Winners())
		e.Revision++
	}
	return nil
}
