//go:build !js

package netplay

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/play/match"
)

// ownAllocations counts, by function, what has been allocated under a party's
// Poll or a match's Tick. That of netp2p and pion is not counted: it is where
// the packets are copied, and it goes on in other goroutines all the while.
func ownAllocations() map[string]int64 {
	runtime.GC()
	runtime.GC()
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, n+1000)
	n, _ = runtime.MemProfile(records, true)
	counts := map[string]int64{}
	for _, record := range records[:n] {
		frames, site := runtime.CallersFrames(record.Stack()), ""
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			if strings.Contains(frame.Function, "/netp2p.") {
				break
			}
			if site == "" && strings.Contains(frame.Function, "backstep/") {
				site = frame.Function
			}
			if strings.HasSuffix(frame.Function, "(*Party).Poll") || strings.Contains(frame.Function, "match.(*Match).") {
				counts[site] += record.AllocObjects
				break
			}
		}
	}
	return counts
}

func TestAnOnlineTickDoesNotAllocate(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	play(t, continent, func(s *scene) {
		a, b := robot(t, 1, 0), robot(t, 2, 0)
		a.Delay, b.Delay = new(0), new(0)
		host, _ := s.duel(a, b)
		s.reachFrame(200, host)
		runtime.MemProfileRate = 1
		before := ownAllocations()
		m := host.Match()
		for range 3 * time.Second / match.Frame { // past a keyframe
			s.tick()
			m.Stats()
		}
		after := ownAllocations()
		for site, count := range after {
			if count != before[site] {
				t.Errorf("%s allocated %d times", site, count-before[site])
			}
		}
		if m.Stats().Rollbacks == 0 || m.Over() {
			t.Errorf("that was not a match under way: %+v", m.Stats())
		}

		m.Close() // this does allocate, which shows that the count can see it
		const site = "github.com/backstep-game/backstep/internal/recording.Sum.String"
		if ownAllocations()[site] == after[site] {
			t.Error("the count is blind")
		}
	})
}
