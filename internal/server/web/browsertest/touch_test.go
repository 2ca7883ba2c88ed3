//go:build browser

package browsertest

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// These tests press no key.

type box struct{ X, Y, Width, Height float64 }

func (b *tab) boxOf(element string) box {
	return eval[box](b, element+".getBoundingClientRect().toJSON()")
}

// drag moves a finger from a point through some others, which are given from there.
func (b *tab) drag(from point, through ...point) {
	b.touch(input.DispatchTouchEventTypeTouchStart, from)
	for _, by := range through {
		b.touch(input.DispatchTouchEventTypeTouchMove, point{from.X + by.X, from.Y + by.Y})
		b.frames(1)
	}
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.frames(3)
}

// tapOn taps where some items or hints are drawn, one after another.
func (b *tab) tapOn(labels ...string) {
	b.Helper()
	for _, label := range labels {
		r := b.boxOf(b.control(label))
		if r.Width < 28 {
			b.Fatalf("%q is out of view, or too narrow for a finger: %+v", label, r)
		}
		b.tap(point{r.X + r.Width/2, r.Y + r.Height/2})
	}
}

// typeIn answers an entry with the phone's keyboard.
func (b *tab) typeIn(text string) {
	b.reach("entry")
	b.tap(b.centre("field"))
	call(b, input.InsertText, input.InsertTextParams{Text: text})
	b.tapIn("#ask .main")
}

// tapIn taps an element of the page itself.
func (b *tab) tapIn(selector string) {
	r := b.boxOf(`document.querySelector("` + selector + `")`)
	b.tap(point{r.X + r.Width/2, r.Y + r.Height/2})
}

// back taps the page's own button or, where there is no room for that, the game's.
func (b *tab) back() {
	b.frames(6) // A new screen's hints, which decide that, come after its words.
	if r := b.boxOf(`document.getElementById("back")`); r.Width > 0 {
		b.tap(point{r.X + r.Width/2, r.Y + r.Height/2})
		return
	}
	b.tapOn(eval[string](b, `document.getElementById("menu").textContent.includes("Cancel") ? "Cancel" : "Back"`))
}

func (b *tab) pinchChangesNothing(where string) {
	call(b, input.SynthesizePinchGesture, input.SynthesizePinchGestureParams{X: 330, Y: 60, ScaleFactor: 2, GestureSourceType: input.GestureSourceTypeTouch})
	if scale := eval[float64](b, "visualViewport.scale"); scale != 1 {
		b.Errorf("a pinch on %s zoomed to %v", where, scale)
	}
}

func phone(t *testing.T, width, height int64) *tab {
	b := newTab(t)
	b.bePhone(width, height)
	return b
}

func TestMenusByTouch(t *testing.T) {
	b, root := phone(t, 667, 375), onLAN(serve(t))
	b.prepare(`if (location.search.startsWith("?slow")) window.fetch = () => new Promise(() => {});`)
	b.open(root + "/?slow")
	b.look("touch-loading")
	b.pinchChangesNothing("the loading page")
	b.visit(root)
	b.look("touch-title")

	b.tapOn("Settings", "Name")
	b.tap(b.centre("field"))
	if question := eval[string](b, `document.querySelector("#ask label").textContent`); !strings.Contains(question, "16 letters") {
		t.Errorf("it asks %q", question)
	}
	b.pinchChangesNothing("the text box")
	b.tapIn("#ask [value='']")
	b.tapOn("Paste") // A plain HTTP page is refused the clipboard.
	b.tapIn("#ask [value='']")
	if said := b.spoken(); strings.Contains(said, "clipboard") || strings.Contains(said, "paste") {
		t.Errorf("after Cancel it says %q", said)
	}
	b.typeIn("seventeen letters")
	b.hears("seventeen letter There is room for 16")
	b.look("touch-name")
	b.typeIn("山田🦊")
	b.awaitKept("山田🦊")
	b.look("touch-settings")

	b.drag(b.place(660, 324), point{12, -2}, point{24, -30}, point{30, -110}, point{32, -200}) // an arc, from over a switch
	b.tapOn("Hide the keys")
	b.awaitKept("hide_keys = true", "relay_only = false")
	b.look("touch-settings-scrolled")
	b.tap(b.place(500, 86)) // the arrow
	b.tapOn("Gamepads")
	b.look("touch-gamepads")
	b.tapIn("#menu button:last-child") // Back, and not "Back to the defaults"
	b.back()

	b.tapOn("Two players")
	b.hears("The other needs a gamepad")
	b.look("touch-two-players")
	b.tapOn("Back", "Play the CPU")
	b.look("touch-levels")
	b.tapOn("Easy")
	b.drag(b.place(330, 446), point{12, -2}, point{24, -30}, point{30, -110})
	b.hears("You: ") // and not yet the CPU's
	b.look("touch-select")
	b.tapOn("House rules")
	b.look("touch-house-rules")
	b.back()
	b.back()

	b.tapOn("Arena")
	b.look("touch-arena")
	b.back()
}

func TestAGroupByTouch(t *testing.T) {
	b := phone(t, 667, 375)
	b.visit(serve(t))
	b.tapOn("Play online")
	b.look("touch-online")
	b.tapOn("Host a group")
	b.look("touch-group-rules")
	b.tapOn("Open")
	invite := b.console.Invite(t)
	b.look("touch-invite")
	start(t, "join", invite, "--headless", "--bot", "1", "--name", "花子")
	b.hears(": Rook") // at fighter select
	b.look("touch-group-select")
	b.back()
	b.control("People")
	b.look("touch-group")
	b.tapOn("People")
	b.look("touch-people")
	b.back()
	b.tapOn("Good game", "Type")
	b.look("touch-talk")
}

