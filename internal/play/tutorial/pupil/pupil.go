// Package pupil is a scripted newcomer, for tests of the tutorial. It knows
// only what the screen shows, takes time to read it, and has slow hands.
package pupil

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/internal/play/tutorial"
)

// Times, in frames of the real world.
const (
	readFrames     = 2 * sim.FrameRate // over each new goal
	reactionFrames = 24                // to "Now!"
	tapFrames      = 4                 // a key is down, and then up
	retryFrames    = 24
)

// Pupil follows a tutorial's prompts. The zero value is ready.
type Pupil struct {
	goal  *tutorial.Goal
	queue []sim.Input
	cued  int
}

// Input returns what the pupil holds for the next sixtieth of a second.
func (p *Pupil) Input(t *tutorial.Tutorial) sim.Input {
	goal, _ := t.Goal()
	if goal != p.goal {
		*p = Pupil{goal: goal}
		p.hold(0, readFrames)
	}
	if t.Praising() {
		return 0
	}
	if !t.Now() {
		p.cued = 0
	} else if p.cued++; p.cued == reactionFrames {
		p.queue = nil
		p.tap(goal.Presses[len(goal.Presses)-1])
		p.hold(0, retryFrames)
	}
	if len(p.queue) == 0 {
		p.plan(t.State())
	}
	in := p.queue[0]
	p.queue = p.queue[1:]
	return in.Facing(t.State().Fighters[training.You].Side)
}

func (p *Pupil) hold(in sim.Input, frames int) {
	for range frames {
		p.queue = append(p.queue, in)
	}
}

func (p *Pupil) tap(in sim.Input) {
	p.hold(in, tapFrames)
	p.hold(0, tapFrames)
}

func (p *Pupil) plan(s *sim.State) {
	me, coach, presses := &s.Fighters[training.You], &s.Fighters[training.Other], p.goal.Presses
	far := (me.Pos.X - coach.Pos.X).Abs() > fixed.Int(84)
	switch {
	case p.goal.Hold:
		p.hold(presses[0], 1)
	case !me.Action.Free():
		p.hold(0, 1)
	case far && (p.goal.Near || len(presses) == 0):
		p.hold(sim.Right, 1)
	case len(presses) == 0: // the fight
		p.tap(sim.Heavy)
		p.tap(sim.Special)
	case p.goal.Charge:
		p.hold(presses[0], sim.FrameRate)
		p.tap(presses[1])
	default:
		if p.goal.Timed() {
			presses = presses[:len(presses)-1]
		}
		for _, press := range presses {
			p.tap(press)
		}
		p.hold(0, retryFrames)
	}
}
