package matchfuzz

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Coverage counts what the offline runs reached.
type Coverage struct {
	rules    *sim.Rules
	actions  [sim.ActionCount]int64
	events   [sim.EventKindCount]int64
	contacts [contactCount]int64
	endings  [sim.EndingCount]int64
	results  [2]int64 // matches drawn, and won
	moves    [][]reach
	edges    [len(edges)]int64

	pickups [sim.ItemCount]int64
	weapons [sim.ItemCount]reach
	holds   [sim.WeaponStateCount]int64
	crowds  [sim.MaxPlayers + 1][2]int64 // by players; each for themselves, and in teams
}

// reach is how often a move was made, and how often it touched someone.
type reach struct{ made, landed int64 }

// contact is a circumstance of a hit, a block or a throw.
type contact uint8

const (
	counterHit contact = iota
	punish
	juggle
	combo
	shotHit
	shotBlocked
	lowBlocked
	overheadBlocked
	chip
	throwKO
	shotKO
	contactCount
)

func (c contact) String() string {
	return [...]string{
		"counter", "punish", "juggle", "combo", "shot-hit", "shot-blocked",
		"low-blocked", "overhead-blocked", "chip", "throw-ko", "shot-ko",
	}[c]
}

func newCoverage(rules *sim.Rules) *Coverage {
	c := &Coverage{rules: rules}
	for i := range rules.Characters {
		c.moves = append(c.moves, make([]reach, len(rules.Characters[i].Moves)))
	}
	return c
}

func (c *Coverage) see(s *sim.State, events []sim.Event) {
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		c.actions[f.Action]++
		c.holds[s.Arena.Gear[slot].WeaponState]++
		if f.Action == sim.Attack {
			c.moves[f.Character][f.Move].made++
		}
	}
	for i := range edges {
		count(c.edges[i] == 0 && edges[i].at(s), &c.edges[i])
	}
	if s.Phase == sim.Over {
		teams := s.Team(0) != 0
		count(!teams, &c.crowds[s.Players][0])
		count(teams, &c.crowds[s.Players][1])
		count(s.Winners == 0, &c.results[0])
		count(s.Winners != 0, &c.results[1])
	}
	for i := range events {
		c.seeEvent(s, &events[i])
	}
}

func (c *Coverage) seeEvent(s *sim.State, e *sim.Event) {
	c.events[e.Kind]++
	target := &s.Fighters[e.Target]
	switch e.Kind {
	case sim.EventRoundEnd:
		c.endings[s.Ending]++
	case sim.EventPickup:
		c.pickups[e.Item]++
	case sim.EventShoot:
		c.weapons[e.Item].made++
	case sim.EventGraze:
		c.weapons[e.Item].landed++
	case sim.EventHit:
		c.weapons[e.Item].landed++
		count(e.Counter, &c.contacts[counterHit])
		count(e.Punish, &c.contacts[punish])
		count(target.Juggles > 1, &c.contacts[juggle])
		count(target.Combo > 2, &c.contacts[combo])
		count(e.Shot, &c.contacts[shotHit])
		count(e.Shot && target.Health == 0, &c.contacts[shotKO])
	case sim.EventBlock:
		count(e.Shot, &c.contacts[shotBlocked])
		count(e.Guard == sim.Low, &c.contacts[lowBlocked])
		count(e.Guard == sim.Overhead, &c.contacts[overheadBlocked])
		count(e.Damage > 0, &c.contacts[chip])
	case sim.EventSlam:
		count(target.Health == 0, &c.contacts[throwKO])
	}
	if (e.Kind == sim.EventHit || e.Kind == sim.EventGrab) && !e.Shot && e.Item == sim.NoItem {
		c.moves[s.Fighters[e.Slot].Character][e.Move].landed++
	}
}

func count(happened bool, counter *int64) {
	if happened {
		*counter++
	}
}

// workerCoverage is the coverage of some workers, who all had the same rules.
type workerCoverage []*Coverage

func (t workerCoverage) reached(counter func(*Coverage) int64) bool {
	return slices.ContainsFunc(t, func(c *Coverage) bool { return counter(c) > 0 })
}

