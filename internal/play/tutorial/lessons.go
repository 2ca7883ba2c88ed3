package tutorial

import (
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

// Lesson is a few goals with one idea.
type Lesson struct {
	Title string
	ID    string // of a trial: its steps, which outlast a change in the order of the trials
	Goals []Goal
	// FollowsOn leaves the fighters where the last lesson did.
	FollowsOn bool
}

// Goal is one thing to do.
type Goal struct {
	Ask, Why string
	// Presses are what does it, one after another, for a fighter who faces right.
	Presses []sim.Input
	Hold    bool // the press is held
	Charge  bool // the first press is held for a while
	Near    bool // it has to be done next to the coach
	Times   int  // deeds, which for a walk are frames
	// Route is a trial's steps, in place of Presses, as package ui draws commands.
	Route []string

	steps  []int // of the Route, by move
	deed   func(*Tutorial) bool
	moment func(*sim.State) bool // when to make the last press, if that is brief
	coach  part
	attack training.Routine
	meter  bool // the pupil's is kept full
}

// Timed reports whether the last press has a moment, which Tutorial.Now marks.
func (g *Goal) Timed() bool { return g.moment != nil }

const (
	forward, back = sim.Right, sim.Left
	walkFrames    = 30
	mostSpecials  = 3
)

// plan leaves out whatever the pupil's or the coach's fighter has no move for.
func (t *Tutorial) plan() []Lesson {
	lessons := []Lesson{
		{Title: "Move", Goals: []Goal{
			{Ask: "Walk forward", Why: "That is your coach over there. Go and say hello.", Presses: press(forward), Hold: true, Times: walkFrames, deed: doing(sim.Walk)},
			{Ask: "Walk back", Why: "Most of a fight is choosing where to stand.", Presses: press(back), Hold: true, Times: walkFrames, deed: doing(sim.WalkBack)},
		}},
		{Title: "Jump", FollowsOn: true, Goals: []Goal{
			{Ask: "Jump twice", Why: "Add left or right to leap that way. You cannot block in the air.", Presses: press(sim.Up), Times: 2, deed: event(sim.EventJump)},
		}},
		{Title: "Dash", FollowsOn: true, Goals: []Goal{
			{Ask: "Dash in", Why: "Tap twice, as quickly as a double click. Let go in between.", Presses: press(forward, forward), Times: 1, deed: doing(sim.DashForward)},
			{Ask: "Dash out", Why: "Two taps the other way take you out of range.", Presses: press(back, back), Times: 1, deed: doing(sim.DashBack)},
		}},
		{Title: "Attack", FollowsOn: true, Goals: t.attackGoals()},
		{Title: "Block", Goals: t.blockGoals()},
		{Title: "Throw", Goals: t.throwGoals()},
		{Title: "Specials", Goals: t.specialGoals()},
		{Title: "Combo", Goals: t.comboGoals()},
		{Title: "Super", Goals: t.superGoals()},
		{Title: "The Backstep", Goals: t.backstepGoals()},
		{Title: "Defence", Goals: t.defenceGoals()},
		{Title: "Your first fight", Goals: []Goal{{
			Ask: "Knock out the coach", Why: "The coach hits back now. Use anything that you have learned.", Times: 1, coach: fights,
			deed: func(t *Tutorial) bool { return t.state.Phase != sim.Fight },
		}}},
	}
	return slices.DeleteFunc(lessons, func(l Lesson) bool { return len(l.Goals) == 0 })
}

func press(presses ...sim.Input) []sim.Input { return presses }

func doing(action sim.Action) func(*Tutorial) bool {
	return func(t *Tutorial) bool { return t.state.Fighters[pupil].Action == action }
}

func event(kind sim.EventKind) func(*Tutorial) bool {
	return func(t *Tutorial) bool { return t.saw(kind, pupil, nil) }
}

// known is a move that can be made from the ground, and how.
type known struct {
	*sim.Move
	index uint8
	spell training.Routine
}

// moves returns those of a slot's fighter that pass a test.
func (t *Tutorial) moves(slot int, test func(known) bool) (found []known) {
	c := &t.rules.Characters[t.opening.Fighters[slot].Character]
	for i := range c.Moves {
		if m := (known{&c.Moves[i], uint8(i), training.Spell(c, i)}); m.Stance != sim.Airborne && m.spell != nil && test(m) {
			found = append(found, m)
		}
	}
	return found
}

func (m known) opensWith(kind sim.HitKind) bool { return len(m.Hits) > 0 && m.Hits[0].Kind == kind }

// strikes returns the pupil's normal attacks that end with a button.
func (t *Tutorial) strikes(button sim.Input) []known {
	return t.moves(pupil, func(m known) bool {
		return m.Class == sim.ClassNormal && m.opensWith(sim.Strike) && m.spell[len(m.spell)-1]&sim.Buttons == button
	})
}

func (t *Tutorial) attackGoals() (goals []Goal) {
	add := func(button sim.Input, times int, ask, why string) {
		c := &t.rules.Characters[t.opening.Fighters[pupil].Character]
		uses := func(e sim.Event) bool {
			return !e.Shot && slices.ContainsFunc(c.Commands, func(command sim.Command) bool { return command.Move == e.Move && command.Buttons == button })
		}
		if len(t.strikes(button)) > 0 {
			goals = append(goals, Goal{Ask: ask, Why: why, Presses: press(button), Near: true, Times: times,
				deed: func(t *Tutorial) bool { return t.saw(sim.EventHit, pupil, uses) }})
		}
	}
	add(sim.Light, 3, "Land three light attacks", "Walk up close. Lights are quick and safe.")
	add(sim.Heavy, 2, "Land two heavy attacks", "Slower, longer and harder. Each direction gives a different one.")
	return goals
}

func (t *Tutorial) blockGoals() (goals []Goal) {
	add := func(guard sim.Guard, hold sim.Input, ask, why string) {
		found := t.moves(coach, func(m known) bool {
			return m.Class == sim.ClassNormal && m.opensWith(sim.Strike) && m.Hits[0].Impact.Guard == guard
		})
		if len(found) > 0 {
			// The slowest is the easiest to see.
			slowest := slices.MaxFunc(found, func(a, b known) int { return int(a.Hits[0].From) - int(b.Hits[0].From) })
			goals = append(goals, Goal{Ask: ask, Why: why, Presses: press(hold), Hold: true, Times: 2, coach: attacks, attack: slowest.spell,
				deed: func(t *Tutorial) bool {
					return t.saw(sim.EventBlock, coach, func(e sim.Event) bool { return e.Guard == guard })
				}})
		}
	}
	add(sim.Overhead, back, "Block high", "Hold away from the coach. Standing stops overheads and jump-ins.")
	add(sim.Low, back|sim.Down, "Block low", "Here come the sweeps. Crouching stops those.")
	return goals
}

func (t *Tutorial) throwGoals() (goals []Goal) {
	throws := func(m known) bool { return m.opensWith(sim.Grab) && m.Cost == 0 }
	if own := t.moves(pupil, throws); len(own) > 0 {
		goals = append(goals, Goal{
			Ask: "Throw the coach", Why: "The coach is blocking, but nobody can block a throw. Get right up close.",
			Presses: own[0].spell, Near: true, Times: 1, coach: guards, deed: event(sim.EventSlam),
		})
	}
	if theirs := t.moves(coach, throws); len(theirs) > 0 {
		goals = append(goals, Goal{
			Ask: "Break a throw", Why: "Wait to be grabbed, then throw back. Time slows here; in a match it will not.",
			Presses: press(sim.Throw), Times: 1, coach: attacks, attack: theirs[0].spell, deed: event(sim.EventBreak),
			moment: func(s *sim.State) bool {
				f := &s.Fighters[pupil]
				return f.Action == sim.Thrown && f.Frame <= uint16(f.Stun)
			},
		})
	}
	return goals
}

func (t *Tutorial) specials() []known {
	found := t.moves(pupil, func(m known) bool { return m.Class == sim.ClassSpecial && m.Cost == 0 })
	// Those on a bare button come first.
	slices.SortStableFunc(found, func(a, b known) int {
		return min(int(a.spell[0]&sim.Directions), 1) - min(int(b.spell[0]&sim.Directions), 1)
	})
	return found
}

func (t *Tutorial) specialGoals() (goals []Goal) {
	whys := [mostSpecials]string{
		"Specials are what make your fighter different.",
		"A direction with the same button gives another.",
		"The classic motions work too: they are in the move list.",
	}
	specials := t.specials()
	for i, m := range specials[:min(len(specials), mostSpecials)] {
		why, charge := whys[i], len(m.spell) > sim.ChargeFrames
		if charge {
			why = "A charge: hold the first for most of a second. Blocking counts."
		}
		goals = append(goals, Goal{Ask: m.Name, Why: why, Presses: slices.Compact(m.spell), Charge: charge, Times: 1, deed: func(t *Tutorial) bool {
			f := &t.state.Fighters[pupil]
			return (f.Action == sim.Attack || f.Action == sim.Throwing) && f.Move == m.index
		}})
	}
	return goals
}

// comboGoals asks for the first cancel that it finds to work.
func (t *Tutorial) comboGoals() []Goal {
	for _, normal := range slices.Concat(t.strikes(sim.Heavy), t.strikes(sim.Light)) {
		for _, special := range t.specials() {
			if !t.combos(normal, special) {
				continue
			}
			return []Goal{{
				Ask: normal.Name + " into " + special.Name, Why: "Up close, press the second just as the first hits. It cancels the recovery.",
				Presses: slices.Concat(normal.spell, special.spell), Near: true, Times: 2, deed: (*Tutorial).sawCancelHit,
				moment: func(s *sim.State) bool {
					f := &s.Fighters[pupil]
					return f.Action == sim.Attack && f.Move == normal.index && f.Hitstop > 0 && f.Control.Pressed == 0
				},
			}}
		}
	}
	return nil
}

// sawCancelHit counts a special once, however many times it hits.
func (t *Tutorial) sawCancelHit() bool {
	me := &t.state.Fighters[pupil]
	hit := t.cancelled == me.Instance && t.state.Fighters[coach].Combo >= 2 && t.saw(sim.EventHit, pupil, nil) &&
		t.rules.Characters[me.Character].Moves[me.Move].Class != sim.ClassNormal
	if hit {
		t.cancelled = 0
	}
	return hit
}

// combos tries a cancel on a coach who stands close.
func (t *Tutorial) combos(normal, special known) bool {
	s, script := t.opening, normal.spell
	me, foe := &s.Fighters[pupil], &s.Fighters[coach]
	me.Place(fixed.Vec{X: foe.Pos.X - fixed.Int(90)*fixed.Num(me.Facing)})
	cancelled := false
	for range 2 * sim.FrameRate {
		if me.Hitstop > 0 && !cancelled {
			script, cancelled = slices.Concat(training.Routine{0}, special.spell), true
		}
		in := script.Next().Facing(me.Facing)
		if sim.Step(t.rules, &s, []sim.Input{in, 0}, &t.scratch); foe.Combo >= 2 && me.Move == special.index {
			return true
		}
	}
	return false
}

func (t *Tutorial) superGoals() []Goal {
	supers := t.moves(pupil, func(m known) bool { return m.Class == sim.ClassSuper && m.Cost <= sim.MaxMeter })
	if len(supers) == 0 {
		return nil
	}
	m := supers[0]
	return []Goal{{
		Ask: "Land " + m.Name, Why: "Fighting fills the meter below. Get close, and spend it.",
		Presses: m.spell, Near: true, Times: 1, meter: true,
		deed: func(t *Tutorial) bool {
			return t.state.Fighters[pupil].Move == m.index && (t.saw(sim.EventHit, pupil, nil) || t.saw(sim.EventSlam, pupil, nil))
		},
	}}
}

func (t *Tutorial) backstepGoals() []Goal {
	goals := []Goal{{
		Ask: "Walk, then snap back", Why: "Your afterimage is where you stood half a second ago. One of your three stocks takes you there.",
		Presses: press(forward, sim.Backstep), Times: 1, meter: true,
		deed: func(t *Tutorial) bool {
			return t.saw(sim.EventBackstep, pupil, func(e sim.Event) bool { return e.IsBackstep() && e.Pos != e.End })
		},
	}}
	if heavies := t.strikes(sim.Heavy); len(heavies) > 0 {
		goals = append(goals, Goal{
			Ask: "Take back a swing", Why: "It works in the middle of a move. But you arrive off guard, and they can see where.",
			Presses: slices.Concat(heavies[0].spell, press(sim.Backstep)), Times: 2, meter: true,
			deed: func(t *Tutorial) bool {
				return t.previous.Fighters[pupil].Action == sim.Attack && t.saw(sim.EventBackstep, pupil, sim.Event.IsBackstep)
			},
			moment: func(s *sim.State) bool {
				const shown = 8 // frames of the swing's end
				f := &s.Fighters[pupil]
				return f.Action == sim.Attack && f.CanBackstep(t.rules) && f.Move == heavies[0].index && f.Frame > heavies[0].Active().To && f.Frame <= heavies[0].Active().To+shown
			},
		})
	}
	return goals
}

func (t *Tutorial) defenceGoals() (goals []Goal) {
	strikes := func(launches bool) []known {
		return t.moves(coach, func(m known) bool {
			return m.Class == sim.ClassNormal && m.opensWith(sim.Strike) && m.Hits[0].Impact.Weight > sim.WeightLight && m.Hits[0].Impact.Launch.Y > 0 == launches &&
				(!launches || m.Hits[0].Impact.Guard == sim.Low)
		})
	}
	if sweeps := strikes(true); len(sweeps) > 0 {
		goals = append(goals, Goal{
			Ask: "Roll away", Why: "Knocked down, you choose: back rolls, up rises at once, and down stays there longer.",
			Presses: press(back), Hold: true, Times: 1, coach: attacks, attack: sweeps[0].spell,
			deed: func(t *Tutorial) bool {
				f := &t.state.Fighters[pupil]
				return f.Action == sim.Wakeup && f.Vel.X != 0
			},
		})
	}
	if blows := strikes(false); len(blows) > 0 {
		goals = append(goals, Goal{
			Ask: "Escape", Why: "Backstep as you are hit, for all three stocks. It throws them off, unless they block it.",
			Presses: press(sim.Backstep), Times: 1, meter: true, coach: attacks, attack: blows[0].spell, deed: event(sim.EventShock),
			moment: func(s *sim.State) bool {
				f := &s.Fighters[pupil]
				return f.BackstepPrice(t.rules) > 1 && f.Action != sim.Wakeup && f.CanBackstep(t.rules) && f.Control.Pressed == 0
			},
		})
	}
	return goals
}
