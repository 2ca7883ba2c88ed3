package golden

import (
	"bytes"
	"os"
	"reflect"
	"testing"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/matchfuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func openCase(t *testing.T, path string) *matchfuzz.Case {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	c, err := fuzz.ReadCase[matchfuzz.Setup](bytes.NewReader(data))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return c
}

// Better netcode may move the frame at which a bug shows, but not hide a planted
// one or find one where there is none.
func TestEveryCaseFailsOnlyByItsPlant(t *testing.T) {
	for _, path := range glob(t, "testdata/*/cases/*.json") {
		c := openCase(t, path)
		if result, err := matchfuzz.Play(c); err != nil || (result.Failure != nil) != (c.Setup().Plant != "") {
			t.Errorf("%s: got %+v, %v", path, result.Failure, err)
		}
	}
}

// These plants stand for what differs between machines, so each processor must
// reach the very same verdict. They are not golden, since that verdict depends on
// today's netcode. To make one again:
//
//	backstep fuzz --seed 1 --plant NAME --out internal/game/matchfuzz/testdata/cases
func TestTodaysCasesFailOnTheSameFrameEverywhere(t *testing.T) {
	for _, path := range glob(t, "../../game/matchfuzz/testdata/cases/*.json") {
		c := openCase(t, path)
		_, failed, frame := c.Found()
		result, err := matchfuzz.Play(c)
		if failure := result.Failure; err != nil || failure == nil || failure.Check != failed || failure.Frame != frame {
			t.Errorf("%s: got %+v, %v; want %s at frame %d", path, failure, err, failed, frame)
		}
	}
}

// Package casefile checks the sessions and faults of these cases.
func TestV1CasesOpenWhole(t *testing.T) {
	for name, c := range map[string]struct {
		want     matchfuzz.Setup
		frames   int
		checksum uint64 // of the last frame, which stands for the rules, the start and the inputs
	}{
		"duel": {matchfuzz.Setup{
			Plant:    "side-bias",
			Openings: []matchfuzz.Opening{{X: -40, Health: 481, Meter: 3000}, {X: 40, Health: 300, Meter: 1000}},
		}, 240, 0xe0f2924c0d0ff64c},
		"arena": {matchfuzz.Setup{
			Openings: []matchfuzz.Opening{{Weapon: sim.Scatter, Shield: true}, {Weapon: sim.Grenades, Health: 200}},
		}, 300, 0xa49f6cf768deef36},
		"refereed": {matchfuzz.Setup{}, 300, 0x86504a7b5f562af8},
	} {
		saved := openCase(t, "testdata/v1/cases/"+name+".json")
		var file bytes.Buffer
		check(t, matchfuzz.Record(&file, saved))
		r, err := replay.Read(&file)
		check(t, err)
		if r.Checksum(c.frames) != c.checksum {
			t.Errorf("%s ends at frame %d with the checksum %#x", name, r.Last(), r.Checksum(r.Last()))
		}
		got := saved.Setup()
		got.Rules, got.Match, got.State = nil, sim.Setup{}, nil
		if !reflect.DeepEqual(*got, c.want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, *got, c.want)
		}
	}
}
