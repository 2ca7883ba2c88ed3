//go:build linux

package app

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/play/match"
)

// A process can open one window, on its main goroutine, so TestInAWindow runs
// this binary again with this variable set.
const inWindow = "BACKSTEP_TEST_IN_WINDOW"

func TestMain(m *testing.M) {
	if os.Getenv(inWindow) == "" {
		os.Exit(m.Run())
	}
	display = make(chan func(*ebiten.Image))
	go func() { os.Exit(m.Run()) }()
	err := runWindow(testWindow{})
	if !windowOpened {
		err = noWindow(err)
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

// testWindow draws whatever the tests hand it, and otherwise waits.
type testWindow struct{}

// polled is the real devices, as of the frame being drawn.
var polled input.Reading

var windowOpened bool

func (testWindow) Update() error {
	windowOpened = true
	shell.Poll(&polled)
	return nil
}

func (testWindow) Layout(width, height int) (int, int) { return layout(width, height) }

func (testWindow) Draw(screen *ebiten.Image) {
	(<-display)(screen)
	<-display
}

// startXvfb returns the name of a display that lasts as long as the test.
func startXvfb(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("this test needs Xvfb (Debian's xvfb) for a display")
	}
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "960x540x24", "-noreset", "-nolisten", "tcp")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	return ":" + strings.TrimSpace(number)
}

