//go:build !js

package serve_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/adrg/xdg"

	"github.com/backstep-game/backstep/internal/cli"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/server/serve"
	"github.com/backstep-game/backstep/netp2p"
)

// command is a command line that is running.
type command struct {
	stdout *json.Decoder
	stderr strings.Builder
	status chan int
}

func run(ctx context.Context, line string) *command {
	r, w := io.Pipe()
	c := &command{stdout: json.NewDecoder(r), status: make(chan int, 1)}
	go func() {
		c.status <- cli.Run(ctx, strings.Fields(line), cli.Env{Stdout: w, Stderr: &c.stderr})
		_ = w.Close()
	}()
	return c
}

type result struct {
	URL, Checksum, Route string
	Frames               int
}

func (c *command) result(t *testing.T) (r result) {
	t.Helper()
	if err := c.stdout.Decode(&r); err != nil {
		t.Fatalf("status %d: %s", <-c.status, &c.stderr)
	}
	return r
}

func (c *command) want(t *testing.T, status int, words string) {
	t.Helper()
	if got := <-c.status; got != status || !strings.Contains(c.stderr.String(), words) {
		t.Errorf("got status %d and %q; want %d and %q", got, &c.stderr, status, words)
	}
}

func TestBotsPlayAcrossTwoServers(t *testing.T) {
	usual := xdg.DataHome
	xdg.DataHome = t.TempDir()
	t.Cleanup(func() { xdg.DataHome = usual })
	// The clock starts after this, which on a fresh machine compiles NATS.
	line := "serve --json --grace 0s --listen 127.0.0.1:0 --nats " + serve.StartNATS(t)
	ctx, interrupt := context.WithTimeout(t.Context(), 2*time.Minute)
	defer interrupt()
	first, second := run(ctx, line), run(ctx, line)
	a, b := first.result(t).URL, second.result(t).URL

	const flags = " --headless --frames 120 --json --bot "
	host := run(ctx, "host --server "+a+" --room TEST"+flags+"1")
	// A look at the room, to know that it is open. It is refused either way.
	for ; ctx.Err() == nil; time.Sleep(2 * time.Second) {
		if _, err := rooms.Join(ctx, b+"/r/TEST", rooms.Options{Game: "another"}); errors.Is(err, netp2p.ErrMismatch) {
			break
		}
	}
	guest := run(ctx, "join "+b+"/r/TEST"+flags+"2")
	if x, y := host.result(t), guest.result(t); x != y || x.Frames != 120 || x.Checksum == "" {
		t.Errorf("the results are %+v and %+v", x, y)
	}
	host.want(t, 0, "/r/TEST")
	guest.want(t, 0, "")

	run(ctx, "serve --listen "+strings.TrimPrefix(a, "http://")).want(t, 3, "cannot listen")
	run(ctx, "serve --listen nowhere").want(t, 2, "not an address")
	run(ctx, "serve --listen 127.0.0.1:0 --tls-cert a.pem").want(t, 2, "--tls-key")
	interrupt()
	first.want(t, 0, `"msg":"seated"`)
	second.want(t, 0, `"msg":"stopping"`)
	for line := range strings.Lines(first.stderr.String()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "TEST") {
			t.Errorf("the log has %q", line)
		}
	}
}
