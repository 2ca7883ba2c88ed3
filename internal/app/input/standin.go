package input

import (
	"math/bits"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Controls is a set of the standard layout's controls, with a bit for each.
type Controls uint32

const (
	cross      Controls = 1<<PadUp | 1<<PadDown | 1<<PadLeft | 1<<PadRight
	directions          = cross | 0b1111<<PadLeftStickLeft
	faces      Controls = 1<<PadA | 1<<PadB | 1<<PadX | 1<<PadY
	forMenus   Controls = 1<<PadA | 1<<PadB | 1<<PadStart
)

func (s Controls) has(c Control) bool { return s>>c&1 != 0 }

func (s Controls) count() int { return bits.OnesCount32(uint32(s)) }

// standIns is how a standard pad presses what the bindings and the menus need and
// it does not have. Buttons with no job stand in first. If those are too few, one
// button becomes a shift, which changes the meaning of the others while it is held.
//
// Bindings are left as they are, since they serve every pad.
type standIns struct {
	lacks    Controls
	ways     [rawButton]way // to press each missing control
	shift    Control
	hasShift bool

	shiftHeld, shiftUsed bool
	shiftHeldFor         time.Duration
	// shifted went down with the shift, and keep that meaning until they come up.
	shifted Controls
}

// way is one way to press a missing control.
type way struct {
	kind wayKind
	by   Control
}

type wayKind uint8

const (
	none      wayKind = iota
	alone             // by is pressed
	withShift         // by is pressed while the shift is held
	tapShift          // the shift is pressed and let go, with nothing else
	holdShift         // the shift is held for holdTime, with nothing else
)

const holdTime = time.Second

// spareOrder is the order in which buttons with no job are given one. Start and
// the shift are taken from the other end.
var spareOrder = [...]Control{
	PadX, PadY, PadRB, PadLB, PadLT, PadRT, PadR3, PadL3, PadRightStickLeft, PadRightStickUp, PadRightStickRight, PadRightStickDown, PadHome, PadBack,
}

// choose decides the ways. It does not allocate, so it is done in every frame.
func (s *standIns) choose(lacks Controls, b *Bindings) {
	s.lacks, s.ways, s.hasShift = lacks, [rawButton]way{}, false
	present := ^lacks
	if lacks&directions == directions {
		// A dance mat's panels are named as face buttons.
		s.ways[PadUp], s.ways[PadDown], s.ways[PadLeft], s.ways[PadRight] = way{alone, PadY}, way{alone, PadA}, way{alone, PadX}, way{alone, PadB}
		present = present&^faces | cross
	}
	missing, bound := needs(b, present)
	spares := make([]Control, 0, len(spareOrder))
	for _, c := range spareOrder {
		if present.has(c) && !bound.has(c) {
			spares = append(spares, c)
		}
	}

	if missing.count() > len(spares) {
		s.hasShift = true
		if last := len(spares) - 1; last >= 0 {
			s.shift, spares = spares[last], spares[:last]
		} else {
			s.shift = firstOf(present, PadStart, PadLB, PadRB, PadY, PadX, PadB, PadA)
		}
		present &^= 1 << s.shift
		missing, _ = needs(b, present)
	}
	switch {
	case !missing.has(PadStart):
	case s.hasShift:
		s.ways[PadStart] = way{holdShift, s.shift}
	default:
		s.ways[PadStart], spares = way{alone, spares[len(spares)-1]}, spares[:len(spares)-1]
	}

	offers := make([]way, 0, rawButton)
	for _, c := range spares {
		offers = append(offers, way{alone, c})
	}
	if s.hasShift {
		offers = s.appendShiftWays(offers, present)
	}
	for c := range rawButton {
		if missing.has(c) && c != PadStart && len(offers) > 0 {
			s.ways[c], offers = offers[0], offers[1:]
		}
	}
}

// needs returns the controls that an action or a menu cannot do without and that
// are not present, and all those that are bound.
func needs(b *Bindings, present Controls) (missing, bound Controls) {
	missing = forMenus &^ present
	for _, list := range b.Pad {
		var own Controls
		for _, c := range list {
			if c.Standard() {
				own |= 1 << c
			}
		}
		if own != 0 && own&present == 0 {
			missing |= 1 << list[slices.IndexFunc(list, Control.Standard)]
		}
		bound |= own
	}
	return missing, bound
}

// appendShiftWays offers the directions last, since they cannot steer while shifted.
func (s *standIns) appendShiftWays(offers []way, present Controls) []way {
	for c := PadA; c <= PadY; c++ {
		if present.has(c) {
			offers = append(offers, way{withShift, c})
		}
	}
	offers = append(offers, way{tapShift, s.shift})
	return append(offers,
		way{withShift, firstOf(present, PadDown, PadLeftStickDown)}, way{withShift, firstOf(present, PadLeft, PadLeftStickLeft)},
		way{withShift, firstOf(present, PadUp, PadLeftStickUp)}, way{withShift, firstOf(present, PadRight, PadLeftStickRight)})
}

// firstOf returns the first choice that is present, or else the last.
func firstOf(present Controls, choices ...Control) Control {
	if at := slices.IndexFunc(choices, present.has); at >= 0 {
		return choices[at]
	}
	return choices[len(choices)-1]
}

// apply turns what is pressed into what it stands for.
func (s *standIns) apply(level *levels, elapsed time.Duration) {
	pressed := *level
	for _, w := range s.ways {
		if w.kind == alone {
			level[w.by] = 0
		}
	}
	for c, w := range s.ways {
		if w.kind == alone {
			level[c] = pressed[w.by]
		}
	}
	if s.hasShift {
		s.applyShift(level, elapsed)
	}
}

func (s *standIns) applyShift(level *levels, elapsed time.Duration) {
	pressed := *level
	held := pressed[s.shift] > 0
	if held && !s.shiftHeld {
		s.shiftUsed, s.shiftHeldFor = false, 0
	} else if held {
		s.shiftHeldFor += elapsed
	}
	level[s.shift] = 0
	for _, w := range s.ways {
		switch {
		case w.kind != withShift:
		case pressed[w.by] == 0:
			s.shifted &^= 1 << w.by
		case held || s.shifted.has(w.by):
			s.shifted |= 1 << w.by
			s.shiftUsed, level[w.by] = true, 0
		}
	}
	tapped := s.shiftHeld && !held && !s.shiftUsed
	s.shiftHeld = held
	for c, w := range s.ways {
		switch {
		case w.kind == withShift && s.shifted.has(w.by), w.kind == tapShift && tapped:
			level[c] = sim.FullTilt
		case w.kind == holdShift && held && !s.shiftUsed && s.shiftHeldFor >= holdTime:
			level[c], s.shiftUsed = sim.FullTilt, true
		}
	}
}

// bindable returns what to bind for a press. A spare button is bound under its own
// name, since what it stands for depends on the bindings.
func (s *standIns) bindable(c Control) Control {
	if c.Standard() && !(forMenus | cross).has(c) && s.ways[c].kind == alone {
		return s.ways[c].by
	}
	return c
}

func (s *standIns) name(c Control) string {
	if !c.Standard() {
		return c.String()
	}
	switch w := s.ways[c]; w.kind {
	case alone, tapShift:
		return w.by.String()
	case withShift:
		return s.shift.String() + "+" + s.name(w.by)
	case holdShift:
		return "Hold " + w.by.String()
	default:
		return c.String()
	}
}
