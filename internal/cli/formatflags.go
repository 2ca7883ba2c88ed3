package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// formatFlags are for the commands that decide what is played.
type formatFlags struct {
	Mode    *sim.Mode `placeholder:"MODE" help:"duel or arena. The default is the stage's, or else duel."`
	Stage   string    `placeholder:"NAME" help:"The stage to play on."`
	Teams   []uint8   `placeholder:"N" help:"In the arena, each slot's team, such as 1,1,2,2. Team 0 fights alone."`
	KOs     uint8     `name:"kos" placeholder:"N" help:"The KOs that win in the arena: 1 to 99 (default 5)."`
	Seconds uint16    `placeholder:"N" help:"The arena's time limit: 1 to 999 (default 180)."`
}

// format returns the format for some people and bots, and a stage that suits it.
func (f *formatFlags) format(rules *sim.Rules, people int, bots []match.CPU) (format match.Format, stage uint8, err error) {
	format = match.Format{Bots: bots, Teams: f.Teams, KOs: f.KOs, Seconds: f.Seconds}
	if stage, err = findStage(rules, f.Stage); err != nil {
		return format, 0, err
	}
	named := strings.TrimSpace(f.Stage) != ""
	if f.Mode != nil {
		format.Mode = *f.Mode
	} else if named {
		format.Mode = rules.Stages[stage].Mode
	}
	stages, err := format.Stages(rules, people)
	switch {
	case err != nil:
		return format, 0, err
	case !named:
		stage = stages[0]
	case !slices.Contains(stages, stage):
		var ids []string
		for _, fit := range stages {
			ids = append(ids, rules.Stages[fit].ID)
		}
		return format, 0, fmt.Errorf("stage %q is not for this %v: the choices are %s", rules.Stages[stage].ID, format.Mode, strings.Join(ids, ", "))
	}
	return format, stage, nil
}
