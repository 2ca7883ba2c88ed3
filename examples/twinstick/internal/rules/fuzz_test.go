package rules_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/rollback"
)

// target is the game as package fuzz sees it. Its players are clumsy: they steer at random,
// and take aim one time in three.
func target(game rollback.Game[rules.World, rules.Input]) fuzz.Target[rules.World, rules.Input] {
	return fuzz.Target[rules.World, rules.Input]{
		NewGame: func() rollback.Game[rules.World, rules.Input] { return game },
		NewState: func(_ int, seed uint64) *rules.World {
			w := new(rules.World)
			w.Begin(uint32(seed))
			return w
		},
		MinPlayers: 1, MaxPlayers: 3, MaxFrames: 600 * rules.Second,
		DropIn: true, DroppedInput: rules.Input{Buttons: rules.Absent},
		Over: rules.Game{}.Over, Invariant: (*rules.World).Validate,
		NextInput: flail, Novelty: progress,
	}
}

func flail(random *rand.Rand, w *rules.World, seat int, last rules.Input) rules.Input {
	if random.IntN(10) > 0 {
		return last
	}
	stick := func() rules.Stick {
		return rules.Stick{X: int8(random.IntN(255) - 127), Y: int8(random.IntN(255) - 127)}
	}
	input := rules.Input{Move: stick(), Aim: stick(), Buttons: rules.Buttons(random.Uint32()&random.Uint32()) & (rules.Dash | rules.Bomb)}
	if random.IntN(3) == 0 {
		input.Aim = rules.Bot(w, seat).Aim
	}
	return input
}

// progress makes a later wave new, and within a wave a crew that is better off.
func progress(w *rules.World, reach func(string, int)) {
	var hull, foes int
	for _, ship := range w.Ships {
		hull += int(ship.Hull)
	}
	for _, c := range w.Creatures.All() {
		foes += int(c.Health)
	}
	for species, count := range w.Coming {
		foes += int(count) * int(rules.Species(species).Health())
	}
	if w.Lull == 0 {
		reach("prospects", 1000*int(w.Wave)+3*hull-foes/10)
	}
}

func TestTheFuzzerFindsNothing(t *testing.T) {
	result, err := fuzz.Run(t.Context(), target(rules.Game{}), fuzz.Options{Seed: 1, Runs: 6})
	if err != nil || result.Failure != nil || result.Frames < 1000 {
		t.Fatalf("%d frames: %v, %v", result.Frames, result.Failure, err)
	}
}

// mapAtWave has a bug from one wave on: two creatures draw numbers in a map's order.
type mapAtWave struct {
	rules.Game
	wave uint8
}

func (g mapAtWave) Step(w *rules.World, inputs []rules.Input, _ int, _ rollback.Pass) {
	if w.Step(inputs); w.Wave >= g.wave && w.Creatures.Count >= 2 {
		for i := range map[int]bool{0: true, 1: true} {
			w.Creatures.Items[i].Quirk = w.Random.Uint32()
		}
	}
}

func TestASearchFromASnapshotFindsABugOfItsWave(t *testing.T) {
	d, planted := newDive(2, 1), target(mapAtWave{wave: 10})
	d.playUntil(10)
	d.hold(4 * rules.Second)
	planted.Snapshots = []fuzz.Snapshot[rules.World]{{State: d.World, Players: 2, Frame: int(d.Frame)}}
	result, err := fuzz.Run(t.Context(), planted, fuzz.Options{Seed: 1, Runs: 10, ShrinkTime: time.Second})
	if f := result.Failure; err != nil || f == nil || !strings.HasSuffix(f.Fields[0].Name, ".Quirk") {
		t.Errorf("got %v, %v", f, err)
	}
}

// BenchmarkGuidance searches for the bug of wave 10, and then gives a blind search ten
// times as many frames. The frames are exact, and the same on every machine.
func BenchmarkGuidance(b *testing.B) {
	var guided, blind, foundBlind int64
	planted := target(mapAtWave{wave: 10})
	for seed := range uint64(b.N) {
		result, err := fuzz.Run(b.Context(), planted, fuzz.Options{Seed: seed + 1, ShrinkTime: 1})
		if err != nil {
			b.Fatal(err)
		}
		guided += result.Frames
		for batch := uint64(0); blind < 10*guided && foundBlind <= int64(seed); batch++ {
			if result, _ = fuzz.Run(b.Context(), planted, fuzz.Options{Seed: seed<<32 | batch, Runs: 50, Blind: true, ShrinkTime: 1}); result.Failure != nil {
				foundBlind++
			}
			blind += result.Frames
		}
	}
	b.ReportMetric(float64(guided)/float64(b.N), "guided-frames")
	b.ReportMetric(float64(blind)/float64(b.N), "blind-frames")
	b.ReportMetric(float64(foundBlind), "blind-finds")
}
