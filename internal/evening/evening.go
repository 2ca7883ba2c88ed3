package evening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Evening is all that a room remembers from one match to the next.
type Evening struct {
	Rules Rules `json:"rules"`
	// Revision counts its changes.
	Revision int   `json:"revision"`
	Table    []Row `json:"table,omitzero"` // in the order that people came
	// Queue has those who want to play and are not in the Set, the next first.
	Queue []string `json:"queue,omitzero"`
	Set   *Set     `json:"set,omitzero"`
	// Last is the latest of the Sets that are over.
	Last    *Set     `json:"last,omitzero"`
	Sets    int      `json:"sets,omitzero"`
	Bracket *Bracket `json:"bracket,omitzero"`
}

// Row is one person's sets.
type Row struct {
	Name   string `json:"name"`
	Wins   int    `json:"wins,omitzero"`
	Losses int    `json:"losses,omitzero"`
	Streak int    `json:"streak,omitzero"` // wins in a row, up to now
	Best   int    `json:"best,omitzero"`   // the longest there has been
	// Met has, by row, those whom they have fought in this round of a round robin.
	Met uint64 `json:"met,omitzero"`
}

func (e *Evening) rowOf(name string) int {
	return slices.IndexFunc(e.Table, func(r Row) bool { return r.Name == name })
}

// Standings returns the table, best first.
func (e *Evening) Standings() []Row {
	return slices.SortedStableFunc(slices.Values(e.Table), func(a, b Row) int { return cmp.Or(b.Wins-a.Wins, a.Losses-b.Losses, b.Best-a.Best) })
}

// String gives the table on one line, and the champion if there is one.
func (e *Evening) String() string {
	var rows []string
	for _, row := range e.Standings() {
		rows = append(rows, fmt.Sprintf("%s %d-%d", row.Name, row.Wins, row.Losses))
	}
	if champion := e.Bracket.Champion(); champion != "" {
		rows = append(rows, "and "+champion+" has won the bracket")
	}
	return strings.Join(rows, ", ")
}

// Over reports whether as many sets have been played as the rules ask for.
func (e *Evening) Over() bool { return e.Rules.Sets > 0 && e.Sets >= e.Rules.Sets }

// SetRules changes the rules, from the next set that has yet to begin.
func (e *Evening) SetRules(rules Rules) {
	if rules.Rotation != e.Rules.Rotation {
		if e.Set != nil && e.Set.Played == 0 && e.Set.Match == 0 {
			e.callOff()
		}
		e.Bracket = nil
	}
	if e.Set != nil && e.Set.Played == 0 {
		e.Set.FirstTo = rules.FirstTo
	}
	e.Rules = rules
	e.Revision++
}

// Attend says who is here and wants to play. Anyone else leaves the queue, and
// gives up the set.
func (e *Evening) Attend(willing []string) {
	queued := len(e.Queue)
	e.Queue = slices.DeleteFunc(e.Queue, func(name string) bool { return !slices.Contains(willing, name) })
	e.Revision += queued - len(e.Queue)
	for _, name := range willing {
		if !e.Rules.Group() {
			break
		}
		e.addRow(name, willing)
		if e.Set.Side(name) < 0 && !slices.Contains(e.Queue, name) {
			e.Queue = append(e.Queue, name)
			e.Revision++
		}
	}
	if e.Set == nil {
		return
	}
	for side, name := range e.Set.Names {
		if !slices.Contains(willing, name) && !e.Set.Left.Has(side) {
			e.Set.Left |= 1 << side
			e.Revision++
		}
	}
	switch set := e.Set; {
	case !set.Over():
	case set.Played == 0 && e.Bracket == nil:
		e.callOff()
	default:
		e.conclude()
	}
}

// addRow makes room, if need be, by forgetting the first who is no longer here.
func (e *Evening) addRow(name string, here []string) {
	if e.rowOf(name) >= 0 {
		return
	}
	if len(e.Table) == maxRows {
		gone := slices.IndexFunc(e.Table, func(r Row) bool { return !slices.Contains(here, r.Name) })
		e.Table = slices.Delete(e.Table, gone, gone+1)
		e.forgetMeetings()
	}
	e.Table = append(e.Table, Row{Name: name})
}

// callOff ends a set that never began. Those who stayed keep their turn.
func (e *Evening) callOff() {
	var stayed []string
	for side, name := range e.Set.Names {
		if !e.Set.Left.Has(side) {
			stayed = append(stayed, name)
		}
	}
	e.Queue, e.Set = append(stayed, e.Queue...), nil
	e.Revision++
}

// Begin says that a match has begun. Outside a group it also begins a set, unless
// these people are in one.
func (e *Evening) Begin(match int, names []string) {
	if e.Set == nil || !slices.Equal(e.Set.Names, names) {
		e.Set = &Set{Names: names, FirstTo: e.Rules.FirstTo}
	}
	e.Set.Match = match
	e.Revision++
}

// Score counts that match.
func (e *Evening) Score(winners Sides) {
	e.Set.Score(winners)
	e.Revision++
	if e.Set.Over() {
		e.conclude()
	}
}

// conclude enters a set that is over in the table, the queue and the bracket.
// One that was given up before it began only moves the bracket on.
func (e *Evening) conclude() {
	set, winners := e.Set, e.Set.Winners()
	e.Set = nil
	e.Revision++
	if set.Played > 0 {
		e.Last, e.Sets = set, e.Sets+1
		e.enter(set, winners)
	}
	if e.Bracket != nil {
		e.Bracket.decide(set, winners)
	}
	if e.Rules.Group() {
		e.requeue(set, winners)
	}
}

func (e *Evening) enter(set *Set, winners Sides) {
	for side, name := range set.Names {
		at := e.rowOf(name)
		if at < 0 {
			continue
		}
		row := &e.Table[at]
		if winners.Has(side) {
			row.Wins, row.Streak, row.Best = row.Wins+1, row.Streak+1, max(row.Best, row.Streak+1)
		} else if winners != 0 || set.Left.Has(side) {
			row.Losses, row.Streak = row.Losses+1, 0
		}
		for _, other := range set.Names {
			if met := e.rowOf(other); met >= 0 && e.Rules.Rotation == RoundRobin {
				row.Met |= 1 << met
			}
		}
	}
}
