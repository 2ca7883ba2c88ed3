//go:build interop

package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

var shots = flag.String("shots", "", "a folder to save pictures of the Windows game in")

// windowsPC is Wine on a host of a lab, with a display of its own.
type windowsPC struct {
	host    *namespaces.Host
	env     []string
	program string
}

func newWindowsPC(t *testing.T, lab *namespaces.Lab) *windowsPC {
	processes.Need(t, "wine", "wine wine64")
	processes.Need(t, "xdotool", "xdotool")
	processes.Need(t, "import", "imagemagick")
	compiler := processes.Need(t, "x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")
	prefix := t.TempDir()
	pc := &windowsPC{
		host: lab.Host(namespaces.Public, namespaces.Line{}), program: filepath.Join(unpacked(t, "windows", "amd64"), "backstep.exe"),
		env: []string{
			"WINEPREFIX=" + prefix, "DISPLAY=" + processes.Display(t), "WINEDEBUG=-all", "PULSE_SERVER=unix:" + prefix + "/none",
			"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winealsa.drv=",
		},
	}
	// The server would otherwise stop between programs. An interrupt ends them all with it.
	server := pc.command(t, "wineserver", "--foreground", "--persistent")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	processes.Start(t, server)
	// With no window manager, Wine draws and drags the title bar as Windows does.
	setUp := pc.command(t, "wine", "reg", "add", `HKCU\Software\Wine\X11 Driver`, "/v", "Managed", "/d", "N", "/f")
	must(t, setUp.Run()) // with no pipes, which Wine's services would hold open
	finish(t, pc.command(t, compiler, "-shared", "-o", prefix+"/drive_c/windows/system32/bcryptprimitives.dll",
		"internal/tools/release/testdata/bcryptprimitives.c", "-ladvapi32"))
	return pc
}

func (pc *windowsPC) command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := processes.Command(t, pc.host, program, args...)
	cmd.Env = append(cmd.Env, pc.env...)
	return cmd
}

func (pc *windowsPC) start(t *testing.T, args ...string) *processes.Process {
	return processes.Start(t, pc.command(t, "wine", args...))
}

func (pc *windowsPC) hands(t *testing.T, actions string) {
	finish(t, pc.command(t, "xdotool", strings.Fields(actions)...))
}

// look returns the screen's pixels.
func (pc *windowsPC) look(t *testing.T, name string) string {
	if *shots != "" {
		finish(t, pc.command(t, "import", "-window", "root", filepath.Join(*shots, name+".png")))
	}
	return finish(t, pc.command(t, "import", "-window", "root", "-depth", "8", "rgb:-"))
}

// moving reports whether the picture changes within a second or so.
func (pc *windowsPC) moving(t *testing.T, name string) bool {
	before := pc.look(t, name)
	time.Sleep(time.Second)
	return pc.look(t, name) != before
}

func TestTheWindowsPackageUnderWine(t *testing.T) {
	lab := namespaces.New(t)
	pc, linux := newWindowsPC(t, lab), lab.Host(namespaces.Public, namespaces.Line{})

	t.Run("an empty clipboard is no error", func(t *testing.T) {
		program := filepath.Join(t.TempDir(), "clipboard.exe")
		_, err := goTool("windows", "amd64", "build", "-trimpath", "-ldflags=-s -w", "-o", program, "./internal/tools/release/testdata/clipboard")
		must(t, err)
		if got := pc.start(t, program).Await(t, `".*\n`); got != "\"\" <nil> <nil> \"Zoë\" <nil>\n" {
			t.Errorf("pasting, copying and pasting gave %s", got)
		}
	})

	t.Run("a fatal error is shown", func(t *testing.T) {
		failing := []string{pc.program, "replay", "watch", "missing.bsr"}
		inTerminal := pc.start(t, failing...)
		inTerminal.Await(t, "backstep: .*missing.bsr")
		_ = inTerminal.Wait(t) // which a message box would prevent

		// Like Explorer, start gives the program a console of its own.
		clicked := pc.start(t, append([]string{"start", "/wait", "/unix"}, failing...)...)
		var box []byte
		processes.Until(t, "a message box", func() bool {
			box, _ = pc.command(t, "xdotool", "search", "--onlyvisible", "--name", "Backstep stopped").Output()
			return len(box) > 0 || clicked.Ended()
		})
		if len(box) == 0 {
			t.Fatal("the game ended with nothing shown")
		}
		processes.Until(t, "the box to close", func() bool {
			pc.look(t, "windows-error")
			pc.hands(t, "mousemove 480 270 click 1 key Return sleep 1")
			return clicked.Ended()
		})
		if err := clicked.Wait(t); err == nil || err.Error() != "exit status 2" {
			t.Errorf("it ended with %v", err)
		}
	})

	t.Run("it hosts over TCP", func(t *testing.T) {
		const frames = 300
		host := pc.start(t, append([]string{pc.program, "host", "--headless", "--listen", pc.host.IP + ":7777"}, botFlags(1, frames)...)...)
		guest := processes.Backstep(t, linux, append([]string{"join", host.Invite(t), "--headless"}, botFlags(2, frames)...)...)
		processes.Agree(t, frames, host, guest)
	})

	t.Run("it plays on in a window whose title bar is held", func(t *testing.T) {
		const frames = 2400
		defer pc.host.Block(namespaces.UDP)() // Go cannot use Wine 8's, but might a later one's.
		recording := filepath.Join(t.TempDir(), "match.bsr")
		host := processes.Backstep(t, linux, slices.Concat([]string{"host", "--headless", "--record", recording}, botFlags(1, frames))...)
		guest := pc.start(t, append([]string{pc.program, "join", host.Invite(t)}, botFlags(2, frames)...)...)
		recorded := func() int64 {
			info, err := os.Stat(recording)
			if err != nil {
				return 0
			}
			return info.Size()
		}
		processes.Until(t, "the match", func() bool { return recorded() > 0 })
		begun := recorded()
		processes.Until(t, "its first frames", func() bool { return recorded() > begun+1000 })
		processes.Until(t, "a moving picture", func() bool { return pc.moving(t, "windows-fight") })

		pc.hands(t, "mousemove 400 8 mousedown 1")
		processes.Until(t, "the picture to stop", func() bool { return !pc.moving(t, "windows-held") })
		if host.HasResult() {
			t.Fatal("the match was over before the title bar was held")
		}
		held, picture := time.Now(), pc.look(t, "windows-held")
		processes.Agree(t, frames, host, guest)
		t.Logf("the match ended %v after the window's last frame", time.Since(held).Round(time.Second))
		if pc.look(t, "windows-held") != picture {
			t.Error("the window drew while it was held, so this shows nothing")
		}
		pc.hands(t, "mouseup 1")
		must(t, guest.Wait(t))
		if route := guest.Result(t).Route; route != "websocket" {
			t.Errorf("the route was %s", route)
		}
	})
}
