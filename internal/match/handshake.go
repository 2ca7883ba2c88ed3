package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/plaintext"
	"github.com/backstep-game/backstep/internal/sim"
)

// ruleset describes the rules well enough to say how two sets differ.
type ruleset struct {
	Hash     uint64 `json:"hash"`
	Fighters []part `json:"fighters"`
	Stages   []part `json:"stages"`
}

type part struct {
	ID   string `json:"id"`
	Hash uint64 `json:"hash"`
}

func describe(rules *sim.Rules) ruleset {
	set := ruleset{Hash: rules.Hash()}
	for i := range rules.Characters {
		alone := sim.Rules{Characters: rules.Characters[i : i+1]}
		set.Fighters = append(set.Fighters, part{plaintext.Clean(rules.Characters[i].ID, maxID), alone.Hash()})
	}
	for i := range rules.Stages {
		alone := sim.Rules{Stages: rules.Stages[i : i+1]}
		set.Stages = append(set.Stages, part{plaintext.Clean(rules.Stages[i].ID, maxID), alone.Hash()})
	}
	return set
}

// mismatch says why we cannot play with the sender of a hello, or returns nil.
// Each side works it out for itself, so neither shows a sentence of the other's.
func (ours *hello) mismatch(theirs *hello, who string) error {
	if a, b := ours.Versions, theirs.Versions; a != b {
		return fmt.Errorf("%s has another version of Backstep (protocol %d.%d and sim %d, where ours has %d.%d and %d)",
			who, b.Protocol, b.Rollback, b.Sim, a.Protocol, a.Rollback, a.Sim)
	}
	if ours.Ruleset.Hash == theirs.Ruleset.Hash {
		return nil
	}
	found := slices.Concat(
		differences("fighter", ours.Ruleset.Fighters, theirs.Ruleset.Fighters),
		differences("stage", ours.Ruleset.Stages, theirs.Ruleset.Stages),
	)
	const shown = 4
	if len(found) > shown {
		found = append(found[:shown], fmt.Sprintf("and %d more", len(found)-shown))
	} else if len(found) == 0 {
		found = []string{"the tuning or the order of the fighters or stages differs"}
	}
	return fmt.Errorf("%s has different game content: %s", who, strings.Join(found, ", "))
}

func differences(kind string, ours, theirs []part) (found []string) {
	has := func(parts []part, id string) bool {
		return slices.ContainsFunc(parts, func(p part) bool { return p.ID == id })
	}
	for _, p := range ours {
		if !has(theirs, p.ID) {
			found = append(found, fmt.Sprintf("they lack %s %q", kind, p.ID))
		} else if !slices.Contains(theirs, p) {
			found = append(found, fmt.Sprintf("%s %q differs", kind, p.ID))
		}
	}
	for _, p := range theirs {
		if !has(ours, p.ID) {
			found = append(found, fmt.Sprintf("you lack %s %q", kind, p.ID))
		}
	}
	return found
}

// tag is the same for exactly those games that can play each other.
func (h *hello) tag() string {
	return fmt.Sprintf("%d.%d.%d-%016x", h.Versions.Protocol, h.Versions.Rollback, h.Versions.Sim, h.Ruleset.Hash)
}
