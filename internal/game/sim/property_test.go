package sim_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// brawl plays a seeded match between bots and mashers, a duel or an arena, and shows each frame's
// state and inputs to visit before stepping it. A third of the duels are between
// twins who mirror each other until the first blow, to make same-frame ties.
func brawl(t testing.TB, rules *sim.Rules, seed uint64, visit func(s *sim.State, inputs []sim.Input)) {
	random := rand.New(rand.NewPCG(seed, 0))
	setup := sim.Setup{Seed: uint32(seed), RoundsToWin: 2, RoundSeconds: 15}
	players := 2
	if arenas := rules.StagesFor(sim.ModeArena); seed%5 >= 3 {
		setup.Stage, setup.RoundsToWin, setup.RoundSeconds, players = arenas[random.IntN(len(arenas))], 3, 25, 2+random.IntN(3)
	}
	teams := players > 2 && random.IntN(2) == 0
	for slot := range uint8(players) {
		setup.Players = append(setup.Players, sim.Player{Character: uint8(random.IntN(len(rules.Characters)))})
		if teams {
			setup.Players[slot].Team = 1 + slot%2
		}
	}
	twins := seed%5 == 0
	if twins {
		setup.Players[1] = setup.Players[0]
	}
	s := newState(t, rules, setup)
	inputs := make([]sim.Input, s.Players)
	bots := make([]*bot.Bot, s.Players)
	for slot := range bots {
		s.Fighters[slot].Meter = sim.MaxMeter
		if random.IntN(3) > 0 {
			bots[slot] = bot.New(rules, slot, random.Uint64(), bot.Hard)
		}
	}
	var scratch sim.Scratch
	for s.Phase != sim.Over {
		for slot, b := range bots {
			if b != nil {
				inputs[slot] = b.Input(s)
			} else if random.IntN(4) == 0 {
				inputs[slot] = sim.Input(random.Uint32()) &^ sim.Gone &^ (sim.Input(random.Uint32()) & sim.Buttons)
			}
		}
		if s.Mode.Has(sim.Weapons) {
			stock(rules, s, random)
			if seed%4 == 0 && s.Frame > 700 {
				inputs[0] = sim.Gone
			}
		}
		if twins && s.Round < 2 {
			inputs[1] = inputs[0].Mirror()
		}
		visit(s, inputs)
		sim.Step(rules, s, inputs, &scratch)
		for _, e := range scratch.Events() {
			if !e.Kind.HappensIn(s.Mode) {
				t.Fatalf("the %v has had the event %v, which the table of events says that it cannot", s.Mode, e.Kind)
			}
		}
	}
}

// stock now and then hands a fighter a weapon or a shield, to crowd the arena.
func stock(rules *sim.Rules, s *sim.State, random *rand.Rand) {
	slot, item := random.IntN(int(s.Players)), sim.Item(1+random.IntN(int(sim.Shield)))
	switch gear := &s.Arena.Gear[slot]; {
	case random.IntN(20) > 0 || s.Fighters[slot].Health == 0:
	case item == sim.Shield:
		gear.Shield = 60
	case gear.Weapon == sim.NoItem:
		gear.Weapon, gear.WeaponState, gear.Ammo = item, sim.Ready, rules.Arena.Weapon(item).Ammo
	}
}

func forBrawls(t *testing.T, visit func(rules *sim.Rules, s *sim.State, inputs []sim.Input)) {
	for _, rules := range []*sim.Rules{sparRules(t), content.Builtin()} {
		for seed := range uint64(40) {
			brawl(t, rules, seed, func(s *sim.State, inputs []sim.Input) {
				if visit(rules, s, inputs); t.Failed() {
					t.Fatalf("seed %d, frame %d", seed, s.Frame)
				}
			})
		}
	}
}

// commutes checks that changing a state and stepping it is the same as stepping
// it and changing it. A new round is left out: it puts each slot on its own side.
func commutes(t *testing.T, change func(s *sim.State, inputs []sim.Input)) {
	var before, after sim.State
	var scratch sim.Scratch
	forBrawls(t, func(rules *sim.Rules, s *sim.State, inputs []sim.Input) {
		s.CopyTo(&after)
		sim.Step(rules, &after, inputs, &scratch)
		change(&after, slices.Clone(inputs))

		s.CopyTo(&before)
		changed := slices.Clone(inputs)
		change(&before, changed)
		sim.Step(rules, &before, changed, &scratch)
		if after.Round == s.Round && !before.Equal(&after) {
			t.Errorf("the two differ: %v", sim.Diff(&before, &after))
		}
	})
}

func TestMirroringTheStageMirrorsTheMatch(t *testing.T) {
	commutes(t, func(s *sim.State, inputs []sim.Input) {
		s.Mirror()
		for slot := range inputs {
			inputs[slot] = inputs[slot].Mirror()
		}
	})
}

func TestSwappingSlotsSwapsTheMatch(t *testing.T) {
	commutes(t, func(s *sim.State, inputs []sim.Input) {
		last := len(inputs) - 1
		s.Swap(0, last)
		inputs[0], inputs[last] = inputs[last], inputs[0]
	})
}

func TestTwinsWhoMirrorEachOtherStayLevel(t *testing.T) {
	rules := content.Builtin()
	for seed := uint64(0); seed < 200; seed += 5 {
		brawl(t, rules, seed, func(s *sim.State, _ []sim.Input) {
			if a, b := &s.Fighters[0], &s.Fighters[1]; s.Round == 1 && (a.Health != b.Health || a.Pos.X != -b.Pos.X) {
				t.Fatalf("seed %d, frame %d: health %d and %d, at %v and %v", seed, s.Frame, a.Health, b.Health, a.Pos, b.Pos)
			}
		})
	}
}

func TestEveryStateIsValidAndSurvivesEncoding(t *testing.T) {
	var decoded sim.State
	var encoded []byte
	forBrawls(t, func(rules *sim.Rules, s *sim.State, _ []sim.Input) {
		if err := s.Validate(rules); err != nil {
			t.Error(err)
		}
		if s.Frame%16 != 0 {
			return
		}
		encoded, _ = s.AppendBinary(encoded[:0])
		if err := decoded.UnmarshalBinary(encoded); err != nil || !decoded.Equal(s) {
			t.Errorf("decoding: %v, %v", err, sim.Diff(s, &decoded))
		}
	})
}

func TestScratchAndDeadEntitiesNeverAffectAStep(t *testing.T) {
	var used sim.State
	var usedScratch sim.Scratch
	forBrawls(t, func(rules *sim.Rules, s *sim.State, inputs []sim.Input) {
		if s.Frame%8 != 0 {
			return
		}
		var fresh sim.State
		s.CopyTo(&fresh)
		s.CopyTo(&used)
		sim.Step(rules, &fresh, inputs, new(sim.Scratch))
		sim.Step(rules, &used, inputs, &usedScratch)
		is(t, "the checksum", used.Checksum(), fresh.Checksum())
	})
}
