package settingsmenu

import (
	"cmp"
	"math"
	"strings"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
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

func openKeys(sh *shell.Shell, player int) {
	b := &sh.Settings.Bindings
	openBindings(sh, device{
		title: [...]string{"Player 1's keys", "Player 2's keys"}[player], noun: "key",
		bound: func(action input.Action) []string { return shell.KeyCaps(b.Keys[player][action]) },
		capture: func(action input.Action) bool {
			key, ok := sh.Devices.StruckKey()
			if ok && input.Reserved(key) {
				sh.Mention(key.String() + " has a job of its own")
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

func openPad(sh *shell.Shell) {
	b := &sh.Settings.Bindings
	openBindings(sh, device{
		title: "Gamepads", noun: "button",
		bound: func(action input.Action) []string { return sh.PadCaps(input.AllPads, action) },
		capture: func(action input.Action) bool {
			for i := range sh.Devices.Pads {
				if control, ok := sh.Devices.Pads[i].Struck(); ok && !control.Reserved() {
					b.BindPad(action, control)
					return true
				}
			}
			return false
		},
		reset: func() { b.Pad = input.DefaultBindings().Pad },
	})
}

// bindingsScreen is press-to-bind.
type bindingsScreen struct {
	shell  *shell.Shell
	device device
	menu   menu.Menu
	// The actions from menu.At up to until are waiting for a press, one by one.
	until    int
	deadline float64
}

func openBindings(sh *shell.Shell, d device) {
	s := &bindingsScreen{shell: sh, device: d, menu: menu.Menu{Box: ui.Rect{X: 240, Y: 98, W: 520, H: 29}, Gap: 7, Lean: 0.1}}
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
	sh.Push(s)
}

func (s *bindingsScreen) await(from, until int) {
	s.menu.At, s.until, s.deadline = from, until, s.shell.Seconds+bindSeconds
}

func (s *bindingsScreen) waiting() bool { return s.menu.At < s.until }

func (s *bindingsScreen) Update() {
	defer s.shell.SaveSettings()
	switch sh := s.shell; {
	case !s.waiting():
		sh.WorkOrLeave(&s.menu)
	case sh.Said.Has(input.Pause) || sh.Pointer.Click || sh.Seconds > s.deadline:
		s.until = 0
		sh.Mixer.Play(audio.Back)
	case s.device.capture(input.Action(s.menu.At)):
		sh.Mixer.Play(audio.Accept)
		// The press must not also be heard, on repeat, as its new meaning.
		sh.StopRepeating()
		if s.menu.At+1 < s.until {
			s.await(s.menu.At+1, s.until)
		} else {
			s.until = 0
		}
	}
}

func (s *bindingsScreen) Draw(b *ui.Batch) {
	sh := s.shell
	b.Backdrop(sh.Seconds)
	b.Heading(s.device.title)
	s.menu.Draw(b)
	if !s.waiting() {
		sh.Footer(b).Add(shell.AcceptKey, "Change").Add(shell.BackKey, "Back").Help(s.menu.Focused().Help)
		return
	}
	b.Dim(0.6)
	b.Panel(ui.Rect{X: 270, Y: 180, W: 420, H: 160}, "Press a "+s.device.noun+" for", paint.Gold)
	b.Text(s.menu.Focused().Label, ui.Width/2, 245, ui.Style{Face: ui.Display, Size: 56, Align: ui.Centre, Lower: paint.Gold})
	b.Bar(ui.Rect{X: 320, Y: 300, W: 320, H: 8}, math.Max(0, s.deadline-sh.Seconds)/bindSeconds, paint.Teal)
	sh.Footer(b).Add(shell.PauseKey, "Cancel")
}
