package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/recording"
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
func Diff(d *recording.Difference, a, b string) string {
	if d.Frame == 0 && d.ChecksumA == d.ChecksumB && len(d.Header) > 0 {
		what := "The set-ups differ"
		if d.Cause == recording.CauseRules {
			what = "The rules differ"
		}
		return Bad.Paint(what) + ", though no frame that both hold shows it.\n\n" + fieldTable("header", d.Header, a, b)
	}
	return Bad.Paint("They part at "+MomentAt(d.Frame, d.FrameTime)) + ": " + Explain(d) + ".\n" + Details(d, a, b)
}

// Desync gives the account of a live desync between the sides a and b. There may be no fields.
func Desync(frame int, differing []fields.Difference, a, b string) string {
	d := &recording.Difference{Frame: frame, Cause: recording.CauseState, Fields: differing, FieldsFrame: frame}
	return Bad.Paint("Desync at "+Moment(frame)) + ": the two games no longer agree.\n" + Details(d, a, b)
}

// Moment writes a frame with its time in the match, at 60 frames a second.
func Moment(frame int) string { return MomentAt(frame, 0) }

// MomentAt is Moment for frames of another length, unless that is 0.
func MomentAt(frame int, frameTime time.Duration) string {
	return fmt.Sprintf("frame %d (%s)", frame, ClockAt(frame, frameTime))
}

// Clock writes a number of frames as minutes and seconds, at 60 a second.
func Clock(frames int) string { return ClockAt(frames, 0) }

// ClockAt is Clock for frames of another length, unless that is 0.
func ClockAt(frames int, frameTime time.Duration) string {
	// A frame's length has been rounded down.
	seconds := time.Duration(frames) * (cmp.Or(frameTime, time.Second/60) + 1) / time.Second
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// Checksum writes a checksum as logs and JSON results do.
func Checksum(sum uint64) string { return recording.Sum(sum).String() }

// Explain says in a clause what kind of difference it is.
func Explain(d *recording.Difference) string {
	switch {
	case d.Cause == recording.CauseRules:
		return "the rules differ"
	case d.Cause == recording.CauseInput:
		return "the inputs differ"
	case len(d.Header) > 0:
		return "the states differ, because the set-ups do"
	case d.ChecksumA == d.ChecksumB && len(d.Fields) > 0:
		return "the states differ, in fields that the checksum leaves out"
	case len(d.InputsA) == 0:
		return "the states already differ where the later one starts"
	}
	return "the states differ, under the same rules and inputs"
}

// Details is the tables of a report, without its first line.
func Details(d *recording.Difference, a, b string) (text string) {
	if len(d.Header) > 0 {
		text += "\n" + fieldTable("header", d.Header, a, b)
	}
	var rows []fields.Difference
	if d.ChecksumA != d.ChecksumB {
		rows = append(rows, fields.Difference{Field: "checksum", A: Checksum(d.ChecksumA), B: Checksum(d.ChecksumB)})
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
	case len(d.Fields) == 0 && d.Cause != recording.CauseInput:
		text += "\n  No field can be named without both states, and one was not saved.\n"
	}
	if len(d.InputsA) > 0 {
		text += "\n" + inputTable(d)
	}
	return text
}

func fieldTable(title string, differing []fields.Difference, a, b string) string {
	rows := [][]string{{Bold.Paint(title), ("1;" + sideA).Paint(a), ("1;" + sideB).Paint(b)}}
	for _, f := range differing[:min(len(differing), maxFieldRows)] {
		rows = append(rows, []string{Safe(f.Field), sideA.Paint(shorten(f.A)), sideB.Paint(shorten(f.B))})
	}
	table := Table("  ", rows)
	if more := len(differing) - maxFieldRows; more > 0 {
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
func inputTable(d *recording.Difference) string {
	var rows [][]string
	slots := shownSlots(d)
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
		for _, slot := range slots {
			row = append(row, inputCell(a[slot], b[slot]))
		}
		rows, end = append(rows, row), from-1
	}
	head := []string{Bold.Paint("inputs")}
	for _, slot := range slots {
		head = append(head, Bold.Paint("player "+strconv.Itoa(slot+1)))
	}
	rows = append(rows, head)
	slices.Reverse(rows)
	table := Table("  ", rows)
	for _, line := range d.Legend {
		table += "  " + Faint.Paint(line) + "\n"
	}
	return table
}

// shownSlots leaves out, of a crowd, those who have held one input all along, as empty seats do.
func shownSlots(d *recording.Difference) (slots []int) {
	const crowd = 5
	players := min(len(d.InputsA[0]), len(d.InputsB[0]))
	for slot := range players {
		changes := func(inputs []recording.Input) bool { return inputs[slot] != d.InputsA[0][slot] }
		if players < crowd || slot == 0 || slices.ContainsFunc(d.InputsA, changes) || slices.ContainsFunc(d.InputsB, changes) {
			slots = append(slots, slot)
		}
	}
	return slots
}

func inputCell(a, b recording.Input) string {
	if a == b {
		return Safe(a.Word)
	}
	if a.Word == b.Word { // They differ in what the notation leaves out, such as a stick's tilt.
		a.Word, b.Word = a.Word+" ("+a.Hex+")", b.Word+" ("+b.Hex+")"
	}
	return sideA.Paint(a.Word) + " / " + sideB.Paint(b.Word)
}
