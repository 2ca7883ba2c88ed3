package content

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	jab := header + poke("jab", `"5L"`) // nine lines
	with := func(old, replacement string) string { return strings.Replace(jab, old, replacement, 1) }
	const (
		stage = "format = 1\nstage = \"pier\"\n"
		shot  = "[shots.ember]\nbox = [-1, -1, 1, 1]\ndamage = 1\n"
		cast  = header + shot + "[moves.cast]\ninput = \"S\"\nrecovery = 9\nstartup = 5\n" // nine lines
		multi = header + "[moves.a]\ninput = \"L\"\nrecovery = 9\ndamage = 1\nbox = [0, 0, 1, 1]\n"
	)
	crowd := header
	for i := range maxMoves + 1 {
		crowd += fmt.Sprintf("[moves.m%d]\n", i)
	}
	for _, c := range []struct{ text, want string }{
		{"", `1: the file must say what it is`},
		{with("format = 1\n", ""), "1: format: missing; begin the file with format = "},
		{with("format = 1", "format = 99\nwings = 2"), "1: made by a newer release of Backstep: its format version is 99, and this release reads up to"},
		{"weapon = \"bow\"\nformat = 99", "2: made by a newer release"},
		{with("fighter =", "figther ="), `2: figther: unknown key; did you mean "fighter"?`},
		{with(`"kit"`, `"../kit"`), "2: fighter: an id is 1 to 24"},
		{header + `name = "a\u001bb"`, "3: name: a name is 1 to 24 printable characters"},
		{header + "health = 0", "3: health: must be from 1 to 10000, not 0"},
		{header, "1: moves: a fighter needs at least one move"},
		{crowd, "67: moves.m64: there can be at most 64 moves"},
		{jab + "[movement]\njump = [300, 0]", "11: movement.jump: a jump is"},
		{jab + "[movement]\ndash = { sped = 1 }", `11: movement.dash.sped: unknown key; did you mean "speed"?`},
		{jab + "[body.kneeling]", "10: body.kneeling: unknown key; the choices are standing, crouching, airborne"},

		{with("damage", "damge"), `8: moves.jab.damge: unknown key; did you mean "damage"?`},
		{with("damage = 30\n", ""), "3: moves.jab.damage: missing"},
		{with("box = [30, 90, 92, 134]\n", ""), "3: moves.jab.box: missing; it must be [back, bottom, front, top]"},
		{with("startup = 4", "startup = 4.5"), "5: moves.jab.startup: must be a whole number"},
		{with("recovery = 8", "recovery = 595"), "7: moves.jab.recovery: the move lasts 601 frames; the limit is 600"},
		{with("30, 90, 92, 134", "30, 90, 92"), "9: moves.jab.box: must be 4 numbers"},
		{with("30, 90, 92, 134", "30, 90, 62, 44"), "9: moves.jab.box: a box is [back, bottom, front, top]"},
		{with("moves.jab", "moves.super"), `3: moves.super: "super" names a class`},

		{with(`input = "5L"`, ""), "3: moves.jab.input: missing"},
		{with(`"5L"`, `"5P"`), `4: moves.jab.input: "5P" is not numpad notation`},
		{with(`"5L"`, `"6"`), `4: moves.jab.input: "6" has no button`},
		{with(`"5L"`, `"LL"`), `4: moves.jab.input: "LL" has the button L twice`},
		{with(`"5L"`, `"360L"`), "4: moves.jab.input: 360 is neither a direction from 1 to 9 nor one of the motions [236 214 623 63214 236236 [4]6 [2]8]"},
		{with(`"5L"`, `["5L", "j.L"]`), "4: moves.jab.input: a move is done either on the ground or in the air"},
		{jab + poke("poke", `"L"`), `11: moves.poke.input: 5L is already the input of the move "jab"`},
		{with(`"5L"`, `"236H"`) + poke("poke", `"236"`), `11: moves.poke.input: 236H is already the input of the move "jab"`},
		{jab + `stance = "airborne"`, "10: moves.jab.stance: a move is airborne if"},

		{jab + `guard = "lwo"`, `10: moves.jab.guard: unknown name "lwo"; did you mean "low"?`},
		{jab + "chip = 31", "10: moves.jab.chip: must be from 0 to 30, not 31"},
		{jab + "cost = 4", "10: moves.jab.cost: must be from 0 to 3, not 4"},
		{jab + "on_block = -10", "10: moves.jab.on_block: must be from -9 to 110"},
		{jab + "hitstun = 9\non_hit = 1", "11: moves.jab.on_hit: give on_hit or hitstun, not both"},
		{with(`"5L"`, `"j.L"`) + "on_hit = 1", "10: moves.jab.on_hit: this move's advantage depends on when it lands"},
		{jab + "on_hit = 1\nthrust = { frames = 1, speed = [0, 99] }", "10: moves.jab.on_hit: this move's advantage depends on when it lands"},
		{jab + "landing = 3", "10: moves.jab.landing: this move never leaves the ground"},
		{jab + "launch = [100, 0]", "10: moves.jab.launch: a launch is"},
		{jab + "reverse = true", "10: moves.jab.reverse: only a throw has this"},
		{with(`"5L"`, `"5T"`) + "chip = 1", "10: moves.jab.chip: a throw does not have this"},
		{jab + `invincible = "1-15"`, "10: moves.jab.invincible: frame 15 is past the move's end, which is frame 14"},
		{jab + `invincible = "0-3"`, "10: moves.jab.invincible: a move's first frame is 1, not 0"},
		{jab + `invincible = { frames = 1 }`, "10: moves.jab.invincible.to: missing"},
		{jab + `armour = { frames = "5-3" }`, `10: moves.jab.armour.frames: "5-3" ends before it begins`},
		{jab + `thrust = { frames = "soon", speed = [1, 0] }`, "10: moves.jab.thrust.frames: must be a frame"},
		{jab + "cancel = [\n\"jab\",\n\"jabb\",\n]", `12: moves.jab.cancel: unknown name "jabb"; did you mean "jab"?`},
		{jab + `cancel = "super"`, "10: moves.jab.cancel: the fighter has no other super move"},
		{jab + `cancel = { frames = 4 }`, "10: moves.jab.cancel.into: missing"},
		{jab + "hits = [{ frames = 4 }]", "5: moves.jab.startup: leave this out of a move with hits"},
		{multi + "hits = [\n{ frames = 4 },\n{ frames = 3 },\n]", "10: moves.a.hits.frames: hits are listed in order"},
		{multi + "hits = []", "8: moves.a.hits: the list is empty"},
		{multi + "hits = [" + strings.Repeat("{ frames = 4 },", 9) + "]", "8: moves.a.hits: there can be at most 8 hits"},

		{cast + `fire = { shot = "embre", from = [0, 0], speed = [1, 0] }`, `10: moves.cast.fire.shot: unknown name "embre"; did you mean "ember"?`},
		{cast + `fire = { shot = "ember", frame = 7, from = [0, 0], speed = [1, 0] }`, "9: moves.cast.startup: the move's first shot is on frame 7"},
		{cast + `fire = { shot = "ember", from = [0, 0], speed = [1, 0] }` + "\ndamage = 9", "11: moves.cast.damage: the move has no box"},
		{jab + shot + "on_hit = 2", "13: shots.ember.on_hit: a shot's advantage depends"},
		{jab + shot + "arm = 180", "13: shots.ember.arm: must be from 0 to 179"},

		{jab + `pose = "uppercot"`, `10: moves.jab.pose: unknown name "uppercot"; did you mean "uppercut"?`},
		{jab + "[look]\nbiuld = \"huge\"", `11: look.biuld: unknown key; did you mean "build"?`},
		{jab + "[[look.palettes]]\n[[look.palettes]]\nskin = \"red\"", `12: look.palettes.skin: "red" is not a colour`},
		{jab + shot + `look = { shape = "cube" }`, `13: shots.ember.look.shape: "cube" is not one of`},

		{stage + "width = 599", "3: width: must be from 600 to 4000"},
		{stage + "spawns = [[-9, 0]]", "3: spawns: a stage needs at least 2 spawns"},
		{stage + "spawns = [\n[-9, 0],\n[0, 0],\n]", "5: spawns: x cannot be 0"},
		{stage + "spawns = [[-9, 0], [-9, 0]]", "3: spawns: two fighters cannot both start at [-9, 0]"},
		{stage + "spawns = [[-9, 0], [600, 0]]", "3: spawns: x must be from -575 to 575"},
		{stage + "spawns = [[-9, 0], [9, 50]]", "3: spawns: [9, 50] is neither on the floor"},
		{stage + "[[platforms]]\nleft = 9\nright = 9\ntop = 1", "5: platforms.right: must be more than left"},
		{stage + "platforms = { left = 0, right = 9, top = 1.5 }", "3: platforms.top: must be a whole number"},
		{stage + "[look]\nscene = \"moon\"", `4: look.scene: "moon" is not one of`},
	} {
		if _, err := parse("f.toml", []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), "f.toml:"+c.want) {
			t.Errorf("got %v\nwant f.toml:%s", err, c.want)
		}
	}
}

