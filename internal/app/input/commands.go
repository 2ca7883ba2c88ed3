package input

import (
	"slices"
	"time"
)

// Command is a set of things said to a menu.
type Command uint8

// The commands. The first four are in the order of the actions.
const (
	MenuUp Command = 1 << iota
	MenuDown
	MenuLeft
	MenuRight
	Accept
	Back
	Pause
)

// Has reports whether any of the commands is in the set.
func (c Command) Has(commands Command) bool { return c&commands != 0 }

// Across returns -1 for left, 1 for right and otherwise 0.
func (c Command) Across() int { return int(c>>Right&1) - int(c>>Left&1) }

// Downward returns -1 for up, 1 for down and otherwise 0.
func (c Command) Downward() int { return int(c>>Down&1) - int(c>>Up&1) }

const (
	repeatAfter = 350 * time.Millisecond
	repeatEvery = 70 * time.Millisecond
	// A long frame must not turn one press into a press and a repeat.
	longestRepeatFrame = 50 * time.Millisecond
)

// Repeater turns something held into a press, a pause and a run of presses.
type Repeater struct{ wait time.Duration }

// Fire reports whether this frame counts as a press.
func (r *Repeater) Fire(struck, held bool, elapsed time.Duration) bool {
	switch {
	case struck:
		r.wait = repeatAfter
		return true
	case !held || r.wait == 0:
		r.wait = 0
		return false
	}
	if r.wait -= min(elapsed, longestRepeatFrame); r.wait > 0 {
		return false
	}
	r.wait = repeatEvery
	return true
}

// Navigator hears one seat's menu commands. The arrows, Enter, Esc and a pad's
// cross, A, B and Start always work, so that no bindings can lock a player out;
// the bound directions, Light (accept) and Heavy (back) work beside them.
type Navigator struct {
	Seat   Seat
	repeat [Light]Repeater
}

var (
	arrowKeys = [Light]Key{KeyArrowUp, KeyArrowDown, KeyArrowLeft, KeyArrowRight}
	padCross  = [Light]Control{PadUp, PadDown, PadLeft, PadRight}
)

// Commands returns what the seat said in this frame. While typing, keys that
// are bound to actions are only text.
func (n *Navigator) Commands(d *Devices, b *Bindings, elapsed time.Duration, typing bool) Command {
	bound := n.Seat
	if typing {
		bound &= AllPads
	}
	var said Command
	for action := range Light {
		level, struck := d.read(b, bound, action)
		held := level > 0
		if key := arrowKeys[action]; n.Seat.Has(MenuKeys) {
			held, struck = held || d.Held[key], struck || d.Struck[key]
		}
		for i := range d.Pads {
			if pad, cross := &d.Pads[i], padCross[action]; n.Seat.Has(FirstPad << i) {
				held, struck = held || pad.level[cross] > 0, struck || pad.struck[cross]
			}
		}
		said.set(1<<action, n.repeat[action].Fire(struck, held, elapsed))
	}
	// An attack that is bound to an arrow leaves that arrow to move through menus.
	arrow := n.Seat.Has(MenuKeys) && slices.ContainsFunc(arrowKeys[:], func(key Key) bool { return d.Struck[key] })
	_, light := d.read(b, bound&^AllPads, Light)
	_, heavy := d.read(b, bound&^AllPads, Heavy)
	said.set(Accept, light && !arrow)
	said.set(Back, heavy && !arrow)
	if n.Seat.Has(MenuKeys) {
		alt := d.Holding(KeyAltLeft) // Alt+Enter is for the window
		said.set(Accept, !alt && (d.Struck[KeyEnter] || d.Struck[KeyNumpadEnter]))
		said.set(Back|Pause, d.Struck[KeyEscape])
		said.set(Back, d.Mouse.RightClick)
	}
	for i := range d.Pads {
		if struck := &d.Pads[i].struck; n.Seat.Has(FirstPad << i) {
			said.set(Accept, struck[PadA] || struck[rawButton])
			said.set(Back, struck[PadB] || struck[rawButton+1])
			said.set(Pause, struck[PadStart] || struck[rawStart] && !b.padUses(rawStart))
		}
	}
	return said
}

// Release stops any direction from repeating until it is pressed again.
func (n *Navigator) Release() { *n = Navigator{Seat: n.Seat} }

// rawStart is where most pads without a known layout have Start.
const rawStart = rawButton + 9

func (b *Bindings) padUses(control Control) bool {
	return slices.ContainsFunc(b.Pad[:], func(list []Control) bool { return slices.Contains(list, control) })
}

func (c *Command) set(commands Command, on bool) {
	if on {
		*c |= commands
	}
}

// Holding reports whether a left-hand modifier, or its right-hand twin, is held.
func (d *Devices) Holding(left Key) bool { return d.Held[left] || d.Held[left+1] }

// Shortcut reports whether Ctrl, or a Mac's Command, is held. Ctrl with Alt is
// how Windows reports AltGr, which types.
func (d *Devices) Shortcut() bool {
	return d.Holding(KeyControlLeft) && !d.Holding(KeyAltLeft) || d.Holding(KeyMetaLeft)
}

// Pressed reports whether any pad's control was pressed in this frame.
func (d *Devices) Pressed(control Control) bool {
	for i := range d.Pads {
		if d.Pads[i].struck[control] {
			return true
		}
	}
	return false
}
