//go:build lab

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
)

// These tests are measurements of real processes in real time, and their figures
// depend on the machine being quiet, so only "make lab" runs them. Package match has
// the same scenes in virtual time.
const binary = "../../bin/backstep"

var continent = namespaces.Line{Delay: 45 * time.Millisecond, Loss: 0.02}

// process is a headless game on a host of its own.
type process struct {
	*testing.T
	host           *namespaces.Host
	dir, args      string
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
}

// room starts a host on the first line, and a guest on each of the others.
func room(t *testing.T, hostFlags, everyone string, lines ...namespaces.Line) (all []*process) {
	lab := namespaces.New(t)
	for i, line := range lines {
		p := &process{T: t, host: lab.Host(namespaces.Public, line), dir: t.TempDir()}
		all = append(all, p)
		p.args = fmt.Sprintf("join http://%s:7777/r/TEST", all[0].host.IP)
		if i == 0 {
			p.args = fmt.Sprintf("host --listen %s:7777 --room TEST %s", p.host.IP, hostFlags)
		}
		p.args += fmt.Sprintf(" --headless --bot %d --record %s --json %s", i+1, p.recording(), everyone)
		p.start()
		time.Sleep(time.Second)
	}
	return all
}

func (p *process) recording() string { return filepath.Join(p.dir, "match.bsr") }

func (p *process) start() {
	p.cmd = p.host.Command(p.Context(), binary, strings.Fields(p.args)...)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.Env = &p.stdout, &p.stderr, append(os.Environ(), "XDG_STATE_HOME="+p.dir)
	if err := p.cmd.Start(); err != nil {
		p.Fatal(err)
	}
}

func (p *process) kill() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() }

// recorded returns the size of the recording, which grows with each confirmed frame.
func (p *process) recorded() int64 {
	info, err := os.Stat(p.recording())
	if err != nil {
		return 0
	}
	return info.Size()
}

// agree waits for games to end well, with one result and one checksum log.
func agree(t *testing.T, all ...*process) (results []match.Result) {
	logs := map[string]bool{}
	for _, p := range all {
		var r match.Result
		if err := p.cmd.Wait(); err != nil || json.Unmarshal(p.stdout.Bytes(), &r) != nil {
			t.Fatalf("%s: %v\n%s", p.args, err, &p.stderr)
		}
		t.Logf("%s", &p.stdout)
		if out, err := exec.Command(binary, "replay", "verify", p.recording()).CombinedOutput(); err != nil {
			t.Errorf("verifying: %v\n%s", err, out)
		}
		log, err := exec.Command(binary, "replay", "log", p.recording()).Output()
		_, frames, found := strings.Cut(string(log), "\n1 ")
		if err != nil || !found {
			t.Fatalf("no log from frame 1: %v", err)
		}
		results, logs[fmt.Sprint(r.Frames, r.Checksum, frames)] = append(results, r), true
	}
	if len(logs) != 1 {
		t.Error("the results or the logs differ")
	}
	return results
}

func TestTwoHosts(t *testing.T) {
	all := room(t, "", "--delay 2 --frames 3600", continent, continent)
	time.Sleep(10 * time.Second)
	before := []int{all[0].host.Datagrams(), all[1].host.Datagrams()}
	time.Sleep(30 * time.Second)
	for i, p := range all {
		rate := float64(p.host.Datagrams()-before[i]) / 30
		if t.Logf("%.1f datagrams a second", rate); rate > 120 {
			t.Error("want 120 or fewer")
		}
	}
	for _, r := range agree(t, all...) {
		if r.Rollbacks == 0 || r.StalledTicks*100 >= r.Ticks {
			t.Error("each should have rolled back, and stalled on under 1% of ticks")
		}
	}
}

func TestBlackoutsAndCrashes(t *testing.T) {
	all := room(t, "", "--frames 1200", continent, continent)
	nft := func(command string) {
		if out, err := all[1].host.Command(t.Context(), "nft", command).CombinedOutput(); err != nil {
			t.Fatalf("nft: %v: %s", err, out)
		}
	}
	for range 3 {
		time.Sleep(3 * time.Second)
		nft("table ip dark { chain in { type filter hook input priority 0; policy drop; }; " +
			"chain out { type filter hook postrouting priority 0; policy drop; }; }")
		time.Sleep(3 * time.Second)
		a, b := all[0].recorded(), all[1].recorded()
		began := time.Now() // before nft has started, so the figure errs on the long side
		nft("delete table ip dark")
		for (all[0].recorded() == a || all[1].recorded() == b) && time.Since(began) < 5*time.Second {
			time.Sleep(time.Millisecond)
		}
		took := time.Since(began)
		if t.Logf("both confirmed a frame %v after a blackout", took.Round(time.Millisecond)); took > 150*time.Millisecond {
			t.Error("want 150 ms at most")
		}
	}
	for _, p := range all {
		time.Sleep(time.Second)
		p.kill()
		time.Sleep(2 * time.Second)
		p.start()
		time.Sleep(4 * time.Second)
	}
	agree(t, all...)
}

func TestFourInTheArena(t *testing.T) {
	for name, killed := range map[string]int{"all stay": -1, "a guest is killed": 2, "the host is killed": 0} {
		t.Run(name, func(t *testing.T) {
			all := room(t, "--mode arena --players 4 --seconds 15 --kos 1", "--timeout 4s",
				namespaces.Line{Delay: 15 * time.Millisecond, Loss: 0.005}, continent,
				namespaces.Line{Delay: 30 * time.Millisecond, Loss: 0.05}, namespaces.Line{Delay: 90 * time.Millisecond, Loss: 0.03})
			if killed >= 0 {
				for began := time.Now(); all[killed].recorded() == 0 && time.Since(began) < 30*time.Second; {
					time.Sleep(100 * time.Millisecond)
				}
				time.Sleep(3 * time.Second)
				all[killed].kill()
				all = append(all[:killed], all[killed+1:]...)
			}
			agree(t, all...)
		})
	}
}
