package fight

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Pressed is the shell's Pressed for a screen on which people fight: a key or a button
// that they have bound is theirs, and no shortcut.
func (c *Controls) Pressed(s shell.Shortcut) bool {
	sh := c.shell
	return sh.Clicked == s || sh.Devices.Struck[s.Key] && !c.tookKey(s) || sh.Devices.Pressed(s.Pad) && !c.tookButton(s)
}

func (c *Controls) tookKey(s shell.Shortcut) bool {
	for player := range c.shell.Settings.Bindings.Keys {
		for _, keys := range &c.shell.Settings.Bindings.Keys[player] {
			if slices.Contains(keys, s.Key) {
				return true
			}
		}
	}
	return false
}

func (c *Controls) tookButton(s shell.Shortcut) bool {
	for _, buttons := range &c.shell.Settings.Bindings.Pad {
		if slices.Contains(buttons, s.Pad) {
			return true
		}
	}
	return s.PadCap == ""
}

// ResetKey starts a drill again.
var ResetKey = shell.Shortcut{KeyCap: "R", PadCap: "Back", Key: input.KeyR, Pad: input.PadBack}

// DrawOffers centres a row of hints over a fight, leaving out those that the
// device in use cannot reach.
func (c *Controls) DrawOffers(b *ui.Batch, y float64, offers ...shell.Offer) {
	sh := c.shell
	offers = slices.DeleteFunc(offers, func(o shell.Offer) bool {
		return o.Command == 0 && (sh.Devices.PadInUse && c.tookButton(o.Shortcut) || !sh.Devices.PadInUse && c.tookKey(o.Shortcut))
	})
	sh.CentreHints(b, y, offers)
}
