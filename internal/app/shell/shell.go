// Package shell is what every screen of the game stands on: the stack of
// screens, the frame's input and time, sound, toasts, dialogs and the console.
// It knows no particular screen, no match and no room.
//
// Only Poll and the drawing need a display. All else is a function of the
// readings and the times that Tick is given, which is how the game is tested.
package shell

import (
	"context"
	"time"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/app/console"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Config is what a Shell is made of.
type Config struct {
	Settings  *settings.Store[settings.Settings]
	Clipboard Clipboard
	// Export gives the player a file, and returns where it is, in words that follow "saved". It may block.
	Export func(name string, data []byte) (where string, err error)
	// PickFile, if set, has the system ask for a file. The window is told of it later.
	PickFile func()
	Folders  backup.Folders
	Mixer    *audio.Mixer // nil is silent
	Art      *Art
	Batch    *ui.Batch
	// Rules are those whose art is kept ready while no screen shows a fight.
	Rules *sim.Rules
}

// Shell is what every screen needs.
type Shell struct {
	// EachFrame, if set, is work that goes on whatever the screens.
	EachFrame func()
	// These are as in Config.
	PickFile func()
	Folders  backup.Folders

	Stack
	Frame
	Settings *settings.Settings // in use; see SaveSettings
	Mixer    *audio.Mixer
	Art      *Art
	Console  console.Console
	Debug    DebugOverlay
	// Loading says that the last frame drawn was the loading screen.
	Loading bool

	// These are cleared before each frame, for the screens to set again.
	Badge    Badge           // what a screen beneath is doing
	Over     func(*ui.Batch) // and what it draws over the others
	Steering bool            // a person has a fighter in hand, for the touch controls
	Menu     *menu.Menu      // the one being worked

	ctx       context.Context
	rules     *sim.Rules
	store     *settings.Store[settings.Settings] // belongs to the work of OnDisk
	saved     settings.Settings
	clipboard Clipboard
	export    func(string, []byte) (string, error)
	finished  chan func() // from InBackground
	diskJobs  []*diskJob  // in order
	shown     Screen      // the page that was last drawn
	shownAt   float64     // and since when
	toast     toast
	muted     bool // and the log says why
}

// New returns a shell with no screens. It closes them all when ctx ends.
func New(ctx context.Context, c Config, now time.Time) *Shell {
	inUse := c.Settings.Value
	sh := &Shell{
		Frame:    Frame{Now: now, batch: c.Batch, bindings: &inUse.Bindings, navigator: input.Navigator{Seat: input.Alone}},
		Settings: &inUse, Mixer: c.Mixer, Art: c.Art, Debug: DebugOverlay{Prediction: true, Smoothing: true}, Loading: true,
		PickFile: c.PickFile, Folders: c.Folders,
		ctx: ctx, rules: c.Rules, store: c.Settings, saved: inUse, clipboard: c.Clipboard, export: c.Export, finished: make(chan func()),
	}
	// A direction that is still held from the last screen must not scroll the next.
	sh.onPush = sh.StopRepeating
	return sh
}

// Context ends when the window closes.
func (sh *Shell) Context() context.Context { return sh.ctx }

// Active reports whether the player can see a screen and is working it.
func (sh *Shell) Active(s Screen) bool { return sh.Top() == s && !sh.Loading }

// Tick is one drawn frame's update. It reports whether the game goes on.
func (sh *Shell) Tick(now time.Time, reading *input.Reading) bool {
	sh.advance(now, reading, sh.topLayer().isTypist)
	sh.listen()
	select {
	case then := <-sh.finished:
		then()
	case <-sh.ctx.Done():
		sh.Quit()
	default:
	}
	sh.finishDiskJobs()
	if sh.EachFrame != nil {
		sh.EachFrame()
	}

	sh.Badge, sh.Over = Badge{}, nil
	sh.Debug.Latest, sh.Steering, sh.Menu = DebugReading{}, false, nil
	for i := 0; i < len(sh.layers); i++ { //nolint:intrange // A screen may change the stack as it runs.
		if r := sh.layers[i].runner; r != nil {
			r.Run()
		}
	}
	if top := sh.Top(); top != nil && (!sh.Loading || sh.asking()) {
		top.Update()
	}
	sh.Debug.record(sh.Elapsed)
	sh.mix()
	return len(sh.layers) > 0
}

// listen acts on the keys that work on every screen.
func (sh *Shell) listen() {
	d := &sh.Devices
	for i := range d.Pads {
		switch pad := &d.Pads[i]; {
		case pad.Left:
			sh.Mention("Gamepad unplugged")
		case pad.Arrived && !pad.Standard:
			sh.Mention("This gamepad's layout is unknown: check its buttons in Settings")
		case pad.Arrived:
			sh.Mention("Gamepad connected")
		}
	}
	sh.Debug.listen(&d.Struck)
	switch {
	case d.Struck[input.KeyF2]:
		sh.toggleConsole()
	case d.Struck[input.KeyF11], d.Struck[input.KeyEnter] && d.Holding(input.KeyAltLeft):
		sh.Settings.Fullscreen = !sh.Settings.Fullscreen
		sh.SaveSettings()
	}
}
