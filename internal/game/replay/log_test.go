package replay

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/backstep-game/backstep/internal/recording"
)

func asUTF16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestALogIsHeaderLinesAndThenFrames(t *testing.T) {
	tk := script{frames: 12, keep: []int{3}}.play(t)
	log := string(logOf(t, tk.file))
	frames := ""
	for frame := 1; frame <= 12; frame++ {
		frames += fmt.Sprintf("%d %016x %04x %04x\n", frame, tk.checksums[frame], uint16(tk.inputs[frame][0]), uint16(tk.inputs[frame][1]))
	}
	header, ok := strings.CutSuffix(log, frames)
	if !ok || !regexp.MustCompile(`^# backstep checksum log 1\n(# [ -~]+\n)+$`).MatchString(header) {
		t.Errorf("the log is:\n%s", log)
	}
	if again := string(logOf(t, []byte(log))); again != log {
		t.Errorf("the log of the log is:\n%s", again)
	}
}

func TestALogReadsTheSameHoweverItWasSaved(t *testing.T) {
	tk := script{start: 5, frames: 40, keep: []int{20}}.play(t)
	log := string(logOf(t, tk.file))
	crlf := strings.ReplaceAll(log, "\n", "\r\n")
	for name, text := range map[string]string{
		"CRLF":            crlf,
		"CR":              strings.ReplaceAll(log, "\n", "\r"),
		"CRCRLF":          strings.ReplaceAll(log, "\n", "\r\r\n"),
		"BOM":             "\ufeff" + crlf,
		"PowerShell":      asUTF16(unicode.LittleEndian, crlf),
		"UTF-16BE":        asUTF16(unicode.BigEndian, log),
		"Ctrl-Z":          crlf + "\x1a",
		"blank lines":     "\n \n" + strings.ReplaceAll(log, "\n", "\n\t\n"),
		"no last newline": strings.TrimSpace(log),
		"upper case":      strings.ToUpper(log),
		"lower case":      strings.ToLower(log),
		"tabs":            strings.ReplaceAll(log, " ", "\t"),
		"padding":         strings.ReplaceAll(log, "\n", "  \n   "),
		"no-break spaces": strings.ReplaceAll(log, " ", "\u00a0"),
		"comments":        "# from Sam: look at 30\n" + strings.Replace(log, "\n30 ", " # odd\n# note: here\n30 ", 1),
		"short inputs":    strings.ReplaceAll(log, " 00", " "),
		"colour":          "\x1b[2m" + strings.ReplaceAll(log, "\n", "\x1b(B\x1b[m\n\x1b[38;5;208m"),
		"grep --color":    strings.ReplaceAll(log, "1", "\x1b[01;31m\x1b[K1\x1b[m\x1b[K"),
	} {
		t.Run(name, func(t *testing.T) {
			r, err := Read(iotest.OneByteReader(strings.NewReader(text)))
			check(t, err)
			tk.holds(t, r, 5, 40)
			if !r.Complete || r.Verify() != nil || len(r.States) != 1 || !r.Date.Equal(tk.header.Date) {
				t.Errorf("complete %v, %d states, date %v, verify %+v", r.Complete, len(r.States), r.Date, r.Verify())
			}
		})
	}
}

func TestALogCutAtEveryByte(t *testing.T) {
	tk := script{rules: tinyRules(t), frames: 11}.play(t)
	log := logOf(t, tk.file)
	headerEnd := bytes.LastIndex(log, []byte(".\n")) + 1
	for size := range len(log) - 1 {
		cuts := []string{string(log[:size])}
		if size >= headerEnd {
			cuts = append(cuts, asUTF16(unicode.LittleEndian, cuts[0])+"0")
		}
		for _, cut := range cuts {
			r, err := Read(strings.NewReader(cut))
			if size < headerEnd {
				if !errors.Is(err, recording.ErrNoHeader) {
					t.Fatalf("cut at %d: %v", size, err)
				}
				continue
			}
			if err != nil || r.Complete {
				t.Fatalf("cut at %d: %v, or it is complete", size, err)
			}
			whole := regexp.MustCompile(`(?m)^\d+ \w{16} \w{4} \w{4}$`).FindAll(log[:size], -1)
			tk.holds(t, r, 0, len(whole))
		}
	}
}

func TestADamagedLogIsRefusedWithItsLine(t *testing.T) {
	log := string(logOf(t, script{frames: 9}.play(t).file))
	frame5 := strings.Count(log[:strings.Index(log, "\n5 ")], "\n") + 2
	for _, c := range []struct{ pattern, with, want string }{
		{`^5 .*\n`, "", fmt.Sprintf("line %d: damaged: this is frame 6, where frame 5 should be", frame5)},
		{`^5 .*\n`, "$0$0", "this is frame 5, where frame 6"},
		{`^5 .`, "5 z", "is not a checksum"},
		{`^5 .*`, "$0 0000", "frame 5 has 4 values, not a checksum and 2 inputs"},
		{`^5 .*`, "${0}0f000", "is not an input"},
		{`^5 `, "\a ", `"\a" is not a frame number`},
		{`^9 .*\n`, "9 zz", "frame 9 has 1 values"},
		{`^# setup.*\n`, "", `without a "# setup:" line`},
		{`^# setup.*\n`, "$0$0", `a second "setup"`},
		{`^# setup: \{`, "# setup: ", `line 5: damaged: "\"seed`},
		{`^# rules.*\n`, "", `without a "# rules:" line`},
		{`^# rules.*\.\n`, "", "do not end in a full stop"},
		{`^(# rules.*\n)# rules.*[^.]\n`, "$1", "damaged: the"},
	} {
		damaged := regexp.MustCompile("(?m)"+c.pattern).ReplaceAllString(log, c.with)
		for _, text := range []string{damaged, strings.ReplaceAll(damaged, "\n", "\r\n")} {
			if _, err := Read(strings.NewReader(text)); !errors.Is(err, recording.ErrDamaged) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s to %q: got %v, want %q", c.pattern, c.with, err, c.want)
			}
		}
	}
}
