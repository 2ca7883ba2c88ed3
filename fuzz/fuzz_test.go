package fuzz

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/backstep-game/backstep/rollback"
)

// pot is a state that every input of every frame leaves a mark on.
type pot struct {
	stirred uint64
	log     []uint32
}

type stir struct{ bug func(p *pot, inputs []uint32) }

func (s stir) Step(p *pot, inputs []uint32, _ int, _ rollback.Pass) {
	for slot, in := range inputs {
		p.stirred = rollback.ChainChecksum(p.stirred, uint64(in))
		p.log[slot] += in
	}
	if s.bug != nil {
		s.bug(p, inputs)
	}
}
func (stir) Copy(dst, src *pot) { dst.stirred, dst.log = src.stirred, append(dst.log[:0], src.log...) }
func (stir) Checksum(p *pot) uint64 {
	return rollback.ChainChecksum(p.stirred, uint64(p.log[0]))
}

type shallow struct{ stir }

func (shallow) Copy(dst, src *pot) { *dst = *src }

func stirring(game func() rollback.Game[pot, uint32]) Target[pot, uint32] {
	return Target[pot, uint32]{
		NewGame:    game,
		NewState:   func(players int, seed uint64) *pot { return &pot{seed, make([]uint32, players)} },
		Over:       func(p *pot) bool { return p.stirred%400 == 0 },
		MaxPlayers: 4,
	}
}

var sound = stirring(func() rollback.Game[pot, uint32] { return stir{} })

func TestASoundGameOfTwoToFourPasses(t *testing.T) {
	result, err := Run(t.Context(), sound, Options{Seed: 1, Runs: 600, Blind: true})
	if err != nil || result.Runs != 600 || result.Frames < 100_000 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if result.Failure != nil {
		t.Fatalf("%v\n%s", result.Failure, result.Failure.Case)
	}
}

func TestEachKindOfBugIsFoundShrunkAndReproduced(t *testing.T) {
	unchecked := sound
	unchecked.Invariant = func(p *pot) error {
		if p.log[1]%64 == 63 {
			return errors.New("the pot boils over")
		}
		return nil
	}
	for name, test := range map[string]struct {
		game         Target[pot, uint32]
		check, words string
	}{
		"a shallow copy": {stirring(func() rollback.Game[pot, uint32] { return shallow{} }), "resimulate", "second run"},
		"an invariant":   {unchecked, "invariant", "boils over"},
		"a panic": {stirring(func() rollback.Game[pot, uint32] {
			return stir{func(p *pot, inputs []uint32) { _ = p.log[inputs[0]%64/60*9] }}
		}), "panic", "index out of range"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := Run(t.Context(), test.game, Options{Seed: 2, Runs: 50})
			f := result.Failure
			if err != nil || f == nil || f.Check != test.check || f.CaseFrames > 10 || !strings.Contains(f.String(), test.words) {
				t.Fatalf("got %v, %v", f, err)
			}
			if again, err := Repro(test.game, f.Case); err != nil || again == nil || again.Frame != f.Frame || again.Summary != f.Summary {
				t.Errorf("played again: %v, %v", again, err)
			}
			if fixed, err := Repro(sound, f.Case); fixed != nil || err != nil {
				t.Errorf("with the bug fixed: %v, %v", fixed, err)
			}
		})
	}
}

func TestAGameThatIsReallyRandomIsCaught(t *testing.T) {
	game := stirring(func() rollback.Game[pot, uint32] {
		return stir{func(p *pot, _ []uint32) { p.stirred += rand.Uint64() }}
	})
	game.Over = nil
	result, err := Run(t.Context(), game, Options{Runs: 5})
	if f := result.Failure; err != nil || f == nil || f.CaseFrames != 1 || len(f.Fields) != 1 || f.Fields[0].Name != "stirred" {
		t.Fatalf("got %v, %v", f, err)
	}
}

func TestWorkersDoNotChangeTheResult(t *testing.T) {
	game := sound
	game.Invariant = func(p *pot) error {
		if p.stirred%5000 == 1 {
			return errors.New("rare")
		}
		return nil
	}
	one, errOne := Run(t.Context(), game, Options{Seed: 3, Workers: 1})
	many, errMany := Run(t.Context(), game, Options{Seed: 3, Workers: 7})
	if errOne != nil || errMany != nil || one.Runs < 3 || !reflect.DeepEqual(one, many) {
		t.Errorf("one worker: %+v, %v; seven: %+v, %v", one, errOne, many, errMany)
	}
}

func TestAGameOutOfRangeIsRefusedBeforeItRuns(t *testing.T) {
	for words, spoil := range map[string]func(*Target[pot, uint32]){
		"NewGame and NewState": func(g *Target[pot, uint32]) { g.NewState = nil },
		"2 to 9 players":       func(g *Target[pot, uint32]) { g.MaxPlayers = 9 },
		"Frames is -1":         func(g *Target[pot, uint32]) { g.MaxFrames = -1 },
	} {
		var booted atomic.Bool
		game := stirring(func() rollback.Game[pot, uint32] { booted.Store(true); return stir{} })
		spoil(&game)
		if _, err := Run(t.Context(), game, Options{Runs: 1}); err == nil || !strings.Contains(err.Error(), words) || booted.Load() {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

// ladle's Copy leaves two states with one slice, which Step changes.
type ladle struct{}

func (ladle) Step(p *pot, _ []uint32, _ int, _ rollback.Pass) { p.log[0]++ }
func (ladle) Copy(dst, src *pot)                              { *dst = *src }
func (ladle) Checksum(p *pot) uint64                          { return uint64(p.log[0]) }

func TestAFailureWithNoFieldsSaysWhereToLook(t *testing.T) {
	result, err := Run(t.Context(), Target[pot, uint32]{
		NewGame:  func() rollback.Game[pot, uint32] { return ladle{} },
		NewState: func(int, uint64) *pot { return &pot{log: []uint32{0}} },
	}, Options{Runs: 1})
	if err != nil || result.Failure == nil || !strings.Contains(result.Failure.String(), "memory that Copy shares") {
		t.Errorf("got %v, %v", result.Failure, err)
	}
}