// groups lists all that some modes have to reach.
func groups(rules *sim.Rules, modes []sim.Mode, workers workerCoverage) []report.Group {
	inAny := func(so func(sim.Mode) bool) bool { return slices.ContainsFunc(modes, so) }
	reached := workers.reached
	states, events, contacts := report.NewGroup("fighter states"), report.NewGroup("events"), report.NewGroup("contacts")
	made, landed, endings := report.NewGroup("moves made"), report.NewGroup("moves landed"), report.NewGroup("endings")
	for action := range sim.ActionCount {
		states.Note(action.String(), reached(func(c *Coverage) int64 { return c.actions[action] }))
	}
	for i := range rules.Characters {
		for j, move := range rules.Characters[i].Moves {
			name := rules.Characters[i].ID + "/" + move.ID
			made.Note(name, reached(func(c *Coverage) int64 { return c.moves[i][j].made }))
			if len(move.Hits) > 0 {
				landed.Note(name, reached(func(c *Coverage) int64 { return c.moves[i][j].landed }))
			}
		}
	}
	for kind := range sim.EventKindCount {
		if !inAny(kind.HappensIn) {
			continue
		}
		group := &events
		switch kind {
		case sim.EventHit, sim.EventBlock, sim.EventArmour, sim.EventTrade, sim.EventGrab, sim.EventSlam, sim.EventBreak,
			sim.EventClash, sim.EventGraze, sim.EventRicochet, sim.EventBlast, sim.EventReflect:
			group = &contacts
		}
		group.Note(kind.String(), reached(func(c *Coverage) int64 { return c.events[kind] }))
	}
	for kind := range contactCount {
		contacts.Note(kind.String(), reached(func(c *Coverage) int64 { return c.contacts[kind] }))
	}
	for ending := sim.Undecided + 1; ending < sim.EndingCount; ending++ {
		if ending != sim.DoubleKO || inAny(func(mode sim.Mode) bool { return !mode.Has(sim.Respawns) }) { // or else both come back
			endings.Note(ending.String(), reached(func(c *Coverage) int64 { return c.endings[ending] }))
		}
	}
	for i, name := range []string{"match-drawn", "match-won"} {
		endings.Note(name, reached(func(c *Coverage) int64 { return c.results[i] }))
	}
	limits := report.NewGroup("edges")
	for i, edge := range edges {
		if inAny(func(mode sim.Mode) bool { return mode.HasAll(edge.needs) }) {
			limits.Note(edge.name, reached(func(c *Coverage) int64 { return c.edges[i] }))
		}
	}
	all := []report.Group{states, made, landed, contacts, events, endings, limits}
	if inAny(func(mode sim.Mode) bool { return mode.Has(sim.Weapons) }) {
		all = append(all, workers.weaponGroups()...)
	}
	if mode := roomiest(modes); mode.Info().MaxPlayers > 2 {
		all = append(all, workers.lineUps(mode))
	}
	return all
}

func (t workerCoverage) weaponGroups() []report.Group {
	pickups, weapons := report.NewGroup("pickups"), report.NewGroup("weapons")
	for item := sim.NoItem + 1; item < sim.ItemCount; item++ {
		pickups.Note(item.String(), t.reached(func(c *Coverage) int64 { return c.pickups[item] }))
		if item.IsWeapon() {
			weapons.Note(item.String()+"/fired", t.reached(func(c *Coverage) int64 { return c.weapons[item].made }))
			weapons.Note(item.String()+"/landed", t.reached(func(c *Coverage) int64 { return c.weapons[item].landed }))
		}
	}
	for state := range sim.WeaponStateCount {
		weapons.Note(state.String(), t.reached(func(c *Coverage) int64 { return c.holds[state] }))
	}
	return []report.Group{pickups, weapons}
}

func (t workerCoverage) lineUps(mode sim.Mode) report.Group {
	crowds := report.NewGroup("line-ups")
	for players := 2; players <= int(mode.Info().MaxPlayers); players++ {
		crowds.Note(fmt.Sprint(players, "-alone"), t.reached(func(c *Coverage) int64 { return c.crowds[players][0] }))
		if players > 2 && mode.Has(sim.Teams) {
			crowds.Note(fmt.Sprint(players, "-in-teams"), t.reached(func(c *Coverage) int64 { return c.crowds[players][1] }))
		}
	}
	return crowds
}

func roomiest(modes []sim.Mode) sim.Mode {
	return slices.MaxFunc(modes, func(a, b sim.Mode) int { return cmp.Compare(a.Info().MaxPlayers, b.Info().MaxPlayers) })
}
