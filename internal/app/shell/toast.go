package shell

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/text/report"
)

// toast is a passing remark, which stops nothing.
type toast struct {
	text  string
	until float64
}

// Mention shows a remark for as long as it takes to read.
func (sh *Shell) Mention(text string) {
	sh.toast = toast{text, sh.Seconds + 2 + float64(len(text))/25}
}

// Warn is Mention for something that went wrong, which is also logged.
func (sh *Shell) Warn(err error) {
	sh.Mention(Sentence(err))
	sh.LogError(err)
}

// LogError keeps the whole of an error, of which the player may be told less.
func (sh *Shell) LogError(err error) {
	sh.Logf("%v", err)
	if runtime.GOOS == "js" { // Standard error is the browser's console, and never blocks.
		fmt.Fprintln(os.Stderr, report.Safe(err.Error()))
	}
}

func (t *toast) draw(b *ui.Batch, seconds float64) {
	if seconds >= t.until {
		return
	}
	style := ui.Style{Face: ui.Bold, Size: 16, Align: ui.Centre, Colour: paint.Ink, Fit: ui.Width - 80}
	width := style.Width(t.text) + 36
	box := ui.Rect{X: ui.Width - 14 - width, Y: FooterY - 54, W: width, H: 28}
	b.Opacity = math.Min(1, (t.until-seconds)*4)
	b.Slab(box.Inset(-3), ui.Lean, paint.Ink)
	b.Slab(box, ui.Lean, paint.Gold)
	b.Text(t.text, box.X+width/2, box.Y+box.H/2, style)
	b.Opacity = 1
}

// Badge is a line at the top of the screen, for as long as it is so.
type Badge struct {
	Text   string
	Urgent bool
}

func (g Badge) draw(b *ui.Batch, seconds float64) {
	if g.Text == "" {
		return
	}
	style, colour, height := ui.Style{Face: ui.Bold, Size: 15, Align: ui.Centre, Colour: paint.Ink, Fit: ui.Width - 80}, paint.Teal, 20.0
	if g.Urgent {
		style.Size, colour, height = 18, paint.Gold, 26
	}
	width := style.Width(g.Text) + 28
	box := ui.Rect{X: (ui.Width - width) / 2, Y: 2, W: width, H: height}
	b.Slab(box.Inset(-2), ui.Lean, paint.Ink)
	b.Slab(box, ui.Lean, colour.Mix(paint.Cream, 0.25+0.25*math.Sin(3*seconds)))
	b.Text(g.Text, ui.Width/2, box.Y+height/2, style)
}

// Sentence dresses an error for the screen.
func Sentence(err error) string {
	text := err.Error()
	// A path or an address must keep its case.
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, `./\`) {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if !strings.HasSuffix(text, "?") {
		text = strings.TrimSuffix(text, ".") + "."
	}
	return text
}
