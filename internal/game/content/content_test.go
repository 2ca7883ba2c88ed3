package content

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestTheBuiltinCastIsComplete(t *testing.T) {
	rules := Builtin()
	withBoss, _ := WithBoss(rules)
	if err := withBoss.Validate(); err != nil {
		t.Fatal(err)
	}
	if files, _ := builtinFiles.ReadDir("builtin"); len(files) != len(builtinNames)+1 { // and the boss
		t.Errorf("there are %d built-in files, and %d are listed", len(files), len(builtinNames))
	}
	if rules.Characters[0].ID != "rook" || rules.Stages[0].ID != "rooftop" {
		t.Errorf("the defaults are %s and %s", rules.Characters[0].ID, rules.Stages[0].ID)
	}
	for i, c := range rules.Characters {
		var inputs, notes []string
		specials := 0
		for _, d := range MoveList(rules, i) {
			inputs = append(inputs, d.Inputs...)
			if d.Inputs[0][0] != 'j' {
				notes = append(notes, d.Notes...)
			}
			if d.Class == "special" && slices.ContainsFunc(d.Inputs, regexp.MustCompile(`^\dS$`).MatchString) {
				specials++
			}
		}
		if len(c.Moves) < 16 || specials < 3 {
			t.Errorf("%s has %d moves and %d specials, want at least 16 and 3", c.ID, len(c.Moves), specials)
		}
		for _, want := range strings.Fields("5L 5H 2L 2H j.L j.H 5T 4T 236236 HS low overhead") {
			if !slices.Contains(inputs, want) && !slices.Contains(notes, want) {
				t.Errorf("%s has no %s", c.ID, want)
			}
		}
	}
}

const header = "format = 1\nfighter = \"kit\"\n"

// poke is a move that ends on frame 14. Its table begins a line before its input.
func poke(id, input string) string {
	return "[moves." + id + "]\ninput = " + input + "\nstartup = 4\nactive = 3\nrecovery = 8\ndamage = 30\nbox = [30, 90, 92, 134]\n"
}

