package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// tinyRules has no moves, which makes it quicker still to read.
func tinyRules(t testing.TB) *sim.Rules {
	rules := smallRules(t)
	c := &rules.Characters[0]
	c.Moves, c.Commands, c.Shots = []sim.Move{{ID: "wait", Name: "Wait", Frames: 5}}, nil, nil
	return rules
}

func TestACutAtEveryByte(t *testing.T) {
	const start, frames = 4, 12
	tk := script{rules: tinyRules(t), start: start, frames: frames, keep: []int{8, frames}}.play(t)
	last := start
	for size := range len(tk.file) {
		r, err := Read(bytes.NewReader(tk.file[:size]))
		if size < tk.sizes[start] {
			if !errors.Is(err, ErrNoHeader) {
				t.Fatalf("cut at %d: %v", size, err)
			}
			continue
		}
		if last < frames && size >= tk.sizes[last+1] {
			last++
		}
		if err != nil || r.Complete || r.Verify() != nil {
			t.Fatalf("cut at %d: %v, or it is complete, or does not verify", size, err)
		}
		tk.holds(t, r, start, last)
	}
}

var atByte = regexp.MustCompile(`at byte (\d+)`)

func TestDamageToAnyByteIsRefusedAndPlaced(t *testing.T) {
	for _, sc := range []script{{players: 4}, {cut: true, start: 2}} {
		sc.rules, sc.frames, sc.keep = tinyRules(t), 6, []int{4}
		tk := sc.play(t)
		for at, was := range tk.file {
			values := []byte{was ^ 1, was ^ 0x80, ^was}
			if slices.Contains(tk.sizes, at) || at >= len(tk.file)-50 {
				// One kind of record turned into another is what could pass for a cut.
				values = append(values, kindFrame, kindKeyframe, kindKept, kindEnd, 0)
			}
			for _, value := range values {
				if value == was {
					continue
				}
				file := bytes.Clone(tk.file)
				file[at] = value
				_, err := Read(bytes.NewReader(file))
				if !errors.Is(err, ErrDamaged) {
					t.Fatalf("byte %d of %d set to %#x: %v", at, len(file), value, err)
				}
				place, _ := strconv.Atoi(atByte.FindStringSubmatch(err.Error())[1])
				if place > at || slices.ContainsFunc(tk.sizes, func(size int) bool { return place < size && size <= at }) {
					t.Fatalf("byte %d: %v", at, err)
				}
			}
		}
	}
}

