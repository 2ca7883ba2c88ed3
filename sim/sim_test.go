package sim

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func start(t *testing.T, setup Setup) *State {
	t.Helper()
	s, err := NewState(Builtin(), setup)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func arena() string {
	stages := Builtin().Stages()
	return stages[slices.IndexFunc(stages, func(s Stage) bool { return s.Arena && s.MaxPlayers == 4 })].ID
}

func TestSetupsComeBackWithTheirDefaults(t *testing.T) {
	rules := Builtin()
	first, duel := rules.Fighters()[0], rules.Stages()[slices.IndexFunc(rules.Stages(), func(s Stage) bool { return !s.Arena })].ID
	teams := []Player{{"halo", 1}, {"brick", 2}, {"rook", 1}}
	for _, c := range []struct{ given, want Setup }{
		{Setup{Players: []Player{{}, {Fighter: "HALO"}}}, Setup{[]Player{{first, 0}, {"halo", 0}}, duel, 0, 2, 60}},
		{Setup{Players: teams, Stage: arena(), Seed: 9}, Setup{teams, arena(), 9, 5, 180}},
		{Setup{teams, arena(), 1, 7, -5}, Setup{teams, arena(), 1, 7, -1}},
	} {
		s := start(t, c.given)
		if got := s.Setup(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
		if again := start(t, s.Setup()); again.Checksum() != s.Checksum() {
			t.Errorf("%+v does not start the same match again: %v", c.want, Diff(s, again))
		}
	}
}

func TestABadSetupNamesItsFault(t *testing.T) {
	two := make([]Player, 2)
	for want, setup := range map[string]Setup{
		"least 2 players, not 0":   {},
		"for 4 players, not 5":     {Players: make([]Player, 5), Stage: arena()},
		`no fighter "ryu", only `:  {Players: []Player{{}, {Fighter: "ryu"}}},
		`no stage "moon", only `:   {Players: two, Stage: "moon"},
		"ToWin cannot be 258":      {Players: two, ToWin: 258},
		"ToWin cannot be -1":       {Players: two, ToWin: -1},
		"1 to 99, not 100":         {Players: two, ToWin: 100},
		"cannot last 65596 second": {Players: two, Seconds: 65596},
		"same team":                {Players: []Player{{Team: 1}, {Team: 1}}, Stage: arena()},
	} {
		if _, err := NewState(Builtin(), setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRulesWithNoDuelStageHaveNoDefault(t *testing.T) {
	rules := Builtin()
	rules.rules.Stages = slices.DeleteFunc(rules.rules.Stages, func(s sim.Stage) bool { return s.Mode == sim.ModeDuel })
	if _, err := NewState(rules, Setup{Players: make([]Player, 2)}); err == nil || !strings.Contains(err.Error(), arena()) {
		t.Errorf("got %v, want the stages that there are", err)
	}
}

func TestAHitShowsInTheViewAndTheEvents(t *testing.T) {
	s := start(t, Setup{Players: make([]Player, 2)})
	for range 300 {
		s.Step(Right, 0)
	}
	isHit := func(e Event) bool { return e.Kind == "hit" }
	for !slices.ContainsFunc(s.Events(), isHit) && s.Frame() < 330 {
		s.Step(Light, 0)
	}
	events, a, b := s.Events(), s.Fighter(0), s.Fighter(1)
	i := slices.IndexFunc(events, isHit)
	if i < 0 {
		t.Fatal("nothing hit")
	}
	if hit := events[i]; hit.Slot != 0 || hit.Target != 1 || hit.Damage != b.FullHealth-b.Health || hit.X <= a.X || hit.Y <= 0 {
		t.Errorf("%+v, from %+v to %+v", hit, a, b)
	}
	if a.Action != "attack" || a.Move == "" || a.Facing != 1 || a.Meter == 0 || b.Action != "hitstun" || b.Move != "" || b.Combo != 1 {
		t.Errorf("%+v hit %+v", a, b)
	}

	var other State
	s.CopyTo(&other)
	other.Step(0, 0)
	if !slices.Contains(Diff(s, &other), Difference{"frame", strconv.Itoa(s.Frame()), strconv.Itoa(s.Frame() + 1)}) {
		t.Errorf("a step changed %v", Diff(s, &other))
	}
	if other.CopyTo(s); s.Events() != nil {
		t.Errorf("a copy kept the events of the state that it replaced: %v", s.Events())
	}
}

// Programs compare with these words, so none of them may change or go.
func TestTheWordsForActionsAndEvents(t *testing.T) {
	var actions, kinds []string
	for a := range sim.ActionCount {
		actions = append(actions, a.String())
	}
	for k := range sim.EventKindCount {
		kinds = append(kinds, k.String())
	}
	for promised, have := range map[string][]string{
		"idle walk walk-back crouch jump-squat jump land dash back-dash attack blockstun hitstun juggled knockdown " +
			"wakeup throwing thrown throw-broken rewind knocked-out victory": actions,
		"swing hit block armour trade grab slam break fire clash fizzle beam super jump land fall dash backstep ko " +
			"fight round-end drop pickup shoot rail graze ricochet blast reflect respawn sudden-death": kinds,
	} {
		for word := range strings.FieldsSeq(promised) {
			if !slices.Contains(have, word) {
				t.Errorf("%q is gone", word)
			}
		}
	}
}

func TestLoadLaysAFolderOverTheBuiltins(t *testing.T) {
	dir := t.TempDir()
	if _, err := content.Export(dir); err != nil {
		t.Fatal(err)
	}
	rook, err := os.ReadFile(filepath.Join(dir, "rook.toml"))
	if err != nil {
		t.Fatal(err)
	}
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(dir, "crow.toml"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(strings.Replace(string(rook), `"rook"`, `"crow"`, 1))
	if rules, err := Load(dir); err != nil || !slices.Contains(rules.Fighters(), "crow") || rules.Hash() == Builtin().Hash() {
		t.Errorf("no new fighter: %v", err)
	}
	write("format = ")
	if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), "crow.toml") {
		t.Errorf("got %v", err)
	}
}

func TestStepWantsAnInputForEachPlayer(t *testing.T) {
	s := start(t, Setup{Players: make([]Player, 2)})
	s.Step(Up)
	if want := "sim: Step was given 1 inputs for 2 players"; s.Err() == nil || s.Err().Error() != want || s.Frame() != 0 || !s.Over() {
		t.Errorf("at frame %d the error is %v, want %q", s.Frame(), s.Err(), want)
	}
}

func TestSteppingAndCopyingDoNotAllocate(t *testing.T) {
	s := start(t, Setup{Players: make([]Player, 4), Stage: arena()})
	snapshot := new(State)
	if n := testing.AllocsPerRun(300, func() {
		s.Step(Right, Heavy, Stick(-2, 1), Up)
		s.CopyTo(snapshot)
	}); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestAMatchNeedsRules(t *testing.T) {
	for _, rules := range []*Rules{nil, {}} {
		if _, err := NewState(rules, Setup{Players: make([]Player, 2)}); err == nil || !strings.Contains(err.Error(), "Builtin") {
			t.Errorf("got %v", err)
		}
	}
}
