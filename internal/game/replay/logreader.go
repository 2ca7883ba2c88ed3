package replay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/backstep-game/backstep/internal/game/sim"
)

var (
	colourCode = regexp.MustCompile(`\x1b(\[[0-9;:?]*[A-Za-z]|\(B)`)

	errNotARecording = errors.New(`not a replay or a checksum log (a log begins "# ` + logTitle + `")`)
)

// logReader decodes the text form.
type logReader struct {
	reader *Reader
	lines  *bufio.Scanner
	number int
	line   string // without colour or surrounding space; "" at the end of the file
	open   bool   // the file ends inside this line

	sum     summary
	seen    map[string]bool
	ends    int
	pending []byte // the lines so far of a packed value
	packing string // its key
	rules   *sim.Rules
	start   []byte
	states  Replay // holds the kept states until there is a header
	scratch sim.State
}

func newLogReader(reader *Reader, in io.Reader) *logReader {
	d := &logReader{reader: reader, seen: map[string]bool{}}
	d.lines = bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	d.lines.Buffer(nil, maxLineBytes)
	d.lines.Split(d.split)
	return d
}

// split ends a line at LF, CRLF or CR.
func (d *logReader) split(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		d.open = true
		return len(data), data, nil
	case end < 0 || data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// advance moves to the next line that is not blank.
func (d *logReader) advance() error {
	for d.line = ""; d.line == ""; {
		if !d.lines.Scan() {
			break
		}
		d.number++
		line := d.lines.Bytes()
		if bytes.IndexByte(line, 0x1b) >= 0 {
			line = colourCode.ReplaceAll(line, nil)
		}
		// A file may end in the Ctrl-Z that copy adds, or in half a UTF-16 character.
		d.line = string(bytes.TrimSpace(bytes.TrimRight(line, "\x1a\ufffd")))
	}
	if errors.Is(d.lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w: a line is at most %d KiB", d.number+1, ErrTooLarge, maxLineBytes>>10)
	}
	return d.lines.Err()
}

func (d *logReader) place(err error) error {
	if errors.Is(err, ErrNewer) {
		return err
	}
	return fmt.Errorf("line %d: %w", d.number, err)
}

// title skips any comments before the log's first line, and checks its version.
func (d *logReader) title() error {
	for {
		if err := d.advance(); errors.Is(err, ErrTooLarge) && d.number == 0 {
			return errNotARecording
		} else if err != nil {
			return err
		}
		comment, ok := strings.CutPrefix(d.line, "#")
		if !ok {
			return errNotARecording
		}
		comment = strings.ToLower(strings.Join(strings.Fields(comment), " "))
		if d.open && strings.HasPrefix(logTitle, comment) {
			return ErrNoHeader
		}
		if word, ok := strings.CutPrefix(comment, logTitle+" "); ok {
			if version, err := strconv.Atoi(word); err == nil {
				return checkVersion("format", version, formatVersion)
			}
		}
	}
}

func (d *logReader) header() (*Replay, error) {
	if err := d.title(); err != nil {
		return nil, err
	}
	for {
		if err := d.advance(); err != nil {
			return nil, err
		}
		comment, ok := strings.CutPrefix(d.line, "#")
		if !ok {
			break
		}
		key, value, ok := strings.Cut(comment, ":")
		if !ok {
			continue
		}
		if err := d.field(strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)); err != nil && !d.open {
			return nil, d.place(err)
		}
	}
	if d.rules == nil && d.line == "" {
		return nil, fmt.Errorf("%w (at line %d)", ErrNoHeader, d.number)
	}
	if d.packing != "" {
		return nil, d.place(d.unfinished())
	}
	for _, key := range []string{"sim", "setup", "rules"} {
		if !d.seen[key] {
			return nil, d.place(fmt.Errorf(`%w: the header ends here without a "# %s:" line`, ErrDamaged, key))
		}
	}
	r, err := newReplay(d.sum, d.rules, d.start)
	if err != nil {
		return nil, fmt.Errorf("in the header: %w", err)
	}
	return r, nil
}

func (d *logReader) unfinished() error {
	return fmt.Errorf(`%w: the "# %s:" lines before this one do not end in a full stop`, ErrDamaged, d.packing)
}

