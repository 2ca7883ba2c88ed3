package partyfuzz

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
)

// momentWait is how long a step waits for its moment, before it goes ahead anyway.
const momentWait = 8 * time.Second

// scene is one playing of a case.
type scene struct {
	*Case
	*stage
	world      *world.World
	random     *rand.Rand
	plant      Plant
	people     []*person
	server     *server
	history    history
	rooms      map[string]*room // by invite
	seats      map[seatKey]*visit
	matches    map[matchKey]*playedMatch
	period     period
	everLocked bool // a group was
	result     Result
	lines      []Line
}

// period is how far a scene has got.
type period uint8

const (
	scripted period = iota // its steps are being taken
	settling               // nothing more goes wrong, and nobody asks for a match
	resuming               // everybody wants one more
)

// play runs every check on a case that is valid.
func (st *stage) play(c *Case) Result {
	s := &scene{
		Case: c, stage: st, world: world.New(uint64(c.Seed)), random: rand.New(rand.NewPCG(uint64(c.Seed), 1)), result: Result{Runs: 1, Reached: Reached{}},
		rooms: map[string]*room{}, seats: map[seatKey]*visit{}, matches: map[matchKey]*playedMatch{},
	}
	s.plant, _ = findPlant(c.Plant)
	s.world.Blocked = func(p *world.Process, what string) {
		s.fail(ruleBlocking, "%s waits for %s in the middle of a tick", p.Name, what)
	}
	defer s.world.Close()
	s.guard(s.takeSteps, s.heal, s.settle, s.admitLatecomer, s.playOnceMore, s.leaveAll, s.checkFiles)
	s.result.Played = s.world.Elapsed()
	if s.failed() {
		s.result.Failure.Timeline = s.lines
	}
	return s.result
}

// guard runs each part in turn, until one fails or panics.
func (s *scene) guard(parts ...func()) {
	defer func() {
		if cause := recover(); cause != nil && !s.failed() {
			s.fail(rulePanic, "%v", cause)
			s.result.Failure.Detail = string(debug.Stack())
		}
	}()
	s.server = s.newServer()
	for i, habits := range s.People {
		s.people = append(s.people, s.newPerson(names[i], habits))
	}
	for _, part := range parts {
		if !s.failed() {
			part()
		}
	}
}

func (s *scene) newRandom() *rand.Rand {
	return rand.New(rand.NewPCG(s.random.Uint64(), s.random.Uint64()))
}

func (s *scene) now() time.Duration { return s.world.Elapsed() }
func (s *scene) failed() bool       { return s.result.Failure != nil }

// fail keeps the first failure.
func (s *scene) fail(broken *rule, format string, args ...any) {
	if !s.failed() {
		s.result.Failure = &Failure{Check: broken.check, At: Millis(s.now().Milliseconds()), Summary: fmt.Sprintf(format, args...), rule: broken}
	}
}

// note adds a line to the timeline.
func (s *scene) note(who Actor, format string, args ...any) {
	if !s.failed() {
		s.lines = append(s.lines, Line{Millis(s.now().Milliseconds()), who, fmt.Sprintf(format, args...)})
	}
}

func (s *scene) reach(group, name string) { s.result.Reached[reach{group, name}]++ }

func (s *scene) wait(span time.Duration) { s.world.Run(span, s.failed) }

// waitUntil looks every so often, and reports whether the condition came to hold.
func (s *scene) waitUntil(limit, every time.Duration, holds func() bool) bool {
	for end := s.now() + limit; !s.failed() && !holds(); s.wait(every) {
		if s.now() >= end {
			return false
		}
	}
	return true
}

// person returns nil for any other name.
func (s *scene) person(name Actor) *person {
	if i := slices.IndexFunc(s.people, func(p *person) bool { return p.name == name }); i >= 0 {
		return s.people[i]
	}
	return nil
}

func (s *scene) computerOf(who Actor) *computer {
	if who == theServer {
		return &s.server.computer
	}
	return &s.person(who).computer
}

func (s *scene) takeSteps() {
	for _, step := range s.Steps {
		s.waitUntil(momentWait, 5*time.Millisecond, func() bool { return s.isDue(step) })
		s.wait(step.Wait.duration())
		if !s.failed() {
			s.take(step)
		}
	}
}

// isDue does not wait for someone who is in no room.
func (s *scene) isDue(step Step) bool {
	if step.Do == doJoin || step.Do == doWatch {
		if v := s.person(step.Whom).visit; v != nil && v.room == nil && v.entry.Do != doQuick {
			return false // Their invite is on its way.
		}
	}
	if step.Until == "" {
		return true
	}
	v := s.person(step.Who).visit
	if v == nil {
		return true
	}
	now := Moment(v.party.Phase().String())
	// The moments before a match may be too brief to see, and seldom come again.
	passed := step.Until != whenPlaying && slices.Index(moments, now) > slices.Index(moments, step.Until)
	return now == step.Until || passed
}

// take skips a step that makes no sense by now, such as a key pressed on a frozen machine.
func (s *scene) take(step Step) {
	c, p := s.computerOf(step.Who), s.person(step.Who)
	moment := "outside"
	if p != nil && p.visit != nil {
		moment = p.visit.party.Phase().String()
	}
	act := c.mishap(step)
	if act == nil && p != nil {
		act = p.choice(step)
	}
	if act == nil {
		return
	}
	s.note(step.Who, "%s", step.describe())
	switch {
	case p == nil:
		s.reach(groupServer, string(step.Do))
	case slices.Contains(untimelyActions, step.Do) && p.visit != nil:
		s.reach(groupMoments, string(step.Do)+"/"+moment)
		fallthrough
	default:
		s.reach(groupActions, string(step.Do))
	}
	act()
}
