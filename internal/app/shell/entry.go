package shell

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// keyRows is the keyboard on the screen, for a pad or a mouse.
var keyRows = [...]string{"1234567890.:/-", "ABCDEFGHIJKLMN", "OPQRSTUVWXYZ_ "}

const keyColumns = 14

var (
	pasteKey  = Shortcut{KeyCap: "Ctrl+V", PadCap: "Y", Key: noKey, Pad: input.PadY}
	deleteKey = Shortcut{KeyCap: "Backspace", PadCap: "X", Key: noKey, Pad: input.PadX}
)

// Verb is a button that acts on an entry's text, or says what is wrong with it.
type Verb struct {
	Label string
	Do    func(text string) error
}

// Entry asks for a line of text.
type Entry struct {
	Typist
	shell                  *Shell
	Title, Question, Blank string
	// Verbs are what can be done with the text. Enter does the first.
	Verbs []Verb

	Field   menu.Field
	problem string
	row     int // 0 is the field, and then come the keyRows and the buttons
	column  int
}

// Ask opens an entry.
func (sh *Shell) Ask(e *Entry) {
	e.shell = sh
	sh.Push(e)
}

// Replace takes a whole answer that was typed elsewhere, and reports whether it all fits.
func (e *Entry) Replace(text string) bool {
	e.Field, e.row, e.problem = menu.Field{Limit: e.Field.Limit}, 0, ""
	if e.Field.Insert(text) {
		return true
	}
	e.Field.Insert(plaintext.Clean(text, e.Field.Limit))
	e.problem = fmt.Sprintf("There is room for %d characters, so the rest is left off.", e.Field.Limit)
	return false
}

const buttonRow = len(keyRows) + 1

// EntryField is where the text shows.
var EntryField = ui.Rect{X: 130, Y: 160, W: 700, H: 44}

func keyBox(row, column int) ui.Rect {
	return ui.Rect{X: 133 + 50*float64(column), Y: 222 + 48*float64(row), W: 44, H: 40}
}

// The buttons under the keys, from the left.
const (
	pasteButton = iota
	deleteButton
	firstVerb
)

func (e *Entry) buttons() int { return firstVerb + len(e.Verbs) }

func (e *Entry) buttonBox(button int) ui.Rect {
	pitch := EntryField.W / float64(e.buttons())
	return ui.Rect{X: EntryField.X + 8 + pitch*float64(button), Y: 430, W: pitch - 22, H: 38}
}

// button returns the button under the focus's column.
func (e *Entry) button() int { return e.column * e.buttons() / keyColumns }

func (e *Entry) focusButton(button int) {
	e.row, e.column = buttonRow, (button*keyColumns+keyColumns/2)/e.buttons()
}

func (e *Entry) Narrate() string { return e.Question + " " + e.Field.Text + " " + e.problem }

func (e *Entry) Update() {
	sh := e.shell
	if sh.WentBack() {
		return
	}
	if e.Field.Type(&sh.Devices, sh.Elapsed) {
		e.row, e.problem = 0, ""
	}
	clicked := e.moveFocus()
	use := clicked || sh.Said.Has(input.Accept)
	onButton := func(button int) bool { return use && e.row == buttonRow && e.button() == button }
	keys := &sh.Devices.Struck
	switch {
	case onButton(pasteButton), sh.Pressed(pasteKey),
		sh.Devices.Shortcut() && keys[input.KeyV], sh.Devices.Holding(input.KeyShiftLeft) && keys[input.KeyInsert]:
		sh.pasteText(e.paste)
	case onButton(deleteButton), sh.Pressed(deleteKey):
		if e.Field.Text != "" {
			sh.Mixer.Play(audio.Back)
		}
		e.Field.Backspace()
	case use && e.row == buttonRow:
		e.submit(e.Verbs[e.button()-firstVerb])
	case use && e.row == 0, sh.Said.Has(input.Pause):
		e.submit(e.Verbs[0])
	case use:
		e.Field.Insert(keyRows[e.row-1][e.column : e.column+1])
		sh.Mixer.Play(audio.Move)
	}
}

func (e *Entry) submit(v Verb) {
	if err := v.Do(strings.TrimSpace(e.Field.Text)); err != nil {
		e.problem = Sentence(err)
		e.shell.Mixer.Play(audio.Refuse)
		return
	}
	e.shell.Mixer.Play(audio.Accept)
}

// paste replaces the text, since what is pasted here is always the whole answer.
func (e *Entry) paste(text string) {
	pasted := menu.Field{Limit: e.Field.Limit}
	switch text = strings.TrimSpace(text); {
	case text == "":
		e.problem = "There is no text on the clipboard."
	case !pasted.Insert(text):
		e.problem = "What is on the clipboard is too long to go here."
	default:
		e.Field, e.row, e.problem = pasted, 0, ""
	}
}

func (e *Entry) moveFocus() (clicked bool) {
	sh := e.shell
	e.row = menu.Wrap(e.row+sh.Said.Downward(), buttonRow+1)
	switch across := sh.Said.Across(); {
	case e.row == buttonRow && across != 0:
		e.focusButton(menu.Wrap(e.button()+across, e.buttons()))
	case e.row > 0:
		e.column = menu.Wrap(e.column+across, keyColumns)
	}
	// Only a click moves the focus, so that a nudged mouse cannot steal Enter.
	for column := range keyColumns {
		for row := 1; row < buttonRow; row++ {
			if sh.Pointer.Clicked(keyBox(row, column)) {
				e.row, e.column, clicked = row, column, true
			}
		}
	}
	for button := range e.buttons() {
		if sh.Pointer.Clicked(e.buttonBox(button)) {
			e.focusButton(button)
			clicked = true
		}
	}
	if sh.Pointer.Clicked(EntryField) {
		e.row = 0
	}
	return clicked
}

func (e *Entry) Draw(b *ui.Batch) {
	sh := e.shell
	b.Backdrop(sh.Seconds)
	b.Heading(e.Title)
	b.Panel(ui.Rect{X: 100, Y: 104, W: 760, H: 384}, "", paint.Violet)
	b.Text(e.Question, EntryField.X, 132, ui.Style{Face: ui.Bold, Size: 18})
	b.Field(EntryField, e.Field.Text, e.Blank, e.Field.Caret, sh.Seconds, ui.Focus(e.row == 0))
	b.Paragraph(e.problem, ui.Rect{X: EntryField.X, Y: 216, W: EntryField.W, H: 46}, ui.Style{Face: ui.Bold, Size: 16, Colour: paint.Coral.Light()})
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
	for _, v := range e.Verbs {
		labels = append(labels, v.Label)
	}
	for button, label := range labels {
		b.Button(e.buttonBox(button), label, ui.Focus(e.row == buttonRow && e.button() == button))
	}
	does := "Press"
	if e.row == 0 {
		does = e.Verbs[0].Label
	}
	sh.Footer(b).Add(AcceptKey, does).Add(pasteKey, "Paste").Add(deleteKey, "Delete").Add(BackKey, "Back")
}
