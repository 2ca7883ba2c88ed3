package menu

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// Field is a line of text being edited.
type Field struct {
	Text  string
	Caret int // a byte offset in Text
	Limit int // in characters

	backspace, remove, left, right input.Repeater
}

// Insert puts text at the caret, without line breaks or other control
// characters. Text that does not fit is refused whole: half an invite is no use.
func (f *Field) Insert(text string) bool {
	if len(text) > 2*utf8.UTFMax*f.Limit {
		return false
	}
	text = strings.Map(func(r rune) rune {
		if !plaintext.Printable(r) {
			return -1
		}
		return r
	}, text)
	if utf8.RuneCountInString(f.Text)+utf8.RuneCountInString(text) > f.Limit {
		return false
	}
	f.Text, f.Caret = f.Text[:f.Caret]+text+f.Text[f.Caret:], f.Caret+len(text)
	return true
}

// Backspace removes the character before the caret.
func (f *Field) Backspace() {
	_, size := utf8.DecodeLastRuneInString(f.Text[:f.Caret])
	f.Text, f.Caret = f.Text[:f.Caret-size]+f.Text[f.Caret:], f.Caret-size
}

// Type applies a frame's typing and editing keys, and reports whether the text changed.
func (f *Field) Type(d *input.Devices, elapsed time.Duration) bool {
	pressed := func(r *input.Repeater, key input.Key) bool { return r.Fire(d.Struck[key], d.Held[key], elapsed) }
	was := f.Text
	if !d.Shortcut() {
		for _, r := range d.Text {
			f.Insert(string(r))
		}
	}
	if pressed(&f.backspace, input.KeyBackspace) {
		f.Backspace()
		if d.Shortcut() {
			f.Text, f.Caret = f.Text[f.Caret:], 0
		}
	}
	_, before := utf8.DecodeLastRuneInString(f.Text[:f.Caret])
	_, after := utf8.DecodeRuneInString(f.Text[f.Caret:])
	switch {
	case pressed(&f.remove, input.KeyDelete):
		f.Text = f.Text[:f.Caret] + f.Text[f.Caret+after:]
	case pressed(&f.left, input.KeyArrowLeft):
		f.Caret -= before
	case pressed(&f.right, input.KeyArrowRight):
		f.Caret += after
	case d.Struck[input.KeyHome]:
		f.Caret = 0
	case d.Struck[input.KeyEnd]:
		f.Caret = len(f.Text)
	}
	return f.Text != was
}
