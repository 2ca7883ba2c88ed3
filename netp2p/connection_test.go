//go:build !js

package netp2p_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

// arrival is when a packet came, and how long it had taken.
type arrival struct {
	at  time.Time
	age time.Duration
}

// play sends 16-byte packets both ways for a while, 60 a second, or 80 with a
// second packet on every third tick. It returns what b got.
func play(t testing.TB, a, b *netp2p.Link, perSecond int, length time.Duration) (got []arrival) {
	t.Helper()
	for tick := range int(length * 60 / time.Second) {
		for _, link := range []*netp2p.Link{a, b} {
			for range (tick+1)*perSecond/60 - tick*perSecond/60 {
				if err := link.Send(binary.BigEndian.AppendUint64(make([]byte, 8, 16), uint64(time.Now().UnixNano()))); err != nil {
					t.Fatal(err)
				}
				// Apart, or SCTP would put the two in one datagram.
				time.Sleep(time.Microsecond)
			}
			time.Sleep(time.Second / 120)
		}
		for p, ok := b.Receive(); ok; p, ok = b.Receive() {
			if len(p.Data) == 16 {
				got = append(got, arrival{p.At, p.At.Sub(time.Unix(0, int64(binary.BigEndian.Uint64(p.Data[8:]))))})
			}
		}
	}
	return got
}

// longestGap returns the longest wait for a packet newer than all before it.
func longestGap(got []arrival) (longest time.Duration) {
	newest := got[0]
	for _, p := range got {
		if p.at.Add(-p.age).After(newest.at.Add(-newest.age)) {
			longest, newest = max(longest, p.at.Sub(newest.at)), p
		}
	}
	return longest
}

func oldest(got []arrival) time.Duration {
	return slices.MaxFunc(got, func(a, b arrival) int { return int(a.age - b.age) }).age
}

func TestAMatchSendsAtMost120DatagramsASecond(t *testing.T) {
	const seconds = 20
	lines := map[string]virtualnet.Line{
		"clean":     clean,
		"continent": continent,
		"wifi":      {Delay: 30 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05},
		"ocean":     {Delay: 90 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.03},
	}
	for name, line := range lines {
		for _, perSecond := range []int{60, 80} {
			t.Run(fmt.Sprint(name, perSecond), func(t *testing.T) {
				scene(t, func(t *testing.T, in *virtualnet.Internet) {
					h, g := duel(t, in, line)
					before := []virtualnet.Traffic{h.Sent(), g.Sent()}
					got := play(t, h.link, g.link, perSecond, seconds*time.Second)
					for i, after := range []virtualnet.Traffic{h.Sent(), g.Sent()} {
						datagrams := (after.Datagrams - before[i].Datagrams) / seconds
						t.Logf("%d datagrams and %d bytes a second, longest gap %v", datagrams, (after.Bytes-before[i].Bytes)/seconds, longestGap(got))
						if datagrams > 120 {
							t.Errorf("%d datagrams a second", datagrams)
						}
					}
					// Nothing waits on the way, so a gap is only ever the line's own:
					// its jitter, and at these rates up to four losses in a row.
					if oldest(got) > line.Delay+line.Jitter || longestGap(got) > 2*line.Jitter+5*time.Second/60 {
						t.Errorf("a packet took %v, and the longest gap was %v", oldest(got), longestGap(got))
					}
					// SCTP may give up on a packet that has been overtaken.
					want := float64(seconds*perSecond) * (1 - line.Loss)
					if line.Jitter == 0 && len(got) < int(want)-5 || len(got) < int(want*0.75) {
						t.Errorf("%d packets arrived of the %.0f that the line carried", len(got), want)
					}
				})
			})
		}
	}
}

func TestARelayedMatchSendsAtMost120DatagramsASecond(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g, _ := duelOnServer(t, in, virtualnet.Symmetric, virtualnet.Symmetric, netp2p.Config{RelayOnly: true})
		g.SetLine(continent)
		before := g.Sent().Datagrams
		got := play(t, g.link, h.link, 80, 10*time.Second)
		datagrams := (g.Sent().Datagrams - before) / 10
		t.Logf("%d datagrams a second", datagrams)
		if datagrams > 120 || len(got) < 760 {
			t.Errorf("%d datagrams a second, and %d of 800 packets", datagrams, len(got))
		}
	})
}

// Loss must cost only the packets that were lost: whatever is sent once the
// line is back arrives in the line's own time, not behind a retransmission.
func TestOutagesDelayNothingAfterThem(t *testing.T) {
	for _, outage := range []time.Duration{50, 200, 1000, 2500, 3000, 5000, 12000} {
		outage *= time.Millisecond
		t.Run(outage.String(), func(t *testing.T) {
			scene(t, func(t *testing.T, in *virtualnet.Internet) {
				h, g := duel(t, in, continent)
				play(t, h.link, g.link, 80, 2*time.Second)
				g.SetDown(true)
				play(t, h.link, g.link, 80, outage)
				g.SetDown(false)
				back := time.Now()
				got := play(t, h.link, g.link, 80, 5*time.Second)
				fresh := slices.IndexFunc(got, func(p arrival) bool { return !p.at.Add(-p.age).Before(back) })
				if fresh < 0 {
					t.Fatal("the link never resumed")
				}
				stale := len(slices.DeleteFunc(slices.Clone(got), func(p arrival) bool { return p.age < 400*time.Millisecond }))
				resumed := got[fresh].at.Sub(back)
				t.Logf("resumed in %v, %d stale, longest gap %v", resumed, stale, longestGap(got))
				if resumed > 150*time.Millisecond || stale > 0 || longestGap(got) > 150*time.Millisecond {
					t.Errorf("resumed in %v with %d stale packets, and then a gap of %v", resumed, stale, longestGap(got))
				}
				talk(t, h.link, g.link)
			})
		})
	}
}

func TestBurstLossNeverStallsPackets(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		bursty := virtualnet.Line{Delay: clean.Delay, Loss: 0.1, Burst: 6}
		h.SetLine(bursty)
		g.SetLine(bursty)
		before := h.Sent().Datagrams
		got := play(t, h.link, g.link, 60, 30*time.Second)
		prompt := slices.DeleteFunc(slices.Clone(got), func(p arrival) bool { return p.age > clean.Delay+time.Millisecond })
		t.Logf("%d of 1800 on time, %d in all, oldest %v, %d datagrams a second", len(prompt), len(got), oldest(got), (h.Sent().Datagrams-before)/30)
		if len(prompt) < 1500 {
			t.Errorf("%d of 1800 packets came without delay, at 10%% loss", len(prompt))
		}
		talk(t, h.link, g.link)
	})
}

func TestALargeMessageDoesNotHoldUpPackets(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		lossy := virtualnet.Line{Delay: clean.Delay, Loss: 0.02}
		h.SetLine(lossy)
		g.SetLine(lossy)
		large := strings.Repeat("0123456789abcdef", netp2p.MaxMessage/16)
		say(t, h.link, large)
		began := time.Now()
		got := play(t, h.link, g.link, 60, 3*time.Second)
		hear(t, g.link, large)
		prompt := slices.DeleteFunc(got, func(p arrival) bool { return p.age > clean.Delay+time.Millisecond })
		t.Logf("1 MiB in %v; %d of 180 packets on time", time.Since(began), len(prompt))
		if len(prompt) < 165 {
			t.Errorf("%d of 180 packets came without delay", len(prompt))
		}
	})
}
