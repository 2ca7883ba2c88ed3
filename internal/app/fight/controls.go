package fight

import (
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Controls is the people at this machine, for any screen on which they fight.
type Controls struct {
	shell   *shell.Shell
	people  []input.Controller
	inputs  []sim.Input
	legends []Legend
}

// NewControls returns those of a person at each seat.
func NewControls(sh *shell.Shell, seats ...input.Seat) *Controls {
	c := &Controls{shell: sh, inputs: make([]sim.Input, len(seats)), legends: make([]Legend, len(seats))}
	for _, seat := range seats {
		c.people = append(c.people, input.Controller{Seat: seat})
	}
	c.Listen(false)
	return c
}

// Listen must be called in every drawn frame. While a menu has the input, the
// fighters let go of everything.
func (c *Controls) Listen(fighting bool) {
	c.shell.Steering = c.shell.Steering || fighting && len(c.people) > 0
	for i := range c.people {
		if fighting {
			c.people[i].Listen(&c.shell.Devices, &c.shell.Settings.Bindings)
		} else {
			c.people[i].Release()
			c.legends[i].fresh = false // the menu may change the bindings
		}
	}
}

// Peek returns each person's input for the next step, until the next call.
func (c *Controls) Peek() []sim.Input {
	for i := range c.people {
		c.inputs[i] = c.people[i].Peek()
	}
	return c.inputs
}

// Consume says that a step used what Peek returned.
func (c *Controls) Consume() {
	for i := range c.people {
		c.people[i].Take()
	}
}

// Interrupted reports whether a player has just lost their keyboard or their pad.
func (c *Controls) Interrupted() bool {
	d := &c.shell.Devices
	for _, person := range c.people {
		for i := range d.Pads {
			if d.Pads[i].Left && person.Seat.Has(input.FirstPad<<i) {
				return true
			}
		}
	}
	return d.LostFocus && len(c.people) > 0
}
