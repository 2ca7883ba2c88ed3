package app

import (
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
)

// openAlone offers what there is to do without a second player.
func (a *App) openAlone() {
	d := a.newDialog("Learn and train", "",
		menu.Item{Label: "Tutorial", Help: "New here? Learn the whole game in two minutes.", Do: a.instead(a.chooseTutorial)},
		menu.Item{Label: "Arcade", Help: "Climb a ladder of CPU opponents. Your place is saved.", Do: a.instead(a.openArcade)},
		menu.Item{Label: "Training", Help: "A dummy, frame data, and lag to try rollback on.", Do: a.instead(a.chooseTraining)})
	// A file that cannot be read is reported where it matters.
	if progress, _ := settings.OpenProgress(a.configFolder); progress.Value.TutorialDone {
		d.menu.At = 1
	}
	a.push(d)
}

// noteProgress reads the file afresh for each change, so that two windows do
// not undo each other's. One that cannot be read is reported and kept.
func (a *App) noteProgress(change func(*settings.Progress)) {
	store, _ := settings.OpenProgress(a.configFolder) // Save gives the same error
	change(&store.Value)
	if err := store.Save(); err != nil {
		a.warn(err)
	}
}
