package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/report"
)

type movesCommand struct {
	Export  string `placeholder:"DIR" xor:"folder" help:"Write the built-in fighter and stage files into this folder instead. No file is overwritten."`
	Content string `placeholder:"DIR" xor:"folder" help:"Also read the fighter and stage files in this folder."`
}

// fighterMoves is one fighter's frame data.
type fighterMoves struct {
	Fighter string             `json:"fighter"` // the id, as --fighter takes it
	Name    string             `json:"name"`
	Health  int16              `json:"health"`
	Moves   []content.MoveData `json:"moves"`
}

type exportResult struct {
	Files []string `json:"files"`
}

const movesLegend = `Directions are a numpad's, facing right: 2 down, 4 back, 5 neutral, 6 forward; j. is in a jump.
L light, H heavy, S special, T throw; a motion with no button takes L, H or S.
Times are in frames, 60 a second. On hit and on block are the attacker's advantage; KD knocks down.
`

func (c *movesCommand) Run(env *Env) error {
	if c.Export != "" {
		return exportContent(env, c.Export)
	}
	rules, err := content.Load(c.Content)
	if err != nil {
		return err
	}
	fighters := make([]fighterMoves, len(rules.Characters))
	for i := range fighters {
		fighters[i] = movesOf(rules, i)
	}
	if env.json {
		return printJSON(env, fighters)
	}
	var text strings.Builder
	for _, f := range fighters {
		fmt.Fprintf(&text, "%s (%s), %d health\n%s\n", report.Bold.Paint(f.Name), f.Fighter, f.Health, frameTable(f.Moves))
	}
	return report.Print(env.Stdout, text.String()+movesLegend)
}

func exportContent(env *Env, dir string) error {
	paths, err := content.Export(dir)
	if err != nil {
		return fmt.Errorf("exporting the built-in files: %w", err)
	}
	if env.json {
		return printJSON(env, exportResult{paths})
	}
	for _, path := range paths {
		fmt.Fprintln(env.Stdout, report.Safe(path))
	}
	return nil
}

func movesOf(rules *sim.Rules, character int) fighterMoves {
	c := &rules.Characters[character]
	return fighterMoves{Fighter: c.ID, Name: c.Name, Health: c.Health, Moves: content.MoveList(rules, character)}
}

func frameTable(moves []content.MoveData) string {
	rows := tableHeading("move", "input", "startup", "active", "recovery", "damage", "on hit", "on block", "notes")
	for _, d := range moves {
		onHit, onBlock := d.Advantage()
		rows = append(rows, []string{
			report.Safe(d.Name), report.Cyan.Paint(strings.Join(d.Inputs, " ")),
			strconv.Itoa(d.Startup), strconv.Itoa(d.Active), strconv.Itoa(d.Recovery), strconv.Itoa(d.Damage),
			paintAdvantage(onHit, d.OnHit), paintAdvantage(onBlock, d.OnBlock), strings.Join(d.Notes, ", "),
		})
	}
	return report.Table("  ", rows)
}

func paintAdvantage(text string, frames *int) string {
	switch {
	case frames == nil || *frames == 0:
		return text
	case *frames > 0:
		return report.Green.Paint(text)
	}
	return report.Red.Paint(text)
}
