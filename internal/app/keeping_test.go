package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// giveReplay puts a golden match, with a change, among a player's replays.
func (p *player) giveReplay(name string, change func([]byte)) {
	p.Helper()
	data, err := os.ReadFile(filepath.Join(processes.Root(), "internal/testkit/golden/testdata/v1/content-duel.bsr"))
	if err == nil {
		change(data)
		err = os.CopyFS(p.shell.Folders.Replays, fstest.MapFS{name: {Data: data}})
	}
	if err != nil {
		p.Fatal(err)
	}
}

func TestTourOfABackup(t *testing.T) {
	first, second := sit(t, launch.Request{}), sit(t, launch.Request{})
	first.giveReplay("final.bsr", func([]byte) {})
	first.pick("Settings", "Reduce shake", "Save a backup")
	first.await("Backup of settings and 1 replay saved")
	first.look("backup-saved")

	second.pick("Settings", "Restore a backup")
	second.look("backup-where")
	at[*shell.Entry](second).Replace(`"` + filepath.Join(first.home, "saved", backup.Name) + `"`)
	second.enter(1)
	second.await("Restored settings and 1 replay")
	second.until("the settings to be in use", func() bool { return second.shell.Settings.ReduceShake })
	second.tap(input.KeyEscape)
	second.pick("Replays")
	second.enter(1)
	reach[*replays.Player](second)
}

func TestTourOfADamagedReplay(t *testing.T) {
	p := sit(t, launch.Request{})
	p.giveReplay("torn.bsr", func(data []byte) { data[len(data)*3/4]++ })
	p.pick("Replays")
	p.enter(1)
	p.sees("This replay is damaged")
	p.look("replay-damaged")
	if text, log := p.text(), p.shell.Console.Text(); strings.Contains(text, "CRC") || !strings.Contains(log, "CRC") {
		t.Errorf("the screen has %q, and the console %q", text, log)
	}
	p.enter(1)
	if w := reach[*replays.Player](p); !w.Cursor.Matches() {
		t.Error("its sound part does not play")
	}
}

func TestAScreenReaderCanWorkTheMenus(t *testing.T) {
	p := sit(t, launch.Request{})
	use := func(label string) shell.Narration {
		t.Helper()
		p.frame()
		p.paint()
		controls := p.shell.Narrate().Controls
		at := slices.IndexFunc(controls, func(c shell.Control) bool { return c.Label == label })
		if at < 0 {
			t.Fatalf("there is no %q in %+v", label, controls)
		}
		p.shell.Use(at)
		p.wait(2)
		return p.shell.Narrate()
	}
	use("Settings")
	if n := use("Reduce flashing"); !p.shell.Settings.ReduceFlashing || !strings.HasPrefix(n.Detail, "On Softens") { // It was out of view.
		t.Errorf("it says %+v", n)
	}
	use("Back")
	if n := use("Play the CPU"); !strings.HasPrefix(n.Text, "CPU level") {
		t.Errorf("it says %+v", n)
	}
	use("Hard")
	if n := use("Move, on"); !strings.HasPrefix(n.Text, "You: Vesper") {
		t.Errorf("it says %+v", n)
	}
}
