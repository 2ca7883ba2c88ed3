package training

import "github.com/backstep-game/backstep/internal/sim"

// Routine is inputs, one a frame, for a fighter who faces right.
type Routine []sim.Input

// Facing turns an input for a fighter who faces right into one for the given
// facing, and back.
func Facing(in sim.Input, facing int8) sim.Input {
	if facing < 0 {
		return in.Mirror()
	}
	return in
}

// Spell returns the shortest way to ask for one of a character's moves, which
// ends with its buttons. It returns nil if no command asks for it.
func Spell(c *sim.Character, move int) (shortest Routine) {
	for _, command := range c.Commands {
		if int(command.Move) != move {
			continue
		}
		var r Routine
		for _, digit := range command.Motion.String() {
			r = append(r, sim.FromNumpad(uint8(digit-'0'), 1))
		}
		if r == nil {
			for _, digit := range [...]uint8{5, 2, 6, 4, 3, 1, 8, 9, 7} {
				if command.Directions == 0 || command.Directions>>digit&1 != 0 {
					r = Routine{sim.FromNumpad(digit, 1)}
					break
				}
			}
		}
		if r != nil && (shortest == nil || len(r) < len(shortest)) {
			r[len(r)-1] |= command.Buttons
			shortest = r
		}
	}
	return shortest
}

// next takes the first input off a routine, and gives neutral once it is empty.
func (r *Routine) next() (in sim.Input) {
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
