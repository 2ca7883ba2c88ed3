package replay

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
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
	"github.com/backstep-game/backstep/internal/recording"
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
			if !errors.Is(err, recording.ErrNoHeader) {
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
				values = append(values, 'F', 'K', 'X', 'T', 'E', 0)
			}
			for _, value := range values {
				if value == was {
					continue
				}
				file := bytes.Clone(tk.file)
				file[at] = value
				_, err := Read(bytes.NewReader(file))
				if !errors.Is(err, recording.ErrDamaged) {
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

// forgery is a file whose CRCs are right, whatever else is wrong with it. It follows
// docs/formats.md, and not the Writer.
type forgery struct {
	file []byte
	crc  uint32
}

func (f *forgery) add(part []byte) {
	f.crc = crc32.Update(f.crc, crc32.MakeTable(crc32.Castagnoli), part)
	f.file = binary.LittleEndian.AppendUint32(append(f.file, part...), f.crc)
}

func (f *forgery) lead(kind byte, size uint32) {
	f.add(binary.LittleEndian.AppendUint32([]byte{kind}, size))
}

func (f *forgery) sized(kind byte, body []byte) {
	f.lead(kind, uint32(len(body)))
	f.add(body)
}

func forge(version uint16, summary string, rules []byte, rest func(*forgery)) []byte {
	f := new(forgery)
	f.add(binary.LittleEndian.AppendUint16([]byte("\x89BSR\r\n\x1a\n"), version))
	f.sized('H', []byte(summary))
	f.sized('R', rules)
	if rest != nil {
		rest(f)
	}
	return f.file
}

const logTitle = "backstep checksum log"

func listOf(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

var duelSummary = fmt.Sprintf(`{"sim":%d,"setup":{"players":[{},{}],"rounds_to_win":2}}`, sim.Version)

func TestNewerAndOversizedFilesAreRefusedBeforeAllocating(t *testing.T) {
	text, err := json.Marshal(tinyRules(t))
	check(t, err)
	rules := recording.Deflate(text)
	bomb := recording.Deflate(make([]byte, 100<<20))
	log := string(logOf(t, forge(1, duelSummary, rules, nil)))
	var bombLog bytes.Buffer
	bombLog.WriteString("# " + logTitle + " 1\n")
	for line := range slices.Chunk(append(base32.StdEncoding.WithPadding(base32.NoPadding).AppendEncode(nil, bomb), '.'), 110) {
		fmt.Fprintf(&bombLog, "# state: %s\n", line)
	}

	for _, c := range []struct {
		kind error
		want string
		file []byte
	}{
		{recording.ErrNewer, "format version is 99", forge(99, "", nil, nil)},
		{recording.ErrNewer, "sim version is 99", forge(1, `{"setup":[],"sim":99}`, nil, nil)},
		{recording.ErrNewer, `"parry"`, forge(1, duelSummary, recording.Deflate(slices.Concat([]byte(`{"parry":1,`), text[1:])), nil)},
		{recording.ErrNewer, "format version is 99", []byte(strings.Replace(log, "log 1", "log 99\n# rules: new!", 1))},
		{recording.ErrNewer, "sim version is 99", []byte("# " + logTitle + " 1\n# wind: 3\n# sim: 99\n# setup: []\n")},
		{recording.ErrTooLarge, "unpacks to more than 16 MiB", forge(1, duelSummary, bomb, nil)},
		{recording.ErrTooLarge, "unpacks to more than 1 MiB", bombLog.Bytes()},
		{recording.ErrTooLarge, "values", forge(1, duelSummary, recording.Deflate([]byte(`{"characters":[`+strings.Repeat("{},", 1<<20)+`{}]}`)), nil)},
		{recording.ErrTooLarge, "512 in one list", forge(1, duelSummary, recording.Deflate([]byte(`{"characters":[`+strings.Repeat("null,", 900_000)+`{}]}`)), nil)},
		{recording.ErrTooLarge, "512 in one list", forge(1, duelSummary, recording.Deflate([]byte(`{"x\"":"[\\","characters":[`+strings.Repeat("{},", 900_000)+`{}]}`)), nil)},
		{recording.ErrTooLarge, "1000000 values", forge(1, duelSummary, recording.Deflate([]byte(listOf(200, listOf(200, listOf(30, "{}"))))), nil)},
		{recording.ErrTooLarge, "4000000000 bytes", forge(1, duelSummary, rules, func(f *forgery) { f.lead('K', 4e9) })},
		{recording.ErrTooLarge, "a line is at most", []byte(log + strings.Repeat("1", 1<<20))},
		{recording.ErrTooLarge, "six hours", []byte(log + "# ends: 99999999\n")},
		{recording.ErrDamaged, "fighter 9", forge(1, strings.Replace(duelSummary, "{}", `{"character":9}`, 1), rules, nil)},
		{recording.ErrDamaged, "the ruleset", forge(1, duelSummary, recording.Deflate([]byte(`{"version":1}`)), nil)},
		{recording.ErrDamaged, "the ruleset", forge(1, duelSummary, recording.Deflate(bytes.Repeat([]byte("["), 1<<20)), nil)},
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
	h.Start.Frame = recording.MaxFrames - 1
	var file bytes.Buffer
	w, err := NewWriter(&file, h)
	check(t, err)
	check(t, w.Append(make([]sim.Input, 2), 1, nil))
	if err := w.Append(make([]sim.Input, 2), 1, nil); !errors.Is(err, recording.ErrTooLarge) {
		t.Errorf("writing past the limit: %v", err)
	}
	check(t, w.End())
	log := fmt.Appendf(logOf(t, file.Bytes()), "%d 1 0 0\n", recording.MaxFrames+1)
	if _, err := Read(bytes.NewReader(log)); !errors.Is(err, recording.ErrTooLarge) {
		t.Errorf("reading past the limit: %v", err)
	}
}

func TestTheLimitOnBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.bsr")
	check(t, os.WriteFile(path, nil, 0o600))
	check(t, os.Truncate(path, recording.MaxFileBytes+1))
	if _, err := Open(path); !errors.Is(err, recording.ErrTooLarge) || !strings.Contains(err.Error(), "huge.bsr") {
		t.Errorf("a file: %v", err)
	}
}

func TestAFileOfAnotherKindIsNamed(t *testing.T) {
	for want, file := range map[string]string{
		"an image (PNG)":    "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"an image (JPEG)":   "\xff\xd8\xff\xe0",
		"unpack it first":   "PK\x03\x04",
		"another kind (PDF": "%PDF-1.7",
		"(HTML)":            "<!DOCTYPE html><title>Not found</title>",
		"a fuzz case":       `{"fuzz_case":1,`,
	} {
		if _, err := Read(strings.NewReader(file)); err == nil || errors.Is(err, recording.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatComesBeforeDamageCanBeSalvaged(t *testing.T) {
	tk := script{frames: 400, keep: []int{5}}.play(t)
	log := logOf(t, tk.file)
	tk.file[tk.sizes[350]+3]++
	for _, file := range [][]byte{tk.file, bytes.Replace(log, []byte("\n351 "), []byte("\n351 ?"), 1)} {
		_, err := Read(bytes.NewReader(file))
		damage, ok := errors.AsType[*recording.Damage](err)
		if !ok {
			t.Fatal(err)
		}
		var saved bytes.Buffer
		check(t, damage.Salvaged.WriteReplay(&saved))
		r := read(t, saved.Bytes())
		if tk.holds(t, r, 0, 350); r.Complete || r.Verify() != nil || !r.States[0].Kept || r.Maker.Processor != runtime.GOARCH {
			t.Errorf("salvaged %+v", r.Recording.Header)
		}
	}
}