func fighter(t *testing.T, text string) *sim.Character {
	t.Helper()
	file, err := parse("kit.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file.Fighter
}

func box(back, bottom, front, top int32) fixed.Box {
	return fixed.Box{Min: fixed.Vec{X: fixed.Int(back), Y: fixed.Int(bottom)}, Max: fixed.Vec{X: fixed.Int(front), Y: fixed.Int(top)}}
}

func TestAShortMoveTakesTheDefaults(t *testing.T) {
	got := fighter(t, header+poke("low_jab", `"2L"`)+"on_block = -1\ncancel = \"low_jab\"\n").Moves[0]
	want := sim.Move{
		ID: "low_jab", Name: "Low Jab", Stance: sim.Crouching, Frames: 14,
		Hits: []sim.Hit{{
			Span: sim.Span{From: 4, To: 6}, Box: box(30, 90, 92, 134),
			Impact: sim.Impact{Damage: 30, Hitstun: 14, Blockstun: 9, Push: fixed.Int(26)},
		}},
		Hurtboxes: []sim.Reach{{Span: sim.Span{From: 4, To: 10}, Box: box(0, 90, 82, 134)}},
		Cancels:   []sim.Cancel{{Span: sim.Span{From: 4, To: 9}, Into: 1}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestNumbersAreRoundedOnceFromTheirDigits(t *testing.T) {
	for text, want := range map[string]fixed.Num{
		"60": fixed.One, "90.0": fixed.One * 3 / 2, "1e2": 109227, "-100": -109227,
		// Half a step exactly, and a hair under it that a float64 would round up.
		"60.000457763671875": fixed.One + 1, "-60.000457763671875": -fixed.One - 1, "60.00045776367187499999999": fixed.One,
	} {
		c := fighter(t, header+poke("a", `"L"`)+"thrust = { frames = 1, speed = ["+text+", 0] }")
		if got := c.Moves[0].Thrusts[0].Vel.X; got != want {
			t.Errorf("%s a second is %d/65536 a frame, want %d", text, got, want)
		}
	}
}

func TestCommandsComeInOrderOfPriority(t *testing.T) {
	want := strings.Fields("236236S HS 63214L 623L 236S 214L 3L 2L 5T 5S 5H 5L")
	text := header
	for _, input := range slices.Backward(want) {
		text += poke("m"+input, `"`+input+`"`)
	}
	var got []string
	for _, command := range fighter(t, text).Commands {
		got = append(got, notation(command, false))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInputsAreReadAsPlayersTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		`"l"`: "5L", `"H+S"`: "HS", `"s h"`: "HS", `"jH"`: "j.H", `"J.2s"`: "j.2S", `"8L"`: "8L", `"236 + S"`: "236S", `236`: "236",
		`["214L", "214H", "214S"]`: "214", `["214L", "214H"]`: "214H 214L",
	} {
		if got := strings.Join(inputsOf(fighter(t, header+poke("a", typed)), 0), " "); got != want {
			t.Errorf("%s is %s, want %s", typed, got, want)
		}
	}
}

func TestACancelNamesMovesAndClasses(t *testing.T) {
	c := fighter(t, header+poke("a", `"L"`)+`cancel = ["normal", "D", { into = "super", frames = "2-14", whiff = true }]`+"\n"+
		poke("b", `"H"`)+poke("c", `"HS"`)+poke("d", `"S"`)+poke("e", `"236"`))
	want := []sim.Cancel{{Span: sim.Span{From: 2, To: 14}, Into: 0b100, Whiff: true}, {Span: sim.Span{From: 4, To: 9}, Into: 0b1010}}
	if got := c.Moves[0].Cancels; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if super := c.Moves[2]; super.Cost != 2*sim.MeterBar || super.Freeze != 30 {
		t.Errorf("a super costs %d and freezes for %d", super.Cost, super.Freeze)
	}
}

func TestHitsTakeWhatTheyLackFromTheirMove(t *testing.T) {
	file, err := parse("kit.toml", []byte(header+`[moves.a]
input = "H"
recovery = 10
damage = 10
on_block = -2
box = [0, 0, 50, 50]
hits = [{ frames = 5, blockstun = 7 }, { frames = "9-10", damage = 40 }, { frames = "9-10", damage = 40, box = [0, 50, 9, 99] }]
`))
	if err != nil {
		t.Fatal(err)
	}
	if first := file.Fighter.Moves[0].Hits[0].Impact; first.Damage != 10 || first.Blockstun != 7 {
		t.Errorf("the first hit is %+v", first)
	}
	rules := file.Rules()
	if d := MoveList(rules, len(rules.Characters)-1)[0]; d.Startup != 5 || d.Active != 6 || d.Recovery != 10 || d.Damage != 50 || *d.OnBlock != -2 {
		t.Errorf("got %+v", d)
	}
}

func TestANameCanBeInAnyScript(t *testing.T) {
	for _, name := range []string{"Zoë", "狐の面", "می\u200cخواهم", "👩\u200d🎨"} {
		if got := fighter(t, header+"name = ' "+name+" '\n"+poke("a", `"L"`)).Name; got != name {
			t.Errorf("got %q, want %q", got, name)
		}
	}
}

func TestANameReadsTheSameHoweverItWasTyped(t *testing.T) {
	typed := strings.Repeat("e\u0301", maxName-2) + "\u00a0Z"
	if got, want := fighter(t, header+"name = '"+typed+"'\n"+poke("a", `"L"`)).Name, strings.Repeat("\u00e9", maxName-2)+" Z"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestArtIsKeptButDoesNotChangeTheHash(t *testing.T) {
	plain := fighter(t, header+poke("a", `"L"`))
	dressed := fighter(t, header+poke("a", `"L"`)+"pose = \"Hook\"\n[look]\nbuild = \"huge\"\n")
	if dressed.Moves[0].Pose != "hook" || look.DecodeFighter(dressed.Look).Build != look.Huge {
		t.Errorf("got the pose %q and the look %s", dressed.Moves[0].Pose, dressed.Look)
	}
	if (File{Fighter: plain}).Rules().Hash() != (File{Fighter: dressed}).Rules().Hash() {
		t.Error("art changed the hash")
	}
}

// manualExamples returns the TOML blocks of the manual.
func manualExamples(t testing.TB) []string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/fighters.md")
	if err != nil {
		t.Fatal(err)
	}
	var examples []string
	for _, match := range regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		examples = append(examples, match[1])
	}
	return examples
}

func TestTheManualsExamplesPlay(t *testing.T) {
	examples := manualExamples(t)
	rules, err := Load(folder(t, "kit.toml", examples[0], "pier.toml", examples[1]))
	if err != nil {
		t.Fatal(err)
	}
	if err := rules.Validate(); err != nil {
		t.Fatal(err)
	}
	if pier := rules.Stages[len(rules.Stages)-1]; pier.HalfWidth != fixed.Int(700) || len(pier.Spawns) != 3 || pier.Platforms[0].Top != fixed.Int(140) {
		t.Errorf("got the stage %+v", pier)
	}
	kit := len(rules.Characters) - 1
	for input, damage := range map[string]int16{"5L": 30, "5T": 120, "236H": 60, "6S": 110, "HS": 120 + 180*90/100} {
		s := newScene(t, rules, kit, 0, 2)
		s.press(input)
		s.until(0, func() bool { return s.hero.Action.Free() })
		if lost := rules.Characters[0].Health - s.dummy.Health; lost != damage {
			t.Errorf("%s does %d, want %d", input, lost, damage)
		}
	}
}

func TestTheManualNamesEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../../docs/fighters.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range slices.Concat(fighterKeys, stageKeys, moveKeys, kindNames, threatNames) {
		if !regexp.MustCompile("`\\[?" + key + "[`.\\]]").Match(page) {
			t.Errorf("%s is not in the manual", key)
		}
	}
}
