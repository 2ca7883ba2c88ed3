package sim_test

import (
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func (sc *scene) ended(ending sim.Ending, a, b uint8) {
	sc.t.Helper()
	is(sc.t, "the ending", sc.Ending, ending)
	is(sc.t, "the marks", [2]uint8{sc.a.Marks, sc.b.Marks}, [2]uint8{a, b})
}

func TestNobodyMovesBeforeTheRoundBegins(t *testing.T) {
	sc := apart(t, 300)
	sc.Phase, sc.PhaseFrame = sim.Intro, 0
	sc.play("6*30 5L 9*30", "")
	is(t, "position", sc.a.Pos, fixed.Vec{X: fixed.Int(-150)})
	sc.saw(sim.EventSwing)
}

func TestBestOfThree(t *testing.T) {
	sc := apart(t, 100)
	sc.b.Health = 1
	sc.play("5L", "").wait(3).ended(sim.KO, 1, 0)
	meter := sc.a.Meter
	sc.wait(int(sc.rules.Tuning.Outro) - 1)
	is(t, "the end of the round", sc.doing(sc.a)+" "+sc.doing(sc.b), "victory knocked-out")

	sc.wait(1).health(1000, 1000)
	is(t, "round", sc.Round, 2)
	is(t, "meter carried over", sc.a.Meter, meter)
	is(t, "position", sc.b.Pos.X, fixed.Int(150))

	sc.until(func() bool { return sc.Phase == sim.Fight })
	sc.b.Health = 1
	sc.play("5S", "").until(func() bool { return sc.Phase == sim.Over })
	sc.ended(sim.KO, 2, 0)
	is(t, "winners", sc.Winners, 1)
}

func TestADoubleKOMarksBothAndCanDrawTheMatch(t *testing.T) {
	for _, c := range []struct {
		marks   uint8
		winners sim.Slots
	}{{0, 2}, {1, 0}} {
		sc := apart(t, 100)
		sc.a.Health, sc.b.Health, sc.a.Marks, sc.b.Marks = 1, 1, c.marks, 1
		sc.play("5L", "5L").until(func() bool { return sc.Phase == sim.Over })
		sc.ended(sim.DoubleKO, c.marks+1, 2)
		is(t, "winners", sc.Winners, c.winners)
	}
}

func TestTimeOutGoesToTheLargerShareOfHealth(t *testing.T) {
	sc := apart(t, 300)
	sc.Timer, sc.a.Health = 10, 999
	sc.wait(9).ended(sim.Undecided, 0, 0)
	sc.wait(1).ended(sim.TimeOut, 0, 1)

	sc = apart(t, 300)
	sc.rules.Characters = append(sc.rules.Characters, sc.rules.Characters[0])
	sc.rules.Characters[1].Health = 2000
	sc.Timer, sc.a.Health, sc.b.Character, sc.b.Health = 1, 500, 1, 1000
	sc.wait(1).ended(sim.TimeOutDraw, 1, 1)
}

func TestAKOOnTheLastFrameIsAKO(t *testing.T) {
	sc := apart(t, 100)
	sc.Timer, sc.a.Health, sc.b.Health = 4, 1, 30
	sc.play("5L", "").wait(3).ended(sim.KO, 1, 0)
}

func TestNothingLandsAfterTimeIsUp(t *testing.T) {
	for _, late := range []string{"5S", "5*12 5H", "5T"} {
		sc := apart(t, 90)
		if late == "5S" {
			sc = apart(t, 400)
		}
		sc.Timer, sc.a.Health, sc.b.Health = 20, 1, 2
		sc.play(late, "").wait(100).ended(sim.TimeOut, 0, 1)
		sc.health(1, 2)
	}
}

func TestLeavingForfeitsUnlessTheMatchIsDecided(t *testing.T) {
	sc := apart(t, 300)
	sc.step(sim.Gone, 0)
	is(t, "phase", sc.Phase, sim.Over)
	is(t, "ending", sc.Ending, sim.Forfeit)
	is(t, "winners", sc.Winners, 2)

	sc = apart(t, 100)
	sc.a.Marks, sc.b.Health = 1, 1
	sc.play("5L", "").wait(10)
	for sc.Phase != sim.Over {
		sc.step(sim.Gone, 0)
	}
	is(t, "winners when the winner leaves early", sc.Winners, 1)
}
