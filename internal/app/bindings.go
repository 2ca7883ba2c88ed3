package app

import (
	"cmp"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// bindSeconds is how long the screen waits for a press. Without a limit, a
// player with only a pad could not back out of binding a key.
const bindSeconds = 5

// device is a keyboard's half or the pads, as the bindings screen sees it.
type device struct {
	title, noun string
	bound       func(input.Action) []string
	// capture binds the action to anything that was pressed in this frame.
	capture func(input.Action) bool
	reset   func()
}

func (a *App) openKeys(player int) {
	b := &a.settings.Value.Bindings
	a.openBindings(device{
		title: [...]string{"Player 1's keys", "Player 2's keys"}[player], noun: "key",
		bound: func(action input.Action) []string { return keyCaps(b.Keys[player][action]) },
		capture: func(action input.Action) bool {
			key, ok := a.devices.StruckKey()
			if ok && input.Reserved(key) {
				a.mention(key.String() + " has a job of its own")
				return false
			}
			if ok {
				b.BindKey(player, action, key)
			}
			return ok
		},
		reset: func() { b.ResetKeys(player) },
	})
}

func (a *App) openPad() {
	b := &a.settings.Value.Bindings
	a.openBindings(device{
		title: "Gamepads", noun: "button",
		bound: func(action input.Action) []string { return a.padCaps(input.AllPads, action) },
		capture: func(action input.Action) bool {
			for i := range a.devices.Pads {
				if control, ok := a.devices.Pads[i].Struck(); ok && !control.Reserved() {
					b.BindPad(action, control)
					return true
				}
			}
			return false
		},
		reset: func() { b.Pad = input.DefaultBindings().Pad },
	})
}

func keyCaps(keys []input.Key) (caps []string) {
	for _, key := range keys {
		switch label := key.Cap(ebiten.KeyName(hardwareKeys[key])); label {
		case ",": // These two are specks that cannot be told apart.
			caps = append(caps, "Comma")
		case ".":
			caps = append(caps, "Dot")
		default:
			caps = append(caps, label)
		}
	}
	return caps
}

// padCaps names an action's controls on the kind of pad that a seat holds.
func (a *App) padCaps(seat input.Seat, action input.Action) (caps []string) {
	standard := true
	for i := range a.devices.Pads {
		if pad := &a.devices.Pads[i]; pad.Plugged && seat.Has(input.FirstPad<<i) {
			standard = pad.Standard
		}
	}
	for _, control := range a.settings.Value.Bindings.Pad[action] {
		if control.Standard() == standard {
			caps = append(caps, control.String())
		}
	}
	return caps
}

// bindingsScreen is press-to-bind.
type bindingsScreen struct {
	app    *App
	device device
	menu   menu.Menu
	// The actions from menu.At up to until are waiting for a press, one by one.
	until    int
	deadline float64
}

func (a *App) openBindings(d device) {
	s := &bindingsScreen{app: a, device: d, menu: menu.Menu{Box: ui.Rect{X: 240, Y: 98, W: 520, H: 29}, Gap: 7, Lean: 0.1}}
	for action := range input.ActionCount {
		s.menu.Items = append(s.menu.Items, menu.Item{
			Label: action.String(), Help: "A " + d.noun + " that is in use swaps places.",
			Value: func() string { return cmp.Or(strings.Join(d.bound(action), "  or  "), "nothing") },
			Do:    func() { s.await(int(action), int(action)+1) },
		})
	}
	s.menu.Items = append(s.menu.Items,
		menu.Item{Label: "Set all in turn", Do: func() { s.await(0, int(input.ActionCount)) }},
		menu.Item{Label: "Back to the defaults", Do: d.reset})
	a.push(s)
}

func (s *bindingsScreen) await(from, until int) {
	s.menu.At, s.until, s.deadline = from, until, s.app.seconds+bindSeconds
}

func (s *bindingsScreen) waiting() bool { return s.menu.At < s.until }

func (s *bindingsScreen) close() { s.app.saveSettings() }

func (s *bindingsScreen) update() {
	switch a := s.app; {
	case !s.waiting():
		if !a.wentBack() {
			a.work(&s.menu)
		}
	case a.said.Has(input.Pause) || a.pointer.Click || a.seconds > s.deadline:
		s.until = 0
		a.mixer.Play(audio.Back)
	case s.device.capture(input.Action(s.menu.At)):
		a.mixer.Play(audio.Accept)
		// The press must not also be heard, on repeat, as its new meaning.
		a.navigator.Release()
		if s.menu.At+1 < s.until {
			s.await(s.menu.At+1, s.until)
		} else {
			s.until = 0
		}
	}
}

func (s *bindingsScreen) draw(b *ui.Batch) {
	a := s.app
	b.Backdrop(a.seconds)
	b.Heading(s.device.title)
	s.menu.Draw(b)
	if !s.waiting() {
		a.footer(b).add(acceptKey, "Change").add(backKey, "Back").help(s.menu.Focused().Help)
		return
	}
	b.Dim(0.6)
	b.Panel(ui.Rect{X: 270, Y: 180, W: 420, H: 160}, "Press a "+s.device.noun+" for", paint.Gold)
	b.Text(s.menu.Focused().Label, ui.Width/2, 245, ui.Style{Face: ui.Display, Size: 56, Align: ui.Centre, Lower: paint.Gold})
	b.Bar(ui.Rect{X: 320, Y: 300, W: 320, H: 8}, math.Max(0, s.deadline-a.seconds)/bindSeconds, paint.Teal)
	a.footer(b).add(pauseKey, "Cancel")
}
