// Package console keeps and draws the game's log: the same coloured text that
// a terminal would be given. It decides nothing about what is logged.
package console

import (
	"slices"
	"strings"
	"sync"

	ansi "github.com/leaanthony/go-ansi-parser"

	"github.com/backstep-game/backstep/internal/paint"
	"github.com/backstep-game/backstep/internal/report"
	"github.com/backstep-game/backstep/internal/ui"
)

const (
	// Columns is where lines wrap, and Rows is how many show at once.
	Columns = 112
	Rows    = 23
	// MaxLines is how many are kept.
	MaxLines = 1000
)

// Span is a run of text in one colour.
type Span struct {
	Text   string
	Colour paint.Colour
}

// Console is a log. Any goroutine may write to it. The zero value is empty.
type Console struct {
	mu    sync.Mutex
	lines [][]Span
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
	c.Scroll(-MaxLines)
	c.Scroll(added - Rows)
}

func (c *Console) add(text string) (added int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for line := range strings.Lines(text) {
		wrapped := wrap(parse(strings.TrimRight(line, "\r\n")))
		c.lines, added = append(c.lines, wrapped...), added+len(wrapped)
	}
	c.lines = slices.Delete(c.lines, 0, max(len(c.lines)-MaxLines, 0))
	if c.back > 0 { // what is being read stays put
		c.scroll(added)
	}
	return added
}

// Scroll moves the view toward older lines, or with a negative count newer ones.
func (c *Console) Scroll(lines int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scroll(lines)
}

func (c *Console) scroll(lines int) { c.back = max(min(c.back+lines, len(c.lines)-Rows), 0) }

// Text returns the whole log without its colours.
func (c *Console) Text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var text strings.Builder
	for _, line := range c.lines {
		for _, span := range line {
			text.WriteString(span.Text)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Draw draws the lines in view inside r.
func (c *Console) Draw(b *ui.Batch, r ui.Rect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	style := ui.Style{Face: ui.Mono, Size: 100}
	style.Size *= (r.W - 12) / (Columns * style.Width("x"))
	end := len(c.lines) - c.back
	first := max(end-Rows, 0)
	for row, line := range c.lines[first:end] {
		x, y := r.X, r.Y+(float64(row)+0.5)*r.H/Rows
		for _, span := range line {
			style.Colour = span.Colour
			x += b.Text(span.Text, x, y, style)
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
func parse(line string) []Span {
	styled, err := ansi.Parse(line)
	if err != nil {
		return []Span{{report.Safe(line), paint.Cream}}
	}
	spans := make([]Span, len(styled))
	for i, s := range styled {
		spans[i] = Span{report.Safe(s.Label), paint.Cream}
		if s.FgCol != nil {
			spans[i].Colour = inks[s.FgCol.Id%len(inks)]
		} else if s.Bold() {
			spans[i].Colour = paint.White
		}
	}
	return spans
}

func wrap(spans []Span) [][]Span {
	lines, room := [][]Span{nil}, Columns
	for _, span := range spans {
		for text := []rune(span.Text); len(text) > 0; {
			if room == 0 {
				lines, room = append(lines, nil), Columns
			}
			n, last := min(len(text), room), &lines[len(lines)-1]
			*last = append(*last, Span{string(text[:n]), span.Colour})
			text, room = text[n:], room-n
		}
	}
	return lines
}
