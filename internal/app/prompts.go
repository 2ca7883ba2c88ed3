package app

import (
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// shortcut is a thing that a screen does for a key, for a pad's button, or for
// a click on the hint that shows them.
type shortcut struct {
	keyCap, padCap string
	command        input.Command // if it is zero, key and pad are used
	key            input.Key
	pad            input.Control
}

// noKey is the key of a shortcut whose screen reads the keyboard for itself.
const noKey = input.KeyCount

var (
	acceptKey = shortcut{keyCap: "Enter", padCap: "A", command: input.Accept}
	backKey   = shortcut{keyCap: "Esc", padCap: "B", command: input.Back}
	pauseKey  = shortcut{keyCap: "Esc", padCap: "Start", command: input.Pause}
	upKey     = shortcut{keyCap: "↑", padCap: "↑", command: input.MenuUp}
	downKey   = shortcut{keyCap: "↓", padCap: "↓", command: input.MenuDown}
	leftKey   = shortcut{keyCap: "←", padCap: "←", command: input.MenuLeft}
	rightKey  = shortcut{keyCap: "→", padCap: "→", command: input.MenuRight}
)

func newShortcut(key input.Key, pad input.Control) shortcut {
	return shortcut{keyCap: key.String(), padCap: pad.String(), key: key, pad: pad}
}

// pressed reports whether the player used a shortcut in this frame.
func (a *App) pressed(s shortcut) bool {
	if s.command != 0 {
		return a.said.Has(s.command)
	}
	return a.clicked == s || s.key != noKey && a.devices.Struck[s.key] || a.devices.Pressed(s.pad)
}

// hint is a shortcut as it was last drawn.
type hint struct {
	shortcut
	box ui.Rect
}

// hintRow draws hints from left to right.
type hintRow struct {
	app  *App
	x, y float64
}

const footerY = ui.Height - 17

// footer starts the row of hints at the foot of a screen, in place of those of
// any screen beneath.
func (a *App) footer(b *ui.Batch) hintRow {
	a.hints = a.hints[:0]
	b.Fill(ui.Rect{Y: footerY - 17, W: ui.Width, H: 34}, paint.Ink)
	return hintRow{a, 20, footerY}
}

// add draws a hint. One that does nothing in words shares the next one's.
func (r hintRow) add(s shortcut, does string) hintRow {
	a, label := r.app, s.keyCap
	if a.devices.PadInUse {
		label = s.padCap
	}
	var width float64
	if does == "" {
		width = a.batch.KeyCap(label, r.x, r.y, 19) + 4
	} else {
		width = a.batch.Hint(label, does, r.x, r.y)
	}
	a.hints = append(a.hints, hint{s, ui.Rect{X: r.x - 2, Y: r.y - 14, W: width, H: 28}})
	r.x += width
	return r
}

// use adds the hint for the item that has a menu's focus.
func (r hintRow) use(item *menu.Item) hintRow {
	if item.Do == nil {
		return r.add(leftKey, "").add(rightKey, "Change")
	}
	return r.add(acceptKey, "Choose")
}

// help ends the row with a sentence on the right.
func (r hintRow) help(text string) {
	r.app.batch.Text(text, ui.Width-20, r.y, ui.Style{Size: 14, Align: ui.Right, Colour: paint.Mist, Fit: ui.Width - 30 - r.x})
}

// clickHints turns a click on a hint into its shortcut.
func (a *App) clickHints() {
	a.clicked = shortcut{}
	for _, h := range a.hints {
		if a.pointer.Clicked(h.box) {
			a.clicked, a.pointer.Click = h.shortcut, false
			a.said |= h.command
		}
	}
}
