package sim_test

import (
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestCommands(t *testing.T) {
	for inputs, want := range map[string]string{
		"5L": "jab", "1L": "low", "6H": "overhead", "8 5*6 5H": "air_kick",
		"236L": "fireball", "5S": "fireball", "236 5*5 5H": "fireball", "2*40 3*11 6L": "fireball",
		"2 3*12 6L": "jab", "236 5*12 5L": "jab", "26L": "jab", "236 6*11 6L": "jab",
		"623L": "uppercut", "6S": "uppercut", "65236L": "uppercut",
		"6*30 5236L": "fireball", "6*30 523L": "uppercut",
		"214H": "beam", "63214L": "crusher", "624L": "crusher",
		"236236L": "flurry", "5HS": "flurry", "5H 5HS": "flurry", "5S 5S 5HS": "flurry",
		"5H*4 5HS": "cross", "5H 5 5S": "cross",
	} {
		for slot := range 2 {
			sc := apart(t, 800)
			sc.Fighters[slot].Meter = sim.MaxMeter
			scripts := [2]string{}
			scripts[slot] = inputs
			sc.play(scripts[0], scripts[1])
			is(t, inputs, sc.doing(&sc.Fighters[slot]), want)
		}
	}
}

func TestASuperWithoutMeterIsTheNextBestMove(t *testing.T) {
	sc := apart(t, 800).play("236236L", "")
	is(t, "the move", sc.doing(sc.a), "fireball")
	is(t, "meter", sc.a.Meter, 0)
}

func TestAnEarlyPressCountsForFiveFrames(t *testing.T) {
	// A jab lasts 13 frames, so the next move can start on the 14th.
	sc := apart(t, 800).play("5L 5*8 2L 5*4", "")
	is(t, "pressed on frame 10", sc.doing(sc.a), "low")
	sc = apart(t, 800).play("5L 5*7 2L 5*5", "")
	is(t, "pressed on frame 9", sc.doing(sc.a), "idle")
}

func TestHoldingAButtonPressesItOnce(t *testing.T) {
	apart(t, 800).play("5L*60", "").saw(sim.EventSwing, 4)
}

func TestAMotionSurvivesAChangeOfSides(t *testing.T) {
	sc := apart(t, 200).play("23", "")
	sc.b.Place(fixed.Vec{X: fixed.Int(-400)})
	sc.play("3 6L", "")
	is(t, "the move", sc.doing(sc.a), "fireball")
	is(t, "its facing", sc.a.Facing, -1)
}

func TestAMotionSurvivesASupersFlash(t *testing.T) {
	sc := apart(t, 800)
	sc.b.Meter = sim.MaxMeter
	sc.play("62", "5 5HS")
	if sc.Freeze < 20 {
		t.Fatalf("the flash lasts %d frames", sc.Freeze)
	}
	for sc.Freeze > 0 {
		sc.play("5", "")
	}
	sc.play("3L", "")
	is(t, "the move", sc.doing(sc.a), "uppercut")
}

func TestTheQuickestCommandAvoidsADirectionThatAnotherMoveHas(t *testing.T) {
	c := sim.Character{Moves: make([]sim.Move, 3), Commands: []sim.Command{
		{Move: 1, Motion: sim.Motion236, Buttons: sim.Light},
		{Move: 0, Directions: 1 << 2, Buttons: sim.Heavy},
		{Move: 1, Directions: 1<<1 | 1<<2 | 1<<3, Buttons: sim.Heavy},
	}}
	command, direction := c.Quickest(1)
	is(t, "the command", command, &c.Commands[2])
	is(t, "its direction", direction, 3)
	command, _ = c.Quickest(2)
	is(t, "the command of a move that has none", command, nil)
}

func TestStickRoundTrips(t *testing.T) {
	for x := -sim.FullTilt; x <= sim.FullTilt; x++ {
		for y := -sim.FullTilt; y <= sim.FullTilt; y++ {
			in := sim.Stick(x, y)
			gotX, gotY := in.Tilt()
			is(t, "tilt", [2]int{gotX, gotY}, [2]int{x, y})
			is(t, "mirror", in.Mirror(), sim.Stick(-x, y))
			is(t, "clean", in.Clean(), in)
		}
	}
	is(t, "a key", sim.Stick(sim.FullTilt, -sim.FullTilt), sim.Right|sim.Down)
	is(t, "text", (sim.Right | sim.Down | sim.Light | sim.Special).String(), "3LS")
}

func TestTheForwardOfACommandNormalDoesNotBeginAnUppercut(t *testing.T) {
	for inputs, want := range map[string]string{"6L 5*3 236L": "fireball", "6L 5*3 623L": "uppercut"} {
		sc := apart(t, 90).play(inputs+" 5*8", "")
		is(t, inputs, sc.doing(sc.a), want)
	}
}
