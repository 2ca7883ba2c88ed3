package gamefuzz

import (
	"bytes"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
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
	if f := result.Finding; f != nil {
		t.Fatalf("run %d of seed %d:\n%s", f.Case.Run, f.Case.Seed, Explain(f.Case, f.Failure))
	}
}

func TestASeededRunOfDuelsFindsNothingAndReachesTheRules(t *testing.T) {
	result := search(t, Options{Options: fuzzer.Options{Seed: 1, Runs: 250}})
	wantSound(t, result)
	for _, group := range result.Coverage {
		// A run this short may not land each of the rarest moves.
		if missed := len(group.Missed); missed > 0 && (group.Name != "moves landed" || missed > 3) || len(group.Reached) == 0 {
			t.Errorf("%s: never reached %v", group.Name, group.Missed)
		}
	}
}

func TestASeededRunOfArenasFindsNothingAndUsesEveryItem(t *testing.T) {
	result := search(t, Options{Options: fuzzer.Options{Seed: 1, Runs: 40}, Mode: sim.ModeArena})
	wantSound(t, result)
	for _, name := range []string{"pickups", "weapons"} {
		group := result.Coverage[slices.IndexFunc(result.Coverage, func(g Group) bool { return g.Name == name })]
		if len(group.Missed) > 0 {
			t.Errorf("%s: never reached %v", name, group.Missed)
		}
	}
}

func TestASeededRunWithARefereeFindsNothing(t *testing.T) {
	for mode, runs := range map[sim.Mode]int{sim.ModeDuel: 40, sim.ModeArena: 8} {
		result := search(t, Options{Options: fuzzer.Options{Seed: 1, Runs: runs, Refereed: true}, Mode: mode})
		if wantSound(t, result); result.Overruled == 0 || result.Repairs == 0 {
			t.Errorf("the referee had nothing to do: %+v", result.Tally)
		}
	}
}

func TestOneRunSaysWhatItMissed(t *testing.T) {
	result := search(t, Options{Options: fuzzer.Options{Seed: 1, Runs: 1}})
	for _, group := range result.Coverage {
		if len(group.Missed) == 0 && (group.Name == "moves made" || group.Name == "endings") {
			t.Errorf("%s: one match reached all of %v", group.Name, group.Reached)
		}
	}
}

func TestEveryPlantIsCaughtShrunkAndReproduced(t *testing.T) {
	// A bug that is not symmetric, or not deterministic, can break more than one check.
	caughtBy := map[string][]fuzzer.Check{
		"hidden-state":       {fuzzer.Resimulate},
		"shallow-copy":       {fuzzer.Resimulate},
		"map-order":          {fuzzer.Resimulate},
		"wall-clock":         {fuzzer.Resimulate, fuzzer.Peers},
		"fused-multiply":     {fuzzer.Peers},
		"slot-bias":          {fuzzer.Symmetry},
		"side-bias":          {fuzzer.Symmetry},
		"ko-rollback":        {fuzzer.Peers},
		"dropped-correction": {fuzzer.Peers},
		"overheal":           {fuzzer.Invariant},
		"stuck-state":        {fuzzer.Invariant},
		"wedged-link":        {fuzzer.Liveness},
		"lossy-recording":    {fuzzer.Recording},
	}
	for _, plant := range Plants() {
		t.Run(plant.Name, func(t *testing.T) {
			found := search(t, Options{Options: fuzzer.Options{Seed: 1, Runs: 300}, Plant: plant.Name}).Finding
			if found == nil || !slices.Contains(caughtBy[plant.Name], found.Check) {
				t.Fatalf("found %+v", found)
			}
			longest := 120
			if plant.Name == "stuck-state" { // Being stuck takes time to show.
				longest += maxFrozen
			}
			if found.Case.Frames > longest {
				t.Errorf("shrank only to %d frames", found.Case.Frames)
			}

			saved := reread(t, found.Case)
			if again, _, err := Play(saved); err != nil || again == nil || again.Verdict() != saved.Found || !slices.Equal(again.Fields, found.Fields) {
				t.Errorf("found %+v, and played again %+v, %v", found.Failure, again, err)
			}
			saved.Setup.Plant = ""
			if failure, _, err := Play(saved); failure != nil || err != nil {
				t.Errorf("without the plant: %+v, %v", failure, err)
			}
		})
	}
}

func reread(t testing.TB, c *Case) *Case {
	t.Helper()
	data, err := c.Encode()
	if err != nil {
		t.Fatal(err)
	}
	read, err := fuzzer.Decode[Setup](bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func BenchmarkDuels(b *testing.B) {
	result := search(b, Options{Options: fuzzer.Options{Seed: 1, Runs: b.N, Workers: 1}})
	b.ReportMetric(float64(result.Frames)/b.Elapsed().Seconds(), "frames/s")
}
