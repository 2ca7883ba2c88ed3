//go:build browser

package browsertest

import (
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestARefereedMatchIsPlayedAndWatchedAgain(t *testing.T) {
	const frames = 300
	b := newTab(t)
	server := start(t, "serve", "--listen", "127.0.0.1:0", "--data", t.TempDir()).Await(t, `http://127\.0\.0\.1:[1-9]\d+`)
	host := start(t, "host", "--server", server, "--referee", "--public", "--title", "<i>Finals</i>", "--name", "Ana",
		"--headless", "--json", "--bot", "1", "--frames", strconv.Itoa(frames), "--timeout", "2m")
	b.open(host.Invite(t))
	enterFight(b)
	agree(t, frames, host, b.console)
	if route := b.console.Result(t).Route; route != "referee" {
		t.Errorf("the route is %s", route)
	}

	b.open(server + "/matches")
	b.look("recent-matches")
	b.do(chromedp.Click("a.button"))
	b.reach("watch")
	b.look("refereed-replay")
}
