package bot

import "github.com/backstep-game/backstep/internal/game/sim"

// plan is the next few frames of input: a path of the stick, a press at the end
// of it, and then a direction that is held for a while.
type plan struct {
	path    string // numpad digits, one a frame
	press   uint8  // the direction that goes with the buttons
	buttons sim.Input
	hold    uint8
	stick   sim.Input // if set, this is held instead, whichever way the fighter faces
	frames  int
	pressed sim.Input // the buttons, on the frame after they were given
}

// committed reports whether the plan is in the middle of a command.
func (p *plan) committed() bool { return p.path != "" || p.buttons != 0 }

func (p *plan) done() bool { return !p.committed() && p.frames <= 0 }

func (p *plan) next(heading int8) sim.Input {
	switch {
	case p.path != "":
		digit := p.path[0] - '0'
		p.path = p.path[1:]
		return sim.FromNumpad(digit, heading)
	case p.buttons != 0:
		p.pressed, p.buttons = p.buttons, 0
		return sim.FromNumpad(p.press, heading) | p.pressed
	case p.frames > 0:
		if p.frames--; p.stick != 0 {
			return p.stick
		}
		return sim.FromNumpad(p.hold, heading)
	}
	return 0
}

// repeat makes the press that next has just returned again.
func (p *plan) repeat() { p.buttons = p.pressed }

// hold plans to keep a direction for some frames.
func (b *Bot) hold(direction uint8, frames int) { b.plan = plan{hold: direction, frames: frames} }

// push plans to keep an input as it is for some frames.
func (b *Bot) push(in sim.Input, frames int) { b.plan = plan{stick: in, hold: 5, frames: frames} }

// press plans some buttons, and then a low guard while they take effect.
func (b *Bot) press(direction uint8, buttons sim.Input) {
	b.plan = plan{press: direction, buttons: buttons, hold: 1, frames: 4}
}

// use plans a move by its quickest command.
func (b *Bot) use(move *entry) {
	b.press(move.direction, move.buttons)
	b.plan.path = move.path
}
