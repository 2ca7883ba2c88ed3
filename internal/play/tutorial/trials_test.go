package tutorial

import (
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

// attempt is a search for the inputs that pass a trial, which plays them as a pupil would.
type attempt struct {
	steps []int
	c     *sim.Character
	tries int
}

// spellings returns the ways to ask for a step. With a charge to come, the stick stays back.
func (a *attempt) spellings(step int) []training.Routine {
	if a.steps[step] == backstep {
		return []training.Routine{{sim.Backstep}}
	}
	spell := training.Spell(a.c, a.steps[step])
	if len(spell) > sim.ChargeFrames {
		return []training.Routine{spell[len(spell)-1:]}
	}
	return []training.Routine{spell, {spell[0] | back}}
}

func (a *attempt) from(t *Tutorial, step int) bool {
	if step == len(a.steps) {
		return t.Praising()
	}
	for _, idle := range []sim.Input{back | sim.Down, 0, back} {
		waiting := *t
		for wait := 0; wait < 60 && waiting.reached == step && a.tries < 20_000; wait++ {
			waiting.Tick(idle)
			for _, spell := range a.spellings(step) {
				trying := waiting
				for frame := 0; frame < 70 && trying.reached == step; frame++ {
					in := idle
					if frame < len(spell) {
						in = spell[frame]
					}
					trying.Tick(in)
				}
				if a.tries++; trying.reached == step+1 && a.from(&trying, step+1) {
					return true
				}
			}
		}
	}
	return false
}

func TestEveryTrialCanBeDone(t *testing.T) {
	rules := content.Builtin()
	for fighter := range rules.Characters {
		c := &rules.Characters[fighter]
		course, err := NewTrials(rules, uint8(fighter), nil)
		if err != nil || len(course.Lessons) < 5 {
			t.Fatalf("%s has too few trials: %v", c.ID, err)
		}
		for ; !course.Done(); course.Skip() {
			goal, _ := course.Goal()
			walk, crouch := slices.Repeat([]sim.Input{forward}, 90), slices.Repeat([]sim.Input{back | sim.Down}, 45)
			openings := [][]sim.Input{slices.Concat(walk, crouch)}
			if c.Moves[goal.steps[0]].Stance == sim.Airborne {
				openings = nil
				for _, steps := range []int{12, 24, 36} {
					openings = append(openings, slices.Concat(walk[:steps], slices.Repeat([]sim.Input{forward | sim.Up}, 6)))
				}
			}
			if !slices.ContainsFunc(openings, func(opening []sim.Input) bool {
				ready := *course
				for _, in := range opening {
					ready.Tick(in)
				}
				return (&attempt{steps: goal.steps, c: c}).from(&ready, 0)
			}) {
				t.Errorf("no way was found to do %s: %s", course.Lessons[course.Lesson()].Title, goal.Ask)
			}
		}
	}
}

func TestATrialIsNotPassedByItsMovesOneAtATime(t *testing.T) {
	rules := content.Builtin()
	course, err := NewTrials(rules, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	goal, _ := course.Goal()
	hits := 0
	course.OnStep = func(_ *sim.State, events []sim.Event) {
		hits += len(slices.DeleteFunc(slices.Clone(events), func(e sim.Event) bool { return e.Kind != sim.EventHit }))
	}
	for _, move := range goal.steps {
		for _, in := range slices.Concat(slices.Repeat([]sim.Input{forward}, 90), training.Spell(&rules.Characters[0], move), make([]sim.Input, 60)) {
			course.Tick(in)
		}
	}
	if hits != len(goal.steps) || course.Lesson() != 0 || course.Praising() {
		t.Errorf("after %d separate hits the trial is at lesson %d", hits, course.Lesson())
	}
}

func TestTrialsBeginAtTheFirstThatIsNotPassed(t *testing.T) {
	rules := content.Builtin()
	ids := strings.Split(strings.TrimSpace(rules.Characters[0].Trials), "\n")
	for _, c := range []struct {
		passed        []string
		lesson, score int
	}{
		{nil, 0, 0},
		{[]string{ids[3], ids[0], "no longer listed", ids[1]}, 2, 3},
		{ids, 0, len(ids)},
	} {
		course, err := NewTrials(rules, 0, c.passed)
		if err != nil {
			t.Fatal(err)
		}
		if course.Lesson() != c.lesson || course.Score() != c.score {
			t.Errorf("after %q they begin at %d, with %d passed", c.passed, course.Lesson(), course.Score())
		}
	}
}
