package fuzz_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/rollback"
)

// These tests are of what another game is told about its bugs.

type cellar struct {
	Frames, Order int
	Stock         uint64
	damp          int // which the checksum forgets
	mould         int // and Copy too
	Heat          float64
}

type cellarGame func(c *cellar, inputs []uint8, frame int)

func (bug cellarGame) Step(c *cellar, inputs []uint8, frame int, _ rollback.Pass) {
	c.Frames++
	c.Stock = rollback.ChainChecksum(c.Stock, uint64(inputs[0]))
	if bug != nil {
		bug(c, inputs, frame)
	}
}

func (cellarGame) Copy(dst, src *cellar) {
	mould := dst.mould
	*dst = *src
	dst.mould = mould
}

func (cellarGame) Checksum(c *cellar) uint64 {
	return c.Stock ^ uint64(c.Order)<<8 ^ uint64(c.Frames)<<32 ^ rollback.ChainChecksum(0, math.Float64bits(c.Heat))
}

func cellarWith(bug cellarGame) fuzz.Target[cellar, uint8] {
	return fuzz.Target[cellar, uint8]{
		NewGame:  func() rollback.Game[cellar, uint8] { return bug },
		NewState: func(int, uint64) *cellar { return new(cellar) },
	}
}

func find(t *testing.T, target fuzz.Target[cellar, uint8], options fuzz.Options) *fuzz.Failure {
	t.Helper()
	options.Runs = cmp.Or(options.Runs, 200)
	result, err := fuzz.Run(t.Context(), target, options)
	if err != nil || result.Failure == nil {
		t.Fatalf("seed %d: got %+v, %v", options.Seed, result, err)
	}
	return result.Failure
}

func TestARangeOverAMapIsNamedAndAlwaysReproduced(t *testing.T) {
	target := cellarWith(func(c *cellar, _ []uint8, frame int) {
		for key := range map[int]bool{1: true, 2: true} {
			if frame == 100 {
				c.Order = c.Order*10 + key
			}
		}
	})
	for seed := range uint64(8) {
		found := find(t, target, fuzz.Options{Seed: seed})
		again, err := fuzz.Repro(target, found.Case)
		if err != nil || again == nil {
			t.Fatalf("seed %d passes with nothing fixed: %v", seed, err)
		}
		for _, f := range []*fuzz.Failure{found, again} {
			if f.Frame != 100 || len(f.Fields) != 1 || f.Fields[0].Name != "Order" || f.Failed < 1 || !strings.Contains(f.Advice, "range over a map") ||
				f.Failed < f.Tries && !strings.Contains(f.String(), fmt.Sprintf("fails %d times in %d", f.Failed, f.Tries)) {
				t.Errorf("seed %d: %v", seed, f)
			}
		}
		if fixed, err := fuzz.Repro(cellarWith(nil), found.Case); fixed != nil || err != nil {
			t.Errorf("with the bug fixed: %v, %v", fixed, err)
		}
	}
}

func TestAFieldThatTheChecksumForgetsIsNamed(t *testing.T) {
	onePeer := cellarWith(nil)
	onePeer.NewGameOn = func(on fuzz.Machine) rollback.Game[cellar, uint8] {
		return cellarGame(func(c *cellar, _ []uint8, frame int) {
			if on.ID == 1 && frame == 70 {
				c.damp++
			}
		})
	}
	outside := cellarWith(nil)
	outside.NewGame = func() rollback.Game[cellar, uint8] {
		steps := 0
		return cellarGame(func(c *cellar, _ []uint8, _ int) { steps++; c.damp = steps })
	}
	for _, test := range []struct {
		target        fuzz.Target[cellar, uint8]
		check, advice string
	}{
		{cellarWith(func(c *cellar, _ []uint8, _ int) { c.mould++ }), "resimulate", "Copy and Checksum both leave out mould."},
		{outside, "resimulate", "Checksum leaves out damp."},
		{onePeer, "peers", "Checksum leaves out damp."},
	} {
		if f := find(t, test.target, fuzz.Options{}); f.Check != test.check || !strings.HasPrefix(f.Advice, test.advice) || len(f.Fields) != 1 {
			t.Errorf("want %q, got %v", test.advice, f)
		}
		test.target.ChecksumsOnly = true
		if result, err := fuzz.Run(t.Context(), test.target, fuzz.Options{Runs: 5}); result.Failure != nil || err != nil {
			t.Errorf("by checksums only: %v, %v", result.Failure, err)
		}
	}
}

