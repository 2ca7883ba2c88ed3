// Package matchfuzz is Backstep as package fuzz sees it: how matches are
// set up and played, the checks that only this game has, what the runs reached,
// and the planted bugs that prove the checks can fail. A plant wraps the game or
// the link from outside, and leaves no trace in sim or rollback.
package matchfuzz

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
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

// CheckVersion refuses, for [fuzz.ReadCase], a set-up whose ruleset is too new or too large.
func (Setup) CheckVersion(setup []byte) error {
	var outline struct{ Rules *struct{ Version int } }
	if json.Unmarshal(setup, &outline) == nil && outline.Rules == nil {
		return errors.New("the case has no rules, so it is not of this game: one that package fuzz saved is for fuzz.Repro")
	} else if outline.Rules == nil {
		return nil // Decoding it will say what is wrong.
	}
	var stored struct{ Rules json.RawMessage }
	_ = json.Unmarshal(setup, &stored) // It has just been read.
	return cmp.Or(newer.Check("sim", outline.Rules.Version, sim.Version), replay.CheckRulesSize(stored.Rules))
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

// Case is a saved match of this game.
type Case = fuzz.Case[Setup]

// target is one worker's copy of the game.
type target struct {
	plant string
	modes []sim.Mode
	// brisk is stock with next to no wait before and after a round, or for a pickup.
	stock, brisk *sim.Rules
	coverage     *Coverage // nil for none
	from         *source   // nil unless every match starts from a replay

	// codecs has one for each ruleset known to be valid, since checking, packing
	// and parsing a ruleset each cost more than a short match does.
	codecs map[*sim.Rules]*codec
}

func newTarget(rules *sim.Rules, plant string, modes ...sim.Mode) *target {
	return &target{plant: plant, modes: modes, stock: rules, brisk: hurried(rules), codecs: map[*sim.Rules]*codec{}}
}

func (t *target) game() fuzz.Game[Setup, world, sim.Input] {
	return fuzz.Game[Setup, world, sim.Input]{Deal: t.Deal, Open: t.Open, Simpler: t.Simpler, StartFrom: t.StartFrom, Adopt: t.Adopt}
}

// Adopt takes a set-up of this search's rules and modes, and gives it this search's plant.
func (t *target) Adopt(setup Setup) (Setup, bool) {
	if setup.Rules == nil || int(setup.Match.Stage) >= len(t.stock.Stages) || !slices.Contains(t.modes, t.stock.Stages[setup.Match.Stage].Mode) {
		return setup, false
	}
	ours := t.stock
	if setup.Rules.Tuning != ours.Tuning {
		ours = t.brisk
	}
	same := setup.Rules.Hash() == ours.Hash()
	setup.Rules, setup.Plant = ours, t.plant
	return setup, same
}

func hurried(rules *sim.Rules) *sim.Rules {
	brisk := *rules
	t := &brisk.Tuning
	t.Intro, t.SlowMotion, t.Outro = min(t.Intro, 1), min(t.SlowMotion, 12), min(t.Outro, 60)
	brisk.Arena.PickupEvery, brisk.Arena.SuddenDeath = min(brisk.Arena.PickupEvery, 60), min(brisk.Arena.SuddenDeath, 5*sim.FrameRate)
	return &brisk
}

// Open trusts nothing in the set-up, which may come from a file.
func (t *target) Open(setup Setup) (*fuzz.Match[world, sim.Input], error) {
	plant, err := findPlant(setup.Plant)
	if err != nil {
		return nil, err
	}
	if t.codecs[setup.Rules] == nil {
		if setup.Rules == nil {
			return nil, errors.New("the case has no rules")
		}
		if err := setup.Rules.Validate(); err != nil {
			return nil, fmt.Errorf("the ruleset: %w", err)
		}
		t.codecs[setup.Rules] = new(codec)
	}
	start, err := setup.start()
	if err != nil {
		return nil, err
	}
	match := &fuzz.Match[world, sim.Input]{
		Start: &world{State: *start}, Players: len(setup.Match.Players), DroppedInput: sim.Gone,
		MaxFrames: 2 * 60 * sim.FrameRate,
		NewGame: func(on fuzz.Machine) rollback.Game[world, sim.Input] {
			return &machine{Machine: on, rules: setup.Rules, bug: plant.step}
		},
		Over:       func(w *world) bool { return w.Phase == sim.Over },
		Novelty:    func(w *world, reach func(string, int)) { novelty(setup.Rules, &w.State, reach) },
		Corrupt:    func(w *world) { w.Fighters[0].Meter = (w.Fighters[0].Meter + 7) % sim.MaxMeter },
		NewPlayers: func(random *rand.Rand) func(*world, []sim.Input) { return newPlayers(setup.Rules, start, random) },
		NewChecks: func(game rollback.Game[world, sim.Input], w *world) (_, _ func(*world, []sim.Input) *fuzz.Failure) {
			a := newAuditor(game.(*machine), w, t.coverage)
			return a.invariants, a.symmetry
		},
		NewRecorder: func(from *world) (func(rollback.Confirmed[world, sim.Input]), func() *fuzz.Failure) {
			r := t.record(setup, &from.State, plant)
			return r.add, r.verify
		},
	}
	if plant.step == nil {
		match.Amend = func(w, before *world, inputs []sim.Input) bool {
			return sim.Amend(setup.Rules, &w.State, &before.State, inputs)
		}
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
func (t *target) Simpler(setup Setup) iter.Seq2[Setup, int] {
	return func(yield func(Setup, int) bool) {
		if brisk := hurried(setup.Rules); brisk.Tuning != setup.Rules.Tuning {
			hurry := setup
			hurry.Rules = brisk
			if !yield(hurry, int(setup.Rules.Tuning.Intro-brisk.Tuning.Intro)) {
				return
			}
		}
		flat := !setup.Rules.Stages[setup.Match.Stage].Mode.Has(sim.Platforming)
		if flat && len(setup.Match.Players) == 2 && setup.State == nil && (len(setup.Openings) < 2 || setup.Openings[0].X != -toeToToe) {
			near := setup
			near.Openings = append(slices.Clone(setup.Openings), make([]Opening, 2-len(setup.Openings))...)
			near.Openings[0].X, near.Openings[1].X = -toeToToe, toeToToe
			yield(near, 0)
		}
	}
}

const toeToToe = 40

func (t *target) StartFrom(setup Setup, w *world) (Setup, bool) {
	w.Frame = 0
	encoded, err := w.AppendBinary(nil)
	setup.Openings, setup.State = nil, encoded
	return setup, err == nil
}

func fieldsOf(differences []sim.Difference) (fields []fuzz.Field) {
	for _, d := range differences {
		fields = append(fields, fuzz.Field{Name: d.Field, Offline: d.A, Other: d.B})
	}
	return fields
}
