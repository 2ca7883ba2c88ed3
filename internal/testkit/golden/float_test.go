package golden

import (
	"math"
	"os"
	"runtime"
	"testing"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/rollback"
)

// glide multiplies and adds, which arm64 and s390x do with one rounding and amd64 with two.
type glide struct{}

func (glide) Step(speed *float64, inputs []uint8, _ int, _ rollback.Pass) {
	*speed = *speed*0.997 + float64(inputs[0])
}
func (glide) Copy(dst, src *float64)         { *dst = *src }
func (glide) Checksum(speed *float64) uint64 { return math.Float64bits(*speed) }

// The case passed on amd64, where it was saved in a corpus.
func TestACaseFromAmd64FailsWhereFloatsAreFused(t *testing.T) {
	saved, err := os.ReadFile("testdata/v2/other-game/float-case.json")
	check(t, err)
	failure, err := fuzz.Repro(fuzz.Target[float64, uint8]{
		NewGame:  func() rollback.Game[float64, uint8] { return glide{} },
		NewState: func(int, uint64) *float64 { return new(1.0) },
	}, saved)
	check(t, err)
	if fused := runtime.GOARCH == "arm64" || runtime.GOARCH == "s390x"; fused != (failure != nil) || fused && failure.Check != "processor" {
		t.Errorf("on %s: %v", runtime.GOARCH, failure)
	}
}