// field takes one header line. One whose key is unknown is a comment.
func (d *logReader) field(key, value string) (err error) {
	switch key {
	case "rules", "start", "state":
		return d.packed(key, value)
	case "sim":
		if d.sum.Sim, err = strconv.Atoi(value); err == nil {
			if err := checkVersion("sim", d.sum.Sim, sim.Version); err != nil {
				return err
			}
		}
	case "ends":
		if d.ends, err = strconv.Atoi(value); d.ends > MaxFrames {
			return errFrames
		}
	case "date":
		d.sum.Date, err = time.Parse(time.RFC3339, strings.ToUpper(value))
	case "setup":
		err = json.Unmarshal([]byte(value), &d.sum.Setup)
	case "names":
		// Upper case would have spoilt the escapes. Nothing depends on the names,
		// so those that cannot be read are left empty.
		_ = json.Unmarshal([]byte(value), &d.sum.Names)
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w: %s is not a valid %q", ErrDamaged, quote(value), key)
	}
	return d.once(key)
}

func (d *logReader) once(key string) error {
	if d.seen[key] {
		return fmt.Errorf("%w: the header has a second %q", ErrDamaged, key)
	}
	d.seen[key] = true
	return nil
}

// packed takes one line of a value that writePacked wrote.
func (d *logReader) packed(key, value string) error {
	if d.packing != "" && d.packing != key {
		return d.unfinished()
	}
	if packing.DecodedLen(len(d.pending)+len(value)) > MaxPackedRules {
		return fmt.Errorf("%w: %q is over %d MiB", ErrTooLarge, key, MaxPackedRules>>20)
	}
	value, last := strings.CutSuffix(value, ".")
	d.packing, d.pending = key, append(d.pending, strings.ToUpper(value)...)
	if !last {
		return nil
	}
	data, err := packing.AppendDecode(nil, d.pending)
	if err != nil {
		return fmt.Errorf("%w: the %q lines that end here: %w", ErrDamaged, key, err)
	}
	switch key {
	case "rules":
		if err = d.once(key); err == nil {
			d.rules, err = d.reader.unpack(data)
		}
	case "start":
		if err = d.once(key); err == nil {
			d.start, err = inflate("the starting state", data, maxStateBytes)
			d.sum.Snapshot = true
		}
	case "state":
		if data, err = inflate("a stored state", data, maxStateBytes); err == nil {
			err = d.states.addKeyframe(data, true, &d.scratch)
		}
	}
	if err == nil {
		d.packing, d.pending = "", d.pending[:0]
	}
	return err
}

func (d *logReader) frames(r *Replay) error {
	for d.line != "" {
		if err := d.frame(r); errors.Is(err, errCut) {
			break
		} else if err != nil {
			return d.place(err)
		}
		if err := d.advance(); err != nil {
			return err
		}
	}
	r.Complete = d.seen["ends"] && r.Last() >= d.ends
	for _, k := range d.states.keyframes {
		if r.First() <= k.frame && k.frame <= r.Last() {
			r.keyframes = append(r.keyframes, k)
		}
	}
	return nil
}

func (d *logReader) frame(r *Replay) error {
	line, _, _ := strings.Cut(d.line, "#")
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	players := len(r.Setup.Players)
	if d.open && line == d.line && isCutShort(words, r.Last()+1, players) {
		return errCut
	}
	frame, err := strconv.Atoi(words[0])
	if err != nil {
		return fmt.Errorf("%w: %s is not a frame number", ErrDamaged, quote(words[0]))
	}
	if frame != r.Last()+1 {
		return fmt.Errorf("%w: this is frame %d, where frame %d should be", ErrDamaged, frame, r.Last()+1)
	}
	if len(words) != 2+players {
		return fmt.Errorf("%w: frame %d has %d values, not a checksum and %d inputs", ErrDamaged, frame, len(words)-1, players)
	}
	checksum, err := strconv.ParseUint(words[1], 16, 64)
	if err != nil {
		return fmt.Errorf("%w: frame %d: %s is not a checksum of up to 16 hex digits", ErrDamaged, frame, quote(words[1]))
	}
	var inputs [sim.MaxPlayers]sim.Input
	for slot, word := range words[2:] {
		in, err := strconv.ParseUint(word, 16, 16)
		if err != nil {
			return fmt.Errorf("%w: frame %d: %s is not an input of up to 4 hex digits", ErrDamaged, frame, quote(word))
		}
		inputs[slot] = sim.Input(in)
	}
	return r.addFrame(inputs[:players], checksum)
}

// isCutShort reports whether the words are the beginning of a frame's line and
// no more. A whole line that only lacks its newline is not.
func isCutShort(words []string, frame, players int) bool {
	line := strings.Join(words, " ")
	whole := strconv.Itoa(frame) + " " + strings.Repeat("x", 16) + strings.Repeat(" xxxx", players)
	if len(line) >= len(whole) {
		return false
	}
	for i, c := range []byte(line) {
		if whole[i] == 'x' && !strings.ContainsRune("0123456789abcdefABCDEF", rune(c)) || whole[i] != 'x' && whole[i] != c {
			return false
		}
	}
	return true
}
