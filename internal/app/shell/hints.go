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
	key Shortcut
	box ui.Rect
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

// Add draws a hint. One that does nothing in words shares the next one's.
func (r HintRow) Add(s Shortcut, does string) HintRow {
	f, label := r.frame, s.KeyCap
	if f.Devices.PadInUse {
		label = f.padCap(s)
	}
	var width float64
	switch {
	case does == "":
		width = r.batch.KeyCap(label, r.X, r.Y, 19) + 4
	case f.Devices.Touch.InUse: // A finger has no keys, so the words are the button.
		width = r.batch.KeyCap(does, r.X, r.Y, 22) + 10
	default:
		width = r.batch.Hint(label, does, r.X, r.Y)
	}
	f.hints = append(f.hints, hint{s, ui.Rect{X: r.X - 2, Y: r.Y - 14, W: width, H: 28}})
	r.X += width
	return r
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
		return r.Add(LeftKey, "").Add(RightKey, "Change")
	}
	return r.Add(AcceptKey, "Choose")
}

// Help ends the row with a sentence on the right.
func (r HintRow) Help(text string) {
	r.batch.Text(text, ui.Width-20, r.Y, ui.Style{Size: 14, Align: ui.Right, Colour: paint.Mist, Fit: ui.Width - 30 - r.X})
}

// clickHints turns a click on a hint into its shortcut.
func (f *Frame) clickHints() {
	f.Clicked = Shortcut{}
	for _, h := range f.hints {
		if f.Pointer.Clicked(h.box) {
			f.Clicked, f.Pointer.Click = h.key, false
			f.Said |= h.key.Command
		}
	}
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
