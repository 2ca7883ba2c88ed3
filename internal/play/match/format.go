package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Format is what kind of match is played. The zero Format is a duel.
type Format struct {
	Mode sim.Mode `json:"mode"`
	// Bots take the slots that follow the people's.
	Bots []CPU `json:"bots,omitzero"`
	// Teams is, by slot, a number that team-mates share, or 0 to fight alone.
	Teams []uint8 `json:"teams,omitzero"`
	// KOs win an arena match and Seconds limit it. Zero is the usual figure.
	KOs     uint8  `json:"kos,omitzero"`
	Seconds uint16 `json:"seconds,omitzero"`
}

// CPU is a slot that the game plays.
type CPU struct {
	Level   bot.Level `json:"level"`
	Fighter uint8     `json:"fighter"`
}

// Setup returns the match of some people's fighters on a stage, with a seed of 0.
func (f *Format) Setup(stage uint8, fighters []uint8) sim.Setup {
	setup := sim.Duel(0, 0)
	if f.Mode == sim.ModeArena {
		setup = sim.Brawl(stage)
		setup.RoundsToWin, setup.RoundSeconds = cmp.Or(f.KOs, setup.RoundsToWin), cmp.Or(f.Seconds, setup.RoundSeconds)
	}
	setup.Stage, setup.Players = stage, nil
	for _, fighter := range fighters {
		setup.Players = append(setup.Players, sim.Player{Character: fighter})
	}
	for _, cpu := range f.Bots {
		setup.Players = append(setup.Players, sim.Player{Character: cpu.Fighter})
	}
	for slot := range min(len(f.Teams), len(setup.Players)) {
		setup.Players[slot].Team = f.Teams[slot]
	}
	return setup
}

// Stages returns the stages on which some people and the bots can play, or says
// why there is none.
func (f *Format) Stages(rules *sim.Rules, people int) ([]uint8, error) {
	slots := people + len(f.Bots)
	switch {
	case f.Mode == sim.ModeDuel && slots != 2:
		return nil, fmt.Errorf("a duel is for 2 players, not %d: more can play in the arena", slots)
	case f.Mode == sim.ModeDuel && (len(f.Teams) > 0 || f.KOs != 0 || f.Seconds != 0):
		return nil, errors.New("teams, KOs and a time limit are for the arena, not a duel")
	case slots < 2 || slots > sim.MaxPlayers:
		return nil, fmt.Errorf("the arena is for 2 to %d players, not %d", sim.MaxPlayers, slots)
	case len(f.Teams) != 0 && len(f.Teams) != slots:
		return nil, fmt.Errorf("there are %d players, and teams for %d", slots, len(f.Teams))
	case slices.ContainsFunc(f.Bots, func(c CPU) bool { return c.Level > bot.Hard }):
		return nil, errors.New("a bot has a level that does not exist")
	}
	stages := slices.DeleteFunc(rules.StagesFor(f.Mode), func(stage uint8) bool { return len(rules.Stages[stage].Spawns) < slots })
	if len(stages) == 0 {
		return nil, fmt.Errorf("no %v stage has room for %d players", f.Mode, slots)
	}
	if _, err := sim.NewState(rules, f.Setup(stages[0], make([]uint8, people))); err != nil {
		return nil, err
	}
	return stages, nil
}
