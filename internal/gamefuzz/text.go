package gamefuzz

import (
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Explain gives the account of a case's failure, in colour.
func Explain(c *Case, f *fuzzer.Failure) string {
	text := fmt.Sprintf("%s at %s:\n%s.\n", report.Bad.Paint("The "+string(f.Check)+" check fails"), report.Moment(f.Frame), report.Safe(f.Summary))
	for line := range strings.Lines(f.Detail) {
		text += report.Safe(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")) + "\n"
	}

	// With this cause, a failure that compares no states is not said to lack them.
	d := &replay.Difference{Frame: f.Frame, FieldsFrame: f.Frame, Cause: replay.CauseInput}
	for _, field := range f.Fields {
		d.Fields = append(d.Fields, sim.Difference{Field: field.Name, A: field.A, B: field.B})
	}
	for frame := 1; frame <= f.Frame; frame++ {
		inputs := inputsOf(c, frame)
		if end := frame * len(inputs); end <= len(f.Rulings) {
			for slot, ruling := range f.Rulings[end-len(inputs) : end] {
				inputs[slot] = sim.Input(ruling)
			}
		}
		d.InputsA = append(d.InputsA, inputs)
	}
	d.InputsB = d.InputsA
	text += report.Details(d, f.A, f.B) + "\n" + describePeers(c) + "\n" + describeFaults(c.Faults)
	if hint := hints[f.Check]; hint != "" {
		text += "\n" + hint + "\n"
	}
	return text
}

var hints = map[fuzzer.Check]string{
	fuzzer.Resimulate: "Look for state that the snapshot misses or shares, and for a map, a clock or\na random source in the step.",
	fuzzer.Peers:      "Rolling back on the right inputs is harmless, so look for what a wrong guess\nleaves behind, or for arithmetic that differs between machines.",
	fuzzer.Symmetry:   "Look for a tie that goes to the first slot, or for rounding with >>.",
}

func describePeers(c *Case) string {
	stage := &c.Setup.Rules.Stages[c.Setup.Match.Stage]
	rows := [][]string{{report.Bold.Paint("stage"), report.Safe(stage.ID)}}
	if len(c.Setup.State) > 0 {
		rows[0] = append(rows[0], "from a saved state, part of the way through a match")
	}
	for slot, p := range c.Peers {
		session := fmt.Sprintf("delay %d, window %d", p.Delay, p.Window)
		if c.Refereed {
			session += ", refereed"
		}
		if p.Sparse {
			session += ", sparse saving"
		}
		if p.RunAhead > 0 {
			session += fmt.Sprintf(", run-ahead %d", p.RunAhead)
		}
		fighter := c.Setup.Rules.Characters[c.Setup.Match.Players[slot].Character].ID
		if team := c.Setup.Match.Players[slot].Team; team != 0 {
			session += fmt.Sprintf("; team %d", team)
		}
		if slot < len(c.Setup.Openings) {
			session += c.Setup.Openings[slot].describe()
		}
		rows = append(rows, []string{fmt.Sprintf("player %d", slot+1), report.Safe(fighter), session})
	}
	return report.Table("  ", rows)
}

func (o Opening) describe() string {
	var parts []string
	for i, value := range [...]int16{o.X, o.Health, o.Meter} {
		if value != 0 {
			parts = append(parts, fmt.Sprint([...]string{"x ", "health ", "meter "}[i], value))
		}
	}
	if o.Weapon != sim.NoItem {
		parts = append(parts, o.Weapon.String())
	}
	if o.Shield {
		parts = append(parts, "a shield")
	}
	if parts == nil {
		return ""
	}
	return "; starts with " + strings.Join(parts, ", ")
}

func describeFaults(faults []fuzzer.Fault) string {
	if len(faults) == 0 {
		return "  " + report.Bold.Paint("faults") + "  none: the network is perfect\n"
	}
	rows := [][]string{{report.Bold.Paint("faults")}}
	for _, f := range faults {
		when, who, what := f.Describe()
		rows = append(rows, []string{when, who, what})
	}
	return report.Table("  ", rows)
}

// DescribeCoverage says how much of each group was reached, and names the rest.
func DescribeCoverage(groups []Group) string {
	var rows [][]string
	var missed string
	for _, g := range groups {
		style := report.Green
		if len(g.Missed) > 0 {
			style = report.Yellow
			missed += "  " + g.Name + ": " + report.Safe(strings.Join(g.Missed, ", ")) + "\n"
		}
		rows = append(rows, []string{
			g.Name, style.Paint(fmt.Sprintf("%d of %d", len(g.Reached), len(g.Reached)+len(g.Missed))), report.Faint.Paint(sample(g.Reached)),
		})
	}
	text := report.Bold.Paint("Reached") + "\n" + report.Table("  ", rows)
	if missed == "" {
		return text + report.Bold.Paint("Never reached") + ": nothing\n"
	}
	return text + report.Bold.Paint("Never reached") + "\n" + missed
}

// sample lists as many names as fit on a line.
func sample(names []string) string {
	const width = 72
	for n := range names {
		if len(strings.Join(names[:n+1], " ")) > width {
			return strings.Join(names[:n], " ") + " ..."
		}
	}
	return strings.Join(names, " ")
}
