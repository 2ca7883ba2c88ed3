package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// protocol is the version of this package's messages. Whatever else changes, a
	// hello must come first and keep its versions where they are, so that any two
	// releases can tell which is the older.
	protocol = 1
	// edition counts the releases that changed the built-in fighters, stages or
	// tuning. Their hash can only say that they differ, and not who should update.
	edition = 1
)

// versions must be equal for two games to play. No release lowers any.
type versions struct {
	Protocol int `json:"protocol"`
	Rollback int `json:"rollback"`
	Sim      int `json:"sim"`
	Edition  int `json:"edition"`
}

var ourVersions = versions{Protocol: protocol, Rollback: rollback.ProtocolVersion(), Sim: sim.Version, Edition: edition}

func (v versions) String() string {
	return fmt.Sprintf("%d.%d.%d.%d", v.Protocol, v.Rollback, v.Sim, v.Edition)
}

func (v versions) lacks(w versions) bool {
	return v.Protocol < w.Protocol || v.Rollback < w.Rollback || v.Sim < w.Sim || v.Edition < w.Edition
}

// OnlineVersion is the same for releases that can play each other.
func OnlineVersion() string { return ourVersions.String() }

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
	switch a, b := ours.Versions, theirs.Versions; {
	case a.lacks(b) && b.lacks(a):
		return fmt.Errorf("%s has another version of Backstep (%v, and yours is %v), so you both need the latest release", who, b, a)
	case a.lacks(b):
		return fmt.Errorf("%s has a newer version of Backstep (%v, and yours is %v), so you need to update", who, b, a)
	case b.lacks(a):
		return fmt.Errorf("%s has an older version of Backstep (%v, and yours is %v), and needs to update", who, b, a)
	case ours.Ruleset.Hash == theirs.Ruleset.Hash:
		return nil
	}
	found := slices.Concat(
		differences("fighter", ours.Ruleset.Fighters, theirs.Ruleset.Fighters),
		differences("stage", ours.Ruleset.Stages, theirs.Ruleset.Stages),
	)
	return fmt.Errorf("%s has different game content: %s", who,
		cmp.Or(firstFew(found), "the tuning or the order of the fighters or stages differs"))
}

// firstFew lists as many things as suit one sentence.
func firstFew(things []string) string {
	const shown = 4
	if len(things) > shown {
		return fmt.Sprintf("%s, and %d more", strings.Join(things[:shown], ", "), len(things)-shown)
	}
	return strings.Join(things, ", ")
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
func (h *hello) tag() string { return fmt.Sprintf("%v-%016x", h.Versions, h.Ruleset.Hash) }
