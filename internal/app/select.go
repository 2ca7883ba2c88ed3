package app

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// side is one slot's choice of fighter.
type side struct {
	label, team string
	// own is the devices of a player who chooses at the same time as another.
	// Sides without any are chosen in turn, by whoever is at the machine.
	own    input.Navigator
	remote bool

	fighter int
	locked  bool
	since   float64 // the last change, for animation
}

// selectScreen chooses the fighters and then the stage, here or online.
type selectScreen struct {
	app   *App
	title string
	sides []side
	picks *sim.Setup
	// done is given the choice. The screen stays in the stack, ready to be used again.
	done func(sim.Setup)
	room *room // in place of done, online
	// fixedStage leaves out the choice of stage.
	fixedStage bool

	stages []uint8 // on offer
	stage  int     // in the rules
	ready  bool
	enter  input.Navigator
	blurbs []string
}

// newSelect makes a select screen for one or two sides. The set-up that it gives
// is a duel; with one side, the second fighter is for the caller to fill in.
func (a *App) newSelect(title string, done func(sim.Setup), sides ...side) *selectScreen {
	return a.newModeSelect(title, a.rules.StagesFor(sim.ModeDuel), &a.picks, done, sides)
}

// newModeSelect is newSelect for any stages and number of sides. The cursors
// start on picks, which keeps the choice, and which the set-up is otherwise a copy of.
func (a *App) newModeSelect(title string, stages []uint8, picks *sim.Setup, done func(sim.Setup), sides []side) *selectScreen {
	s := &selectScreen{
		app: a, title: title, done: done, sides: sides, picks: picks,
		stages: stages, stage: int(picks.Stage), enter: input.Navigator{Seat: input.MenuKeys},
	}
	s.stage = int(s.stages[s.stageAt()])
	for slot := range sides {
		sides[slot].fighter = int(picks.Players[slot].Character)
		if team := picks.Players[slot].Team; team != 0 {
			sides[slot].team = teamName(team)
		}
	}
	for i := range a.rules.Characters {
		s.blurbs = append(s.blurbs, look.DecodeFighter(a.rules.Characters[i].Look).Blurb)
	}
	return s
}

func (a *App) newOnlineSelect(r *room) *selectScreen {
	party, picks := r.party, sim.Setup{Stage: r.party.Stage()}
	var sides []side
	for slot := range party.Slots() {
		seat := party.Seat(slot)
		picks.Players = append(picks.Players, sim.Player{Character: seat.Fighter, Team: seat.Team})
		sides = append(sides, side{label: r.name(slot), remote: slot != party.Slot()})
	}
	s := a.newModeSelect("Online", party.Stages(), &picks, nil, sides)
	s.room, s.fixedStage = r, party.Slot() != 0
	return s
}

// stageAt returns the cursor's place among the stages on offer.
func (s *selectScreen) stageAt() int { return max(slices.Index(s.stages, uint8(s.stage)), 0) }

// choosing returns a side at this machine that is not settled, or -1. Players
// with devices of their own go first.
func (s *selectScreen) choosing() int {
	if own := slices.IndexFunc(s.sides, func(side side) bool { return side.own.Seat != 0 && !side.locked }); own >= 0 {
		return own
	}
	return slices.IndexFunc(s.sides, func(side side) bool { return !side.remote && !side.locked })
}

func (s *selectScreen) choosingStage() bool { return s.choosing() < 0 && !s.fixedStage && !s.ready }

// run keeps an online screen and its party in step.
func (s *selectScreen) run() {
	if s.room == nil {
		return
	}
	party := s.room.party
	for slot := range s.sides {
		side := &s.sides[slot]
		if side.remote || s.app.request.Options.Bot != nil {
			if seat := party.Seat(slot); int(seat.Fighter) != side.fighter || (seat.Ready || seat.Bot) != side.locked {
				side.fighter, side.locked, side.since = int(seat.Fighter), seat.Ready || seat.Bot, s.app.seconds
			}
		}
	}
	if s.fixedStage {
		s.stage = int(party.Stage())
	}
}

