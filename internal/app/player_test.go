package app

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// Painting the art is most of a test's time, so the tests share it.
var (
	builtin   = content.Builtin()
	sharedArt = shell.NewArt()
)

// player sits at a game and works its devices, one drawn frame at a time.
type player struct {
	*testing.T
	game    *game
	shell   *shell.Shell
	batch   *ui.Batch
	home    string // its folder of settings
	reading input.Reading
	// Online, where it runs and what it was started with.
	machine    *virtualnet.Machine
	request    launch.Request
	running    bool
	diskFrozen bool
	copied     chan string // the clipboard
	// frame passes a drawn frame's time, for this player and any others.
	frame func()
}

// sit opens a game with folders of its own. It is closed when the test ends.
func sit(t *testing.T, request launch.Request) *player {
	t.Helper()
	return sitAt(t.Context(), t, t.TempDir(), request)
}

func sitAt(ctx context.Context, t *testing.T, home string, request launch.Request) *player {
	t.Helper()
	p := &player{T: t, home: home, batch: ui.NewBatch(), running: true, copied: make(chan string, 1)}
	folder := filepath.Join(home, "replays")
	request.Options.Rules, request.Options.Recordings = builtin, recorder.In(folder)
	request.Options.SeatDir = filepath.Join(home, "seats")
	var err error
	p.game, err = newGame(ctx, request, machine{
		folders: backup.Folders{Config: home, Replays: folder}, stunServer: "stun.invalid:3478", art: sharedArt, batch: p.batch, seed: rand.New(rand.NewPCG(1, 2)).Uint32,
		export: func(name string, data []byte) (string, error) {
			return exportTo(filepath.Join(home, "saved"), name, data)
		},
		clipboard: shell.Clipboard{
			Read: func() (string, error) { return <-p.copied, nil },
			Write: func(text string) error {
				select {
				case <-p.copied: // what was there is replaced
				default:
				}
				p.copied <- text
				return nil
			},
		},
	}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	p.shell = p.game.shell
	t.Cleanup(func() { _ = p.game.shutDown() })
	p.frame = func() { p.tick(p.shell.Now.Add(match.Frame + time.Nanosecond)) }
	p.load()
	return p
}

func (p *player) tick(now time.Time) {
	if !p.diskFrozen {
		p.shell.AwaitDisk(time.Minute) // A disk is quicker than a frame, but these frames take no time.
	}
	p.running = p.running && p.shell.Tick(now, &p.reading)
	p.reading.Struck, p.reading.Text, p.reading.Mouse.Click = input.Keys{}, nil, false
}

// load draws until the loading screen has gone.
func (p *player) load() {
	for p.paint(); p.shell.Loading || !p.shell.Art.Prepare(builtin); p.paint() {
		time.Sleep(5 * time.Millisecond)
	}
}

// sharpen draws until nothing on the screen is still being painted in the background.
func (p *player) sharpen() {
	for p.paint(); !p.shell.Art.Sharp(); p.paint() {
		time.Sleep(5 * time.Millisecond)
	}
}

func (p *player) wait(frames int) {
	for range frames {
		p.frame()
	}
}

// until lets frames pass until something is so.
func (p *player) until(what string, so func() bool) {
	p.Helper()
	for frames := 0; !so(); frames++ {
		if frames > 3*60*sim.FrameRate {
			p.Fatalf("waited in vain for %s, at %q\n%s", what, p.text(), p.shell.Console.Text())
		}
		p.frame()
	}
}

// tap presses keys one after another, each for less than a frame.
func (p *player) tap(keys ...input.Key) {
	for _, key := range keys {
		p.reading.Struck[key] = true
		p.wait(2)
	}
}

func (p *player) enter(times int) { p.tap(slices.Repeat([]input.Key{input.KeyEnter}, times)...) }

func (p *player) write(text string) {
	p.reading.Text = []rune(text)
	p.frame()
}

func (p *player) plugIn(pad int) {
	p.reading.Pads[pad] = input.PadReading{Plugged: true, Standard: true}
	p.frame()
}

// push presses buttons of the first pad one after another.
func (p *player) push(buttons ...input.Control) {
	for _, button := range buttons {
		p.reading.Pads[0].Buttons = 1 << button
		p.frame()
		p.reading.Pads[0].Buttons = 0
		p.frame()
	}
}

func (p *player) clickAt(x, y float64) {
	p.paint()
	p.reading.Mouse = input.Mouse{X: x * p.batch.Scale(), Y: y * p.batch.Scale(), Click: true}
	p.wait(2)
}

// click clicks on the uppermost text that is just this.
func (p *player) click(text string) {
	p.Helper()
	for _, words := range slices.Backward(p.read()) {
		if words.Text == text {
			p.clickAt(words.At.X, words.At.Y)
			return
		}
	}
	p.Fatalf("there is no %q in %q", text, p.text())
}

// focus returns the label of the item that has the focus, if there is a menu.
func (p *player) focus() string {
	if p.shell.Menu == nil {
		return ""
	}
	return p.shell.Menu.Focused().Label
}

// moveTo moves down the menu to an item, by the pad if that is in use.
func (p *player) moveTo(label string) {
	p.Helper()
	if p.focus() == "" {
		p.frame()
	}
	for range 20 {
		switch {
		case p.focus() == label:
			return
		case p.shell.Devices.PadInUse:
			p.push(input.PadDown)
		default:
			p.tap(input.KeyArrowDown)
		}
	}
	p.Fatalf("there is no %q to choose in %q", label, p.text())
}

// pick takes an item from each of a run of menus.
func (p *player) pick(labels ...string) {
	p.Helper()
	for _, label := range labels {
		p.moveTo(label)
		if p.shell.Devices.PadInUse {
			p.push(input.PadA)
		} else {
			p.enter(1)
		}
	}
}

// set moves to a choice and steps it to a value.
func (p *player) set(label, value string) {
	p.Helper()
	p.moveTo(label)
	for range 40 {
		if p.shows(label + " " + value + " ◀") {
			return
		}
		p.tap(input.KeyArrowRight)
	}
	p.Fatalf("%q cannot be set to %q in %q", label, value, p.text())
}

// holdKeys holds the first player's keys for an input, and no others.
func (p *player) holdKeys(in sim.Input) {
	for action := range input.ActionCount {
		key, down := p.shell.Settings.Bindings.Keys[0][action][0], in&action.Input() != 0
		p.reading.Struck[key], p.reading.Held[key] = down && !p.reading.Held[key], down
	}
}

// holdPad is holdKeys for the first pad.
func (p *player) holdPad(in sim.Input) {
	p.reading.Pads[0].Buttons = 0
	for action := range input.ActionCount {
		if in&action.Input() != 0 {
			p.reading.Pads[0].Buttons |= 1 << p.shell.Settings.Bindings.Pad[action][0]
		}
	}
}

// spar plays a slot as a bot would, through a device, for some frames or to the
// match's end. It returns what it held.
func (p *player) spar(m *match.Match, slot, frames int, hold func(sim.Input)) (held []sim.Input) {
	mind := bot.New(m.Rules(), slot, 1, bot.Hard)
	for len(held) < frames && !m.Over() {
		held = append(held, mind.Input(m.State()).Clean())
		hold(held[len(held)-1])
		p.frame()
	}
	hold(0)
	return held
}

// match returns the one that is on the screen, or beneath its menus or results.
func (p *player) match() *match.Match {
	p.Helper()
	f, ok := shell.Find[*fight.Screen](p.shell)
	if !ok {
		p.Fatalf("there is no match in %q", p.text())
	}
	return f.Match
}

// at returns the top screen, which must be an S.
func at[S shell.Screen](p *player) S {
	p.Helper()
	s, ok := p.shell.Top().(S)
	if !ok {
		p.Fatalf("the screen is %T, want %T: %q\n%s", p.shell.Top(), s, p.text(), p.shell.Console.Text())
	}
	return s
}

// reach waits for the top screen to be an S.
func reach[S shell.Screen](p *player) S {
	p.Helper()
	var s S
	p.until(fmt.Sprintf("%T", s), func() bool {
		_, ok := p.shell.Top().(S)
		return ok
	})
	return at[S](p)
}
