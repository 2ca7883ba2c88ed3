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
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// MaxPads is how many gamepads are heard at once.
const MaxPads = sim.MaxPlayers

// Reading is the hardware at one drawn frame. The zero value is a focused
// window in which nothing is happening.
type Reading struct {
	Unfocused bool
	Held      Keys
	Struck    Keys   // went down since the last reading, even if up again by now
	Text      []rune // typed since the last reading
	Mouse     Mouse
	Pads      [MaxPads]PadReading
	Touch     TouchReading
}

// Mouse is the pointer, in the window's pixels.
type Mouse struct {
	X, Y              float64
	Held              bool
	Click, RightClick bool
	Wheel             float64
}

// PadReading is one gamepad. It keeps its place in Reading.Pads for as long as
// it is plugged in, whatever happens to the others.
type PadReading struct {
	Plugged  bool
	Standard bool // its buttons and axes are those of the W3C layout
	Buttons  uint32
	Axes     [maxAxes]float64
	ID       int // the system's number for it
}

// SeatPads frees the places of pads that have gone, and gives each new pad the
// first free one, so that a pad plugged back in returns to its player.
func (r *Reading) SeatPads(ids []int) {
	for i := range r.Pads {
		if pad := &r.Pads[i]; !slices.Contains(ids, pad.ID) {
			*pad = PadReading{}
		}
	}
	for _, id := range ids {
		if slices.ContainsFunc(r.Pads[:], func(p PadReading) bool { return p.Plugged && p.ID == id }) {
			continue
		}
		if free := slices.IndexFunc(r.Pads[:], func(p PadReading) bool { return !p.Plugged }); free >= 0 {
			r.Pads[free] = PadReading{Plugged: true, ID: id}
		}
	}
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

	unfocused bool
	stale     Keys // reported as held across a loss of focus
}

// Pad is a gamepad whose axes have been cut into notches.
type Pad struct {
	Plugged, Standard bool
	// Arrived and Left are set for one frame.
	Arrived, Left bool

	level  [controlCount]uint8 // 0 to sim.FullTilt; a button is one or the other
	struck [controlCount]bool
	// A trigger with no known layout is an axis that rests at one end. That half
	// is never heard, or letting go would be a press.
	resting [controlCount]bool
}

// Update takes the next reading.
func (d *Devices) Update(r *Reading) {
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
		d.Pads[i].update(&r.Pads[i])
		if _, ok := d.Pads[i].Struck(); ok {
			d.PadInUse = true
		}
	}
}

// StruckKey returns a key that went down in this frame.
func (d *Devices) StruckKey() (Key, bool) {
	key := slices.Index(d.Struck[:], true)
	return Key(key), key >= 0
}

// Struck returns a control that was pressed in this frame.
func (p *Pad) Struck() (Control, bool) {
	control := slices.Index(p.struck[:], true)
	return Control(control), control >= 0
}

func (p *Pad) update(r *PadReading) {
	was := *p
	*p = Pad{Plugged: r.Plugged, Standard: r.Standard, Arrived: r.Plugged && !was.Plugged, Left: was.Plugged && !r.Plugged}
	if !r.Plugged {
		return
	}
	firstButton, buttons, firstAxis, axes := rawButton, Control(maxButtons), rawAxis, Control(maxAxes)
	if r.Standard {
		firstButton, buttons, firstAxis, axes = PadA, PadLeftStickLeft, PadLeftStickLeft, standardAxes
	}
	for i := range buttons {
		p.level[firstButton+i] = uint8(r.Buttons>>i&1) * sim.FullTilt
	}
	for i := range axes {
		minus, plus := firstAxis+2*i, firstAxis+2*i+1
		p.level[minus] = notch(-r.Axes[i], was.level[minus])
		p.level[plus] = notch(r.Axes[i], was.level[plus])
	}
	for c := range controlCount {
		const pastFirstStick = rawAxis + 4
		if p.resting[c] = was.resting[c] || p.Arrived && c >= pastFirstStick && p.level[c] == sim.FullTilt; p.resting[c] {
			p.level[c] = 0
		}
		p.struck[c] = p.level[c] > 0 && was.level[c] == 0 && !p.Arrived
	}
}

const (
	// deadZone leaves each of the eight directions about an equal share of the
	// rim of a round gate.
	deadZone   = 0.4
	notchWidth = 0.15
	// slack is how far back past a notch's edge a stick must come to leave it.
	// A trembling thumb would otherwise cost the opponent a rollback a frame.
	slack = 0.06
)

// notch returns the tilt of half an axis, given the tilt that it last had.
func notch(value float64, was uint8) uint8 {
	at := func(v float64) uint8 {
		if math.IsNaN(v) || v < deadZone {
			return 0
		}
		return uint8(min(1+(v-deadZone)/notchWidth, sim.FullTilt))
	}
	return min(max(was, at(value)), at(value+slack))
}
