package replay

import (
	"bufio"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf16"
)

// logTitle opens a checksum log, followed by the format's version.
const logTitle = "backstep checksum log"

// Packed values are in base 32, which a change of letter case does not harm.
var packing = base32.StdEncoding.WithPadding(base32.NoPadding)

// WriteLog writes the recording as a checksum log, which Read takes back. The
// log is plain ASCII. It has the start and the states given to Writer.Keep, but
// no keyframes.
func (r *Replay) WriteLog(out io.Writer) error {
	rules, err := packRules(r.Rules)
	if err != nil {
		return err
	}
	setup, _ := json.Marshal(r.Setup) // Neither of these can fail.
	names, _ := json.Marshal(r.Names)

	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "# %s %d\n# sim: %d\n", logTitle, formatVersion, r.Rules.Version)
	if !r.Date.IsZero() {
		fmt.Fprintf(w, "# date: %s\n", r.Date.Format(time.RFC3339))
	}
	fmt.Fprintf(w, "# names: %s\n# setup: %s\n", escapeASCII(names), setup)
	if r.Complete {
		fmt.Fprintf(w, "# ends: %d\n", r.Last())
	}
	if r.Start != nil {
		start, err := r.Start.AppendBinary(nil)
		if err != nil {
			return err
		}
		writePacked(w, "start", deflate(start))
	}
	for _, k := range r.keyframes {
		if k.kept {
			writePacked(w, "state", deflate(k.data))
		}
	}
	writePacked(w, "rules", rules)
	fmt.Fprintln(w, "# frame, checksum, then each player's input")

	for frame := r.First() + 1; frame <= r.Last(); frame++ {
		fmt.Fprintf(w, "%d %016x", frame, r.Checksum(frame))
		for _, in := range r.Inputs(frame) {
			fmt.Fprintf(w, " %04x", uint16(in))
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}

// writePacked writes a value over lines short enough for editors and mail. A
// full stop ends it, which tells one state from the next, and damage from a cut.
func writePacked(w io.Writer, key string, data []byte) {
	for line := range slices.Chunk(append(packing.AppendEncode(nil, data), '.'), 110) {
		fmt.Fprintf(w, "# %s: %s\n", key, line)
	}
}

// escapeASCII rewrites JSON so that names can neither drive a terminal nor be
// spoilt by a code page.
func escapeASCII(text []byte) (out []byte) {
	for _, r := range string(text) {
		if r < unicode.MaxASCII {
			out = append(out, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// quote shows the start of a word from a file in an error.
func quote(word string) string {
	if len(word) > 24 {
		return strconv.QuoteToASCII(word[:24]) + "..."
	}
	return strconv.QuoteToASCII(word)
}
