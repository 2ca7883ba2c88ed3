package golden

import (
	"bytes"
	"os"
	"testing"

	"github.com/backstep-game/backstep/internal/online/partyfuzz"
)

// A case that is written again byte for byte has lost no key.
func TestEveryPartyCaseOpensWholeAndFailsOnlyByItsPlant(t *testing.T) {
	for _, path := range glob(t, "testdata/*/party/*.json") {
		data, err := os.ReadFile(path)
		check(t, err)
		c, err := partyfuzz.Decode(bytes.NewReader(data))
		check(t, err)
		if !bytes.Equal(c.Encode(), data) {
			t.Errorf("%s opens as\n%s", path, c.Encode())
		}
		switch failure := partyfuzz.Play(c).Failure; {
		case failure == nil && c.Plant != "":
			t.Errorf("%s: the plant is not caught", path)
		case failure != nil && (c.Plant == "" || failure.Check != c.Found.Check):
			t.Errorf("%s: %s", path, partyfuzz.Explain(c, failure))
		}
	}
}
