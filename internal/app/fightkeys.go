package app

import (
	"slices"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// pressed is App.pressed for a screen on which people fight: a key or a button
// that they have bound is theirs, and no shortcut.
func (c *controls) pressed(s shortcut) bool {
	a := c.app
	return a.clicked == s || a.devices.Struck[s.key] && !c.tookKey(s) || a.devices.Pressed(s.pad) && !c.tookButton(s)
}

func (c *controls) tookKey(s shortcut) bool {
	for player := range c.app.settings.Value.Bindings.Keys {
		for _, keys := range &c.app.settings.Value.Bindings.Keys[player] {
			if slices.Contains(keys, s.key) {
				return true
			}
		}
	}
	return false
}

func (c *controls) tookButton(s shortcut) bool {
	for _, buttons := range &c.app.settings.Value.Bindings.Pad {
		if slices.Contains(buttons, s.pad) {
			return true
		}
	}
	return s.padCap == ""
}

// offer is a shortcut and what it does.
type offer struct {
	shortcut
	does string
}

// drawOffers centres a row of hints over a fight, leaving out those that the
// device in use cannot reach.
func (c *controls) drawOffers(b *ui.Batch, y float64, offers ...offer) {
	a := c.app
	offers = slices.DeleteFunc(offers, func(o offer) bool {
		return o.command == 0 && (a.devices.PadInUse && c.tookButton(o.shortcut) || !a.devices.PadInUse && c.tookKey(o.shortcut))
	})
	lay := func(x float64) float64 {
		row := hintRow{a, x, y}
		for _, o := range offers {
			row = row.add(o.shortcut, o.does)
		}
		return row.x - x
	}
	// Only drawing a hint measures it, so the row is first drawn off the screen.
	kept := len(a.hints)
	width := lay(2 * ui.Width)
	a.hints = a.hints[:kept]
	left := (ui.Width - width) / 2
	b.Slab(ui.Rect{X: left - 6, Y: y - 13, W: width + 12, H: 26}, ui.Lean, paint.Ink.Fade(0.78))
	lay(left + 8)
}
