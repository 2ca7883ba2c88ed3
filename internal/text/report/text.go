// Package report writes coloured text for people: tables, and the account of a
// desync. It always writes colour, in the few codes that the game's console can
// parse too, and Print takes it out again where it is not wanted. It decides
// nothing about a match.
package report

import (
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Style is a look for a piece of text. Styles do not nest: each ends in a reset.
type Style string

// The styles. go-ansi-parser, which reads them in the game, fails on the codes
// that undo one attribute, so 0 is the only reset.
const (
	Bold   Style = "1"
	Faint  Style = "90"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
	Good   Style = "1;32"
	Bad    Style = "1;31"
)

// Paint returns the text, made Safe, in the style.
func (s Style) Paint(text string) string {
	if text == "" {
		return ""
	}
	return "\x1b[" + string(s) + "m" + Safe(text) + "\x1b[0m"
}

// Safe returns text from a user or a file with all that could drive a terminal,
// break a line or reorder one written out as an escape.
func Safe(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		if invalid || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

var styleCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Plain returns the text without its styles.
func Plain(text string) string { return styleCode.ReplaceAllString(text, "") }

// Print writes the text, in colour only if w is a terminal and NO_COLOR is not set.
func Print(w io.Writer, text string) error {
	file, ok := w.(*os.File)
	if !ok || !colourAllowed() || !term.IsTerminal(int(file.Fd())) || !enableColour(file) {
		text = Plain(text)
	}
	_, err := io.WriteString(w, text)
	return err
}

func colourAllowed() bool { return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" }
