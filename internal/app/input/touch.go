package input

import "github.com/backstep-game/backstep/internal/game/sim"

// TouchReading is the stick and the buttons on a touch screen. They are labelled
// with their actions, so they have no bindings, and they belong to whoever has
// the first player's keys.
type TouchReading struct {
	InUse bool    // a finger was the last thing used
	X, Y  float64 // the stick, from -1 to 1, with Y downward
	// Held and Struck are as for keys.
	Held, Struck sim.Input
}

// Touch follows a TouchReading.
type Touch struct {
	InUse bool

	level  [ActionCount]uint8
	struck [ActionCount]bool
}

func (t *Touch) update(r *TouchReading) {
	t.InUse = r.InUse
	for action, tilt := range [Light]float64{Up: -r.Y, Down: r.Y, Left: -r.X, Right: r.X} {
		was := t.level[action]
		t.level[action] = notch(tilt, was)
		t.struck[action] = was == 0 && t.level[action] > 0
	}
	for action := Light; action < ActionCount; action++ {
		t.level[action], t.struck[action] = 0, r.Struck&action.Input() != 0
		if (r.Held|r.Struck)&action.Input() != 0 {
			t.level[action] = sim.FullTilt
		}
	}
}

// TouchButtons returns the input for a set of the page's buttons, in which bit n
// stands for the nth of sim.AllButtons.
func TouchButtons(set int) (in sim.Input) {
	for n, button := range sim.AllButtons() {
		if set>>n&1 != 0 {
			in |= button.Input
		}
	}
	return in
}
