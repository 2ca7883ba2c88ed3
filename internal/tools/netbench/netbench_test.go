package netbench

import (
	"reflect"
	"testing"
	"time"
)

// quick is a tenth of the full workload. The bounds are the figures that it
// reaches, with a little room for a change that only shifts the luck.
var quick = Workload{Seeds: 10, Length: 60 * time.Second}

func TestTraffic(t *testing.T) {
	// Overtaking, then in order.
	bounds := map[string]struct {
		resim [2]float64
		bytes float64
	}{
		"lan":       {[2]float64{0, 0}, 550},
		"city":      {[2]float64{0.01, 0.02}, 860},
		"continent": {[2]float64{6.3, 7.6}, 950},
		"wifi":      {[2]float64{0.55, 4.4}, 920},
		"ocean":     {[2]float64{20.4, 23.5}, 1070},
	}
	rows := quick.Rows(Buttons, Buttons.Paths())
	if len(rows) != 2*len(bounds) {
		t.Fatalf("%d rows", len(rows))
	}
	for i, row := range rows {
		bound := bounds[row.Profile]
		if row.InOrder != (i%2 == 1) || row.StalledPct > 0 || row.ResimPerS > bound.resim[i%2] ||
			row.BytesPerS > bound.bytes || row.PacketsPerS > 73 {
			t.Errorf("%+v is past %+v", row, bound)
		}
		gekkoNet, goPort := Rivals(row.Profile)
		best := [2]float64{min(gekkoNet.ResimPerS, goPort.ResimPerS), min(gekkoNet.ResimInOrder, goPort.ResimInOrder)}
		// The rivals' figures are rounded to a tenth.
		if row.ResimPerS >= best[i%2]+0.05 || row.BytesPerS > gekkoNet.BytesPerS/3 {
			t.Errorf("%+v does not lead %+v and %+v", row, gekkoNet, goPort)
		}
		// A measure that had stopped counting would be within any bound.
		if row.ResimPerS < bound.resim[i%2]/2-0.01 || row.BytesPerS < bound.bytes/2 || row.PacketsPerS < 36 {
			t.Errorf("%+v is too good to be true", row)
		}
	}
}

func TestConvergence(t *testing.T) {
	if c := quick.Convergence(); c.Median < time.Second || c.Worst > 2100*time.Millisecond || c.MaxSkewPct > 2 || c.LateStalls > 0 {
		t.Errorf("%+v", c)
	}
}

func TestSlowClock(t *testing.T) {
	if s := quick.SlowClock(); s.MeanGap <= 0 || s.MeanGap > 0.04 || s.MeanDistance > 0.06 || s.DepthDifference > 0.03 || s.Freezes > 0 {
		t.Errorf("%+v", s)
	}
}

func TestRecovery(t *testing.T) {
	// No less than two trips, and one trip, over the link.
	if r := quick.Recovery(); r.OneWay < 70*ms || r.OneWay > 114*ms || r.BothWays < 35*ms || r.BothWays > 62*ms {
		t.Errorf("%+v", r)
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	if c := quick.Cost(); c.Allocations != 0 {
		t.Errorf("%+v", c)
	}
}

func TestRunsRepeatExactly(t *testing.T) {
	w := Workload{Seeds: 1, Length: time.Second}
	if a, b := w.Rows(Duel, Duel.Paths()), w.Rows(Duel, Duel.Paths()); !reflect.DeepEqual(a, b) {
		t.Errorf("%+v\n%+v", a, b)
	}
}

// BenchmarkTick is one peer's frame on the continent link. It includes the
// game's copies and checksum, and the simulated network.
func BenchmarkTick(b *testing.B) {
	d := buttons().newDuel(continent(), 0, 1)
	d.runUntil(warmUp)
	b.ReportAllocs()
	for b.Loop() {
		d.step()
	}
}
