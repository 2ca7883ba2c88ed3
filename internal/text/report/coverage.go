package report

import (
	"fmt"
	"strings"
)

// Group is some things of one sort that a fuzzer's runs could reach.
type Group struct {
	Name    string   `json:"name"`
	Reached []string `json:"reached"`
	Missed  []string `json:"missed"`
	// Counts says how often each of Reached was, if the fuzzer counts that.
	Counts []int64 `json:"counts,omitempty"`
}

// NewGroup returns one with nothing in it yet.
func NewGroup(name string) Group { return Group{Name: name, Reached: []string{}, Missed: []string{}} }

// Note adds a thing.
func (g *Group) Note(name string, reached bool) {
	if reached {
		g.Reached = append(g.Reached, name)
	} else {
		g.Missed = append(g.Missed, name)
	}
}

// Count adds a thing that was reached so many times.
func (g *Group) Count(name string, times int64) {
	if times > 0 {
		g.Counts = append(g.Counts, times)
	}
	g.Note(name, times > 0)
}

// Coverage says how much of each group was reached, and names the rest.
func Coverage(groups []Group) string {
	var rows [][]string
	var missed string
	for _, g := range groups {
		style := Green
		if len(g.Missed) > 0 {
			style = Yellow
			missed += "  " + g.Name + ": " + Safe(strings.Join(g.Missed, ", ")) + "\n"
		}
		rows = append(rows, []string{
			g.Name, style.Paint(fmt.Sprintf("%d of %d", len(g.Reached), len(g.Reached)+len(g.Missed))), Faint.Paint(g.sample()),
		})
	}
	text := Bold.Paint("Reached") + "\n" + Table("  ", rows)
	if missed == "" {
		return text + Bold.Paint("Never reached") + ": nothing\n"
	}
	return text + Bold.Paint("Never reached") + "\n" + missed
}

// sample lists as many names as fit on a line.
func (g *Group) sample() string {
	const width = 72
	var names []string
	for i, name := range g.Reached {
		if g.Counts != nil {
			name = fmt.Sprintf("%s(%d)", name, g.Counts[i])
		}
		names = append(names, name)
	}
	for n := range names {
		if len(strings.Join(names[:n+1], " ")) > width {
			return strings.Join(names[:n], " ") + " ..."
		}
	}
	return strings.Join(names, " ")
}
