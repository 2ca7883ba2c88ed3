package golden

import (
	"bytes"
	"os"
	"reflect"
	"testing"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/gamefuzz"
)

func openCase(t *testing.T, path string) *gamefuzz.Case {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	c, err := fuzzer.Decode[gamefuzz.Setup](bytes.NewReader(data))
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
		if failure, _, err := gamefuzz.Play(c); err != nil || (failure != nil) != (c.Setup.Plant != "") {
			t.Errorf("%s: got %+v, %v", path, failure, err)
		}
	}
}

// These plants stand for what differs between machines, so each processor must
// reach the very same verdict. They are not golden, since that verdict depends on
// today's netcode. To make one again:
//
//	backstep fuzz --seed 1 --plant NAME --out internal/gamefuzz/testdata/cases
func TestTodaysCasesFailOnTheSameFrameEverywhere(t *testing.T) {
	for _, path := range glob(t, "../../gamefuzz/testdata/cases/*.json") {
		c := openCase(t, path)
		if failure, _, err := gamefuzz.Play(c); err != nil || failure == nil || failure.Verdict() != c.Found {
			t.Errorf("%s: got %+v, %v; want %+v", path, failure, err, c.Found)
		}
	}
}

func TestV1CasesOpenWhole(t *testing.T) {
	for name, c := range map[string]struct {
		want     gamefuzz.Case
		checksum uint64 // of the last frame, which stands for the rules, the start and the inputs
	}{
		"duel": {gamefuzz.Case{
			Seed: 21, Run: 3, Found: fuzzer.Verdict{Check: "symmetry", Frame: 17}, Frames: 240, Depth: 4, LinkSeed: 3782904669,
			Peers: []fuzzer.Peer{{Delay: 1, Window: 8}, {Delay: 2, Window: 12, Sparse: true}},
			Faults: []fuzzer.Fault{
				{Kind: fuzzer.Latency, To: 1, Both: true, Amount: 45},
				{Kind: fuzzer.Outage, Peer: 1, At: 900, For: 150},
			},
			Setup: gamefuzz.Setup{
				Plant:    "side-bias",
				Openings: []gamefuzz.Opening{{X: -40, Health: 481, Meter: 3000}, {X: 40, Health: 300, Meter: 1000}},
			},
		}, 0xe0f2924c0d0ff64c},
		"arena": {gamefuzz.Case{
			Seed: 22, Run: 14, Found: fuzzer.Verdict{Check: "peers", Frame: 120}, Frames: 300, Depth: 7, LinkSeed: 5,
			Peers: []fuzzer.Peer{{Window: 8}, {Delay: 3, Window: 16}, {Delay: 1, Window: 8, Sparse: true}, {Delay: 2, Window: 32}},
			Faults: []fuzzer.Fault{
				{Kind: fuzzer.Latency, To: 1, Both: true, Amount: 40},
				{Kind: fuzzer.Jitter, Peer: 1, To: 2, Amount: 15},
				{Kind: fuzzer.Loss, Peer: 2, To: 3, Amount: 10},
				{Kind: fuzzer.Burst, Peer: 3, At: 400, For: 300, Amount: 4},
				{Kind: fuzzer.Duplicate, To: 2, Amount: 20},
				{Kind: fuzzer.InOrder, Peer: 1, To: 3},
				{Kind: fuzzer.Backlog, Peer: 2, At: 1500, For: 200},
				{Kind: fuzzer.Cut, Peer: 1, To: 2, Both: true, At: 2500},
				{Kind: fuzzer.Drift, Peer: 3, Amount: -20},
				{Kind: fuzzer.Hitch, At: 2000, For: 120},
				{Kind: fuzzer.Late, Peer: 2, For: 100},
				{Kind: fuzzer.Delay, Peer: 1, At: 3000, Amount: 5},
				{Kind: fuzzer.Watch, Amount: 80},
			},
			Setup: gamefuzz.Setup{Openings: []gamefuzz.Opening{{Weapon: sim.Scatter, Shield: true}, {Weapon: sim.Grenades, Health: 200}}},
		}, 0xa49f6cf768deef36},
		"refereed": {gamefuzz.Case{
			Seed: 23, Run: 159, Found: fuzzer.Verdict{Check: "peers", Frame: 120}, Frames: 300, Depth: 2, LinkSeed: 77, Refereed: true,
			Peers: []fuzzer.Peer{{Window: 16, RunAhead: 2}, {Delay: 1, Window: 16}, {Delay: 2, Window: 24}},
			Faults: []fuzzer.Fault{
				{Kind: fuzzer.Latency, To: fuzzer.Referee, Both: true, Amount: 30},
				{Kind: fuzzer.Corrupt, Peer: 1, At: 800},
				{Kind: fuzzer.Crash, At: 2000, For: 400},
				{Kind: fuzzer.Leave, Peer: 2, At: 3800, For: 300},
				{Kind: fuzzer.Watch, Peer: fuzzer.Referee, Amount: 100},
			},
		}, 0x86504a7b5f562af8},
	} {
		got := openCase(t, "testdata/v1/cases/"+name+".json")
		var file bytes.Buffer
		check(t, gamefuzz.Record(&file, got))
		r, err := replay.Read(&file)
		check(t, err)
		if r.Checksum(c.want.Frames) != c.checksum {
			t.Errorf("%s ends at frame %d with the checksum %#x", name, r.Last(), r.Checksum(r.Last()))
		}
		got.Setup.Rules, got.Setup.Match, got.Setup.State = nil, sim.Setup{}, nil
		for slot := range got.Peers {
			got.Peers[slot].Inputs = nil
		}
		if !reflect.DeepEqual(*got, c.want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, *got, c.want)
		}
	}
}
