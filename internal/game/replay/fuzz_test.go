package replay

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/backstep-game/backstep/internal/recording"
)

// exercise does with a file all that the commands do. Whatever is accepted must
// play without a panic, and be the same recording as its own log.
func exercise(t *testing.T, file []byte) {
	r, err := Read(bytes.NewReader(file))
	if err != nil {
		return
	}
	c := r.Cursor()
	c.Seek(r.Last())
	if r.Verify() == nil && !c.Matches() {
		t.Fatal("it verifies, but a seek to its end does not match")
	}
	again := read(t, logOf(t, file))
	if d, err := diff(r, again); d != nil || err != nil || again.Last() != r.Last() || again.Complete != r.Complete {
		t.Fatalf("its log is another recording: %+v, %v", d, err)
	}
}

func seeds(f *testing.F) []*take {
	rules := tinyRules(f)
	return []*take{
		script{rules: rules, frames: 5}.play(f),
		script{rules: rules, frames: 9, start: 3, players: 4, keep: []int{6}, plant: nudge(6), cut: true}.play(f),
	}
}

func FuzzReplay(f *testing.F) {
	for _, tk := range seeds(f) {
		f.Add(tk.file)
	}
	f.Fuzz(exercise)
}

func FuzzLog(f *testing.F) {
	for _, tk := range seeds(f) {
		f.Add(logOf(f, tk.file))
	}
	f.Fuzz(exercise)
}

// FuzzSealedReplay gets past the CRCs and the compression, which stop nearly all
// of FuzzReplay's changes.
func FuzzSealedReplay(f *testing.F) {
	for _, tk := range seeds(f) {
		r := read(f, tk.file)
		summary, _ := json.Marshal(r.Recording.Header)
		rules, _ := json.Marshal(r.Rules)
		state, _ := r.origin.AppendBinary(nil)
		f.Add(string(summary), rules, state, []byte("some inputs, and more inputs"))
	}
	f.Fuzz(func(t *testing.T, summary string, rules, state, inputs []byte) {
		exercise(t, forge(2, summary, recording.Deflate(rules), func(f *forgery) {
			var sum struct {
				Snapshot bool
				Setup    struct{ Players []struct{} }
			}
			if json.Unmarshal([]byte(summary), &sum) == nil && sum.Snapshot {
				f.sized('S', state)
			}
			for n := 2 * max(len(sum.Setup.Players), 1); len(inputs) >= n; inputs = inputs[n:] {
				f.add(append([]byte{'F', 8: 0}, inputs[:n]...))
			}
			f.sized('T', inputs)
			f.sized('X', state)
		}))
	})
}
