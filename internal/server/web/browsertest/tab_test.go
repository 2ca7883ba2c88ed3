//go:build browser || interop

package browsertest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

var shots = flag.String("shots", "", "a folder for pictures of the page")

// driver is what the tests ask of every kind of browser.
type driver interface {
	navigate(address string) error
	// evaluate returns a script's value, or that of its promise, as JSON.
	evaluate(script string) (json.RawMessage, error)
	key(down bool, code string, modifiers int64) error
}

// tab is a browser of its own, with one page.
type tab struct {
	testing.TB
	driver  driver
	ctx     context.Context // chromedp's, for what only Chromium is asked to do
	console *processes.Transcript

	expects404 bool
}

// blankTab returns a tab that has no browser yet.
func blankTab(t testing.TB) *tab {
	b := &tab{TB: t, console: &processes.Transcript{}}
	t.Cleanup(b.checkConsole)
	return b
}

// checkConsole fails the test if the page has reported a fault, and empties the console.
func (b *tab) checkConsole() {
	said := b.console.String()
	b.console.Clear()
	for _, fault := range []string{"Content Security Policy", "Content-Security-Policy", "panic:", "Uncaught", "released function"} {
		if strings.Contains(said, fault) {
			b.Error("the page reported a fault")
		}
	}
	if !b.expects404 && strings.Contains(said, "status of 404") {
		b.Error("the page asked for something that is not there")
	}
	if b.Failed() {
		b.Logf("the browser's console:\n%s", said)
	}
}

func (b *tab) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	b.check(chromedp.Do(ctx, steps...))
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) R {
	b.Helper()
	answer, err := chromedp.Call(b.ctx, command, params)
	b.check(err)
	return answer
}

func eval[T any](b *tab, script string) T {
	b.Helper()
	raw, err := b.driver.evaluate(script)
	b.check(err)
	var value T
	b.check(json.Unmarshal(raw, &value))
	return value
}

// open has the game wait for a peer as long as the tests wait for anything.
func (b *tab) open(address string) {
	b.Helper()
	joint := "?"
	if strings.Contains(address, "?") {
		joint = "&"
	}
	b.check(b.driver.navigate(fmt.Sprint(address, joint, "timeout=", patience.Seconds())))
}

