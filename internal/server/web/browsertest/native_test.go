//go:build browser

package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	binary = "../../../../bin/backstep"
	// patience bounds each wait. Software drawing on a busy machine is very slow.
	patience = 4 * time.Minute
)

// transcript is what a program or a page has printed.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(b)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// await returns the first match of a pattern, once there is one.
func (s *transcript) await(t *testing.T, pattern string) (found string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	until(t, pattern, func() bool { found = expression.FindString(s.String()); return found != "" })
	return found
}

func (s *transcript) invite(t *testing.T) string {
	t.Helper()
	return s.await(t, `https?://\S+/r/[A-Z0-9]+`)
}

const resultStart = `{"frames":`

type result struct {
	Frames   int
	Checksum string
	Desync   json.RawMessage
	Route    string
}

func (r result) String() string {
	return fmt.Sprintf("%d frames, checksum %s, desync %s", r.Frames, r.Checksum, r.Desync)
}

func (s *transcript) hasResult() bool { return strings.Contains(s.String(), resultStart) }

func (s *transcript) result(t *testing.T) (r result) {
	t.Helper()
	if err := json.Unmarshal([]byte(s.await(t, regexp.QuoteMeta(resultStart)+`.*\n`)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// agree checks that two sides played all the frames, to the same state.
func agree(t *testing.T, frames int, a, b *transcript) {
	t.Helper()
	x, y := a.result(t), b.result(t)
	if x.Frames != frames || y.Frames != frames || x.Checksum != y.Checksum || len(x.Checksum) != 16 || string(x.Desync)+string(y.Desync) != "nullnull" {
		t.Fatalf("want %d frames and one checksum, got %s and %s", frames, x, y)
	}
	t.Logf("%d frames, checksum %s on both sides, %s", frames, x.Checksum, x.Route)
}

func until(t *testing.T, what string, so func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !so(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func command(ctx context.Context, t *testing.T, args ...string) *exec.Cmd {
	cmd, home := exec.CommandContext(ctx, binary, args...), t.TempDir()
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_STATE_HOME="+home)
	return cmd
}

// start runs the native program until the test ends.
func start(t *testing.T, args ...string) *transcript {
	t.Helper()
	out, cmd := &transcript{}, command(t.Context(), t, args...)
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v: run make browser, which builds it first", err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("backstep %s:\n%s", args[0], out)
		}
	})
	return out
}

// run runs the native program to its end, which must be a success.
func run(t *testing.T, args ...string) string {
	t.Helper()
	out, err := command(t.Context(), t, args...).Output()
	if err != nil {
		t.Fatalf("backstep %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// hostBot opens a room in which a native bot waits.
func hostBot(t *testing.T, args ...string) (out *transcript, invite string) {
	t.Helper()
	out = start(t, append([]string{"host", "--headless", "--json", "--bot", "1", "--listen", "127.0.0.1:0", "--timeout", patience.String()}, args...)...)
	return out, out.invite(t)
}

// serve starts a server and returns its address.
func serve(t *testing.T) string {
	t.Helper()
	address := start(t, "serve", "--listen", "127.0.0.1:0").await(t, `127\.0\.0\.1:[1-9]\d+\D`)
	return "http://" + address[:len(address)-1]
}

// lanName is a name for loopback that Chromium does not trust as it does
// 127.0.0.1, so a page there lacks what a page on a LAN lacks.
const lanName = "lan.test"

func onLAN(address string) string { return strings.Replace(address, "127.0.0.1", lanName, 1) }

func rootOf(invite string) string { return invite[:strings.LastIndex(invite, "/r/")+1] }
