package sim_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

func (sc *scene) freeAfter(f *sim.Fighter) int {
	sc.t.Helper()
	from := int(sc.Frame)
	return sc.until(func() bool { return f.Action.Free() }) - from
}

func TestABackstepReturnsHalfASecondForAStockThatComesBack(t *testing.T) {
	sc := at(t, 0, 550).play("6*10", "")
	then := sc.a.Pos
	is(t, "the afterimage", sc.play("6*29", "").Afterimage(0), then)
	is(t, "position", sc.play("5B", "").a.Pos, then)
	is(t, "recovery", sc.freeAfter(sc.a), 5)
	sc.play("5B 5*19 5B 5*19 5B 5*19", "").saw(sim.EventBackstep, 40, 46, 66)
	is(t, "when one is back", sc.until(func() bool { return sc.a.Stocked(sc.rules) == 1 }), 39+4*sim.FrameRate)
	is(t, "meter", sc.a.Meter, 0)
}

func TestABackstepThatComesCloserOrFromAboveIsSlowEnoughToSee(t *testing.T) {
	for name, opening := range map[string]string{"after a back dash": "454 5*20", "after a jump": "8 5*60"} {
		sc := apart(t, 100).play(opening+" 5B", "")
		is(t, name, sc.a.Action, sim.Rewind)
		is(t, name, sc.a.Stun, 15)
		sc.play("", "5L 5*4")
		is(t, name+": a jab punishes it", sc.events[len(sc.events)-1].Punish, name == "after a back dash")
	}
}

func TestAHitCanBeCarriedOnAndAShotCannotBeTakenBack(t *testing.T) {
	sc := apart(t, 60).play("5H 5*14 5B", "")
	sc.until(func() bool { return sc.a.Action == sim.Idle })
	is(t, "the combo", sc.play("5L 5*5", "").b.Combo, 2)

	apart(t, 600).play("5S 5*8 5B 5*20", "").saw(sim.EventFire)
	apart(t, 600).play("5S 5*14 5B 5*20", "").saw(sim.EventBackstep)
}

func TestShotsPassThroughABackstep(t *testing.T) {
	apart(t, 300).play("5S 5*70", "").health(1000, 940)
	apart(t, 300).play("5S 5*70", "5*31 5B").health(1000, 1000)
}

func TestAnEscapeThrowsOffAnAttackerWhoDoesNotBlock(t *testing.T) {
	sc := apart(t, 70).play("5H 5*14 5S 5*40", "5*14 5B")
	sc.saw(sim.EventShock, 32)
	is(t, "stocks", sc.b.Stocked(sc.rules), 0)
	is(t, "the attacker", sc.a.Action, sim.Juggled)
	sc.health(1000, 950)

	sc = apart(t, 70).play("5L 5*12 1*30", "5*16 5B")
	is(t, "a baited one", sc.a.Action, sim.Blockstun)
	is(t, "the attacker's advantage", sc.advantage(), 18)

	sc = apart(t, 70)
	sc.b.Owed = 10 * sim.FrameRate / 4
	sc.play("5H 5*40", "5*14 5B").saw(sim.EventBackstep)
	is(t, "out of a guard, for two", sc.play("6*12 5H 5*30", "1*28 1B").b.Stocked(sc.rules), 0)

	apart(t, 60).play("5T 5*60", "5*6 5B 5*24 5B").saw(sim.EventBackstep)
}

func TestAFighterWhoIsDownChoosesHowToRise(t *testing.T) {
	for hold, want := range map[string][2]int{"8": {12, 0}, "5": {26, 0}, "1": {26, 0}, "4": {26, 160}, "2": {40, 0}} {
		sc := apart(t, 60).play("5T", "")
		fell := sc.until(func() bool { return sc.b.Action == sim.Knockdown })
		for sc.wait(4); sc.b.Action == sim.Knockdown; {
			sc.play("", hold)
		}
		lay, from := int(sc.Frame)-fell, sc.b.Pos.X
		sc.freeAfter(sc.b)
		is(t, hold+": frames down", lay, want[0])
		is(t, hold+": rolled", int((sc.b.Pos.X-from).Int()+20)/40*40, want[1])
	}
}

func TestAKOGoesToWhoeverDidMostOfTheWork(t *testing.T) {
	sc := inYard(t, -380, -300, 0, 0, 0)
	sc.b.Health = 120
	sc.play("5H 5*60", "").a.Place(xy(-900, 0))
	sc.Fighters[2].Place(sc.b.Pos.Add(xy(70, 0)))
	sc.wait(2).others = sim.Light
	sc.until(func() bool { return sc.b.Health == 0 })
	is(t, "marks", [2]uint8{sc.a.Marks, sc.Fighters[2].Marks}, [2]uint8{1, 0})
}

