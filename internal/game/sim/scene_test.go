package sim_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	wall    = 600 // how far from the middle a fighter can stand in the dojo
	pushbox = 50  // how near to each other two can stand
)

// scene is two sparring partners, a on the left and b on the right, in mid-round.
type scene struct {
	*sim.State
	t       testing.TB
	rules   *sim.Rules
	a, b    *sim.Fighter
	scratch sim.Scratch
	events  []stamped
	others  sim.Input // what any further players hold
	facing  [2]int8   // for which the scripts are written
}

type stamped struct {
	sim.Event
	frame int
}

func sparRules(t testing.TB) *sim.Rules {
	t.Helper()
	rules, err := content.Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	rules.Characters = slices.DeleteFunc(rules.Characters, func(c sim.Character) bool { return c.ID != "spar" })
	rules.Stages = slices.DeleteFunc(rules.Stages, func(s sim.Stage) bool { return s.ID != "dojo" && s.ID != "yard" })
	return rules
}

func newState(t testing.TB, rules *sim.Rules, setup sim.Setup) *sim.State {
	t.Helper()
	s, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// at puts the fighters at two places. The scene's frames count from there.
func at(t testing.TB, ax, bx int32) *scene {
	t.Helper()
	return staged(t, sim.Duel(0, 0), ax, bx)
}

func staged(t testing.TB, setup sim.Setup, ax, bx int32) *scene {
	t.Helper()
	sc := &scene{t: t, rules: sparRules(t), facing: [2]int8{1, -1}}
	sc.State = newState(t, sc.rules, setup)
	sc.a, sc.b = &sc.Fighters[0], &sc.Fighters[1]
	sc.wait(int(sc.rules.Tuning.Intro))
	sc.a.Place(fixed.Vec{X: fixed.Int(ax)})
	sc.b.Place(fixed.Vec{X: fixed.Int(bx)})
	sc.Frame, sc.events = 0, nil
	return sc
}

func apart(t testing.TB, distance int32) *scene { return at(t, -distance/2, distance/2) }

// script reads numpad notation. "236L" is a frame each of 2, 3 and 6 with Light
// on the last, and "4*10" is ten frames of 4.
func script(text string, facing int8) (inputs []sim.Input) {
	for _, word := range strings.Fields(text) {
		word, times, repeats := strings.Cut(word, "*")
		for _, c := range word {
			if button := sim.ButtonFor(c); button != 0 {
				inputs[len(inputs)-1] |= button
			} else {
				inputs = append(inputs, sim.FromNumpad(uint8(c-'0'), facing))
			}
		}
		if n, _ := strconv.Atoi(times); repeats {
			inputs = append(inputs, slices.Repeat(inputs[len(inputs)-1:], n-1)...)
		}
	}
	return inputs
}

// play runs both scripts to the end of the longer.
func (sc *scene) play(a, b string) *scene {
	sc.t.Helper()
	scripts := [2][]sim.Input{script(a, sc.facing[0]), script(b, sc.facing[1])}
	for i := range max(len(scripts[0]), len(scripts[1])) {
		var inputs [2]sim.Input
		for slot, s := range scripts {
			if i < len(s) {
				inputs[slot] = s[i]
			}
		}
		sc.step(inputs[0], inputs[1])
	}
	return sc
}

func (sc *scene) step(a, b sim.Input) {
	sc.t.Helper()
	sim.Step(sc.rules, sc.State, []sim.Input{a, b, sc.others, sc.others}, &sc.scratch)
	if err := sc.Validate(sc.rules); err != nil {
		sc.t.Fatalf("frame %d: %v", sc.Frame, err)
	}
	for _, event := range sc.scratch.Events() {
		sc.events = append(sc.events, stamped{event, int(sc.Frame)})
	}
}

func (sc *scene) wait(frames int) *scene {
	sc.t.Helper()
	for range frames {
		sc.step(0, 0)
	}
	return sc
}

// until waits for something, and returns the frame on which it became true.
func (sc *scene) until(happened func() bool) int {
	sc.t.Helper()
	for range 1000 {
		if happened() {
			return int(sc.Frame)
		}
		sc.step(0, 0)
	}
	sc.t.Fatal("it never happened")
	return 0
}

// frames returns when events of a kind happened.
func (sc *scene) frames(kind sim.EventKind) (frames []int) {
	for _, event := range sc.events {
		if event.Kind == kind {
			frames = append(frames, event.frame)
		}
	}
	return frames
}

func (sc *scene) saw(kind sim.EventKind, frames ...int) {
	sc.t.Helper()
	if got := sc.frames(kind); !slices.Equal(got, frames) {
		sc.t.Errorf("%v on frames %v, want %v", kind, got, frames)
	}
}

func (sc *scene) health(a, b int16) {
	sc.t.Helper()
	if sc.a.Health != a || sc.b.Health != b {
		sc.t.Errorf("health is %d and %d, want %d and %d", sc.a.Health, sc.b.Health, a, b)
	}
}

// doing returns the name of a fighter's move, or of their action if it is no move.
func (sc *scene) doing(f *sim.Fighter) string {
	if f.Action == sim.Attack {
		return sc.rules.Characters[0].Moves[f.Move].ID
	}
	return f.Action.String()
}

// advantage returns by how many frames a is free before b.
func (sc *scene) advantage() int {
	sc.t.Helper()
	frames := 0
	sc.until(func() bool {
		if sc.a.Action.Free() {
			frames++
		}
		if sc.b.Action.Free() {
			frames--
		}
		return sc.a.Action.Free() && sc.b.Action.Free()
	})
	return frames
}

func is[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