func runAgain(t *testing.T, tests string, env ...string) string {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=8m", "-test.run="+tests)
	child.Env = append(os.Environ(), env...)
	out, err := child.CombinedOutput()
	if err != nil && strings.Contains(string(out), installGraphics) {
		t.Skipf("this test needs X11 and OpenGL; %s\n%s", installGraphics, out)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// TestInAWindow plays every test whose name begins with TestTour in a real
// window, where each look is drawn by the graphics driver and read back.
func TestInAWindow(t *testing.T) {
	if display != nil {
		pressRealKey(t)
		pressToPixels(t)
		return
	}
	if _, err := exec.LookPath("xdotool"); err != nil {
		t.Skip("this test needs xdotool (Debian's xdotool) to press a key")
	}
	out := runAgain(t, "^TestTour|^TestInAWindow$", inWindow+"=1", "DISPLAY="+startXvfb(t))
	if !strings.Contains(out, "--- PASS: TestTourAlone") {
		t.Errorf("the tours did not run:\n%s", out)
	}
}

// pressRealKey checks the one layer that the other tours stand in for.
func pressRealKey(t *testing.T) {
	p := sit(t, launch.Request{})
	// Down and up again between two frames, since none is drawn meanwhile.
	if out, err := exec.CommandContext(t.Context(), "xdotool", "mousemove", "900", "20", "key", "Down").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	struck := 0
	for range 60 {
		onDisplay(func(*ebiten.Image) { p.reading = polled })
		if p.reading.Struck[input.KeyArrowDown] {
			struck++
		}
		p.frame()
	}
	if entry := p.focus(); struck != 1 || entry != "Play the CPU" || p.reading.Held != (input.Keys{}) {
		t.Errorf("the key was struck %d times, and the menu is at %q", struck, entry)
	}
}

// pressToPixels is TestAPressIsDrawnByTheNextFrame with the X server's keys, and the graphics driver's pixels.
func pressToPixels(t *testing.T) {
	for _, hz := range []float64{60, 144} {
		p := sitToPress(t)
		p.shell.Settings.HideKeys = true
		p.load()
		p.sharpen()
		hold := func(down bool) {
			way := map[bool]string{true: "keydown", false: "keyup"}[down]
			onDisplay(func(*ebiten.Image) { // so that it comes before the next frame reads the keys
				if out, err := exec.CommandContext(t.Context(), "xdotool", way, "k").CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			})
		}
		var before, now []byte
		p.pressToPicture(hz, hold, func(tick func()) bool {
			onDisplay(func(screen *ebiten.Image) {
				p.reading = polled
				tick()
				p.shell.Paint(screen)
				before, now = now, make([]byte, 4*screen.Bounds().Dx()*screen.Bounds().Dy())
				screen.ReadPixels(now)
			})
			return changedPixels(before, now) > 2500 // Breathing changes about 1,000.
		})
	}
}

// changedPixels counts those of the left fighter that are far from what they were.
func changedPixels(before, now []byte) (count int) {
	for i := 0; i < len(before); i += 4 {
		if x, change := i/4%960, int(before[i+1])-int(now[i+1]); x > 200 && x < 480 && max(change, -change) > 48 {
			count++
		}
	}
	return count
}

// inChild runs a test's body in a new process, with folders of its own and no
// sound device. Only the parent calls env.
func inChild(t *testing.T, env func() []string, body func()) {
	const child = "BACKSTEP_TEST_CHILD"
	if os.Getenv(child) != "" {
		body()
		return
	}
	home := t.TempDir()
	runAgain(t, "^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$", append([]string{
		child + "=1", "DISPLAY=", "WAYLAND_DISPLAY=", "XDG_CONFIG_HOME=" + home, "XDG_DATA_HOME=" + home,
		"PULSE_SERVER=unix:" + home + "/none", "ALSA_CONFIG_PATH=" + os.DevNull,
	}, env()...)...)
}

func TestAMachineWithNoWindowIsToldWhatItLacks(t *testing.T) {
	// An empty file that comes first in the search makes a library fail to load.
	without := func(libraries ...string) func(*testing.T) []string {
		return func(t *testing.T) []string {
			folder := t.TempDir()
			for _, name := range libraries {
				if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			return []string{"DISPLAY=" + startXvfb(t), "LD_LIBRARY_PATH=" + folder}
		}
	}
	for name, tc := range map[string]struct {
		env  func(*testing.T) []string
		want string
	}{
		"display":  {func(*testing.T) []string { return nil }, "(DISPLAY is not set): run the game on a desktop"},
		"XWayland": {func(*testing.T) []string { return []string{"WAYLAND_DISPLAY=none"} }, "apt install xwayland"},
		"X11":      {without("libX11.so.6", "libX11.so"), "the X11 library is missing; " + installGraphics},
		"OpenGL":   {without("libGL.so", "libGL.so.1", "libGLESv2.so", "libGLESv2.so.2"), "OpenGL or its driver is missing; " + installGraphics},
		"driver":   {without("libGLX_mesa.so.0", "libGLX_indirect.so.0", "libEGL.so", "libEGL.so.1"), "OpenGL or its driver is missing; " + installGraphics},
	} {
		t.Run(name, func(t *testing.T) {
			inChild(t, func() []string { return tc.env(t) }, func() {
				request := versusCPU(1)
				request.Options.Rules = builtin
				// The message is not repeated in full, or it would be taken for a reason to skip.
				if text := fmt.Sprint(Run(t.Context(), request)); !strings.Contains(text, tc.want) || strings.Contains(text, "\n") {
					t.Errorf("the error is %q", strings.ReplaceAll(text, installGraphics, "…"))
				}
			})
		})
	}
}

func TestPlaysWithNoSoundDevice(t *testing.T) {
	inChild(t, func() []string { return []string{"DISPLAY=" + startXvfb(t)} }, func() {
		request, played := versusCPU(90), 0
		request.Players[0].Bot = request.Players[1].Bot // so that losing the focus pauses nothing
		request.Options.Rules, request.Options.OnResult = builtin, func(r match.Result) { played = r.Frames }
		if err := Run(t.Context(), request); err != nil || played != 90 {
			t.Errorf("it played %d frames, and ended with %v", played, err)
		}
	})
}

func TestNoClipboardProgramSaysWhatToInstall(t *testing.T) {
	inChild(t, func() []string { return []string{"PATH=" + t.TempDir()} }, func() {
		_, paste := shell.SystemClipboard().Read()
		for _, err := range []error{paste, shell.SystemClipboard().Write("text")} {
			if !strings.Contains(fmt.Sprint(err), "apt install xclip") {
				t.Errorf("the error is %v", err)
			}
		}
	})
}

func TestAnEmptyClipboardIsNoError(t *testing.T) {
	if _, err := exec.LookPath("xclip"); err != nil {
		t.Skip("this test needs xclip (Debian's xclip)")
	}
	inChild(t, func() []string { return []string{"DISPLAY=" + startXvfb(t)} }, func() {
		if text, err := shell.SystemClipboard().Read(); text != "" || err != nil {
			t.Errorf("it holds %q, %v", text, err)
		}
	})
}
