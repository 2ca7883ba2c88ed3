// Package tutorial teaches the game in short lessons, each of which watches the
// fight for the deed itself. It learns the pupil's and the coach's moves from
// the rules, so it works for any fighter. It draws nothing and knows no keys.
package tutorial

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

const (
	pupil = training.You
	coach = training.Other

	// A goal that is met is praised for this long before the next is set.
	goalPraise, lessonPraise = 36, 66
	// slowPace is the speed of a moment that is too quick for a newcomer.
	slowPace = 0.14
	// finalHealth is the share of their health, in percent, that the coach has in the last fight.
	finalHealth = 35
)

// Tutorial is one pupil's way through the lessons.
type Tutorial struct {
	// OnStep, if set, is told of every step.
	OnStep  func(*sim.State, []sim.Event)
	Lessons []Lesson

	rules                    *sim.Rules
	opening, state, previous sim.State
	scratch                  sim.Scratch
	inputs                   [2]sim.Input
	coach                    coaching

	lesson, goal, count int
	praise              int    // frames left
	passed              uint64 // a bit for each lesson
	cancelled           uint16 // the Instance of the pupil's last special that cut a move short

	reached   int       // steps of a trial's route that the combo under way has had
	reachedBy sim.Event // the last of them
}

// New starts the lessons for a fighter, with the rules' first fighter as coach.
func New(rules *sim.Rules, fighter uint8) (*Tutorial, error) {
	return start(rules, fighter, (*Tutorial).plan)
}

func start(rules *sim.Rules, fighter uint8, plan func(*Tutorial) []Lesson) (*Tutorial, error) {
	setup, stages := sim.Duel(fighter, 0), rules.StagesFor(training.Mode)
	if len(stages) == 0 {
		return nil, training.ErrNoStage
	}
	setup.Stage, setup.RoundsToWin = stages[0], 1
	opening, err := training.Opening(rules, setup)
	if err != nil {
		return nil, err
	}
	t := &Tutorial{rules: rules, opening: *opening}
	t.coach.rules, t.coach.cpu = rules, bot.New(rules, coach, 1, bot.Easy)
	if t.Lessons = plan(t); len(t.Lessons) == 0 {
		return nil, fmt.Errorf("the file of %s lists no trials", rules.Characters[fighter].Name)
	}
	t.begin(0)
	return t, nil
}

// Done reports whether the last lesson is over. Lesson and Goal then stay on it.
func (t *Tutorial) Done() bool { return t.lesson == len(t.Lessons) }

// Passed reports whether a lesson's last goal has been met.
func (t *Tutorial) Passed(lesson int) bool { return t.passed>>lesson&1 != 0 }

// Score counts such lessons.
func (t *Tutorial) Score() int { return bits.OnesCount64(t.passed) }

// Lesson returns the lesson's index in Lessons.
func (t *Tutorial) Lesson() int { return min(t.lesson, len(t.Lessons)-1) }

// Goal returns what the pupil is to do, and how many times they have.
func (t *Tutorial) Goal() (goal *Goal, count int) {
	return &t.Lessons[t.Lesson()].Goals[t.goal], t.count
}

// Praising reports whether the goal has just been met.
func (t *Tutorial) Praising() bool {
	goal, count := t.Goal()
	return count >= goal.Times
}

// State returns the state to draw.
func (t *Tutorial) State() *sim.State { return &t.state }

// Previous returns the state a frame before State.
func (t *Tutorial) Previous() *sim.State { return &t.previous }

// Now reports whether this is the moment for the goal's last press.
func (t *Tutorial) Now() bool {
	goal, _ := t.Goal()
	return goal.moment != nil && !t.Praising() && goal.moment(&t.state)
}

// Pace returns how fast to tick, which is slowly at such a moment.
func (t *Tutorial) Pace() float64 {
	if t.Now() {
		return slowPace
	}
	return 1
}

// Skip goes on to the next lesson.
func (t *Tutorial) Skip() {
	if !t.Done() {
		t.begin(t.lesson + 1)
	}
}

func (t *Tutorial) begin(lesson int) {
	if t.lesson = lesson; t.Done() {
		return
	}
	t.goal, t.count, t.reached = 0, 0, 0
	t.coach.rest()
	if !t.Lessons[lesson].FollowsOn {
		t.opening.CopyTo(&t.state)
		t.state.CopyTo(&t.previous)
	}
	if goal, _ := t.Goal(); goal.coach == fights {
		f := &t.state.Fighters[coach]
		f.Health = max(int16(int(f.Health)*finalHealth/100), 1)
		t.state.Fighters[pupil].Meter = sim.MaxMeter
	}
}

// Tick plays a frame.
func (t *Tutorial) Tick(in sim.Input) {
	goal, _ := t.Goal()
	t.inputs = [2]sim.Input{in, 0}
	if !t.Praising() {
		t.inputs[coach] = t.coach.input(&t.state, goal)
	}
	t.state.CopyTo(&t.previous)
	me := &t.state.Fighters[pupil]
	if goal.coach == fights {
		me.Health = t.opening.Fighters[pupil].Health // a first fight cannot be lost
	}
	training.Refill{Health: goal.coach != fights, Meter: goal.meter}.Step(t.rules, &t.state, t.inputs[:], &t.scratch)
	if t.OnStep != nil {
		t.OnStep(&t.state, t.scratch.Events())
	}
	if was := &t.previous.Fighters[pupil]; was.Action == sim.Attack && me.Instance != was.Instance && t.previous.Fighters[coach].Combo > 0 {
		t.cancelled = me.Instance
	}
	if !t.Done() {
		t.judge(goal)
	}
}

func (t *Tutorial) judge(goal *Goal) {
	last := t.goal+1 == len(t.Lessons[t.lesson].Goals)
	switch {
	case !t.Praising():
		if goal.deed(t) {
			t.count++
		}
		if last && t.Praising() {
			t.passed |= 1 << t.lesson
		}
		if t.praise = goalPraise; last {
			t.praise = lessonPraise
		}
	case t.praise > 0:
		t.praise--
	case !last:
		t.goal, t.count = t.goal+1, 0
		t.coach.rest()
	case t.state.Phase != sim.Fight:
		if t.state.Phase == sim.Over {
			t.begin(t.lesson + 1)
		}
	case t.state.Fighters[coach].Combo == 0 && t.state.Fighters[pupil].Action != sim.Throwing:
		// A super is watched to its end.
		t.begin(t.lesson + 1)
	}
}

// saw reports whether the last step had such an event of a slot's. also may be nil.
func (t *Tutorial) saw(kind sim.EventKind, slot uint8, also func(sim.Event) bool) bool {
	return slices.ContainsFunc(t.scratch.Events(), func(e sim.Event) bool {
		return e.Kind == kind && e.Slot == slot && (also == nil || also(e))
	})
}
