package look

import (
	"errors"
	"image/color"
	"reflect"
	"strings"
	"testing"
)

func TestFaultsNameTheirKey(t *testing.T) {
	for _, c := range []struct {
		key, says string
		err       error
	}{
		{"build", `"round" is not one of athletic, wiry, huge, lanky`, Fighter{Build: "round"}.Validate()},
		{"feet", "sneakers", Fighter{Feet: "skis"}.Validate()},
		{"extras", `"wings"`, Fighter{Extras: []Extra{Scarf, "wings"}}.Validate()},
		{"size.hands", "70 to 140", Fighter{Size: Size{Hands: 141}}.Validate()},
		{"blurb", "one line", Fighter{Blurb: "a\x1b[2Jb"}.Validate()},
		{"blurb", "81 characters", Fighter{Blurb: strings.Repeat("é", 81)}.Validate()},
		{"palettes", "there are 3", Fighter{Palettes: make([]Palette, 3)}.Validate()},
		{"palettes.1.skin", `"#fff"`, Fighter{Palettes: []Palette{{}, {Skin: "#fff"}}}.Validate()},
		{"scene", "rooftop", Stage{Scene: "moon"}.Validate()},
		{"shape", "fireball", Shot{Shape: "cube"}.Validate()},
		{"colour", `"red"`, Shot{Colour: "red"}.Validate()},
	} {
		var fault *Error
		if !errors.As(c.err, &fault) || fault.Key != c.key || !strings.Contains(fault.Problem, c.says) {
			t.Errorf("got %v, want a fault in %s that says %s", c.err, c.key, c.says)
		}
	}
}

func TestALookSurvivesEncodingInItsUsualForm(t *testing.T) {
	typed := Fighter{
		Build: " Huge", Extras: []Extra{"CAP", Beard, Cap}, Size: Size{Arms: 120},
		Palettes: []Palette{{Skin: "#AA8866"}, {Top: "#010203"}},
	}
	if err := typed.Validate(); err != nil {
		t.Fatal(err)
	}
	got := DecodeFighter(typed.Encode())
	if got.Build != Huge || !reflect.DeepEqual(got.Extras, []Extra{Cap, Beard}) || got.Size.Arms != 120 || got.Size.Head != 100 {
		t.Errorf("got %+v", got)
	}
	if second := got.Palettes[1]; second.Skin != "#aa8866" || second.Top.RGBA() != (color.RGBA{1, 2, 3, 255}) {
		t.Errorf("the second palette is %+v, want its own top and the first's skin", second)
	}
	if typed.Extras[0] != "CAP" || typed.Palettes[1].Skin != "" {
		t.Errorf("encoding changed its argument to %+v", typed)
	}
}

func TestAnUnknownWordCostsOnlyItsOwnKey(t *testing.T) {
	got := DecodeFighter(`{"build":"round","head":"fox","hair":7,"extras":["wings","sash"],"wings":2}`)
	if got.Build != Athletic || got.Head != Fox || got.Hair != Swept || !reflect.DeepEqual(got.Extras, []Extra{Sash}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnknownPoseIsNoPose(t *testing.T) {
	if known, unknown := DecodePose("hook"), DecodePose("moonwalk"); known != Hook || unknown != "" {
		t.Errorf("got %q and %q", known, unknown)
	}
}

func FuzzAnyStringDecodesToAValidLook(f *testing.F) {
	for _, seed := range []string{"", "{", "null", `{"size":{"head":-9},"palettes":[{},{},{}]}`, `{"colour":"#zz"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fighter := DecodeFighter(text)
		if err := errors.Join(fighter.Validate(), DecodeStage(text).Validate(), DecodeShot(text).Validate()); err != nil {
			t.Fatal(err)
		}
		if again := DecodeFighter(fighter.Encode()); len(fighter.Palettes) == 0 || !reflect.DeepEqual(again, fighter) {
			t.Fatalf("%+v came back as %+v", fighter, again)
		}
	})
}
