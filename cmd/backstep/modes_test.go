package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Code that asked which mode it had would be wrong for the next one.
func TestCodeAsksWhatAModeHas(t *testing.T) {
	name := `(sim\.)?Mode(?i:` + strings.Join(sim.ModesWith(0).Names(), "|") + `)\b`
	asks := regexp.MustCompile(`(?m)([=!]= |^\s*case .*\b)` + name + `|\b` + name + ` [=!]=`)
	var found []string
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if asks.Match(source) {
			found = append(found, path)
		}
		return err
	})
	// The table itself, and a snapshot's short cut.
	if want := []string{"internal/game/sim/mode.go", "internal/game/sim/state.go"}; err != nil || !slices.Equal(found, want) {
		t.Errorf("modes are told apart by name in %v (%v), and should be only in %v: use Mode.Has or Mode.Info", found, err, want)
	}
}
