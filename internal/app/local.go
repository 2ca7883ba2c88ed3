package app

import (
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// bout is a match on this machine.
type bout struct {
	setup sim.Setup
	bots  []*match.Bot // by slot; nil where a person plays
	seats []input.Seat // of the people, in the order of their slots
	// choices, if set, gives the results screen's menu in place of the usual
	// one. It is called once, as the match ends.
	choices func(*fight) []menu.Item
}

func (a *App) playCPU(level bot.Level) {
	a.push(a.newSelect("Versus CPU", func(setup sim.Setup) {
		a.startBout(bout{setup: setup, bots: []*match.Bot{nil, {Seed: uint64(a.seed()), Level: level}}, seats: []input.Seat{input.Alone}})
	}, side{label: "You"}, side{label: "CPU"}))
}

func (a *App) playShared() {
	seats := input.Shared()
	a.push(a.newSelect("Two players", func(setup sim.Setup) {
		a.startBout(bout{setup: setup, seats: seats[:]})
	}, side{label: "Player 1", own: input.Navigator{Seat: seats[0]}}, side{label: "Player 2", own: input.Navigator{Seat: seats[1]}}))
}

// playRequested starts the match that the command line asked for.
func (a *App) playRequested() error {
	b, pads := bout{setup: a.request.Setup}, 0
	for _, player := range a.request.Players {
		b.bots = append(b.bots, player.Bot)
		switch {
		case player.Bot != nil:
		case player.Device == launch.Pad:
			b.seats = append(b.seats, input.FirstPad<<pads)
			pads++
		case player.Device == launch.Keys2:
			b.seats = append(b.seats, input.SecondKeys)
		default:
			b.seats = append(b.seats, input.FirstKeys)
		}
	}
	if len(b.seats) == 1 {
		b.seats[0] = input.Alone
		a.devices.PadInUse = pads > 0
	}
	return a.pushBout(b)
}

// startBout puts a local match on the stack, or says why it cannot be played.
func (a *App) startBout(b bout) {
	if err := a.pushBout(b); err != nil {
		a.complain("Cannot start", err)
	}
}

func (a *App) pushBout(b bout) error {
	m, err := match.NewLocal(a.options(), b.setup, b.bots)
	if err != nil {
		return err
	}
	f := a.newFight(m, b.seats)
	f.bout, a.verdict = &b, nil
	for slot := range b.setup.Players {
		if slot >= len(b.bots) || b.bots[slot] == nil {
			f.slots = append(f.slots, slot)
		}
	}
	a.push(f)
	return nil
}

// again replaces a local match with a new one between the same players.
func (f *fight) again() {
	a, next := f.app, *f.bout
	next.setup.Seed, next.bots = a.seed(), nil
	for _, b := range f.bout.bots {
		if b != nil {
			b = &match.Bot{Seed: b.Seed + 1, Level: b.Level}
		}
		next.bots = append(next.bots, b)
	}
	a.leave(f)
	a.startBout(next)
}

// reselect returns the menu item that goes back to the select screen, if that
// is where a local match came from.
func (f *fight) reselect() []menu.Item {
	a := f.app
	if s, ok := find[*selectScreen](a); ok {
		return []menu.Item{{Label: "Change fighters", Do: func() { a.popTo(s) }}}
	}
	return nil
}
