// Package sim plays Backstep with no window and no network, for bots, for
// statistics, and as a real game to try netcode on.
//
// [NewState] makes frame 0 of a match from [Rules] and a [Setup], and
// [State.Step] takes it to the next frame. A step uses no floats, maps or
// clocks, so the same inputs give the same [State.Checksum] on every processor.
// A snapshot is [State.CopyTo].
//
// The built-in fighters may be rebalanced by a later release. A recording brings
// its own rules, and always plays as it did: see package replay.
package sim

import (
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// FrameRate is the number of steps in a second.
const FrameRate = sim.FrameRate

// Rules are a set of fighters and stages, from [Builtin] or [Load]. They never
// change, so matches and goroutines can share them.
type Rules struct{ rules *sim.Rules }

// open gives the zero Rules no fighters and no stages.
func (r *Rules) open() *sim.Rules {
	if r.rules == nil {
		return new(sim.Rules)
	}
	return r.rules
}

// Builtin returns the fighters and stages that the game ships with.
func Builtin() *Rules { return &Rules{content.Builtin()} }

// Load returns the built-in rules with a folder's fighter and stage files laid
// over them, as the game's --content flag does.
func Load(dir string) (*Rules, error) {
	rules, err := content.Load(dir)
	if err != nil {
		return nil, err
	}
	return &Rules{rules}, nil
}

// Hash identifies all that affects play. Two machines stay in step only if their
// rules have the same one.
func (r *Rules) Hash() uint64 { return r.open().Hash() }

// Fighters returns the ids that [Player.Fighter] takes.
func (r *Rules) Fighters() (ids []string) {
	for i := range r.open().Characters {
		ids = append(ids, r.open().Characters[i].ID)
	}
	return ids
}

// Stage is a place to fight.
type Stage struct {
	ID         string // as [Setup.Stage] takes it
	Arena      bool   // it has platforms and weapons
	MaxPlayers int
	Mode       string // "duel" or "arena"; a later release may add more
}

// Stages returns every stage.
func (r *Rules) Stages() (stages []Stage) {
	for _, stage := range r.open().Stages {
		stages = append(stages, Stage{
			ID: stage.ID, Mode: stage.Mode.String(),
			Arena: stage.Mode.HasAll(sim.Platforming | sim.Weapons), MaxPlayers: len(stage.Spawns),
		})
	}
	return stages
}
