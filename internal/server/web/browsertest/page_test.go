//go:build browser

package browsertest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

func TestDownloadSize(t *testing.T) {
	const limit = 6_140_000 // the first release's game, alone
	root, total := serve(t), 0
	fetch := func(path string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, root+"/"+path, nil)
		request.Header.Set("Accept-Encoding", "gzip, deflate") // all that a browser offers over plain HTTP
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = answer.Body.Close() }()
		body, err := io.ReadAll(answer.Body)
		if err != nil || answer.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s, %v", path, answer.Status, err)
		}
		total += len(body)
		return string(body)
	}
	files := regexp.MustCompile(`play/\w+/`).FindString(fetch(""))
	fetch(files + "game.wasm")
	fetch(files + "wasm_exec.js")
	sources, _ := filepath.Glob("../page/*")
	for _, source := range sources {
		if filepath.Ext(source) != ".html" {
			fetch(files + filepath.Base(source))
		}
	}
	if t.Logf("%d bytes on the wire", total); total > limit {
		t.Errorf("that is over %d", limit)
	}
}

// offline fails every download of a page whose address has ?offline.
const offline = `if (location.search.startsWith("?offline")) window.fetch = () => Promise.reject(new TypeError("Failed to fetch"));`

func TestChromiumLosesNothing(t *testing.T) { newTab(t).losesNothing(processes.Local) }

func TestNotices(t *testing.T) {
	b, root := newTab(t), onLAN(serve(t))
	b.expects404 = true
	b.do(chromedp.EmulateViewport(960, 540))
	b.prepare(`
		if (location.search.startsWith("?nowasm")) delete window.WebAssembly;
		if (location.search.startsWith("?nogl")) HTMLCanvasElement.prototype.getContext = () => null;` + offline)
	for _, c := range []struct{ path, want string }{
		{"/?nowasm", "No WebAssembly"},
		{"/?offline", "did not load"},
		{"/?frames=soon", "frames must be a number"},
		{"/?replay=missing.bsr", "does not have that replay"},
		{"/?replay=//127.0.0.1:1/a.bsr", "its own server"},
		{"/?nogl", "No WebGL"},
	} {
		b.open(root + c.path)
		until(t, "a notice at "+c.path, func() bool { return b.notice() != "" })
		if got := b.notice(); !strings.Contains(got, c.want) {
			t.Errorf("%s says %q, want %q", c.path, got, c.want)
		}
	}
	b.look("notice")
}

// fakePad stands in for a gamepad, since DevTools cannot make one.
const fakePad = `
	window.pad = { id: "test", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0],
		buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
	navigator.getGamepads = () => [pad];`

func (b *tab) push(button int) {
	for _, value := range []int{1, 0} {
		eval[bool](b, fmt.Sprintf(`pad.buttons[%d] = { pressed: %[2]d > 0, value: %[2]d }; true`, button, value))
		b.frames(4)
	}
}

// One visit covers much, because each load of the game is slow here.
func TestGamepadClipboardAndReplays(t *testing.T) {
	const padA, padY = 0, 3
	b, root := newTab(t), onLAN(serve(t))
	b.prepare(fakePad)
	b.open(root)
	b.reach("title")

	b.pick("Play online", "Invite a friend")
	invite := b.console.Invite(t)
	b.pick("Copy the invite")
	b.press("Escape")
	until(t, "the ways to play online", func() bool { return b.focus() == "Invite a friend" })
	// The room has closed, but a bot can open another under the same code.
	native := start(t, "host", "--headless", "--json", "--bot", "1", "--frames", "300", "--timeout", patience.String(),
		"--server", strings.Replace(root, lanName, "127.0.0.1", 1), "--room", filepath.Base(invite))
	native.Invite(t)
	b.pick("Join with an invite")
	b.reach("entry")
	b.pressWithControl("KeyV")
	b.press("Enter")
	b.console.Await(t, `(?i)connected`)
	until(t, "the fight", func() bool { b.push(padA); return b.screen() == "fight" })
	until(t, "the result", func() bool { b.push(padY); return b.console.HasResult() })
	agree(t, 300, native, b.console)
	// Until the tab has heard that the host left, a new page would go back to the room.
	until(t, "the seat to be given up", func() bool {
		return eval[bool](b, `!Object.keys(sessionStorage).some((key) => key.startsWith("/tab/"))`)
	})

	b.open(root)
	b.reach("title")
	if sent := eval[int](b, `performance.getEntriesByType("resource").reduce((sum, r) => sum + r.transferSize, 0)`); sent > 10_000 {
		t.Errorf("a second visit downloaded %d bytes", sent)
	}
	b.pick("Replays")
	b.reach("replays")
	saved := b.download(func() { b.pressWithControl("KeyS") })
	if verdict := run(t, "replay", "verify", "--json", saved); !strings.Contains(verdict, native.Result(t).Checksum) {
		t.Errorf("the saved replay does not end as the match did: %s", verdict)
	}
	if !sawInput(t, saved, 1, sim.Heavy) {
		t.Error("the gamepad's Heavy is not in the match")
	}

	junk := filepath.Join(t.TempDir(), "junk.bsr")
	b.check(os.WriteFile(junk, []byte("not a replay"), 0o666))
	b.do(chromedp.SetUploadFiles("#picker", []string{junk}))
	until(t, "a complaint", func() bool { return b.focus() == "OK" })
	b.press("Enter")
	b.do(chromedp.SetUploadFiles("#picker", []string{saved}))
	b.reach("watch")
}

