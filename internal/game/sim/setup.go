package sim

import (
	"errors"
	"fmt"

	"github.com/backstep-game/backstep/fixed"
)

// Setup is what is chosen before a match. With the rules, it decides frame 0.
type Setup struct {
	Seed    uint32   `json:"seed"`
	Stage   uint8    `json:"stage"` // index in Rules.Stages, which decides the Mode
	Players []Player `json:"players"`
	// RoundsToWin is 2 for best of three. With Respawns it is the KOs that win.
	RoundsToWin uint8 `json:"rounds_to_win"`
	// RoundSeconds is a round's length, or 0 for no limit.
	RoundSeconds uint16 `json:"round_seconds"`
}

// Player is the choice made for one slot.
type Player struct {
	Character uint8 `json:"character"` // index in Rules.Characters
	// Team is, in a mode with Teams, a number that team-mates share, or 0 to fight alone.
	Team uint8 `json:"team,omitzero"`
	// Colour is which of the fighter's palettes they would like. No step reads it.
	Colour uint8 `json:"colour,omitzero"`
}

// The longest that a match can be set up to be.
const (
	MaxRoundsToWin  = 99
	MaxRoundSeconds = 999
)

// Duel returns the usual duel of two characters, on the first stage.
func Duel(first, second uint8) Setup {
	return ModeDuel.Setup(0, Player{Character: first}, Player{Character: second})
}

// StagesFor returns the indexes of the stages of a mode.
func (r *Rules) StagesFor(mode Mode) (stages []uint8) {
	for i := range r.Stages {
		if r.Stages[i].Mode == mode {
			stages = append(stages, uint8(i))
		}
	}
	return stages
}

// NewState returns frame 0 of a match, or says what is wrong with the set-up.
// The rules must be valid.
func NewState(rules *Rules, setup Setup) (*State, error) {
	if err := setup.check(rules); err != nil {
		return nil, fmt.Errorf("match set-up: %w", err)
	}
	s := &State{Match: Match{
		Version:     rules.Version,
		Random:      fixed.Rand(setup.Seed),
		Mode:        rules.Stages[setup.Stage].Mode,
		Players:     uint8(len(setup.Players)),
		Stage:       setup.Stage,
		RoundsToWin: setup.RoundsToWin,
		RoundFrames: setup.RoundSeconds * FrameRate,
	}}
	for slot, player := range setup.Players {
		f := &s.Fighters[slot]
		f.Character = player.Character
		if s.Mode.Has(Teams) {
			s.Arena.Gear[slot].Team = player.Team
		}
	}
	if s.Foes(0) == 0 {
		return nil, errors.New("match set-up: everyone is on the same team")
	}
	if s.Mode.Has(Weapons) {
		s.Arena.Hand = int8(fixed.Noise(setup.Seed)&2) - 1
	}
	s.beginRound(rules)
	return s, nil
}

func (setup *Setup) check(rules *Rules) error {
	if int(setup.Stage) >= len(rules.Stages) {
		return fmt.Errorf("stage %d is not among the %d stages", setup.Stage, len(rules.Stages))
	}
	stage := &rules.Stages[setup.Stage]
	if n := len(setup.Players); n < 2 {
		return fmt.Errorf("a match needs at least 2 players, not %d", n)
	} else if n > len(stage.Spawns) {
		return fmt.Errorf("stage %q has room for %d players, not %d", stage.ID, len(stage.Spawns), n)
	}
	for _, player := range setup.Players {
		if int(player.Character) >= len(rules.Characters) {
			return fmt.Errorf("fighter %d is not among the %d fighters", player.Character, len(rules.Characters))
		}
	}
	if setup.RoundsToWin < 1 || setup.RoundsToWin > MaxRoundsToWin {
		return fmt.Errorf("rounds to win must be 1 to %d, not %d", MaxRoundsToWin, setup.RoundsToWin)
	}
	if setup.RoundSeconds > MaxRoundSeconds {
		return fmt.Errorf("a round lasts at most %d seconds, not %d", MaxRoundSeconds, setup.RoundSeconds)
	}
	return nil
}

// beginRound puts each fighter back where they began the match.
func (s *State) beginRound(rules *Rules) {
	s.Round++
	s.Timer = s.RoundFrames
	s.Phase, s.PhaseFrame, s.Ending, s.Scorers = Intro, 0, Undecided, 0
	s.Live = [World + 1]uint8{}
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		f.revive(&rules.Characters[f.Character], rules.Stages[s.Stage].Spawns[slot])
	}
}

// revive stands a fighter at a spawn in full health, facing the middle. Meter,
// marks and what the player is holding carry over.
func (f *Fighter) revive(character *Character, spawn fixed.Vec) {
	facing := -spawn.X.Sign()
	*f = Fighter{
		Character: f.Character, Marks: f.Marks, Meter: f.Meter, Control: f.Control, Instance: f.Instance, Fired: f.Fired,
		Health: character.Health, Facing: facing, Side: facing, Frame: 1,
	}
	f.Place(spawn)
}

// Place puts the fighter somewhere as if they had long stood there.
func (f *Fighter) Place(pos fixed.Vec) {
	f.Pos = pos
	for i := range f.TrailX {
		f.TrailX[i], f.TrailY[i] = int16(pos.X.Int()), int16(pos.Y.Int())
	}
}