func TestOtherDamageIsRefused(t *testing.T) {
	tk := script{frames: 20}.play(t)
	file, at := tk.file, tk.sizes
	for want, damaged := range map[string][]byte{
		fmt.Sprintf("at byte %d, after frame 5: damaged: the next frame fails", at[5]): slices.Concat(file[:at[5]], file[at[6]:]),
		"after frame 6: damaged":    slices.Concat(file[:at[6]], file[at[5]:]),
		"more after the end record": slices.Concat(file, file),
		"copied as text":            bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
		"not a replay":              []byte("name = \"Rook\"\n"),
		"not a replay or":           make([]byte, 1<<20),
	} {
		if _, err := Read(bytes.NewReader(damaged)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFailedReadIsNotACut(t *testing.T) {
	tk := script{frames: 20}.play(t)
	for _, file := range [][]byte{tk.file, logOf(t, tk.file)} {
		_, err := Read(io.MultiReader(bytes.NewReader(file[:len(file)-40]), iotest.ErrReader(errDiskFull)))
		if !errors.Is(err, errDiskFull) {
			t.Errorf("got %v", err)
		}
	}
}

// forge builds a file whose CRCs are right, whatever else is wrong with it.
func forge(version uint16, summary string, rules []byte, rest func(w *Writer)) []byte {
	w := &Writer{buffer: le.AppendUint16([]byte(magic), version)}
	w.seal(0)
	w.sized(kindHeader, []byte(summary))
	w.sized(kindRules, rules)
	if rest != nil {
		rest(w)
	}
	return w.buffer
}

func listOf(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

var duelSummary = fmt.Sprintf(`{"sim":%d,"setup":{"players":[{},{}],"rounds_to_win":2}}`, sim.Version)

func TestNewerAndOversizedFilesAreRefusedBeforeAllocating(t *testing.T) {
	text, err := json.Marshal(tinyRules(t))
	check(t, err)
	rules := deflate(text)
	bomb := deflate(make([]byte, 100<<20))
	log := string(logOf(t, forge(1, duelSummary, rules, nil)))
	var bombLog bytes.Buffer
	bombLog.WriteString("# " + logTitle + " 1\n")
	writePacked(&bombLog, "state", bomb)

	for _, c := range []struct {
		kind error
		want string
		file []byte
	}{
		{ErrNewer, "format version is 99", forge(99, "", nil, nil)},
		{ErrNewer, "sim version is 99", forge(1, `{"setup":[],"sim":99}`, nil, nil)},
		{ErrNewer, `"parry"`, forge(1, duelSummary, deflate(slices.Concat([]byte(`{"parry":1,`), text[1:])), nil)},
		{ErrNewer, "format version is 99", []byte(strings.Replace(log, "log 1", "log 99\n# rules: new!", 1))},
		{ErrNewer, "sim version is 99", []byte("# " + logTitle + " 1\n# wind: 3\n# sim: 99\n# setup: []\n")},
		{ErrTooLarge, "unpacks to more than 16 MiB", forge(1, duelSummary, bomb, nil)},
		{ErrTooLarge, "unpacks to more than 1 MiB", bombLog.Bytes()},
		{ErrTooLarge, "values", forge(1, duelSummary, deflate([]byte(`{"characters":[`+strings.Repeat("{},", 1<<20)+`{}]}`)), nil)},
		{ErrTooLarge, "512 in one list", forge(1, duelSummary, deflate([]byte(`{"characters":[`+strings.Repeat("null,", 900_000)+`{}]}`)), nil)},
		{ErrTooLarge, "512 in one list", forge(1, duelSummary, deflate([]byte(`{"x\"":"[\\","characters":[`+strings.Repeat("{},", 900_000)+`{}]}`)), nil)},
		{ErrTooLarge, "1000000 values", forge(1, duelSummary, deflate([]byte(listOf(200, listOf(200, listOf(30, "{}"))))), nil)},
		{ErrTooLarge, "4000000000 bytes", forge(1, duelSummary, rules, func(w *Writer) {
			from := len(w.buffer)
			w.buffer = le.AppendUint32(append(w.buffer, kindKeyframe), 4e9)
			w.seal(from)
		})},
		{ErrTooLarge, "a line is at most", []byte(log + strings.Repeat("1", 1<<20))},
		{ErrTooLarge, "six hours", []byte(log + "# ends: 99999999\n")},
		{ErrDamaged, "fighter 9", forge(1, strings.Replace(duelSummary, "{}", `{"character":9}`, 1), rules, nil)},
		{ErrDamaged, "the ruleset", forge(1, duelSummary, deflate([]byte(`{"version":1}`)), nil)},
		{ErrDamaged, "the ruleset", forge(1, duelSummary, deflate(bytes.Repeat([]byte("["), 1<<20)), nil)},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(bytes.NewReader(c.file))
		runtime.ReadMemStats(&after)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %v and %q", err, c.kind, c.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 32<<20 {
			t.Errorf("%s: allocated %d MiB", c.want, used>>20)
		}
	}
}

func TestTheLimitOnFrames(t *testing.T) {
	h := Header{Rules: tinyRules(t), Setup: sim.Duel(0, 0)}
	var err error
	h.Start, err = sim.NewState(h.Rules, h.Setup)
	check(t, err)
	h.Start.Frame = MaxFrames - 1
	var file bytes.Buffer
	w, err := NewWriter(&file, h)
	check(t, err)
	check(t, w.Append(make([]sim.Input, 2), 1, nil))
	if err := w.Append(make([]sim.Input, 2), 1, nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("writing past the limit: %v", err)
	}
	check(t, w.End())
	log := fmt.Appendf(logOf(t, file.Bytes()), "%d 1 0 0\n", MaxFrames+1)
	if _, err := Read(bytes.NewReader(log)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("reading past the limit: %v", err)
	}
}

func TestTheLimitOnBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.bsr")
	check(t, os.WriteFile(path, nil, 0o600))
	check(t, os.Truncate(path, maxFileBytes+1))
	if _, err := Open(path); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "huge.bsr") {
		t.Errorf("a file: %v", err)
	}
	if _, err := io.ReadAll(&capped{in: strings.NewReader("four"), left: 3}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a stream: %v", err)
	}
}
