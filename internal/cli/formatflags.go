package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// formatFlags are for the commands that decide what is played.
type formatFlags struct {
	Mode    *sim.Mode `placeholder:"MODE" help:"${modes}. The default is the stage's, or else ${default_mode}."`
	Stage   string    `placeholder:"NAME" help:"The stage to play on."`
	Teams   []uint8   `placeholder:"N" help:"In the ${team_modes}, each slot's team, such as 1,1,2,2. Team 0 fights alone."`
	KOs     uint8     `name:"kos" placeholder:"N" help:"The KOs that win in the ${ko_modes}: 1 to 99 (default ${usual_kos})."`
	Seconds uint16    `placeholder:"N" help:"The time limit in the ${ko_modes}: 1 to 999 (default ${usual_seconds})."`
}

// modeWords fills in what the flags' help says of the modes.
func modeWords() kong.Vars {
	byKOs := sim.ModesWith(sim.Respawns)
	var kos, seconds []string
	for _, mode := range byKOs {
		usual := mode.Info().Usual
		kos, seconds = append(kos, fmt.Sprint(usual.ToWin)), append(seconds, fmt.Sprint(usual.Seconds))
	}
	return kong.Vars{
		"modes": sim.ModesWith(0).String(), "default_mode": sim.Mode(0).String(),
		"team_modes": sim.ModesWith(sim.Teams).String(), "ko_modes": byKOs.String(),
		"usual_kos": strings.Join(kos, " or "), "usual_seconds": strings.Join(seconds, " or "),
	}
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
