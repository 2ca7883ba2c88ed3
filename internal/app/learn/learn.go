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
	"github.com/backstep-game/backstep/internal/play/ladder"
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
		menu.Item{Label: "Training", Help: "A dummy, frame data, and lag to try rollback on.", Do: sh.Instead(g.chooseTraining)},
		menu.Item{Label: "Combo trials", Help: "Five combos for each fighter, from easy to hard. Your place is saved.", Do: sh.Instead(g.chooseTrials)})
	sh.Push(d)
	sh.OnDisk(func() func() {
		progress, _ := settings.OpenProgress(g.ConfigFolder) // An error is reported where it matters.
		return func() {
			if progress.Value.TutorialDone && d.Menu.At == 0 {
				d.Menu.At = 1
			}
		}
	})
}

// withProgress goes on once the file has been read. If it cannot be, there is none.
func (g *Screens) withProgress(then func(*settings.Progress)) {
	g.Shell.Load(func() func() {
		store, err := settings.OpenProgress(g.ConfigFolder)
		return func() {
			if err != nil {
				g.Shell.Warn(err)
			}
			then(&store.Value)
		}
	})
}

// noteProgress reads the file afresh for each change, so that two windows do
// not undo each other's. One that cannot be read is reported and kept. change
// runs off the frame loop.
func (g *Screens) noteProgress(change func(*settings.Progress)) {
	g.Shell.Save(func() error {
		store, _ := settings.OpenProgress(g.ConfigFolder) // Save gives the same error
		change(&store.Value)
		return store.Save()
	})
}

// noteRun saves a climb as it is now.
func (g *Screens) noteRun(run ladder.Run) { g.noteProgress(run.Note) }
