package content

import (
	"strings"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

const (
	maxMoves = 64 // the bits of Cancel.Into
	maxShots = 16

	maxTrials, maxTrialSteps = 8, 8
)

var fighterKeys = []string{"format", "fighter", "name", "health", "arena_damage", "height", "width", "movement", "body", "moves", "shots", "trials", "look"}

func compileFighter(root tomlfile.Value) *sim.Character {
	root.Allow(fighterKeys...)
	id := root.Get("fighter")
	c := &sim.Character{ID: readID(id, id.Text())}
	c.Name = readName(root.Get("name"), c.ID)
	c.Health = int16(root.Get("health").IntOr(1000, 1, 10000))
	c.ArenaDamage = uint8(root.Get("arena_damage").IntOr(0, 25, 250))
	c.Look = readLook[look.Fighter](root.Get("look"))
	readMovement(root.Get("movement"), c)
	readBodies(root, c)

	shots := atMost(maxShots, "shots", root.Get("shots").Entries())
	for _, v := range shots {
		c.Shots = append(c.Shots, readShot(v))
	}
	moves := atMost(maxMoves, "moves", root.Get("moves").Entries())
	if len(moves) == 0 {
		root.Get("moves").Failf("a fighter needs at least one move, such as [moves.jab]")
	}
	for _, v := range moves {
		inputs := readInputs(v.Get("input"))
		c.Moves = append(c.Moves, readMove(v, inputs, c))
		addCommands(c, inputs)
	}
	// A cancel may name a move that comes later in the file.
	for i, v := range moves {
		c.Moves[i].Cancels = readCancels(v.Get("cancel"), i, c.Moves)
	}
	sortCommands(c.Commands)
	c.Trials = readTrials(root.Get("trials"), c)
	return c
}

// backstepInTrial stands for a Backstep among the moves of a trial.
const backstepInTrial = "backstep"

func readTrials(list tomlfile.Value, c *sim.Character) string {
	names := []string{backstepInTrial}
	for i := range c.Moves {
		names = append(names, c.Moves[i].ID)
	}
	var trials []string
	for _, trial := range atMost(maxTrials, "trials", list.Items()) {
		var steps []string
		for _, step := range atMost(maxTrialSteps, "steps in a trial", trial.Items()) {
			steps = append(steps, names[step.Choice(names...)])
		}
		if len(steps) < 2 {
			trial.Failf(`a trial is a list of two or more moves, such as ["jab", "cross"]`)
		}
		trials = append(trials, strings.Join(steps, " "))
	}
	return strings.Join(trials, "\n")
}

func readMovement(v tomlfile.Value, c *sim.Character) {
	v.Allow("walk", "walk_back", "accel", "drag", "gravity", "top_fall", "jump", "dash", "back_dash")
	c.Walk = perSecond.readOr(v.Get("walk"), 240, 1, maxSpeed)
	c.WalkBack = perSecond.readOr(v.Get("walk_back"), 190, 1, maxSpeed)
	c.Accel = perSecondSquare.readOr(v.Get("accel"), 7200, 360, maxAccel)
	c.Drag = perSecondSquare.readOr(v.Get("drag"), 5400, 360, maxAccel)
	c.Gravity = perSecondSquare.readOr(v.Get("gravity"), 4000, 1200, maxAccel)
	c.TopFall = perSecond.readOr(v.Get("top_fall"), 1500, 300, maxSpeed)
	c.Jump = fixed.Vec{X: perSecond.of(300), Y: perSecond.of(1340)}
	if jump := v.Get("jump"); jump.Exists() {
		if c.Jump = readVelocity(jump); c.Jump.X < 0 || c.Jump.Y <= 0 {
			jump.Failf("a jump is [forward, up]: forward cannot be negative, and up must be above 0")
		}
	}
	c.Dash = readDash(v.Get("dash"), 660, 16)
	c.BackDash = readDash(v.Get("back_dash"), 480, 20)
}

func readDash(v tomlfile.Value, speed, frames int) sim.Dash {
	v.Allow("speed", "frames")
	return sim.Dash{
		Speed:  perSecond.readOr(v.Get("speed"), speed, 1, maxSpeed),
		Frames: uint8(v.Get("frames").IntOr(frames, 2, 60)),
	}
}

// proportions gives each stance's boxes as [bottom, top], in percent of the
// fighter's height. The pushboxes are short so that a jump clears them.
var proportions = [...]struct{ push, hurt [2]int64 }{
	sim.Standing:  {push: [2]int64{0, 75}, hurt: [2]int64{0, 100}},
	sim.Crouching: {push: [2]int64{0, 55}, hurt: [2]int64{0, 65}},
	sim.Airborne:  {push: [2]int64{20, 70}, hurt: [2]int64{15, 95}},
}

var stanceNames = []string{sim.Standing.String(), sim.Crouching.String(), sim.Airborne.String()}

func readBodies(root tomlfile.Value, c *sim.Character) {
	height := units.readOr(root.Get("height"), 170, 80, 300)
	half := units.readOr(root.Get("width"), 68, 30, 160) / 2
	box := func(v tomlfile.Value, half fixed.Num, percent [2]int64) fixed.Box {
		if v.Exists() {
			return readBox(v)
		}
		return fixed.Box{
			Min: fixed.Vec{X: -half, Y: height.Scale(percent[0], 100)},
			Max: fixed.Vec{X: half, Y: height.Scale(percent[1], 100)},
		}
	}
	root.Get("body").Allow(stanceNames...)
	for stance, usual := range proportions {
		v := root.Get("body").Get(stanceNames[stance])
		v.Allow("pushbox", "hurtbox")
		c.Bodies[stance] = sim.Body{
			Pushbox: box(v.Get("pushbox"), half-fixed.Int(5), usual.push),
			Hurtbox: box(v.Get("hurtbox"), half, usual.hurt),
		}
	}
}

func readShot(v tomlfile.Value) sim.Shot {
	v.Allow(append([]string{"box", "life", "hits", "limit", "gravity", "arm", "fragile", "look"}, impactKeys...)...)
	forbid(v, "a shot's advantage depends on how far it has flown; give hitstun and blockstun", "on_hit", "on_block")
	shot := sim.Shot{
		ID:      readID(v, v.Key()),
		Look:    readLook[look.Shot](v.Get("look")),
		Box:     readBox(v.Get("box")),
		Gravity: perSecondSquare.readOr(v.Get("gravity"), 0, 0, maxAccel),
		Life:    uint16(v.Get("life").IntOr(180, 1, 3600)),
		Hits:    uint8(v.Get("hits").IntOr(1, 1, 16)),
		Limit:   uint8(v.Get("limit").IntOr(1, 1, 16)),
		Fragile: v.Get("fragile").Bool(),
		Impact:  readImpact(v.Get, sim.WeightMedium),
	}
	shot.Arm = uint16(v.Get("arm").IntOr(0, 0, int(shot.Life)-1))
	return shot
}
