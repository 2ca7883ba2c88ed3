//go:build !js

package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

const serveFlags = "BACKSTEP_TEST_SERVE"

// TestMain is the server itself in a process that startServer began.
func TestMain(m *testing.M) {
	flags, serving := os.LookupEnv(serveFlags)
	if !serving {
		os.Exit(m.Run())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := Run(ctx, strings.Fields("serve --json --listen 127.0.0.1:0 --log-level error "+flags), Env{Stdout: os.Stdout, Stderr: os.Stderr})
	stop()
	os.Exit(status)
}

// startServer runs backstep serve in a process of its own, which can be killed and timed.
func startServer(t testing.TB, flags string) (url string, process *exec.Cmd) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	process = exec.CommandContext(t.Context(), self)
	process.Env, process.Stderr = append(os.Environ(), serveFlags+"="+flags), os.Stderr
	out, err := process.StdoutPipe()
	if err != nil || process.Start() != nil {
		t.Fatal("the server did not start", err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	var said serveResult
	if line, _ := bufio.NewReader(out).ReadBytes('\n'); json.Unmarshal(line, &said) != nil {
		t.Fatalf("the server said %q", line)
	}
	return said.URL, process
}

// playRefereed runs a headless host, and its guests once the room is open.
func playRefereed(ctx context.Context, url, code string, players int, hostFlags string) []outcome {
	outcomes := make([]outcome, players)
	var games sync.WaitGroup
	for i := range outcomes {
		line := fmt.Sprintf("join %s/r/%s", url, code)
		if i == 0 {
			line = fmt.Sprintf("host --server %s --referee --room %s --players %d %s", url, code, players, hostFlags)
		}
		line += fmt.Sprintf(" --headless --json --bot %d --name <b>%d --record %s", i, i, os.DevNull)
		said := make(chan string, 1)
		games.Go(func() {
			var stdout strings.Builder
			stderr := &watchedLog{first: said}
			status := Run(ctx, strings.Fields(line), Env{Stdout: &stdout, Stderr: stderr})
			outcomes[i] = outcome{status, stdout.String(), stderr.String()}
		})
		if i == 0 && !strings.Contains(<-said, "invite") {
			break // guests would only use up the server's allowance of wrong codes
		}
	}
	games.Wait()
	return outcomes
}

// watchedLog passes on its first line: a host's invite, or its failure.
type watchedLog struct {
	text  strings.Builder
	first chan string
}

func (w *watchedLog) String() string { return w.text.String() }

func (w *watchedLog) Write(b []byte) (int, error) {
	if w.text.Len() == 0 {
		w.first <- string(b)
	}
	return w.text.Write(b)
}

func fetch(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestAServerRefereesRecordsAndSurvivesAKill(t *testing.T) {
	atHome(t)
	url, server := startServer(t, "--data kept --max-refereed 1")
	var results [2]match.Result
	for i, o := range playRefereed(t.Context(), url, "FIRST", 2, "--public --title Finals --frames 60") {
		if o.want(t, 0, "Connected to the referee"); json.Unmarshal([]byte(o.stdout), &results[i]) != nil {
			t.Fatalf("%+v", o)
		}
	}
	first := results[0]
	if first.Route != "referee" || first.Frames != 60 || first.Checksum != results[1].Checksum {
		t.Fatalf("%+v", results)
	}

	// The second match is under way when the server is killed.
	ctx, leave := context.WithCancel(t.Context())
	var second sync.WaitGroup
	defer second.Wait()
	defer leave()
	second.Go(func() {
		for ctx.Err() == nil { // until the first room has closed
			playRefereed(ctx, url, "SECOND", 3, "--public --mode arena")
			time.Sleep(time.Second)
		}
	})
	for deadline := time.Now().Add(time.Minute); !hasFrames(2, 30); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no second match")
		}
	}
	runLine(t.Context(), nil, "host --headless --referee --server "+url).want(t, 3, "refereeing all the matches it can")
	_, _ = server.Process.Kill(), server.Wait()
	leave()

	url, _ = startServer(t, "--data kept")
	page := fetch(t, url+"/matches")
	links := regexp.MustCompile(`\?replay=([^"]+)`).FindAllStringSubmatch(page, -1)
	if len(links) != 2 || !strings.Contains(page, "&lt;b&gt;1") || !strings.Contains(page, "Finals") || !strings.Contains(page, "cut off") {
		t.Fatalf("the page is\n%s", page)
	}
	for _, link := range links {
		r, err := replay.Read(strings.NewReader(fetch(t, url+"/"+link[1])))
		if err != nil || r.Verify() != nil {
			t.Fatalf("%s does not verify: %v", link[1], err)
		}
		if whole := strings.HasSuffix(first.WatchURL, link[0]); r.Complete != whole || whole && report.Checksum(r.Checksum(60)) != first.Checksum {
			t.Errorf("%s has %d frames, and the first match's result was %+v", link[1], r.Last(), first)
		}
	}
}

// hasFrames reports whether the data folder holds some replays of at least some frames.
func hasFrames(replays, frames int) bool {
	paths, _ := filepath.Glob("kept/*" + recording.Extension)
	for _, path := range paths {
		if r, err := replay.Open(path); err == nil && r.Last() >= frames {
			replays--
		}
	}
	return replays <= 0
}

func TestRefereeFlagsThatMakeNoSense(t *testing.T) {
	atHome(t)
	if err := os.WriteFile("file", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for line, words := range map[string]string{
		"host --headless --referee":                 "need --server",
		"serve --listen 127.0.0.1:0 --data file":    "the data folder",
		"serve --listen 127.0.0.1:0 --data-limit 0": "from 1 to",
	} {
		runLine(t.Context(), nil, line).want(t, 2, words)
	}
	url, _ := startServer(t, "--max-refereed 0")
	runLine(t.Context(), nil, "host --headless --referee --server "+url).want(t, 3, "does not referee")
}

// BenchmarkRefereedMatches plays bots over loopback, in real time, and divides the
// time played by all the CPU time that the server's process ever used.
func BenchmarkRefereedMatches(b *testing.B) {
	if runtime.GOOS == "windows" {
		b.Skip("it stops the server with an interrupt")
	}
	const seconds = 20
	for _, c := range []struct {
		mode           string
		rooms, players int
	}{{"duel", 12, 2}, {"arena", 6, 4}} {
		b.Run(c.mode, func(b *testing.B) {
			atHome(b)
			var played, spent float64
			for b.Loop() {
				url, server := startServer(b, "--data kept --per-address 200")
				var rooms sync.WaitGroup
				frames := make([]int, c.rooms)
				for i := range frames {
					rooms.Go(func() {
						var result match.Result
						o := playRefereed(b.Context(), url, fmt.Sprint("ROOM", i), c.players, fmt.Sprint("--mode ", c.mode, " --frames ", 60*seconds))[0]
						if o.status != 0 || json.Unmarshal([]byte(o.stdout), &result) != nil {
							b.Errorf("%+v", o)
						}
						frames[i] = result.Frames
					})
				}
				rooms.Wait()
				_, _ = server.Process.Signal(os.Interrupt), server.Wait()
				for _, n := range frames {
					played += float64(n) / 60
				}
				spent += (server.ProcessState.UserTime() + server.ProcessState.SystemTime()).Seconds()
			}
			b.ReportMetric(played/spent, "matches/core")
			b.ReportMetric(0, "ns/op")
		})
	}
}
