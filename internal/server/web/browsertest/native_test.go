//go:build browser || interop

package browsertest

import (
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

const patience = processes.Patience

var (
	until = processes.Until
	agree = processes.Agree
	run   = processes.Run
)

// start runs the native program until the test ends.
func start(t testing.TB, args ...string) *processes.Process {
	t.Helper()
	return processes.Backstep(t, processes.Local, args...)
}

// hostBot opens a room in which a native bot waits.
func hostBot(t testing.TB, args ...string) (out *processes.Process, invite string) {
	t.Helper()
	out = start(t, append([]string{"host", "--headless", "--json", "--bot", "1", "--listen", "127.0.0.1:0", "--timeout", patience.String()}, args...)...)
	return out, out.Invite(t)
}

// serve starts a server and returns its address.
func serve(t testing.TB) string {
	t.Helper()
	return start(t, "serve", "--listen", "127.0.0.1:0").Server(t)
}

// lanName is a name for loopback that Chromium does not trust as it does
// 127.0.0.1, so a page there lacks what a page on a LAN lacks.
const lanName = "lan.test"

func onLAN(address string) string { return strings.Replace(address, "127.0.0.1", lanName, 1) }

func rootOf(invite string) string { return invite[:strings.LastIndex(invite, "/r/")+1] }
