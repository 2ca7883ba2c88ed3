package fight

import (
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Legend is what to press for each action, on the device that a seat is using.
type Legend struct {
	Caps              [input.ActionCount]string
	pad, touch, fresh bool
}

// touchLegend is the stick, and the letters that a touch screen's buttons bear.
var touchLegend = Legend{Caps: [...]string{"↑", "↓", "←", "→", "L", "H", "S", "T", "B"}, touch: true}

// LegendOf returns a person's legend. Naming keys allocates, so it is kept.
func (c *Controls) LegendOf(person int) *Legend {
	sh, l, seat := c.shell, &c.legends[person], c.people[person].Seat
	pad := !seat.Has(input.FirstKeys | input.SecondKeys)
	for i := range sh.Devices.Pads {
		pad = pad || sh.Devices.Pads[i].Plugged && seat.Has(input.FirstPad<<i) && (seat != input.Alone || sh.Devices.PadInUse)
	}
	if sh.Devices.Touch.InUse && seat.Has(input.FirstKeys) {
		*l = touchLegend
	} else if !l.fresh || l.touch || l.pad != pad {
		*l = NewLegend(sh, seat, pad)
	}
	return l
}

// NewLegend names the keys of a seat, or its buttons.
func NewLegend(sh *shell.Shell, seat input.Seat, pad bool) Legend {
	l, keys := Legend{pad: pad, fresh: true}, &sh.Settings.Bindings.Keys[0]
	if !seat.Has(input.FirstKeys) {
		keys = &sh.Settings.Bindings.Keys[1]
	}
	for action := range input.ActionCount {
		caps := shell.KeyCaps(keys[action])
		if pad {
			caps = sh.PadCaps(seat, action)
		}
		if l.Caps[action] = "?"; len(caps) > 0 {
			l.Caps[action] = caps[0]
		}
	}
	return l
}

// Draw lays out the keys for sim.Directions, sim.Buttons or both along a line,
// and returns its width. With no batch it only measures.
func (l *Legend) Draw(b *ui.Batch, part sim.Input, x, y float64) float64 {
	const height = 18
	at := x
	key := func(label string) {
		if b != nil {
			b.KeyCap(label, at, y, height)
		}
		at += ui.KeyCapWidth(label, height) + 4
	}
	word := func(text string, colour paint.Colour) {
		style := ui.Style{Face: ui.Bold, Size: 13, Colour: colour, Outline: true}
		if b != nil {
			b.Text(text, at+1, y, style)
		}
		at += style.Width(text) + 12
	}
	if !l.pad && part&sim.Directions != 0 {
		for _, action := range [...]input.Action{input.Up, input.Left, input.Down, input.Right} {
			key(l.Caps[action])
		}
		word("Move", paint.Cream)
	}
	for action := input.Light; action < input.ActionCount; action++ {
		if part&action.Input() != 0 {
			key(l.Caps[action])
			word(action.String(), ui.ButtonColour(action.Letter()).Mix(paint.Cream, 0.3))
		}
	}
	return at - x
}

// DrawKeys shows everyone's keys under the health bars. A pair take a side each.
func (c *Controls) DrawKeys(b *ui.Batch) {
	const y, margin = 104, 14
	if c.hidesKeys() || len(c.people) == 0 {
		return
	}
	share := ui.Width / float64(len(c.people))
	line := func(person int, part sim.Input, y float64) {
		l := c.LegendOf(person)
		width := l.Draw(nil, part, 0, 0)
		if width == 0 {
			return
		}
		scale := min(1, (share-4*margin)/width)
		saved := b.Push(ui.At(share*(float64(person)+0.5), y).Scale(scale, scale).Move(-width/2, 0))
		b.Slab(ui.Rect{X: -margin, Y: -12, W: width + 1.5*margin, H: 24}, ui.Lean, paint.Ink.Fade(0.72))
		l.Draw(b, part, 0, 0)
		b.Pop(saved)
	}
	if len(c.people) == 1 {
		line(0, sim.Directions|sim.Buttons, y)
		return
	}
	for person := range c.people {
		line(person, sim.Buttons, y)
		line(person, sim.Directions, y+24)
	}
}

// drawMenuHint says how to open the menu, between the meters.
func (c *Controls) drawMenuHint(b *ui.Batch) {
	const y = ui.Height - 13
	if !c.hidesKeys() {
		b.Slab(ui.Rect{X: ui.Width/2 - 140, Y: y - 12, W: 280, H: 24}, ui.Lean, paint.Ink.Fade(0.72))
		c.shell.HintsAt(b, ui.Width/2-126, y).Add(shell.PauseKey, "Menu")
		b.Text("Hold back to block", ui.Width/2+126, y, ui.Style{Size: 14, Align: ui.Right, Colour: paint.Mist})
	}
}

// drawKeysAndTips is DrawKeys for a mode of more than two, where there is less
// room: everyone's keys show for the first seconds, and then one tip at a time.
// slots are the people's.
func (c *Controls) drawKeysAndTips(b *ui.Batch, state *sim.State, slots []int) {
	const keySeconds, tipSeconds, tipTurns, top, pitch = 8, 5, 6, 84, 26
	if c.hidesKeys() || len(slots) == 0 {
		return
	}
	seconds, tipY := int(state.Frame)/sim.FrameRate, float64(top)
	for person, slot := range slots {
		if l, y := c.LegendOf(person), tipY; seconds < keySeconds {
			tipY += pitch
			width := l.Draw(nil, sim.Directions|sim.Buttons, 0, 0)
			plate := ui.Rect{X: (ui.Width-width)/2 - 18, Y: y - 12, W: width + 26, H: 24}
			b.Slab(plate, ui.Lean, paint.Ink.Fade(0.72))
			b.Slab(ui.Rect{X: plate.X, Y: plate.Y, W: 8, H: plate.H}, ui.Lean, SideColour(slot, state.Team(slot)))
			l.Draw(b, sim.Directions|sim.Buttons, (ui.Width-width)/2, y)
		}
	}
	tip := func(person int, action input.Action, does string) {
		key := c.LegendOf(person).Caps[action]
		width := ui.KeyCapWidth(key, 19) + ui.Style{Size: 14}.Width(does) + 6
		b.Slab(ui.Rect{X: (ui.Width-width)/2 - 12, Y: tipY - 12, W: width + 24, H: 24}, ui.Lean, paint.Ink.Fade(0.72))
		b.Hint(key, does, (ui.Width-width)/2, tipY)
	}
	for person, slot := range slots {
		if state.Mode.Has(sim.Weapons) && state.Arena.Gear[slot].WeaponState != sim.Unarmed {
			tip(person, input.Special, "Hold to aim, let go to fire")
			return
		}
	}
	switch turn := seconds / tipSeconds; {
	case !state.Mode.Has(sim.Platforming):
	case turn >= tipTurns, seconds < 2: // the opening banner is there
	case turn%2 == 0:
		tip(turn/2%len(slots), input.Up, "again in the air for a second jump")
	default:
		tip(turn/2%len(slots), input.Down, "twice to drop through a platform")
	}
}

// hidesKeys reports whether a fight leaves the keys off, as it does for fingers,
// whose buttons say what they do.
func (c *Controls) hidesKeys() bool { return c.shell.Settings.HideKeys || c.shell.Devices.Touch.InUse }
