package tutorial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// backstep is a Backstep among a route's moves: the index of an id that names no move.
const backstep = -1

// NewTrials starts the combo trials that a fighter's file lists, a lesson for each. It
// begins at the first whose ID is not among those passed already, if there is one.
func NewTrials(rules *sim.Rules, fighter uint8, passed []string) (*Tutorial, error) {
	t, err := start(rules, fighter, (*Tutorial).trials)
	if err != nil {
		return nil, err
	}
	for i, lesson := range slices.Backward(t.Lessons) {
		if slices.Contains(passed, lesson.ID) {
			t.passed |= 1 << i
		} else {
			t.lesson = i
		}
	}
	t.begin(t.lesson)
	return t, nil
}

// Reached returns how many steps of the goal's Route the combo under way has had.
func (t *Tutorial) Reached() int { return t.reached }

func (t *Tutorial) trials() (lessons []Lesson) {
	fighter := int(t.opening.Fighters[pupil].Character)
	c, moves := &t.rules.Characters[fighter], content.MoveList(t.rules, fighter)
	for line := range strings.Lines(c.Trials) {
		goal := Goal{Why: "Land them all, with no gap. Press each as the one before hits.", Near: true, Times: 1, meter: true}
		var names []string
		for _, id := range strings.Fields(line) {
			move := slices.IndexFunc(c.Moves, func(m sim.Move) bool { return m.ID == id })
			name, command := "Backstep", "B"
			if move == backstep {
				goal.Why = "Stand close for half a second first, so that your afterimage is close too."
			} else {
				name, command = moves[move].Name, moves[move].SpokenShortest()
			}
			goal.steps, goal.Route, names = append(goal.steps, move), append(goal.Route, command), append(names, name)
		}
		goal.Ask, goal.deed = strings.Join(names, ", "), func(t *Tutorial) bool { return t.follow(goal.steps) }
		lessons = append(lessons, Lesson{Title: fmt.Sprintf("%s: trial %d", c.Name, len(lessons)+1), ID: strings.TrimSpace(line), Goals: []Goal{goal}})
	}
	return lessons
}

// follow counts the last step toward a route, and reports whether all of it has been
// done. Other hits may come in between.
func (t *Tutorial) follow(route []int) bool {
	if action := t.previous.Fighters[coach].Action; t.state.Fighters[coach].Combo <= 1 && action != sim.Hitstun && action != sim.Juggled {
		t.reached, t.reachedBy = 0, sim.Event{}
	}
	for _, e := range t.scratch.Events() {
		again := e.Kind == t.reachedBy.Kind && e.Shot == t.reachedBy.Shot && e.Instance == t.reachedBy.Instance
		if t.reached < len(route) && e.Slot == pupil && !again && t.isStep(&e, route[t.reached]) {
			t.reached, t.reachedBy = t.reached+1, e
		}
	}
	return t.reached == len(route)
}

func (t *Tutorial) isStep(e *sim.Event, move int) bool {
	switch {
	case move == backstep:
		return e.IsBackstep()
	case e.Kind != sim.EventHit && e.Kind != sim.EventSlam:
		return false
	case e.Shot:
		return slices.ContainsFunc(t.rules.Characters[e.Maker].Moves[move].Fires, func(fire sim.Fire) bool { return fire.Shot == e.Move })
	}
	return int(e.Move) == move
}
