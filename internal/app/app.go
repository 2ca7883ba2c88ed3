// Package app is the game's window: a stack of screens, driven by one frame
// loop. It joins input, matches, drawing and sound, and holds no rule of the
// game or of the network.
//
// Only window.go and the drawing need a display. All else is a function of the
// readings and the times that App.tick is given, which is how it is tested.
package app

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/console"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/render"
)

// machine is what the game uses of the computer, besides the window.
type machine struct {
	configFolder, replayFolder string
	clipboard                  clipboard
	mixer                      *audio.Mixer // nil is silent
	art                        *render.Art
	stunServer                 string // for those who opt in
	seed                       func() uint32
}

// App is all that the screens share.
type App struct {
	machine
	ctx      context.Context
	request  launch.Request
	rules    *sim.Rules
	settings *settings.Store[settings.Settings]
	saved    settings.Settings
	// picks is the last choice at a select screen, where the next one starts.
	picks sim.Setup
	// training is nil before the first visit there.
	training *trainingPrefs
	arena    arenaPlan

	// useSTUN is the opt-in to stunServer.
	useSTUN bool

	stack []layer
	// verdict is what the command line is told when the window closes.
	verdict  error
	goodbyes []<-chan struct{} // of parties that are hanging up
	finished chan func()       // from inBackground

	// The present frame.
	now       time.Time
	elapsed   time.Duration
	seconds   float64 // since the window opened, for animation
	devices   input.Devices
	navigator input.Navigator
	said      input.Command
	pointer   menu.Pointer
	wheel     float64 // less than a notch, left over
	clicked   shortcut
	pointedAt float64 // when the mouse was last used
	steering  bool    // a person has a fighter in hand, for the touch controls
	focus     string  // the menu item that has it, for a web page's screen reader

	batch   *ui.Batch
	loading bool
	shown   screen  // the page that was last drawn
	shownAt float64 // and since when
	hints   []hint
	badge   string // what a screen beneath is doing, if it says so in this frame
	toast   toast
	log     console.Console
	debug   debugOverlay
	muted   bool // and the log says why
}

// newApp fails only if the request cannot be opened at all.
func newApp(ctx context.Context, request launch.Request, m machine, now time.Time) (*App, error) {
	if len(request.Options.Rules.StagesFor(sim.ModeDuel)) == 0 {
		return nil, errors.New("the content folder leaves no duel stage, and the game's screens need one")
	}
	a := &App{
		machine: m, ctx: ctx, request: request, rules: request.Options.Rules, now: now,
		picks:     sim.Duel(request.Options.Fighter, uint8((int(request.Options.Fighter)+1)%len(request.Options.Rules.Characters))),
		debug:     debugOverlay{prediction: true, smoothing: true},
		navigator: input.Navigator{Seat: input.Alone}, finished: make(chan func()),
		batch: ui.NewBatch(), loading: true,
	}
	a.picks.Stage, a.arena = request.Options.Stage, newArenaPlan(a.rules)
	var unreadable error
	a.settings, unreadable = settings.Open(m.configFolder)
	a.saved = a.settings.Value

	a.push(a.newTitle())
	if unreadable != nil {
		a.reportSettings(unreadable)
	}
	var err error
	switch request.Screen {
	case launch.Host:
		a.host(request.Room).requested = true
	case launch.Join:
		a.join(request.Invite, request.Options.Spectate).requested = true
	case launch.Local:
		err = a.playRequested()
	case launch.Replay:
		err = a.watchFile(request.File)
	case launch.Title:
		a.offerRejoin()
	}
	return a, err
}

func (a *App) reportSettings(err error) {
	a.logf("%v", err)
	if a.request.Screen != launch.Title {
		a.warn(err)
		return
	}
	d := a.newDialog("Settings not read", sentence(err)+"\n\nThe game will use the defaults, and leave the file as it is.", menu.Item{Label: "OK", Do: a.pop})
	d.accent = paint.Coral
	a.push(d)
}

// options returns the command line's match options, with the settings for
// whatever it left open.
func (a *App) options() match.Options {
	options, s := a.request.Options, &a.settings.Value
	options.Rules = a.rules
	if options.Name == "" {
		options.Name = s.Name
	}
	if options.Delay == nil && s.Delay != settings.AutoDelay {
		options.Delay = new(s.Delay)
	}
	options.Timeout = cmp.Or(options.Timeout, time.Duration(s.Timeout)*time.Second)
	options.RelayOnly = options.RelayOnly || s.RelayOnly
	return options
}