func TestACorpusFromAnotherProcessorIsHeldToItsChecksums(t *testing.T) {
	heating := func(by float64) fuzz.Target[cellar, uint8] {
		return cellarWith(func(c *cellar, _ []uint8, frame int) {
			if frame == 50 {
				c.Heat = by
			}
		})
	}
	options := fuzz.Options{Runs: 1, Corpus: t.TempDir()}
	if _, err := fuzz.Run(t.Context(), heating(1), options); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(options.Corpus + "/*")
	saved, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	if f, err := fuzz.Repro(heating(2), saved); f != nil || err != nil {
		t.Errorf("on the same processor the game has only changed, but: %v, %v", f, err)
	}
	saved = bytes.Replace(saved, []byte(`"processor":"`+runtime.GOARCH), []byte(`"processor":"vax`), 1)
	if f, err := fuzz.Repro(heating(1), saved); f != nil || err != nil {
		t.Errorf("with the same arithmetic: %v, %v", f, err)
	}
	if err := os.WriteFile(files[0], saved, 0o600); err != nil {
		t.Fatal(err)
	}
	again, err := fuzz.Repro(heating(2), saved)
	for _, f := range []*fuzz.Failure{again, find(t, heating(2), options)} {
		if err != nil || f == nil || f.Check != "processor" || f.Frame != 50 || !strings.Contains(f.Summary, "on vax") {
			t.Errorf("got %v, %v", f, err)
		}
	}
}

func TestAShrinkHasItsOwnTimeAndSaysHowItGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := cellarWith(func(c *cellar, inputs []uint8, frame int) {
			time.Sleep(50 * time.Microsecond)
			if frame > 300 && inputs[0] == 7 {
				c.mould++
			}
		})
		slow.NextInput = func(random *rand.Rand, _ *cellar, _ int, _ uint8) uint8 { return uint8(random.IntN(20)) }
		for limit, whole := range map[time.Duration]bool{time.Hour: true, 3 * time.Second: false} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			var log strings.Builder
			result, err := fuzz.Run(ctx, slow, fuzz.Options{Workers: 1, ShrinkTime: limit, Log: &log})
			cancel()
			if f := result.Failure; err != nil || f == nil || strings.Contains(f.Origin, "no time") == whole || !strings.Contains(log.String(), "changes tried") {
				t.Errorf("with %v: %+v, %v\n%s", limit, f, err, &log)
			}
		}
	})
}

// lock opens a notch for each right press, and a wrong one jams it for good.
func lock(c *cellar, inputs []uint8, frame int) {
	switch {
	case frame%30 != 0 || c.Order < 0:
	case inputs[0]%2 == uint8(c.Order%2):
		c.Order++
	default:
		c.Order = -1
	}
	if c.Order == 16 {
		c.mould++
	}
}

func TestTheSearchGoesOnFromWhatIsNewAndItsCorpusLasts(t *testing.T) {
	target := cellarWith(lock)
	target.Novelty = func(c *cellar, reach func(string, int)) { reach("notch", c.Order) }
	guided, err := fuzz.Run(t.Context(), target, fuzz.Options{Seed: 1, Runs: 1000, Corpus: t.TempDir()})
	if err != nil || guided.Failure == nil || guided.Guided == 0 {
		t.Fatalf("got %+v, %v", guided, err)
	}
	if again, err := fuzz.Repro(target, guided.Failure.Case); err != nil || again == nil || again.Frame != 16*30 {
		t.Errorf("played again: %v, %v", again, err)
	}
	if blind, err := fuzz.Run(t.Context(), target, fuzz.Options{Seed: 1, Runs: int(guided.Runs), Blind: true}); err != nil || blind.Failure != nil {
		t.Errorf("blind: %v, %v", blind.Failure, err)
	}

	// Searches too short to find it alone do so together, and alike with any number of workers.
	var results [2][]fuzz.Result
	for i, workers := range []int{1, 5} {
		options := fuzz.Options{Runs: int(guided.Runs / 3), Workers: workers, Corpus: t.TempDir()}
		for ; options.Seed < 12 && (len(results[i]) == 0 || results[i][len(results[i])-1].Failure == nil); options.Seed++ {
			result, err := fuzz.Run(t.Context(), target, options)
			if err != nil {
				t.Fatal(err)
			}
			results[i] = append(results[i], result)
		}
	}
	if n := len(results[0]); n < 2 || results[0][n-1].Failure == nil || !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("one worker: %+v\nfive: %+v", results[0], results[1])
	}
}

func TestAGameThatNamesNothingIsGuidedByItsNumbers(t *testing.T) {
	find(t, cellarWith(lock), fuzz.Options{Seed: 1, Runs: 3000})
}

func TestASearchStartsFromASnapshot(t *testing.T) {
	target := cellarWith(lock)
	target.NewState, target.Snapshots = nil, []fuzz.Snapshot[cellar]{{State: &cellar{Order: 15}, Players: 3, Frame: 5000}}
	found := find(t, target, fuzz.Options{Runs: 20})
	if again, err := fuzz.Repro(target, found.Case); err != nil || again == nil || again.Frame != 5010 {
		t.Errorf("played again: %v, %v", again, err)
	}
	if _, err := fuzz.Repro(cellarWith(lock), found.Case); err == nil || !strings.Contains(err.Error(), "snapshot 1, and the target has 0") {
		t.Errorf("with no snapshots: %v", err)
	}
	var page strings.Builder
	if err := fuzz.WritePage(&page, target, found.Case); err != nil || !strings.HasPrefix(page.String(), "<!DOCTYPE html>") {
		t.Errorf("its page: %v", err)
	}
}
