package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/online"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Run is a launch.Window. It must be called on the main goroutine, once.
func Run(ctx context.Context, request launch.Request) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	opened := false
	w := &window{open: func() (*game, error) {
		opened = true
		return newGame(ctx, request, machine{
			folders: backup.Usual(), pickFile: pickFile, stunServer: online.PublicSTUN,
			clipboard: shell.SystemClipboard(), export: export, mixer: audio.Open(), art: shell.NewArt(), batch: ui.NewBatch(), seed: rand.Uint32,
		}, time.Now())
	}}
	// With no display Ebitengine would take over Linux's framebuffer, where it reads no keys.
	err := errNoDisplay
	if runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" {
		err = w.run()
	}
	if !opened {
		return noWindow(err)
	}
	if w.game == nil {
		return err
	}
	defer w.game.shell.Mixer.Close()
	return cmp.Or(err, w.game.shutDown())
}

var errNoDisplay = errors.New("DISPLAY is not set")

// installGraphics has libegl1 because Ebitengine takes OpenGL ES wherever that is
// installed, and then needs EGL. The other X11 libraries that it loads are optional.
const installGraphics = "on Debian or Ubuntu, run: sudo apt install libx11-6 libgl1 libegl1 libgl1-mesa-dri"

// noWindow says in one line what a machine that gave us no window lacks.
// Ebitengine's errors can be told apart only by their text.
func noWindow(err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	var remedy string
	switch cause = strings.TrimRight(cause, ": "); {
	case runtime.GOOS != "linux":
		remedy = "run the game on a desktop with a graphics driver"
	case errors.Is(err, errNoDisplay) && os.Getenv("WAYLAND_DISPLAY") != "":
		remedy = "on Wayland the game needs XWayland; on Debian or Ubuntu, run: sudo apt install xwayland"
	case errors.Is(err, errNoDisplay), strings.Contains(cause, "failed to open display"):
		remedy = "run the game on a desktop; host, join and local also play with --headless"
	case strings.Contains(cause, "libX11"):
		remedy = "the X11 library is missing; " + installGraphics
	default:
		remedy = "OpenGL or its driver is missing; " + installGraphics
	}
	return fmt.Errorf("cannot open a window (%s): %s", cause, remedy)
}

func runWindow(w ebiten.Game) error {
	ebiten.SetWindowTitle("Backstep")
	ebiten.SetWindowSize(ui.Width, ui.Height)
	ebiten.SetWindowSizeLimits(ui.Width/2, ui.Height/2, -1, -1) // any smaller cannot be read
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	// An online match must go on behind another window.
	ebiten.SetRunnableOnUnfocused(true)
	// One update for each drawn frame; the screens decide when to step.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGameWithOptions(ui.Direct(w), &ebiten.RunGameOptions{X11ClassName: "Backstep", X11InstanceName: "backstep"})
}

// window is the game as an ebiten.Game.
type window struct {
	// open is put off until there is a window, so that with no display no room
	// is opened and no recording begun.
	open func() (*game, error)

	// busy guards what a beat shares with the frames. It is never held while
	// waiting for the window's thread.
	busy    sync.Mutex
	game    *game
	reading input.Reading
	frameAt time.Time

	polled                   input.Reading
	fullscreen, cursorHidden bool
	// amend adds what a web page knows to each reading.
	amend func(*input.Reading)
	// opened has the replays that the system asks a running game to open.
	opened <-chan string
}

// cursorSeconds is how long a mouse lies still before its cursor is hidden.
const cursorSeconds = 3

func (w *window) Update() error {
	shell.Poll(&w.polled)
	fullscreen, mouseIdle, err := w.tick()
	if err != nil {
		return err
	}
	if fullscreen != w.fullscreen {
		w.fullscreen = fullscreen
		ebiten.SetFullscreen(fullscreen)
	}
	if mouseIdle != w.cursorHidden {
		w.cursorHidden = mouseIdle
		mode := ebiten.CursorModeVisible
		if mouseIdle {
			mode = ebiten.CursorModeHidden
		}
		ebiten.SetCursorMode(mode)
	}
	return nil
}

// tick gives the game a frame's reading, and returns what it wants of the window.
func (w *window) tick() (fullscreen, mouseIdle bool, err error) {
	w.busy.Lock()
	defer w.busy.Unlock()
	if w.game == nil {
		if w.game, err = w.open(); err != nil {
			return false, false, err
		}
	}
	w.reading, w.frameAt = w.polled, time.Now()
	if w.amend != nil {
		w.amend(&w.reading)
	}
	sh := w.game.shell
	select {
	case path := <-w.opened:
		replays.Watch(sh, path)
	default:
	}
	if !sh.Tick(w.frameAt, &w.reading) {
		return false, false, ebiten.Termination
	}
	return sh.Settings.Fullscreen, sh.MouseIdle() > cursorSeconds, nil
}

func (w *window) Draw(screen *ebiten.Image) {
	w.busy.Lock()
	defer w.busy.Unlock()
	if w.game != nil {
		w.game.shell.Paint(screen)
	}
}

func (*window) Layout(width, height int) (int, int) { return layout(width, height) }

func layout(width, height int) (int, int) {
	scale := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		scale = monitor.DeviceScaleFactor()
	}
	return ui.Layout(width, height, scale)
}
