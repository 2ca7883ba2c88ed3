package matchfuzz

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// playScript plays a set-up, over a network that the seed picks. Each three bytes of
// the script are a run of some player's input, and it returns those by frame and slot.
func playScript(t *testing.T, played *target, setup Setup, seed uint64, script []byte) (*fuzz.Failure, [][]uint64, error) {
	players := len(setup.Match.Players)
	frames, filled := [][]uint64{make([]uint64, players)}, make([]int, players)
	for run := range slices.Chunk(script[:min(len(script), 900)/3*3], 3) {
		slot := int(run[0]>>5) % players
		for range 1 + run[0]&31 {
			if filled[slot] == len(frames) {
				frames = append(frames, make([]uint64, players))
			}
			frames[filled[slot]][slot] = uint64(run[1]) | uint64(run[2])<<8
			filled[slot]++
		}
	}
	game := played.game()
	game.Deal = func(*rand.Rand) Setup { return setup }
	game.Open = func(setup Setup) (*fuzz.Match[world, sim.Input], error) {
		match, err := played.Open(setup)
		if err != nil {
			return nil, err
		}
		match.MaxFrames = len(frames)
		match.NewPlayers = func(*rand.Rand) func(*world, []sim.Input) {
			next := gameInputs(frames)
			return func(_ *world, inputs []sim.Input) {
				copy(inputs, next[0])
				next = next[1:]
			}
		}
		return match, nil
	}
	result, err := fuzz.Search(t.Context(), func() fuzz.Game[Setup, world, sim.Input] { return game }, fuzz.Options{Seed: seed, Runs: 1, Workers: 1}, nil)
	return result.Failure, frames, err
}

// Any inputs at all must give one match: offline, online, and from the replay
// and the checksum log.
func FuzzDeterminismAcrossReplays(f *testing.F) {
	script := []byte("\x1f\x08\x00\x3f\x04\x00\x01\x02\x00\x01\x0a\x00\x01\x48\x00\x22\x20\x00\x1f\x00\x01\x5f\x41\x00\x3f\x80\x00\x1f\x00\x00")
	f.Add(uint64(1), false, script)
	f.Add(uint64(2), true, script)
	duel, arena := newTarget(builtin, "", sim.ModeDuel), newTarget(builtin, "", sim.ModeArena)
	f.Fuzz(func(t *testing.T, seed uint64, inArena bool, script []byte) {
		game := duel
		if inArena {
			game = arena
		}
		setup := game.Deal(rand.New(rand.NewPCG(seed, 0)))
		failure, frames, err := playScript(t, game, setup, seed, script)
		if err != nil {
			t.Fatal(err)
		} else if failure != nil {
			t.Fatal(Explain(readCase(t, failure), failure))
		}

		var file, log bytes.Buffer
		if err := record(&file, &setup, frames); err != nil {
			t.Fatal(err)
		}
		recorded, err := replay.Read(&file)
		if err == nil {
			err = recorded.WriteLog(&log)
		}
		if err != nil {
			t.Fatal(err)
		}
		logged, err := replay.Read(&log)
		if err != nil {
			t.Fatal(err)
		}
		if d, err := recording.Diff(recorded.Recording, logged.Recording); d != nil || err != nil || logged.Verify() != nil {
			t.Errorf("the log is of another match: %+v, %v", d, err)
		}
	})
}

func FuzzSetup(f *testing.F) {
	const players = `"players":[{"character":0},{"character":1}],"rounds_to_win":1,"round_seconds":1}`
	f.Add(`{"setup":{"stage":0,` + players + `,"openings":[{"x":-50,"health":1,"meter":3000}]}`)
	f.Add(`{"plant":"overheal","setup":{"stage":4,` + players + `,"openings":[{"weapon":2,"shield":true}],"state":""}`)
	game := newTarget(builtin, "", sim.ModeDuel)
	f.Fuzz(func(t *testing.T, text string) {
		var setup Setup
		if json.Unmarshal([]byte(text), &setup) != nil || len(setup.Match.Players) < 2 {
			return
		}
		setup.Rules = builtin // A ruleset is too large to mutate, and has targets of its own.
		if failure, _, err := playScript(t, game, setup, 1, []byte("\x1f\x48\x00")); err == nil && failure != nil {
			if text := Explain(readCase(t, failure), failure); failure.Check == "panic" {
				t.Error(text)
			}
		}
	})
}

func TestACaseOfNewerOrHugeRulesOrAnotherGameIsRefusedByName(t *testing.T) {
	for game, words := range map[string]string{
		fmt.Sprintf(`{"rules":{"tides":3,"version":%d}}`, sim.Version+1):      fmt.Sprintf("its sim version is %d, and this release reads up to %d", sim.Version+1, sim.Version),
		`{"rules":{"characters":[` + strings.Repeat("{},", 500_000) + `{}]}}`: "in one list",
		`{"players":2,"seed":1}`: "is for fuzz.Repro",
	} {
		text := `{"fuzz_case":1,"faults":[{"kind":"hail"}],"game":` + game + "}"
		if _, err := fuzz.ReadCase[Setup](strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestABadSetupIsRefusedWithItsCause(t *testing.T) {
	for words, spoil := range map[string]func(*Setup){
		"no rules":        func(s *Setup) { s.Rules = nil },
		"the ruleset":     func(s *Setup) { s.Rules = new(sim.Rules) },
		"no plant called": func(s *Setup) { s.Plant = "fern" },
		"fighter 200":     func(s *Setup) { s.Match.Players[0].Character = 200 },
		"3 openings":      func(s *Setup) { s.Openings = make([]Opening, 3) },
		"health":          func(s *Setup) { s.Openings = []Opening{{Health: -1}} },
		"cut off":         func(s *Setup) { s.State = []byte{1} },
	} {
		setup := Setup{Rules: builtin, Match: sim.Duel(0, 1)}
		spoil(&setup)
		if _, _, err := playScript(t, newTarget(builtin, "", sim.ModeDuel), setup, 1, nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
