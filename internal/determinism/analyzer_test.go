//go:build !js

package determinism_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/backstep-game/backstep/internal/determinism"
)

func TestFindings(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), determinism.Analyzer, "mygame/game", "mygame/marked")
}

// Under go vet each package has a process of its own, and knows of the others only
// what was handed on in files.
func TestGoVetFollowsCallsAcrossPackages(t *testing.T) {
	tool := filepath.Join(t.TempDir(), "backstep-vet.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", tool, "../../cmd/backstep-vet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	vet := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+tool, "./game")
	vet.Dir = "testdata"
	out, err := vet.CombinedOutput()
	for _, want := range []string{"engine.Move → physics.Drag", "engine.Scene.Run → game.ghost.Act", "engine.Scene.Run → field OnEnd"} {
		if err == nil || !strings.Contains(string(out), want) {
			t.Fatalf("go vet ended with %v, and should fail on %q:\n%s", err, want, out)
		}
	}
}