// cast stands two built-in fighters face to face, the second at a place.
func cast(t *testing.T, rules *sim.Rules, a, b int, x int32) *scene {
	sc := &scene{t: t, rules: rules, facing: [2]int8{1, -1}, State: newState(t, rules, sim.Duel(uint8(a), uint8(b)))}
	sc.a, sc.b, sc.Phase = &sc.Fighters[0], &sc.Fighters[1], sim.Fight
	sc.a.Place(fixed.Vec{X: fixed.Int(x - 60)})
	sc.b.Place(fixed.Vec{X: fixed.Int(x)})
	sc.a.Meter = sim.MaxMeter
	return sc.wait(2)
}

func (sc *scene) recovery() int { return sc.freeAfter(sc.a) }

func (sc *scene) clone() *scene {
	other := *sc
	state := *sc.State
	other.State, other.a, other.b, other.events = &state, &state.Fighters[0], &state.Fighters[1], nil
	return &other
}

func TestNoBackstepMakesABlockedStrikePlusOrAReversalSafe(t *testing.T) {
	rules, tried := content.Builtin(), 0
	for i := range rules.Characters {
		c, reversals := &rules.Characters[i], 0
		for index, move := range c.Moves {
			if move.Stance == sim.Airborne || len(move.Hits) == 0 || move.Hits[0].Kind.IsThrow() {
				continue
			}
			guard := sim.Right | sim.Down
			if move.Hits[0].Impact.Guard == sim.Overhead {
				guard = sim.Right
			}
			sc, spell := cast(t, rules, i, 0, 575), training.Spell(c, index)
			for frame := 0; sc.b.Action != sim.Blockstun && frame < 120; frame++ {
				sc.step(spell.Next(), guard)
			}
			is(t, c.ID+"'s "+move.ID+" is blocked", sc.b.Action, sim.Blockstun)
			for left := sc.clone().recovery(); left > int(rules.Tuning.Buffer); left-- {
				trial := sc.clone()
				for trial.step(sim.Backstep, guard); trial.a.Hitstop > 0 || trial.a.Control.Pressed != 0; {
					trial.step(0, guard)
				}
				snapped := len(trial.frames(sim.EventBackstep)) > 0 && trial.a.Action == sim.Rewind
				if tried++; snapped && (move.IsReversal() || trial.advantage() >= 0) {
					t.Fatalf("%s's %s is safe with a Backstep on its frame %d", c.ID, move.ID, sc.a.Frame)
				}
				sc.step(0, guard)
			}
			if move.IsReversal() && move.Class != sim.ClassSuper {
				reversals++
			}
		}
		is(t, c.ID+" has a reversal", reversals > 0, true)
	}
	is(t, "many were tried", tried > 1000, true)
}

// After a throw the thrower walks up and throws again, on one frame or another.
func TestNoTimingOfAThrowCatchesEveryWayOfRising(t *testing.T) {
	rules, caught := content.Builtin(), 0
	for a := range rules.Characters {
		for _, x := range []int32{0, 575} {
			sc := cast(t, rules, a, (a+1)%len(rules.Characters), x).play("5T", "")
			sc.until(func() bool { return sc.a.Action.Free() })
			for wait := 1; wait < 64; wait++ {
				thrown := func(rise string) bool {
					trial := sc.clone().play(fmt.Sprintf("6*%d 5T 5*8", wait), "5*2 "+rise+"*130")
					return len(trial.frames(sim.EventGrab)) > 0
				}
				if !thrown("1") {
					continue
				}
				if caught++; thrown("2") && thrown("4") && thrown("8") {
					t.Errorf("there is no answer to %s's throw after %d frames", rules.Characters[a].ID, wait)
				}
			}
		}
	}
	is(t, "a throw catches someone who only guards", caught > 0, true)
}

func TestAChargeHasToBeHeld(t *testing.T) {
	rules := content.Builtin()
	heron := slices.IndexFunc(rules.Characters, func(c sim.Character) bool { return c.ID == "heron" })
	for inputs, want := range map[string]string{
		"4*36 6S": "bow_wave", "4*35 6S": "ripple", "4*20 1*20 5*6 6S": "bow_wave", "4*40 5*12 6S": "ripple", "4*20 5 4*20 6S": "ripple",
		"2*36 8H": "take_wing", "1*40 8*3 8S": "take_wing", "2*30 8H": "pole",
	} {
		sc := cast(t, rules, heron, 0, 500).play(inputs, "")
		is(t, inputs, rules.Characters[heron].Moves[sc.a.Move].ID, want)
	}
}

func TestAnEchoComesFromTheAfterimageTowardTheOpponent(t *testing.T) {
	rules := content.Builtin()
	encore := slices.IndexFunc(rules.Characters, func(c sim.Character) bool { return c.ID == "encore" })
	sc := cast(t, rules, encore, 0, 0)
	sc.a.Place(xy(200, 0))
	sc.a.Pos.X = fixed.Int(-300)
	shot := sc.play("5S 5*13", "").Entities(0)[0]
	is(t, "where it is, and which way it goes", [2]int32{shot.Pos.X.Int(), int32(shot.Facing)}, [2]int32{180, -1})
}
