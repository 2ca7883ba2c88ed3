package app

import "fmt"

// clipboard is the system's, or a test's. It is used in the background, because
// on Linux it is another program, which may hang.
type clipboard struct {
	read  func() (string, error)
	write func(string) error
}

func (a *App) copyText(what, text string) {
	a.inBackground(func() func() {
		if err := a.clipboard.write(text); err != nil {
			return func() { a.warn(fmt.Errorf("cannot copy: %w", err)) }
		}
		return func() { a.mention(what + " copied") }
	})
}

func (a *App) pasteText(into func(string)) {
	a.inBackground(func() func() {
		text, err := a.clipboard.read()
		if err != nil {
			return func() { a.warn(fmt.Errorf("cannot paste: %w", err)) }
		}
		return func() { into(text) }
	})
}
