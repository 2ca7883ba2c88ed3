package sim_test

import (
	"fmt"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// yard is the index of the rule tests' arena. It has a platform 200 above its
// middle, and a thin wall 300 high at 800 to either side.
const yard = 1

func xy(x, y int32) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

// inYard is a scene in the arena, with no pickups. Players are given by team.
// A third and a fourth stand out of the way, behind the walls.
func inYard(t testing.TB, ax, bx int32, teams ...uint8) *scene {
	t.Helper()
	players := make([]sim.Player, max(len(teams), 2))
	for slot, team := range teams {
		players[slot].Team = team
	}
	sc := staged(t, sim.ModeArena.Setup(yard, players...), ax, bx)
	sc.Arena.NextPickup = 60000
	return sc
}

func TestTiltSetsTheRunningSpeed(t *testing.T) {
	for tilt := 1; tilt <= sim.FullTilt; tilt++ {
		sc := inYard(t, 0, 700)
		for range 20 {
			sc.step(sim.Stick(-tilt, 0), 0)
		}
		is(t, "speed", sc.a.Vel.X, fixed.Int(-4).Scale(int64(170*tilt), 400))
		is(t, "facing, with nobody near", sc.a.Facing, -1)
	}
	sc := inYard(t, 0, 100).play("4*20", "")
	is(t, "with an opponent near", sc.doing(sc.a), "walk-back")
}

func TestThereIsOneSecondJump(t *testing.T) {
	sc := inYard(t, -400, 700).play("8 5*19 8 5*9 8 5*80 8 5*9 8", "")
	sc.saw(sim.EventJump, 5, 21, 116, 122)
	inYard(t, -400, 700).play("8*40", "").saw(sim.EventJump, 5)
}

func TestAnEarlySecondJumpWaitsFiveFrames(t *testing.T) {
	// The kick runs from frame 7 to 31.
	inYard(t, -400, 700).play("8 5*5 5H 5*20 8 5*9", "").saw(sim.EventJump, 5, 32)
	inYard(t, -400, 700).play("8 5*5 5H 5*19 8 5*9", "").saw(sim.EventJump, 5)

	sc := inYard(t, -400, 700).play("8 5*9", "")
	sc.a.Hitstop = 12
	sc.play("8 5*20", "").saw(sim.EventJump, 5, 23)

	sc = inYard(t, -400, 700)
	sc.rules.Tuning.Buffer = 20
	sc.play("8*40", "").saw(sim.EventJump, 5) // the press that began the jump is spent
}

func TestAMotionThatEndsBackwardDoesNotTurnAFighter(t *testing.T) {
	for inputs, want := range map[string]string{
		"214H": "beam", "2*3 1*3 4*6 4H 4*20": "beam", "63214 4*4 4L": "crusher", "624 4*4 4L": "crusher", "4S 4*9": "beam",
	} {
		sc := inYard(t, -400, 700).play(inputs, "")
		is(t, inputs, sc.doing(sc.a), want)
		is(t, inputs+": the facing", sc.a.Facing, 1)
		is(t, inputs+": the facing afterwards", sc.wait(70).a.Facing, 1)
	}
	is(t, "the facing when back is held on", inYard(t, -400, 700).play("214*13", "").a.Facing, -1)
	is(t, "the facing after a plain turn", inYard(t, -400, 700).play("4*2", "").a.Facing, -1)
}

func TestGround(t *testing.T) {
	type ground struct {
		height fixed.Num
		solid  bool
	}
	stage := &sparRules(t).Stages[yard]
	for from, want := range map[fixed.Vec]ground{
		xy(0, 199): {0, true}, xy(100, 200): {fixed.Int(200), false}, xy(101, 200): {0, true},
		xy(771, 500): {fixed.Int(300), true}, xy(770, 500): {0, true},
	} {
		height, solid := stage.Ground(from)
		is(t, fmt.Sprint("below ", from), ground{height, solid}, want)
	}
}

func TestDroppingThroughAPlatform(t *testing.T) {
	sc := inYard(t, 0, 700).play("8 5*60 2*20", "")
	is(t, "height while crouching on it", sc.a.Pos.Y, fixed.Int(200))
	is(t, "height after down, down", sc.play("5*20 252 5*30", "").a.Pos.Y, 0)

	sc.a.Place(xy(805, 300))
	is(t, "height after the same on a wall", sc.play("5*20 252 5*30", "").a.Pos.Y, fixed.Int(300))
}

func TestWallsStopFightersAtAnySpeed(t *testing.T) {
	sc := inYard(t, 600, -600)
	sc.rules.Characters[0].Dash.Speed = fixed.Int(900)
	is(t, "after a dash", sc.play("6*3 5*20 656 5*20", "").a.Pos.X, fixed.Int(770))

	sc = inYard(t, 700, 770)
	sc.move("cross").Hits[0].Impact.Launch = xy(900, 2)
	is(t, "after a launch", sc.play("5H 5*60", "").b.Pos.X, fixed.Int(770))
	is(t, "after a throw", inYard(t, 720, 770).play("5T 5*90", "").b.Pos.X, fixed.Int(770))
}

func TestAKOScoresAndItsVictimReturnsFarAwayAndGuarded(t *testing.T) {
	sc := inYard(t, 200, 290)
	sc.b.Health = 1
	sc.play("5L", "").until(func() bool { return sc.b.Action == sim.KnockedOut })
	is(t, "score", [2]int{sc.Score(0), sc.Score(1)}, [2]int{1, 0})
	down := int(sc.Frame)
	is(t, "frames down", sc.until(func() bool { return sc.b.Health > 0 })-down, 89)
	is(t, "place", sc.b.Pos, xy(-1100, 0))

	sc.a.Place(xy(-1020, 0))
	sc.play("5*3 5L 5*20", "").health(1000, 1000)
	sc.play("5*70 5L 5*20", "").health(1000, 970)
}

func TestTeamMatesCannotHurtEachOtherAndShareAScore(t *testing.T) {
	sc := inYard(t, 0, 70, 1, 1, 2, 2)
	sc.play("5L 5*30 5T 5*40 5S 5*60", "").health(1000, 1000)
	sc.a.Marks, sc.b.Marks = 2, 3
	sc.until(func() bool { return sc.Phase == sim.Over })
	is(t, "winners", sc.Winners, 0b0011)

	_, err := sim.NewState(sc.rules, sim.ModeArena.Setup(yard, sim.Player{Team: 1}, sim.Player{Team: 1}))
	is(t, "one team alone is refused", err != nil, true)
}

func TestTwoWhoFinishSomeoneTogetherBothScore(t *testing.T) {
	sc := inYard(t, -380, -300, 0, 0, 0)
	sc.Fighters[2].Place(xy(-220, 0))
	sc.b.Health = 60
	sc.wait(2).others = sim.Light
	sc.play("5L 5*5", "")
	is(t, "marks", [2]uint8{sc.a.Marks, sc.Fighters[2].Marks}, [2]uint8{1, 1})
}

func TestTeamMatesWhoFinishSomeoneTogetherScoreOneKO(t *testing.T) {
	sc := inYard(t, -380, -300, 1, 2, 1, 1)
	sc.Fighters[2].Place(xy(-220, 0))
	sc.b.Health, sc.RoundsToWin = 60, 2
	sc.wait(2).others = sim.Light
	sc.play("5L 5*5", "")
	is(t, "marks", [2]uint8{sc.a.Marks, sc.Fighters[2].Marks}, [2]uint8{1, 1})
	is(t, "scores", [4]int{sc.Score(0), sc.Score(1), sc.Score(2), sc.Score(3)}, [4]int{1, 0, 1, 1})
	is(t, "the phase", sc.Phase, sim.Fight)
}

// fell lays a fighter down, to respawn in so many frames.
func (sc *scene) fell(slot int, x int32, frames uint16) {
	f := &sc.Fighters[slot]
	f.Place(xy(x, 0))
	f.Health, f.Action, f.Frame, f.Facing = 0, sim.KnockedOut, sc.rules.Arena.Respawn-frames, 1
}

func TestTwoWhoRespawnTakeTwoSpawns(t *testing.T) {
	for name, c := range map[string]struct {
		team  uint8
		x     int32 // where the second lies; the first is at -500
		later uint16
		meter int16
		want  [2]int32
	}{
		"opponents, the nearer first":    {x: -400, want: [2]int32{-1100, 150}},
		"or the other":                   {x: -600, want: [2]int32{150, -1100}},
		"team-mates":                     {team: 1, x: -400, want: [2]int32{-1100, -150}},
		"a team-mate a moment later":     {team: 1, x: -600, later: 3, want: [2]int32{-1100, -150}},
		"from one spot":                  {team: 1, x: -500, meter: 1, want: [2]int32{-150, -1100}},
		"twins whom nothing tells apart": {team: 1, x: -500, want: [2]int32{-1100, -1100}},
	} {
		sc := inYard(t, 0, 0, c.team, c.team, 2)
		sc.Fighters[2].Place(xy(1150, 0))
		sc.fell(0, -500, 1)
		sc.fell(1, c.x, 1+c.later)
		sc.b.Meter = c.meter
		sc.until(func() bool { return sc.b.Health > 0 })
		is(t, name, [2]int32{sc.a.Pos.X.Int(), sc.b.Pos.X.Int()}, c.want)
	}
}

func TestAStageThatListsASpawnTwiceIsRefused(t *testing.T) {
	rules := sparRules(t)
	rules.Stages[yard].Spawns[3] = rules.Stages[yard].Spawns[0]
	is(t, "the fault", fmt.Sprint(rules.Validate()), `stage "yard": two spawns are in the same place`)
}

func TestALevelScoreAtTheBellIsSuddenDeath(t *testing.T) {
	start := func() *scene {
		sc := inYard(t, 200, 290)
		sc.Timer = 1
		sc.wait(1).saw(sim.EventSuddenDeath, 1)
		sc.health(1, 1)
		return sc
	}
	start().play("", "5L 5*5").ended(sim.KO, 0, 1)
	start().play("5L", "5L 5*5").ended(sim.Undecided, 1, 1)

	sc := start()
	sc.wait(30*sim.FrameRate+200).ended(sim.TimeOutDraw, 0, 0)
	is(t, "winners of a draw", sc.Winners, 0)

	sc = inYard(t, 200, 290)
	sc.Timer, sc.a.Marks = 1, 1
	sc.wait(1).ended(sim.TimeOut, 1, 0)
}

func TestTheRestPlayOnWhenOneLeavesEvenInMidThrow(t *testing.T) {
	sc := inYard(t, 200, 270, 0, 0, 0).play("5T 5*8", "")
	for range 300 {
		sc.step(sim.Gone, 0)
	}
	is(t, "the match", sc.Phase.String()+" "+sc.doing(sc.a)+" "+sc.doing(sc.b), "fight knocked-out idle")
	sc.others = sim.Gone
	sc.step(sim.Gone, 0)
	is(t, "the winner once a second has left", sc.Winners, 0b010)
}

func TestPickupsFollowTheSeedAndAlternateSides(t *testing.T) {
	drops := func(seed uint32) (items string, sides [3]int) {
		sc := inYard(t, -500, 500)
		sc.Random, sc.Arena.NextPickup, sc.rules.Arena.PickupLife = fixed.Rand(seed), 0, 100
		for _, event := range sc.wait(9000).events {
			if event.Kind == sim.EventDrop {
				items += event.Item.String()
				sides[event.Pos.X.Sign()+1]++
			}
		}
		return items, sides
	}
	first, sides := drops(1)
	again, _ := drops(1)
	other, _ := drops(2)
	is(t, "the same from the same seed", first == again, true)
	is(t, "the same from another", first == other, false)
	is(t, "some on each side and in the middle", min(sides[0], sides[1], sides[2]) > 5, true)
}

func TestEveryoneWhoTouchesAPickupAtOnceGetsIt(t *testing.T) {
	sc := inYard(t, 350, 450)
	sc.a.Health, sc.b.Health = 100, 900
	sc.Pools[sim.World][0], sc.Live[sim.World] = sim.Entity{Pos: xy(400, 0), Item: sim.Medkit, Hits: 1}, 1
	sc.wait(2).health(450, 1000)
	is(t, "pickups left", len(sc.Entities(sim.World)), 0)
}

func TestAWallPushesAnAttackerBackAsACornerDoes(t *testing.T) {
	corner, yard := at(t, wall-70, wall).play("5L", "1*60"), inYard(t, 700, 770).play("5L", "1*60")
	is(t, "pushed back in the corner", corner.a.Pos.X < fixed.Int(wall-70), true)
	is(t, "the gap", yard.b.Pos.X-yard.a.Pos.X, corner.b.Pos.X-corner.a.Pos.X)
}

func TestNobodyIsStruckOrThrownThroughAWall(t *testing.T) {
	for _, attack := range []string{"5H 5*60", "5T 5*60"} {
		walled, open := inYard(t, 770, 840), inYard(t, 370, 440)
		walled.play(attack, "").health(1000, 1000)
		is(t, attack+" hurts in the open", open.play(attack, "").b.Health < 1000, true)
	}
}

func TestAttackingEndsTheGuardOfARespawn(t *testing.T) {
	sc := inYard(t, 200, 290)
	sc.Arena.Gear[0].Guard = 90
	sc.play("5L 5*20", "5L").health(964, 964)
}

func TestNobodyHealsInSuddenDeath(t *testing.T) {
	sc := inYard(t, -400, 400)
	sc.Timer = 1
	sc.wait(1)
	sc.Pools[sim.World][0], sc.Live[sim.World] = sim.Entity{Pos: xy(400, 0), Item: sim.Medkit, Hits: 1}, 1
	sc.Arena.NextPickup, sc.rules.Arena.PickupEvery, sc.rules.Arena.PickupLife = 0, 2, 1
	sc.wait(200).health(1, 1)
	is(t, "other things drop", len(sc.frames(sim.EventDrop)) > 50, true)
	for _, event := range sc.events {
		is(t, "a medkit in play", event.Item == sim.Medkit, false)
	}
}

func TestATrailThatWouldBackstepIntoAWallIsInvalid(t *testing.T) {
	for _, x := range []int16{805, -32768} {
		sc := inYard(t, 0, 300)
		sc.a.TrailX[7] = x
		is(t, "refused", sc.Validate(sc.rules) != nil, true)
	}
}
