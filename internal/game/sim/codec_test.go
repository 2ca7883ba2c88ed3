package sim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// leaves calls visit with every number in a value.
func leaves(path string, v reflect.Value, visit func(path string, leaf reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			leaves(path+"."+v.Type().Field(i).Name, v.Field(i), visit)
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			leaves(fmt.Sprintf("%s[%d]", path, i), v.Index(i), visit)
		}
	default:
		visit(path, v)
	}
}

func flip(leaf reflect.Value, bit int) {
	switch {
	case leaf.CanInt():
		leaf.SetInt(leaf.Int() ^ 1<<bit)
	case leaf.CanUint():
		leaf.SetUint(leaf.Uint() ^ 1<<bit)
	}
}

func TestEveryFieldIsInTheChecksum(t *testing.T) {
	s := newState(t, sparRules(t), sim.ModeArena.Setup(yard, make([]sim.Player, sim.MaxPlayers)...))
	for slot := range s.Live {
		s.Live[slot] = sim.PoolSize
	}
	sum, count := s.Checksum(), 0
	leaves("State", reflect.ValueOf(s).Elem(), func(path string, leaf reflect.Value) {
		count++
		for _, bit := range []int{0, leaf.Type().Bits() - 1} {
			if flip(leaf, bit); s.Checksum() == sum {
				t.Errorf("the checksum misses bit %d of %s", bit, path)
			}
			flip(leaf, bit)
		}
	})
	if count < 4*sim.PoolSize {
		t.Errorf("only %d fields were tried", count)
	}
}

func TestDiffNamesTheFields(t *testing.T) {
	sc := apart(t, 300)
	var other sim.State
	sc.CopyTo(&other)
	is(t, "differences of a copy", len(sim.Diff(sc.State, &other)), 0)

	sc.b.Vel.X, other.Fighters[1].Vel.X = fixed.One*13/4, fixed.One*7/2
	other.Fighters[0].Action = sim.Crouch
	other.Fighters[1].TrailY[7] = -3
	other.Fighters[1].Control.Held = 1 << 13
	want := []sim.Difference{
		{Field: "fighter[0].action", A: "idle", B: "crouch"},
		{Field: "fighter[1].vel.x", A: "3.25", B: "3.5"},
		{Field: "fighter[1].control.held", A: "5 (0)", B: "5 (8192)"},
		{Field: "fighter[1].trail_y[7]", A: "0", B: "-3"},
	}
	if got := sim.Diff(sc.State, &other); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	sc.CopyTo(&other)
	other.Live[0] = 1
	is(t, "an entity that one lacks", sim.Diff(sc.State, &other)[1], sim.Difference{Field: "fighter[0].entity[0].pos.x", A: "none", B: "0"})
}

func TestDiffNamesWhoseGearItIs(t *testing.T) {
	rules := content.Builtin()
	s, err := sim.NewState(rules, sim.ModeArena.Setup(rules.StagesFor(sim.ModeArena)[0], make([]sim.Player, 3)...))
	if err != nil {
		t.Fatal(err)
	}
	var other sim.State
	s.CopyTo(&other)
	other.Arena.Gear[2].Guard++
	if got := sim.Diff(s, &other); len(got) != 1 || !strings.HasPrefix(got[0].Field, "fighter[2].") {
		t.Errorf("got %v", got)
	}
}

