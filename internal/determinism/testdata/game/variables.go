package game

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

var (
	hits     int                           // want `^uses the package variable hits, which game/variables.go:31 changes: a rollback does not restore it`
	hard     bool                          // want `variable hard, which game/variables.go:\d+ changes`
	nested   [2]struct{ n []int }          // want `variable nested, which .* changes`
	pointed  int                           // want `variable pointed, which .* may change through a reference`
	shared   = []int{2, 1}                 // want `variable shared, which .* may change`
	sliced   [4]byte                       // want `variable sliced, which .* may change`
	dice     = rand.New(rand.NewPCG(1, 2)) // want `variable dice, which .* may change`
	counted  counter                       // want `variable counted, which .* may change`
	launched = time.Now().Unix()           // want `uses time.Now: .* → game.launched\)`
	sines    [90]int32
	steps    int //determinism:ok only shown
)

type counter int

func (c *counter) add()     { *c++ }
func (c counter) odd() bool { return c%2 == 1 }

func (w *world) variables() {
	hits++
	nested[0].n[1] = pointed
	slices.Sort(shared)
	copy(sliced[:], "abc")
	counted.add()
	steps++
	if hard {
		w.x = dice.Int32() + int32(launched) + sines[1]
	}
}

func menu() *int {
	hard = true
	return &pointed
}

func init() {
	for i := range sines {
		sines[i] = int32(1000 * math.Sin(float64(i))) // want `uses a float: .* game.sines → game.init`
	}
}

// Nothing changes these.
var (
	costs   = []struct{ gold int32 }{{1}, {2}}
	primes  = []int32{2, 3, 5}
	prices  = map[string]int32{"sword": 3}
	limit   = counter(3)
	ErrFull = errors.New("full")
	moves   = [...]func(*world){func(*world) {}, stumble}
)

func (w *world) tables() error {
	for _, cost := range costs[1:] {
		w.x += cost.gold + costs[0].gold + prices["sword"] + int32(len(costs))
	}
	if slices.Contains(primes, w.x) && limit.odd() {
		moves[w.x](w)
	}
	return ErrFull
}

func stumble(w *world) { w.x = rand.Int32() } // want `game.moves → game.stumble`
