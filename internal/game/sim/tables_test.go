package sim_test

import (
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestEveryModeHasARowThatCanBePlayed(t *testing.T) {
	rules := content.Builtin()
	for mode := range sim.ModeCount {
		info := mode.Info()
		if info.Name == "" || slices.Index(sim.ModesWith(0).Names(), info.Name) != int(mode) {
			t.Fatalf("mode %d has no name of its own", mode)
		}
		if mode.Has(sim.Weapons) && !mode.Has(sim.Platforming) {
			t.Errorf("the %v has weapons, and no walls to keep their shots in", mode)
		}
		fits := slices.ContainsFunc(rules.StagesFor(mode), func(stage uint8) bool {
			_, err := sim.NewState(rules, mode.Setup(stage, make([]sim.Player, info.MaxPlayers)...))
			return err == nil
		})
		if !fits {
			t.Errorf("no built-in stage takes the usual %v of %d players", mode, info.MaxPlayers)
		}
	}
	is(t, "the row past the last", sim.ModeCount.Info(), sim.ModeInfo{})
}

func TestModesAreListedForASentence(t *testing.T) {
	is(t, "one", sim.Modes{sim.ModeArena}.String(), "arena")
	is(t, "two", sim.Modes{sim.ModeDuel, sim.ModeArena}.String(), "duel or arena")
	is(t, "three", sim.Modes{sim.ModeDuel, sim.ModeArena, 200}.String(), "duel, arena or 200")
}

// That an event does not happen where its row says that it cannot is checked on
// every frame of the property tests.
func TestEveryEventHasARow(t *testing.T) {
	var names, notInADuel []string
	for kind := range sim.EventKindCount {
		name := kind.String()
		if strings.ContainsAny(name, "0123456789") || slices.Contains(names, name) {
			t.Errorf("event %d has no row of its own, to give its name and what it needs", kind)
		}
		names = append(names, name)
		if !slices.ContainsFunc(sim.ModesWith(0), kind.HappensIn) {
			t.Errorf("no mode has what the event %v needs", kind)
		}
		if !kind.HappensIn(sim.ModeDuel) {
			notInADuel = append(notInADuel, name)
		}
	}
	is(t, "the events that a duel's coverage leaves out", strings.Join(notInADuel, " "),
		"drop pickup shoot rail graze ricochet blast reflect respawn sudden-death")
}

func TestNoTwoPartsOfAnInputShareABit(t *testing.T) {
	taken := sim.Gone
	for x := -sim.FullTilt; x <= sim.FullTilt; x++ {
		taken |= sim.Stick(x, x)
	}
	var buttons sim.Input
	for _, button := range sim.AllButtons() {
		if bits.OnesCount16(uint16(button.Input)) != 1 || button.Input&(taken|buttons) != 0 {
			t.Errorf("button %c is %016b, and %016b are taken", button.Letter, button.Input, taken|buttons)
		}
		buttons |= button.Input
		is(t, "the button of its letter", sim.ButtonFor(rune(button.Letter)), button.Input)
	}
	is(t, "the mask of the buttons", sim.Buttons, buttons)
	is(t, "the buttons of a gentle tilt", sim.Stick(1, -1).Letters(), "")
}
