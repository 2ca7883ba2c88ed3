//go:build browser

package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// keptSettings returns the file as the browser's database has it.
func (b *tab) keptSettings() string {
	return eval[string](b, `new Promise((resolve) => {
		const opening = indexedDB.open("backstep");
		opening.onsuccess = () => {
			const asked = opening.result.transaction("files").objectStore("files").get("/kept/config/backstep/settings.toml");
			asked.onsuccess = () => (opening.result.close(), resolve(new TextDecoder().decode(asked.result?.data)));
		};
	})`)
}

func (b *tab) awaitKept(lines ...string) {
	b.Helper()
	for _, line := range lines {
		until(b.T, line+" to be kept", func() bool { return strings.Contains(b.keptSettings(), line) })
	}
}

func TestTwoTabsKeepEachOthersChangesAsTheyAreMade(t *testing.T) {
	first, root := newTab(t), serve(t)
	first.open(root)
	first.reach("title")
	first.pick("Settings")
	second := first.another()
	second.open(root)
	second.reach("title")
	second.pick("Settings", "Reduce shake")
	second.awaitKept("reduce_shake = true")
	second.open("about:blank")

	first.toFront()
	first.pick("Hide invites")
	first.awaitKept("hide_invite = true", "reduce_shake = true")
}

func TestTheGameStartsWithNoNetworkOnceItHasBeenThere(t *testing.T) {
	b, server := newTab(t), start(t, "serve", "--listen", "127.0.0.1:0")
	b.open(addressOf(t, server))
	b.reach("title")
	eval[bool](b, `navigator.serviceWorker.ready.then(() => true)`)
	server.Kill()
	b.do(chromedp.Reload())
	b.reach("title")
	b.pick("Two players")
	b.reach("menu")
}

func TestSettingsByTouch(t *testing.T) {
	b := newTab(t)
	b.bePhone(667, 375)
	b.open(serve(t))
	b.reach("title")
	b.pick("Settings", "Name")
	b.tap(b.place(920, 300)) // Keys led here, and put the touch controls away.
	b.tap(b.centre("field"))
	if question := eval[string](b, `document.querySelector("#ask label").textContent`); !strings.Contains(question, "16 letters") {
		t.Errorf("it asks %q", question)
	}
	call(b, input.InsertText, input.InsertTextParams{Text: "山田🦊"})
	b.do(chromedp.KeyEvent("\r"))
	b.awaitKept("山田🦊")
	b.look("phone-borrowed-letters")

	// A thumb's arc, which begins sideways over a switch.
	from := b.place(660, 324)
	b.touch(input.DispatchTouchEventTypeTouchStart, from)
	for _, by := range []point{{12, -2}, {24, -30}, {30, -110}, {32, -200}} {
		b.touch(input.DispatchTouchEventTypeTouchMove, point{from.X + by.X, from.Y + by.Y})
		b.frames(2)
	}
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.frames(4)
	b.look("phone-settings-scrolled")
	b.tap(b.place(660, 464)) // the last row in view, which is now the last of all
	b.awaitKept("hide_keys = true", "relay_only = false")
}

func TestAFightsHintsAndThePhonesBackWorkByTouch(t *testing.T) {
	b := newTab(t)
	b.bePhone(844, 390)
	b.open(serve(t))
	b.reach("title")
	b.pick("Learn and train", "Tutorial")
	until(t, "the tutorial", func() bool { b.tap(b.place(330, 446)); return b.screen() == "fight" })
	b.frames(20)
	b.look("phone-tutorial")
	b.tap(b.place(525, 526)) // Menu, under the pad
	b.reach("menu")
	b.tap(b.centre("back"))
	b.reach("fight")
	eval[bool](b, "history.back(); true")
	b.reach("menu")
}
