package app

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
)

// pauseMenu is a dialog that the pause button also closes.
type pauseMenu struct{ *dialog }

// pushPause opens a pause menu with a screen's own items after the usual ones.
func (a *App) pushPause(title string, openMoves func(), own ...menu.Item) {
	a.mixer.Play(audio.Back)
	a.push(pauseMenu{a.newDialog(title, "", slices.Concat([]menu.Item{
		{Label: "Resume", Do: a.pop},
		{Label: "Move list", Do: openMoves},
		{Label: "Settings", Do: a.openSettings},
		{Label: "Console", Help: "The network log. F2 opens it anywhere.", Do: a.openConsole},
		{Label: "Debug overlay", Help: "Frame time, rollback and ping. F3 does this anywhere.", Do: func() { a.debug.shown = !a.debug.shown }},
	}, own)...)})
}

func (p pauseMenu) update() {
	if p.app.said.Has(input.Pause) {
		p.app.said = input.Back
	}
	p.dialog.update()
}

func (f *fight) pause() {
	a := f.app
	slot := 0
	if len(f.slots) > 0 {
		slot = f.slots[0]
	}
	moves := func() { a.openMoves(f.match.Rules(), int(f.match.Setup().Players[slot].Character), f.controls) }
	if f.room != nil {
		a.pushPause("The match goes on", moves,
			menu.Item{Label: "Netcode view", Help: "Switch prediction and smoothing off, or show ghosts.", Do: a.openNetcodeView},
			menu.Item{Label: "Leave", Do: f.room.askToLeave})
		return
	}
	a.pushPause("Paused", moves, slices.Concat(
		[]menu.Item{{Label: "Start again", Do: f.again}}, f.reselect(), []menu.Item{{Label: "Title screen", Do: a.toTitle}})...)
}
