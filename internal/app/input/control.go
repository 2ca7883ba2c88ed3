package input

import (
	"fmt"
	"strconv"
	"strings"
)

// Control is a gamepad's button, or half of one of its axes. A pad with the
// standard layout has the named ones; any other pad has numbered ones.
type Control uint8

// The standard layout, in the W3C's order, with an Xbox pad's names.
const (
	PadA Control = iota
	PadB
	PadX
	PadY
	PadLB
	PadRB
	PadLT
	PadRT
	PadBack
	PadStart
	PadL3
	PadR3
	PadUp
	PadDown
	PadLeft
	PadRight
	PadHome
	PadLeftStickLeft
	PadLeftStickRight
	PadLeftStickUp
	PadLeftStickDown
	PadRightStickLeft
	PadRightStickRight
	PadRightStickUp
	PadRightStickDown

	rawButton    = PadLeftStickLeft + 2*standardAxes
	rawAxis      = rawButton + maxButtons
	controlCount = rawAxis + 2*maxAxes
)

const (
	standardAxes = 4
	maxButtons   = 32
	maxAxes      = 16
)

var standardNames = [rawButton]string{
	"A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", "Up", "Down", "Left", "Right", "Home",
	"StickLeft", "StickRight", "StickUp", "StickDown", "RightStickLeft", "RightStickRight", "RightStickUp", "RightStickDown",
}

// Standard reports whether the control belongs to the standard layout.
func (c Control) Standard() bool { return c < rawButton }

// IsAxis reports whether the control is half of an axis.
func (c Control) IsAxis() bool { return c >= rawAxis || c >= PadLeftStickLeft && c < rawButton }

// String returns the name used in the settings file, such as "X", "Button3" or
// "Axis1-". Numbers count from 1, as they do on the pads.
func (c Control) String() string {
	switch {
	case c < rawButton:
		return standardNames[c]
	case c < rawAxis:
		return "Button" + strconv.Itoa(int(c-rawButton)+1)
	}
	half := int(c - rawAxis)
	return "Axis" + strconv.Itoa(half/2+1) + "-+"[half%2:half%2+1]
}

// MarshalText implements encoding.TextMarshaler.
func (c Control) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It ignores letter case.
func (c *Control) UnmarshalText(text []byte) error {
	for control := range controlCount {
		if strings.EqualFold(control.String(), string(text)) {
			*c = control
			return nil
		}
	}
	return fmt.Errorf(`%q is not a pad control such as "X", "LB", "StickUp", "Button3" or "Axis1-"`, text)
}
