package training

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestRulesWithNoDuelStageAreRefused(t *testing.T) {
	s, edited := open(t, 0, false, nil), content.Builtin()
	for i := range edited.Stages {
		edited.Stages[i].Mode = sim.ModeArena
	}
	if err := s.Reload(edited); !errors.Is(err, ErrNoStage) || s.Rules() != rules {
		t.Errorf("the error is %v", err)
	}
}

func TestSavedFilesAreTakenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		if _, err := content.Export(dir); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(dir, "rook.toml")
		original, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		edits := Watch(t.Context(), dir, rules)
		select {
		case edit := <-edits:
			t.Fatalf("nothing changed, and there is an edit: %v", edit.Err)
		case <-time.After(time.Second):
		}
		save := func(line string) Edit {
			if err := os.WriteFile(path, regexp.MustCompile(`(?m)^health *= *\d+`).ReplaceAll(original, []byte(line)), 0o600); err != nil {
				t.Fatal(err)
			}
			return <-edits
		}
		if edit := save("helth = 5"); edit.Err == nil || !strings.Contains(edit.Err.Error(), "rook.toml") {
			t.Errorf("a misspelt key gave %v", edit.Err)
		}
		s, edit := open(t, 0, true, nil), save("health = 777")
		s.reverseWith("Express Lift", OnWakeup)
		if edit.Err != nil {
			t.Fatal(edit.Err)
		}
		stood := s.State().Fighters[Other].Pos
		if err := s.Reload(edit.Rules); err != nil {
			t.Fatal(err)
		}
		s.play(Routine{sim.Down}, 5)
		if f := s.State().Fighters[Other]; f.Health != 777 || f.Pos != stood || s.Reversals()[s.options.Dummy.Reversal] != "Express Lift" {
			t.Errorf("the dummy is %+v", f)
		}
	})
}
