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
	MaxPeers   = 8
	MaxWords   = 8
	MaxPadding = 3 << 19
	MaxWindow  = 32
	MaxDelay   = 16
	MaxFrames  = 10 * 60 * 60
	maxFaults  = 256
	maxOrigin  = 1 << 28
	maxHours   = 100_000
	maxMillis  = 20 * 60 * 1000

	MaxSpectators = 3
)

// FirstMaxPeers is the most peers in a case of version 1.
const FirstMaxPeers = 4

// Referee stands for the referee, where a fault names a slot.
const Referee = MaxPeers

// Case is one match, spelled out: nothing in it is dealt again when it is played.
type Case[G any] struct {
	// Seed and Run say which search dealt it, and Found how it failed then.
	Seed  uint64
	Run   int
	Found Verdict

	// Sums are the offline run's checksums, on the machine that saved the case.
	Sums *Sums

	// LeadIn, unless it is nil, is played first. The frames below count from its end.
	LeadIn *LeadIn
	Origin Origin
	// Frames is where the match ends, unless the game ends it sooner.
	Frames int
	// Depth is how far the offline run rolls back, each time that it has
	// stepped that many frames.
	Depth int
	// Refereed makes the peers clients of a referee.
	Refereed bool
	// Padding is how many bytes are added to each state that the referee sends.
	Padding int
	Peers   []Peer
	Faults  []Fault
	// LinkSeed decides which packets a lossy or jittery link picks on.
	LinkSeed uint32
	Setup    G
}

// Verdict is how a case failed when it was saved. It is empty for one that passed.
type Verdict struct {
	Check string
	Frame int
	// It failed so many of so many tries. Both are 0 if it was not repeated.
	Failed, Tries int
}

// Origin is where the sessions' own counters start, so that a short match sees them wrap.
type Origin struct {
	Frame int    `json:"frame,omitzero"` // only without a referee
	Epoch uint16 `json:"epoch,omitzero"`
	Hours int    `json:"clock_hours,omitzero"`
}

// Peer is one player's session and what they press, as stored.
type Peer struct {
	Delay    int  `json:"delay"`
	Window   int  `json:"window"`
	Sparse   bool `json:"sparse_saving,omitzero"`
	RunAhead int  `json:"run_ahead,omitzero"`
	Lockstep bool `json:"lockstep,omitzero"`
	Ease     bool `json:"ease,omitzero"`
	// With, if set, is the lowest slot of the machine that the player shares. That
	// slot's options stand for all of its players, except for Delay.
	With *int `json:"with,omitzero"`
	// Empty means that the machine is not there until it joins.
	Empty bool `json:"empty,omitzero"`
	Presses
}

// Input returns what the player holds on a frame. Inputs belong to frames and
// not to moments, so that taking a fault away leaves the fight as it was.
func (p *Peer) Input(frame int) (input Words) {
	if frame <= p.Delay {
		return input
	}
	return p.At(frame)
}

// WordCount returns how many words the longest input has.
func (c *Case[G]) WordCount() (words int) {
	for _, p := range c.Peers {
		words = max(words, 1+len(p.MoreInputs))
	}
	return words
}

// Inputs returns what is pressed on each frame of the lead-in, and then on each from 1 to
// the last: so many words for each slot in turn.
func (c *Case[G]) Inputs(last, words int) [][]uint64 {
	lead, whole := c.LeadIn.Length(), c.LeadIn.Whole()
	frames := make([][]uint64, lead+last)
	for i := range frames {
		for slot := range c.Peers {
			var input Words
			if i < lead {
				input = whole.Slots[slot].At(i + 1)
			} else {
				input = c.Peers[slot].Input(i + 1 - lead)
			}
			frames[i] = append(frames[i], input[:words]...)
		}
	}
	return frames
}

// Machines returns the slots of each machine, in the order of their lowest.
func (c *Case[G]) Machines() (machines [][]int) {
	for slot, p := range c.Peers {
		if p.With == nil {
			machines = append(machines, []int{slot})
			continue
		}
		i := slices.IndexFunc(machines, func(slots []int) bool { return slots[0] == *p.With })
		machines[i] = append(machines[i], slot)
	}
	return machines
}

// Starters returns those of Machines that are there from the start.
func (c *Case[G]) Starters() [][]int {
	return slices.DeleteFunc(c.Machines(), func(slots []int) bool { return c.Peers[slots[0]].Empty })
}

// Count returns how many faults are of a kind.
func (c *Case[G]) Count(kind Kind) (n int) {
	for _, f := range c.Faults {
		if f.Kind == kind {
			n++
		}
	}
	return n
}

