// Package input turns what a player does into what the game hears, in three
// layers: a Reading is the hardware at one drawn frame, Bindings say what each
// key and pad control means, and a Controller or a Navigator gives the
// fighter's input or a menu's commands.
//
// The window fills in the readings, or a test does. The package must not import
// Ebitengine, since settings files are read without a window, and knows nothing of
// screens or matches.
package input

import (
	"slices"
	"time"
)

// Reading is the hardware at one drawn frame. The zero value is a focused
// window in which nothing is happening.
type Reading struct {
	Unfocused bool
	// Away says that the devices could not be read. Nothing is held, and the pads stay plugged in.
	Away   bool
	Held   Keys
	Struck Keys   // went down since the last reading, even if up again by now
	Text   []rune // typed since the last reading
	Mouse  Mouse
	Pads   [MaxPads]PadReading
	Touch  TouchReading
}

// Mouse is the pointer, in the window's pixels.
type Mouse struct {
	X, Y              float64
	Held              bool
	Click, RightClick bool
	Grab              bool // a finger has begun to slide sideways, which is no click
	Wheel             float64
	Swipe             int // 1 or -1 if a finger has just swept to the right or the left
}

// Devices follows the hardware from one reading to the next.
type Devices struct {
	Held, Struck Keys
	Text         []rune
	Mouse        Mouse
	MouseMoved   bool
	Pads         [MaxPads]Pad
	// LostFocus is set for the one frame in which the window lost the keyboard.
	LostFocus bool
	// PadInUse says that the last thing pressed was on a pad, for the prompts.
	PadInUse bool
	Touch    Touch

	lastPad   int // that was pressed
	unfocused bool
	stale     Keys // reported as held across a loss of focus
}

// Update takes the next reading, some time after the last.
func (d *Devices) Update(r *Reading, b *Bindings, elapsed time.Duration) {
	d.LostFocus, d.unfocused = r.Unfocused && !d.unfocused, r.Unfocused
	for key := range d.Held {
		// The release of a key goes to whichever window has the focus by then,
		// so one that was down when we lost it counts as up until struck again.
		d.stale[key] = d.LostFocus || d.stale[key] && r.Held[key] && !r.Struck[key]
		d.Struck[key] = r.Struck[key]
		d.Held[key] = r.Held[key] && !d.stale[key] || d.Struck[key]
		if d.Struck[key] {
			d.PadInUse = false
		}
	}
	d.Text = r.Text
	d.MouseMoved = r.Mouse.X != d.Mouse.X || r.Mouse.Y != d.Mouse.Y
	d.Mouse = r.Mouse
	d.Touch.update(&r.Touch)
	// Pads are not tied to the focus: a player can answer a chat between rounds.
	for i := range d.Pads {
		if r.Away {
			d.Pads[i].release()
			continue
		}
		d.Pads[i].update(&r.Pads[i], b, elapsed)
		if _, ok := d.Pads[i].Struck(); ok {
			d.PadInUse, d.lastPad = true, i
		}
	}
}

// wholePad has all of the standard layout.
var wholePad = Pad{Standard: true}

// PadOf returns the pad to word a seat's prompts for: the one in use, or another
// that it holds, or else a standard one.
func (d *Devices) PadOf(seat Seat) *Pad {
	for n := range d.Pads {
		if i := (d.lastPad + n) % MaxPads; d.Pads[i].Plugged && seat.Has(FirstPad<<i) {
			return &d.Pads[i]
		}
	}
	return &wholePad
}

// StruckKey returns a key that went down in this frame.
func (d *Devices) StruckKey() (Key, bool) {
	key := slices.Index(d.Struck[:], true)
	return Key(key), key >= 0
}