func TestABadEncodingIsRefusedByName(t *testing.T) {
	good, _ := apart(t, 300).AppendBinary(nil)
	for want, data := range map[string][]byte{
		"cut off":       good[:len(good)-1],
		"1 bytes too":   append(slices.Clone(good), 0),
		"sim version 9": append([]byte{9}, good[1:]...),
	} {
		if err := new(sim.State).UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheHashCoversTheRulesButNotTheirNamesOrLooks(t *testing.T) {
	rules := sparRules(t)
	hash := rules.Hash()
	leaves("Rules", reflect.ValueOf(rules).Elem(), func(path string, leaf reflect.Value) {
		old := reflect.ValueOf(leaf.Interface())
		switch leaf.Kind() {
		case reflect.String:
			leaf.SetString(leaf.String() + "x")
		case reflect.Bool:
			leaf.SetBool(!leaf.Bool())
		default:
			flip(leaf, 0)
		}
		cosmetic := strings.HasSuffix(path, ".Name") || strings.HasSuffix(path, ".Look") || strings.HasSuffix(path, ".Pose") || strings.HasSuffix(path, ".Trials")
		is(t, "the same hash with another "+path, rules.Hash() == hash, cosmetic)
		leaf.Set(old)
	})

	text, err := json.Marshal(rules)
	var stored sim.Rules
	if err != nil || json.Unmarshal(text, &stored) != nil {
		t.Fatal("the rules do not go through JSON")
	}
	is(t, "the hash after storing", stored.Hash(), hash)
}

// The file is never changed. It has a value of every type that a ruleset holds,
// so a new field in any of them shows here unless its zero is left out.
func TestARulesetOfVersion1KeepsItsJSONAndItsHash(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1/rules.json")
	var rules sim.Rules
	if err = errors.Join(err, json.Unmarshal(stored, &rules)); err != nil {
		t.Fatal(err)
	}
	is(t, "its fault", rules.Validate(), nil)
	is(t, "its hash", fmt.Sprintf("%016x", rules.Hash()), "471f375196c65e44")
	text, _ := json.Marshal(&rules)
	is(t, "the same JSON", bytes.Equal(text, bytes.TrimSpace(stored)), true)
}

// Rules come from strangers in replays, so whatever Validate lets by must be playable.
func TestRulesThatPassValidateAreSafe(t *testing.T) {
	rules := sparRules(t)
	refused, seed := 0, uint64(0)
	leaves("Rules", reflect.ValueOf(rules).Elem(), func(path string, leaf reflect.Value) {
		if seed++; !leaf.CanInt() && !leaf.CanUint() {
			return
		}
		var onlyArena uint64
		if strings.Contains(path, ".Arena") || strings.Contains(path, ".Stages[1]") {
			onlyArena = 1
		}
		bit := leaf.Type().Bits() - 1 - int(seed%3)*leaf.Type().Bits()/4
		flip(leaf, bit)
		defer flip(leaf, bit)
		if rules.Validate() != nil {
			refused++
			return
		}
		brawl(t, rules, seed*5+1+2*onlyArena, func(s *sim.State, _ []sim.Input) {
			if s.Frame%4 != 0 {
				return
			}
			if err := s.Validate(rules); err != nil {
				t.Fatalf("with bit %d of %s changed, frame %d: %v", bit, path, s.Frame, err)
			}
			s.Timer = min(s.Timer, 600)
			s.RoundsToWin = 1
		})
	})
	if refused < 100 {
		t.Errorf("only %d rulesets were refused", refused)
	}
}

// States come from strangers too: whatever decodes and validates can be stepped.
func FuzzState(f *testing.F) {
	rules := content.Builtin()
	for seed := range uint64(5) {
		brawl(f, rules, seed, func(s *sim.State, _ []sim.Input) {
			if s.Frame%300 == 0 {
				data, _ := s.AppendBinary(nil)
				f.Add(data, uint16(s.Checksum()))
			}
		})
	}
	var scratch sim.Scratch
	f.Fuzz(func(t *testing.T, data []byte, held uint16) {
		var s sim.State
		if s.UnmarshalBinary(data) != nil || s.Validate(rules) != nil {
			return
		}
		if again, _ := s.AppendBinary(nil); !slices.Equal(again, data) {
			t.Fatal("it encodes differently")
		}
		for range 90 {
			in := sim.Input(held) &^ sim.Gone
			sim.Step(rules, &s, []sim.Input{in, in >> 3, 0, in >> 1}, &scratch)
			held = held*31 + 7
		}
	})
}
