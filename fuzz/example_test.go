package fuzz_test

import (
	"context"
	"fmt"
	"log"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/rollback"
)

// track is the state of a race, in which a runner strides by pressing bit 0.
type track struct {
	metres [4]uint16
}

// race has a bug: it keeps who held the button outside the state, where a
// rollback does not restore it.
type race struct{ held [4]bool }

func (r *race) Step(t *track, inputs []uint8, _ int, _ rollback.Pass) {
	for slot, input := range inputs {
		down := input&1 != 0
		if down && !r.held[slot] {
			t.metres[slot]++
		}
		r.held[slot] = down
	}
}

func (*race) Copy(dst, src *track) { *dst = *src }

func (*race) Checksum(t *track) (sum uint64) {
	for _, metres := range t.metres {
		sum = sum<<16 | uint64(metres)
	}
	return sum
}

func Example() {
	target := fuzz.Target[track, uint8]{
		NewGame:    func() rollback.Game[track, uint8] { return new(race) },
		NewState:   func(int, uint64) *track { return new(track) },
		MaxPlayers: 4,
	}
	result, err := fuzz.Run(context.Background(), target, fuzz.Options{Seed: 1, Runs: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Failure)

	// Keep the case in a file, and it is the bug's regression test.
	again, err := fuzz.Repro(target, result.Failure.Case)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("again at frame", again.Frame, "of", again.CaseFrames)
	// Output:
	// the resimulate check fails at frame 1: rolling back from frame 1 to 0 and stepping the same inputs again gives another state
	//   metres[2] is 0, and offline 1
	// again at frame 1 of 1
}
