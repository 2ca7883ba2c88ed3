package sim_test

import (
	"fmt"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestAThrowBeatsBlocking(t *testing.T) {
	sc := apart(t, 70).play("5T", "1*10")
	sc.until(func() bool { return sc.b.Action == sim.Knockdown })
	sc.saw(sim.EventGrab, 4)
	sc.saw(sim.EventSlam, 27)
	sc.health(1000, 880)
}

func TestABackThrowChangesSidesEvenAtTheWall(t *testing.T) {
	for _, x := range []int32{0, -wall} {
		sc := at(t, x, x+70).play("4T", "").wait(120)
		is(t, fmt.Sprint("from ", x, ", the thrower's facing"), sc.a.Facing, -1)
		sc.health(1000, 880)
	}
}

func TestAThrowCanBeBrokenForTenFrames(t *testing.T) {
	sc := apart(t, 70).play("5T", "5*13 5T")
	sc.saw(sim.EventBreak, 14, 14)
	is(t, "advantage", sc.advantage(), 0)
	sc.health(1000, 1000)

	apart(t, 70).play("5T", "5*14 5T").wait(30).health(1000, 880)
}

func TestTwoThrowsBreak(t *testing.T) {
	apart(t, 70).play("5T", "5T").wait(40).saw(sim.EventBreak, 4, 4)
	apart(t, 70).play("5T", "5 5 5T").wait(40).saw(sim.EventBreak, 4, 4)
	apart(t, 70).play("1S", "1S").wait(40).saw(sim.EventBreak, 6, 6)
}

func TestAStrikeBeatsAThrowOnTheSameFrame(t *testing.T) {
	apart(t, 70).play("5T", "5L").wait(60).health(964, 1000)
	apart(t, 70).play("5L", "5T").wait(60).health(1000, 964)
}

func TestACommandThrowCannotBeBroken(t *testing.T) {
	apart(t, 70).play("1S", "5*7 5T").wait(60).health(1000, 800)
}

func TestThrowsMissAJumpAndAFighterJustOutOfStun(t *testing.T) {
	apart(t, 70).play("5T", "5 8").wait(20).saw(sim.EventGrab)

	// With this blockstun the defender is free on frame 33, and can be thrown from 37.
	sc := apart(t, 60)
	sc.rules.Characters[0].Moves[0].Hits[0].Impact.Blockstun = 20
	sc.play("5L 5*27 5T", "1*60")
	sc.saw(sim.EventGrab)
	sc = apart(t, 60)
	sc.rules.Characters[0].Moves[0].Hits[0].Impact.Blockstun = 20
	sc.play("5L 5*32 5T", "1*60")
	sc.saw(sim.EventGrab, 37)
}

func TestNothingFollowsUpAThrow(t *testing.T) {
	sc := at(t, wall-70, wall).play("5T", "")
	for sc.b.Action != sim.Knockdown {
		sc.play("2H 2", "")
	}
	sc.health(1000, 880)
}

func TestAPartnerOutsideAThrowIsInvalid(t *testing.T) {
	sc := apart(t, 300)
	sc.a.Partner = 0b10
	is(t, "the fault", fmt.Sprint(sc.Validate(sc.rules)), "fighter[0]: has a partner outside a throw")
}
