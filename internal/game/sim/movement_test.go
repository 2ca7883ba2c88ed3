package sim_test

import (
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestWalkingAcceleratesToATopSpeedAndDragStopsIt(t *testing.T) {
	sc := at(t, 0, 500).play("6*2", "")
	is(t, "speed after two frames", sc.a.Vel.X, fixed.Int(2))
	sc.play("6*8", "")
	is(t, "top speed", sc.a.Vel.X, fixed.Int(4))
	is(t, "distance", sc.a.Pos.X, fixed.Int(1+2+3+7*4))
	sc.wait(2)
	is(t, "speed after letting go", sc.a.Vel.X, 0)
	sc.play("4*10", "")
	is(t, "top speed backward", sc.a.Vel.X, fixed.Int(-3))
}

func TestJumpsInThreeDirections(t *testing.T) {
	for direction, distance := range map[string]int32{"7": -205, "8": 0, "9": 205} {
		sc := at(t, 0, 550).play(direction, "")
		var peak fixed.Num
		sc.until(func() bool { peak = max(peak, sc.a.Pos.Y); return sc.a.Action == sim.Land })
		sc.saw(sim.EventJump, 5)
		sc.saw(sim.EventLand, 45)
		is(t, direction+": height", peak, fixed.Int(210))
		is(t, direction+": distance", sc.a.Pos.X, fixed.Int(distance))
	}
}

func TestDashes(t *testing.T) {
	for inputs, want := range map[string]string{
		"656": "dash", "454": "back-dash", "6*12 5*12 6": "dash",
		"6 5*13 6": "walk", "6*13 5 6": "walk", "654": "walk-back",
	} {
		sc := apart(t, 600).play(inputs, "")
		is(t, inputs, sc.doing(sc.a), want)
	}
	sc := at(t, 0, 500).play("656", "")
	is(t, "end of the dash", sc.until(func() bool { return sc.a.Action == sim.Idle }), 3+16)
	is(t, "distance", sc.a.Pos.X, fixed.Int(1+8*10+8+6+4+2))
}

func TestOppositeDirectionsAreNeutral(t *testing.T) {
	held, neutral := apart(t, 300), apart(t, 300).wait(10)
	for range 10 {
		held.step(sim.Directions, sim.Left|sim.Right)
	}
	if !held.Equal(neutral.State) {
		t.Errorf("differs from holding nothing: %v", sim.Diff(held.State, neutral.State))
	}
}

func TestWalkingPushesAndTheWallHolds(t *testing.T) {
	sc := at(t, 400, 500).play("6*200", "")
	is(t, "the cornered fighter", sc.b.Pos.X, fixed.Int(wall))
	is(t, "the pusher", sc.a.Pos.X, fixed.Int(wall-pushbox))
}

func TestNoSpeedDashesThroughAFighter(t *testing.T) {
	sc := apart(t, 100)
	sc.rules.Characters[0].Dash.Speed = fixed.Int(300)
	sc.play("656", "656").wait(10)
	is(t, "the gap", sc.b.Pos.X-sc.a.Pos.X, fixed.Int(pushbox))
}

func TestFightersTurnAfterAJumpOver(t *testing.T) {
	sc := apart(t, 100).play("9", "").wait(35)
	is(t, "the jumper's facing in the air", sc.a.Facing, 1)
	is(t, "the other's facing", sc.b.Facing, 1)
	sc.wait(15)
	is(t, "the jumper's facing after landing", sc.a.Facing, -1)
}

func TestNobodyJumpsBehindACorneredFighter(t *testing.T) {
	sc := at(t, wall-pushbox, wall).play("9", "").wait(60)
	is(t, "the cornered fighter", sc.b.Pos.X, fixed.Int(wall))
	is(t, "the jumper", sc.a.Pos.X, fixed.Int(wall-pushbox))

	sc = at(t, -wall, pushbox-wall).play("", "9").wait(60)
	is(t, "the cornered fighter, in the other slot", sc.a.Pos.X, fixed.Int(-wall))
	is(t, "the jumper, in the other slot", sc.b.Pos.X, fixed.Int(pushbox-wall))
}

func TestPlatformsArePassedFromBelowAndWalkedOff(t *testing.T) {
	sc := at(t, 0, 500)
	sc.rules.Stages[0].Platforms = []sim.Platform{{Left: fixed.Int(-50), Right: fixed.Int(50), Top: fixed.Int(120)}}
	sc.play("8", "").wait(60)
	is(t, "height after the jump", sc.a.Pos.Y, fixed.Int(120))
	sc.play("6*16", "")
	is(t, "past the edge", sc.doing(sc.a), "jump")
	is(t, "height after the fall", sc.wait(30).a.Pos.Y, 0)
}
