// Package console keeps and draws the game's log: the same coloured text that
// a terminal would be given. It decides nothing about what is logged.
package console

import (
	"slices"
	"strings"

	ansi "github.com/leaanthony/go-ansi-parser"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/text/report"
)

const (
	// columns is where lines wrap, and Rows is how many show at once.
	columns = 112
	Rows    = 23
	// maxLines is how many are kept.
	maxLines = 1000
)

// span is a run of text in one colour.
type span struct {
	Text   string
	Colour paint.Colour
}

// Console is a log. It belongs to the goroutine that draws. The zero value is empty.
type Console struct {
	lines [][]span
	back  int // lines below the view
}

// Write adds whole lines, which may have colour codes.
func (c *Console) Write(text []byte) (int, error) {
	c.add(string(text))
	return len(text), nil
}

// Show adds a report, and scrolls so that it can be read from its first line.
func (c *Console) Show(text string) {
	added := c.add(text)
	c.Scroll(-maxLines)
	c.Scroll(added - Rows)
}

func (c *Console) add(text string) (added int) {
	for line := range strings.Lines(text) {
		wrapped := wrap(parse(strings.TrimRight(line, "\r\n")))
		c.lines, added = append(c.lines, wrapped...), added+len(wrapped)
	}
	c.lines = slices.Delete(c.lines, 0, max(len(c.lines)-maxLines, 0))
	if c.back > 0 { // what is being read stays put
		c.Scroll(added)
	}
	return added
}

// Scroll moves the view toward older lines, or with a negative count newer ones.
func (c *Console) Scroll(lines int) { c.back = max(min(c.back+lines, len(c.lines)-Rows), 0) }

// Text returns the whole log without its colours.
func (c *Console) Text() string {
	var text strings.Builder
	for _, line := range c.lines {
		for _, s := range line {
			text.WriteString(s.Text)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Draw draws the lines in view inside r.
func (c *Console) Draw(b *ui.Batch, r ui.Rect) {
	style := ui.Style{Face: ui.Mono, Size: 100}
	style.Size *= (r.W - 12) / (columns * style.Width("x"))
	end := len(c.lines) - c.back
	first := max(end-Rows, 0)
	for row, line := range c.lines[first:end] {
		x, y := r.X, r.Y+(float64(row)+0.5)*r.H/Rows
		for _, s := range line {
			style.Colour = s.Colour
			x += b.Text(s.Text, x, y, style)
		}
	}
	if total := float64(len(c.lines)); total > Rows {
		b.Fill(ui.Rect{X: r.X + r.W - 4, Y: r.Y + r.H*float64(first)/total, W: 4, H: r.H * Rows / total}, paint.Mist)
	}
}

// inks stand in for a terminal's eight colours, whose usual shades cannot be
// read on the game's indigo.
var inks = [8]paint.Colour{paint.Mist, paint.Coral, paint.Lime, paint.Gold, paint.Violet, paint.Violet, paint.Teal, paint.Cream}

// parse shows a line with codes that the parser does not know as it was written.
func parse(line string) []span {
	styled, err := ansi.Parse(line)
	if err != nil {
		return []span{{report.Safe(line), paint.Cream}}
	}
	spans := make([]span, len(styled))
	for i, s := range styled {
		spans[i] = span{report.Safe(s.Label), paint.Cream}
		if s.FgCol != nil {
			spans[i].Colour = inks[s.FgCol.Id%len(inks)]
		} else if s.Bold() {
			spans[i].Colour = paint.White
		}
	}
	return spans
}

func wrap(spans []span) [][]span {
	lines, room := [][]span{nil}, columns
	for _, s := range spans {
		for text := []rune(s.Text); len(text) > 0; {
			if room == 0 {
				lines, room = append(lines, nil), columns
			}
			n, last := min(len(text), room), &lines[len(lines)-1]
			*last = append(*last, span{string(text[:n]), s.Colour})
			text, room = text[n:], room-n
		}
	}
	return lines
}