// DropsIn reports whether any seat starts empty, or is taken in mid-match.
func (c *Case[G]) DropsIn() bool {
	return c.Count(Join) > 0 || slices.ContainsFunc(c.Peers, func(p Peer) bool { return p.Empty })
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
			if in := p.Input(frame); in != (Words{}) && in != p.Input(frame-1) {
				size.Presses++
			}
		}
	}
	return size
}

// Clone shares only the set-up and the lead-in, and has no checksums.
func (c *Case[G]) Clone() *Case[G] {
	twin := *c
	twin.Sums = nil
	twin.Peers, twin.Faults = slices.Clone(c.Peers), slices.Clone(c.Faults)
	for slot := range twin.Peers {
		p := &twin.Peers[slot]
		p.Inputs, p.MoreInputs = slices.Clone(p.Inputs), slices.Clone(p.MoreInputs)
		for i, track := range p.MoreInputs {
			p.MoreInputs[i] = slices.Clone(track)
		}
	}
	return &twin
}

// Validate refuses a case that is past a limit, or could not be played.
func (c *Case[G]) Validate() error {
	if err := cmp.Or(
		jsonfile.Within("frames", c.Frames, 1, MaxFrames),
		jsonfile.Within("the lead-in's frames", c.LeadIn.Length(), 0, MaxFrames),
		jsonfile.Within("the origin's frame", c.Origin.Frame, 0, maxOrigin),
		jsonfile.Within("the origin's clock_hours", c.Origin.Hours, 0, maxHours),
		jsonfile.Within("found.failed", c.Found.Failed, 0, c.Found.Tries),
		jsonfile.Within("rollback_depth", c.Depth, 1, MaxWindow),
		jsonfile.Within("the number of peers", len(c.Peers), 1, MaxPeers),
		jsonfile.Within("state_padding", c.Padding, 0, MaxPadding),
		jsonfile.Within("the number of faults", len(c.Faults), 0, maxFaults),
	); err != nil {
		return err
	}
	for slot, p := range c.Peers {
		if err := p.validate(c.Peers[:slot], c.Refereed); err != nil {
			return fmt.Errorf("peers[%d]: %w", slot, err)
		}
	}
	for i, f := range c.Faults {
		if err := f.validate(c.Peers, c.Refereed); err != nil {
			return fmt.Errorf("faults[%d]: %w", i, err)
		}
	}
	starters := len(c.Starters())
	switch cuts := c.Count(Cut); {
	case starters == 0:
		return errors.New("every seat is empty")
	case c.LeadIn != nil && len(c.LeadIn.Slots) != len(c.Peers):
		return errors.New("a lead-in needs inputs for each slot")
	case c.Origin.Frame > 0 && c.Refereed:
		return errors.New("a referee starts at frame 0, whatever the origin")
	case c.Padding > 0 && !c.Refereed:
		return errors.New("only a refereed case has a state_padding")
	// Anything more and the match could only end by a time-out.
	case cuts > 1 || cuts == 1 && (c.Count(Crash) > 0 || c.Count(Join) > 0 || starters-c.Count(Leave) < 3):
		return errors.New("a case can have one cut, if three peers stay and none crashes or joins")
	}
	return jsonfile.Within("the number of spectators", c.Count(Watch), 0, MaxSpectators)
}

func (p *Peer) validate(lower []Peer, refereed bool) error {
	switch with := p.With; {
	case with != nil && (*with < 0 || *with >= len(lower) || lower[*with].With != nil):
		return errors.New("with must be a lower slot, and the lowest of its machine")
	case with != nil && (p.Empty || p.Lockstep):
		return errors.New("only the lowest slot of a machine says whether it is empty or in lockstep")
	case p.Lockstep && (p.Sparse || p.RunAhead > 0 || refereed):
		return errors.New("lockstep cannot go with sparse saving, run-ahead or a referee")
	}
	return cmp.Or(
		jsonfile.Within("delay", p.Delay, 0, MaxDelay),
		jsonfile.Within("window", p.Window, 1, MaxWindow),
		jsonfile.Within("run_ahead", p.RunAhead, 0, MaxDelay),
	)
}

// Lag replaces the faults with a steady latency, which makes every change of
// input a rollback.
func (c *Case[G]) Lag(millis int) {
	c.Faults = nil
	for a := range c.Peers {
		c.Peers[a].Delay, c.Peers[a].Window = 0, MaxWindow
		for b := a + 1; b <= Referee && c.Peers[a].With == nil; b++ {
			if c.Refereed && b == Referee || !c.Refereed && b < len(c.Peers) && c.Peers[b].With == nil {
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
		p.Inputs = p.Inputs.without(from, to)
		for i, track := range p.MoreInputs {
			p.MoreInputs[i] = track.without(from, to)
		}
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
