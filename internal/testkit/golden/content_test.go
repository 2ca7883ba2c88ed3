package golden

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

func compile(t *testing.T, path string) content.File {
	t.Helper()
	root, err := tomlfile.Read(path)
	check(t, err)
	file, err := content.Compile(root)
	check(t, err)
	return file
}

// restyled returns the file with its looks encoded again, which gives any key
// that has been added since its default.
func restyled(f content.File) content.File {
	if f.Stage != nil {
		f.Stage.Look = look.DecodeStage(f.Stage.Look).Encode()
		return f
	}
	f.Fighter.Look = look.DecodeFighter(f.Fighter.Look).Encode()
	for i, shot := range f.Fighter.Shots {
		f.Fighter.Shots[i].Look = look.DecodeShot(shot.Look).Encode()
	}
	return f
}

// A replay holds what its release made of the files that it was played with.
func TestEveryFighterAndStageCompilesAsItDid(t *testing.T) {
	recorded := map[string][]content.File{} // by release
	for _, path := range glob(t, "testdata/*/*.bsr") {
		rules, release := open(t, path).Rules, filepath.Dir(path)
		for i := range rules.Characters {
			recorded[release] = append(recorded[release], restyled(content.File{Fighter: &rules.Characters[i]}))
		}
		for i := range rules.Stages {
			recorded[release] = append(recorded[release], restyled(content.File{Stage: &rules.Stages[i]}))
		}
	}
	for _, path := range glob(t, "testdata/*/*/*.toml") {
		file := restyled(compile(t, path))
		if !slices.ContainsFunc(recorded[filepath.Dir(filepath.Dir(path))], func(f content.File) bool { return reflect.DeepEqual(f, file) }) {
			t.Errorf("%s compiles to what no replay of its release holds: %+v%+v", path, file.Fighter, file.Stage)
		}
		if err := file.Rules().Validate(); err != nil {
			t.Errorf("%s cannot be played with today's tuning: %v", path, err)
		}
	}
}

// These figures are worked out from the files' text, and so do not rest on the
// compiler having been right when the replays were made.
func TestV1ContentMeansWhatItSays(t *testing.T) {
	atlas, foundry := compile(t, "testdata/v1/content/atlas.toml").Fighter, compile(t, "testdata/v1/content/foundry.toml").Stage
	plain, dress := compile(t, "testdata/v1/content/plain.toml").Fighter, look.DecodeFighter(atlas.Look)
	jab, stamp := atlas.Moves[0], atlas.Moves[1]
	for what, right := range map[string]bool{
		"names":        atlas.Name == "Atlas Zoë" && jab.Name == "Knock" && plain.Name == "Plain Jo" && foundry.Name == "The Foundry",
		"health":       atlas.Health == 640 && plain.Health == 1000,
		"speeds":       atlas.TopFall == fixed.Int(23) && plain.Walk == fixed.Int(4),
		"acceleration": atlas.Accel == fixed.One*5/2 && plain.Accel == fixed.Int(2),
		"timing":       jab.Frames == 14 && jab.Hits[0].Span == sim.Span{From: 4, To: 6},
		"advantage":    jab.Hits[0].Impact.Hitstun == 15 && jab.Hits[0].Impact.Blockstun == 9,
		"decimals":     jab.Hits[0].Impact.Push == fixed.One*73/4 && stamp.Cost == sim.MeterBar/4,
		"words":        stamp.Class == sim.ClassSpecial && stamp.Stance == sim.Crouching && stamp.Hits[0].Impact.Guard == sim.Low,
		"the arena":    foundry.HalfWidth == fixed.Int(650) && foundry.Height == fixed.Int(700) && foundry.Walls[1].Max.Y == fixed.Int(580),
		"the build":    dress.Build == look.Huge && dress.Size.Chest == 140 && len(dress.Extras) == 5 && jab.Pose == "jab",
		"the palettes": dress.Palettes[1].Top == "#c81e1e" && dress.Palettes[1].Skin == "#a1b2c3",
		"other looks":  look.DecodeStage(foundry.Look).Scene == look.Harbour && look.DecodeShot(atlas.Shots[0].Look).Colour == "#33ccff",
	} {
		if !right {
			t.Errorf("%s: misread", what)
		}
	}
}
