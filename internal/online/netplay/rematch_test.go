//go:build !js

package netplay

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
)

func TestRematchesGrowNothing(t *testing.T) {
	play(t, lineOf(t, "wifi"), func(s *scene) { s.soak(time.Minute, 150, 2) })
}

// footprint is what the process holds.
type footprint struct{ heap, goroutines, files int }

// heapSlack allows for two players' logs, which fill up to their limit, and for packets in flight.
const heapSlack = 256 << 10

func measure() footprint {
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	files, _ := os.ReadDir("/dev/fd") // Windows has none to count
	return footprint{int(stats.HeapAlloc), runtime.NumGoroutine(), len(files)}
}

func (f footprint) String() string {
	return fmt.Sprintf("heap %d KiB, %d goroutines, %d open files", f.heap>>10, f.goroutines, f.files)
}

// soak has two bots rematch on one connection for a time, or more take turns in a group,
// to a KO or to a number of frames. It fails if the process comes to hold more than in the
// second round, a round being a match for each pair.
func (s *scene) soak(length time.Duration, frames, people int) {
	// Short matches, because it is each new one that is likely to leak.
	rules := edited(func(r *sim.Rules) { r.Characters[0].Health, r.Characters[1].Health = 200, 200 })
	options := func(i int) Options {
		o := robot(s.T, uint64(i)<<32, frames)
		o.Rules, o.Fighter, o.Name, o.SeatDir = rules, uint8(i%2), fmt.Sprint("Bot ", i), s.TempDir()
		return o
	}
	if people == 2 {
		s.duel(options(0), options(1))
	} else {
		host := s.hostGroup(options(0), evening.Rules{Rotation: evening.RoundRobin, WaitFor: people})
		for i := 1; i < people; i++ {
			s.join(options(i), host.Invite())
		}
	}
	round := people * (people - 1) / 2
	var (
		began, drawnAt, saidAt = time.Now(), time.Now(), time.Now()
		loops                  = make([]frameloop.Accumulator, people)
		baseline, held         footprint
	)
	// draw is one frame of a 60 Hz display at each player's machine.
	draw := func() {
		time.Sleep(time.Until(drawnAt.Add(match.Frame)))
		now := time.Now()
		for i, p := range s.players {
			if p.Poll(now); p.Phase() == party.Ended {
				s.Fatalf("slot %d ended after %v: %v", i, now.Sub(began), p.Err())
			}
			p.Notices()
			if m := p.Match(); m != nil {
				for range loops[i].Advance(now.Sub(drawnAt), m.Pace()) {
					m.Tick(now, nil)
				}
			}
		}
		drawnAt = now
	}
	for matches, last := 1, false; !last; matches++ {
		for limit := time.Now().Add(10 * time.Minute); slices.ContainsFunc(s.players, func(p *player) bool { return len(p.results) == 0 }); draw() {
			if time.Now().After(limit) {
				s.Fatalf("match %d does not end", matches)
			}
		}
		result := wantAgreed(s.T, s.players...)
		for _, p := range s.players {
			wantRecorded(s.T, p.results[0])
			p.results = nil
		}

		// Timers, closing files and links between guests come and go, so take the least of a round's looks.
		if (matches-1)%round == 0 {
			held = measure()
		}
		for range 3 {
			for range 10 {
				draw()
			}
			again := measure()
			held = footprint{min(held.heap, again.heap), min(held.goroutines, again.goroutines), min(held.files, again.files)}
		}
		if matches%round != 0 {
			continue
		}
		last = matches > 2*round && time.Since(began) >= length
		if matches == 2*round || last || time.Since(saidAt) >= time.Minute {
			saidAt = time.Now()
			s.Logf("%6v: %d matches; %v; the last had %d frames, %d rollbacks and %d stalled ticks",
				time.Since(began).Round(time.Second), matches, held, result.Frames, result.Rollbacks, result.StalledTicks)
		}
		if matches <= 2*round {
			baseline = held
		} else if held.heap > baseline.heap+heapSlack*people/2 || held.goroutines > baseline.goroutines || held.files > baseline.files {
			s.Fatalf("it grew from %v to %v by match %d", baseline, held, matches)
		}
	}
}
