package online

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/house"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/protocol"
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
		picks.Players = append(picks.Players, sim.Player{Character: seat.Fighter, Colour: seat.Colour, Team: seat.Team})
		side := selection.Side{Label: r.name(slot), Remote: !seat.Ours}
		if devices := r.devices(); seat.Ours && len(devices) > 1 {
			side.Own.Seat = devices[seat.Local]
		}
		sides = append(sides, side)
	}
	s := r.screens.Select.New("Online", party.Rules(), party.Stages(), &picks, selectOwner{r, r.screens.Options().Bot != nil}, sides)
	s.FixedStage = party.Slot() != 0
	return s
}

func (o selectOwner) Show(s *selection.Screen) {
	party := o.room.party
	if party.Slot() < 0 {
		return // The screen is about to close.
	}
	if s.OpenRules == nil && party.Hosting() && o.room.way != byQueue { // A group may pass to us at any time.
		s.OpenRules = o.room.openHouseRules
	}
	s.Dealt, s.Notes = party.Format().Random, o.room.notes()
	for slot := range min(party.Slots(), s.Sides()) {
		if seat := party.Seat(slot); !seat.Ours || o.bot {
			s.Set(slot, sim.Player{Character: seat.Fighter, Colour: seat.Colour}, seat.Ready || seat.Bot, seat.Hidden)
		}
	}
	if s.FixedStage && !party.Evening().Rules.Blind {
		s.SetStage(party.Stage())
	}
}

func (o selectOwner) Take(s *selection.Screen) {
	if o.bot {
		return
	}
	party, picks := o.room.party, &o.room.screens.Select.Picks
	pick, stage, ready := s.Choice(party.Slot())
	if party.Mods() == nil { // or else they may be of fighters that only this room has
		picks.Players[0], picks.Stage = pick, stage
	}
	for local := range party.Couch() {
		pick, _, _ := s.Choice(party.Slot() + local)
		party.Pick(local, pick.Character, pick.Colour)
	}
	party.PickStage(stage)
	party.SetReady(ready)
}

func (o selectOwner) Leave() {
	if o.room.party.Group() {
		o.room.openGroupPage()
	} else {
		o.room.askToLeave()
	}
}

func (r *room) houseRules() house.Rules {
	return house.Rules{Rules: r.party.Evening().Rules, Format: r.party.Format()}
}

func (r *room) openHouseRules() {
	house.Open(r.shell, r.houseRules(), house.Form{Title: "House rules", Verb: "Keep", Online: true, Done: func(rules house.Rules) {
		r.party.SetHouse(rules.Rules, rules.Format)
		if !rules.Group() && r.party.Slots() == 2 && rules.Format.Mode == r.screens.duel.Format.Mode {
			r.screens.duel = rules
		}
	}})
}

// notes returns what the select screen says of the match to come. It is worded twice a second.
func (r *room) notes() []string {
	if r.shell.Seconds >= r.notedAt {
		r.notedAt, r.noted = r.shell.Seconds+0.5, append(append(r.noted[:0], r.describeLine(r.party.Line())), r.houseRules().Lines()...)
		if set := r.party.Evening().Set; set != nil && set.Played > 0 {
			r.noted[0] = "Set " + set.String() + "  ·  " + r.noted[0]
		}
	}
	return r.noted
}

// describeLine says how good a link is, and what it will mean.
func (r *room) describeLine(line protocol.Line) string {
	return fmt.Sprintf("ping %d ms ± %d  ·  %s  ·  delay %d", line.RTT.Milliseconds(), line.Jitter.Milliseconds(), line.Route, r.party.Delay(line))
}

// askAboutOpponent shows a stranger's link before a quick match.
func (r *room) askAboutOpponent() {
	sh := r.shell
	if r.way != byQueue || r.asked || r.party.Match() != nil || r.unattended() {
		return
	}
	r.asked = true
	d := sh.NewDialog("Opponent found", r.name(1-r.party.Slot())+"\n"+r.describeLine(r.party.Line()),
		menu.Item{Label: "Fight", Do: sh.Pop},
		menu.Item{Label: "Find another", Help: "Settings can pass over a high ping for you.", Do: r.party.Decline})
	d.DeafUntil = sh.Seconds + fight.SettleSeconds // They may have been training.
	sh.Push(d)
}
