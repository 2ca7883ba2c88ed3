// Package cross holds the one test that `make cross` runs on every processor.
// Each of them compiles what it imports, so it imports only replay and sim.
package cross

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/backstep-game/backstep/internal/replay"
	"github.com/backstep-game/backstep/internal/sim"
)

const folder = "../replay/testdata/golden"

func TestGoldenMatchesPlayTheSame(t *testing.T) {
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var (
		frames int
		digest uint64
		hits   = map[string]int{}
	)
	for _, file := range files {
		r, err := replay.Open(filepath.Join(folder, file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		if d := r.Verify(); d != nil {
			t.Fatalf("%s parts at frame %d; at frame %d: %v", file.Name(), d.Frame, d.FieldsFrame, d.Fields)
		}

		// What is written here must read the same as what was written elsewhere.
		var again bytes.Buffer
		w, err := replay.NewWriter(&again, r.Header)
		if err != nil {
			t.Fatal(err)
		}
		c := r.Cursor()
		for err == nil && c.Step() {
			err = w.Append(c.Inputs(), c.State().Checksum(), c.State())
			for _, event := range c.Events() {
				if event.Kind == sim.EventHit {
					hits[r.Rules.Characters[r.Setup.Players[event.Slot].Character].ID]++
				}
			}
		}
		copied, err := replay.Read(&again)
		if err != nil {
			t.Fatal(err)
		}
		if d, err := replay.Diff(r, copied); d != nil || err != nil || copied.Last() != r.Last() || copied.Verify() != nil {
			t.Errorf("%s, recorded again: %+v, %v", file.Name(), d, err)
		}
		if !r.Complete || c.State().Phase != sim.Over {
			t.Errorf("%s is not a whole match", file.Name())
		}
		frames += r.Last() - r.First()
		digest ^= c.State().Checksum()
	}
	for _, id := range []string{"rook", "vesper", "brick", "halo"} {
		if hits[id] < 10 {
			t.Errorf("%s lands only %d hits in the golden matches", id, hits[id])
		}
	}
	t.Logf("%s: %d matches, %d frames, checksums %016x", runtime.GOARCH, len(files), frames, digest)
}
