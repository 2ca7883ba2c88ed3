package app

import (
	"cmp"
	"strings"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// keyRows is the keyboard on the screen, for a pad or a mouse.
var keyRows = [...]string{"1234567890.:/-", "ABCDEFGHIJKLMN", "OPQRSTUVWXYZ_ "}

const keyColumns = 14

var (
	pasteKey  = shortcut{keyCap: "Ctrl+V", padCap: "Y", key: noKey, pad: input.PadY}
	deleteKey = shortcut{keyCap: "Backspace", padCap: "X", key: noKey, pad: input.PadX}
)

// verb is a button that acts on an entry's text, or says what is wrong with it.
type verb struct {
	label string
	do    func(text string) error
}

// entry asks for a line of text.
type entry struct {
	typist
	app               *App
	title, ask, blank string
	// verbs are what can be done with the text. Enter does the first.
	verbs []verb

	field   menu.Field
	problem string
	row     int // 0 is the field, and then come the keyRows and the buttons
	column  int
}

const buttonRow = len(keyRows) + 1

var entryField = ui.Rect{X: 130, Y: 160, W: 700, H: 44}

func keyBox(row, column int) ui.Rect {
	return ui.Rect{X: 133 + 50*float64(column), Y: 222 + 48*float64(row), W: 44, H: 40}
}

// The buttons under the keys, from the left.
const (
	pasteButton = iota
	deleteButton
	firstVerb
)

func (e *entry) buttons() int { return firstVerb + len(e.verbs) }

func (e *entry) buttonBox(button int) ui.Rect {
	pitch := entryField.W / float64(e.buttons())
	return ui.Rect{X: entryField.X + 8 + pitch*float64(button), Y: 430, W: pitch - 22, H: 38}
}

// button returns the button under the focus's column.
func (e *entry) button() int { return e.column * e.buttons() / keyColumns }

func (e *entry) focusButton(button int) {
	e.row, e.column = buttonRow, (button*keyColumns+keyColumns/2)/e.buttons()
}

func (e *entry) update() {
	a := e.app
	if a.wentBack() {
		return
	}
	if e.field.Type(&a.devices, a.elapsed) {
		e.row, e.problem = 0, ""
	}
	clicked := e.moveFocus()
	use := clicked || a.said.Has(input.Accept)
	onButton := func(button int) bool { return use && e.row == buttonRow && e.button() == button }
	keys := &a.devices.Struck
	switch {
	case onButton(pasteButton), a.pressed(pasteKey),
		a.devices.Shortcut() && keys[input.KeyV], a.devices.Holding(input.KeyShiftLeft) && keys[input.KeyInsert]:
		a.pasteText(e.paste)
	case onButton(deleteButton), a.pressed(deleteKey):
		e.field.Backspace()
		a.mixer.Play(audio.Back)
	case use && e.row == buttonRow:
		e.submit(e.verbs[e.button()-firstVerb])
	case use && e.row == 0, a.said.Has(input.Pause):
		e.submit(e.verbs[0])
	case use:
		e.field.Insert(keyRows[e.row-1][e.column : e.column+1])
		a.mixer.Play(audio.Move)
	}
}

func (e *entry) submit(v verb) {
	if err := v.do(strings.TrimSpace(e.field.Text)); err != nil {
		e.problem = sentence(err)
		e.app.mixer.Play(audio.Refuse)
		return
	}
	e.app.mixer.Play(audio.Accept)
}

// paste replaces the text, since what is pasted here is always the whole answer.
func (e *entry) paste(text string) {
	pasted := menu.Field{Limit: e.field.Limit}
	switch text = strings.TrimSpace(text); {
	case text == "":
		e.problem = "There is no text on the clipboard."
	case !pasted.Insert(text):
		e.problem = "What is on the clipboard is too long to go here."
	default:
		e.field, e.row, e.problem = pasted, 0, ""
	}
}

func (e *entry) moveFocus() (clicked bool) {
	a := e.app
	e.row = menu.Wrap(e.row+a.said.Downward(), buttonRow+1)
	switch across := a.said.Across(); {
	case e.row == buttonRow && across != 0:
		e.focusButton(menu.Wrap(e.button()+across, e.buttons()))
	case e.row > 0:
		e.column = menu.Wrap(e.column+across, keyColumns)
	}
	// Only a click moves the focus, so that a nudged mouse cannot steal Enter.
	for column := range keyColumns {
		for row := 1; row < buttonRow; row++ {
			if a.pointer.Clicked(keyBox(row, column)) {
				e.row, e.column, clicked = row, column, true
			}
		}
	}
	for button := range e.buttons() {
		if a.pointer.Clicked(e.buttonBox(button)) {
			e.focusButton(button)
			clicked = true
		}
	}
	if a.pointer.Clicked(entryField) {
		e.row = 0
	}
	return clicked
}

func (e *entry) draw(b *ui.Batch) {
	a := e.app
	b.Backdrop(a.seconds)
	b.Heading(e.title)
	b.Panel(ui.Rect{X: 100, Y: 104, W: 760, H: 384}, "", paint.Violet)
	b.Text(e.ask, entryField.X, 132, ui.Style{Face: ui.Bold, Size: 18})
	b.Field(entryField, e.field.Text, e.blank, e.field.Caret, a.seconds, ui.Focus(e.row == 0))
	b.Paragraph(e.problem, ui.Rect{X: entryField.X, Y: 216, W: entryField.W, H: 46}, ui.Style{Face: ui.Bold, Size: 16, Colour: paint.Coral.Light()})
	for i, keys := range keyRows {
		for column := range keyColumns {
			box, fill := keyBox(i+1, column), paint.Dusk
			if e.row == i+1 && e.column == column {
				fill = paint.Coral
			}
			b.Slab(box.Inset(-2), ui.Lean/2, paint.Ink)
			b.Slab(box, ui.Lean/2, fill)
			x, y := box.Centre()
			b.Text(cmp.Or(strings.TrimSpace(keys[column:column+1]), "space"), x, y, ui.Style{Face: ui.Bold, Size: 20, Align: ui.Centre, Fit: box.W - 6})
		}
	}
	labels := []string{"Paste", "Delete"}
	for _, v := range e.verbs {
		labels = append(labels, v.label)
	}
	for button, label := range labels {
		b.Button(e.buttonBox(button), label, ui.Focus(e.row == buttonRow && e.button() == button))
	}
	does := "Press"
	if e.row == 0 {
		does = e.verbs[0].label
	}
	a.footer(b).add(acceptKey, does).add(pasteKey, "Paste").add(deleteKey, "Delete").add(backKey, "Back")
}
