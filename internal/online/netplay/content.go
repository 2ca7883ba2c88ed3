package netplay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/rollback"
)

// This file is what two games must share before they can play.

const (
	// edition counts the releases that changed the built-in fighters, stages or
	// tuning. Their hash can only say that they differ, and not who should update.
	edition = 2
	// maxID is the most letters of a fighter's or a stage's id that are sent or shown.
	maxID = 64
)

var ourVersions = protocol.Versions{Protocol: protocol.Version, Rollback: rollback.ProtocolVersion(), Sim: sim.Version, Edition: edition}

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

// Differences says how the ruleset in another game's hello differs from this one.
func (ours *ruleset) Differences(described json.RawMessage) string {
	var theirs ruleset
	if json.Unmarshal(described, &theirs) != nil {
		return "its description cannot be read"
	}
	if ours.Hash == theirs.Hash {
		return ""
	}
	for _, parts := range [][]part{theirs.Fighters, theirs.Stages} {
		for i := range parts {
			parts[i].ID = plaintext.Clean(parts[i].ID, maxID)
		}
	}
	found := slices.Concat(differences("fighter", ours.Fighters, theirs.Fighters), differences("stage", ours.Stages, theirs.Stages))
	return cmp.Or(firstFew(found), "the tuning or the order of the fighters or stages differs")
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
func (r *ruleset) tag() string { return fmt.Sprintf("%v-%016x", ourVersions, r.Hash) }

// Pack makes the game a party.Mods.
func (g *game) Pack() []byte {
	if len(g.options.Mods) > content.MaxPackedMods {
		return nil
	}
	return g.options.Mods
}

// Adopt keeps the rules in memory, and no file.
func (g *game) Adopt(packed []byte) (json.RawMessage, error) {
	unpack := g.options.World.Unpack
	if unpack == nil {
		unpack = unpackRules
	}
	rules, err := unpack(packed)
	if err != nil {
		return nil, err
	}
	g.options.Rules, g.options.Mods, g.ruleset, g.adopted = rules, packed, new(describe(rules)), true
	return encode(g.ruleset), nil
}

func unpackRules(packed []byte) (*sim.Rules, error) {
	mods, err := content.Unpack(packed)
	if err != nil {
		return nil, err
	}
	rules, err := mods.Rules()
	if err != nil {
		return nil, errors.New(plaintext.Clean(err.Error(), 200))
	}
	return rules, replay.Prepare(rules)
}
