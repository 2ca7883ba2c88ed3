package shell

import (
	"context"
	"errors"
	"fmt"
)

// Clipboard is the system's, or a test's. It is used in the background, because
// on Linux it is another program, which may hang.
type Clipboard struct {
	Read  func() (string, error)
	Write func(string) error
}

// CopyText puts text on the clipboard, and says what it was.
func (sh *Shell) CopyText(what, text string) {
	sh.InBackground(func() func() {
		if err := sh.clipboard.Write(text); err != nil {
			return func() { sh.Warn(fmt.Errorf("cannot copy: %w", err)) }
		}
		return func() { sh.Mention(what + " copied") }
	})
}

func (sh *Shell) pasteText(into func(string)) {
	sh.InBackground(func() func() {
		text, err := sh.clipboard.Read()
		if errors.Is(err, context.Canceled) { // The player thought better of it.
			return func() {}
		} else if err != nil {
			return func() { sh.Warn(fmt.Errorf("cannot paste: %w", err)) }
		}
		return func() { into(text) }
	})
}
