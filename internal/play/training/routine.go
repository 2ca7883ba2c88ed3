package training

import "github.com/backstep-game/backstep/internal/game/sim"

// Routine is inputs, one a frame, for a fighter who faces right.
type Routine []sim.Input

// Spell returns the shortest way to ask for one of a character's moves, which
// ends with its buttons. It returns nil if no command asks for it.
func Spell(c *sim.Character, move int) (r Routine) {
	command, direction := c.Quickest(move)
	if command == nil {
		return nil
	}
	path := command.Motion.Steps()
	for i := range len(path) - 1 {
		r = append(r, sim.FromNumpad(path[i]-'0', 1))
	}
	return append(r, sim.FromNumpad(direction, 1)|command.Buttons)
}

// Next takes the first input off a routine, and gives neutral once it is empty.
func (r *Routine) Next() (in sim.Input) {
	if len(*r) > 0 {
		in, *r = (*r)[0], (*r)[1:]
	}
	return in
}

const (
	// TapeCount is how many recordings the dummy keeps.
	TapeCount = 3
	// TapeFrames is the longest recording.
	TapeFrames = 10 * sim.FrameRate
)

// Tapes holds the dummy's recordings. They are kept as if it faced right, so
// that they play from either side.
type Tapes struct {
	frames  [TapeCount][TapeFrames]sim.Input
	lengths [TapeCount]int

	recording     bool
	tape, written int
}

// Recording reports whether the player has the dummy.
func (t *Tapes) Recording() bool { return t.recording }

// Written returns the frames of the recording under way.
func (t *Tapes) Written() int { return t.written }

// Tape returns a recording, which is empty if none was made.
func (t *Tapes) Tape(tape int) Routine { return t.frames[tape][:t.lengths[tape]] }

func (t *Tapes) begin(tape int) { t.recording, t.tape, t.written = true, tape, 0 }

// write leaves the old recording alone until the player does something.
func (t *Tapes) write(in sim.Input) (full bool) {
	if t.written > 0 || in != 0 {
		t.frames[t.tape][t.written] = in
		t.written++
		t.lengths[t.tape] = t.written
	}
	return t.written == TapeFrames
}

func (t *Tapes) end() (made bool) {
	made, t.recording = t.recording && t.written > 0, false
	return made
}
