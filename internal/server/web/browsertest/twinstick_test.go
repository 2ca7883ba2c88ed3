//go:build browser

package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// The example is built and served as its README says.
func TestTheTwinStickExampleDropsInFromABrowser(t *testing.T) {
	b, folder := newTab(t), t.TempDir()
	build := exec.CommandContext(t.Context(), "sh", "-ec", `
		go build -o "$0/twinstick" .
		GOOS=js GOARCH=wasm go build -trimpath -o "$0/twinstick.wasm" .
		cp "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$0"`, folder)
	build.Dir, build.Stderr = filepath.Join(processes.Root(), "examples/twinstick"), os.Stderr
	b.check(build.Run())

	host := processes.Start(t, processes.Command(t, processes.Local, filepath.Join(folder, "twinstick"), "-headless", "-listen=127.0.0.1:0", "-web="+folder))
	b.check(b.driver.navigate(host.Invite(t) + "?players=2&name=Tab"))
	host.Await(t, `3 aboard`)
	b.look("twinstick")

	b.key(input.DispatchKeyEventTypeRawKeyDown, "Escape", 0)
	const end = `Dive 1 (ended|broke).*\n`
	if ours, theirs := b.console.Await(t, end), host.Await(t, end); ours != theirs || !strings.Contains(ours, "checksum") {
		t.Errorf("the browser says %q, and the host %q", ours, theirs)
	}
}
