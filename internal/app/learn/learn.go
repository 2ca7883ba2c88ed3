// Package learn holds what there is to do without a second player: the tutorial,
// the arcade ladder and training. Their rules are in internal/play.
package learn

import (
	"github.com/backstep-game/backstep/internal/app/local"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Screens opens the tutorial, the ladder and training.
type Screens struct {
	Shell  *shell.Shell
	Rules  *sim.Rules
	Seed   func() uint32
	Select *selection.Screens
	Local  *local.Screens
	// ConfigFolder holds the player's progress. Content, if set, is the folder of
	// fighters that training reloads.
	ConfigFolder, Content string

	training *trainingPrefs // nil before the first visit there
}

// Open offers what there is to do without a second player.
func (g *Screens) Open() {
	sh := g.Shell
	d := sh.NewDialog("Learn and train", "",
		menu.Item{Label: "Tutorial", Help: "New here? Learn the whole game in two minutes.", Do: sh.Instead(g.chooseTutorial)},
		menu.Item{Label: "Arcade", Help: "Climb a ladder of CPU opponents. Your place is saved.", Do: sh.Instead(g.openArcade)},
		menu.Item{Label: "Training", Help: "A dummy, frame data, and lag to try rollback on.", Do: sh.Instead(g.chooseTraining)})
	// A file that cannot be read is reported where it matters.
	if progress, _ := settings.OpenProgress(g.ConfigFolder); progress.Value.TutorialDone {
		d.Menu.At = 1
	}
	sh.Push(d)
}

// noteProgress reads the file afresh for each change, so that two windows do
// not undo each other's. One that cannot be read is reported and kept.
func (g *Screens) noteProgress(change func(*settings.Progress)) {
	store, _ := settings.OpenProgress(g.ConfigFolder) // Save gives the same error
	change(&store.Value)
	if err := store.Save(); err != nil {
		g.Shell.Warn(err)
	}
}
