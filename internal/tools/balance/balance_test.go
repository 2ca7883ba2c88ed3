package balance

import (
	"flag"
	"testing"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

var folder = flag.String("content", "", "a folder of fighter files to measure with the built-in ones")

func load(t *testing.T) *sim.Rules {
	t.Helper()
	rules, err := content.Load(*folder)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func share(t *testing.T, rules *sim.Rules, one, other Side, matches int) float64 {
	t.Helper()
	share, err := Share(rules, one, other, matches)
	if err != nil {
		t.Fatal(err)
	}
	return share
}

func worstCombo(t *testing.T, rules *sim.Rules, attacker, defender int) Combo {
	t.Helper()
	combo, err := WorstCombo(rules, uint8(attacker), uint8(defender))
	if err != nil {
		t.Fatal(err)
	}
	return combo
}

func TestNoMatchupIsWorseThan35To65(t *testing.T) {
	rules := load(t)
	for b, second := range rules.Characters {
		for a, first := range rules.Characters[:b] {
			won := share(t, rules, Side{uint8(a), bot.Hard}, Side{uint8(b), bot.Hard}, 500)
			t.Logf("%s beats %s in %.1f%% of 500 matches", first.ID, second.ID, won)
			if won < 35 || won > 65 {
				t.Errorf("%s against %s is lopsided", first.ID, second.ID)
			}
		}
	}
}

func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	rules := load(t)
	for i, character := range rules.Characters {
		for _, level := range []bot.Level{bot.Normal, bot.Hard} {
			won := share(t, rules, Side{uint8(i), level}, Side{uint8(i), level - 1}, 100)
			t.Logf("as %s, %v beats %v in %.1f%% of 100 matches", character.ID, level, level-1, won)
			if won < 70 {
				t.Errorf("as %s, %v is too close to %v", character.ID, level, level-1)
			}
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
