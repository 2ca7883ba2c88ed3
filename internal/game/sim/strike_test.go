package sim_test

import (
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestAJabHitsOnceOnItsFourthFrame(t *testing.T) {
	sc := apart(t, 100).play("5L", "").wait(3)
	is(t, "hitstop", [2]uint8{sc.a.Hitstop, sc.b.Hitstop}, [2]uint8{8, 8})
	is(t, "advantage", sc.advantage(), 4)
	sc.saw(sim.EventHit, 4)
	sc.health(1000, 970)
	is(t, "meter", [2]int16{sc.a.Meter, sc.b.Meter}, [2]int16{60, 30})
	is(t, "pushback", sc.b.Pos.X, fixed.Int(50+12))
}

func TestRange(t *testing.T) {
	hurt := sparRules(t).Characters[0].Bodies[sim.Standing].Hurtbox.Max.X.Int()
	at(t, 0, 100+hurt).play("5L", "").wait(20).saw(sim.EventHit, 4)
	at(t, 0, 101+hurt).play("5L", "").wait(20).saw(sim.EventHit)
}

func TestAnOutstretchedLimbCanBeHit(t *testing.T) {
	sc := apart(t, 200).play("5H", "5*10 5L").wait(20)
	sc.health(970, 1000)
}

func TestBlocking(t *testing.T) {
	for _, c := range []struct {
		attack, guard string
		want          sim.EventKind
	}{
		{"5L", "4", sim.EventBlock}, {"5L", "1", sim.EventBlock}, {"5L", "2", sim.EventHit}, {"5L", "6", sim.EventHit},
		{"2L", "1", sim.EventBlock}, {"2L", "4", sim.EventHit},
		{"6H", "4", sim.EventBlock}, {"6H", "1", sim.EventHit},
		{"9 5*32 5H", "4", sim.EventBlock}, {"9 5*32 5H", "1", sim.EventHit},
	} {
		start := int32(440)
		if c.attack[0] != '9' {
			start = 520
		}
		sc := at(t, start, wall).play(c.attack, c.guard+"*50")
		is(t, c.attack+" against "+c.guard+": "+c.want.String(), len(sc.frames(c.want)), 1)
		is(t, c.attack+" against "+c.guard+": unhurt", sc.b.Health == 1000, c.want == sim.EventBlock)
	}
	is(t, "a jab on block", apart(t, 100).play("5L", "4*4").advantage(), -1)
	is(t, "a cross on block", apart(t, 100).play("5H", "1*10").advantage(), -6)
}

func TestACrossUpIsBlockedTheOtherWay(t *testing.T) {
	const crossUp = "9 5*30 5H"
	sc := apart(t, 140).play(crossUp, "5*34 4*10")
	sc.health(1000, 920)
	sc = apart(t, 140).play(crossUp, "5*34 6*10")
	is(t, "blocks", len(sc.frames(sim.EventBlock)), 1)
}

func TestACounterHitHurtsMoreAndStunsLonger(t *testing.T) {
	sc := apart(t, 100).play("5L", "5H").wait(3)
	sc.health(1000, 964)
	is(t, "advantage", sc.advantage(), 6)
}

func TestStrikesOnTheSameFrameTrade(t *testing.T) {
	sc := apart(t, 100).play("5L", "5L").wait(3)
	sc.saw(sim.EventTrade, 4, 4)
	sc.health(964, 964)
	is(t, "advantage", sc.advantage(), 0)
}

func TestALinkHasToBeOnTime(t *testing.T) {
	// After 13 frames of jab and 8 of hitstop, +4 leaves just time for another jab.
	sc := apart(t, 80).play("5L 5*20 5L", "5*4 1*30")
	sc.health(1000, 1000-30-27)
	sc = apart(t, 80).play("5L 5*21 5L", "5*4 1*30")
	sc.health(1000, 970)
}

func TestACancelNeedsContactAndScalesDamage(t *testing.T) {
	sc := apart(t, 80).play("5H 5*10 623L", "").wait(20)
	sc.saw(sim.EventHit, 10, 25)
	is(t, "combo", [2]int{int(sc.b.Combo), int(sc.b.ComboDamage)}, [2]int{2, 100 + 99})

	sc = apart(t, 800).play("5H 5*8 623L", "")
	is(t, "after a miss", sc.doing(sc.a), "cross")
}

func TestScalingHasAFloorAndLongCombosDrop(t *testing.T) {
	sc := apart(t, 80).play("5L", "").wait(3)
	sc.b.Combo = 20
	sc.play("5*17 5L 5*3", "")
	sc.health(1000, 1000-30-3)
	is(t, "advantage late in a combo", sc.advantage(), -9)
}

func TestTheUppercutIsInvincibleAndThenPunishable(t *testing.T) {
	apart(t, 80).play("5L", "5 6S").wait(10).health(1000-110, 1000)

	sc := apart(t, 80).play("1*30", "6S")
	sc.until(func() bool { return sc.b.Action == sim.Land })
	sc.play("5H", "4*12")
	sc.health(1000, 900)
	is(t, "marked as a punish", sc.events[len(sc.events)-1].Punish, true)
}

func TestKnockdownAndWakeUpCannotBeHit(t *testing.T) {
	sc := apart(t, 80).play("2H", "")
	fell := sc.until(func() bool { return sc.b.Action == sim.Knockdown })
	for sc.b.Action != sim.Idle {
		sc.step(sim.Down|sim.Input(sc.Frame%2)*sim.Light, 0)
		if sc.b.Action == sim.Hitstun {
			break
		}
	}
	is(t, "frames down", int(sc.Frame)-fell, 26+18)
}

func TestJugglesHaveALimit(t *testing.T) {
	sc := apart(t, 80)
	for sc.b.Action != sim.Knockdown && sc.Frame < 500 {
		sc.play("2H 2", "")
	}
	is(t, "hits", len(sc.frames(sim.EventHit)), 3)
}

func TestInTheCornerTheAttackerIsPushedBack(t *testing.T) {
	sc := at(t, wall-90, wall-10).play("5H", "").wait(60)
	is(t, "the defender", sc.b.Pos.X, fixed.Int(wall))
	is(t, "the attacker", sc.a.Pos.X, fixed.Int(wall-90-30))
}

func TestArmourTakesOneHitForHalfDamage(t *testing.T) {
	sc := apart(t, 80).play("4H", "5L").wait(60)
	sc.saw(sim.EventArmour, 4)
	sc.health(985, 880)

	sc = apart(t, 80).play("4H", "5L 5*20 5L").wait(60)
	sc.health(985-36, 1000)
}

func TestASuperFreezesTheMatchAndEarnsNoMeter(t *testing.T) {
	sc := apart(t, 100)
	sc.a.Meter = 2 * sim.MeterBar
	sc.play("5HS", "")
	timer := sc.Timer
	sc.wait(int(sc.Freeze))
	is(t, "the timer", sc.Timer, timer)
	sc.wait(60).health(1000, 1000-100-90-80)
	is(t, "meter", sc.a.Meter, 0)
}
