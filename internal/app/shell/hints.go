package shell

import (
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Shortcut is a thing that a screen does for a key, for a pad's button, or for
// a click on the hint that shows them.
type Shortcut struct {
	KeyCap, PadCap string
	Command        input.Command // if it is zero, Key and Pad are used
	Key            input.Key
	Pad            input.Control
}

// noKey is the key of a shortcut whose screen reads the keyboard for itself.
const noKey = input.KeyCount

// The shortcuts that mean the same on every screen.
var (
	AcceptKey = Shortcut{KeyCap: "Enter", PadCap: "A", Command: input.Accept}
	BackKey   = Shortcut{KeyCap: "Esc", PadCap: "B", Command: input.Back}
	PauseKey  = Shortcut{KeyCap: "Esc", PadCap: "Start", Command: input.Pause}
	UpKey     = Shortcut{KeyCap: "↑", PadCap: "↑", Command: input.MenuUp}
	DownKey   = Shortcut{KeyCap: "↓", PadCap: "↓", Command: input.MenuDown}
	LeftKey   = Shortcut{KeyCap: "←", PadCap: "←", Command: input.MenuLeft}
	RightKey  = Shortcut{KeyCap: "→", PadCap: "→", Command: input.MenuRight}
)

// NewShortcut returns one whose hints are the names of its key and its button.
func NewShortcut(key input.Key, pad input.Control) Shortcut {
	return Shortcut{KeyCap: key.String(), PadCap: pad.String(), Key: key, Pad: pad}
}

// Pressed reports whether the player used a shortcut in this frame.
func (f *Frame) Pressed(s Shortcut) bool {
	if s.Command != 0 {
		return f.Said.Has(s.Command)
	}
	return f.Clicked == s || s.Key != noKey && f.Devices.Struck[s.Key] || f.Devices.Pressed(s.Pad)
}

// hint is a shortcut as it was last drawn.
type hint struct {
	key  Shortcut
	does string
	way  string // which of a pair it is, in words that follow does
	box  ui.Rect
}

// HintRow draws hints from left to right.
type HintRow struct {
	frame *Frame
	batch *ui.Batch
	X, Y  float64
}

// FooterY is the middle of the row of hints.
const FooterY = ui.Height - 17

// Footer starts the row of hints at the foot of a screen, in place of those of
// any screen beneath.
func (f *Frame) Footer(b *ui.Batch) HintRow {
	f.hints = f.hints[:0]
	b.Fill(ui.Rect{Y: FooterY - 17, W: ui.Width, H: 34}, paint.Ink)
	return f.HintsAt(b, 20, FooterY)
}

// Add draws a hint.
func (r HintRow) Add(s Shortcut, does string) HintRow {
	if r.frame.Devices.Touch.InUse { // A finger has no keys, so the words are the button.
		return r.note(s, does, r.button(does)+10)
	}
	return r.note(s, does, r.batch.Hint(r.frame.capOf(s), does, r.X, r.Y))
}

// Pair draws the hints for the two ways of one thing.
func (r HintRow) Pair(back, on Shortcut, does string) HintRow {
	marks, ways := [2]string{"◀", "▶"}, [2]string{", back", ", on"}
	if back == UpKey {
		marks, ways = [2]string{"▲", "▼"}, [2]string{", up", ", down"}
	}
	if !r.frame.Devices.Touch.InUse {
		r = r.note(back, does, r.batch.KeyCap(r.frame.capOf(back), r.X, r.Y, 19)+4)
		r = r.Add(on, does)
	} else {
		r = r.note(back, does, r.button(marks[0])+5)
		r.X += r.batch.Text(does, r.X, r.Y, ui.Style{Size: 14, Outline: true}) + 7
		r = r.note(on, does, r.button(marks[1])+12)
	}
	both := r.frame.hints[len(r.frame.hints)-2:]
	both[0].way, both[1].way = ways[0], ways[1]
	return r
}

// button draws one that is wide enough for a finger.
func (r HintRow) button(label string) (width float64) {
	box := ui.Rect{X: r.X, Y: r.Y - 11, W: max(46, ui.KeyCapWidth(label, 22)), H: 22}
	r.batch.Key(box, label)
	return box.W
}

// note moves on past a hint that has been drawn, and keeps its place for clicks.
func (r HintRow) note(s Shortcut, does string, width float64) HintRow {
	r.frame.hints = append(r.frame.hints, hint{key: s, does: does, box: ui.Rect{X: r.X - 2, Y: r.Y - 17, W: width, H: 34}})
	r.X += width
	return r
}

func (f *Frame) capOf(s Shortcut) string {
	if f.Devices.PadInUse {
		return f.padCap(s)
	}
	return s.KeyCap
}

// padCap is a shortcut's PadCap, or what stands in for that button on the pad in use.
func (f *Frame) padCap(s Shortcut) string {
	for _, control := range [...]input.Control{input.PadA, input.PadB, input.PadX, input.PadY, input.PadRB, input.PadStart} {
		if control.String() == s.PadCap {
			return f.Devices.PadOf(input.AllPads).Name(control)
		}
	}
	return s.PadCap
}

// Use adds the hint for the item that has a menu's focus.
func (r HintRow) Use(item *menu.Item) HintRow {
	if item.Do == nil {
		return r.Pair(LeftKey, RightKey, "Change")
	}
	return r.Add(AcceptKey, "Choose")
}

// Help ends the row with a sentence on the right.
func (r HintRow) Help(text string) {
	r.batch.Text(text, ui.Width-20, r.Y, ui.Style{Size: 14, Align: ui.Right, Colour: paint.Mist, Fit: ui.Width - 30 - r.X})
}

// clickHints turns a click on a hint into its shortcut.
func (f *Frame) clickHints() {
	f.Clicked, f.used = f.used, Shortcut{}
	for _, h := range f.hints {
		if f.Pointer.Clicked(h.box) {
			f.Clicked, f.Pointer.Click = h.key, false
		}
	}
	f.Said |= f.Clicked.Command
}

// HintsAt starts a row of hints anywhere.
func (f *Frame) HintsAt(b *ui.Batch, x, y float64) HintRow { return HintRow{f, b, x, y} }

// Offer is a shortcut and what it does.
type Offer struct {
	Shortcut
	does string
}

// Does says what a shortcut is for.
func (s Shortcut) Does(what string) Offer { return Offer{s, what} }

// CentreHints draws a row of hints on a plate in the middle of the screen.
func (f *Frame) CentreHints(b *ui.Batch, y float64, offers []Offer) {
	f.HintsAround(b, ui.Width/2, y, offers)
}

// HintsAround is CentreHints with the middle of the plate anywhere.
func (f *Frame) HintsAround(b *ui.Batch, middle, y float64, offers []Offer) {
	lay := func(x float64) float64 {
		row := f.HintsAt(b, x, y)
		for _, o := range offers {
			row = row.Add(o.Shortcut, o.does)
		}
		return row.X - x
	}
	// Only drawing a hint measures it, so the row is first drawn off the screen.
	kept := len(f.hints)
	width := lay(2 * ui.Width)
	f.hints = f.hints[:kept]
	left := middle - width/2
	b.Slab(ui.Rect{X: left - 6, Y: y - 13, W: width + 12, H: 26}, ui.Lean, paint.Ink.Fade(0.78))
	lay(left + 8)
}
