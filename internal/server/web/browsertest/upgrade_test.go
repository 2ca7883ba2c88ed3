//go:build browser && upgrade

package browsertest

import (
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

func TestAnEarlierPagesDatabaseOpens(t *testing.T) {
	b, server := newTab(t), processes.StartEarlier(t, "serve", "--listen", "127.0.0.1:0")
	root := server.Server(t)
	host := processes.StartEarlier(t, "host", "--headless", "--json", "--bot", "1", "--frames", "200", "--server", root, "--timeout", patience.String())
	b.open(host.Invite(t))
	enterFight(b)
	spar(b)
	until(t, "the title screen", func() bool { b.press("Escape", "Enter"); return b.screen() == "title" })
	b.pick("Settings", "Reduce shake")
	b.press("Escape")
	b.awaitKept("reduce_shake = true")
	b.open("about:blank")
	server.Kill()
	b.console.Clear() // An earlier page's complaints are not this one's.

	b.visit(start(t, "serve", "--listen", strings.TrimPrefix(root, "http://")).Server(t))
	b.use("Replays")
	b.reach("replays")
	if verdict := run(t, "replay", "verify", "--json", b.download(func() { b.pressWithControl("KeyS") })); !strings.Contains(verdict, host.Result(t).Checksum) {
		t.Errorf("the kept replay does not end as the match did: %s", verdict)
	}
	b.press("Escape")
	b.use("Settings", "Hide invites")
	b.awaitKept("hide_invite = true", "reduce_shake = true")
}
