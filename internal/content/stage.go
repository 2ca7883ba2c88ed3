package content

import (
	"slices"

	"github.com/backstep-game/backstep/internal/look"
	"github.com/backstep-game/backstep/internal/tomlfile"
	"github.com/backstep-game/backstep/sim"
	"github.com/backstep-game/backstep/sim/fixed"
)

const maxPlatforms = 16

var stageKeys = []string{"format", "stage", "name", "width", "spawns", "platforms", "look"}

func compileStage(root tomlfile.Value) *sim.Stage {
	root.Allow(stageKeys...)
	id := root.Get("stage")
	stage := &sim.Stage{ID: readID(id, id.Text())}
	stage.Name = readName(root.Get("name"), stage.ID)
	stage.HalfWidth = units.readOr(root.Get("width"), 1240, 600, 2*maxReach) / 2
	stage.Look = readLook[look.Stage](root.Get("look"))

	edge := int(stage.HalfWidth.Int())
	for _, v := range atMost(maxPlatforms, "platforms", root.Get("platforms").Items()) {
		v.Allow("left", "right", "top")
		platform := sim.Platform{
			Left:  units.read(v.Get("left"), -edge, edge),
			Right: units.read(v.Get("right"), -edge, edge),
			Top:   units.of(v.Get("top").Int(1, 1000)),
		}
		if platform.Left >= platform.Right {
			v.Get("right").Failf("must be more than left, which is %v", platform.Left)
		}
		stage.Platforms = append(stage.Platforms, platform)
	}

	spawns := root.Get("spawns")
	if !spawns.Exists() {
		stage.Spawns = usualSpawns()
		return stage
	}
	for _, v := range atMost(sim.MaxPlayers, "spawns", spawns.Items()) {
		stage.Spawns = append(stage.Spawns, readSpawn(v, stage))
	}
	if len(stage.Spawns) < 2 {
		spawns.Failf("a stage needs at least 2 spawns")
	}
	return stage
}

func usualSpawns() []fixed.Vec { return []fixed.Vec{{X: fixed.Int(-150)}, {X: fixed.Int(150)}} }

func readSpawn(v tomlfile.Value, stage *sim.Stage) fixed.Vec {
	spawn := readPoint(v)
	under := func(p sim.Platform) bool { return p.Top == spawn.Y && p.Left <= spawn.X && spawn.X <= p.Right }
	switch limit := stage.HalfWidth - sim.DefaultTuning().WallGap; {
	case spawn.X == 0:
		v.Failf("x cannot be 0, because a fighter starts facing the middle")
	case spawn.X.Abs() > limit:
		v.Failf("x must be from %v to %v on a stage this wide, not %v", -limit, limit, spawn.X)
	case spawn.Y != 0 && !slices.ContainsFunc(stage.Platforms, under):
		v.Failf("[%v, %v] is neither on the floor (y = 0) nor on a platform", spawn.X, spawn.Y)
	case slices.Contains(stage.Spawns, spawn):
		v.Failf("two fighters cannot both start at [%v, %v]", spawn.X, spawn.Y)
	}
	return spawn
}
