package plaintext

import (
	"strings"
	"testing"
)

var examples = []struct {
	text, clean string
	fits        bool
}{
	{"Ann", "Ann", true},
	{"", "", true},
	{" Ann  Lee ", "Ann Lee", true},
	{"Ann\u00a0Lee", "Ann Lee", true},
	{"山田\u3000太郎", "山田 太郎", true},
	{"<b>&", "<b>&", true},
	{"می\u200cرود", "می\u200cرود", true},
	{"👩\u200d🚀", "👩\u200d🚀", true},
	{"\u200d \u200c", "", true},
	{strings.Repeat("e\u0301", 10), strings.Repeat("é", 10), true},
	{strings.Repeat("é", 11), strings.Repeat("é", 10), false},
	{"123456789 ab", "123456789", false},
	{"Ann\r\n\tLee", "Ann Lee", false},
	{"a\u2028b", "a b", false},
	{"\x1b[2Jx\x00\u009b", "[2Jx", false},
	{"\ufeffa \u202e b\u200b", "a b", false},
	{"a\xffb", "ab", false},
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		if clean, fits := Clean(e.text, 10), Fits(e.text, 10); clean != e.clean || fits != e.fits {
			t.Errorf("%q cleans to %q and fits: %v; want %q and %v", e.text, clean, fits, e.clean, e.fits)
		}
	}
}

// A name is cleaned by its owner, the server and each peer, and all must agree.
func FuzzCleaningTwiceChangesNothing(f *testing.F) {
	for _, e := range examples {
		f.Add(e.text, uint8(10))
	}
	f.Fuzz(func(t *testing.T, text string, longest uint8) {
		once := Clean(text, int(longest))
		if twice := Clean(once, int(longest)); twice != once || !Fits(once, int(longest)) {
			t.Errorf("%q cleans to %q, and that to %q", text, once, twice)
		}
	})
}