// tick is one drawn frame's update. It reports whether the game goes on.
func (a *App) tick(now time.Time, reading *input.Reading) bool {
	a.now, a.elapsed = now, now.Sub(a.now)
	a.seconds += a.elapsed.Seconds()
	a.listen(reading)
	select {
	case then := <-a.finished:
		then()
	case <-a.ctx.Done():
		a.popTo(nil)
	default:
	}

	a.badge = ""
	a.debug.latest, a.steering, a.focus = debugReading{}, false, ""
	for i := 0; i < len(a.stack); i++ { //nolint:intrange // A screen may change the stack as it runs.
		if r := a.stack[i].runner; r != nil {
			r.run()
		}
	}
	if top := a.top(); top != nil && (!a.loading || a.asking()) {
		top.update()
	}
	a.debug.record(a.elapsed)
	a.mix()
	return len(a.stack) > 0
}

// inBackground runs slow work off the frame loop, and then the function that it
// returns on it.
func (a *App) inBackground(work func() (then func())) {
	go func() {
		then := work()
		select {
		case a.finished <- then:
		case <-a.ctx.Done():
		}
	}()
}

// listen reads the devices, and acts on the keys that work on every screen.
func (a *App) listen(reading *input.Reading) {
	d := &a.devices
	d.Update(reading)
	a.said = a.navigator.Commands(d, &a.settings.Value.Bindings, a.elapsed, a.topLayer().typist)

	var notches float64
	notches, a.wheel = math.Modf(a.wheel + d.Mouse.Wheel)
	a.pointer = menu.Pointer{Moved: d.MouseMoved, Click: d.Mouse.Click, Held: d.Mouse.Held, Wheel: int(notches)}
	a.pointer.X, a.pointer.Y = a.batch.Virtual(int(d.Mouse.X), int(d.Mouse.Y))
	a.clickHints()
	if d.MouseMoved || d.Mouse.Held {
		a.pointedAt = a.seconds
	}

	for i := range d.Pads {
		switch pad := &d.Pads[i]; {
		case pad.Left:
			a.mention("Gamepad unplugged")
		case pad.Arrived && !pad.Standard:
			a.mention("This gamepad's layout is unknown: check its buttons in Settings")
		case pad.Arrived:
			a.mention("Gamepad connected")
		}
	}
	a.debug.listen(&d.Struck)
	switch {
	case d.Struck[input.KeyF2]:
		a.toggleConsole()
	case d.Struck[input.KeyF11], d.Struck[input.KeyEnter] && d.Holding(input.KeyAltLeft):
		a.settings.Value.Fullscreen = !a.settings.Value.Fullscreen
		a.saveSettings()
	}
}

// paint draws the frame. With no screen it goes through the motions.
func (a *App) paint(dst *ebiten.Image) {
	if len(a.stack) == 0 {
		return
	}
	b, page := a.batch, a.page()
	b.Begin(dst)
	rules := a.rules
	if v := a.stack[page].viewer; v != nil {
		rules = v.fightView().rules
	}
	a.art.Want(rules, b.Scale())
	a.hints = a.hints[:0]
	if a.loading = a.art.Progress() < 1 && !a.canShowRejoined(); a.loading {
		b.Loading(a.art.Progress(), a.seconds)
		if a.shown = nil; a.asking() {
			a.top().draw(b)
		}
	} else {
		a.paintScreens(page)
	}
	drawBadge(b, a.badge, a.seconds)
	a.toast.draw(b, a.seconds)
	a.debug.draw(b)
	a.debug.drawn = b.End()
}

func (a *App) paintScreens(page int) {
	// Of a pile of cards only the top one shows.
	base := a.stack[page].screen
	if base.draw(a.batch); base != a.top() {
		a.top().draw(a.batch)
	}
	if a.shown != base {
		a.shown, a.shownAt = base, a.seconds
	}
	// A wipe uncovers each new page. Input never waits for it.
	const wipeSeconds, overhang = 0.22, 160
	if done := (a.seconds - a.shownAt) / wipeSeconds; done < 1 {
		edge := -overhang + (ui.Width+2*overhang)*done*(2-done)
		for i, colour := range [...]paint.Colour{paint.Violet, paint.Coral, paint.Ink} {
			a.batch.Slab(ui.Rect{X: edge + 30*float64(i), W: ui.Width + 2*overhang, H: ui.Height}, ui.Lean, colour)
		}
	}
}

// ease goes from 0 to 1 over some seconds from a moment, fast and then slowly.
func (a *App) ease(since, seconds float64) float64 {
	left := 1 - min(max((a.seconds-since)/seconds, 0), 1)
	return 1 - left*left*left
}

// shutDown closes every screen, so that recordings are complete and peers hear
// a goodbye, and returns the verdict.
func (a *App) shutDown() error {
	a.popTo(nil)
	for _, goodbye := range a.goodbyes {
		<-goodbye
	}
	return a.verdict
}
