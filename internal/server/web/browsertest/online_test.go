//go:build browser

package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// sawInput reports whether a slot ever held all of an input in a recording.
func sawInput(t *testing.T, file string, slot int, want sim.Input) bool {
	t.Helper()
	r, err := replay.Open(file)
	if err != nil {
		return false // It may have no frames yet.
	}
	for frame := r.First() + 1; frame <= r.Last(); frame++ {
		if r.Inputs(frame)[slot]&want == want {
			return true
		}
	}
	return false
}

// download does something that saves a file, and returns the file.
func (b *tab) download(save func()) string {
	folder := b.TempDir()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder})
	save()
	var files []string
	until(b.TB, "the download", func() bool {
		files, _ = filepath.Glob(filepath.Join(folder, "*.???"))
		return len(files) == 1
	})
	return files[0]
}

func TestInviteFromNativeHost(t *testing.T) {
	const frames = 600
	b, recording := newTab(t), filepath.Join(t.TempDir(), "native.bsr")
	native, invite := hostBot(t, "--frames", strconv.Itoa(frames), "--record", recording)
	b.open(onLAN(invite))
	if eval[bool](b, "isSecureContext") {
		t.Fatal("the page should be as bare as it is on a LAN")
	}
	enterFight(b)
	spar(b)
	agree(t, frames, native, b.console)
	for _, pressed := range []sim.Input{sim.Left, sim.Right, sim.Special, sim.Throw} {
		if !sawInput(t, recording, 1, pressed) {
			t.Errorf("the host never saw the browser's %v", pressed)
		}
	}
}

func TestTwoBrowsersThroughServe(t *testing.T) {
	const frames = 420
	host, guest := newTab(t), newTab(t)
	// A proxy that ends TLS and has the server under a prefix, as a real one might.
	target, err := url.Parse(serve(t))
	host.check(err)
	proxy := httptest.NewTLSServer(http.StripPrefix("/fight", httputil.NewSingleHostReverseProxy(target)))
	defer proxy.Close()

	host.open(proxy.URL + "/fight/?host&frames=" + strconv.Itoa(frames))
	invite := host.console.Invite(t)
	if !strings.HasPrefix(invite, proxy.URL+"/fight/r/") {
		t.Fatalf("the invite %s does not go through the proxy", invite)
	}
	host.reach("menu")
	guest.open(invite)
	enterFight(host, guest)
	spar(host, guest)
	agree(t, frames, host.console, guest.console)
}

func TestHiddenTabPlaysOn(t *testing.T) {
	const frames = 900
	b, recording := newTab(t), filepath.Join(t.TempDir(), "native.bsr")
	native, invite := hostBot(t, "--frames", strconv.Itoa(frames), "--record", recording)
	b.open(onLAN(invite))
	enterFight(b)
	b.hide(true)
	eval[int](b, `window.drawn = 0; requestAnimationFrame(function count() { drawn++; requestAnimationFrame(count) })`)
	if native.HasResult() {
		t.Fatal("the match was over before the tab was hidden")
	}
	agree(t, frames, native, b.console)
	if drawn := eval[int](b, "drawn"); drawn > 2 {
		t.Errorf("the tab drew %d frames, so it was not really hidden", drawn)
	}
	t.Log(native.Await(t, `"ticks":\d+,"stalled_ticks":\d+`))
	b.hide(false)
	b.frames(3)
	b.reach("menu")
}

func TestSpectator(t *testing.T) {
	b := newTab(t)
	native, invite := hostBot(t, "--frames", "600")
	b.open(onLAN(invite) + "?spectate")
	b.console.Await(t, `Watching the room`)
	b.reach("menu")
	// Had the browser taken the seat, there would be none for this.
	start(t, "join", invite, "--headless", "--bot", "2")
	agree(t, 600, native, b.console)
}

func TestWatchWithAnInviteToAnotherServer(t *testing.T) {
	b := newTab(t)
	native, invite := hostBot(t, "--frames", "300")
	b.open(serve(t) + "/")
	b.reach("title")
	b.pick("Play online", "Join with an invite")
	b.reach("entry")
	eval[string](b, fmt.Sprintf(`backstep.copy(%q)`, invite))
	b.pressWithControl("KeyV")
	b.press("ArrowUp", "ArrowLeft")
	b.press("Enter") // Watch
	b.hears("your settings and replays apart")
	b.key(input.DispatchKeyEventTypeRawKeyDown, "Enter", 0) // which leaves this page
	b.console.Await(t, `Watching the room`)
	// Had the browser taken the seat, there would be none for this.
	start(t, "join", invite, "--headless", "--bot", "2")
	agree(t, 300, native, b.console)
}
