package casefile

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"
)

// The golden package checks the set-ups and inputs of these cases, by playing them.
func TestTheFirstReleasesCasesOpenWhole(t *testing.T) {
	for name, want := range map[string]Case[json.RawMessage]{
		"duel": {
			Seed: 21, Run: 3, Found: Verdict{Check: "symmetry", Frame: 17}, Frames: 240, Depth: 4, LinkSeed: 3782904669,
			Peers: []Peer{{Delay: 1, Window: 8}, {Delay: 2, Window: 12, Sparse: true}},
			Faults: []Fault{
				{Kind: Latency, To: 1, Both: true, Amount: 45},
				{Kind: Outage, Peer: 1, At: 900, For: 150},
			},
		},
		"arena": {
			Seed: 22, Run: 14, Found: Verdict{Check: "peers", Frame: 120}, Frames: 300, Depth: 7, LinkSeed: 5,
			Peers: []Peer{{Window: 8}, {Delay: 3, Window: 16}, {Delay: 1, Window: 8, Sparse: true}, {Delay: 2, Window: 32}},
			Faults: []Fault{
				{Kind: Latency, To: 1, Both: true, Amount: 40},
				{Kind: Jitter, Peer: 1, To: 2, Amount: 15},
				{Kind: Loss, Peer: 2, To: 3, Amount: 10},
				{Kind: Burst, Peer: 3, At: 400, For: 300, Amount: 4},
				{Kind: Duplicate, To: 2, Amount: 20},
				{Kind: InOrder, Peer: 1, To: 3},
				{Kind: Backlog, Peer: 2, At: 1500, For: 200},
				{Kind: Cut, Peer: 1, To: 2, Both: true, At: 2500},
				{Kind: Drift, Peer: 3, Amount: -20},
				{Kind: Hitch, At: 2000, For: 120},
				{Kind: Late, Peer: 2, For: 100},
				{Kind: Delay, Peer: 1, At: 3000, Amount: 5},
				{Kind: Watch, Amount: 80},
			},
		},
		"refereed": {
			Seed: 23, Run: 159, Found: Verdict{Check: "peers", Frame: 120}, Frames: 300, Depth: 2, LinkSeed: 77, Refereed: true,
			Peers: []Peer{{Window: 16, RunAhead: 2}, {Delay: 1, Window: 16}, {Delay: 2, Window: 24}},
			Faults: []Fault{
				{Kind: Latency, To: Referee, Both: true, Amount: 30},
				{Kind: Corrupt, Peer: 1, At: 800},
				{Kind: Crash, At: 2000, For: 400},
				{Kind: Leave, Peer: 2, At: 3800, For: 300},
				{Kind: Watch, Peer: Referee, Amount: 100},
			},
		},
	} {
		data, err := os.ReadFile("../../../internal/testkit/golden/testdata/v1/cases/" + name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		got, err := Decode[json.RawMessage](bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		got.Setup = nil
		for slot := range got.Peers {
			got.Peers[slot].Inputs = nil
		}
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, *got, want)
		}
	}
}