// prepare runs a script in each page from now on, before the page's own.
func (b *tab) prepare(script string) {
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func (b *tab) screen() string { return eval[string](b, `document.body?.dataset.screen ?? ""`) }

func (b *tab) notice() string {
	return eval[string](b, `document.querySelector("#notice:not([hidden])")?.textContent ?? ""`)
}

// reach waits for a kind of screen.
func (b *tab) reach(screen string) {
	b.Helper()
	until(b.TB, "the screen "+screen, func() bool {
		if notice := b.notice(); notice != "" {
			b.Fatalf("want the screen %s, got %s", screen, notice)
		}
		return b.screen() == screen
	})
}

// frames lets the game draw, and so hear what was just done.
func (b *tab) frames(count int) {
	eval[bool](b, fmt.Sprintf(`(async () => { for (let i = 0; i < %d; i++) await new Promise(requestAnimationFrame); return true })()`, count))
}

const control = 2

func (b *tab) key(kind input.DispatchKeyEventType, code string, modifiers int64) {
	b.check(b.driver.key(kind != input.DispatchKeyEventTypeKeyUp, code, modifiers))
}

// press taps keys, named by their codes, one after another.
func (b *tab) press(codes ...string) {
	for _, code := range codes {
		b.key(input.DispatchKeyEventTypeRawKeyDown, code, 0)
		b.key(input.DispatchKeyEventTypeKeyUp, code, 0)
		b.frames(3)
	}
}

func (b *tab) pressWithControl(code string) {
	b.key(input.DispatchKeyEventTypeRawKeyDown, "ControlLeft", control)
	b.key(input.DispatchKeyEventTypeRawKeyDown, code, control)
	b.frames(3)
	b.key(input.DispatchKeyEventTypeKeyUp, code, control)
	b.key(input.DispatchKeyEventTypeKeyUp, "ControlLeft", 0)
	b.frames(3)
}

func (b *tab) focus() string { return eval[string](b, `document.getElementById("focus").textContent`) }

// pick takes an item from each of a run of menus.
func (b *tab) pick(labels ...string) {
	b.Helper()
	for _, label := range labels {
		b.moveTo(label)
		b.press("Enter")
	}
}

func (b *tab) moveTo(label string) {
	b.Helper()
	until(b.TB, "the item "+label, func() bool {
		if b.focus() != label {
			b.press("ArrowUp")
		}
		return b.focus() == label
	})
}

// enterFight takes each screen's default, in every tab, until the match begins.
func enterFight(tabs ...*tab) {
	for _, b := range tabs {
		b.reach("menu")
		b.console.Await(b.TB, `(?i)connected`)
	}
	until(tabs[0].TB, "the fight", func() bool {
		fighting := true
		for _, b := range tabs {
			// On a busy machine a short match can pass between two looks.
			if b.screen() != "fight" && !b.console.HasResult() {
				fighting = false
				b.press("Enter")
			}
		}
		return fighting
	})
}

// spar walks and strikes in every tab until the match has a result.
func spar(tabs ...*tab) {
	turn := 0
	until(tabs[0].TB, "the result", func() bool {
		turn++
		for _, b := range tabs {
			if b.console.HasResult() {
				return true
			}
			walk := [...]string{"KeyA", "KeyD", "KeyS"}[turn%3]
			b.key(input.DispatchKeyEventTypeRawKeyDown, walk, 0)
			b.press([...]string{"KeyL", "KeyU"}[turn%2])
			b.key(input.DispatchKeyEventTypeKeyUp, walk, 0)
		}
		return false
	})
}

// hide minimises the window, or brings it back.
func (b *tab) hide(hidden bool) {
	b.Helper()
	state := browser.WindowStateNormal
	if hidden {
		state = browser.WindowStateMinimized
	}
	window := call(b, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	call(b, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	until(b.TB, "the tab to hide or show", func() bool { return eval[bool](b, "document.hidden") == hidden })
}

func (b *tab) bePhone(width, height int64) {
	b.do(chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.frames(5) // The menu's buttons move.
}

type point struct{ X, Y float64 }

// centre returns the middle of an element, which must be showing.
func (b *tab) centre(id string) point {
	b.Helper()
	p := eval[point](b, fmt.Sprintf(`(r => ({X: r.x + r.width / 2, Y: r.y + r.height / 2}))(document.getElementById(%q).getBoundingClientRect())`, id))
	if p == (point{}) {
		b.Fatalf("%s is not showing on the screen %s", id, b.screen())
	}
	return p
}

// place returns where a point of the game's 960 by 540 is on the page.
func (b *tab) place(x, y float64) point {
	size := eval[point](b, `({X: innerWidth, Y: innerHeight})`)
	unit := min(size.X/960, size.Y/540)
	return point{size.X/2 + (x-480)*unit, size.Y/2 + (y-270)*unit}
}

// touch puts down or moves fingers. With none it lifts them all.
func (b *tab) touch(kind input.DispatchTouchEventType, fingers ...point) {
	points := []*input.TouchPoint{}
	for i, p := range fingers {
		points = append(points, &input.TouchPoint{X: p.X, Y: p.Y, ID: new(float64(i))})
	}
	call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
}

func (b *tab) tap(p point) {
	b.do(chromedp.TapXY(p.X, p.Y))
	b.frames(4)
}

// look saves a picture, if pictures were asked for.
func (b *tab) look(name string) {
	if *shots == "" {
		return
	}
	time.Sleep(700 * time.Millisecond) // for the wipe
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	b.check(err)
	b.check(os.MkdirAll(*shots, 0o777))
	b.check(os.WriteFile(filepath.Join(*shots, name+".png"), picture, 0o666))
}

// scene is one of several matches in a browser, which is slow to start.
func (b *tab) scene(name string, play func(b *tab)) {
	b.TB.(*testing.T).Run(name, func(t *testing.T) {
		inner := *b
		inner.TB = t
		defer inner.leave()
		play(&inner)
	})
}

// leave makes the tab ready for another match.
func (b *tab) leave() {
	b.check(b.driver.navigate("about:blank"))
	b.checkConsole()
}

// spoken returns what a screen reader is given to read.
func (b *tab) spoken() string {
	return eval[string](b, `document.getElementById("spoken")?.textContent ?? ""`)
}

func (b *tab) hears(words string) {
	b.Helper()
	defer func() {
		if b.Failed() {
			b.Logf("the page says %q", b.spoken())
		}
	}()
	until(b.TB, words, func() bool { return strings.Contains(b.spoken(), words) })
}

// control waits for one of the buttons that a screen reader is given, and returns a script that finds it.
func (b *tab) control(label string) string {
	b.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll("#menu button")].find((button) => button.textContent.startsWith(%q))`, label)
	until(b.TB, "the button "+label, func() bool { return eval[bool](b, script+" !== undefined") })
	return script
}

// use presses some of them in turn, as a screen reader does.
func (b *tab) use(labels ...string) {
	b.Helper()
	for _, label := range labels {
		eval[bool](b, "("+b.control(label)+".click(), true)")
		b.frames(4)
	}
}
