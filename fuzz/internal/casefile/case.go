// Package casefile is a fuzz case as data: its peers, inputs and faults, their
// limits, and the JSON that stores them. It plays nothing.
package casefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/text/jsonfile"
)

// The limits of a case. They belong to its format, and so do not follow those of
// package rollback, which may rise.
const (
	MaxPeers  = 4
	MaxWindow = 32
	MaxDelay  = 16
	MaxFrames = 10 * 60 * 60
	maxFaults = 256
	maxMillis = 20 * 60 * 1000

	MaxSpectators = 3
)

// Referee stands for the referee, where a fault names a slot.
const Referee = MaxPeers

// Case is one match, spelled out: nothing in it is dealt again when it is played.
type Case[G any] struct {
	// Seed and Run say which search dealt it, and Found how it failed then.
	Seed  uint64
	Run   int
	Found Verdict

	// Frames is where the match ends, unless the game ends it sooner.
	Frames int
	// Depth is how far the offline run rolls back, each time that it has
	// stepped that many frames.
	Depth int
	// Refereed makes the peers clients of a referee.
	Refereed bool
	Peers    []Peer
	Faults   []Fault
	// LinkSeed decides which packets a lossy or jittery link picks on.
	LinkSeed uint32
	Setup    G
}

// Verdict is the part of a failure that is the same on every machine.
type Verdict struct {
	Check string
	Frame int
}

// Peer is one player's session and what they press, as stored.
type Peer struct {
	Delay    int   `json:"delay"`
	Window   int   `json:"window"`
	Sparse   bool  `json:"sparse_saving,omitzero"`
	RunAhead int   `json:"run_ahead,omitzero"`
	Inputs   Track `json:"inputs"`
}

// Input returns what the player holds on a frame. Inputs belong to frames and
// not to moments, so that taking a fault away leaves the fight as it was.
func (p *Peer) Input(frame int) uint64 {
	if frame <= p.Delay || frame > len(p.Inputs) {
		return 0
	}
	return p.Inputs[frame-1]
}

// Inputs returns what is pressed on each frame from 1 to the last, by slot.
func (c *Case[G]) Inputs(last int) [][]uint64 {
	frames := make([][]uint64, last)
	for i := range frames {
		for slot := range c.Peers {
			frames[i] = append(frames[i], c.Peers[slot].Input(i+1))
		}
	}
	return frames
}

// Size is how much there is to read in a case.
type Size struct {
	Frames  int
	Presses int // changes to an input other than neutral
	Faults  int
}

// Size measures the case.
func (c *Case[G]) Size() Size {
	size := Size{Frames: c.Frames, Faults: len(c.Faults)}
	for _, p := range c.Peers {
		for frame := 1; frame <= c.Frames; frame++ {
			if in := p.Input(frame); in != 0 && in != p.Input(frame-1) {
				size.Presses++
			}
		}
	}
	return size
}

// Clone shares only the set-up.
func (c *Case[G]) Clone() *Case[G] {
	twin := *c
	twin.Peers, twin.Faults = slices.Clone(c.Peers), slices.Clone(c.Faults)
	for slot := range twin.Peers {
		twin.Peers[slot].Inputs = slices.Clone(c.Peers[slot].Inputs)
	}
	return &twin
}

// Validate refuses a case that is past a limit, or could not be played.
func (c *Case[G]) Validate() error {
	if err := cmp.Or(
		jsonfile.Within("frames", c.Frames, 1, MaxFrames),
		jsonfile.Within("rollback_depth", c.Depth, 1, MaxWindow),
		jsonfile.Within("the number of peers", len(c.Peers), 2, MaxPeers),
		jsonfile.Within("the number of faults", len(c.Faults), 0, maxFaults),
	); err != nil {
		return err
	}
	for slot, p := range c.Peers {
		if err := cmp.Or(
			jsonfile.Within("delay", p.Delay, 0, MaxDelay),
			jsonfile.Within("window", p.Window, 1, MaxWindow),
			jsonfile.Within("run_ahead", p.RunAhead, 0, MaxDelay),
		); err != nil {
			return fmt.Errorf("peers[%d]: %w", slot, err)
		}
	}
	var count [KindCount]int
	for i, f := range c.Faults {
		if err := f.validate(len(c.Peers), c.Refereed); err != nil {
			return fmt.Errorf("faults[%d]: %w", i, err)
		}
		count[f.Kind]++
	}
	// Anything more and the match could only end by a time-out.
	if count[Cut] > 1 || count[Cut] == 1 && (count[Crash] > 0 || len(c.Peers)-count[Leave] < 3) {
		return errors.New("a case can have one cut, if three peers stay and none crashes")
	}
	return jsonfile.Within("the number of spectators", count[Watch], 0, MaxSpectators)
}

// Lag replaces the faults with a steady latency, which makes every change of
// input a rollback.
func (c *Case[G]) Lag(millis int) {
	c.Faults = nil
	for a := range c.Peers {
		c.Peers[a].Delay, c.Peers[a].Window = 0, MaxWindow
		for b := a + 1; b <= Referee; b++ {
			if c.Refereed && b == Referee || !c.Refereed && b < len(c.Peers) {
				c.Faults = append(c.Faults, Fault{Kind: Latency, Peer: a, To: b, Both: true, Amount: millis})
			}
		}
	}
}

// Cut takes out the frames after from, up to and including to. The faults that
// follow them move up.
func (c *Case[G]) Cut(from, to int) {
	for slot := range c.Peers {
		p := &c.Peers[slot]
		p.Inputs = slices.Delete(p.Inputs, min(from, len(p.Inputs)), min(to, len(p.Inputs)))
	}
	if to < c.Frames {
		start, length := from*1000/60, (to-from)*1000/60
		for i := range c.Faults {
			if f := &c.Faults[i]; f.At > start {
				f.At = max(f.At-length, start)
			}
		}
	}
	c.Frames -= to - from
}
