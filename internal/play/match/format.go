package match

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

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
	// Rounds win a match. With respawns they are KOs, and KOs, if set, overrides them. Seconds limit each
	// round. Zero is the usual figure.
	KOs     uint8  `json:"kos,omitzero"`
	Rounds  uint8  `json:"rounds,omitzero"`
	Seconds uint16 `json:"seconds,omitzero"`
	// Random deals the people their fighters: see Deal.
	Random bool `json:"random,omitzero"`
}

// CPU is a slot that the game plays.
type CPU struct {
	Level   bot.Level `json:"level"`
	Fighter uint8     `json:"fighter"`
}

// Setup returns the match of some people's fighters on a stage, with a seed of 0.
func (f *Format) Setup(stage uint8, fighters []uint8) sim.Setup {
	setup := f.Mode.Setup(stage)
	setup.RoundsToWin, setup.RoundSeconds = cmp.Or(f.KOs, f.Rounds, setup.RoundsToWin), cmp.Or(f.Seconds, setup.RoundSeconds)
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

// Deal replaces the people's fighters with any that the set-up's seed draws, if the format says so.
func (f *Format) Deal(rules *sim.Rules, setup *sim.Setup) {
	draw := rand.New(rand.NewPCG(uint64(setup.Seed), 0))
	for slot := 0; f.Random && slot < len(setup.Players)-len(f.Bots); slot++ {
		setup.Players[slot].Character = uint8(draw.IntN(len(rules.Characters)))
	}
}

// Stages returns the stages on which some people and the bots can play, or says
// why there is none.
func (f *Format) Stages(rules *sim.Rules, people int) ([]uint8, error) {
	slots := people + len(f.Bots)
	if err := f.check(slots); err != nil {
		return nil, err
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

// check says what the format asks for that its mode does not have.
func (f *Format) check(slots int) error {
	most := int(f.Mode.Info().MaxPlayers)
	switch {
	case f.Mode >= sim.ModeCount:
		return fmt.Errorf("mode %v is not %v", f.Mode, sim.ModesWith(0))
	case slots < 2 || slots > most:
		return wrongPlayers(f.Mode, slots)
	case len(f.Teams) > 0 && !f.Mode.Has(sim.Teams):
		return fmt.Errorf("teams are for the %v, not %s", sim.ModesWith(sim.Teams), oneOf(f.Mode))
	case f.KOs != 0 && !f.Mode.Has(sim.Respawns):
		return fmt.Errorf("KOs are for the %v, not %s", sim.ModesWith(sim.Respawns), oneOf(f.Mode))
	case len(f.Teams) != 0 && len(f.Teams) != slots:
		return fmt.Errorf("there are %d players, and teams for %d", slots, len(f.Teams))
	case slices.ContainsFunc(f.Bots, func(c CPU) bool { return c.Level > bot.Master }):
		return errors.New("a bot has a level that does not exist")
	}
	return nil
}

// wrongPlayers says how many a mode is for, and where that many could play.
func wrongPlayers(mode sim.Mode, slots int) error {
	allowed := "2"
	if most := mode.Info().MaxPlayers; most > 2 {
		allowed = fmt.Sprint("2 to ", most)
	}
	refusal := fmt.Sprintf("%s is for %s players, not %d", oneOf(mode), allowed, slots)
	roomy := slices.DeleteFunc(sim.ModesWith(0), func(other sim.Mode) bool { return int(other.Info().MaxPlayers) < slots })
	if slots < 2 || len(roomy) == 0 {
		return errors.New(refusal)
	}
	return fmt.Errorf("%s: more can play in the %v", refusal, roomy)
}

// oneOf names a match of a mode: "a duel", "an arena".
func oneOf(mode sim.Mode) string {
	name := mode.String()
	if strings.ContainsAny(name[:1], "aeiou") {
		return "an " + name
	}
	return "a " + name
}
