package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/adrg/xdg"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/play/match"
)

// outcome is what a user sees of a command.
type outcome struct {
	status         int
	stdout, stderr string
}

func runLine(ctx context.Context, window launch.Window, line string) outcome {
	var stdout, stderr strings.Builder
	status := Run(ctx, strings.Fields(line), Env{Stdout: &stdout, Stderr: &stderr, Window: window, Clip: describeClip})
	return outcome{status, stdout.String(), stderr.String()}
}

// describeClip stands in for the drawing, which this package cannot import.
func describeClip(_ context.Context, out io.Writer, _ *replay.Replay, from, to, width int) error {
	_, err := fmt.Fprintln(out, from, to, width)
	return err
}

func (o outcome) want(t *testing.T, status int, words string) {
	t.Helper()
	if o.status != status || !strings.Contains(o.stderr, words) {
		t.Errorf("got %+v, want status %d and %q", o, status, words)
	}
}

// runWanting runs a command that must end with the given status.
func runWanting(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if got := Run(t.Context(), args, Env{Stdout: &out, Stderr: &errs, Clip: describeClip}); got != status {
		t.Fatalf("%v ended with status %d, want %d: %s%s", args, got, status, &out, &errs)
	}
	return out.String(), errs.String()
}

// result reads standard output as one match's result.
func (o outcome) result(t *testing.T) (result match.Result) {
	t.Helper()
	if json.Unmarshal([]byte(o.stdout), &result) != nil {
		t.Fatalf("no result in %+v", o)
	}
	return result
}

// atHome gives a test a working folder and a data folder of its own.
func atHome(t testing.TB) {
	t.Chdir(t.TempDir())
	data, state, config := xdg.DataHome, xdg.StateHome, xdg.ConfigHome
	xdg.DataHome, xdg.StateHome, xdg.ConfigHome = "data", "state", "config"
	t.Cleanup(func() { xdg.DataHome, xdg.StateHome, xdg.ConfigHome = data, state, config })
}

// lookout is a standard error that hands over the first write with some words.
type lookout struct {
	words string
	seen  chan string
}

func (l lookout) Write(b []byte) (int, error) {
	if strings.Contains(string(b), l.words) {
		select {
		case l.seen <- string(b):
		default:
		}
	}
	return len(b), nil
}

// runUntil starts a command and returns what it writes with the given words. It
// runs on until finish, which waits for its status.
func runUntil(ctx context.Context, t *testing.T, line, words string) (written string, finish func() int) {
	t.Helper()
	ctx, interrupt := context.WithTimeout(ctx, 3*time.Minute)
	out, status := lookout{words, make(chan string, 1)}, make(chan int, 1)
	go func() { status <- Run(ctx, strings.Fields(line), Env{Stdout: out, Stderr: out}) }()
	finish = sync.OnceValue(func() int { interrupt(); return <-status })
	select {
	case written = <-out.seen:
		t.Cleanup(func() { finish() })
	case got := <-status:
		t.Fatalf("%s ended with status %d, and never said %q", line, got, words)
	}
	return written, finish
}
