package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/match"
	"github.com/backstep-game/backstep/internal/netlab"
)

var binary = flag.String("binary", "", "the absolute path of a backstep to run in network namespaces, for a minute of real time")

// TestTwoHosts is a measurement: its stalls depend on the machine being quiet.
// Package match plays the same match in virtual time.
func TestTwoHosts(t *testing.T) {
	if *binary == "" {
		t.Skip("it runs only with -binary")
	}
	t.Chdir(t.TempDir())
	lab, line := netlab.New(t), netlab.Line{Delay: 45 * time.Millisecond, Loss: 0.02}
	hosts := [2]*netlab.Host{lab.Host(netlab.Public, line), lab.Host(netlab.Public, line)}
	var games [2]*exec.Cmd
	var stdout, stderr [2]bytes.Buffer
	for i, command := range []string{"host --listen %s:7777 --room TEST", "join http://%s:7777/r/TEST"} {
		args := fmt.Sprintf(command+" --headless --bot %[2]d --delay 2 --frames 3600 --record %[2]d.bsr --json", hosts[0].IP, i+1)
		games[i] = hosts[i].Command(t.Context(), *binary, strings.Fields(args)...)
		games[i].Stdout, games[i].Stderr = &stdout[i], &stderr[i]
		if err := games[i].Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * time.Second)
	}
	var results [2]match.Result
	var logs [2]string
	for _, i := range []int{1, 0} { // a host whose guest failed would wait for ever
		if err := games[i].Wait(); err != nil {
			t.Fatalf("player %d: %v\n%s", i+1, err, &stderr[i])
		}
		t.Logf("player %d sent %d datagrams: %s", i+1, hosts[i].Datagrams(), &stdout[i])
		r := &results[i]
		if err := json.Unmarshal(stdout[i].Bytes(), r); err != nil || r.Rollbacks == 0 || r.StalledTicks*100 >= r.Ticks {
			t.Errorf("player %d should have rolled back, and stalled on under 1%% of ticks (%v)", i+1, err)
		}
		file := fmt.Sprint(i+1, ".bsr")
		if out, err := exec.Command(*binary, "replay", "verify", file).CombinedOutput(); err != nil {
			t.Errorf("verifying %s: %v\n%s", file, err, out)
		}
		log, err := exec.Command(*binary, "replay", "log", file).Output()
		if err != nil {
			t.Fatal(err)
		}
		_, logs[i], _ = strings.Cut(string(log), "\n1 ")
	}
	if a, b := results[0], results[1]; a.Frames != b.Frames || a.Checksum != b.Checksum || logs[0] == "" || logs[0] != logs[1] {
		t.Error("the two sides' results or logs differ")
	}
}
