package sim

import (
	"fmt"

	"github.com/backstep-game/backstep/sim/fixed"
)

// Setup is what is chosen before a match. With the rules, it decides frame 0.
type Setup struct {
	Seed    uint32   `json:"seed"`
	Stage   uint8    `json:"stage"` // index in Rules.Stages
	Players []Player `json:"players"`
	// RoundsToWin is 2 for best of three.
	RoundsToWin uint8 `json:"rounds_to_win"`
	// RoundSeconds is a round's length, or 0 for no limit.
	RoundSeconds uint16 `json:"round_seconds"`
}

// Player is the choice made for one slot.
type Player struct {
	Character uint8 `json:"character"` // index in Rules.Characters
}

const (
	maxRoundsToWin  = 9
	maxRoundSeconds = 999
)

// Duel returns the usual set-up for two characters: best of three on the first
// stage, with rounds of 60 seconds.
func Duel(first, second uint8) Setup {
	return Setup{Players: []Player{{Character: first}, {Character: second}}, RoundsToWin: 2, RoundSeconds: 60}
}

// NewState returns frame 0 of a match, or says what is wrong with the set-up.
// The rules must be valid.
func NewState(rules *Rules, setup Setup) (*State, error) {
	if err := setup.check(rules); err != nil {
		return nil, fmt.Errorf("match set-up: %w", err)
	}
	s := &State{Match: Match{
		Version:     rules.Version,
		Random:      setup.Seed,
		Players:     uint8(len(setup.Players)),
		Stage:       setup.Stage,
		RoundsToWin: setup.RoundsToWin,
		RoundFrames: setup.RoundSeconds * FrameRate,
	}}
	for slot, player := range setup.Players {
		f := &s.Fighters[slot]
		f.Character = player.Character
	}
	s.beginRound(rules)
	return s, nil
}

func (setup *Setup) check(rules *Rules) error {
	if int(setup.Stage) >= len(rules.Stages) {
		return fmt.Errorf("stage %d is not among the %d stages", setup.Stage, len(rules.Stages))
	}
	stage := &rules.Stages[setup.Stage]
	if n := len(setup.Players); n < 2 || n > len(stage.Spawns) {
		return fmt.Errorf("stage %q is for 2 to %d players, not %d", stage.ID, len(stage.Spawns), n)
	}
	for _, player := range setup.Players {
		if int(player.Character) >= len(rules.Characters) {
			return fmt.Errorf("fighter %d is not among the %d fighters", player.Character, len(rules.Characters))
		}
	}
	if setup.RoundsToWin < 1 || setup.RoundsToWin > maxRoundsToWin {
		return fmt.Errorf("rounds to win must be 1 to %d, not %d", maxRoundsToWin, setup.RoundsToWin)
	}
	if setup.RoundSeconds > maxRoundSeconds {
		return fmt.Errorf("a round lasts at most %d seconds, not %d", maxRoundSeconds, setup.RoundSeconds)
	}
	return nil
}

// beginRound puts each fighter back where they began the match. Meter, marks
// and what the player is holding carry over.
func (s *State) beginRound(rules *Rules) {
	s.Round++
	s.Timer = s.RoundFrames
	s.Phase, s.PhaseFrame, s.Ending, s.Scorers = Intro, 0, Undecided, 0
	s.Live = [MaxPlayers]uint8{}
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		home := rules.Stages[s.Stage].Spawns[slot]
		facing := -home.X.Sign()
		*f = Fighter{
			Character: f.Character, Marks: f.Marks, Meter: f.Meter, Control: f.Control,
			Instance: f.Instance, Fired: f.Fired,
			Health: rules.Characters[f.Character].Health,
			Facing: facing, Side: facing, Frame: 1,
		}
		f.Place(home)
	}
}

// Place puts the fighter somewhere as if they had long stood there.
func (f *Fighter) Place(pos fixed.Vec) {
	f.Pos = pos
	for i := range f.TrailX {
		f.TrailX[i], f.TrailY[i] = int16(pos.X.Int()), int16(pos.Y.Int())
	}
}
