//go:build interop

package app

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

func TestAScannerReadsTheInviteFromTheWindow(t *testing.T) {
	scanner, folder := processes.Need(t, "zbarimg", "zbar-tools"), t.TempDir()
	namespaces.New(t) // The tour would be skipped without them.
	runAgain(t, "^TestTourTheInviteAtEachAddress$", inWindow+"=1", "DISPLAY="+startXvfb(t), "BACKSTEP_SHOTS="+folder)
	for picture, want := range invitesShown {
		out, err := exec.CommandContext(t.Context(), scanner, "--nodbus", "--quiet", "--raw", "-Sdisable", "-Sqrcode.enable", filepath.Join(folder, picture+".png")).Output()
		if got := strings.TrimSpace(string(out)); err != nil || got != want {
			t.Errorf("%s scans as %q, %v; want %s", picture, got, err, want)
		}
	}
}
