package recording

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	colourCode = regexp.MustCompile(`\x1b(\[[0-9;:?]*[A-Za-z]|\(B)`)

	errNotARecording = errors.New(`not a replay or a checksum log (a log begins "# ` + logTitle + `")`)
)

// logReader decodes the text form.
type logReader struct {
	*reading
	lines  *bufio.Scanner
	number int
	line   string // without colour or surrounding space; "" at the end of the file
	inside bool   // the file ends inside this line

	version int
	seen    map[string]bool
	ends    int
	pending []byte // the lines so far of a packed value
	packing string // its key
	input   []byte // of the frame being read
}

func newLogReader(r *reading, in io.Reader) *logReader {
	d := &logReader{reading: r, seen: map[string]bool{}}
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
		d.inside = true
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
	if errors.Is(err, ErrNewer) || errors.Is(err, errBackstep) {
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
		if d.inside && strings.HasPrefix(logTitle, comment) {
			return ErrNoHeader
		}
		if word, ok := strings.CutPrefix(comment, logTitle+" "); ok {
			if version, err := strconv.Atoi(word); err == nil {
				d.version = version
				return CheckVersion("format", version, formatVersion)
			}
		}
	}
}

func (d *logReader) header() error {
	if err := d.title(); err != nil {
		return err
	}
	for {
		if err := d.advance(); err != nil {
			return err
		}
		comment, ok := strings.CutPrefix(d.line, "#")
		if !ok {
			break
		}
		key, value, ok := strings.Cut(comment, ":")
		if !ok {
			continue
		}
		if err := d.field(strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)); err != nil && !d.inside {
			return d.place(err)
		}
	}
	if d.line == "" && d.Rules == nil && (d.Game.IsZero() || d.packing != "") {
		return fmt.Errorf("%w (at line %d)", ErrNoHeader, d.number)
	}
	if d.packing != "" {
		return d.place(d.unfinished())
	}
	for _, key := range []string{"sim", "setup", "rules"} {
		if !d.seen[key] && d.Game.IsZero() {
			return d.place(fmt.Errorf(`%w: the header ends here without a "# %s:" line`, ErrDamaged, key))
		}
	}
	if err := d.open(); err != nil {
		return fmt.Errorf("in the header: %w", err)
	}
	return nil
}

func (d *logReader) unfinished() error {
	return fmt.Errorf(`%w: the "# %s:" lines before this one do not end in a full stop`, ErrDamaged, d.packing)
}

// field takes one header line. One whose key is unknown is a comment.
func (d *logReader) field(key, value string) (err error) {
	switch key {
	case "rules", "start", "state":
		return d.packed(key, value)
	case "game":
		if d.version < 2 {
			return nil
		}
		if value == strings.ToUpper(value) { // JSON's true needs lower case.
			value = strings.ToLower(value)
		}
		var game Game
		if err = json.Unmarshal([]byte(value), &game); err == nil {
			d.Game = game
		}
	case "sim":
		if d.Sim, err = strconv.Atoi(value); err == nil {
			if err := d.decoder().CheckSim(d.Sim); err != nil {
				return err
			}
		}
	case "ends":
		if d.ends, err = strconv.Atoi(value); d.ends > MaxFrames {
			return ErrFrames
		}
	case "date":
		d.Date, err = time.Parse(time.RFC3339, strings.ToUpper(value))
	case "setup":
		if err = json.Unmarshal([]byte(value), &d.Setup); err == nil {
			err = d.decoder().ReadSetup(d.Setup)
		}
	case "names":
		// Upper case would have spoilt the escapes. Nothing depends on the names,
		// so those that cannot be read are left empty.
		_ = json.Unmarshal([]byte(value), &d.Names)
	case "maker":
		_ = json.Unmarshal([]byte(value), &d.Maker) // In a version 1 log, this line may be anyone's comment.
		return nil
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
			if err = d.decoder().ReadRules(data); err == nil {
				d.Rules = data
			}
		}
	case "start":
		if err = d.once(key); err == nil {
			d.Start, err = Inflate("the starting state", data, MaxStateBytes)
			d.Snapshot = true
		}
	case "state":
		if data, err = Inflate("a stored state", data, MaxStateBytes); err == nil {
			_, err = d.addState(data, true, d.decoder())
		}
	}
	if err == nil {
		d.packing, d.pending = "", d.pending[:0]
	}
	return err
}

func (d *logReader) frames() error {
	for d.line != "" {
		if err := d.frame(); errors.Is(err, errCut) {
			break
		} else if err != nil {
			return d.place(err)
		}
		if err := d.advance(); err != nil {
			return err
		}
	}
	d.Complete = d.seen["ends"] && d.Last() >= d.ends
	return nil
}

func (d *logReader) frame() error {
	line, _, _ := strings.Cut(d.line, "#")
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	players, size := d.Game.Players, d.Game.inputBytes()
	if d.inside && line == d.line && isCutShort(words, d.Last()+1, players, size) {
		return errCut
	}
	frame, err := strconv.Atoi(words[0])
	if err != nil {
		return fmt.Errorf("%w: %s is not a frame number", ErrDamaged, quote(words[0]))
	}
	if frame != d.Last()+1 {
		return fmt.Errorf("%w: this is frame %d, where frame %d should be", ErrDamaged, frame, d.Last()+1)
	}
	if len(words) != 2+players {
		return fmt.Errorf("%w: frame %d has %d values, not a checksum and %d inputs", ErrDamaged, frame, len(words)-1, players)
	}
	checksum, err := strconv.ParseUint(words[1], 16, 64)
	if err != nil {
		return fmt.Errorf("%w: frame %d: %s is not a checksum of up to 16 hex digits", ErrDamaged, frame, quote(words[1]))
	}
	d.input = d.input[:0]
	for _, word := range words[2:] {
		digits := strings.TrimLeft(word, "0")
		from := len(d.input)
		d.input, err = hex.AppendDecode(d.input, []byte(strings.Repeat("0", max(2*size-len(digits), 0))+digits))
		if err != nil || len(digits) > 2*size {
			return fmt.Errorf("%w: frame %d: %s is not an input of up to %d hex digits", ErrDamaged, frame, quote(word), 2*size)
		}
		slices.Reverse(d.input[from:])
	}
	return d.addFrame(d.input, checksum)
}

// isCutShort reports whether the words are the beginning of a frame's line and
// no more. A whole line that only lacks its newline is not.
func isCutShort(words []string, frame, players, inputBytes int) bool {
	line := strings.Join(words, " ")
	whole := strconv.Itoa(frame) + " " + strings.Repeat("x", 16) + strings.Repeat(" "+strings.Repeat("xx", inputBytes), players)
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
