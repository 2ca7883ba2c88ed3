package tomlfile

import (
	"errors"
	"io/fs"
	"math/big"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"
)

type shape struct {
	Name   string           `toml:"name"`
	Sides  uint8            `toml:"sides"`
	Tilt   int8             `toml:"tilt"`
	Scale  int              `toml:"scale"`
	Filled bool             `toml:"filled"`
	Corner []int            `toml:"corner"`
	Tags   map[string][]int `toml:"tags"`
	Parts  []shape          `toml:"parts"`
}

func decode(text string) (shape, error) {
	got := shape{Name: "usual"}
	root, err := Parse("f.toml", []byte(text))
	if err != nil {
		return got, err
	}
	err = root.Decode(&got)
	return got, err
}

const sample = `sides = 0x10
tilt = -128
scale = 1_0
filled = true
corner = [1, 2.0]
tags = { a = [1, 2], b = 3 }

[[parts]]
name = "first"

[[parts]]
tags.c = []
[[parts.parts]]
name = "inner"
`

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := shape{
		Name: "usual", Sides: 16, Tilt: -128, Scale: 10, Filled: true, Corner: []int{1, 2},
		Tags:  map[string][]int{"a": {1, 2}, "b": {3}},
		Parts: []shape{{Name: "first"}, {Tags: map[string][]int{"c": {}}, Parts: []shape{{Name: "inner"}}}},
	}
	for name, text := range map[string]string{
		"clean":          sample,
		"Notepad":        "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"no last break":  strings.TrimSpace(sample),
		"blank lines":    strings.ReplaceAll(sample, "\n", " \n\t\n"),
		"capital letter": strings.NewReplacer("sides", "Sides", "parts", "PARTS").Replace(sample),
	} {
		if got, err := decode(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nsdies = 3":                        `f.toml:2: sdies: unknown key; did you mean "sides"?`,
		"\ufeff\r\n\r\nweight = 3\r\n":       `f.toml:3: weight: unknown key; the choices are name, sides, `,
		"[[parts]]\n[[parts]]\nsides = 256":  "f.toml:3: parts.sides: must be from 0 to 255, not 256",
		"tilt = 128":                         "f.toml:1: tilt: must be from -128 to 127, not 128",
		"sides = 1.5":                        "f.toml:1: sides: must be a whole number, not 1.5",
		"scale = nan":                        "f.toml:1: scale: must be from",
		"scale = 1e-999999999":               "f.toml:1: scale: must be from",
		`sides = "3"`:                        `f.toml:1: sides: must be a number, not the text "3"`,
		"name = 3":                           "f.toml:1: name: must be text in quotes, not 3",
		"filled = 1":                         "f.toml:1: filled: must be true or false, not 1",
		"tags = 1":                           "f.toml:1: tags: must be a table, not 1",
		"corner = [\n1,\n'x',\n]":            "f.toml:3: corner: must be a number",
		"corner = [\n1,\ntrue,\n]":           "f.toml:3: corner: must be a number",
		"corner = [\n1,\n[2],\n]":            "f.toml:3: corner: must be a number",
		"parts = [\n{},\n{ tilt = 'x' },\n]": "f.toml:3: parts.tilt: must be a number",
		"name = 'a'\nname = 'b'":             "f.toml:2: key name is already defined",
		"[tags]\na = 1\na = 2":               "f.toml:3: key a is already defined",
		"[tags]\n[tags]":                     "f.toml:2: table tags already exists",
		"tags = {a = 1, a = 2}":              "f.toml:1: key a is already defined",
		"name = 'a'\nNAME = 'b'":             `f.toml:2: "NAME" is already on line 1 as "name"`,
		"name =\u00a0'a'":                    "f.toml:1: U+00A0 is not a plain space",
		"\nname = “a”":                       "f.toml:2: U+201C '“' is not a plain space or a straight quote",
		"\n\nname = oops":                    "f.toml:3: ",
		"\nname = 'caf\xe9'":                 "f.toml:2: this is not UTF-8 text",
		"\xff\xfen\x00":                      "f.toml:1: this is not UTF-8 text",
		`"\u001b[2J" = 1`:                    "f.toml:1: \ufffd[2J: unknown key",

		strings.Repeat("#", MaxSize+1):                                   "f.toml: the file is larger than 256 KiB",
		"a = " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000):   "f.toml:1: tables and lists are nested more than 12 deep",
		"a = " + strings.Repeat("[", 99000) + strings.Repeat("]", 99000): "f.toml:1: arrays and inline tables are nested more than",
		strings.Repeat("a.", 99000) + "a = 1":                            "f.toml:1: tables and lists are nested more than 12 deep",
		strings.Repeat("[[parts]]\n", MaxLength+1):                       "f.toml:257: a table or list has more than 256 entries",
	} {
		if _, err := decode(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestAMissingKeyIsReportedAtItsTable(t *testing.T) {
	root, err := Parse("f.toml", []byte("a = 1\n\n[b]\nc = 2\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := root.Get("b.d").IntOr(7, 0, 9); got != 7 || root.Err() != nil {
		t.Errorf("got %d, %v, want the default", got, root.Err())
	}
	root.Get("b.d").Int(0, 9)
	root.Get("a").Failf("a later mistake")
	if want := "f.toml:3: b.d: missing; it must be a number"; root.Err() == nil || root.Err().Error() != want {
		t.Errorf("got %v, want %s", root.Err(), want)
	}
}

func TestDecimalsAreExact(t *testing.T) {
	for text, want := range map[string]*big.Rat{
		"0.1": big.NewRat(1, 10), "+1_000.25": big.NewRat(4001, 4), "-25e-2": big.NewRat(-1, 4), "0xE0": big.NewRat(224, 1),
		"0o17": big.NewRat(15, 1), "0.100000000000000001": big.NewRat(100000000000000001, 1e18),
	} {
		root, err := Parse("f.toml", []byte("x = "+text))
		if err != nil {
			t.Fatal(err)
		}
		if got := root.Get("x").Decimal(-2000, 2000); got.Cmp(want) != 0 {
			t.Errorf("%s is %v, want %v (%v)", text, got, want, root.Err())
		}
	}
}

func TestReadKeepsTheCauseOfAMissingFile(t *testing.T) {
	if _, err := Read(filepath.Join(t.TempDir(), "none.toml")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func FuzzEveryErrorIsOnePrintableLineOfTheFile(f *testing.F) {
	f.Add(sample)
	f.Add("a = 1\n[[a]]\n[a.b]\nc = [[], {d = 1979-05-27}]")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := decode(text)
		if err == nil {
			return
		}
		mistake, ok := errors.AsType[*Error](err)
		if !ok || mistake.Line > strings.Count(text, "\n")+1 || strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Fatalf("got %q", err)
		}
	})
}
