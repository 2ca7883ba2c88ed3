package app

import (
	"cmp"
	"math"
	"reflect"
	"strconv"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// settingsScreen changes the settings at once, and saves them as it closes.
type settingsScreen struct {
	app  *App
	menu menu.Menu
}

func (a *App) openSettings() {
	s := &a.settings.Value
	controls := func(label string, open func()) menu.Item {
		return menu.Item{Label: label, Help: "Pick an action, then press what should do it.", Value: func() string { return "▶" }, Do: open}
	}
	a.push(&settingsScreen{a, menu.Menu{Box: ui.Rect{X: 220, Y: 100, W: 560, H: 28}, Gap: 7, Lean: 0.1, Rows: 11, Items: []menu.Item{
		controls("Player 1's keys", func() { a.openKeys(0) }),
		controls("Player 2's keys", func() { a.openKeys(1) }),
		controls("Gamepads", a.openPad),
		{Label: "Name", Help: "What the other player sees online.", Value: func() string { return cmp.Or(s.Name, "none yet") }, Do: a.askName},
		{
			Label: "Input delay online", Help: "More delay means fewer rollbacks. It applies from the next room.",
			Value: func() string { return delayName(s.Delay) },
			Step: func(by int) {
				s.Delay = menu.Wrap(s.Delay-settings.AutoDelay+by, match.MaxDelay-settings.AutoDelay+1) + settings.AutoDelay
			},
		},
		{
			Label: "Wait for a silent player", Help: "How long a match holds on for someone to reconnect.",
			Value: func() string { return strconv.Itoa(s.Timeout) + " seconds" },
			Step:  func(by int) { s.Timeout = min(max(s.Timeout+5*by, settings.MinTimeout), settings.MaxTimeout) },
		},
		menu.Toggle("Hide my address", "Plays only through a server's relay, so rooms must be on a server.", &s.RelayOnly),
		volumeItem("Volume", &s.Volume.Master),
		volumeItem("Music", &s.Volume.Music),
		volumeItem("Effects", &s.Volume.Effects),
		menu.Toggle("Fullscreen", "F11 does this anywhere.", &s.Fullscreen),
		menu.Toggle("Reduce shake", "Keeps the camera steady on heavy hits.", &s.ReduceShake),
		menu.Toggle("Reduce flashing", "Softens the flashes of hits, supers and KOs.", &s.ReduceFlashing),
		menu.Toggle("Hide the keys in a fight", "They are always in the move list.", &s.HideKeys),
	}}})
}

func delayName(frames int) string {
	switch frames {
	case settings.AutoDelay:
		return "Auto"
	case 1:
		return "1 frame"
	}
	return strconv.Itoa(frames) + " frames"
}

func volumeItem(label string, volume *int) menu.Item {
	return menu.Item{
		Label: label,
		Level: func() float64 { return float64(*volume) / settings.MaxVolume },
		Set:   func(level float64) { *volume = int(math.Round(level * settings.MaxVolume)) },
	}
}

func (a *App) askName() {
	e := &entry{app: a, title: "Name", ask: "What should the other player call you?", field: menu.Field{Limit: plaintext.MaxPlayerName}}
	e.field.Insert(a.settings.Value.Name)
	e.verbs = []verb{{"Keep", func(name string) error {
		a.settings.Value.Name = name
		a.pop()
		return nil
	}}}
	a.push(e)
}

// saveSettings writes the file only if something has changed, so that looking at
// the settings does not reformat what a player typed there.
func (a *App) saveSettings() {
	if reflect.DeepEqual(a.settings.Value, a.saved) {
		return
	}
	a.saved = a.settings.Value
	if err := a.settings.Save(); err != nil {
		a.warn(err)
	}
}

func (s *settingsScreen) close() { s.app.saveSettings() }

func (s *settingsScreen) update() {
	if !s.app.wentBack() {
		s.app.work(&s.menu)
	}
}

func (s *settingsScreen) draw(b *ui.Batch) {
	b.Backdrop(s.app.seconds)
	b.Heading("Settings")
	s.menu.Draw(b)
	s.app.footer(b).use(s.menu.Focused()).add(backKey, "Back").help(s.menu.Focused().Help)
}
