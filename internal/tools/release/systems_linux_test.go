package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackmordaunt/icns/v3"

	"github.com/backstep-game/backstep/internal/testkit/processes"
	"github.com/backstep-game/backstep/internal/version"
)

// standIn is a folder whose program notes its arguments.
func standIn(t *testing.T, name string) string {
	folder := filepath.Join(t.TempDir(), name)
	must(t, os.Mkdir(folder, 0o755))
	must(t, os.WriteFile(filepath.Join(folder, "backstep"), []byte("#!/bin/sh\necho \"$@\" >\"$HOME/opened\"\n"), 0o755))
	return folder
}

func TestALinuxDesktopOpensAReplayWithTheGame(t *testing.T) {
	processes.Need(t, "update-mime-database", "shared-mime-info")
	validate, gio := processes.Need(t, "desktop-file-validate", "desktop-file-utils"), processes.Need(t, "gio", "libglib2.0-bin")
	folder, home := standIn(t, "Zoë's $5 games"), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_DATA_HOME", home)
	must(t, dressLinux(folder))
	replay := filepath.Join(processes.Root(), "internal/testkit/golden/testdata/v1/content-duel.bsr")
	finish(t, exec.CommandContext(t.Context(), filepath.Join(folder, "add-to-desktop.sh")))
	if said := finish(t, exec.CommandContext(t.Context(), validate, home+"/applications/backstep.desktop")); said != "" {
		t.Error(said)
	}
	finish(t, exec.CommandContext(t.Context(), gio, "open", replay))
	processes.Until(t, "the game to be given the replay", func() bool {
		opened, _ := os.ReadFile(home + "/opened")
		return string(opened) == replay+"\n"
	})
}

func TestAMacBundleHasItsProgramIconAndVersion(t *testing.T) {
	folder := standIn(t, "mac")
	must(t, dressMac(folder))
	var packed bytes.Buffer
	must(t, tarAll(&packed, os.DirFS(folder)))
	unpacked := t.TempDir()
	tar := exec.CommandContext(t.Context(), "tar", "-xzC", unpacked)
	tar.Stdin = &packed
	finish(t, tar)

	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(unpacked, name))
		must(t, err)
		return data
	}
	if !bytes.Equal(read("backstep"), read("Backstep.app/Contents/MacOS/backstep")) {
		t.Error("the link does not lead to the program")
	}
	if picture, err := icns.Decode(bytes.NewReader(read("Backstep.app/Contents/Resources/backstep.icns"))); err != nil || picture.Bounds().Dx() != 1024 {
		t.Errorf("the icon: %v", err)
	}
	if plist := string(read("Backstep.app/Contents/Info.plist")); strings.Count(plist, ">"+version.Number+"<") != 2 {
		t.Errorf("the bundle has no version:\n%s", plist)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// finish runs a command to its end, which must be a success, and returns its standard output.
func finish(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}
