package cross

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/internal/gamefuzz"
)

// These are the plants that stand for what differs between machines. To make one
// again: backstep fuzz --seed 1 --plant NAME --out internal/gamefuzz/testdata/cases
func TestSavedFuzzCasesFailAsTheyDid(t *testing.T) {
	files, _ := filepath.Glob("../gamefuzz/testdata/cases/*.json")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		saved, err := fuzzer.Decode[gamefuzz.Setup](file)
		if _ = file.Close(); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if failure, _, err := gamefuzz.Play(saved); err != nil || failure == nil || failure.Verdict() != saved.Found {
			t.Errorf("%s: got %+v, %v; want %+v", name, failure, err, saved.Found)
		}
	}
}
