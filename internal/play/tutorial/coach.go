package tutorial

import (
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

// part is what the coach does during a goal.
type part uint8

const (
	stands part = iota
	guards
	attacks // with the goal's attack, over and over
	fights
)

const (
	// readFrames is the coach's wait before a first attack, and restFrames between two.
	readFrames, restFrames = 80, 30
	// reachFrames is the longest that the coach expects an attack to take to land.
	reachFrames = 45
)

// coaching plays the coach, by inputs alone.
type coaching struct {
	rules   *sim.Rules
	cpu     *bot.Bot
	trial   sim.State
	scratch sim.Scratch
	playing training.Routine
	wait    int
}

func (c *coaching) rest() { c.playing, c.wait = nil, readFrames }

func (c *coaching) input(s *sim.State, goal *Goal) sim.Input {
	me := &s.Fighters[coach]
	var in sim.Input
	switch {
	case goal.coach == guards:
		in = sim.Down | sim.Left
	case goal.coach == stands:
	case len(c.playing) > 0:
		in = c.playing.Next()
	case c.wait > 0:
		if me.Action.Free() {
			c.wait--
		}
	case goal.coach == fights:
		return c.cpu.Input(s)
	case !me.Action.Free() || !s.Fighters[pupil].Action.Free():
	case c.lands(s, goal.attack):
		in, c.playing, c.wait = goal.attack[0], goal.attack[1:], restFrames
	default:
		in = sim.Right
	}
	return in.Facing(me.Side)
}

// lands reports whether an attack would reach a pupil who goes on holding what
// they hold. One who is blocking walks away, out of any fixed range.
func (c *coaching) lands(s *sim.State, attack training.Routine) bool {
	s.CopyTo(&c.trial)
	for frame := range reachFrames {
		inputs := [2]sim.Input{s.Fighters[pupil].Control.Held}
		if frame < len(attack) {
			inputs[coach] = attack[frame].Facing(s.Fighters[coach].Side)
		}
		sim.Step(c.rules, &c.trial, inputs[:], &c.scratch)
		for _, e := range c.scratch.Events() {
			if e.Slot == coach && (e.Kind == sim.EventHit || e.Kind == sim.EventBlock || e.Kind == sim.EventGrab) {
				return true
			}
		}
	}
	return false
}
