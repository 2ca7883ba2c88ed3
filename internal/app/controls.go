package app

import (
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// controls is the people at this machine, for any screen on which they fight.
type controls struct {
	app     *App
	people  []input.Controller
	inputs  []sim.Input
	legends []legend
}

func (a *App) newControls(seats ...input.Seat) *controls {
	c := &controls{app: a, inputs: make([]sim.Input, len(seats)), legends: make([]legend, len(seats))}
	for _, seat := range seats {
		c.people = append(c.people, input.Controller{Seat: seat})
	}
	c.listen(false)
	return c
}

// listen must be called in every drawn frame. While a menu has the input, the
// fighters let go of everything.
func (c *controls) listen(fighting bool) {
	c.app.steering = c.app.steering || fighting && len(c.people) > 0
	for i := range c.people {
		if fighting {
			c.people[i].Listen(&c.app.devices, &c.app.settings.Value.Bindings)
		} else {
			c.people[i].Release()
			c.legends[i].fresh = false // the menu may change the bindings
		}
	}
}

// peek returns each person's input for the next step, until the next call.
func (c *controls) peek() []sim.Input {
	for i := range c.people {
		c.inputs[i] = c.people[i].Peek()
	}
	return c.inputs
}

// consume says that a step used what peek returned.
func (c *controls) consume() {
	for i := range c.people {
		c.people[i].Take()
	}
}

// interrupted reports whether a player has just lost their keyboard or their pad.
func (c *controls) interrupted() bool {
	d := &c.app.devices
	for _, person := range c.people {
		for i := range d.Pads {
			if d.Pads[i].Left && person.Seat.Has(input.FirstPad<<i) {
				return true
			}
		}
	}
	return d.LostFocus && len(c.people) > 0
}
