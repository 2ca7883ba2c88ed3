package matchfuzz

import (
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Explain gives the account of a case's failure, in colour.
func Explain(c *Case, f *fuzz.Failure) string {
	text := fmt.Sprintf("%s at %s:\n%s.\n", report.Bad.Paint("The "+f.Check+" check fails"), report.Moment(f.Frame), report.Safe(f.Summary))
	for line := range strings.Lines(f.Detail) {
		text += report.Safe(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")) + "\n"
	}

	// With this cause, a failure that compares no states is not said to lack them.
	d := &recording.Difference{Frame: f.Frame, FieldsFrame: f.Frame, Cause: recording.CauseInput}
	for _, field := range f.Fields {
		d.Fields = append(d.Fields, sim.Difference{Field: field.Name, A: field.Offline, B: field.Other})
	}
	for _, frame := range gameInputs(f.Inputs[max(len(f.Inputs)-10*sim.FrameRate, 0):]) {
		var words []recording.Input
		for _, in := range frame {
			words = append(words, recording.Input{Word: in.String()})
		}
		d.InputsA = append(d.InputsA, words)
	}
	d.InputsB, d.Legend = d.InputsA, replay.Legend()
	sessions, faults := c.Describe()
	text += report.Details(d, f.Sides[0], f.Sides[1]) + "\n" + describePeers(c.Setup(), sessions) + "\n" + describeFaults(faults)
	if f.Failed < f.Tries {
		text += fmt.Sprintf("\nIt fails %d times in %d.\n", f.Failed, f.Tries)
	}
	if f.Advice != "" {
		text += "\n" + report.Safe(f.Advice) + "\n"
	}
	return text
}

func describePeers(setup *Setup, sessions []string) string {
	stage := &setup.Rules.Stages[setup.Match.Stage]
	rows := [][]string{{report.Bold.Paint("stage"), report.Safe(stage.ID)}}
	if len(setup.State) > 0 {
		rows[0] = append(rows[0], "from a saved state, part of the way through a match")
	}
	for slot, session := range sessions {
		fighter := setup.Rules.Characters[setup.Match.Players[slot].Character].ID
		if team := setup.Match.Players[slot].Team; team != 0 {
			session += fmt.Sprintf("; team %d", team)
		}
		if slot < len(setup.Openings) {
			session += setup.Openings[slot].describe()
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

func describeFaults(faults [][3]string) string {
	if len(faults) == 0 {
		return "  " + report.Bold.Paint("faults") + "  none: the network is perfect\n"
	}
	rows := [][]string{{report.Bold.Paint("faults")}}
	for _, f := range faults {
		rows = append(rows, f[:])
	}
	return report.Table("  ", rows)
}
