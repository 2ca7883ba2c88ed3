package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Decoder reads what one recording of Backstep leaves to the game, in this order.
type Decoder interface {
	CheckSim(version int) error
	ReadSetup(setup json.RawMessage) error
	ReadRules(packed []byte) error
	// Open fills in the recording's Game and Code, once the header has been read.
	Open(r *Recording) error
	// FrameOf does not ask that a state obeys the rules: one that does not is what a
	// desync report is for.
	FrameOf(state []byte) (uint32, error)
}

// Reader says how to read. The zero Reader takes only other games' recordings.
type Reader struct {
	Backstep   Decoder
	HeaderOnly bool
}

// Damage is an error that comes after a sound header.
type Damage struct {
	error
	// Salvaged is the part before it, as a recording that is cut off.
	Salvaged *Recording
}

func (d *Damage) Unwrap() error { return d.error }

// Open reads the file at path with a function, whose errors it places.
func Open[T any](path string, read func(io.Reader) (*T, error)) (*T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
		return nil, fmt.Errorf("%s: %w", path, errFileSize)
	}
	r, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// InFolder returns the paths of a folder's replays. One that is not there has none.
func InFolder(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), Extension) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, nil
}

// form reads a replay or a checksum log.
type form interface {
	header() error
	frames() error
}

// reading is what the two forms share.
type reading struct {
	Reader
	*Recording
}

// Read reads a replay or a checksum log.
func (reader Reader) Read(in io.Reader) (*Recording, error) {
	r := &reading{reader, new(Recording)}
	form, err := r.formOf(bufio.NewReader(&capped{in: in, left: MaxFileBytes}))
	if err != nil {
		return nil, err
	}
	if err := form.header(); err != nil {
		return nil, err
	}
	if reader.HeaderOnly {
		return r.Recording, nil
	}
	err = form.frames()
	r.States = slices.DeleteFunc(r.States, func(s State) bool { return s.Frame < r.First() || s.Frame > r.Last() })
	slices.SortStableFunc(r.States, func(a, b State) int { return cmp.Compare(a.Frame, b.Frame) })
	if errors.Is(err, ErrDamaged) {
		r.Complete = false
		return nil, &Damage{err, r.Recording}
	} else if err != nil {
		return nil, err
	}
	return r.Recording, nil
}

var fuzzCase = regexp.MustCompile(`^[^#]*"(fuzz|party)_case"`)

// sniffBytes is as much as http.DetectContentType looks at.
const sniffBytes = 512

func (r *reading) formOf(in *bufio.Reader) (form, error) {
	start, err := in.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(start) == 0 {
		return nil, fmt.Errorf("the file is empty: %w", ErrNoHeader)
	}
	if kind := OtherKind(start); kind != "" {
		return nil, fmt.Errorf("not a replay or a checksum log: it is %s", kind)
	}
	if beginsAsReplay(start) {
		return &recordReader{reading: r, in: in}, nil
	}
	if fuzzCase.Match(start) {
		return nil, errors.New("not a replay or a checksum log: it is a fuzz case, for backstep fuzz repro")
	}
	return newLogReader(r, in), nil
}

// beginsAsReplay takes the magic's first byte or its letters, so that damage to it is called damage.
func beginsAsReplay(start []byte) bool {
	return start[0] == magic[0] || bytes.HasPrefix(start[1:], []byte(magic[1:4]))
}

// Begins reports whether a file begins as a recording does.
func Begins(start []byte) bool {
	return bytes.HasPrefix(start, []byte(magic)) || bytes.Contains(start[:min(len(start), sniffBytes)], []byte("# "+logTitle))
}

// OtherKind names a file, from how it begins, if it is of a well-known kind that is
// no recording.
func OtherKind(start []byte) string {
	kind, _, _ := strings.Cut(http.DetectContentType(start), ";")
	group, name, _ := strings.Cut(kind, "/")
	name = strings.ToUpper(strings.TrimPrefix(name, "x-"))
	switch {
	case kind == "text/plain", kind == "application/octet-stream":
		return ""
	case name == "ZIP", name == "GZIP", name == "RAR-COMPRESSED":
		return "an archive (" + name + "), so unpack it first"
	case group == "image":
		return "an image (" + name + ")"
	}
	return "a file of another kind (" + name + ")"
}

var errBackstep = errors.New("a recording of Backstep itself, which package replay reads")

// decoder returns that of the recording's game, as far as its header has said.
func (r *reading) decoder() Decoder {
	if r.Game.IsZero() && r.Backstep != nil {
		return r.Backstep
	}
	return &described{r.Recording}
}

// open completes a header.
func (r *reading) open() error {
	if err := r.decoder().Open(r.Recording); err != nil {
		return err
	}
	names := make([]string, r.Game.Players)
	copy(names, r.Names)
	r.Names = names
	r.Maker.Slots = slices.DeleteFunc(r.Maker.Slots, func(slot int) bool { return slot < 0 || slot >= len(names) })
	return nil
}

// capped fails past its limit, where io.LimitReader would fake a cut.
type capped struct {
	in   io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	if c.left -= n; c.left < 0 {
		return 0, errFileSize
	}
	return n, err
}

// CheckFrame refuses a frame that a recording from first to last does not have.
func CheckFrame(frame, first, last int) error {
	if frame < first || frame > last {
		return fmt.Errorf("there is no frame %d: the recording has frames %d to %d", frame, first, last)
	}
	return nil
}
