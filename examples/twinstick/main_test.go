//go:build !js

package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// TestMain lets the test's own binary stand in for the game's, which saves a build.
func TestMain(m *testing.M) {
	if os.Getenv("BE_TWINSTICK") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestTheNetworkCodeIsOneFileOfAtMost60Lines(t *testing.T) {
	source, err := os.ReadFile("network.go")
	if err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile(`(?m)^\t*[^\s/]`) // neither blank nor a comment
	if n := len(code.FindAll(source, -1)); n == 0 || n > 60 {
		t.Errorf("network.go has %d lines of code", n)
	}

	own, _ := filepath.Glob("*.go")
	rules, _ := filepath.Glob("internal/rules/*.go")
	for _, name := range slices.DeleteFunc(append(own, rules...), func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			path := spec.Path.Value
			if strings.Contains(path, "backstep/internal/") || name != "network.go" && regexp.MustCompile(`/(party|netp2p|signaling)"|"net"`).MatchString(path) {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}

// machine is one run of the game, played by bots.
type machine struct {
	*processes.Process
	keyboard io.Writer
}

func start(t *testing.T, args ...string) machine {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := processes.Command(t, processes.Local, self, append([]string{"-headless", "-lag=60ms", "-loss=0.05"}, args...)...)
	cmd.Env = append(cmd.Env, "BE_TWINSTICK=1")
	keyboard, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	return machine{processes.Start(t, cmd), keyboard}
}

// awaitCrew waits until, from now on, each machine has shown so many ships.
func awaitCrew(t *testing.T, ships int, machines ...machine) {
	t.Helper()
	want := fmt.Sprintf(" %d aboard", ships)
	var before []int
	for _, m := range machines {
		before = append(before, strings.Count(m.String(), want))
	}
	for i, m := range machines {
		m.Await(t, fmt.Sprintf(`(?s)(%s.*){%d}`, want, before[i]+1))
	}
}

// surface has one machine end a dive, and returns the line that all must end it on.
func surface(t *testing.T, dive int, by machine, all ...machine) string {
	t.Helper()
	fmt.Fprintln(by.keyboard)
	pattern := fmt.Sprintf(`Dive %d (ended|broke).*\n`, dive)
	end := by.Await(t, pattern)
	for i, m := range all {
		if got := m.Await(t, pattern); got != end || !strings.Contains(got, "checksum") {
			t.Fatalf("machine %d says %q, and the one that surfaced %q", i, got, end)
		}
	}
	t.Log(end)
	return end
}

func TestACouchTwoGuestsADropInASpectatorACrashAndARematch(t *testing.T) {
	couch := start(t, "-listen=127.0.0.1:0", "-players=2")
	invite := couch.Invite(t)
	crashing := []string{"-seats=" + t.TempDir(), invite}
	ann, bo := start(t, invite), start(t, crashing...)
	awaitCrew(t, 4, couch, ann, bo)

	// The couch's bots did not wait, so begin a dive that has all four from its start.
	surface(t, 1, couch, ann, bo)
	awaitCrew(t, 4, couch, ann, bo)
	couch.Await(t, `(?s)Dive 1 ended.*score [1-9]`)

	late, spectator := start(t, invite), start(t, "-watch", invite)
	awaitCrew(t, 5, couch, ann, bo, late, spectator)

	bo.Kill()
	bo = start(t, crashing...)
	awaitCrew(t, 5, bo)
	all := []machine{couch, ann, bo, late, spectator}
	awaitCrew(t, 5, all...)
	// Each dive is ended by a button that has to cross the network from a newcomer.
	second := surface(t, 2, bo, all...)

	awaitCrew(t, 5, all...)
	if third := surface(t, 3, late, all...); third[len(third)-17:] == second[len(second)-17:] {
		t.Error("two dives ended on one checksum")
	}
}
