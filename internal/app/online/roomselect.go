package online

import (
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// selectOwner keeps a select screen and a room's party in step.
type selectOwner struct {
	room *room
	bot  bool // chooses for this machine
}

func (r *room) newSelect() *selection.Screen {
	party, picks := r.party, sim.Setup{Stage: r.party.Stage()}
	var sides []selection.Side
	for slot := range party.Slots() {
		seat := party.Seat(slot)
		picks.Players = append(picks.Players, sim.Player{Character: seat.Fighter, Team: seat.Team})
		side := selection.Side{Label: r.name(slot), Remote: !seat.Ours}
		if devices := r.devices(); seat.Ours && len(devices) > 1 {
			side.Own.Seat = devices[seat.Local]
		}
		sides = append(sides, side)
	}
	s := r.screens.Select.New("Online", party.Stages(), &picks, selectOwner{r, r.screens.Options().Bot != nil}, sides)
	s.FixedStage = party.Slot() != 0
	return s
}

func (o selectOwner) Show(s *selection.Screen) {
	party := o.room.party
	for slot := range party.Slots() {
		if seat := party.Seat(slot); !seat.Ours || o.bot {
			s.Set(slot, seat.Fighter, seat.Ready || seat.Bot)
		}
	}
	if s.FixedStage {
		s.SetStage(party.Stage())
	}
}

func (o selectOwner) Take(s *selection.Screen) {
	if o.bot {
		return
	}
	party, picks := o.room.party, &o.room.screens.Select.Picks
	fighter, stage, ready := s.Choice(party.Slot())
	picks.Players[0].Character, picks.Stage = fighter, stage
	for local := range party.Couch() {
		fighter, _, _ := s.Choice(party.Slot() + local)
		party.Pick(local, fighter)
	}
	party.PickStage(stage)
	party.SetReady(ready)
}

func (o selectOwner) Leave() { o.room.askToLeave() }
