package fight

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settingsmenu"
	"github.com/backstep-game/backstep/internal/app/shell"
)

// PauseMenu is a dialog that the pause button also closes.
type PauseMenu struct {
	*shell.Dialog
	shell *shell.Shell
}

// PushPause opens a dialog as a pause menu.
func PushPause(sh *shell.Shell, d *shell.Dialog) { sh.Push(PauseMenu{d, sh}) }

// Pause opens a pause menu with a screen's own items after the usual ones.
func Pause(sh *shell.Shell, title string, openMoves func(), own ...menu.Item) {
	sh.Mixer.Play(audio.Back)
	PushPause(sh, sh.NewDialog(title, "", slices.Concat([]menu.Item{
		{Label: "Resume", Do: sh.Pop},
		{Label: "Move list", Do: openMoves},
		{Label: "Settings", Do: func() { settingsmenu.Open(sh) }},
		{Label: "Console", Help: "The network log. F2 opens it anywhere.", Do: sh.OpenConsole},
		{Label: "Debug overlay", Help: "Frame time, rollback and ping. F3 does this anywhere.", Do: func() { sh.Debug.Shown = !sh.Debug.Shown }},
	}, own)...))
}

func (p PauseMenu) Update() {
	if p.shell.Said.Has(input.Pause) {
		p.shell.Said = input.Back
	}
	p.Dialog.Update()
}
