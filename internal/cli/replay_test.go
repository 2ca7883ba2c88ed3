package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/rollback"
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
		status = Run(t.Context(), strings.Fields("replay "+args), Env{Stdin: bytes.NewReader(file), Stdout: &out, Stderr: &errs,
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
		"setup.log": edit(`"character":1`, `"character":2`), "header.log": edit(`^(\d|# ends).*\n`, ""), "photo.png": []byte("\x89PNG\r\n\x1a\n"),
		"good/a.BSR": file, "good/deeper/a.log": []byte(log), "good/notes.txt": nil, "good/.a.bsr": nil, "none/notes.txt": nil,
		"other.bsr": anotherGames(t, 0), "other-2.bsr": anotherGames(t, 9),
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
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
		{"verify - --json", 0, `^{"file":"-","ok":true`, "^$"},
		{"verify good", 0, `^ok +good.a.BSR .*\n.*\nok +good.deeper.a.log .*\n.*\n$`, "^$"},
		{"verify none", 2, "^$", "the folder has no .bsr or .log file"},
		{"verify --strict a.bsr", 0, "^ok", "^$"},
		{"verify --strict cut.bsr", 1, "^FAIL.*cut off there", "^$"},
		{"verify --strict header.log", 1, "^FAIL.*has no frames", "^$"},
		{"verify photo.png", 2, "^$", `it is an image \(PNG\)\n$`},
		{"verify other.bsr", 2, "^$", `another game, "tally"`},
		{"diff - a.log", 0, "^The same", "^$"},
		{"diff - -", 2, "^$", "only once"},
		{"diff a.log setup.log --json", 1, `^{"same":false,"frame":0,"cause":"state",.*"header":\[{"field":"setup.players\[1\].character","a":"1","b":"2"}\]`, "^$"},
		{"diff a.log other.bsr", 2, "^$", "two games"},
		{"diff other.bsr other-2.bsr", 1, `(?s)^They part at frame 9 .*total +45 +46`, "^$"},
		{"log other.bsr", 0, `(?s)^# backstep checksum log 2\n# game: {"name":"tally".*"processor":"` + runtime.GOARCH + `".*\n3 0000000000000006 03\n`, "^$"},
		{"state a.log --frame 500", 0, `(?s)^frame 500 \(0:08\)\nchecksum .*\nfighter\[1\].health +\d+\n`, "^$"},
		{"state a.bsr --frame 999999", 2, "^$", "there is no frame 999999"},
		{"state state.log --frame 500", 2, "^$", "is not stored"},
		{"state other.bsr --frame 9 --json", 0, `"fields":\[{"field":"total","value":"45"}\]`, "^$"},
		{"state other.bsr --frame 4", 2, "^$", "try frame 3 or 6"},
		{"salvage damaged.bsr saved.bsr", 0, `(?s)fails its CRC.*saved.bsr has \d+ frames .*cut off`, "^$"},
		{"verify saved.bsr", 0, "^ok", "^$"},
		{"salvage damaged.bsr a.bsr", 2, "^$", "exists"},
		{"inspect other.bsr other-2.bsr", 0, "inspector.html", "^$"},
		{"inspect a.bsr --out a.log", 2, "^$", "does not end in .html"},
		{"inspect a.bsr other.bsr", 2, "^$", "not of one match"},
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

type tally struct{ total uint64 }

type adding struct{}

func (adding) Step(t *tally, inputs []uint8, _ int, _ rollback.Pass) { t.total += uint64(inputs[0]) }
func (adding) Copy(dst, src *tally)                                  { *dst = *src }
func (adding) Checksum(t *tally) uint64                              { return t.total }

// anotherGames returns a recording that goes wrong on a frame, unless that is 0.
func anotherGames(t *testing.T, wrong int) []byte {
	var (
		file  bytes.Buffer
		state tally
	)
	w, err := record.NewWriter(adding{}, &state, record.Config{Game: "tally", Players: 1, Out: &file, StatesEvery: 3})
	if err != nil {
		t.Fatal(err)
	}
	for frame := 1; frame <= 12; frame++ {
		inputs := []uint8{uint8(frame)}
		if (adding{}).Step(&state, inputs, frame, rollback.PassFirst); frame == wrong {
			state.total++
		}
		w.Confirm(rollback.Confirmed[tally, uint8]{Frame: frame, Inputs: inputs, State: &state, Checksum: state.total})
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
