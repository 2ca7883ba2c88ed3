package sim_test

import (
	"fmt"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func (sc *scene) move(id string) *sim.Move {
	for i := range sc.rules.Characters[0].Moves {
		if move := &sc.rules.Characters[0].Moves[i]; move.ID == id {
			return move
		}
	}
	sc.t.Fatalf("no move %q", id)
	return nil
}

func TestAFireballFliesHitsAndChips(t *testing.T) {
	sc := apart(t, 600).play("5S", "").wait(20)
	is(t, "its position", sc.Entities(0)[0].Pos, fixed.Vec{X: fixed.Int(-300 + 70 + 9*8), Y: fixed.Int(100)})
	sc.wait(60).health(1000, 940)
	is(t, "shots left", len(sc.Entities(0)), 0)

	apart(t, 600).play("5S", "1*90").health(1000, 990)
}

func TestChipDamageNeverKnocksOut(t *testing.T) {
	sc := apart(t, 300)
	sc.b.Health = 5
	sc.play("5S", "1*60").health(1000, 1)
}

func TestOneFireballAtATime(t *testing.T) {
	at(t, -wall, wall).play("5S 5*50 5S", "").wait(20).saw(sim.EventFire, 12)
}

func TestFireballsClash(t *testing.T) {
	sc := apart(t, 500).play("5S", "5S").wait(80)
	sc.saw(sim.EventClash, 32, 32)
	sc.health(1000, 1000)
}

func TestNoShotIsTooFastToHitOrToClash(t *testing.T) {
	for _, speed := range []int32{7, 61, 250, 1000} {
		for _, distance := range []int32{60, 222, 1100} {
			name := fmt.Sprintf("speed %d from %d", speed, distance)
			sc := apart(t, distance)
			sc.move("needle").Fires[0].Vel.X = fixed.Int(speed)
			is(t, name+": health", sc.play("3S", "").wait(170).b.Health, 990)

			if distance > 140 {
				sc = apart(t, distance)
				sc.move("needle").Fires[0].Vel.X = fixed.Int(speed)
				is(t, name+": clashes", len(sc.play("3S", "3S").wait(170).frames(sim.EventClash)), 2)
			}
		}
	}
}

func TestNoFighterIsTooFastToBeHit(t *testing.T) {
	sc := apart(t, 1000)
	sc.rules.Characters[0].Dash.Speed = fixed.Int(400)
	sc.play("3S", "5*20 656").wait(5).health(1000, 990)
}

func TestABeamArrivesAtOnceAndStopsAtItsTarget(t *testing.T) {
	sc := at(t, -wall, 500).play("4S", "").wait(14)
	sc.saw(sim.EventHit, 15)
	hurt := sc.rules.Characters[0].Bodies[sim.Standing].Hurtbox.Max.X
	is(t, "its end", (sc.events[len(sc.events)-1].Pos.X + fixed.One/2).Int(), (fixed.Int(500) - hurt).Int())

	sc = at(t, -wall, 500).play("4S", "8").wait(14)
	sc.saw(sim.EventHit)
	is(t, "its end after a miss", sc.events[len(sc.events)-1].End.X, sc.rules.Stages[0].HalfWidth)
}

func TestATrapArmsWaitsAndIsFragile(t *testing.T) {
	at(t, 0, 150).play("2S", "").wait(60).saw(sim.EventHit, 40)
	at(t, 0, 500).play("2S", "").wait(250).saw(sim.EventFizzle, 209)
	apart(t, 80).play("2S", "5*12 5L").wait(10).saw(sim.EventFizzle, 16)
}

func TestAFullPoolFiresNothingAndCostsTheOtherPlayerNothing(t *testing.T) {
	sc := at(t, -wall, wall).play("2S", "").wait(25)
	for i := range sim.PoolSize {
		sc.Pools[0][i] = sc.Pools[0][0]
	}
	sc.Live[0] = sim.PoolSize
	sc.play("5S", "5S").wait(15)
	is(t, "live entities", sc.Live, [sim.World + 1]uint8{sim.PoolSize, 1})
}
