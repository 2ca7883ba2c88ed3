// Package evidence turns the recordings that players have swapped after a desync
// into a report, and the files of its folder. It opens no file itself.
package evidence

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/inspector"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/report"
)

const (
	// Suffix ends the name of a desync's folder.
	Suffix = "-desync"
	// pageFrames is how many frames have their fields in a folder's page, which a
	// player is waiting for.
	pageFrames = 1200
)

// Side is one machine's recording.
type Side struct {
	Name string
	Seat int // its first
	Data []byte
}

// Sides is all that a machine has.
type Sides struct {
	Read   func(io.Reader) (*recording.Recording, error)
	Ours   Side
	Others []Side
}

// Account is as much as the recordings say.
type Account struct {
	Frame  int
	Fields []fields.Difference
	Text   string // in colour
	// Unusable says why any of the recordings was of no use.
	Unusable []error
}

// Explain finds the earliest difference between our recording and any other. Failing
// that it gives the frame that is known, which is the first to differ only if exact.
func (s *Sides) Explain(frame int, exact bool) (account Account) {
	var earliest *recording.Difference
	ours, errOurs := s.Read(bytes.NewReader(s.Ours.Data))
	for _, other := range s.Others {
		var d *recording.Difference
		theirs, err := s.Read(bytes.NewReader(other.Data))
		if err = cmp.Or(errOurs, err); err == nil {
			d, err = recording.Diff(ours, theirs)
		}
		if err != nil {
			account.Unusable = append(account.Unusable, fmt.Errorf("the recording from %s is of no use: %w", other.Name, err))
		} else if d != nil && (earliest == nil || d.Frame < earliest.Frame) {
			earliest, account.Frame, account.Fields, account.Text = d, d.Frame, d.Fields, report.Diff(d, s.Ours.Name, other.Name)
		}
	}
	if earliest == nil {
		when := "at or before"
		if exact {
			when = "at"
		}
		moment := report.Moment(frame)
		if errOurs == nil {
			moment = report.MomentAt(frame, ours.Game.FrameTime)
		}
		account.Frame, account.Text = frame, report.Bad.Paint(fmt.Sprintf("Desync %s %s", when, moment))+
			"\nNo recording that differs came from the other side, so the fields are not known.\n"
	}
	return account
}

// Files returns a report, every side's replay, and the inspector's page of those.
func (s *Sides) Files(text string) []recorder.File {
	files := []recorder.File{{Name: "report.txt", Data: []byte(report.Plain(text))}}
	all := append(slices.Clone(s.Others), s.Ours)
	slices.SortFunc(all, func(a, b Side) int { return a.Seat - b.Seat })
	var readable []inspector.Side
	for _, side := range all {
		name := fmt.Sprintf("player%d%s", side.Seat+1, recording.Extension)
		files = append(files, recorder.File{Name: name, Data: side.Data})
		if r, err := s.Read(bytes.NewReader(side.Data)); err == nil {
			readable = append(readable, inspector.Side{Name: name, Recording: r})
		}
	}
	var page bytes.Buffer
	if comparison, err := inspector.Compare(readable); err == nil && comparison.Write(&page, pageFrames) == nil {
		files = append(files, recorder.File{Name: "inspector.html", Data: page.Bytes()})
	}
	return files
}