func TestLearningByTouch(t *testing.T) {
	b := phone(t, 844, 390)
	b.prepare(`window.awake = 0; navigator.wakeLock.request = async () => (awake++, { release: () => awake-- });`)
	b.visit(serve(t))
	b.tapOn("Learn and train")
	b.look("touch-learn")
	b.tapOn("Tutorial", "Choose")
	b.reach("fight")
	lesson := b.spoken()
	b.look("touch-tutorial")
	if b.tapOn("Skip lesson"); b.spoken() == lesson || eval[int](b, "awake") != 1 {
		t.Errorf("the lesson is still %q, or the screen may sleep", lesson)
	}
	b.tapOn("Menu", "Move list")
	b.drag(b.place(600, 250), point{-30, 0}, point{-150, 5})
	b.hears("The moves of Vesper")
	b.tapOn("Fighter, on")
	b.hears("The moves of Brick")
	b.look("touch-moves")
	b.back()
	b.look("touch-pause")
	b.tapOn("Leave", "Learn and train", "Combo trials", "Choose")
	b.reach("fight")
	b.look("touch-trials")
	b.tapOn("Menu", "Leave", "Learn and train", "Arcade")
	b.look("touch-ladders")
	b.tapOn("Easy", "Choose")
	b.look("touch-ladder")

}

func TestTrainingByTouch(t *testing.T) {
	b := phone(t, 844, 390)
	b.visit(serve(t))
	b.tapOn("Learn and train", "Training", "Choose", "Choose", "Choose")
	b.reach("fight")
	b.tapOn("Save")
	b.hears("aved")
	b.tapOn("Pause")
	b.look("touch-training")
	b.tapOn("Play")
	b.control("Pause")
	for _, size := range [][2]int64{{844, 390}, {667, 375}, {390, 844}} {
		b.bePhone(size[0], size[1])
		b.frames(3)
		from, to := b.place(295, 480), b.place(666, 540) // the frame meter
		for _, id := range []string{"backstep", "light", "stick"} {
			if r := b.boxOf(`document.getElementById("` + id + `")`); r.X < to.X && r.X+r.Width > from.X && r.Y < to.Y && r.Y+r.Height > from.Y {
				t.Errorf("at %v, %s covers the figures", size, id)
			}
		}
	}
	b.look("touch-training-upright")
	b.bePhone(667, 375)
	b.look("touch-training-small")
	b.tap(b.centre("pause"))
	b.look("touch-training-menu")
}

// The host has a fighter of its own, which the page is sent.
func TestAnOnlineFightAndItsReplayByTouch(t *testing.T) {
	b, mods := phone(t, 667, 375), t.TempDir()
	run(t, "moves", "--export", filepath.Join(mods, "all"))
	rook, err := os.ReadFile(filepath.Join(mods, "all", "rook.toml"))
	b.check(err)
	b.check(os.RemoveAll(filepath.Join(mods, "all")))
	kit := strings.Replace(string(rook), `fighter = "rook"`, `fighter = "kit"`, 1)
	b.check(os.WriteFile(filepath.Join(mods, "kit.toml"), []byte(kit), 0o666))
	_, invite := hostBot(t, "--content", mods, "--fighter", "kit", "--rounds", "1", "--seconds", "6", "--first-to", "3")
	b.visit(rootOf(invite))
	b.tapOn("Play online", "Join with an invite")
	b.typeIn(invite)
	b.reach("entry") // Watch can still be chosen.
	b.tapOn("Join")
	b.hears(": Rook")
	b.look("touch-online-select")
	b.tapOn("Choose")
	b.reach("fight")
	eval[bool](b, "history.back(); true")
	b.tapOn("Resume")
	b.look("touch-online-fight")

	light := b.centre("light")
	until(t, "the results", func() bool { b.tap(light); return b.screen() == "menu" })
	for began := time.Now(); time.Since(began) < time.Second; {
		b.do(chromedp.TapXY(light.X, light.Y))
	}
	b.frames(3)
	b.hears("Kit  ·  ")
	b.look("touch-results")
	time.Sleep(1500 * time.Millisecond)
	b.tapOn("Statistics")
	b.look("touch-statistics")
	b.back()
	b.back() // at the results
	b.reach("title")

	b.tapOn("Replays")
	b.control("Kit")
	b.look("touch-replays")
	b.tapOn("Your record")
	b.look("touch-record")
	b.back()
	b.tapOn("Watch")
	b.reach("watch")
	b.tap(b.place(480, 250))
	b.control("Play")
	b.look("touch-replay")
	b.tapOn("Clip")
	b.tapOn("Frame, on", "Frame, on", "Frame, on", "Frame, on", "Frame, on", "Frame, on")
	clip, err := os.ReadFile(b.download(func() { b.tapOn("End clip") }))
	b.check(err)
	if pictures, err := gif.DecodeAll(bytes.NewReader(clip)); err != nil || len(pictures.Image) < 2 {
		t.Errorf("the clip of %d bytes does not play: %v", len(clip), err)
	}
	b.tapOn("More", "Take over")
	b.look("touch-take-over")
	b.tapOn("Start")
	b.reach("fight")
	b.look("touch-taken-over")
	b.tapOn("Menu")
	b.reach("menu")
}
