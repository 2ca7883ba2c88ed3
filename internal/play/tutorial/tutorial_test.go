package tutorial_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/internal/play/tutorial"
	"github.com/backstep-game/backstep/internal/play/tutorial/pupil"
)

var rules = content.Builtin()

func start(t *testing.T, rules *sim.Rules, fighter int) *tutorial.Tutorial {
	t.Helper()
	course, err := tutorial.New(rules, uint8(fighter))
	if err != nil {
		t.Fatal(err)
	}
	return course
}

// follow plays by the prompts until something is so, and returns the seconds that a clock would show.
func follow(t *testing.T, course *tutorial.Tutorial, until func() bool) float64 {
	t.Helper()
	var (
		p       pupil.Pupil
		owed    float64
		latched sim.Input
		frames  int
	)
	for ; !until(); frames++ {
		if goal, count := course.Goal(); frames > 300*sim.FrameRate {
			t.Fatalf("stuck at %q, done %d times", goal.Ask, count)
		}
		latched |= p.Input(course)
		if owed += course.Pace(); owed >= 1 {
			course.Tick(latched)
			owed, latched = owed-1, 0
		}
	}
	return float64(frames) / sim.FrameRate
}

func TestANewcomerFinishesInAboutTwoMinutes(t *testing.T) {
	for fighter, c := range rules.Characters {
		t.Run(c.ID, func(t *testing.T) {
			course := start(t, rules, fighter)
			seconds := follow(t, course, course.Done)
			t.Logf("%.0f s", seconds)
			if len(course.Lessons) != 12 || course.Score() != 12 || seconds < 80 || seconds > 150 {
				t.Errorf("%d lessons, %d of them passed, took %.0f s", len(course.Lessons), course.Score(), seconds)
			}
		})
	}
}

func TestOnlyTheDeedCounts(t *testing.T) {
	tapping := func(in sim.Input, every int) func(int) sim.Input {
		return func(frame int) sim.Input {
			if frame%every == 0 {
				return in
			}
			return in &^ sim.Buttons
		}
	}
	for ask, wrong := range map[string]func(frame int) sim.Input{
		"Walk forward":             tapping(sim.Left, 1),
		"Dash in":                  tapping(sim.Right, 1),
		"Land three light attacks": tapping(sim.Left|sim.Light, 40),
		"Land two heavy attacks":   tapping(sim.Right|sim.Light, 40),
		"Block high":               tapping(sim.Left|sim.Down, 1),
		"Block low":                tapping(sim.Left, 1),
		"Throw the coach":          tapping(sim.Right|sim.Heavy, 60),
		"Break a throw":            tapping(0, 1),
		"Cross into Airmail":       tapping(sim.Special, 60),
		"Roll away":                tapping(sim.Down, 1),
		"Escape":                   tapping(sim.Light, 9),
		"Take back a swing":        tapping(sim.Backstep, 60),
	} {
		course := start(t, rules, 0)
		follow(t, course, func() bool { goal, _ := course.Goal(); return goal.Ask == ask })
		for frame := range 20 * sim.FrameRate {
			course.Tick(wrong(frame + 1))
		}
		if goal, count := course.Goal(); goal.Ask != ask || count != 0 {
			t.Errorf("doing the wrong thing at %q led to %q, done %d times", ask, goal.Ask, count)
		}
	}
}

func TestEveryLessonCanBeSkipped(t *testing.T) {
	course := start(t, rules, 0)
	for range course.Lessons {
		course.Tick(0)
		course.Skip()
	}
	course.Tick(0)
	if course.Skip(); !course.Done() || course.Score() != 0 {
		t.Errorf("done is %v after skipping all, with %d passed", course.Done(), course.Score())
	}
}

func TestAFighterWithoutSpecialsIsNotAskedForThem(t *testing.T) {
	plain := content.Builtin()
	c := &plain.Characters[1]
	commands := c.Commands[:0]
	for _, command := range c.Commands {
		if c.Moves[command.Move].Class == sim.ClassNormal {
			commands = append(commands, command)
		}
	}
	c.Commands = commands
	course := start(t, plain, 1)
	if follow(t, course, course.Done); len(course.Lessons) != 9 {
		t.Errorf("there are %d lessons", len(course.Lessons))
	}
}

func TestRulesWithNoDuelStageAreRefused(t *testing.T) {
	arenas := content.Builtin()
	arenas.Stages = slices.DeleteFunc(arenas.Stages, func(s sim.Stage) bool { return s.Mode == sim.ModeDuel })
	if _, err := tutorial.New(arenas, 0); !errors.Is(err, training.ErrNoStage) {
		t.Errorf("the error is %v", err)
	}
}
