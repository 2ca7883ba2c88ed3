package lossylink

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

const ms = time.Millisecond

type arrival struct {
	sent  int // in ms, which also names the packet
	delay time.Duration
}

// carry sends a packet each millisecond and returns what came, to the millisecond.
func carry(link Link, seed uint64, packets int) (got []arrival) {
	n := New(2, seed)
	n.SetLink(0, 1, link)
	var data [4]byte
	for i := range packets + 1000 {
		now := time.Duration(i) * ms
		if i < packets {
			binary.LittleEndian.PutUint32(data[:], uint32(i))
			n.Send(now, 0, 1, data[:])
		}
		for _, data, ok := n.Receive(now, 1); ok; _, data, ok = n.Receive(now, 1) {
			sent := int(binary.LittleEndian.Uint32(data))
			got = append(got, arrival{sent, now - time.Duration(sent)*ms})
		}
	}
	return got
}

func inOrder(got []arrival) bool {
	return slices.IsSortedFunc(got, func(a, b arrival) int { return a.sent - b.sent })
}

func TestProfilesKeepTheirFigures(t *testing.T) {
	const packets = 50_000
	for _, p := range Profiles() {
		got := carry(p.Link, 1, packets)
		lost, want := packets-len(got), int(p.Link.Loss)/(int(Certain)/packets)
		if lost < want*85/100 || lost > want*115/100 {
			t.Errorf("%s lost %d, want about %d", p.Name, lost, want)
		}
		lo, hi := time.Hour, time.Duration(0)
		for _, a := range got {
			lo, hi = min(lo, a.delay), max(hi, a.delay)
		}
		if want := p.Link.Latency - p.Link.Jitter; lo < want || lo > want+ms || hi != p.Link.Latency+p.Link.Jitter {
			t.Errorf("%s took %v to %v", p.Name, lo, hi)
		}
	}
}

func TestOrder(t *testing.T) {
	link, _ := Named("wifi")
	if inOrder(carry(link, 1, 1000)) {
		t.Error("no packet overtook another")
	}
	link.InOrder = true
	if !inOrder(carry(link, 1, 1000)) {
		t.Error("a packet overtook another on an in-order link")
	}
}

func TestSeedFixesTheRun(t *testing.T) {
	link, _ := Named("wifi")
	if a := carry(link, 7, 1000); !slices.Equal(a, carry(link, 7, 1000)) || slices.Equal(a, carry(link, 8, 1000)) {
		t.Error("runs should be equal exactly when their seeds are")
	}
}

func TestBurstsAndDuplicates(t *testing.T) {
	got := carry(Link{Burst: Percent, BurstLength: 10}, 1, 100_000)
	gaps := 0
	for i := 1; i < len(got); i++ {
		if got[i].sent != got[i-1].sent+1 {
			gaps++
		}
	}
	if mean := float64(100_000-len(got)) / float64(gaps); mean < 9 || mean > 11 {
		t.Errorf("the mean burst is %.1f packets, want 10", mean)
	}
	if n := len(carry(Link{Duplicate: Certain}, 1, 100)); n != 200 {
		t.Errorf("%d packets arrived, want 200", n)
	}
}

func TestOutages(t *testing.T) {
	got := carry(Link{Outages: []Outage{{Start: 10 * ms, End: 90 * ms}}}, 1, 100)
	if len(got) != 20 || got[9].sent != 9 || got[10].sent != 90 {
		t.Errorf("arrived: %v", got)
	}
	got = carry(Link{Outages: []Outage{{Start: 10 * ms, End: 90 * ms, Hold: true}}}, 1, 100)
	if len(got) != 100 || got[10] != (arrival{10, 80 * ms}) {
		t.Errorf("arrived after a hold: %v", got)
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	n := New(2, 1)
	n.ConnectAll(Link{Latency: 50 * ms})
	now, data := time.Duration(0), make([]byte, 20)
	if allocs := alloctest.Count(func() {
		for range 1000 {
			now += ms
			n.Send(now, 0, 1, data)
			n.Receive(now, 1)
		}
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
