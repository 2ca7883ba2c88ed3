package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func (sc *scene) arm(slot int, item sim.Item) *scene {
	gear := &sc.Arena.Gear[slot]
	gear.Weapon, gear.WeaponState, gear.Ammo = item, sim.Ready, sc.rules.Arena.Weapon(item).Ammo
	return sc
}

// lay puts a weapon's shot, armed and at rest, in a slot's pool.
func (sc *scene) lay(slot int, item sim.Item, pos fixed.Vec) *sim.Entity {
	sc.Fighters[slot].Fired++
	e := &sc.Pools[slot][sc.Live[slot]]
	*e = sim.Entity{Pos: pos, Item: item, Facing: 1, Hits: 1, Serial: sc.Fighters[slot].Fired, Age: sc.rules.Arena.Weapon(item).Shot.Arm}
	sc.Live[slot]++
	return e
}

func TestAWeaponsStateMachine(t *testing.T) {
	sc := inYard(t, -400, -700).arm(0, sim.Railgun)
	sc.Arena.Gear[0].Ammo = 2
	var story []string
	last, since := sim.Ready, 0
	for _, in := range script("5 8S*10 5*60 5S 5*60", 1) {
		if sc.step(in, 0); sc.Arena.Gear[0].WeaponState != last {
			story = append(story, fmt.Sprint(last, " ", int(sc.Frame)-since))
			last, since = sc.Arena.Gear[0].WeaponState, int(sc.Frame)
		}
	}
	is(t, "its states", strings.Join(story, ", "), "ready 2, aiming 10, firing 1, reloading 50, ready 9, aiming 1, firing 1, reloading 50")
	is(t, "its last state", last, sim.Unarmed)
	sc.saw(sim.EventJump) // up aimed, and did not jump
	sc.saw(sim.EventFire) // nor did Special throw a fireball
}

func TestTheRailgunStopsAtTheFirstFighterOrWall(t *testing.T) {
	sc := inYard(t, -700, 700, 0, 0, 0).arm(0, sim.Railgun)
	sc.Fighters[2].Place(xy(300, 0))
	sc.play("6S 5", "1*2").saw(sim.EventHit, 2)
	is(t, "health, nearer and farther", [2]int16{sc.Fighters[2].Health, sc.b.Health}, [2]int16{680, 1000})

	sc = inYard(t, 0, 1000).arm(0, sim.Railgun).play("6S 5", "")
	sc.health(1000, 1000)
	is(t, "where it ended", (sc.events[len(sc.events)-1].End.X + fixed.One/2).Int(), 800)

	sc = inYard(t, -200, 0).arm(0, sim.Railgun)
	sc.b.Place(xy(0, 200))
	sc.play("9S 5", "").health(1000, 680)
}

func TestPelletsNeverTunnel(t *testing.T) {
	for _, speed := range []int32{3, 40, 333, 1000} {
		sc := inYard(t, -500, -400)
		sc.rules.Arena.Weapon(sim.Scatter).Bounces = 200
		sc.lay(0, sim.Scatter, xy(700, 250)).Vel = xy(speed, 0)
		sc.lay(0, sim.Scatter, xy(0, 260)).Vel = xy(0, -speed)
		sc.lay(0, sim.Scatter, xy(0, 100)).Vel = xy(0, speed)
		sc.lay(0, sim.Scatter, xy(-600, 100)).Vel = xy(speed, 0)
		for range 80 {
			if e := sc.wait(1).Entities(0); e[0].Pos.X.Abs() > fixed.Int(800) || e[1].Pos.Y < fixed.Int(200) || e[2].Pos.Y > fixed.Int(184) {
				t.Fatalf("speed %d, frame %d: %+v", speed, sc.Frame, e)
			}
		}
		is(t, "ricochets", len(sc.frames(sim.EventRicochet)) > 0, speed > 4)
		sc.health(1000, 988)
		is(t, "a grazed fighter", sc.doing(sc.b), "idle")
	}
}

func TestPelletsCancelEnemyShots(t *testing.T) {
	sc := inYard(t, 100, 700).arm(0, sim.Scatter).play("5*14 6S", "5S").wait(60)
	is(t, "clashes", len(sc.frames(sim.EventClash)) >= 2, true)
	is(t, "the shooter's health", sc.a.Health, 1000)
}

// Past a few dozen shots clashes are found through a grid, to the same effect.
func TestASwarmClashesAsPairsDo(t *testing.T) {
	for _, pairs := range []int32{10, 100} {
		sc := inYard(t, -1100, 1100)
		for i := range pairs {
			sc.lay(0, sim.Scatter, xy(i%10*100-500, 400+i/10*50)).Vel = xy(30, 0)
			sc.lay(1, sim.Scatter, xy(i%10*100-460, 400+i/10*50+i%2*13)).Vel = xy(-30, 0)
		}
		is(t, "survivors", sc.wait(1).Live, [sim.World + 1]uint8{uint8(pairs / 2), uint8(pairs / 2)})
	}
}

func TestAMissileGoesForTheNearestTarget(t *testing.T) {
	sc := inYard(t, -1100, 600, 0, 0, 0)
	sc.Fighters[2].Place(xy(-600, 0))
	sc.lay(0, sim.Missiles, xy(-250, 500)).Vel = xy(10, 0)
	sc.lay(0, sim.Missiles, xy(0, 900))
	sc.wait(3)
	is(t, "the sideways speed of one that is midway between two", sc.Entities(0)[1].Vel.X, 0)
	sc.wait(140)
	is(t, "the nearer one's health", sc.Fighters[2].Health < 1000, true)
}

