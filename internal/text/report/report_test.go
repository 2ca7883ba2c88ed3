package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	ansi "github.com/leaanthony/go-ansi-parser"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/recording"
)

func example() *recording.Difference {
	pair := func(a, b string) []recording.Input { return []recording.Input{{Word: a}, {Word: b}} }
	walk, jab := pair("6", "5"), pair("2L", "4")
	return &recording.Difference{
		Frame: 4000, Cause: recording.CauseInput, ChecksumA: 0xa, ChecksumB: 0xb,
		Fields: []fields.Difference{{Field: "fighter[1].vel.x", A: "3.25", B: "3.5"}}, FieldsFrame: 4000,
		InputsA: [][]recording.Input{walk, walk, walk, jab, jab},
		InputsB: [][]recording.Input{walk, walk, walk, jab, pair("2L", "4H")},
		Legend:  []string{"5 is neutral"},
	}
}

func ExampleDiff() {
	fmt.Print(Plain(Diff(example(), "host.bsr", "山田.log")))
	// Output:
	// They part at frame 4000 (1:06): the inputs differ.
	//
	//   frame 4000        host.bsr          山田.log
	//   checksum          000000000000000a  000000000000000b
	//   fighter[1].vel.x  3.25              3.5
	//
	//   inputs     player 1  player 2
	//   3996-3998  6         5
	//   3999       2L        4
	//   4000       2L        4 / 4H
	//   5 is neutral
}

func TestTheConsoleCanParseEveryReport(t *testing.T) {
	const name = "\x1b[22m\x1b]0;title\a"
	d := example()
	many := make([]fields.Difference, 100)
	for i := range many {
		many[i] = fields.Difference{Field: name, A: name, B: strings.Repeat("long", 100)}
	}
	for want, text := range map[string]string{
		"the inputs differ":        Diff(d, name, ""),
		"Desync at frame 9 (0:00)": Desync(9, d.Fields, "you", name),
		"No field can be named":    Desync(9, nil, "you", "peer"),
		"and 76 more":              Desync(9, many, "you", "peer"),
		"though no frame":          Diff(&recording.Difference{Cause: recording.CauseRules, Header: many}, "a", "b"),
		"frame 300":                Diff(&recording.Difference{Frame: 7, Fields: d.Fields, FieldsFrame: 300}, "a", "b"),
	} {
		pieces, err := ansi.Parse(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		shown, coloured := "", false
		for _, piece := range pieces {
			shown, coloured = shown+piece.Label, coloured || piece.FgCol != nil
		}
		if shown != Plain(text) || !coloured || !strings.Contains(shown, want) || strings.ContainsAny(shown, "\x1b\a") {
			t.Errorf("want %q in colour, got %q", want, shown)
		}
	}
}

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		`Zoë "山田" 🥊 C:\new`: `Zoë "山田" 🥊 C:\new`,
		"a\x1b[2Jb":         `a\x1b[2Jb`,
		"ok\r\nFAIL\t":      `ok\r\nFAIL\t`,
		"\u009b31m\x9b\x7f": `\u009b31m\x9b\x7f`,
		"\u202ersb.a\u2028": `\u202ersb.a\u2028`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) is %q, want %q", text, got, want)
		}
	}
}

func TestColourFollowsTheTerminalAndNoColor(t *testing.T) {
	t.Setenv("TERM", "xterm")
	for value, want := range map[string]bool{"": true, "1": false, "0": false} {
		if t.Setenv("NO_COLOR", value); colourAllowed() != want {
			t.Errorf("with NO_COLOR=%q colour is %v", value, !want)
		}
	}
	t.Setenv("NO_COLOR", "")
	var piped bytes.Buffer
	if err := Print(&piped, Bad.Paint("no")+" colour"); err != nil || piped.String() != "no colour" {
		t.Errorf("got %q, %v", piped.String(), err)
	}
}
