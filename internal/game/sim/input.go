package sim

// Input is what one player holds during one frame. Zero is neutral.
type Input uint16

// The directions, which are the screen's, and the buttons.
const (
	Up Input = 1 << iota
	Down
	Left
	Right
	Light
	Heavy
	Special
	Throw
	Backstep

	// Gone says that this player has left the match.
	Gone Input = 1 << 15

	// Directions and Buttons select those parts of an Input.
	Directions = Up | Down | Left | Right
	Buttons    = Light | Heavy | Special | Throw | Backstep
)

// FullTilt is a stick pushed all the way, or a key.
const FullTilt = 4

// Each axis has two bits that say how far short of FullTilt it is, so that a
// keyboard leaves them zero. They are this coarse because every change of input
// costs the other side a rollback.
const (
	tiltXShift = 9
	tiltYShift = 11
	tiltX      = Input(3) << tiltXShift
	tiltY      = Input(3) << tiltYShift
)

// Stick returns the directions for a stick whose axes each run from -FullTilt
// to FullTilt, with y upward. A duel ignores how far it is tilted.
func Stick(x, y int) Input {
	return axis(x, Left, Right, tiltXShift) | axis(y, Down, Up, tiltYShift)
}

func axis(tilt int, negative, positive Input, shift uint) Input {
	if tilt == 0 {
		return 0
	}
	if tilt < 0 {
		tilt, positive = -tilt, negative
	}
	return positive | Input(FullTilt-min(tilt, FullTilt))<<shift
}

// Tilt returns the axes that Stick was given.
func (in Input) Tilt() (x, y int) {
	x = int(in.across()) * (FullTilt - int(in&tiltX>>tiltXShift))
	y = int(in.upward()) * (FullTilt - int(in&tiltY>>tiltYShift))
	return x, y
}

// Clean returns the input with each pair of opposite directions made neutral.
// Step does this too, so a match is the same whether or not a sender did.
func (in Input) Clean() Input {
	if in.across() == 0 {
		in &^= Left | Right | tiltX
	}
	if in.upward() == 0 {
		in &^= Up | Down | tiltY
	}
	return in
}

// Mirror returns the input with left and right exchanged.
func (in Input) Mirror() Input {
	return in&^(Left|Right) | in&Left<<1 | in&Right>>1
}

// Facing turns an input for a fighter who faces right into one for the given
// facing, and back.
func (in Input) Facing(facing int8) Input {
	if facing < 0 {
		return in.Mirror()
	}
	return in
}

// Numpad returns the direction as players write it, for a fighter with the
// given facing: 5 is neutral, 6 forward, 2 down, 7 up and back.
func (in Input) Numpad(facing int8) uint8 {
	return uint8(5 + in.across()*facing + 3*in.upward())
}

// FromNumpad is the inverse of Numpad.
func FromNumpad(digit uint8, facing int8) Input {
	return Stick((int(digit-1)%3-1)*int(facing)*FullTilt, (int(digit-1)/3-1)*FullTilt)
}

// String writes the input for someone facing right, such as "3LS". B is Backstep.
func (in Input) String() string {
	if in&Gone != 0 {
		return "gone"
	}
	text := []byte{'0' + in.Numpad(1)}
	for i, letter := range []byte("LHSTB") {
		if in&(Light<<i) != 0 {
			text = append(text, letter)
		}
	}
	return string(text)
}

func (in Input) across() int8 { return int8(in>>3&1) - int8(in>>2&1) }
func (in Input) upward() int8 { return int8(in&1) - int8(in>>1&1) }
