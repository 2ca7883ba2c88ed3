//go:build upgrade

package main

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

func startEarlier(t *testing.T, command string, more ...string) *processes.Process {
	return processes.StartEarlier(t, append(strings.Fields(command), more...)...)
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// earlierDuel has two of the earlier release's bots play 200 frames on a server.
func earlierDuel(t *testing.T, server string, flags ...string) (checksum string) {
	host := startEarlier(t, "host --headless --json --bot 1 --frames 200 --server "+server, flags...)
	guest := startEarlier(t, "join --headless --json --bot 2", host.Invite(t))
	processes.Agree(t, 200, host, guest)
	succeed(t, host.Wait(t))
	return host.Result(t).Checksum
}

func TestEarlierExamplesPassUnchanged(t *testing.T) {
	module := t.TempDir()
	succeed(t, os.CopyFS(filepath.Join(module, "examples"), os.DirFS(processes.Earlier("examples"))))
	examples, _ := filepath.Glob(processes.Earlier("*/example_test.go"))
	if len(examples) == 0 {
		t.Fatal("the release has no examples")
	}
	for _, example := range examples {
		text, err := os.ReadFile(example)
		succeed(t, err)
		folder := filepath.Join(module, filepath.Base(filepath.Dir(example)))
		succeed(t, os.Mkdir(folder, 0o755))
		succeed(t, os.WriteFile(filepath.Join(folder, "example_test.go"), text, 0o666))
	}
	for _, args := range [][]string{{"mod", "init", "stranger"}, {"work", "init", ".", processes.Root()}, {"test", "./..."}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = module
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, said)
		}
	}
}

func TestEarlierFilesOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	const bots = "local --headless --json --player bot:1 --player bot:2 "
	for file, flags := range map[string]string{"duel.bsr": "", "arena.bsr": "--mode arena --player bot:3"} {
		played := startEarlier(t, bots+flags, "--record", file)
		succeed(t, played.Wait(t))
		log := startEarlier(t, "replay log", file)
		succeed(t, log.Wait(t))
		succeed(t, os.WriteFile(file+".log", []byte(log.String()), 0o666))
		if said := processes.Run(t, "replay", "verify", "--strict", "--json", file, file+".log"); strings.Count(said, played.Result(t).Checksum) != 2 {
			t.Errorf("%s and its log do not end as the match did: %s", file, said)
		}
	}

	succeed(t, startEarlier(t, "moves --export content").Wait(t))
	exported, _ := filepath.Glob("content/*.toml")
	processes.Run(t, append([]string{"check"}, exported...)...)
	processes.Run(t, strings.Fields(bots+"--content content")...)

	_ = startEarlier(t, "fuzz --seed 1 --plant side-bias --out cases").Wait(t) // It fails, as a plant should.
	processes.Backstep(t, processes.Local, "fuzz", "repro", "cases").Await(t, "The symmetry check fails")
}

func TestEarlierGamesMeetOnThisServer(t *testing.T) {
	server := processes.Backstep(t, processes.Local, "serve", "--listen", "127.0.0.1:0").Server(t)
	earlierDuel(t, server)
	t.Log(startEarlier(t, "host --headless --bot 1 --referee --server", server).Await(t, `.*update.*`))
}

func TestEarlierServersRecordsAreServed(t *testing.T) {
	flags := []string{"serve", "--listen", "127.0.0.1:0", "--data", t.TempDir()}
	earlier := startEarlier(t, "", flags...)
	checksum := earlierDuel(t, earlier.Server(t), "--referee", "--public")
	succeed(t, earlier.Interrupt())
	succeed(t, earlier.Wait(t))
	records, _ := filepath.Glob(filepath.Join(flags[4], "*.json"))
	if len(records) != 1 {
		t.Fatalf("the earlier server kept %q", records)
	}

	server, id := processes.Backstep(t, processes.Local, flags...).Server(t), strings.TrimSuffix(filepath.Base(records[0]), ".json")
	for path, want := range map[string]string{"/matches": id, "/matches/" + id + ".json": checksum, "/matches/" + id + ".bsr": "BSR"} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server+path, nil)
		answer, err := http.DefaultClient.Do(request)
		succeed(t, err)
		body, _ := io.ReadAll(answer.Body)
		succeed(t, answer.Body.Close())
		if !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %s: %s", path, want, answer.Status)
		}
	}
}
