//go:build lab || interop

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// game is a headless bin/backstep on a host of a lab.
type game struct {
	*processes.Process
	t    *testing.T
	host *namespaces.Host
	dir  string
	args []string
	env  []string
}

func newGame(t *testing.T, host *namespaces.Host, command string) *game {
	g := &game{t: t, host: host, dir: t.TempDir()}
	g.args = append(strings.Fields(command), "--headless", "--json", "--record", g.recording())
	return g
}

func play(t *testing.T, host *namespaces.Host, format string, args ...any) *game {
	g := newGame(t, host, fmt.Sprintf(format, args...))
	g.start()
	return g
}

// start runs the command, or runs it again with the seat that it had.
func (g *game) start() {
	cmd := processes.Command(g.t, g.host, processes.Binary(), g.args...)
	cmd.Env = append(append(cmd.Env, "XDG_STATE_HOME="+g.dir), g.env...)
	g.Process = processes.Start(g.t, cmd)
}

func (g *game) recording() string { return filepath.Join(g.dir, "match.bsr") }

// recorded returns the size of the recording, which grows with each confirmed frame.
func (g *game) recorded() int64 {
	info, err := os.Stat(g.recording())
	if err != nil {
		return 0
	}
	return info.Size()
}

// agree waits for players to end well, with one result and one checksum log.
func agree(t *testing.T, all ...*game) (results []match.Result) {
	t.Helper()
	logs := map[string]bool{}
	for _, g := range all {
		if err := g.Wait(t); err != nil {
			t.Fatalf("%s: %v", g.args, err)
		}
		r := g.Result(t)
		t.Log(g.Await(t, `{"frames".*`))
		processes.Run(t, "replay", "verify", g.recording())
		_, frames, found := strings.Cut(processes.Run(t, "replay", "log", g.recording()), "\n1 ")
		if !found {
			t.Fatal("no log from frame 1")
		}
		results, logs[fmt.Sprint(r.Frames, r.Checksum, frames)] = append(results, r), true
	}
	if len(logs) != 1 {
		t.Error("the results or the logs differ")
	}
	return results
}
