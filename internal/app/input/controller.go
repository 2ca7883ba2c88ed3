package input

import "github.com/backstep-game/backstep/internal/game/sim"

// Seat is the set of devices that one player holds.
type Seat uint8

// The devices. Pad n, from 0, is FirstPad << n.
const (
	FirstKeys Seat = 1 << iota
	SecondKeys
	MenuKeys // Enter, Esc, the arrows and the mouse, which are nobody's in particular
	FirstPad

	// AllPads is every pad, and Alone is everything.
	AllPads = FirstPad<<MaxPads - FirstPad
	Alone   = FirstKeys | SecondKeys | MenuKeys | AllPads
)

// Shared returns the seats of two players at one machine. Each has half of the
// keyboard. The first pad goes to the second player, whose half is the cramped
// one, and the second pad to the first player.
func Shared() [2]Seat { return [2]Seat{FirstKeys | FirstPad<<1, SecondKeys | FirstPad} }

// Couch returns the usual seats of some players at one machine. Past two, each has one device.
func Couch(players int) []Seat {
	switch shared := Shared(); players {
	case 0, 1:
		return []Seat{Alone}
	case 2:
		return shared[:]
	}
	return []Seat{FirstKeys, SecondKeys, FirstPad, FirstPad << 1}[:players]
}

// Has reports whether the seat holds any of the devices.
func (s Seat) Has(devices Seat) bool { return s&devices != 0 }

// read returns how far a seat is holding an action, and whether it pressed it
// in this frame.
func (d *Devices) read(b *Bindings, seat Seat, action Action) (level uint8, struck bool) {
	if seat.Has(FirstKeys) {
		level, struck = d.Touch.level[action], d.Touch.struck[action]
	}
	for player := range b.Keys {
		if seat.Has(FirstKeys << player) {
			for _, key := range b.Keys[player][action] {
				if d.Held[key] {
					level = sim.FullTilt
				}
				struck = struck || d.Struck[key]
			}
		}
	}
	for i := range d.Pads {
		if seat.Has(FirstPad << i) {
			for _, control := range b.Pad[action] {
				level = max(level, d.Pads[i].level[control])
				struck = struck || d.Pads[i].struck[control]
			}
		}
	}
	return level, struck
}

// maxWaiting bounds the presses of one action that wait for a step, so that
// mashing through a stall is not played out long afterwards.
const maxWaiting = 2

// Controller makes one player's inputs. Frames are drawn and steps are taken at
// different rates, so it keeps each press until a step has used it, and lets
// exactly one step see it go down.
type Controller struct {
	Seat Seat
	// Analog keeps a stick's tilt. A duel ignores tilt, and leaves it out so that
	// it causes no rollbacks.
	Analog bool

	level   [ActionCount]uint8
	waiting [ActionCount]uint8
	down    sim.Input // at the last step, before opposites cancelled
	ignored sim.Input // buttons that have been held since Release
}

// Listen notes what the player is doing. Call it once in each drawn frame.
func (c *Controller) Listen(d *Devices, b *Bindings) {
	for action := range ActionCount {
		level, struck := d.read(b, c.Seat, action)
		if struck || level == 0 {
			c.ignored &^= action.Input()
		} else if c.ignored&action.Input() != 0 {
			level = 0
		}
		// A second key for a direction that is already held is not a double tap.
		if struck && (action > Right || c.level[action] == 0) {
			c.waiting[action] = min(c.waiting[action]+1, maxWaiting)
		}
		c.level[action] = level
	}
}

// Release lets go of everything, as while a menu is open. A button that is still
// down from closing the menu does nothing until it is pressed again.
func (c *Controller) Release() {
	*c = Controller{Seat: c.Seat, Analog: c.Analog, ignored: sim.Buttons}
}

// Peek returns what Take would, without using up any press: an online step may
// stall, and then the press must wait for the next.
func (c *Controller) Peek() sim.Input {
	trial := *c
	return trial.Take()
}

// Take returns the input for a step.
func (c *Controller) Take() sim.Input {
	var down sim.Input
	for action := range ActionCount {
		// A press that follows a release which no step saw waits behind that release.
		if c.waiting[action] > 0 && c.down&action.Input() == 0 || c.waiting[action] == 0 && c.level[action] > 0 {
			down |= action.Input()
		}
	}
	for action := range Light {
		// A finished tap goes first, or the opposite direction would cancel it.
		opposite := action ^ 1
		if down&action.Input() != 0 && c.level[action] == 0 {
			down &^= opposite.Input()
		}
	}
	var tilt [Light]int
	for action := range ActionCount {
		if down&action.Input() == 0 {
			continue
		}
		c.waiting[action] -= min(c.waiting[action], 1)
		if action < Light {
			tilt[action] = sim.FullTilt
			if c.Analog && c.level[action] > 0 {
				tilt[action] = int(c.level[action])
			}
		}
	}
	c.down = down
	return down&sim.Buttons | sim.Stick(between(tilt[Left], tilt[Right]), between(tilt[Down], tilt[Up]))
}

// between is an axis: opposite directions held together give neutral.
func between(negative, positive int) int {
	if negative != 0 && positive != 0 {
		return 0
	}
	return positive - negative
}
