package content

import (
	"cmp"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

const (
	maxInputs = 4 // for one move

	// buttonLetters are the buttons that a move can take: all but Backstep.
	buttonLetters = "LHST"

	crouching = 1<<1 | 1<<2 | 1<<3
	jumping   = 1<<7 | 1<<8 | 1<<9
)

var (
	motions = []sim.Motion{sim.Motion236, sim.Motion214, sim.Motion623, sim.Motion63214, sim.Motion236236, sim.ChargeBack, sim.ChargeDown}
	// motionButtons finish a motion that is written without a button.
	motionButtons = []sim.Input{sim.Light, sim.Heavy, sim.Special}
	inputPattern  = regexp.MustCompile(`^(J\.?)?((?:\[[0-9]\])?[0-9]*)([` + buttonLetters + `]*)$`)
)

// input is one command, and where the file asks for it.
type input struct {
	sim.Command
	air    bool
	source tomlfile.Value
}

func readInputs(list tomlfile.Value) []input {
	var inputs []input
	for _, v := range atMost(maxInputs, "inputs for a move", list.Items()) {
		inputs = append(inputs, readInput(v)...)
	}
	if len(inputs) == 0 {
		list.Failf(`missing; give one such as "5L" or "236S"`)
		return []input{{source: list}}
	}
	for _, in := range inputs {
		if in.air != inputs[0].air {
			in.source.Failf(`a move is done either on the ground or in the air, so all its inputs or none begin with "j."`)
		}
	}
	return inputs
}

// readInput reads numpad notation. A motion with no button gives several commands.
func readInput(v tomlfile.Value) []input {
	text := v.Literal()
	match := inputPattern.FindStringSubmatch(strings.ToUpper(strings.NewReplacer(" ", "", "+", "").Replace(text)))
	if match == nil {
		v.Failf(`%.40q is not numpad notation, such as "2L", "236S" or "j.H"; the buttons are L, H, S and T`, text)
		return nil
	}
	in := input{air: match[1] != "", source: v}
	for _, letter := range match[3] {
		button := sim.ButtonFor(letter)
		if in.Buttons&button != 0 {
			v.Failf("%.40q has the button %c twice", text, letter)
		}
		in.Buttons |= button
	}
	switch digits := match[2]; digits {
	case "", "5":
	case "2":
		in.Directions = crouching
	case "8":
		in.Directions = jumping
	case "1", "3", "4", "6", "7", "9":
		in.Directions = 1 << (digits[0] - '0')
	default:
		index := slices.IndexFunc(motions, func(m sim.Motion) bool { return m.String() == digits })
		if index < 0 {
			v.Failf("%.40s is neither a direction from 1 to 9 nor one of the motions %v", digits, motions)
			return nil
		}
		in.Motion = motions[index]
	}
	if in.Buttons != 0 {
		return []input{in}
	}
	if in.Motion == sim.NoMotion {
		v.Failf("%.40q has no button; the buttons are L, H, S and T", text)
	}
	var inputs []input
	for _, in.Buttons = range motionButtons {
		inputs = append(inputs, in)
	}
	return inputs
}

// addCommands gives the fighter's newest move its inputs.
func addCommands(c *sim.Character, inputs []input) {
	for _, in := range inputs {
		for _, other := range c.Commands {
			owner := &c.Moves[other.Move]
			if other.Move = 0; other == in.Command && (owner.Stance == sim.Airborne) == in.air {
				in.source.Failf("%s is already the input of the move %q", notation(other, in.air), owner.ID)
			}
		}
		in.Move = uint8(len(c.Moves) - 1)
		c.Commands = append(c.Commands, in.Command)
	}
}

// sortCommands puts each command before any that the same press would satisfy:
// the super's motion, chords, longer motions, 623 (which walking forward into 236
// also traces), narrower directions, and at last the stronger button.
func sortCommands(commands []sim.Command) {
	rank := func(c sim.Command) []int {
		super, dragon, narrow := 0, 0, 0
		switch c.Motion {
		case sim.Motion236236:
			super = 1
		case sim.Motion623:
			dragon = 1
		}
		if c.Directions != 0 {
			narrow = 9 - bits.OnesCount16(c.Directions)
		}
		return []int{super, bits.OnesCount16(uint16(c.Buttons)), len(c.Motion.String()), dragon, narrow, int(c.Buttons)}
	}
	slices.SortStableFunc(commands, func(a, b sim.Command) int { return slices.Compare(rank(b), rank(a)) })
}

// notation writes a command as a file would.
func notation(c sim.Command, air bool) string {
	text := c.Motion.String()
	switch c.Directions {
	case 0:
	case crouching:
		text = "2"
	case jumping:
		text = "8"
	default:
		text = string(rune('0' + bits.TrailingZeros16(c.Directions)))
	}
	if air {
		text = "j." + text
	} else if bits.OnesCount16(uint16(c.Buttons)) == 1 {
		text = cmp.Or(text, "5")
	}
	return text + (c.Buttons &^ sim.Backstep).Letters()
}
