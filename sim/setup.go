package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Setup is what is chosen before a match.
type Setup struct {
	// Players are by slot, counted from 0. There are at least two.
	Players []Player
	// Stage is the id of one of [Rules.Stages]. The default is the first for a duel.
	Stage string
	// Seed decides the arena's pickups.
	Seed uint32
	// ToWin is how many rounds win a duel (default 2), or KOs the arena (5).
	ToWin int
	// Seconds is the length of a duel's round (default 60) or of an arena match
	// (180). A negative number turns the clock off.
	Seconds int
}

// Player is the choice made for one slot.
type Player struct {
	// Fighter is one of [Rules.Fighters]. The default is the first.
	Fighter string
	// Team is, in the arena, a number that team-mates share, or 0 to fight alone.
	Team uint8
}

// NewState returns frame 0 of a match, or says what is wrong with the set-up.
func NewState(rules *Rules, setup Setup) (*State, error) {
	if rules == nil || rules.rules == nil {
		return nil, errors.New("match set-up: the rules must come from Builtin or Load")
	}
	compiled, err := setup.compile(rules)
	if err != nil {
		return nil, fmt.Errorf("match set-up: %w", err)
	}
	first, err := sim.NewState(rules.rules, compiled)
	if err != nil {
		return nil, err
	}
	return (*State)(opaque.New(rules.rules, compiled, first)), nil
}

func (setup Setup) compile(rules *Rules) (sim.Setup, error) {
	var stages []string
	for _, stage := range rules.Stages() {
		stages = append(stages, stage.ID)
	}
	if duels := rules.rules.StagesFor(sim.ModeDuel); setup.Stage == "" && len(duels) > 0 {
		setup.Stage = stages[duels[0]]
	}
	stage, err := find("stage", stages, setup.Stage)
	if err != nil {
		return sim.Setup{}, err
	}
	compiled := rules.rules.Stages[stage].Mode.Setup(stage)
	compiled.Seed = setup.Seed
	fighters := rules.Fighters()
	for _, player := range setup.Players {
		fighter, err := find("fighter", fighters, cmp.Or(player.Fighter, fighters[0]))
		if err != nil {
			return sim.Setup{}, err
		}
		compiled.Players = append(compiled.Players, sim.Player{Character: fighter, Team: player.Team})
	}
	// The rules have lower limits of their own; these keep a number from wrapping into range.
	if setup.ToWin < 0 || setup.ToWin > math.MaxUint8 {
		return sim.Setup{}, fmt.Errorf("ToWin cannot be %d", setup.ToWin)
	}
	if setup.Seconds > math.MaxUint16 {
		return sim.Setup{}, fmt.Errorf("a round cannot last %d seconds", setup.Seconds)
	}
	compiled.RoundsToWin = cmp.Or(uint8(setup.ToWin), compiled.RoundsToWin)
	if setup.Seconds != 0 {
		compiled.RoundSeconds = uint16(max(setup.Seconds, 0))
	}
	return compiled, nil
}

func find(what string, ids []string, id string) (uint8, error) {
	i := slices.Index(ids, strings.ToLower(id))
	if i < 0 {
		return 0, fmt.Errorf("there is no %s %q, only %s", what, id, strings.Join(ids, ", "))
	}
	return uint8(i), nil
}

// Setup returns how the match was set up, with the defaults filled in.
func (s *State) Setup() Setup {
	p := s.open()
	if p.Rules == nil {
		return Setup{}
	}
	setup := Setup{
		Stage: p.Rules.Stages[p.Setup.Stage].ID, Seed: p.Setup.Seed,
		ToWin: int(p.Setup.RoundsToWin), Seconds: cmp.Or(int(p.Setup.RoundSeconds), -1),
	}
	for _, player := range p.Setup.Players {
		setup.Players = append(setup.Players, Player{p.Rules.Characters[player.Character].ID, player.Team})
	}
	return setup
}
