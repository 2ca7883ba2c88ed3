package processes

import (
	"os"
	"strings"
	"testing"
)

// Display returns the name of a virtual display that lasts as long as the test.
// Programs in a lab can use it too.
func Display(t testing.TB) string {
	t.Helper()
	cmd := Command(t, Local, Need(t, "Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "960x540x24", "-noreset", "-nolisten", "tcp")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it removes its socket
	return ":" + strings.TrimSpace(Start(t, cmd).Await(t, `(?m)^\d+\n`))
}
