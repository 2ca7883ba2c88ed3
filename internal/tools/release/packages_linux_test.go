//go:build interop

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// unpacked makes a platform's package, unpacks it as a player would, and returns its folder.
func unpacked(t *testing.T, system, processor string) string {
	t.Chdir(processes.Root())
	name, archive, err := pack(system, processor)
	must(t, err)
	folder := t.TempDir()
	if strings.HasSuffix(name, ".zip") {
		files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		must(t, err)
		must(t, os.CopyFS(folder, files))
	} else {
		tar := exec.CommandContext(t.Context(), "tar", "-xzC", folder)
		tar.Stdin = bytes.NewReader(archive)
		finish(t, tar)
	}
	return filepath.Join(folder, "backstep-"+system+"-"+processor)
}

// botFlags are those of a bot that plays so many frames, and waits long for an emulated rival.
func botFlags(seed, frames int) []string {
	return strings.Fields(fmt.Sprintf("--json --bot %d --frames %d --timeout 60s", seed, frames))
}

func TestTheArm64PackagePlaysAmd64Online(t *testing.T) {
	const frames = 600
	qemu := processes.Need(t, "qemu-aarch64", "qemu-user")
	const libraries = "/usr/aarch64-linux-gnu"
	if _, err := os.Stat(libraries + "/lib/ld-linux-aarch64.so.1"); err != nil {
		t.Skip("needs arm64's C library (on Debian: apt install libc6-arm64-cross)")
	}
	program := filepath.Join(unpacked(t, "linux", "arm64"), "backstep")
	lab := namespaces.New(t)
	arm, amd := lab.Host(namespaces.Public, namespaces.Line{}), lab.Host(namespaces.Public, namespaces.Line{})

	host := processes.Start(t, processes.Command(t, arm, qemu, append([]string{"-L", libraries, program, "host", "--headless"}, botFlags(1, frames)...)...))
	guest := processes.Backstep(t, amd, append([]string{"join", host.Invite(t), "--headless"}, botFlags(2, frames)...)...)
	processes.Agree(t, frames, host, guest)
	must(t, host.Wait(t))
}
