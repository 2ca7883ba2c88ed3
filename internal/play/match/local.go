package match

import (
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

const botName = "CPU"

// couch drives a match on one machine, where every frame is confirmed at once.
type couch struct {
	match           *Match
	previous, state sim.State
	// queue is a ring of the inputs that wait out the delay, and this frame's.
	queue [][sim.MaxPlayers]sim.Input
}

// NewLocal starts a match on this machine. Bots is by slot; a person plays each
// slot for which it has nil or nothing.
func NewLocal(options Options, setup sim.Setup, bots []*Bot) (*Match, error) {
	start, err := sim.NewState(options.Rules, setup)
	if err != nil {
		return nil, err
	}
	players := len(setup.Players)
	if len(bots) > players {
		return nil, fmt.Errorf("%d bots cannot play in a match for %d", len(bots), players)
	}
	if options.LocalDelay < 0 || options.LocalDelay > MaxDelay {
		return nil, fmt.Errorf("the input delay must be 0 to %d frames, not %d", MaxDelay, options.LocalDelay)
	}
	m := &Match{options: &options, setup: setup, names: make([]string, players), limit: options.Frames, local: 1<<players - 1}
	for slot, seat := range bots {
		if seat != nil {
			m.bots[slot] = bot.New(options.Rules, slot, seat.Seed, seat.Level)
			m.names[slot] = botName
		}
	}
	m.driver = &couch{match: m, previous: *start, state: *start, queue: make([][sim.MaxPlayers]sim.Input, options.LocalDelay+1)}
	if err := m.record(start); err != nil {
		return nil, err
	}
	m.file("")
	return m, nil
}

func (c *couch) tick(_ time.Time, people []sim.Input) bool {
	m, frame := c.match, int(c.state.Frame)
	pressed := &c.queue[frame%len(c.queue)]
	for slot := range c.state.Slots() {
		pressed[slot], people = m.input(slot, &c.state, people)
	}
	inputs := c.queue[(frame+1)%len(c.queue)][:c.state.Players]
	c.state.CopyTo(&c.previous)
	m.step(&c.state, inputs)
	if m.confirm(&c.state, inputs, c.state.Checksum()) {
		m.finish(nil, nil)
	}
	return true
}

// input returns a local slot's input: its bot's, or else the first of people's.
// Opposite directions cancel here, so that they do so alike online and off.
func (m *Match) input(slot int, state *sim.State, people []sim.Input) (in sim.Input, rest []sim.Input) {
	if m.bots[slot] != nil {
		in = m.bots[slot].Input(state)
	} else if len(people) > 0 {
		in, people = people[0], people[1:]
	}
	return in.Clean() &^ sim.Gone, people
}

func (c *couch) states() (previous, current, confirmed *sim.State) {
	return &c.previous, &c.state, &c.state
}

func (c *couch) pace() float64 { return 1 }

func (c *couch) stats() Stats {
	return Stats{Stats: rollback.Stats{Ticks: int(c.state.Frame), Delay: len(c.queue) - 1}, Route: routeDirect}
}

func (c *couch) quit() { c.match.finish(nil, nil) }
