// Package gamefuzz is Backstep as the fuzzer's engine sees it: how matches are
// set up and played, the checks that only this game has, what the runs reached,
// and the planted bugs that prove the checks can fail. A plant wraps the game or
// the link from outside, and leaves no trace in sim or rollback.
package gamefuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/internal/fuzzer"
	"github.com/backstep-game/backstep/internal/game/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/newer"
	"github.com/backstep-game/backstep/rollback"
)

// Setup is the game's part of a case, as stored. A new key or plant needs a new
// version of the case's format.
type Setup struct {
	Plant string    `json:"plant,omitzero"`
	Match sim.Setup `json:"setup"`
	// Openings, by slot, start the first round as if some of it had been played.
	Openings []Opening `json:"openings,omitempty"`
	// State, if set, is the encoded state to start from, with its frame put to 0.
	State []byte     `json:"state,omitempty"`
	Rules *sim.Rules `json:"rules"`
}

// CheckVersion makes a Setup [fuzzer.Versioned], by its ruleset.
func (Setup) CheckVersion(setup []byte) error {
	var outline struct{ Rules *struct{ Version int } }
	if json.Unmarshal(setup, &outline) == nil && outline.Rules == nil {
		return errors.New("the case has no rules, so it is not of this game: one that package fuzz saved is for fuzz.Repro")
	} else if outline.Rules == nil {
		return nil // Decoding it will say what is wrong.
	}
	return newer.Check("sim", outline.Rules.Version, sim.Version)
}

// Opening is how a fighter starts. Zero leaves a field as the rules have it.
type Opening struct {
	X      int16 `json:"x,omitzero"`
	Health int16 `json:"health,omitzero"`
	Meter  int16 `json:"meter,omitzero"`
	// These two are for the arena.
	Weapon sim.Item `json:"weapon,omitzero"`
	Shield bool     `json:"shield,omitzero"`
}

// Case and Finding are the engine's, for this game.
type (
	Case    = fuzzer.Case[Setup]
	Finding = fuzzer.Finding[Setup]
)

// target is one worker's copy of the game.
type target struct {
	plant string
	mode  sim.Mode
	// brisk is stock with next to no wait before and after a round, or for a pickup.
	stock, brisk *sim.Rules
	coverage     *Coverage // nil for none

	// decks has one for each ruleset known to be valid, since checking, packing
	// and parsing a ruleset each cost more than a short match does.
	decks map[*sim.Rules]*deck
}

func newTarget(rules *sim.Rules, mode sim.Mode, plant string) *target {
	return &target{plant: plant, mode: mode, stock: rules, brisk: hurried(rules), decks: map[*sim.Rules]*deck{}}
}

func hurried(rules *sim.Rules) *sim.Rules {
	brisk := *rules
	t := &brisk.Tuning
	t.Intro, t.SlowMotion, t.Outro = min(t.Intro, 1), min(t.SlowMotion, 12), min(t.Outro, 60)
	brisk.Arena.PickupEvery, brisk.Arena.SuddenDeath = min(brisk.Arena.PickupEvery, 60), min(brisk.Arena.SuddenDeath, 5*sim.FrameRate)
	return &brisk
}

// Open trusts nothing in the set-up, which may come from a file.
func (t *target) Open(setup Setup) (*fuzzer.Match[world, sim.Input], error) {
	plant, err := findPlant(setup.Plant)
	if err != nil {
		return nil, err
	}
	if t.decks[setup.Rules] == nil {
		if setup.Rules == nil {
			return nil, errors.New("the case has no rules")
		}
		if err := setup.Rules.Validate(); err != nil {
			return nil, fmt.Errorf("the ruleset: %w", err)
		}
		t.decks[setup.Rules] = new(deck)
	}
	start, err := setup.start()
	if err != nil {
		return nil, err
	}
	match := &fuzzer.Match[world, sim.Input]{
		Start: &world{State: *start}, Players: len(setup.Match.Players), Left: sim.Gone,
		Frames: 2 * 60 * sim.FrameRate,
		Boot: func(on fuzzer.Machine) rollback.Game[world, sim.Input] {
			return &machine{Machine: on, rules: setup.Rules, bug: plant.step}
		},
		Over:    func(w *world) bool { return w.Phase == sim.Over },
		Diff:    func(a, b *world) []fuzzer.Field { return fields(sim.Diff(&a.State, &b.State)) },
		Same:    func(a, b *world) bool { return a.Equal(&b.State) },
		Corrupt: func(w *world) { w.Fighters[0].Meter = (w.Fighters[0].Meter + 7) % sim.MaxMeter },
		Cast:    func(random *rand.Rand) func(*world, []sim.Input) { return cast(setup.Rules, start, random) },
		Audit: func(game rollback.Game[world, sim.Input], w *world) fuzzer.Auditor[world, sim.Input] {
			return newAuditor(game.(*machine), w, t.coverage)
		},
		Recorder: func() fuzzer.Recorder[world, sim.Input] { return t.record(setup, start, plant) },
	}
	if plant.link != nil {
		match.Delivers = plant.link()
	}
	return match, nil
}

