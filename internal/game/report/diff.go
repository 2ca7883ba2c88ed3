package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// A report fits a screen.
const (
	maxFieldRows = 24
	maxInputRows = 8
)

// The two sides keep their colours throughout a report.
const (
	sideA = Yellow
	sideB = Cyan
)

// Diff gives the account of where two recordings, named a and b, part.
func Diff(d *replay.Difference, a, b string) string {
	if d.Frame == 0 && d.Cause == replay.CauseRules {
		return Bad.Paint("The rules differ") + ", though no frame that both hold shows it.\n\n" +
			fieldTable("header", d.Header, a, b)
	}
	return Bad.Paint("They part at "+Moment(d.Frame)) + ": " + explain(d) + ".\n" + Details(d, a, b)
}

// Desync gives the account of a live desync between the sides a and b. The
// inputs, oldest first, end with those of that frame. Fields may be empty.
func Desync(frame int, fields []sim.Difference, inputs [][]sim.Input, a, b string) string {
	d := &replay.Difference{
		Frame: frame, Cause: replay.CauseState,
		Fields: fields, FieldsFrame: frame,
		InputsA: inputs, InputsB: inputs,
	}
	return Bad.Paint("Desync at "+Moment(frame)) + ": the two games no longer agree.\n" + Details(d, a, b)
}

// Moment writes a frame with its time in the match.
func Moment(frame int) string { return fmt.Sprintf("frame %d (%s)", frame, Clock(frame)) }

// Clock writes a number of frames as minutes and seconds.
func Clock(frames int) string {
	seconds := frames / sim.FrameRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// Checksum writes a checksum as logs and JSON results do.
func Checksum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

func explain(d *replay.Difference) string {
	switch {
	case d.Cause == replay.CauseRules:
		return "the rules differ"
	case d.Cause == replay.CauseInput:
		return "the inputs differ"
	case len(d.Header) > 0:
		return "the states differ, because the set-ups do"
	case len(d.InputsA) == 0:
		return "the states already differ where the later one starts"
	}
	return "the states differ, under the same rules and inputs"
}

// Details is the tables of a report, without its first line.
func Details(d *replay.Difference, a, b string) (text string) {
	if len(d.Header) > 0 {
		text += "\n" + fieldTable("header", d.Header, a, b)
	}
	var rows []sim.Difference
	if d.ChecksumA != d.ChecksumB {
		rows = append(rows, sim.Difference{Field: "checksum", A: Checksum(d.ChecksumA), B: Checksum(d.ChecksumB)})
	}
	if d.FieldsFrame == d.Frame {
		rows = append(rows, d.Fields...)
	}
	if len(rows) > 0 {
		text += "\n" + fieldTable("frame "+strconv.Itoa(d.Frame), rows, a, b)
	}
	switch {
	case len(d.Fields) > 0 && d.FieldsFrame != d.Frame:
		text += "\n  The next frame for which both states can be had:\n" +
			fieldTable("frame "+strconv.Itoa(d.FieldsFrame), d.Fields, a, b)
	case len(d.Fields) == 0 && d.Cause != replay.CauseInput:
		text += "\n  No field can be named without both states, and one was not saved.\n"
	}
	if len(d.InputsA) > 0 {
		text += "\n" + inputTable(d)
	}
	return text
}

func fieldTable(title string, fields []sim.Difference, a, b string) string {
	rows := [][]string{{Bold.Paint(title), ("1;" + sideA).Paint(a), ("1;" + sideB).Paint(b)}}
	for _, f := range fields[:min(len(fields), maxFieldRows)] {
		rows = append(rows, []string{Safe(f.Field), sideA.Paint(shorten(f.A)), sideB.Paint(shorten(f.B))})
	}
	table := Table("  ", rows)
	if more := len(fields) - maxFieldRows; more > 0 {
		table += "  " + Faint.Paint(fmt.Sprintf("and %d more", more)) + "\n"
	}
	return table
}

func shorten(value string) string {
	const most = 40
	if runes := []rune(value); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return value
}

// inputTable has a row for each stretch of frames in which no input changed.
func inputTable(d *replay.Difference) string {
	var rows [][]string
	firstFrame := d.Frame - len(d.InputsA) + 1
	for end := len(d.InputsA) - 1; end >= 0 && len(rows) < maxInputRows; {
		a, b := d.InputsA[end], d.InputsB[end]
		from := end
		for from > 0 && slices.Equal(d.InputsA[from-1], a) && slices.Equal(d.InputsB[from-1], b) {
			from--
		}
		row := []string{strconv.Itoa(firstFrame + from)}
		if from != end {
			row[0] += "-" + strconv.Itoa(firstFrame+end)
		}
		for slot := range min(len(a), len(b)) {
			row = append(row, inputCell(a[slot], b[slot]))
		}
		rows, end = append(rows, row), from-1
	}
	head := []string{Bold.Paint("inputs")}
	for slot := range len(rows[0]) - 1 {
		head = append(head, Bold.Paint("player "+strconv.Itoa(slot+1)))
	}
	rows = append(rows, head)
	slices.Reverse(rows)
	return Table("  ", rows) +
		"  " + Faint.Paint("numpad directions: 5 neutral, 4 left, 6 right, 2 down, 8 up") + "\n" +
		"  " + Faint.Paint("L light, H heavy, S special, T throw, B Backstep") + "\n"
}

func inputCell(a, b sim.Input) string {
	textA, textB := a.String(), b.String()
	if a == b {
		return textA
	}
	if textA == textB { // They differ in the stick's tilt, which the notation leaves out.
		textA, textB = fmt.Sprintf("%s (%04x)", textA, uint16(a)), fmt.Sprintf("%s (%04x)", textB, uint16(b))
	}
	return sideA.Paint(textA) + " / " + sideB.Paint(textB)
}
