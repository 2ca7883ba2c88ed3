package app

import "fmt"

// clipboard is the system's, or a test's.
type clipboard struct {
	read  func() (string, error)
	write func(string) error
}

// inBackground runs slow work off the frame loop, and then the function that it
// returns on it. On Linux the clipboard is another program, which may hang.
func (a *App) inBackground(work func() (then func())) {
	go func() {
		then := work()
		select {
		case a.finished <- then:
		case <-a.ctx.Done():
		}
	}()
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