// mustPlayOrExplain fails unless the text is refused with a line, or gives valid
// rules whose frame data can be listed.
func mustPlayOrExplain(t *testing.T, base *sim.Rules, text string) {
	t.Helper()
	file, err := parse("f.toml", []byte(text))
	if err != nil {
		if mistake, ok := errors.AsType[*tomlfile.Error](err); !ok || mistake.Line == 0 && len(text) <= tomlfile.MaxSize {
			t.Fatalf("the error %q has no line", err)
		}
		return
	}
	rules := *base
	if file.Fighter != nil {
		rules.Characters = []sim.Character{*file.Fighter}
	} else {
		rules.Stages = []sim.Stage{*file.Stage}
	}
	if err := rules.Validate(); err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	MoveList(&rules, 0)
}

func TestNoChangeToOneValueGivesInvalidRules(t *testing.T) {
	base := Builtin()
	for _, example := range manualExamples(t) {
		for _, span := range regexp.MustCompile(`"[^"]*"|-?\d+`).FindAllStringIndex(example, -1) {
			for _, value := range strings.Fields(`0 -1 1 0.001 120 600 2000 -2000 3600 70000 inf "" "600" [] {} [[]] true`) {
				mustPlayOrExplain(t, base, example[:span[0]]+value+example[span[1]:])
			}
		}
	}
}

func FuzzWhateverLoadsIsValid(f *testing.F) {
	for _, example := range manualExamples(f) {
		f.Add(example)
	}
	f.Add(header + poke("a", `"j.2S"`) + "armour = { frames = 2 }\nhurtboxes = []\ncancel = { into = \"a\" }\n[[look.palettes]]\nskin = \"#102030\"")
	base := Builtin()
	f.Fuzz(func(t *testing.T, text string) { mustPlayOrExplain(t, base, text) })
}
