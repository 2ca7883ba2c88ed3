package shell

import (
	"slices"

	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Screen is one page of the game. To add one, write these two methods and push
// it; the interfaces below are optional.
type Screen interface {
	// Update takes the player's input. Only the top screen gets it.
	Update()
	Draw(b *ui.Batch)
}

// runner is a screen with work to do in every frame, even beneath others. All
// of them run, from the bottom up, before the top screen's Update.
type runner interface{ Run() }

// closer is a screen with something to end when it leaves the stack, which
// every screen does before the window closes.
type closer interface{ Close() }

// viewer is a screen that shows a fight. Its rules' art is loaded while it
// shows, and its stage's music plays.
type viewer interface{ Scene() Scene }

// Scene is what a fight needs of the shell.
type Scene struct {
	Rules *sim.Rules
	Music string
}

// Overlay, embedded in a screen, has the screens beneath it drawn first.
type Overlay struct{}

func (Overlay) showsBeneath() {}

// Typist, embedded in a screen, keeps the fighters' keys from working its menu.
type Typist struct{}

func (Typist) takesLetters() {}

// layer is a screen in the stack. What it can do is asked once, because the
// runtime allocates now and then to remember such questions.
type layer struct {
	page                Screen
	runner              runner
	viewer              viewer
	isOverlay, isTypist bool
}

// Stack is the screens that are open, the first at the bottom.
type Stack struct {
	layers []layer
	onPush func()
}

// Push opens a screen.
func (st *Stack) Push(s Screen) {
	l := layer{page: s}
	l.runner, _ = s.(runner)
	l.viewer, _ = s.(viewer)
	_, l.isOverlay = s.(interface{ showsBeneath() })
	_, l.isTypist = s.(interface{ takesLetters() })
	st.layers = append(st.layers, l)
	st.onPush()
}

func (st *Stack) topLayer() layer {
	if len(st.layers) == 0 {
		return layer{}
	}
	return st.layers[len(st.layers)-1]
}

// Top returns the screen that has the input, or nil once all have closed.
func (st *Stack) Top() Screen { return st.topLayer().page }

// Find returns the highest screen in the stack that is an S.
func Find[S Screen](sh *Shell) (found S, ok bool) {
	for _, l := range slices.Backward(sh.layers) {
		if found, ok = l.page.(S); ok {
			break
		}
	}
	return found, ok
}

// page returns the place in the stack of the lowest screen that shows.
func (st *Stack) page() int {
	at := len(st.layers) - 1
	for at > 0 && st.layers[at].isOverlay {
		at--
	}
	return max(at, 0)
}

// Pop closes the top screen. The window closes with the last.
func (st *Stack) Pop() {
	top := st.Top()
	st.layers = slices.Delete(st.layers, len(st.layers)-1, len(st.layers))
	if c, ok := top.(closer); ok {
		c.Close()
	}
}

// PopTo closes all that is above a screen.
func (st *Stack) PopTo(s Screen) {
	for len(st.layers) > 0 && st.Top() != s {
		st.Pop()
	}
}

// Leave closes a screen and all that is above it.
func (st *Stack) Leave(s Screen) {
	if slices.ContainsFunc(st.layers, func(l layer) bool { return l.page == s }) {
		st.PopTo(s)
		st.Pop()
	}
}

// ToTitle closes all but the title screen.
func (st *Stack) ToTitle() { st.PopTo(st.layers[0].page) }

// Instead returns an item's action that first closes the screen that it is on.
func (st *Stack) Instead(do func()) func() {
	return func() {
		st.Pop()
		do()
	}
}

// Quit closes every screen, and so the window.
func (st *Stack) Quit() { st.PopTo(nil) }

// Shows reports whether a screen is the page that is drawn, with or without overlays.
func (st *Stack) Shows(s Screen) bool { return len(st.layers) > 0 && st.layers[st.page()].page == s }