func (s *selectScreen) update() {
	a := s.app
	switch slot := s.choosing(); {
	case slot >= 0:
		s.chooseFighters(slot)
	case a.said.Has(input.Back):
		s.stepBack()
	case s.choosingStage():
		at, chosen := s.browse(s.stageAt(), len(s.stages), a.said, true, stageStrip)
		s.stage = int(s.stages[at])
		if s.ready = chosen; chosen {
			a.mixer.Play(audio.Ready)
		}
	}
	s.ready = s.choosing() < 0 && (s.ready || s.fixedStage)
	switch {
	case s.room != nil:
		s.tellParty()
	case s.ready:
		s.finish()
	}
}

func (s *selectScreen) chooseFighters(first int) {
	a := s.app
	common := a.said
	if s.sides[first].own.Seat != 0 {
		// The arrows are the second player's here, but a click on a hint is anybody's.
		common = s.enter.Commands(&a.devices, &a.settings.Value.Bindings, a.elapsed, false)&(input.Accept|input.Back) | a.clicked.command
	}
	if common.Has(input.Back) {
		s.stepBack()
		return
	}
	for slot := range s.sides {
		side := &s.sides[slot]
		said := side.own.Commands(&a.devices, &a.settings.Value.Bindings, a.elapsed, false)
		if slot == first {
			said |= common
		}
		if side.locked && said.Has(input.Back) {
			side.locked = false
			a.mixer.Play(audio.Back)
		} else if !side.locked {
			was := side.fighter
			if side.fighter, side.locked = s.browse(was, len(a.rules.Characters), said, slot == first, rosterStrip); side.locked {
				a.mixer.Play(audio.Ready)
			}
			if side.fighter != was || side.locked {
				side.since = a.seconds
			}
		}
	}
}

// browse moves a cursor along a strip, and reports whether its tile was chosen.
func (s *selectScreen) browse(at, count int, said input.Command, mouse bool, strip strip) (next int, chosen bool) {
	a := s.app
	next, chosen = menu.Wrap(at+said.Across(), count), said.Has(input.Accept)
	if mouse {
		next = menu.Wrap(next-a.pointer.Wheel, count)
		for i := range count {
			// A strip that scrolls would slide away from under a hovering mouse.
			if box, shown := strip.tile(i, at, count); shown && (a.pointer.Clicked(box) || a.pointer.Over(box) && count <= strip.room) {
				next, chosen = i, chosen || a.pointer.Click
			}
		}
	}
	if next != at {
		a.mixer.Play(audio.Move)
	}
	return next, chosen
}

// stepBack undoes the last choice, or with none made leaves.
func (s *selectScreen) stepBack() {
	s.app.mixer.Play(audio.Back)
	if s.ready && !s.fixedStage {
		s.ready = false
		return
	}
	for slot := range slices.Backward(s.sides) {
		if side := &s.sides[slot]; side.locked && !side.remote {
			side.locked = false
			return
		}
	}
	if s.room != nil {
		s.room.askToLeave()
	} else {
		s.app.pop()
	}
}

func (s *selectScreen) tellParty() {
	if s.app.request.Options.Bot != nil {
		return
	}
	party := s.room.party
	fighter := uint8(s.sides[party.Slot()].fighter)
	s.app.picks.Players[0].Character, s.app.picks.Stage = fighter, uint8(s.stage)
	party.Pick(fighter)
	party.PickStage(uint8(s.stage))
	party.SetReady(s.ready)
}

func (s *selectScreen) finish() {
	picks := s.picks
	for slot := range s.sides {
		picks.Players[slot].Character = uint8(s.sides[slot].fighter)
		s.sides[slot].locked = false
	}
	picks.Stage, s.ready = uint8(s.stage), false
	setup := *picks
	setup.Players, setup.Seed = slices.Clone(picks.Players[:max(len(s.sides), 2)]), s.app.seed()
	s.done(setup)
}
