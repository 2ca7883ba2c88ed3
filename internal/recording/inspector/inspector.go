// Package inspector makes one self-contained web page from the recordings of a match:
// a timeline for each machine, and any frame's fields side by side.
//
// The page holds its data packed, and its script writes only text nodes, so nothing
// in a recording can become markup.
package inspector

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

const (
	// MaxSides is the most recordings on a page.
	MaxSides = 12
	// Frames is how many have their fields on a page, unless there is a reason for fewer.
	Frames = 5 * 60 * 60
	// timelineFrames is how many the timelines cover.
	timelineFrames = 60 * 60 * 60
)

// Side is one machine's recording.
type Side struct {
	Name string
	*recording.Recording
	// Word, if set, replaces that of the recording's Code.
	Word func(input []byte) string
}

// Page is what to show.
type Page struct {
	Sides []Side
	// Summary says what is wrong, if anything is, and Frame where.
	Summary string
	Differs bool
	Frame   int
	// OpenAt is the frame that the page opens on.
	OpenAt int
	Notes  []string
}

// Compare returns the page of some recordings, at the first frame on which any two part.
func Compare(sides []Side) (*Page, error) {
	if len(sides) == 0 || len(sides) > MaxSides {
		return nil, fmt.Errorf("a page shows 1 to %d recordings, not %d", MaxSides, len(sides))
	}
	p := &Page{Sides: sides, OpenAt: sides[0].First(), Summary: "The recordings agree on every frame that they share."}
	if len(sides) == 1 {
		p.Summary = "There is one recording, so nothing is compared."
	}
	for i, a := range sides {
		for _, b := range sides[i+1:] {
			if !strings.EqualFold(a.Game.Name, b.Game.Name) || a.Game.Players != b.Game.Players {
				return nil, errors.New(a.Name + " and " + b.Name + " are not of one match")
			}
			d, err := recording.Diff(a.Recording, b.Recording)
			if err != nil {
				p.Notes = append(p.Notes, fmt.Sprintf("%s and %s: %v.", a.Name, b.Name, err))
			} else if d != nil && (!p.Differs || d.Frame < p.Frame) {
				p.note(d, a.Name, b.Name)
			}
		}
	}
	return p, nil
}

func (p *Page) note(d *recording.Difference, a, b string) {
	const mostHeaderRows = 8
	p.Differs, p.Frame, p.OpenAt = true, d.Frame, d.Frame
	p.Summary = fmt.Sprintf("%s and %s part at %s: %s.", a, b, report.MomentAt(d.Frame, d.FrameTime), report.Explain(d))
	for _, row := range d.Header[:min(len(d.Header), mostHeaderRows)] {
		p.Notes = append(p.Notes, fmt.Sprintf("%s is %s in %s, and %s in %s.", row.Field, row.A, a, row.B, b))
	}
}

// Write writes the page, with the fields of so many frames around OpenAt.
func (p *Page) Write(out io.Writer, frames int) error {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := cmp.Or(json.NewEncoder(packer).Encode(p.data(frames)), packer.Close()); err != nil {
		return err
	}
	// A browser hashes the text with its line ends made plain.
	style, script := strings.ReplaceAll(style, "\r\n", "\n"), strings.ReplaceAll(script, "\r\n", "\n")
	_, err := strings.NewReplacer(
		"{{style}}", style, "{{style hash}}", hash(style), "{{script}}", script, "{{script hash}}", hash(script),
		"{{data}}", base64.StdEncoding.EncodeToString(packed.Bytes()),
	).WriteString(out, markup)
	return err
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
