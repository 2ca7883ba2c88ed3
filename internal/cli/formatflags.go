package cli

import (
	"cmp"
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
	Rounds  uint8     `placeholder:"N" help:"The rounds that win a match: 1 to 99 (default ${usual_rounds}). In the ${ko_modes} it is --kos."`
	Seconds uint16    `placeholder:"N" help:"The length of a round: 1 to 999 (default ${round_seconds}, and ${usual_seconds} in the ${ko_modes})."`
	FirstTo int       `placeholder:"N" help:"Play a set, which the first to win N matches takes: 1 to 99."`
	Random  bool      `name:"random-picks" help:"Deal each person a fighter at random, for every match."`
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
		"usual_rounds": fmt.Sprint(sim.Mode(0).Info().Usual.ToWin), "round_seconds": fmt.Sprint(sim.Mode(0).Info().Usual.Seconds),
		"usual_kos": strings.Join(kos, " or "), "usual_seconds": strings.Join(seconds, " or "),
	}
}

// mode returns the one that is asked for, or else that of the stage.
func (f *formatFlags) mode(rules *sim.Rules) (mode sim.Mode) {
	if stage, err := findStage(rules, f.Stage); f.Mode == nil && err == nil && strings.TrimSpace(f.Stage) != "" {
		mode = rules.Stages[stage].Mode
	}
	return *cmp.Or(f.Mode, &mode)
}

// format returns the format for some people and bots, and a stage that suits it.
func (f *formatFlags) format(rules *sim.Rules, people int, bots []match.CPU) (format match.Format, stage uint8, err error) {
	format = match.Format{Mode: f.mode(rules), Bots: bots, Teams: f.Teams, KOs: f.KOs, Rounds: f.Rounds, Seconds: f.Seconds, Random: f.Random}
	if stage, err = findStage(rules, f.Stage); err != nil {
		return format, 0, err
	}
	named := strings.TrimSpace(f.Stage) != ""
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
