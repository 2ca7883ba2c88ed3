package sim

import (
	"encoding/json"
	"slices"

	"github.com/zeebo/xxh3"
)

// Hash identifies the ruleset: two with the same hash play the same. It is a
// hash of the JSON without names, looks, poses and trials, so players who have renamed or
// redrawn a fighter can still meet. Ids stay in, since picks are made by them.
//
//determinism:ok xxh3 is the same on every processor
func (r *Rules) Hash() uint64 {
	bare := *r
	bare.Characters, bare.Stages = slices.Clone(r.Characters), slices.Clone(r.Stages)
	for i := range bare.Characters {
		c := &bare.Characters[i]
		c.Name, c.Look, c.Trials, c.Moves, c.Shots = "", "", "", slices.Clone(c.Moves), slices.Clone(c.Shots)
		for j := range c.Moves {
			c.Moves[j].Name, c.Moves[j].Pose = "", ""
		}
		for j := range c.Shots {
			c.Shots[j].Look = ""
		}
	}
	for i := range bare.Arena.Weapons {
		bare.Arena.Weapons[i].Shot.Look = ""
	}
	for i := range bare.Stages {
		bare.Stages[i].Name, bare.Stages[i].Look = "", ""
	}
	hash := xxh3.New()
	_ = json.NewEncoder(hash).Encode(&bare) // neither these types nor a hash can fail
	return hash.Sum64()
}
