package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/anygame"
	"github.com/backstep-game/backstep/internal/recording/inspector"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/rollback"
)

// The reasons for refusing a file, for [errors.Is].
var (
	// ErrDamaged is a recording that breaks its format.
	ErrDamaged = recording.ErrDamaged
	// ErrNewer is a file that only a later release can read.
	ErrNewer = recording.ErrNewer
	// ErrTooLarge is a file past one of the format's limits.
	ErrTooLarge = recording.ErrTooLarge
)

// Recording is one that has been read. It never changes, so goroutines can share it.
type Recording struct {
	file *recording.Recording
	name string // for reports
}

var errNotRead = errors.New("record: the Recording is not from Open or Read")

func (r *Recording) unread() bool { return r == nil || r.file == nil }

// content returns what was read, or else a recording of nothing.
func (r *Recording) content() *recording.Recording {
	if r.unread() {
		return new(recording.Recording)
	}
	return r.file
}

// Open reads the replay or checksum log at path.
func Open(path string) (*Recording, error) {
	file, err := recording.Open(path, recording.Reader{}.Read)
	if err != nil {
		return nil, err
	}
	return &Recording{file, path}, nil
}

// Read reads a replay or a checksum log.
func Read(in io.Reader) (*Recording, error) {
	file, err := recording.Reader{}.Read(in)
	if err != nil {
		return nil, err
	}
	return &Recording{file: file}, nil
}

// Game returns what the Config said. The name comes from the file, so escape it before showing it.
func (r *Recording) Game() (name string, version int) {
	game := r.content().Game
	return game.Name, game.Version
}

// Complete is false if the recording was cut off, as by a crash. It then ends at
// its last whole frame.
func (r *Recording) Complete() bool { return r.content().Complete }

// First returns the frame that the recording starts from.
func (r *Recording) First() int { return r.content().First() }

// Last returns the last frame.
func (r *Recording) Last() int { return r.content().Last() }

// Checksum returns what was recorded for a frame from First to Last, and 0 for any other.
func (r *Recording) Checksum(frame int) uint64 { return r.content().Checksum(frame) }

// WriteLog writes the recording as a checksum log: text, with a line for each frame.
func (r *Recording) WriteLog(out io.Writer) error {
	if r.unread() {
		return errNotRead
	}
	return r.file.WriteLog(out)
}

// Difference is where two recordings, A and B, part.
type Difference struct {
	// Frame is the first whose inputs, checksums or listed states differ. It is 0 if only
	// the game's version or set-up does.
	Frame int
	// Fields are those that differ at FieldsFrame, which is the first from Frame on whose
	// state can be had from both. If there is none, Fields is empty.
	Fields      []Field
	FieldsFrame int

	text string
}

// Field is a part of the state that has two values.
type Field struct {
	Name string // its path, such as "runners[2].speed"
	A, B string // "none" where a state lacks it
}

// String gives the whole account, over several lines.
func (d *Difference) String() string { return d.text }

func difference(d *recording.Difference, a, b string) *Difference {
	if d == nil {
		return nil
	}
	return &Difference{d.Frame, fieldsOf(d.Fields), d.FieldsFrame, strings.TrimSuffix(report.Plain(report.Diff(d, a, b)), "\n")}
}

func fieldsOf(differences []fields.Difference) (list []Field) {
	for _, d := range differences {
		list = append(list, Field{d.Field, d.A, d.B})
	}
	return list
}

// Diff returns the first difference between two recordings, or nil if they agree on every
// frame that both hold. It is an error if they are of two games, or share no frame.
func Diff(a, b *Recording) (*Difference, error) {
	if a.unread() || b.unread() {
		return nil, errNotRead
	}
	d, err := recording.Diff(a.file, b.file)
	return difference(d, cmp.Or(a.name, "A"), cmp.Or(b.name, "B")), err
}

func playerOf[S any, I comparable](r *Recording, game rollback.Game[S, I], start *S) (*anygame.Player[S, I], error) {
	switch {
	case r.unread():
		return nil, errNotRead
	case game == nil:
		return nil, errors.New("record: the game is nil")
	}
	player, err := anygame.NewPlayer(r.file, game, start)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	return player, nil
}

// Verify plays a recording again, with no rollback. It returns nil if every checksum and
// listed state comes out the same, and otherwise the first difference, with the recording
// as A. Start is the state of its First frame, and may be nil for a [rollback.RefereedGame].
func Verify[S any, I comparable](r *Recording, game rollback.Game[S, I], start *S) (*Difference, error) {
	player, err := playerOf(r, game, start)
	if err != nil {
		return nil, err
	}
	return difference(player.Verify(), "recorded", "played now"), nil
}

// StateAt plays a recording up to a frame, from a start as for [Verify], and returns the
// state. Package fuzz can search on from there.
func StateAt[S any, I comparable](r *Recording, game rollback.Game[S, I], start *S, frame int) (*S, error) {
	if err := recording.CheckFrame(frame, r.First(), r.Last()); err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	player, err := playerOf(r, game, start)
	if err != nil {
		return nil, err
	}
	for player.Frame < frame {
		player.Step()
	}
	return &player.State, nil
}

// Inspect writes one self-contained web page that shows some recordings of a match side
// by side, and opens on their first difference.
func Inspect(out io.Writer, recordings ...*Recording) error {
	var sides []inspector.Side
	for i, r := range recordings {
		if r.unread() {
			return errNotRead
		}
		sides = append(sides, inspector.Side{Name: cmp.Or(r.name, fmt.Sprint("recording ", i+1)), Recording: r.file})
	}
	page, err := inspector.Compare(sides)
	if err != nil {
		return fmt.Errorf("record: %w", err)
	}
	return page.Write(out, inspector.Frames)
}
