// Package training is practice without a window: a fight that never ends, a
// dummy, a frame meter, a simulated network to play through, and taking over a
// replay. It changes a State only between steps, and never a match's. A tick
// allocates nothing.
package training

import (
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// The slots.
const (
	You   = 0
	Other = 1
)

// historyFrames is how many frames of inputs a Practice remembers.
const historyFrames = 4096

// Options is all that a player can set. Give changes to Practice.Apply.
type Options struct {
	Dummy  Orders
	Refill Refill
	Lag    Lag
	Place  Place // where Reset puts the fighters
}

// DefaultOptions has the dummy stand still, and refills everything.
func DefaultOptions() Options {
	return Options{Refill: Refill{Health: true, Meter: true}, Lag: Lag{Delay: AutoDelay, RoundTrip: defaultRoundTrip}}
}

// Practice is a fight between the player and a dummy.
type Practice struct {
	// OnStep, if set, is told of every step that is shown, resimulated ones too.
	OnStep func(*sim.State, []sim.Event)
	// Meter and Damage follow the frames that no rollback can change.
	Meter  Meter
	Damage Damage
	Tapes  Tapes

	rules   *sim.Rules
	options Options
	opening sim.State
	dummy   dummy
	net     *network // nil without lag

	settled, before sim.State
	scratch         sim.Scratch
	inputs          [2]sim.Input
	history         [historyFrames][2]sim.Input
	played          int
	saved           sim.State
	hasSaved        bool
}

// New starts a Practice for the set-up's first two fighters and its stage.
func New(rules *sim.Rules, setup sim.Setup, options Options) (*Practice, error) {
	d := &Practice{options: options}
	d.dummy.random.Seed(uint64(setup.Seed), 0)
	if err := d.Recast(rules, setup); err != nil {
		return nil, err
	}
	return d, nil
}

// Rules returns the rules in use.
func (d *Practice) Rules() *sim.Rules { return d.rules }

// Options returns the options in use.
func (d *Practice) Options() Options { return d.options }

// Setup returns the fighters and the stage in use.
func (d *Practice) Setup() sim.Setup {
	setup := sim.Duel(d.opening.Fighters[You].Character, d.opening.Fighters[Other].Character)
	setup.Stage = d.opening.Stage
	return setup
}

// Recast starts again with other rules, fighters or stage. The recordings stay,
// and the saved state goes. On an error nothing changes.
func (d *Practice) Recast(rules *sim.Rules, setup sim.Setup) error {
	opening, err := Opening(rules, setup)
	if err != nil {
		return err
	}
	was := d.dummy.reversals
	d.rules, d.opening, d.hasSaved, d.Damage = rules, *opening, false, Damage{}
	d.dummy.learn(rules, opening.Fighters[Other].Character)
	// The chosen reversal stays if the dummy still has one of its name.
	at := &d.options.Dummy.Reversal
	if *at < len(was) {
		*at = max(slices.IndexFunc(d.dummy.reversals, func(r reversal) bool { return r.name == was[*at].name }), 0)
	} else if *at >= len(d.dummy.reversals) {
		*at = 0
	}
	d.Reset()
	return nil
}

// Reload is Recast for edited rules. It finds the fighters and the stage by
// their ids, and keeps where they stand and, if it still fits, the saved state.
func (d *Practice) Reload(rules *sim.Rules) error {
	old, was, hadSaved := d.rules, d.Setup(), d.hasSaved
	setup, stood := d.Setup(), d.settled.Fighters
	for i, player := range was.Players {
		id := old.Characters[player.Character].ID
		setup.Players[i].Character = uint8(max(slices.IndexFunc(rules.Characters, func(c sim.Character) bool { return c.ID == id }), 0))
	}
	stages := rules.StagesFor(Mode)
	if len(stages) == 0 {
		return ErrNoStage
	}
	setup.Stage = stages[max(slices.IndexFunc(stages, func(i uint8) bool { return rules.Stages[i].ID == old.Stages[was.Stage].ID }), 0)]
	if err := d.Recast(rules, setup); err != nil {
		return err
	}
	d.hasSaved = hadSaved && setup.Stage == was.Stage && slices.Equal(setup.Players, was.Players) && d.saved.Validate(rules) == nil
	stand(rules, &d.settled, stood[You].Pos.X, stood[Other].Pos.X)
	d.resume()
	return nil
}

// Apply takes new options. Under lag, a change to the link or the refills
// starts new sessions from the last confirmed frame.
func (d *Practice) Apply(options Options) {
	was := d.options
	d.options = options
	if was.Dummy != options.Dummy {
		d.dummy.forget()
	}
	switch {
	case was.Place != options.Place:
		d.Reset()
	case was.Lag != options.Lag || was.Refill != options.Refill:
		d.resume()
	}
}

// Reversals names what Orders.Reversal can choose for the dummy's fighter.
func (d *Practice) Reversals() (names []string) {
	for _, r := range d.dummy.reversals {
		names = append(names, r.name)
	}
	return names
}

// Reset puts the fighters, whole, where the options say.
func (d *Practice) Reset() {
	d.opening.CopyTo(&d.settled)
	d.options.Place.arrange(d.rules, &d.settled)
	if d.options.Refill.Meter {
		d.settled.Fighters[You].Meter, d.settled.Fighters[Other].Meter = sim.MaxMeter, sim.MaxMeter
	}
	d.resume()
}

// Save keeps the moment that is shown.
func (d *Practice) Save() {
	d.State().CopyTo(&d.saved)
	d.hasSaved = true
}

// HasSaved reports whether there is a moment to restore.
func (d *Practice) HasSaved() bool { return d.hasSaved }

// Restore returns to the saved moment, if there is one.
func (d *Practice) Restore() {
	if d.hasSaved {
		d.saved.CopyTo(&d.settled)
		d.resume()
	}
}

// resume goes on from the settled state, which may not follow from the last one.
func (d *Practice) resume() {
	d.settled.CopyTo(&d.before)
	d.Meter.clear()
	d.dummy.forget()
	d.net = nil
	if d.options.Lag.Link != NoLink {
		d.net = newNetwork(d)
	}
}

// Record hands the dummy to the player, and keeps what they do with it on the
// chosen tape, from their first input until StopRecording or the tape's end.
func (d *Practice) Record() { d.Tapes.begin(d.options.Dummy.Tape) }

// StopRecording ends a recording and, unless it is empty, has the dummy play it.
func (d *Practice) StopRecording() {
	if d.Tapes.end() {
		d.options.Dummy.Conduct = Playback
		d.dummy.forget()
	}
}

// Tick plays a frame. It reports whether the input was used, which under lag it
// is not while the session waits for the other side.
func (d *Practice) Tick(in sim.Input) (taken bool) {
	own, taken := in, true
	if d.Tapes.Recording() {
		own = 0
	}
	if d.net != nil {
		taken = d.net.tick(own, in)
	} else {
		d.inputs = [2]sim.Input{own, d.otherInput(&d.settled, in, sight{exact: true, foe: own})}
		d.settle(d.inputs[:])
	}
	// Without refills a KO is let play out, but not the round's end.
	if d.settled.Phase == sim.Outro && !d.settled.Slowed(d.rules) || d.settled.Phase == sim.Over {
		d.Reset()
	}
	return taken
}

// otherInput returns what the dummy holds, given what the player does.
func (d *Practice) otherInput(s *sim.State, player sim.Input, sees sight) sim.Input {
	if !d.Tapes.Recording() {
		return d.dummy.input(s, &d.options.Dummy, &d.Tapes, sees)
	}
	if full := d.Tapes.write(player.Facing(s.Fighters[Other].Side)); full {
		d.StopRecording()
	}
	return player
}

// settle steps the state that no rollback can change.
func (d *Practice) settle(inputs []sim.Input) {
	d.settled.CopyTo(&d.before)
	d.options.Refill.Step(d.rules, &d.settled, inputs, &d.scratch)
	events := d.scratch.Events()
	d.history[d.played%historyFrames] = [2]sim.Input(inputs)
	d.played++
	d.Meter.watch(d.rules, &d.before, &d.settled, events)
	d.Damage.watch(&d.settled, events)
	if !d.predicting() {
		d.show(&d.settled, events)
	}
}

func (d *Practice) show(s *sim.State, events []sim.Event) {
	if d.OnStep != nil {
		d.OnStep(s, events)
	}
}

func (d *Practice) predicting() bool { return d.net != nil && !d.options.Lag.DelayOnly }

// State returns the state to draw. It is valid until the Practice is next changed.
func (d *Practice) State() *sim.State {
	if d.predicting() {
		return d.net.sessions[You].State()
	}
	return &d.settled
}

// Previous returns the state a frame before State.
func (d *Practice) Previous() *sim.State {
	if d.predicting() {
		return d.net.sessions[You].PreviousState()
	}
	return &d.before
}

// Confirmed returns the newest state that no rollback can change.
func (d *Practice) Confirmed() *sim.State { return &d.settled }

// Remembered returns how many frames Input can look back over.
func (d *Practice) Remembered() int { return min(d.played, historyFrames) }

// Input returns what a slot held some confirmed frames ago.
func (d *Practice) Input(slot, ago int) sim.Input {
	return d.history[(d.played-1-ago)%historyFrames][slot]
}
