package balance

import (
	"flag"
	"math"
	"testing"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

var (
	folder   = flag.String("content", "", "a folder of fighter files to measure with the built-in ones")
	thorough = flag.Bool("thorough", false, "play enough matches to hold the targets themselves, which takes minutes")
)

// sample returns how many matches to play, and how far chance may then take a share
// past its target: nowhere in a thorough run, and otherwise three standard errors.
func sample(quick, full int) (matches int, slack float64) {
	if *thorough {
		return full, 0
	}
	return quick, 150 / math.Sqrt(float64(quick))
}

func load(t *testing.T) *sim.Rules {
	t.Helper()
	rules, err := content.Load(*folder)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func worstCombo(t *testing.T, rules *sim.Rules, attacker, defender int) Combo {
	t.Helper()
	combo, err := WorstCombo(rules, uint8(attacker), uint8(defender))
	if err != nil {
		t.Fatal(err)
	}
	return combo
}

func TestEveryMatchupIsWithin45To55(t *testing.T) {
	rules := load(t)
	matches, slack := sample(200, 2000)
	for b, second := range rules.Characters {
		for a, first := range rules.Characters[:b] {
			won := Share(rules, Side{Character: uint8(a), Level: bot.Master}, Side{Character: uint8(b), Level: bot.Master}, matches)
			t.Logf("%s beats %s in %.1f%% of %d matches", first.ID, second.ID, won, matches)
			if math.Abs(won-50) > 5+slack {
				t.Errorf("%s against %s is lopsided", first.ID, second.ID)
			}
		}
	}
}

func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	rules := load(t)
	matches, _ := sample(100, 400)
	for i, character := range rules.Characters {
		for level := bot.Normal; level <= bot.Master; level++ {
			won := Share(rules, Side{Character: uint8(i), Level: level}, Side{Character: uint8(i), Level: level - 1}, matches)
			t.Logf("as %s, %v beats %v in %.1f%% of %d matches", character.ID, level, level-1, won, matches)
			if won < 70 {
				t.Errorf("as %s, %v is too close to %v", character.ID, level, level-1)
			}
		}
	}
}

func TestAFighterWithNoBackstepLoses(t *testing.T) {
	rules := load(t)
	matches, slack := sample(100, 600)
	for i, character := range rules.Characters {
		whole := Side{Character: uint8(i), Level: bot.Master}
		without := whole
		without.NoBackstep = true
		won := Share(rules, without, whole, matches)
		t.Logf("with no Backstep, %s wins %.1f%% of %d mirror matches", character.ID, won, matches)
		if won >= 35+slack {
			t.Errorf("%s hardly needs it", character.ID)
		}
	}
}

func TestNoCheapStrategyBeatsTheCPU(t *testing.T) {
	rules := load(t)
	matches, slack := sample(60, 300)
	generations, _ := sample(1, 24)
	for level, most := range map[bot.Level]float64{bot.Hard: 25, bot.Master: 10} {
		for i, character := range rules.Characters {
			strategy, won := Exploit(rules, uint8(i), level, generations, matches)
			t.Logf("%s beats %v in %.1f%% of %d matches, by: %v", character.ID, level, won, matches, strategy)
			if won > most+slack/2 {
				t.Errorf("that is more than %g%%", most)
			}
		}
	}
}

func TestTheSearchFindsAStrategyThatBeatsAWeakCPU(t *testing.T) {
	if _, won := Exploit(content.Builtin(), 0, bot.Easy, 1, 30); won < 80 {
		t.Errorf("the best won %g%%", won)
	}
}

func TestTheArenaIsLevel(t *testing.T) {
	rules := load(t)
	matches, slack := sample(120, 1800)
	for i, won := range ArenaShares(rules, bot.Hard, matches) {
		t.Logf("%s wins %.1f%% of its arenas of four, of %d in all", rules.Characters[i].ID, won, matches)
		if math.Abs(won-25) > 4+slack {
			t.Errorf("%s is far from a quarter", rules.Characters[i].ID)
		}
	}
}

func TestNoComboIsInfiniteOrTakesOver60Percent(t *testing.T) {
	rules := load(t)
	for a, attacker := range rules.Characters {
		t.Run(attacker.ID, func(t *testing.T) {
			t.Parallel()
			for d, defender := range rules.Characters {
				combo := worstCombo(t, rules, a, d)
				t.Logf("on %s: %d of %d, by %v", defender.ID, combo.Damage, defender.Health, combo.Route)
				if combo.Infinite || combo.Damage*100 > 60*int(defender.Health) {
					t.Errorf("too much on %s: %+v", defender.ID, combo)
				}
				if len(combo.Route) < 3 {
					t.Errorf("no real combo on %s: %+v", defender.ID, combo)
				}
			}
		})
	}
}

func TestTheSearchFindsAPlantedInfinite(t *testing.T) {
	rules := content.Builtin()
	rules.Tuning.DecayAfter = 255
	character := &rules.Characters[0]
	character.Moves[0].Hits[0].Impact.Push = 0
	for i := range character.Commands { // leave it the one move, which keeps the search short
		character.Commands[i].Move = 0
	}
	if combo := worstCombo(t, rules, 0, 0); !combo.Infinite {
		t.Errorf("a jab that links into itself for ever gave %+v", combo)
	}
}

// A search is noisy, so the best that any has found is played by name.
func TestCrouchingUntilAnUppercutDoesNotBeatHard(t *testing.T) {
	rules := load(t)
	matches, slack := sample(60, 1000)
	lurk := &Strategy{Range: 98, Routines: [occasions]Routine{
		far: {{Hold: 1, Frames: 1}}, near: {{"6", sim.Special, 8, 8}, {"5", sim.Backstep, 7, 9}},
		onJump: {{"6", sim.Special, 5, 20}}, onWakeup: {{"4", sim.Special, 5, 1}},
	}}
	won := percent(Each(matches, func(match int) float64 {
		return credit(challenge(rules, lurk, Side{Level: bot.Hard}, uint64(match), nil), 0)
	}))
	if t.Logf("it wins %.1f%% of %d matches", won, matches); won > 25+slack {
		t.Error("that is more than 25%")
	}
}
