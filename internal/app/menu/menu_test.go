package menu

import (
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

func click(r ui.Rect, share float64) Pointer {
	return Pointer{X: r.X + r.W*share, Y: r.Y + r.H/2, Click: true, Held: true}
}

func TestKeysAndMouseDoTheSame(t *testing.T) {
	var done, choice int
	level := 0.5
	m := Menu{Box: ui.Rect{X: 100, Y: 100, W: 400, H: 30}, Gap: 10, Items: []Item{
		{Label: "go", Do: func() { done++ }},
		Choose("which", "", &choice, []string{"a", "b", "c"}),
		{Label: "loud", Level: func() float64 { return level }, Set: func(l float64) { level = l }},
		{Label: "never", Do: func() { t.Error("a disabled item was used") }, Disabled: func() bool { return true }},
	}}
	for _, said := range []input.Command{input.Accept, input.MenuDown, input.MenuLeft, input.MenuDown, input.MenuRight, input.MenuDown, input.Accept, input.MenuDown} {
		m.Update(said, Pointer{})
	}
	if done != 1 || choice != 2 || level < 0.549 || level > 0.551 || m.At != 0 {
		t.Fatalf("by keys: done %d, choice %d, level %v, at %d", done, choice, level, m.At)
	}
	m.Update(0, click(m.Rect(0), 0.5))
	m.Update(0, click(ui.Track(m.Rect(1)), 0.05))
	m.Update(0, click(ui.Track(m.Rect(2)), 0.3))
	m.Update(0, Pointer{X: 900, Y: m.Rect(0).Y + 5, Held: true, Moved: true}) // a drag may leave its row
	if done != 2 || choice != 1 || level != 1 || m.At != 2 {
		t.Fatalf("by mouse: done %d, choice %d, level %v, at %d", done, choice, level, m.At)
	}
	if m.Update(0, Pointer{X: 110, Y: 110}); m.At != 2 {
		t.Error("a mouse lying still took the focus")
	}
}

func TestFocusStaysInView(t *testing.T) {
	m := Menu{Box: ui.Rect{W: 100, H: 10}, Rows: 3, Items: make([]Item, 10)}
	for _, said := range []input.Command{input.MenuUp, input.MenuUp, input.MenuDown, input.MenuDown} {
		if m.Update(said, Pointer{}); m.Rect(m.At).Y < 0 || m.Rect(m.At).Y > 20 {
			t.Errorf("item %d is at height %v", m.At, m.Rect(m.At).Y)
		}
	}
}

func TestField(t *testing.T) {
	f := Field{Limit: 6}
	press := func(key input.Key) {
		var d input.Devices
		d.Struck[key] = true
		f.Type(&d, 0)
	}
	press(input.KeyBackspace)
	f.Insert("aé\r\n\x1bñ\u202ez")
	press(input.KeyArrowLeft)
	press(input.KeyBackspace)
	press(input.KeyHome)
	press(input.KeyDelete)
	f.Type(&input.Devices{Text: []rune("ü")}, 0)
	if f.Text != "üéz" {
		t.Errorf("the text is %q", f.Text)
	}
	if f.Insert("1234") || f.Insert(strings.Repeat("x", 1<<20)) || f.Text != "üéz" {
		t.Errorf("past the limit the text is %q", f.Text)
	}
}

func TestAListFollowsAFingerAndItsArrows(t *testing.T) {
	on := false
	m := Menu{Box: ui.Rect{X: 100, Y: 100, W: 400, H: 30}, Gap: 10, Rows: 5, Items: slices.Repeat([]Item{Toggle("", "", &on)}, 20)}
	for _, step := range []struct {
		Pointer
		top int
	}{
		{Pointer{Finger: true, Wheel: -3}, 3}, {Pointer{X: 300, Y: 310, Click: true}, 7}, {Pointer{X: 300, Y: 80, Click: true}, 3},
		{Pointer{X: 300, Y: 150, Finger: true, Grab: true, Held: true, Moved: true}, 3}, {Pointer{Finger: true, Wheel: 9}, 0},
	} {
		if m.Update(0, step.Pointer); m.top != step.top || on {
			t.Errorf("after %+v the top row is %d, and a switch is %v", step, m.top, on)
		}
	}
}
