package content

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// scene is a fighter with full meter, facing right, and a dummy.
type scene struct {
	*sim.State
	t           *testing.T
	rules       *sim.Rules
	scratch     sim.Scratch
	hero, dummy *sim.Fighter
	guard       sim.Input // what the dummy holds
	events      []sim.Event
}

// newScene puts the two a gap apart, measured between their pushboxes.
func newScene(t *testing.T, rules *sim.Rules, hero, dummy int, gap int32) *scene {
	t.Helper()
	state, err := sim.NewState(rules, sim.Duel(uint8(hero), uint8(dummy)))
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{State: state, t: t, rules: rules, hero: &state.Fighters[0], dummy: &state.Fighters[1]}
	for s.Phase != sim.Fight {
		s.step(0)
	}
	half := func(c int) fixed.Num { return rules.Characters[c].Bodies[sim.Standing].Pushbox.Max.X }
	s.hero.Place(fixed.Vec{X: -half(hero) - fixed.Int(gap)})
	s.dummy.Place(fixed.Vec{X: half(dummy)})
	s.hero.Meter, s.events = sim.MaxMeter, nil
	return s
}

func (s *scene) step(in sim.Input) {
	sim.Step(s.rules, s.State, []sim.Input{in, s.guard}, &s.scratch)
	s.events = append(s.events, s.scratch.Events()...)
}

// until holds an input until something is so, and reports whether that came about.
func (s *scene) until(in sim.Input, done func() bool) bool {
	for range 240 {
		if done() {
			return true
		}
		s.step(in)
	}
	return false
}

var stickAndButtons = regexp.MustCompile(`^(?:j\.)?(\d*)(\D*)$`)

// keys returns the frames of an input: one for each direction, with the buttons on the last.
func keys(notation string) []sim.Input {
	for _, charge := range []sim.Motion{sim.ChargeBack, sim.ChargeDown} {
		notation = strings.Replace(notation, charge.String(), charge.Steps(), 1)
	}
	parts := stickAndButtons.FindStringSubmatch(notation)
	frames := []sim.Input{0}
	for _, digit := range []byte(parts[1]) {
		frames = append(frames, sim.FromNumpad(digit-'0', 1))
	}
	if len(frames) == 1 {
		frames = append(frames, 0)
	}
	for _, letter := range parts[2] {
		frames[len(frames)-1] |= map[rune]sim.Input{'L': sim.Light, 'H': sim.Heavy, 'S': sim.Special, 'T': sim.Throw}[letter]
	}
	return frames
}

// press makes an input. For one in the air it first jumps, and waits to be coming down.
func (s *scene) press(notation string) {
	if strings.HasPrefix(notation, "j.") {
		s.until(sim.Up, func() bool { return s.hero.Stance == sim.Airborne })
		s.until(0, func() bool { return s.hero.Vel.Y < 0 && s.hero.Pos.Y < fixed.Int(215) })
		if !strings.ContainsAny(notation, "36S") {
			s.until(0, func() bool { return s.hero.Pos.Y < fixed.Int(190) })
		}
	}
	for _, in := range keys(notation) {
		s.step(in)
	}
}

func (s *scene) count(kinds ...sim.EventKind) (n int) {
	for _, event := range s.events {
		if event.Slot == 0 && slices.Contains(kinds, event.Kind) {
			n++
		}
	}
	return n
}

// spellings returns an input with each button that can finish it.
func spellings(input string) []string {
	if strings.ContainsAny(input, buttonLetters) {
		return []string{input}
	}
	return []string{input + "L", input + "H", input + "S"}
}

// reach is a gap from which a move should connect: a trap or a dive lands some way off.
func reach(d *MoveData) int32 {
	switch {
	case slices.Contains(d.Notes, "trap"):
		return 150
	case d.Class == "special" && d.Inputs[0][0] == 'j':
		return 100
	}
	return 2
}

func TestEachInputMakesItsMoveAndEveryHitLands(t *testing.T) {
	rules := Builtin()
	for hero, c := range rules.Characters {
		for index, d := range MoveList(rules, hero) {
			for _, input := range d.Inputs {
				for _, notation := range spellings(input) {
					for dummy, target := range rules.Characters {
						s := newScene(t, rules, hero, dummy, reach(&d))
						if s.press(notation); s.hero.Action != sim.Attack || int(s.hero.Move) != index {
							t.Fatalf("%s: %s gave %v %s, want %s", c.ID, notation, s.hero.Action, c.Moves[s.hero.Move].ID, d.ID)
						}
						want := len(c.Moves[index].Hits)
						for _, fire := range c.Moves[index].Fires {
							want += int(c.Shots[fire.Shot].Hits)
						}
						s.until(0, func() bool { return s.count(sim.EventHit, sim.EventSlam) == want })
						if int(s.dummy.Combo) != want {
							t.Errorf("%s's %s is a combo of %d on %s, want %d", c.ID, notation, s.dummy.Combo, target.ID, want)
						}
						if lost := int(target.Health - s.dummy.Health); want == 1 && lost != d.Damage {
							t.Errorf("%s's %s took %d from %s, and is listed as %d", c.ID, notation, lost, target.ID, d.Damage)
						}
					}
				}
			}
		}
	}
}

func TestEveryGroundAttackReachesACrouchingOpponent(t *testing.T) {
	rules := Builtin()
	for hero, c := range rules.Characters {
		for _, d := range MoveList(rules, hero) {
			for dummy, target := range rules.Characters {
				if input := spellings(d.Inputs[0])[0]; input[0] != 'j' {
					s := newScene(t, rules, hero, dummy, reach(&d))
					s.guard = sim.Down
					if s.press(input); !s.until(0, func() bool { return s.dummy.Health < target.Health }) {
						t.Errorf("%s's %s passes over a crouching %s", c.ID, input, target.ID)
					}
				}
			}
		}
	}
}

func TestTheListedAdvantageIsWhatTheSimGives(t *testing.T) {
	rules := Builtin()
	for hero, c := range rules.Characters {
		for index, d := range MoveList(rules, hero) {
			block := sim.Right | sim.Down
			if slices.Contains(d.Notes, "overhead") {
				block = sim.Right
			}
			for guard, want := range map[sim.Input]*int{0: d.OnHit, block: d.OnBlock} {
				if want == nil {
					continue
				}
				// In the corner the dummy cannot walk out of reach.
				s := newScene(t, rules, hero, 0, 0)
				shift := fixed.Vec{X: rules.Stages[0].HalfWidth - rules.Tuning.WallGap - s.dummy.Pos.X}
				s.hero.Place(s.hero.Pos.Add(shift))
				s.dummy.Place(s.dummy.Pos.Add(shift))
				s.guard = guard
				s.press(spellings(d.Inputs[0])[0])
				blows := len(c.Moves[index].Hits) + len(c.Moves[index].Fires)
				if !s.until(0, func() bool { return s.count(sim.EventHit, sim.EventBlock) == blows }) {
					t.Errorf("%s's %s did not connect %d times with a dummy holding %v", c.ID, d.ID, blows, guard)
					continue
				}
				got := 0
				s.until(0, func() bool {
					switch ours, theirs := s.hero.Action.Free(), s.dummy.Action.Free(); {
					case ours && theirs:
						return true
					case ours:
						got++
					case theirs:
						got--
					}
					return false
				})
				if got != *want {
					t.Errorf("%s's %s is %+d against a dummy holding %v, and is listed as %+d", c.ID, d.ID, got, guard, *want)
				}
			}
		}
	}
}
