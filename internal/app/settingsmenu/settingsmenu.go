// Package settingsmenu holds the screens that change the settings and the
// bindings. Package settings keeps them.
package settingsmenu

import (
	"cmp"
	"math"
	"strconv"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/rollback"
)

// settingsScreen changes the settings at once, and saves each change.
type settingsScreen struct {
	shell *shell.Shell
	menu  menu.Menu
}

// Open shows the settings.
func Open(sh *shell.Shell) {
	s := sh.Settings
	controls := func(label string, open func()) menu.Item {
		return menu.Item{Label: label, Help: "Pick an action, then press what should do it.", LeadsOn: true, Do: open}
	}
	sh.Push(&settingsScreen{sh, menu.Menu{Box: ui.Rect{X: 220, Y: 100, W: 560, H: 28}, Gap: 7, Lean: 0.1, Rows: 11, Items: []menu.Item{
		controls("Player 1's keys", func() { openKeys(sh, 0) }),
		controls("Player 2's keys", func() { openKeys(sh, 1) }),
		controls("Gamepads", func() { openPad(sh) }),
		{Label: "Name", Help: "What the other player sees online.", Value: func() string { return cmp.Or(s.Name, "none yet") }, Do: func() { AskName(sh) }},
		{
			Label: "Input delay online", Help: "More delay means fewer rollbacks. It applies from the next room.",
			Value: func() string { return DelayName(s.Delay) },
			Step: func(by int) {
				s.Delay = menu.Wrap(s.Delay-settings.AutoDelay+by, rollback.MaxDelay()-settings.AutoDelay+1) + settings.AutoDelay
			},
		},
		{
			Label: "Wait for a silent player", Help: "How long a match holds on for someone to reconnect.",
			Value: func() string { return strconv.Itoa(s.Timeout) + " seconds" },
			Step:  func(by int) { s.Timeout = min(max(s.Timeout+5*by, settings.MinTimeout), settings.MaxTimeout) },
		},
		menu.Toggle("Hide my address", "Plays only through a server's relay, so rooms must be on a server.", &s.RelayOnly),
		{
			Label: "Most ping for a quick match", Help: "An opponent who is farther away is passed over.",
			Value: func() string { return pingName(s.MaxPing) },
			Step:  func(by int) { s.MaxPing = menu.Wrap(s.MaxPing/20+by, 16) * 20 },
		},
		menu.Choose("Chat", "A room's People menu mutes just one person.", &s.Chat, []string{settings.AllChat: "On", settings.PhrasesOnly: "Quick phrases only", settings.NoChat: "Off"}),
		menu.Toggle("Hide invites", "For a stream. They can still be copied.", &s.HideInvite),
		volumeItem("Volume", &s.Volume.Master),
		volumeItem("Music", &s.Volume.Music),
		volumeItem("Effects", &s.Volume.Effects),
		menu.Toggle("Fullscreen", "F11 does this anywhere.", &s.Fullscreen),
		menu.Toggle("Reduce shake", "Keeps the camera steady on heavy hits.", &s.ReduceShake),
		menu.Toggle("Reduce flashing", "Softens the flashes of hits, supers and KOs.", &s.ReduceFlashing),
		menu.Toggle("Hide the keys in a fight", "They are always in the move list.", &s.HideKeys),
		{Label: "Save a backup", Help: "Settings, progress and replays in one file, for another browser, server or machine.", LeadsOn: true, Do: func() { SaveBackup(sh) }},
		{Label: "Restore a backup", Help: "Adds what is in one, and takes nothing away.", LeadsOn: true, Do: func() { askForBackup(sh) }},
	}}})
}

// DelayName words an input delay.
func DelayName(frames int) string {
	switch frames {
	case settings.AutoDelay:
		return "Auto"
	case 1:
		return "1 frame"
	}
	return strconv.Itoa(frames) + " frames"
}

func pingName(millis int) string {
	if millis == 0 {
		return "Any"
	}
	return strconv.Itoa(millis) + " ms"
}

func volumeItem(label string, volume *int) menu.Item {
	return menu.Item{
		Label: label,
		Level: func() float64 { return float64(*volume) / settings.MaxVolume },
		Set:   func(level float64) { *volume = int(math.Round(level * settings.MaxVolume)) },
	}
}

// AskName asks for the player's name.
func AskName(sh *shell.Shell) {
	e := &shell.Entry{Title: "Name", Question: "What should the other player call you?", Field: menu.Field{Limit: plaintext.MaxPlayerName}}
	e.Field.Insert(sh.Settings.Name)
	e.Verbs = []shell.Verb{{Label: "Keep", Do: func(name string) error {
		sh.Settings.Name = name
		sh.SaveSettings()
		sh.Pop()
		return nil
	}}}
	sh.Ask(e)
}

func (s *settingsScreen) Update() {
	if !s.shell.WentBack() {
		s.shell.Work(&s.menu)
		s.shell.SaveSettings()
	}
}

func (s *settingsScreen) Draw(b *ui.Batch) {
	b.Backdrop(s.shell.Seconds)
	b.Heading("Settings")
	s.menu.Draw(b)
	s.shell.Footer(b).Use(s.menu.Focused()).Add(shell.BackKey, "Back").Help(s.menu.Focused().Help)
}
