package replay

import (
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// Cursor plays a recording. It takes up each stored state that it comes to, so
// that past a desync it shows what the recording's maker saw, and a frame looks
// the same whether it was stepped to or sought.
type Cursor struct {
	replay    *Replay
	keyframes []recording.State // the recording's, and those that seeks have left behind
	next      int               // the first of them that is after frame
	frame     int
	stepped   bool // scratch holds this frame's events

	state, spare sim.State
	scratch      sim.Scratch
	inputs       [sim.MaxPlayers]sim.Input
}

// Cursor returns a new cursor at First.
func (r *Replay) Cursor() *Cursor {
	c := &Cursor{replay: r, keyframes: slices.Clone(r.States)}
	c.rewind(r.First())
	return c
}

// Frame returns the frame that the cursor is at.
func (c *Cursor) Frame() int { return c.frame }

// State returns that frame's state, which the next Step or Seek overwrites. Do
// not change it.
func (c *Cursor) State() *sim.State { return &c.state }

// Inputs returns the inputs that led to this frame, and none at First.
func (c *Cursor) Inputs() []sim.Input { return c.replay.AppendInputs(c.inputs[:0], c.frame) }

// Events returns what happened in the last Step, and nothing after a Seek.
func (c *Cursor) Events() []sim.Event {
	if !c.stepped {
		return nil
	}
	return c.scratch.Events()
}

// Matches reports whether State has the checksum that was recorded.
func (c *Cursor) Matches() bool { return c.state.Checksum() == c.replay.Checksum(c.frame) }

// Step moves on a frame, or returns false at Last. It does not allocate unless
// the recording has a desync.
func (c *Cursor) Step() bool {
	if c.stepped = c.frame < c.replay.Last(); !c.stepped {
		return false
	}
	c.frame++
	sim.Step(c.replay.Rules, &c.state, c.Inputs(), &c.scratch)
	for ; c.next < len(c.keyframes) && c.keyframes[c.next].Frame <= c.frame; c.next++ {
		if !c.Matches() {
			c.takeUp(c.keyframes[c.next])
		}
	}
	return true
}

// Seek moves to a frame, forward or back, or as near as the recording goes.
func (c *Cursor) Seek(frame int) {
	frame = min(max(frame, c.replay.First()), c.replay.Last())
	if frame < c.frame || frame-c.frame > keyframeEvery {
		c.rewind(frame)
	}
	for c.frame < frame {
		c.Step()
		c.leaveKeyframe()
	}
	c.stepped = false
}

// rewind moves to the best place from which to step to a frame: the latest
// usable keyframe, or where the cursor already is.
func (c *Cursor) rewind(frame int) {
	onTheWay := c.frame > c.replay.First() && c.frame <= frame
	for _, k := range slices.Backward(c.keyframes[:recording.StatesThrough(c.keyframes, frame)]) {
		if onTheWay && k.Frame <= c.frame {
			break
		}
		if c.takeUp(k) {
			c.frame, onTheWay = k.Frame, true
			break
		}
	}
	if !onTheWay {
		c.frame = c.replay.First()
		c.replay.origin.CopyTo(&c.state)
	}
	c.next = recording.StatesThrough(c.keyframes, c.frame)
}

// takeUp makes the keyframe the cursor's state if it is safe to step from.
func (c *Cursor) takeUp(k recording.State) bool {
	s := &c.spare
	if !c.replay.load(k, s) || s.Players != c.replay.origin.Players || s.Validate(c.replay.Rules) != nil {
		return false
	}
	s.CopyTo(&c.state)
	return true
}

// leaveKeyframe makes the second seek quick in a recording that has no
// keyframes of its own, such as a log.
func (c *Cursor) leaveKeyframe() {
	if c.frame%keyframeEvery != 0 || c.next > 0 && c.frame-c.keyframes[c.next-1].Frame < keyframeEvery {
		return
	}
	if data, err := c.state.AppendBinary(nil); err == nil && c.Matches() {
		c.keyframes = slices.Insert(c.keyframes, c.next, recording.State{Frame: c.frame, Data: data})
		c.next++
	}
}

// recorded returns the state that the recording's maker had at a frame, or nil
// if it is neither stored nor reached again by simulating.
func (c *Cursor) recorded(frame int) *sim.State {
	c.Seek(frame)
	if c.Matches() {
		return &c.state
	}
	// A state that breaks the rules cannot be stepped, but can be compared.
	for i := c.next - 1; i >= 0 && c.keyframes[i].Frame == frame; i-- {
		if c.replay.load(c.keyframes[i], &c.spare) {
			return &c.spare
		}
	}
	return nil
}
