package netbench

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

var brief = Workload{Seeds: 4, Length: 40 * time.Second}

func pathNamed(name string) Path {
	paths := Duel.Paths()
	return paths[slices.IndexFunc(paths, func(p Path) bool { return p.Name == name })]
}

func TestADuelRunsAtFullSpeedOnEveryLinkInSixKilobytes(t *testing.T) {
	for _, row := range (Workload{Seeds: 4 * brief.Seeds, Length: brief.Length}).Rows(Duel, Duel.Paths()) {
		stalled, lost := 0.0, 0.1
		if row.Profile == "32k" { // It has too little room for the usual rate, which is tried now and then.
			stalled, lost = 0.2, 1
		}
		if row.StalledPct > stalled || row.TimeLostPct > lost || row.WirePerS > 6000 || row.PacketsPerS < 10 {
			t.Errorf("%+v", row)
		}
		if row.Profile != "64k" && (row.SlowPct > 0) != (row.Profile == "32k") {
			t.Errorf("%s was called too slow for %.1f%% of the time", row.Profile, row.SlowPct)
		}
	}
}

func TestAnalogSticksNeedNoCopies(t *testing.T) {
	if row := brief.Row(Analog, continent()); row.BytesPerS > 3000 || row.PacketsPerS > 61 || row.PacketsPerS < 50 || row.StalledPct > 0 {
		t.Errorf("%+v", row)
	}
}

// What is saved depends on the hands, so these are a recording's and do not change with the CPU.
func TestAmendingSavesHalfOfTheResimulation(t *testing.T) {
	duel, err := replay.Open("../../testkit/golden/testdata/v1/duel-rook-vesper.bsr")
	if err != nil {
		t.Fatal(err)
	}
	work, plain := brief, Online()
	work.Hands, plain.Amend = make(Recorded, 1), false
	for frame := duel.First() + 1; frame <= duel.Last(); frame++ {
		for slot, in := range duel.Inputs(frame) {
			work.Hands[0][slot] = append(work.Hands[0][slot], [2]uint16{uint16(in), 1})
		}
	}
	if with, without := work.Tuned(Online(), continent()).ResimPerS, work.Tuned(plain, continent()).ResimPerS; with > without/2 || with == 0 {
		t.Errorf("%.1f frames a second with it, and %.1f without", with, without)
	}
}

func TestAWideWindowSavesFreezesAndEasingSavesJumps(t *testing.T) {
	path := OutageTrace()
	narrow, wide, eased := brief.Tuned(Tuning{Window: 8}, path), brief.Tuned(Tuning{Window: 32}, path), brief.Tuned(Online(), path)
	if eased.FreezesPerMin > narrow.FreezesPerMin/3 || eased.TimeLostPct >= narrow.TimeLostPct || *eased.JumpsPerMin >= *wide.JumpsPerMin {
		t.Errorf("narrow %+v\nwide %+v, %.2f jumps\neased %+v, %.2f jumps", narrow, wide, *wide.JumpsPerMin, eased, *eased.JumpsPerMin)
	}
}

func TestAPeerThatFrozeIsSoonLevelAgain(t *testing.T) {
	d := duelPlay(Online(), nil).newDuel(continent(), 0, 1)
	d.runUntil(warmUp)
	d.peers[1].next += 2 * time.Second
	d.runUntil(warmUp + 2*time.Second + tick)
	apart := d.gap()
	if d.runUntil(warmUp + 7*time.Second); apart < 25 || max(d.gap(), -d.gap()) > 2 {
		t.Errorf("they were %.1f frames apart, and 5 s later %.1f", apart, d.gap())
	}
}

func TestALinkIsCalledSlowOnlyWhileItIs(t *testing.T) {
	for name, worse := range map[string]lossylink.Link{"narrow": pathNamed("32k").Links[0], "longer": {Latency: 200 * ms}} {
		d := duelPlay(Online(), nil).newDuel(pathNamed("city"), 0, 1)
		d.runUntil(warmUp)
		d.net.ConnectAll(worse)
		var mean time.Duration // A queue comes and goes as the rate is tried.
		for second := range time.Duration(10) {
			d.runUntil(warmUp + (16+second)*time.Second)
			mean += d.peers[0].PeerStats(1).RTT / 10
		}
		if slow := d.peers[0].PeerStats(1); slow.Slow != (name == "narrow") || mean > 450*ms {
			t.Errorf("%s: %+v, and a mean round trip of %v", name, slow, mean)
		}
		d.net.ConnectAll(pathNamed("city").Links[0])
		if d.runUntil(warmUp + 70*time.Second); d.peers[0].PeerStats(1).Slow || d.peers[0].Stats().StalledTicks*500 > d.peers[0].Stats().Ticks {
			t.Errorf("%s, once it was over: %+v, %+v", name, d.peers[0].PeerStats(1), d.peers[0].Stats())
		}
	}
}

func FuzzReadHands(f *testing.F) {
	for _, text := range []string{"\uFEFF[[[[8,3],[0,0]],[[65535,2]]]]", "[[[],[]]]", "[]", "{}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hands, err := ReadHands(strings.NewReader(text))
		if err != nil {
			return
		}
		hand := hands.newHand(len(text), len(text)%2)
		for range 100 {
			if in := hand(nil); in != in.Clean() {
				t.Fatalf("got %x", in)
			}
		}
	})
}
