package fuzzer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The limits of a case. They belong to its format, and so do not follow those of
// package rollback, which may rise.
const (
	MaxPeers  = 4
	MaxWindow = 32
	maxDelay  = 16
	MaxFrames = 10 * 60 * 60
	maxFaults = 256
	maxMillis = 20 * 60 * 1000
)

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
	Check Check
	Frame int
}

// Verdict returns the failure's check and frame.
func (f *Failure) Verdict() Verdict { return Verdict{f.Check, f.Frame} }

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

func (c *Case[G]) clone() *Case[G] {
	twin := *c
	twin.Peers, twin.Faults = slices.Clone(c.Peers), slices.Clone(c.Faults)
	for slot := range twin.Peers {
		twin.Peers[slot].Inputs = slices.Clone(c.Peers[slot].Inputs)
	}
	return &twin
}

func (c *Case[G]) validate() error {
	if err := cmp.Or(
		within("frames", c.Frames, 1, MaxFrames),
		within("rollback_depth", c.Depth, 1, MaxWindow),
		within("the number of peers", len(c.Peers), 2, MaxPeers),
		within("the number of faults", len(c.Faults), 0, maxFaults),
	); err != nil {
		return err
	}
	for slot, p := range c.Peers {
		if err := cmp.Or(
			within("delay", p.Delay, 0, maxDelay),
			within("window", p.Window, 1, MaxWindow),
			within("run_ahead", p.RunAhead, 0, maxDelay),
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
	return within("the number of spectators", count[Watch], 0, maxSpectators)
}

func within(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d, and must be %d to %d", name, value, least, most)
	}
	return nil
}
