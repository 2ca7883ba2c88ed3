package rules

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/rollback"
)

// Game is the rules as the netcode and the fuzzer ask for them.
type Game struct{}

func (Game) Step(w *World, inputs []Input, _ int, _ rollback.Pass) { w.Step(inputs) }
func (Game) Copy(dst, src *World)                                  { *dst = *src }
func (Game) Checksum(w *World) uint64                              { return fixed.Checksum(w) }
func (Game) Over(w *World) bool                                    { return w.Outcome != Diving }

// Encode appends a world, for someone who arrives in mid-dive.
func (Game) Encode(dst []byte, w *World) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, w) // It cannot fail on a type of fixed size.
	return dst
}

// Decode reads a world that another machine sent, and refuses one that is not safe to step.
func (Game) Decode(w *World, data []byte) error {
	if want := binary.Size(w); len(data) != want {
		return fmt.Errorf("the world has %d bytes, want %d", len(data), want)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, w); err != nil {
		return err
	}
	return w.Validate()
}

// Validate checks each number that is used as an index.
func (w *World) Validate() error {
	switch {
	case max(w.Creatures.Count, w.Torpedoes.Count, w.Spines.Count, w.Pickups.Count, w.Bursts.Count) > PoolSize:
		return errors.New("a pool of the world is overfull")
	case w.Wave < 1 || w.Wave > Waves || w.Outcome > Surfaced:
		return fmt.Errorf("there is no wave %d with outcome %d", w.Wave, w.Outcome)
	case slices.ContainsFunc(w.Creatures.All(), func(c Creature) bool { return c.Species >= speciesCount }),
		slices.ContainsFunc(w.Bursts.All(), func(b Burst) bool { return b.Species >= speciesCount }):
		return errors.New("the world has an unknown species")
	case slices.ContainsFunc(w.Torpedoes.All(), func(s Shot) bool { return s.Seat >= Seats }):
		return errors.New("the world has a torpedo from no seat")
	case slices.ContainsFunc(w.Pickups.All(), func(p Pickup) bool { return p.Loot >= lootCount }):
		return errors.New("the world has an unknown pickup")
	}
	return nil
}