// start returns frame 0. The rules must be valid.
func (s *Setup) start() (*sim.State, error) {
	state, err := sim.NewState(s.Rules, s.Match)
	if err != nil {
		return nil, err
	}
	if len(s.State) > 0 {
		if err := state.UnmarshalBinary(s.State); err != nil {
			return nil, fmt.Errorf("the starting state: %w", err)
		}
		if state.Frame != 0 || int(state.Players) != len(s.Match.Players) || state.Stage != s.Match.Stage {
			return nil, errors.New("the starting state is not of frame 0 of this set-up")
		}
	}
	if len(s.Openings) > len(s.Match.Players) {
		return nil, fmt.Errorf("there are %d openings for %d players", len(s.Openings), len(s.Match.Players))
	}
	for slot, opening := range s.Openings {
		f := &state.Fighters[slot]
		if opening.X != 0 {
			f.Place(fixed.Vec{X: fixed.Int(int32(opening.X)), Y: f.Pos.Y})
		}
		if opening.Health != 0 {
			f.Health = opening.Health
		}
		if opening.Meter != 0 {
			f.Meter = opening.Meter
		}
		if gear := &state.Arena.Gear[slot]; state.Mode.Has(sim.Weapons) {
			if opening.Weapon.IsWeapon() {
				gear.Weapon, gear.WeaponState, gear.Ammo = opening.Weapon, sim.Ready, s.Rules.Arena.Weapon(opening.Weapon).Ammo
			}
			if opening.Shield {
				gear.Shield = s.Rules.Arena.ShieldTime
			}
		}
	}
	if err := state.Validate(s.Rules); err != nil {
		return nil, fmt.Errorf("the starting state: %w", err)
	}
	return state, nil
}

// Simpler offers to skip the wait before a round, and to stand the fighters toe
// to toe, after which the frames that they spent walking can go.
func (t *target) Simpler(setup Setup) (simpler []fuzzer.Simpler[Setup]) {
	if brisk := hurried(setup.Rules); brisk.Tuning != setup.Rules.Tuning {
		hurry := setup
		hurry.Rules = brisk
		simpler = append(simpler, fuzzer.Simpler[Setup]{Setup: hurry, Sooner: int(setup.Rules.Tuning.Intro - brisk.Tuning.Intro)})
	}
	flat := !setup.Rules.Stages[setup.Match.Stage].Mode.Has(sim.Platforming)
	if flat && len(setup.Match.Players) == 2 && setup.State == nil && (len(setup.Openings) < 2 || setup.Openings[0].X != -toeToToe) {
		near := setup
		near.Openings = append(slices.Clone(setup.Openings), make([]Opening, 2-len(setup.Openings))...)
		near.Openings[0].X, near.Openings[1].X = -toeToToe, toeToToe
		simpler = append(simpler, fuzzer.Simpler[Setup]{Setup: near})
	}
	return simpler
}

const toeToToe = 40

func (t *target) StartFrom(setup Setup, w *world) (Setup, bool) {
	w.Frame = 0
	encoded, err := w.AppendBinary(nil)
	setup.Openings, setup.State = nil, encoded
	return setup, err == nil
}

func fields(differences []sim.Difference) (fields []fuzzer.Field) {
	for _, d := range differences {
		fields = append(fields, fuzzer.Field{Name: d.Field, A: d.A, B: d.B})
	}
	return fields
}
