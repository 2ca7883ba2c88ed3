package match

import (
	"context"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/rollback"
)

// couch drives a match on one machine, where every frame is confirmed at once.
type couch struct {
	engine          *Engine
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
	if options.LocalDelay < 0 || options.LocalDelay > rollback.MaxDelay() {
		return nil, fmt.Errorf("the input delay must be 0 to %d frames, not %d", rollback.MaxDelay(), options.LocalDelay)
	}
	c := &couch{previous: *start, state: *start, queue: make([][sim.MaxPlayers]sim.Input, options.LocalDelay+1)}
	names := make([]string, players)
	c.engine = NewEngine(&options, setup, names, 1<<players-1, c)
	for slot, seat := range bots {
		if seat != nil {
			c.engine.Bots[slot], names[slot] = bot.New(options.Rules, slot, seat.Seed, seat.Level), bot.Name
		}
	}
	c.engine.Record(time.Now(), start, recorder.Config{}, nil)
	c.engine.Recorder.Open()
	return c.engine.Match, nil
}

// RunFlatOut plays a local match between bots to its end, or until ctx ends.
func (m *Match) RunFlatOut(ctx context.Context) error {
	defer m.Close()
	for !m.Over() {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.Tick(time.Time{}, nil)
	}
	return nil
}

func (c *couch) Tick(_ time.Time, people []sim.Input) bool {
	e, frame := c.engine, int(c.state.Frame)
	pressed := &c.queue[frame%len(c.queue)]
	for slot := range c.state.Slots() {
		pressed[slot], people = e.Input(slot, &c.state, people)
	}
	inputs := c.queue[(frame+1)%len(c.queue)][:c.state.Players]
	c.state.CopyTo(&c.previous)
	e.Step(&c.state, inputs)
	if e.Confirm(&c.state, inputs, c.state.Checksum()) || int(c.state.Frame) == e.Match.options.Frames {
		c.Quit()
	}
	return true
}

func (c *couch) States() (previous, current, confirmed *sim.State) {
	return &c.previous, &c.state, &c.state
}

func (c *couch) Pace() float64 { return 1 }

func (c *couch) Stats() Stats {
	return Stats{Stats: rollback.Stats{Ticks: int(c.state.Frame), Delay: len(c.queue) - 1}, Route: RouteDirect}
}

// Quit waits for the file, since the next screen offers to play it and no peer is waiting.
func (c *couch) Quit() {
	c.engine.Finish(nil, nil)
	c.engine.Recorder.Wait()
	c.engine.Report()
}
