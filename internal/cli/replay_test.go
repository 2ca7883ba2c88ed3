package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/replay"
)

func TestReplayCommands(t *testing.T) {
	const golden = "../testkit/golden/testdata/v1/duel-rook-vesper.bsr"
	file, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	r, err := replay.Read(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	watched := ""
	backstep := func(args string) (status int, stdout, stderr string) {
		var out, errs strings.Builder
		status = Run(t.Context(), strings.Fields("replay "+args), Env{Stdout: &out, Stderr: &errs,
			Window: func(_ context.Context, request launch.Request) error {
				watched += request.File
				return nil
			}})
		return status, out.String(), errs.String()
	}
	_, log, _ := backstep("log " + golden)
	edit := func(pattern, with string) []byte {
		return []byte(regexp.MustCompile("(?m)"+pattern).ReplaceAllString(log, with))
	}
	damaged := bytes.Clone(file)
	damaged[len(file)/2] ^= 1
	t.Chdir(t.TempDir())
	for name, data := range map[string][]byte{
		"a.bsr": file, "a.log": []byte(log), "cut.bsr": file[:len(file)-1], "damaged.bsr": damaged, "empty.bsr": nil,
		"state.log": edit(`^500 \w+`, "500 1"), "input.log": edit(`^(500 \w+) \w+`, "$1 01ff"),
	} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	end := fmt.Sprintf(`"frames":%d,"checksum":"%016x"`, r.Last(), r.Checksum(r.Last()))
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string // patterns
	}{
		{"verify a.bsr a.log --json", 0, `^({"file":"a....","ok":true,` + end + `,"complete":true}\n){2}$`, "^$"},
		{"verify cut.bsr --json", 0, `"ok":true,` + end + `,"complete":false}`, "^$"},
		{"verify state.log a.bsr --json", 1, `"ok":false.*"mismatch":{"frame":500,.*\n.*"ok":true`, "^$"},
		{"verify damaged.bsr input.log --json", 2, `"ok":false.*"error":.*\n.*"ok":false`, `damaged.bsr: at byte \d+, after frame \d+: damaged: `},
		{"verify empty.bsr", 2, "^$", "cut off inside its header"},
		{"verify missing.bsr", 2, "^$", "missing.bsr"},
		{"verify cut.bsr", 0, `^ok +cut.bsr +\d+ frames \(\d:\d\d\), cut off there, checksum \w+\n +Rook \(Ada\) v Vesper`, "^$"},
		{"verify state.log", 1, `^FAIL +state.log +plays differently from frame 500 \(0:08\)`, "^$"},
		{"verify", 2, "^$", "file"},
		{"log cut.bsr", 0, `^# backstep checksum log 1\n`, "cut off after frame"},
		{"log damaged.bsr", 2, "^$", "damaged"},
		{"diff a.bsr a.log --json", 0, `^{"same":true,"frame":null,"cause":null,"fields":\[\],`, "^$"},
		{"diff a.bsr state.log --json", 1, `^{"same":false,"frame":500,"cause":"state","fields":\[\],`, "^$"},
		{"diff input.log a.log --json", 1, `^{"same":false,"frame":500,"cause":"input",`, "^$"},
		{"diff a.bsr cut.bsr", 0, `^The same`, "^$"},
		{"diff a.bsr input.log", 1, `^They part at frame 500 \(0:08\): the inputs differ`, "^$"},
		{"diff a.bsr damaged.bsr --json", 2, "^$", "damaged"},
		{"watch damaged.bsr", 2, "^$", "damaged"},
		{"watch a.log", 0, "^$", "^$"},
	} {
		status, stdout, stderr := backstep(c.args)
		if status != c.status || !regexp.MustCompile(c.stdout).MatchString(stdout) || !regexp.MustCompile(c.stderr).MatchString(stderr) {
			t.Errorf("%s: status %d\n%.500s\n%s", c.args, status, stdout, stderr)
		}
	}
	if watched != "a.log" {
		t.Errorf("the window opened %q", watched)
	}
}
