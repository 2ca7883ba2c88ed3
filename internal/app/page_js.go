package app

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/settingsmenu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/app/title"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

const (
	// A phone has more pixels than it can paint quickly, or than anyone can see.
	maxDeviceScale = 2
	// A browser reports a wheel's turn in pixels.
	wheelNotch = 100
)

// webPage is the window inside a browser. Its other side is window.backstep, in
// internal/server/web/page/main.js.
type webPage struct {
	*window
	js, touch, events js.Value

	// What the page was last told.
	screen    string
	narration shell.Narration
	laidOn    ui.Rect
	// The picture's place in the page, and its own pixels to one of the page's.
	picture ui.Rect
	density float64
	mouse   input.Mouse // where the real one last was
	finger  bool        // the pointer is where a finger left it
	full    bool
}

func (w *window) run() error {
	page := js.Global().Get("backstep")
	p := &webPage{window: w, js: page, touch: page.Get("touch"), events: page.Get("events")}
	w.amend = p.amend
	borrowLetters(page)
	page.Call("started", js.FuncOf(func(js.Value, []js.Value) any {
		go p.betweenFrames(p.beatHidden)
		return nil
	}))
	// A browser can take a second to ready WebGL, which is time enough to join a room.
	for !page.Get("warm").Bool() {
		if _, _, err := w.tick(); err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return runWindow(p)
}

func (p *webPage) Update() error {
	if err := p.window.Update(); err != nil {
		return err
	}
	p.busy.Lock()
	defer p.busy.Unlock()
	if full := ebiten.IsFullscreen(); full != p.full {
		p.full, p.fullscreen, p.game.shell.Settings.Fullscreen = full, full, full
	}
	p.game.shell.Art.Hurry(p.game.shell.Loading)
	p.report()
	return nil
}

func (p *webPage) Layout(width, height int) (int, int) {
	p.density = min(ebiten.Monitor().DeviceScaleFactor(), maxDeviceScale)
	w, h := ui.Layout(width, height, p.density)
	p.picture.W, p.picture.H = float64(w)/p.density, float64(h)/p.density
	p.picture.X, p.picture.Y = (float64(width)-p.picture.W)/2, (float64(height)-p.picture.H)/2
	return w, h
}

// beatHidden is the beat of a hidden tab, which the page's worker times.
func (p *webPage) beatHidden() {
	sh := p.game.shell
	if sh.Top() == nil {
		return
	}
	// Art is painted only for frames that are drawn, and nobody should wait for it.
	sh.Loading = false
	sh.Art.Hurry(false)
	p.beat(true)
	// The effects stay, to say that a rival has come.
	v := sh.Settings.Volume
	sh.Mixer.SetVolume(float64(v.Master)/settings.MaxVolume, 0, float64(v.Effects)/settings.MaxVolume)
	p.report()
}

// amend adds the fingers and the page's own buttons to a reading.
func (p *webPage) amend(r *input.Reading) {
	r.Mouse.Wheel /= wheelNotch
	if r.Mouse.X != p.mouse.X || r.Mouse.Y != p.mouse.Y {
		p.mouse, p.finger = r.Mouse, false
	}
	r.Touch = input.TouchReading{InUse: p.touch.Get("inUse").Bool()}
	if p.finger = p.finger || r.Touch.InUse; p.finger {
		p.readFingers(r)
	}
	if p.events.Length() > 0 && !p.game.shell.Loading {
		event := p.events.Call("shift")
		p.act(r, event.Get("kind").String(), event.Get("text").String())
	}
}

func (p *webPage) readFingers(r *input.Reading) {
	t := p.touch
	buttons := func(name string) sim.Input { return input.TouchButtons(t.Get(name).Int()) }
	r.Touch.X, r.Touch.Y = t.Get("stickX").Float(), t.Get("stickY").Float()
	r.Touch.Held, r.Touch.Struck = buttons("held"), buttons("struck")
	r.Mouse = input.Mouse{
		X: (t.Get("x").Float() - p.picture.X) * p.density, Y: (t.Get("y").Float() - p.picture.Y) * p.density,
		Held: t.Get("down").Bool(), Click: t.Get("click").Bool(), Grab: t.Get("grab").Bool(), Wheel: t.Get("scroll").Float(),
		Swipe: t.Get("swipe").Int(),
	}
	t.Set("struck", 0)
	t.Set("click", false)
	t.Set("grab", false)
	t.Set("scroll", 0)
	t.Set("swipe", 0)
}

func (p *webPage) act(r *input.Reading, kind, text string) {
	sh := p.game.shell
	switch kind {
	case "back":
		r.Struck[input.KeyEscape] = true
	case "warning":
		sh.Warn(errors.New(text))
	case "typed":
		if e, ok := sh.Top().(*shell.Entry); ok && e.Replace(text) && len(e.Verbs) == 1 { // With more, there is a choice to make.
			r.Struck[input.KeyEnter] = true
		}
	case "used":
		control, _ := strconv.Atoi(text) // The page sends a number.
		sh.Use(control)
	case "opened":
		p.openFile(text)
	case "save":
		p.saveReplay()
	}
}

// openFile takes one that the player has picked, or dropped on the page.
func (p *webPage) openFile(path string) {
	switch sh := p.game.shell; {
	case p.screen != "fight" && strings.EqualFold(filepath.Ext(path), ".zip"):
		settingsmenu.RestoreBackup(sh, path)
	case p.screen == "title" || p.screen == "replays":
		replays.Watch(sh, path)
	default:
		sh.Mention("Open replays from the title screen. A backup's name ends in .zip")
	}
}

func pickFile() { js.Global().Get("backstep").Call("pickFile") }

// saveReplay downloads the recording that is showing, or that has the focus.
func (p *webPage) saveReplay() {
	sh := p.game.shell
	top, ok := sh.Top().(interface{ Path() string })
	if !ok {
		return
	}
	path := top.Path()
	if path == "" {
		sh.Mention("There is no replay to save yet")
		return
	}
	data, err := os.ReadFile(path)
	if err != nil {
		sh.Warn(err)
		return
	}
	_, _ = export(filepath.Base(path), data) // It cannot fail.
}

func export(name string, data []byte) (where string, err error) {
	bytes := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(bytes, data)
	js.Global().Get("backstep").Call("saveFile", name, bytes)
	return "to your downloads", nil
}

// openElsewhere goes to the page of an invite to another server, which would not
// let this one's page connect.
func openElsewhere(sh *shell.Shell, text string, watch bool) bool {
	invite, err := rooms.ParseInvite(text)
	if err != nil || strings.HasPrefix(text, js.Global().Get("backstep").Get("request").Get("server").String()+"/r/") {
		return false
	}
	address := rooms.Invite{Server: invite.Server, Code: invite.Code}.String()
	if watch {
		address += "?spectate"
	}
	sh.Push(sh.NewDialog("Another server", "That room is on another server, and a browser keeps your settings and replays apart for each. To bring them along, save a backup, and restore it there in Settings.",
		menu.Item{Label: "Go there", Do: func() { js.Global().Get("location").Call("assign", address) }},
		menu.Item{Label: "Save a backup first", Do: func() { settingsmenu.SaveBackup(sh) }}))
	return true
}

// report tells the page what kind of screen is showing, for it to lay the right
// controls over.
func (p *webPage) report() {
	sh, screen := p.game.shell, "menu"
	switch top := sh.Top().(type) {
	case *title.Screen:
		screen = "title"
	case *replays.List:
		screen = "replays"
	case *replays.Player:
		screen = "watch"
	case *shell.Entry:
		screen = "entry"
		box := p.onPage(shell.EntryField.Inset(-8))
		p.js.Call("placeField", box.X, box.Y, box.W, box.H, top.Question, top.Field.Text, top.Field.Limit)
	}
	if sh.Loading {
		screen = "loading"
	} else if sh.Steering {
		screen = "fight"
	}
	if screen != p.screen {
		p.screen = screen
		p.js.Call("show", screen)
	}
	if n := sh.Narrate(); p.laidOn != p.picture || !n.Equal(&p.narration) {
		p.narration, p.laidOn = n, p.picture
		n.Controls = slices.Clone(n.Controls)
		for i := range n.Controls {
			n.Controls[i].Box = p.onPage(n.Controls[i].Box)
		}
		text, _ := json.Marshal(n) // It has only strings, bools and finite numbers.
		p.js.Call("narrate", string(text))
	}
}

// onPage returns where a part of the picture is, in the page's pixels.
func (p *webPage) onPage(r ui.Rect) ui.Rect {
	unit := p.picture.W / ui.Width
	return ui.Rect{X: p.picture.X + r.X*unit, Y: p.picture.Y + r.Y*unit, W: r.W * unit, H: r.H * unit}
}

// servesBrowsers is so of whatever served this page.
const servesBrowsers = true

const inBrowser = true

// whereReplaysAre names no folder, since a page's folders are made up.
func whereReplaysAre(string) string { return "Kept in this browser" }
