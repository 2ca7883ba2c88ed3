//go:build browser

package browsertest

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// Six programs on lossy links play winner stays, through a late arrival, a crash
// and the host's leaving. The browser then takes over, and starts a bracket.
func TestAnEveningOfSix(t *testing.T) {
	member := func(name string, args ...string) []string {
		return append(args, "--headless", "--json", "--bot", "1", "--name", name, "--loss", "3", "--lag", "30ms", "--timeout", "30s")
	}
	host := start(t, member("Ann", "host", "--group", "--server", serve(t), "--rounds", "1", "--seconds", "2", "--wait-for", "3")...)
	invite, b := host.Invite(t), newTab(t)
	b.open(invite)
	b.reach("menu")
	b.moveTo("People")
	b.look("group-page")
	members := []*processes.Process{start(t, member("Bo", "join", invite)...), start(t, member("Cy", "join", invite)...)}
	crashing := processes.Command(t, processes.Local, processes.Binary(), member("Di", "join", invite)...)
	again := exec.CommandContext(t.Context(), crashing.Path, crashing.Args[1:]...)
	again.Env, again.Dir = crashing.Env, crashing.Dir
	di := processes.Start(t, crashing)

	// The browser takes its turns. Only the select screen has no item in focus.
	selecting := func() bool { return b.screen() == "menu" && b.focus() == "" }
	playUntil := func(words string, heard *processes.Transcript) {
		until(t, words, func() bool {
			if selecting() {
				b.press("Enter")
			}
			return strings.Contains(heard.String(), words)
		})
	}
	playUntil("After set 1:", b.console)
	members = append(members, start(t, member("Ed", "join", invite)...))
	playUntil("begins, with an input delay", di.Transcript)
	di.Kill()
	members = append(members, processes.Start(t, again))
	playUntil("After set", members[3].Transcript)
	if err := host.Interrupt(); err != nil {
		t.Fatal(err)
	}
	playUntil("You are the host now", b.console)

	// A match would close the house rules, and none can begin while it is our turn.
	until(t, "the house rules", func() bool {
		if selecting() {
			b.press("Tab")
		}
		return b.focus() == "Keep"
	})
	b.moveTo("Turns")
	b.press("ArrowRight", "ArrowRight", "ArrowRight")
	b.pick("Keep")
	const final = `After set \d+: .* has won the bracket`
	playUntil("has won the bracket", b.console)
	table := b.console.Await(t, final)
	b.bePhone(667, 375)
	until(t, "the room's page", func() bool { return b.focus() == "People" })
	b.look("group-bracket-phone")
	for _, name := range []string{"Ann", "Bo", "Cy", "Di", "Ed", "Player 2"} {
		if !strings.Contains(table, name) || strings.Contains(table, name+" 2 ") {
			t.Errorf("%s should have one row of %q", name, table)
		}
	}
	for _, m := range members {
		if theirs := m.Await(t, final); theirs != table {
			t.Errorf("one has %q, and the browser %q", theirs, table)
		}
	}
}
