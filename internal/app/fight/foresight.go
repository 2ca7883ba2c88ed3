package fight

import "github.com/backstep-game/backstep/internal/game/sim"

// foresight is the working space of Foresee.
type foresight struct {
	next, shown sim.State
	scratch     sim.Scratch
}

// Foresee returns the state to draw where there is no input delay. That is current, but
// for any attack that the next step will begin: a fast display draws between steps, and
// need not wait to show a press. Stepping early would jerk the camera, and part a button
// from its direction. The controls' people are in the given slots.
func (v *View) Foresee(current *sim.State, controls *Controls, slots ...int) *sim.State {
	var inputs [sim.MaxPlayers]sim.Input
	for slot := range current.Slots() {
		inputs[slot] = current.Fighters[slot].Control.Held
	}
	var pressed sim.Input
	for i, in := range controls.Peek() {
		pressed, inputs[slots[i]] = pressed|in&^inputs[slots[i]], in
	}
	f := &v.foresight
	// The first step allocates, so it is taken at once and not in the thick of a fight.
	if pressed&sim.Buttons == 0 && f.next.Players > 0 {
		return current
	}
	current.CopyTo(&f.shown)
	current.CopyTo(&f.next)
	sim.Step(v.Rules, &f.next, inputs[:current.Players], &f.scratch)
	for _, slot := range slots {
		if shown, next := &f.shown.Fighters[slot], &f.next.Fighters[slot]; next.Action == sim.Attack && next.Instance != shown.Instance {
			shown.Action, shown.Stance, shown.Move, shown.Frame, shown.Instance = next.Action, next.Stance, next.Move, next.Frame, next.Instance
		}
	}
	return &f.shown
}
