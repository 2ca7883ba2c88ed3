package input

import (
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// MaxPads is how many gamepads are heard at once.
const MaxPads = sim.MaxPlayers

// PadReading is one gamepad. It keeps its place in Reading.Pads for as long as
// it is plugged in, whatever happens to the others.
type PadReading struct {
	Plugged  bool
	Standard bool // its buttons and axes are those of the W3C layout
	Buttons  uint32
	Axes     [maxAxes]float64
	ID       int // the system's number for it

	// Lacks is the part of the standard layout that a standard pad does not have.
	Lacks Controls
	// Hat is a standard pad's last four numbered buttons. If it has a hat, they
	// are its up, right, down and left.
	Hat uint8
}

// SeatPads takes the readings of all that the system calls a gamepad. Each keeps
// its place, and a new one gets the first that is free, so that a pad plugged
// back in returns to its player. A device of no known layout may be a keyboard's
// lights or a motion sensor, so it gets none until a button is pressed.
func (r *Reading) SeatPads(found []PadReading) {
	place := func(pads []PadReading, id int) int {
		return slices.IndexFunc(pads, func(p PadReading) bool { return p.Plugged && p.ID == id })
	}
	for i := range r.Pads {
		if place(found, r.Pads[i].ID) < 0 {
			r.Pads[i] = PadReading{}
		}
	}
	for _, pad := range found {
		at := place(r.Pads[:], pad.ID)
		if at < 0 && (pad.Standard || pad.Buttons != 0) {
			at = slices.IndexFunc(r.Pads[:], func(p PadReading) bool { return !p.Plugged })
		}
		if at >= 0 {
			r.Pads[at] = pad
		}
	}
}

// levels is how far each control is pressed, from 0 to sim.FullTilt. A button is
// one or the other.
type levels [controlCount]uint8

// Pad is a gamepad whose axes have been cut into notches.
type Pad struct {
	Plugged, Standard bool
	// Arrived and Left are set for one frame.
	Arrived, Left bool

	hardware levels
	level    levels // as the game hears it
	struck   [controlCount]bool
	// What was down when the pad arrived is not heard until it has been let go,
	// which an axis that is wired to nothing never is.
	stuck [controlCount]bool
	// A trigger with no known layout is an axis that rests at one end. That half
	// is never heard, or letting go would be a press.
	resting  [controlCount]bool
	isHat    [maxAxes]bool
	standIns standIns
}

// Struck returns a control that was pressed in this frame, as it would be bound.
func (p *Pad) Struck() (Control, bool) {
	control := slices.Index(p.struck[:], true)
	if control < 0 {
		return 0, false
	}
	return p.standIns.bindable(Control(control)), true
}

// Name says how a control is pressed on this pad.
func (p *Pad) Name(c Control) string { return p.standIns.name(c) }

// Has reports whether a control can be pressed on this pad, itself or by a stand-in.
func (p *Pad) Has(c Control) bool {
	return c.Standard() == p.Standard && (!p.standIns.lacks.has(c) || p.standIns.ways[c].kind != none)
}

func (p *Pad) update(r *PadReading, b *Bindings, elapsed time.Duration) {
	if !r.Plugged {
		*p = Pad{Left: p.Plugged}
		return
	}
	p.Plugged, p.Standard, p.Arrived, p.Left = true, r.Standard, !p.Plugged, false
	lacks := p.readHardware(r)
	was := p.level
	p.level = p.hardware
	for c := range controlCount {
		const pastFirstStick = rawAxis + 4
		p.stuck[c] = (p.stuck[c] || p.Arrived) && p.level[c] > 0
		p.resting[c] = p.resting[c] || p.Arrived && c >= pastFirstStick && p.level[c] == sim.FullTilt
		if p.stuck[c] || p.resting[c] {
			p.level[c] = 0
		}
	}
	if p.Standard {
		p.standIns.choose(lacks, b)
		p.standIns.apply(&p.level, elapsed)
	}
	for c := range controlCount {
		p.struck[c] = p.level[c] > 0 && was[c] == 0
	}
}

// release lets go of everything, and remembers what has been learned of the pad.
func (p *Pad) release() {
	p.Arrived, p.Left, p.level, p.struck = false, false, levels{}, [controlCount]bool{}
	p.standIns.shiftHeld = false
}

// readHardware fills in p.hardware, and returns what the pad lacks once its hat
// is taken for its cross.
func (p *Pad) readHardware(r *PadReading) (lacks Controls) {
	was := p.hardware
	p.hardware = levels{}
	firstButton, buttons, firstAxis, axes := rawButton, Control(maxButtons), rawAxis, Control(maxAxes)
	if r.Standard {
		firstButton, buttons, firstAxis, axes = PadA, PadLeftStickLeft, PadLeftStickLeft, standardAxes
	}
	for i := range buttons {
		p.hardware[firstButton+i] = uint8(r.Buttons>>i&1) * sim.FullTilt
	}
	var hat uint8
	for i := range axes {
		value, minus, plus := r.Axes[i], firstAxis+2*i, firstAxis+2*i+1
		p.isHat[i] = p.isHat[i] || !r.Standard && value > hatAtRest
		if p.isHat[i] {
			hat |= hatOfAxis(value)
			continue
		}
		p.hardware[minus], p.hardware[plus] = notch(-value, was[minus]), notch(value, was[plus])
	}
	lacks = r.Lacks
	// Ebitengine drops a stick that SDL's database builds from a hat. The only
	// other pads with no directions are dance mats, which have no Start either.
	if lacks&directions == directions && !lacks.has(PadStart) {
		hat, lacks = r.Hat, lacks&^cross
	}
	for bit, c := range [...]Control{PadUp, PadRight, PadDown, PadLeft} {
		if hat>>bit&1 != 0 {
			p.hardware[c] = sim.FullTilt
		}
	}
	return lacks
}

// A browser gives the hat of a pad that it does not know as one axis, in eight
// steps clockwise from up, at -1, to up and left, at 1. At rest it is 9/7 or
// more, which no real axis is.
const hatAtRest = 8.0 / 7

// hatOfAxis returns such a hat as PadReading.Hat has it.
func hatOfAxis(value float64) uint8 {
	const up, right, down, left = 1, 2, 4, 8
	steps := [...]uint8{up, up | right, right, down | right, down, down | left, left, up | left}
	if step := math.Round((value + 1) * 3.5); step >= 0 && step < float64(len(steps)) {
		return steps[int(step)]
	}
	return 0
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
