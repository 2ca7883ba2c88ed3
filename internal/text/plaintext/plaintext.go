// Package plaintext decides which of a person's words may be shown to another:
// one line that cannot drive a terminal, or break or reorder what is around it.
// Names, titles and blurbs all pass through it, so that they read the same in
// every place. It does not escape anything for a page.
package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxPlayerName is the longest name of a player, in characters.
const MaxPlayerName = 16

// Printable reports whether r may stand in a line. The two invisible joiners
// may, since Persian, the Indic scripts and emoji are spelled with them. U+FFFD,
// which is what a broken byte decodes to, may not.
func Printable(r rune) bool {
	return unicode.IsGraphic(r) && r != utf8.RuneError || unicode.Is(unicode.Join_Control, r)
}

// Fits reports whether text is printable throughout and at most longest
// characters. It is for files, where a mistake is reported and not mended.
func Fits(text string, longest int) bool {
	return utf8.RuneCountInString(compose(text)) <= longest && !strings.ContainsFunc(text, func(r rune) bool { return !Printable(r) })
}

// Clean makes any text fit. It drops what is not printable, turns each run of
// white space into one space, composes accents, cuts the rest to longest
// characters and trims it. Cleaning twice changes nothing.
func Clean(text string, longest int) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case Printable(r):
			return r
		}
		return -1
	}, text)
	runes := []rune(compose(strings.TrimLeftFunc(strings.Join(strings.Fields(text), " "), blank)))
	return strings.TrimRightFunc(string(runes[:min(len(runes), longest)]), blank)
}

func blank(r rune) bool { return r == ' ' || unicode.Is(unicode.Join_Control, r) }
