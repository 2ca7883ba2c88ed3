//go:build browser

package browsertest

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/internal/game/replay"
)

func TestReloadTakesTheSeatBack(t *testing.T) {
	const frames = 1200
	b := newTab(t)
	native, invite := hostBot(t, "--frames", strconv.Itoa(frames))
	b.open(onLAN(invite))
	enterFight(b)
	b.do(chromedp.Reload())
	if native.HasResult() {
		t.Fatal("the match was over before the reload")
	}
	agree(t, frames, native, b.console)
}

func TestAWaitingHostReloadsAndThenClosesTheTab(t *testing.T) {
	b := newTab(t)
	b.open(serve(t) + "/")
	b.reach("title")
	b.pick("Play online", "Invite a friend")
	invite := b.console.Invite(t)
	b.frames(10)
	b.do(chromedp.Reload())
	b.console.Await(t, `(?s)The invite is .*The invite is `)
	if strings.Count(b.console.String(), "The invite is "+invite) != 2 {
		t.Fatalf("the invite is no longer %s", invite)
	}
	b.reach("menu")
	b.look("host-reloaded")
	friend := start(t, "join", invite, "--headless", "--bot", "2", "--timeout", "5s")
	friend.Await(t, `Connected to the host`)

	call(b, page.Close, cdp.Empty{})
	friend.Await(t, `the connection to the host was lost`)
	start(t, "join", invite, "--headless", "--bot", "2").Await(t, `host has gone|no room with that code`)
}

func TestAGuestReloadsInAWaitingRoomAndAtSelect(t *testing.T) {
	const frames = 120
	b, recording := newTab(t), filepath.Join(t.TempDir(), "native.bsr")
	native, invite := hostBot(t, "--mode", "arena", "--players", "3", "--frames", strconv.Itoa(frames), "--record", recording)
	b.open(onLAN(invite))
	b.reach("menu")
	until(t, "the waiting room", func() bool { return b.focus() == "Copy the invite" })
	b.do(chromedp.Reload())
	b.reach("menu")
	until(t, "the waiting room", func() bool { return b.focus() == "Copy the invite" })
	b.look("guest-reloaded")

	// Had the browser two seats, there would be none for this.
	start(t, "join", invite, "--headless", "--bot", "2", "--timeout", patience.String())
	b.console.Await(t, `Connected to`)
	b.frames(3)
	b.press("KeyD", "KeyD")
	b.do(chromedp.Reload())
	enterFight(b)
	agree(t, frames, native, b.console)
	r, err := replay.Open(recording)
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Setup.Players[1].Character; got != 2 {
		t.Errorf("the browser played fighter %d, and had picked 2", got)
	}
}