func TestAnUnknownSticksHatWorksTheMenus(t *testing.T) {
	b := newTab(t)
	b.prepare(fakePad + `pad.mapping = ""; pad.axes = [-1, -1, 0, 0, 0, 0, 0, 0, 0, 9 / 7];`)
	b.open(serve(t))
	b.reach("title")
	b.push(7) // which gives it a place
	if focus := b.focus(); focus != "Play online" {
		t.Fatalf("stuck axes moved the menu to %q", focus)
	}
	for _, hat := range []string{"1 / 7", "9 / 7"} { // down, and at rest
		eval[float64](b, "pad.axes[9] = "+hat)
		b.frames(3)
	}
	if focus := b.focus(); focus != "Play the CPU" {
		t.Errorf("down on the hat led to %q", focus)
	}
}

func TestReplayFromTheServer(t *testing.T) {
	b, file := newTab(t), filepath.Join(t.TempDir(), "final.bsr")
	run(t, "local", "--headless", "--player", "bot:1", "--player", "bot:2", "--record", file)
	target, err := url.Parse(serve(t))
	b.check(err)
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("/matches/final.bsr", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	server := httptest.NewServer(mux)
	defer server.Close()

	if *shots != "" {
		b.do(chromedp.EmulateViewport(1100, 680))
	}
	b.open(server.URL + "/?replay=matches/final.bsr")
	b.reach("watch")
	b.look("desktop-replay")
	saved := b.download(func() { b.do(chromedp.Click("#save")) })
	run(t, "replay", "diff", file, saved)
	b.press("Escape")
	b.reach("title")
	b.look("desktop-title")
	if address := eval[string](b, "location.href"); !strings.HasPrefix(address, server.URL+"/?timeout=") {
		t.Errorf("at the title screen, a reload would go to %s", address)
	}
}

// listen keeps the loudest sample that the game has played.
const listen = `
	window.loudest = 0;
	window.AudioContext = class extends AudioContext {
		constructor(options) {
			super(options);
			window.speaker = this;
		}
	};
	const copy = AudioBuffer.prototype.copyToChannel;
	AudioBuffer.prototype.copyToChannel = function (samples, ...rest) {
		loudest = Math.max(loudest, ...samples);
		copy.call(this, samples, ...rest);
	};`

func TestPhone(t *testing.T) {
	const name = "Zoë <b>"
	b, recording := newTab(t), filepath.Join(t.TempDir(), "native.bsr")
	native, invite := hostBot(t, "--record", recording)
	b.prepare(listen)
	b.bePhone(360, 700)
	b.open(onLAN(rootOf(invite)))
	b.reach("title")
	b.centre("rotate")
	b.look("phone-upright")
	b.bePhone(700, 330)
	if eval[float64](b, "loudest") > 0 {
		t.Error("there was sound before any gesture")
	}
	b.tapOn("Settings", "Name")
	b.typeIn(name)
	b.tap(b.centre("back"))
	b.reach("title")
	until(t, "sound", func() bool { return eval[float64](b, "loudest") > 0.01 })
	// An iPhone stops the sound for another app, and may want a tap to start it again.
	for what, comeBack := range map[string]func(){
		"coming back": func() { eval[bool](b, `document.dispatchEvent(new Event("visibilitychange"))`) },
		"a tap":       func() { b.tap(b.place(920, 300)) },
	} {
		eval[bool](b, `speaker.suspend(); true`)
		until(t, "silence", func() bool { return eval[string](b, "speaker.state") == "suspended" })
		b.frames(10)
		eval[int](b, "loudest = 0")
		comeBack()
		until(t, "sound after "+what, func() bool { return eval[bool](b, `speaker.state === "running" && loudest > 0.01`) })
	}

	b.do(chromedp.Reload())
	b.reach("title")
	b.look("phone-title")
	b.tap(b.place(200, 168))
	b.reach("menu")
	b.tap(b.centre("back"))
	b.reach("title")
	b.tapOn("Play online", "Join with an invite")
	b.typeIn(onLAN(invite))
	b.tapOn("Join")
	native.Await(t, name)
	b.frames(10)
	b.look("phone-select")
	// The second portrait.
	until(t, "the fight", func() bool { b.tap(b.place(330, 446)); return b.screen() == "fight" })

	stick := b.centre("stick")
	until(t, "the stick and two buttons at once", func() bool {
		fingers := []point{{stick.X - 30, stick.Y + 30}, b.centre("light"), b.centre("throw")}
		b.touch(input.DispatchTouchEventTypeTouchStart, fingers...)
		b.frames(10)
		b.look("phone-fight")
		b.touch(input.DispatchTouchEventTypeTouchEnd)
		return sawInput(t, recording, 1, sim.Down|sim.Left|sim.Light|sim.Throw)
	})
	if *shots != "" {
		b.bePhone(360, 700)
		b.look("phone-fight-upright")
	}
	b.tap(b.centre("pause"))
	until(t, "the pause menu", func() bool { return b.focus() == "Resume" })
}

func TestTwoKeysBeforeTheSoundStartsLeaveTheConsoleClean(t *testing.T) {
	b := newTab(t)
	b.prepare(listen)
	b.visit(serve(t))
	eval[bool](b, `document.dispatchEvent(new KeyboardEvent("keyup"))`) // which is no gesture
	b.press("KeyQ")
	until(t, "the sound to start", func() bool { return eval[string](b, "speaker.state") == "running" })
	b.frames(5)
}
