package recording

import (
	"bufio"
	"encoding/base32"
	"encoding/hex"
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
// no keyframes and no timeline.
func (r *Recording) WriteLog(out io.Writer) error {
	w := bufio.NewWriter(out)
	if r.Game.IsZero() {
		fmt.Fprintf(w, "# %s 1\n# sim: %d\n", logTitle, r.Sim)
	} else {
		fmt.Fprintf(w, "# %s 2\n", logTitle)
		writeJSON(w, "game", r.Game)
	}
	if !r.Date.IsZero() {
		fmt.Fprintf(w, "# date: %s\n", r.Date.Format(time.RFC3339))
	}
	writeJSON(w, "names", r.Names)
	if r.Setup != nil {
		writeJSON(w, "setup", r.Setup)
	}
	if r.Maker.System != "" {
		writeJSON(w, "maker", r.Maker)
	}
	if r.Complete {
		fmt.Fprintf(w, "# ends: %d\n", r.Last())
	}
	if r.Snapshot {
		writePacked(w, "start", Deflate(r.Start))
	}
	for _, s := range r.States {
		if s.Kept {
			writePacked(w, "state", Deflate(s.Data))
		}
	}
	if r.Game.IsZero() {
		writePacked(w, "rules", r.Rules)
	}
	fmt.Fprintln(w, "# frame, checksum, then each player's input")

	for frame := r.First() + 1; frame <= r.Last(); frame++ {
		fmt.Fprintf(w, "%d %016x", frame, r.Checksum(frame))
		for slot := range r.Game.Players {
			fmt.Fprint(w, " ", hexOf(r.Input(frame, slot)))
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}

func writeJSON[T Game | Maker | []string | json.RawMessage](w io.Writer, key string, value T) {
	text, _ := json.Marshal(value) // It came from JSON.
	fmt.Fprintf(w, "# %s: %s\n", key, escapeASCII(text))
}

// hexOf writes an input as one number, whose low byte is its first.
func hexOf(input []byte) string {
	reversed := slices.Clone(input)
	slices.Reverse(reversed)
	return hex.EncodeToString(reversed)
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
