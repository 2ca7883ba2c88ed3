package content

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

const (
	maxPlatforms = 16 // and as many walls, and pads
	noFooting    = "[%v, %v] is neither on the floor (y = 0) nor on a platform or a wall, with room to stand"
)

var stageKeys = []string{"format", "stage", "name", "mode", "width", "height", "spawns", "platforms", "walls", "pads", "look"}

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

	if mode := root.Get("mode"); mode.Exists() {
		stage.Mode = sim.Mode(mode.Choice(sim.ModesWith(0).Names()...))
	}
	if stage.Mode.Has(sim.Platforming) {
		readWalls(root, stage)
	} else {
		forbid(root, onlyWith(sim.Platforming), "height", "walls")
	}
	if stage.Mode.Has(sim.Weapons) {
		readPads(root, stage)
	} else {
		forbid(root, onlyWith(sim.Weapons), "pads")
	}

	spawns := root.Get("spawns")
	if !spawns.Exists() && stage.Mode.Info().MaxPlayers == 2 {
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

// onlyWith says which modes have a key that belongs to a feature.
func onlyWith(feature sim.Feature) string {
	return fmt.Sprintf(`only a stage with mode = "%s" has this`, strings.Join(sim.ModesWith(feature).Names(), `" or "`))
}

// readWalls reads the ceiling and the solid blocks.
func readWalls(root tomlfile.Value, stage *sim.Stage) {
	stage.Height = units.readOr(root.Get("height"), 900, 400, maxReach)
	for _, v := range atMost(maxPlatforms, "walls", root.Get("walls").Items()) {
		wall := readBox(v)
		if (wall.Min.X|wall.Min.Y|wall.Max.X|wall.Max.Y)%fixed.One != 0 {
			v.Failf("a wall's edges must be whole numbers")
		}
		stage.Walls = append(stage.Walls, wall)
	}
}

func readPads(root tomlfile.Value, stage *sim.Stage) {
	for _, v := range atMost(maxPlatforms, "pads", root.Get("pads").Items()) {
		pad := readPoint(v)
		if pad.X < 0 || pad.X > stage.HalfWidth {
			v.Failf("x must be from 0 to %v; each pad also stands for its mirror image on the left", stage.HalfWidth)
		}
		for _, place := range []fixed.Vec{pad, pad.Facing(-1)} {
			if !stage.Standable(place) {
				v.Failf(noFooting, place.X, place.Y)
			}
		}
		stage.Pads = append(stage.Pads, pad)
	}
}

func usualSpawns() []fixed.Vec { return []fixed.Vec{{X: fixed.Int(-150)}, {X: fixed.Int(150)}} }

func readSpawn(v tomlfile.Value, stage *sim.Stage) fixed.Vec {
	spawn := readPoint(v)
	switch limit := stage.HalfWidth - sim.DefaultTuning().WallGap; {
	case spawn.X == 0:
		v.Failf("x cannot be 0, because a fighter starts facing the middle")
	case spawn.X.Abs() > limit:
		v.Failf("x must be from %v to %v on a stage this wide, not %v", -limit, limit, spawn.X)
	case !stage.Standable(spawn):
		v.Failf(noFooting, spawn.X, spawn.Y)
	case slices.Contains(stage.Spawns, spawn):
		v.Failf("two fighters cannot both start at [%v, %v]", spawn.X, spawn.Y)
	}
	return spawn
}
