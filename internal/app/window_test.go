//go:build linux

package app

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/input"
	"github.com/backstep-game/backstep/internal/launch"
	"github.com/backstep-game/backstep/internal/match"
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
	fmt.Fprintln(os.Stderr, runWindow(testWindow{}))
	os.Exit(1)
}

// testWindow draws whatever the tests hand it, and otherwise waits.
type testWindow struct{}

// polled is the real devices, as of the frame being drawn.
var polled input.Reading

func (testWindow) Update() error {
	poll(&polled)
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
		t.Skip("this test needs Xvfb (Debian's xvfb and libgl1-mesa-dri) for a display")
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
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// TestInAWindow plays every test whose name begins with TestTour in a real
// window, where each look is drawn by the graphics driver and read back.
func TestInAWindow(t *testing.T) {
	if display != nil {
		t.Run("RealKey", pressRealKey)
		return
	}
	out := runAgain(t, "^TestTour|^TestInAWindow$", inWindow+"=1", "DISPLAY="+startXvfb(t))
	if !strings.Contains(out, "--- PASS: TestTourAlone") {
		t.Errorf("the tours did not run:\n%s", out)
	}
	t.Log(out)
}

// pressRealKey checks the one layer that the other tours stand in for.
func pressRealKey(t *testing.T) {
	if _, err := exec.LookPath("xdotool"); err != nil {
		t.Skip("this test needs xdotool to press a key")
	}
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
	if entry := at[*title](p).menu.At; struck != 1 || entry != 1 || p.reading.Held != (input.Keys{}) {
		t.Errorf("the key was struck %d times, and the menu is at %d", struck, entry)
	}
}

// runWhole has a new process do what the command line does, on a machine with
// no sound device, and check the outcome.
func runWhole(t *testing.T, display func() string, request launch.Request, check func(error)) {
	const child = "BACKSTEP_TEST_WHOLE"
	if os.Getenv(child) != "" {
		request.Options.Rules = builtin
		check(Run(t.Context(), request))
		return
	}
	home := t.TempDir()
	runAgain(t, "^"+t.Name()+"$", child+"=1", "DISPLAY="+display(), "WAYLAND_DISPLAY=", "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home,
		"PULSE_SERVER=unix:"+home+"/none", "ALSA_CONFIG_PATH="+os.DevNull)
}

func TestNoDisplay(t *testing.T) {
	runWhole(t, func() string { return "" }, launch.Request{}, func(err error) {
		if err == nil || !strings.Contains(err.Error(), "cannot open a window: DISPLAY is not set") {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestPlaysWithNoSoundDevice(t *testing.T) {
	request, played := versusCPU(90), 0
	request.Players[0].Bot = request.Players[1].Bot // so that losing the focus pauses nothing
	request.Options.OnResult = func(r match.Result) { played = r.Frames }
	runWhole(t, func() string { return startXvfb(t) }, request, func(err error) {
		if err != nil || played != 90 {
			t.Errorf("it played %d frames, and ended with %v", played, err)
		}
	})
}
