package settingsmenu

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
)

// SaveBackup gives the player one.
func SaveBackup(sh *shell.Shell) {
	sh.Load(func() func() {
		var file bytes.Buffer
		contents, err := sh.Folders.Pack(&file)
		return func() {
			switch {
			case err != nil:
				sh.Complain("No backup", err)
			case contents == backup.Contents{}:
				sh.Mention("There is nothing to back up yet")
			default:
				sh.Export("Backup of "+contents.String(), backup.Name, file.Bytes())
			}
		}
	})
}

func askForBackup(sh *shell.Shell) {
	if sh.PickFile != nil {
		sh.PickFile()
		return
	}
	e := &shell.Entry{Title: "Restore", Question: "Where is the backup?", Field: menu.Field{Limit: 1000}}
	e.Field.Insert(filepath.Join(xdg.UserDirs.Download, backup.Name))
	e.Verbs = []shell.Verb{{Label: "Restore", Do: func(path string) error {
		sh.Pop()
		RestoreBackup(sh, strings.Trim(path, `"'`)) // A path is often copied with quotes.
		return nil
	}}}
	sh.Ask(e)
}

// RestoreBackup adds what is in a file, and says what that was.
func RestoreBackup(sh *shell.Shell, path string) {
	sh.OnDisk(func() func() {
		contents, err := sh.Folders.Restore(path)
		return func() {
			if contents.Settings {
				sh.ReloadSettings()
			}
			if err != nil {
				sh.Complain("Not restored", err)
			} else {
				sh.Mention("Restored " + contents.String())
			}
		}
	})
}
