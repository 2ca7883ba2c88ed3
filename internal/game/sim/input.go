package sim

// Input is what one player holds during one frame. Zero is neutral.
type Input uint16

// The directions, which are the screen's, and the buttons. Their bits are stored
// and sent, and do not run on: 9 to 12 are the tilt, and only 13 and 14 are free.
// So never reach one by shifting another: go through AllButtons.
const (
	Up       Input = 1 << 0
	Down     Input = 1 << 1
	Left     Input = 1 << 2
	Right    Input = 1 << 3
	Light    Input = 1 << 4
	Heavy    Input = 1 << 5
	Special  Input = 1 << 6
	Throw    Input = 1 << 7
	Backstep Input = 1 << 8

	// Gone says that this player has left the match.
	Gone Input = 1 << 15

	// Directions and Buttons select those parts of an Input.
	Directions = Up | Down | Left | Right
	Buttons    = Light | Heavy | Special | Throw | Backstep
)

// Button is a button's bit of an Input, and its letter in numpad notation.
type Button struct {
	Input  Input
	Letter byte
}

// AllButtons returns the buttons, in the order in which they are written.
func AllButtons() [5]Button {
	return [...]Button{{Light, 'L'}, {Heavy, 'H'}, {Special, 'S'}, {Throw, 'T'}, {Backstep, 'B'}}
}

// ButtonFor returns the button that a letter stands for, or 0.
func ButtonFor(letter rune) Input {
	for _, button := range AllButtons() {
		if rune(button.Letter) == letter {
			return button.Input
		}
	}
	return 0
}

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
// to FullTilt, with y upward. Only an Analog mode reads how far.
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
	return string('0'+rune(in.Numpad(1))) + in.Letters()
}

// Letters writes the buttons that are held, such as "LS".
func (in Input) Letters() string {
	var text []byte
	for _, button := range AllButtons() {
		if in&button.Input != 0 {
			text = append(text, button.Letter)
		}
	}
	return string(text)
}

func (in Input) across() int8 { return int8(in>>3&1) - int8(in>>2&1) }
func (in Input) upward() int8 { return int8(in&1) - int8(in>>1&1) }
