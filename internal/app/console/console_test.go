package console

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/report"
)

func TestEveryStyleKeepsItsColour(t *testing.T) {
	for style, colour := range map[report.Style]paint.Colour{
		report.Bold: paint.White, report.Faint: paint.Mist, report.Red: paint.Coral, report.Green: paint.Lime,
		report.Yellow: paint.Gold, report.Cyan: paint.Teal, report.Good: paint.Lime, report.Bad: paint.Coral,
	} {
		want := []span{{"a ", paint.Cream}, {"é→", colour}, {" c", paint.Cream}}
		if got := parse("a " + style.Paint("é→") + " c"); !slices.Equal(got, want) {
			t.Errorf("style %s: %v, want %v", style, got, want)
		}
	}
}

func TestDesyncReportReadsAsInATerminal(t *testing.T) {
	text := report.Desync(412, []sim.Difference{{Field: "fighter[1].vel.x", A: "3.25", B: "3.5"}}, "you", "peer")
	var c Console
	c.Show(text)
	if got, want := c.Text(), report.Plain(text); got != want {
		t.Errorf("the console has\n%s\nwant\n%s", got, want)
	}
}

func TestUnknownCodesLoseNoText(t *testing.T) {
	var c Console
	fmt.Fprintln(&c, "before \x1b[2J after")
	if got := c.Text(); got != `before \x1b[2J after`+"\n" {
		t.Errorf("the console has %q", got)
	}
}

func TestLongLogIsWrappedAndBounded(t *testing.T) {
	var c Console
	for range maxLines {
		fmt.Fprintln(&c, strings.Repeat("é", columns+1))
	}
	c.Show("first\n" + strings.Repeat("more\n", 2*Rows))
	fmt.Fprintln(&c, "later")
	if top := c.lines[len(c.lines)-c.back-Rows]; len(c.lines) != maxLines || top[0].Text != "first" {
		t.Errorf("%d lines, and the view starts at %v", len(c.lines), top)
	}
}
