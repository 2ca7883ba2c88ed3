package golden

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/game/bot"
)

func TestEverySettingsFileOpens(t *testing.T) {
	for _, folder := range glob(t, "testdata/v*") {
		_, err := settings.Open(folder)
		check(t, err)
		_, err = settings.OpenProgress(folder)
		check(t, err)
	}
}

func TestV2SettingsOpenWhole(t *testing.T) {
	store, err := settings.Open("testdata/v2")
	check(t, err)
	want := settings.Default()
	want.HostHere, want.HideInvite, want.MaxPing, want.Chat = true, true, 120, settings.PhrasesOnly
	if !reflect.DeepEqual(store.Value, want) {
		t.Errorf("got  %+v\nwant %+v", store.Value, want)
	}
}

func TestV2ProgressOpensWhole(t *testing.T) {
	store, err := settings.OpenProgress("testdata/v2")
	check(t, err)
	want := settings.Progress{
		TutorialDone: true,
		Ladders:      map[string]settings.Ladder{bot.Master.String(): {Fighter: "heron", Rung: 5, Continues: 3, Cleared: []string{"encore"}}},
		Trials:       map[string][]string{"kit": {"jab jab"}, "rook": {"jab straight", "straight backstep jab"}},
	}
	if !reflect.DeepEqual(store.Value, want) {
		t.Errorf("got  %+v\nwant %+v", store.Value, want)
	}
}

func TestV1SettingsOpenWhole(t *testing.T) {
	store, err := settings.Open("testdata/v1")
	check(t, err)
	// A setting that is added later has its default.
	got, want := store.Value, settings.Default()
	want.Name, want.Server, want.Delay, want.Timeout = `Zoë "O'Neil"`, "https://example.org/play", 3, 45
	want.RelayOnly, want.Fullscreen, want.ReduceShake, want.ReduceFlashing, want.HideKeys = true, true, true, true, true
	want.Volume.Master, want.Volume.Music, want.Volume.Effects = 55, 0, 70
	if want.Bindings = got.Bindings; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	for action, want := range map[input.Action]string{
		input.Up:       "[E] [Numpad8] [RightStickUp Axis4-]",
		input.Down:     "[D] [Numpad5] [RightStickDown Axis4+]",
		input.Left:     "[S] [Numpad4] [RightStickLeft Left]",
		input.Right:    "[F] [Numpad6] [StickRight Axis8+]",
		input.Light:    "[Space Digit1] [ArrowLeft] [A Button1]",
		input.Heavy:    "[ShiftLeft] [ArrowDown] [RT Button32]",
		input.Special:  "[Tab] [ArrowRight] [LT L3]",
		input.Throw:    "[BracketLeft] [Backspace] [LB R3]",
		input.Backstep: "[] [ControlRight Minus] [Back Y]",
	} {
		b := &got.Bindings
		if got := fmt.Sprintf("%v %v %v", b.Keys[0][action], b.Keys[1][action], b.Pad[action]); got != want {
			t.Errorf("%v is %s, want %s", action, got, want)
		}
	}
}

func TestV1ProgressOpensWhole(t *testing.T) {
	store, err := settings.OpenProgress("testdata/v1")
	check(t, err)
	want := settings.Progress{TutorialDone: true, Ladders: map[string]settings.Ladder{
		bot.Easy.String():   {Cleared: []string{"rook", "halo"}},
		bot.Normal.String(): {Fighter: "atlas", Rung: 1, Cleared: []string{}},
		bot.Hard.String():   {Fighter: "brick", Rung: 2, Continues: 7, Cleared: []string{"vesper"}},
	}}
	if !reflect.DeepEqual(store.Value, want) {
		t.Errorf("got  %+v\nwant %+v", store.Value, want)
	}
}
