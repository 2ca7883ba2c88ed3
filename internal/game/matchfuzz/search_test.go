package matchfuzz

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/report"
)

var builtin = content.Builtin()

func search(t testing.TB, options Options) Result {
	t.Helper()
	options.Rules = builtin
	result, err := Search(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantSound(t *testing.T, result Result) {
	t.Helper()
	if f := result.Failure; f != nil {
		t.Fatalf("%s\n%s", f.Origin, Explain(readCase(t, f), f))
	}
}

func TestASeededRunOfDuelsFindsNothingAndReachesTheRules(t *testing.T) {
	result := search(t, Options{Options: fuzz.Options{Seed: 1, Runs: 1000}, Mode: new(sim.ModeDuel)})
	wantSound(t, result)
	for _, group := range result.Coverage {
		// A run this short may not land each of the rarest moves.
		if missed := len(group.Missed); missed > 0 && (group.Name != "moves landed" || missed > 3) || len(group.Reached) == 0 {
			t.Errorf("%s: never reached %v", group.Name, group.Missed)
		}
	}
}

func TestASeededRunOfArenasFindsNothingAndUsesEveryItem(t *testing.T) {
	result := search(t, Options{Options: fuzz.Options{Seed: 1, Runs: 200}, Mode: new(sim.ModeArena)})
	wantSound(t, result)
	for _, name := range []string{"pickups", "weapons", "edges"} {
		group := result.Coverage[slices.IndexFunc(result.Coverage, func(g report.Group) bool { return g.Name == name })]
		if len(group.Missed) > 0 {
			t.Errorf("%s: never reached %v", name, group.Missed)
		}
	}
}

func TestASeededRunWithARefereeFindsNothing(t *testing.T) {
	for mode, runs := range map[sim.Mode]int{sim.ModeDuel: 40, sim.ModeArena: 14} {
		result := search(t, Options{Options: fuzz.Options{Seed: 1, Runs: runs, Topology: fuzz.Refereed}, Mode: &mode})
		if wantSound(t, result); result.Overruled == 0 || result.Repairs == 0 {
			t.Errorf("the referee had nothing to do: %+v", result.Result)
		}
	}
}

func TestOneRunSaysWhatItMissed(t *testing.T) {
	result := search(t, Options{Options: fuzz.Options{Seed: 1, Runs: 1}})
	for _, group := range result.Coverage {
		if len(group.Missed) == 0 && (group.Name == "moves made" || group.Name == "endings") {
			t.Errorf("%s: one match reached all of %v", group.Name, group.Reached)
		}
	}
}

func TestEveryPlantIsCaughtShrunkAndReproduced(t *testing.T) {
	// A bug that is not symmetric, or not deterministic, can break more than one check.
	caughtBy := map[string][]string{
		"hidden-state":       {"resimulate"},
		"shallow-copy":       {"resimulate"},
		"map-order":          {"resimulate"},
		"map-range":          {"resimulate", "peers", "symmetry"},
		"respawn-order":      {"resimulate"},
		"counter-wrap":       {"resimulate"},
		"full-pool":          {"resimulate"},
		"last-round":         {"resimulate"},
		"three-way":          {"resimulate"},
		"wall-clock":         {"resimulate", "peers"},
		"fused-multiply":     {"peers"},
		"slot-bias":          {"symmetry"},
		"side-bias":          {"symmetry"},
		"ko-rollback":        {"peers"},
		"dropped-correction": {"peers"},
		"overheal":           {"invariant"},
		"stuck-state":        {"invariant"},
		"wedged-link":        {"liveness"},
		"lossy-recording":    {"recording"},
	}
	for _, plant := range Plants() {
		t.Run(plant.Name, func(t *testing.T) {
			found := search(t, Options{Options: fuzz.Options{Seed: 1, Runs: 3000, Topology: fuzz.Mixed, ShrinkTime: time.Hour}, Plant: plant.Name}).Failure
			if found == nil || !slices.Contains(caughtBy[plant.Name], found.Check) {
				t.Fatalf("found %+v", found)
			}
			longest := 120
			if plant.Name == "stuck-state" { // Being stuck takes time to show.
				longest += maxFrozen
			}
			if found.CaseFrames > longest {
				t.Errorf("shrank only to %d frames", found.CaseFrames)
			}

			byChance := plant.Name == "map-range"
			if byChance != strings.Contains(found.Advice, "range over a map") {
				t.Errorf("the advice is %q", found.Advice)
			}
			saved := readCase(t, found)
			result, err := Play(saved)
			if again := result.Failure; err != nil || again == nil || again.Frame != found.Frame || !byChance && (again.Check != found.Check || !slices.Equal(again.Fields, found.Fields)) {
				t.Errorf("found %+v, and played again %+v, %v", found, again, err)
			}
			saved.Setup().Plant = ""
			if result, err := Play(saved); result.Failure != nil || err != nil {
				t.Errorf("without the plant: %+v, %v", result.Failure, err)
			}
		})
	}
}

func readCase(t testing.TB, f *fuzz.Failure) *Case {
	t.Helper()
	read, err := fuzz.ReadCase[Setup](bytes.NewReader(f.Case))
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func BenchmarkDuels(b *testing.B) {
	result := search(b, Options{Options: fuzz.Options{Seed: 1, Runs: b.N, Workers: 1}, Mode: new(sim.ModeDuel)})
	b.ReportMetric(float64(result.Frames)/b.Elapsed().Seconds(), "frames/s")
}

// BenchmarkGuidance counts the frames until the three-way plant is found, over b.N seeds.
// They are exact, and the same on every machine.
func BenchmarkGuidance(b *testing.B) {
	for name, blind := range map[string]bool{"guided": false, "blind": true} {
		b.Run(name, func(b *testing.B) {
			var frames int64
			for seed := range uint64(b.N) {
				frames += search(b, Options{Options: fuzz.Options{Seed: seed + 1, Blind: blind, Topology: fuzz.Mixed, ShrinkTime: 1}, Plant: "three-way"}).Frames
			}
			b.ReportMetric(float64(frames)/float64(b.N), "frames")
		})
	}
}
