package app

import (
	"slices"

	"github.com/backstep-game/backstep/internal/draw/ui"
)

// screen is one page of the game. To add one, write these two methods and push
// it; the interfaces below are optional.
type screen interface {
	// update takes the player's input. Only the top screen gets it.
	update()
	draw(b *ui.Batch)
}

// runner is a screen with work to do in every frame, even beneath others. All
// of them run, from the bottom up, before the top screen's update.
type runner interface{ run() }

// closer is a screen with something to end when it leaves the stack, which
// every screen does before the window closes.
type closer interface{ close() }

// viewer is a screen that shows a fight. Its rules' art is loaded while it
// shows, and its stage's music plays.
type viewer interface{ fightView() *fightView }

// overlay, embedded in a screen, has the screens beneath it drawn first.
type overlay struct{}

func (overlay) showsBeneath() {}

// typist, embedded in a screen, keeps the fighters' keys from working its menu.
type typist struct{}

func (typist) takesLetters() {}

// layer is a screen in the stack. What it can do is asked once, because the
// runtime allocates now and then to remember such questions.
type layer struct {
	screen          screen
	runner          runner
	viewer          viewer
	overlay, typist bool
}

func (a *App) push(s screen) {
	l := layer{screen: s}
	l.runner, _ = s.(runner)
	l.viewer, _ = s.(viewer)
	_, l.overlay = s.(interface{ showsBeneath() })
	_, l.typist = s.(interface{ takesLetters() })
	a.stack = append(a.stack, l)
	// A direction that is still held from the last screen must not scroll this one.
	a.navigator.Release()
}

func (a *App) topLayer() layer {
	if len(a.stack) == 0 {
		return layer{}
	}
	return a.stack[len(a.stack)-1]
}

func (a *App) top() screen { return a.topLayer().screen }

// find returns the highest screen in the stack that is an S.
func find[S screen](a *App) (found S, ok bool) {
	for _, l := range slices.Backward(a.stack) {
		if found, ok = l.screen.(S); ok {
			break
		}
	}
	return found, ok
}

// page returns the place in the stack of the lowest screen that shows.
func (a *App) page() int {
	at := len(a.stack) - 1
	for at > 0 && a.stack[at].overlay {
		at--
	}
	return max(at, 0)
}

// pop closes the top screen. The window closes with the last.
func (a *App) pop() {
	top := a.top()
	a.stack = slices.Delete(a.stack, len(a.stack)-1, len(a.stack))
	if c, ok := top.(closer); ok {
		c.close()
	}
}

// popTo closes all that is above a screen; with nil, everything.
func (a *App) popTo(s screen) {
	for len(a.stack) > 0 && a.top() != s {
		a.pop()
	}
}

// leave closes a screen and all that is above it.
func (a *App) leave(s screen) {
	if slices.ContainsFunc(a.stack, func(l layer) bool { return l.screen == s }) {
		a.popTo(s)
		a.pop()
	}
}

// toTitle closes all but the title screen.
func (a *App) toTitle() { a.popTo(a.stack[0].screen) }

// instead returns an item's action that first closes the screen that it is on.
func (a *App) instead(do func()) func() {
	return func() {
		a.pop()
		do()
	}
}