func TestABlastIsACircleThatWallsStop(t *testing.T) {
	hurt := sparRules(t).Characters[0].Bodies[sim.Standing].Hurtbox.Max
	for name, c := range map[string]struct {
		from   fixed.Vec // the corner of the hurtbox of a fighter at 700
		health int16
	}{
		"straight above, just in reach": {xy(0, 170), 730},
		"and just out":                  {xy(0, 171), 1000},
		"in the circle's square only":   {xy(-60-121, 121), 1000},
		"in the circle":                 {xy(-60-120, 120), 730},
		"behind the wall":               {xy(100, -50), 1000},
	} {
		sc := inYard(t, -500, 700)
		sc.rules.Arena.Weapon(sim.Grenades).Shot.Gravity = 0
		sc.lay(0, sim.Grenades, xy(700, 0).Add(hurt).Add(c.from)).Age = 74
		sc.wait(1).saw(sim.EventBlast, 1)
		is(t, name, sc.b.Health, c.health)
	}
}

func TestAMineSticksArmsAndSetsOffItsNeighbour(t *testing.T) {
	sc := inYard(t, 150, 700).arm(0, sim.Mines).play("6S 5*30 6S", "").wait(100)
	is(t, "mines at rest", len(sc.Entities(0)), 2)
	is(t, "their owner walks over them", sc.play("6*40 5*5 4*40", "").a.Health, 1000)
	sc.events = nil
	sc.play("", "6*60")
	blasts := sc.frames(sim.EventBlast)
	is(t, "blasts", len(blasts), 2)
	is(t, "hurt", sc.b.Health <= 700, true)

	sc = inYard(t, -500, 700)
	sc.lay(0, sim.Grenades, xy(0, 500)).Age = 74
	sc.lay(0, sim.Mines, xy(150, 500)).Bounces = 1
	sc.lay(1, sim.Mines, xy(300, 500)).Bounces = 1
	sc.wait(5).saw(sim.EventBlast, 1, 2, 3)
}

func TestAShieldSendsShotsAndRaysBack(t *testing.T) {
	sc := inYard(t, 150, 600)
	sc.Arena.Gear[1].Shield = 300
	sc.play("5S", "").wait(120).health(940, 1000)

	sc = inYard(t, 150, 600).arm(0, sim.Railgun)
	sc.Arena.Gear[1].Shield = 300
	sc.a.Health = 100
	sc.play("6S 5", "").health(0, 1000)
	is(t, "whose KO it is", sc.b.Marks, 1)
}

func TestAHandleOutlivesMovesButNotItsEntity(t *testing.T) {
	sc := inYard(t, -500, 700)
	sc.lay(0, sim.Scatter, xy(0, 500)).Age = 89
	sc.lay(0, sim.Scatter, xy(50, 500))
	old, young := sc.Handle(0, 0), sc.Handle(0, 1)
	sc.wait(1)
	is(t, "the one that ran out", sc.Find(old), nil)
	is(t, "the one that took its place", sc.Find(young), &sc.Pools[0][0])
	is(t, "the zero handle", sc.Find(sim.Handle{}), nil)
}

func TestTheStickThatAimedDoesNotJumpDashOrDrop(t *testing.T) {
	armed := func() *scene { return inYard(t, 0, 700).arm(0, sim.Railgun) }
	armed().play("8S*10 8*10 5*20", "").saw(sim.EventJump)
	armed().play("8S*10 8*30", "").saw(sim.EventJump, 29) // held on, it is meant
	armed().play("6*3 6S*3 6*10", "").saw(sim.EventDash)

	sc := armed()
	sc.a.Place(xy(0, 200))
	is(t, "height after firing down", sc.play("2*3 2S*3 2*30", "").a.Pos.Y, fixed.Int(200))
}

func TestSpecialHeldAsAWeaponRunsOutIsNoSpecialMove(t *testing.T) {
	sc := inYard(t, 0, 700).arm(0, sim.Railgun)
	sc.Arena.Gear[0].Ammo = 1
	sc.play("5S 5*5 5S*100", "").saw(sim.EventFire)
	is(t, "fireballs from a new press", len(sc.play("5 5S*30", "").frames(sim.EventFire)), 1)
}

func TestAnEarlyTapOfAWeaponWaitsFiveFrames(t *testing.T) {
	armed := func() *scene { return inYard(t, 0, 700).arm(0, sim.Railgun) }
	// A jab lasts 13 frames, so the aim can start on the 14th.
	armed().play("5L 5*8 5S 5*20", "").saw(sim.EventShoot, 15)
	armed().play("5L 5*7 5S 5*20", "").saw(sim.EventShoot)
	// After a shot on frame 2, the next aim can start on frame 54.
	armed().play("5S 5*48 5S 5*20", "").saw(sim.EventShoot, 2, 55)
	armed().play("5S 5*47 5S 5*20", "").saw(sim.EventShoot, 2)

	sc := armed()
	sc.Freeze = 30
	sc.play("5S 5*40", "").saw(sim.EventShoot, 32)

	sc = armed()
	sc.rules.Arena.Weapon(sim.Railgun).Reload = 1
	sc.play("5S 5*20", "").saw(sim.EventShoot, 2) // one tap is one shot, however quick the reload
}
