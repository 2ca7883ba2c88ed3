package partyfuzz

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file is what people do in a group, and what must hold there besides.

// groupChoice returns what a step has a member do, or nil if they cannot.
func (v *visit) groupChoice(step Step) func() {
	switch p := v.party; {
	case step.Do == doSitOut || step.Do == doQueue:
		return func() { p.SitOut(step.Do == doSitOut) }
	case step.Do == doSay:
		return func() { p.Say("from " + string(v.name)) }
	case !p.Hosting():
	case step.Do == doLock:
		return func() { v.scene.everLocked = true; p.Lock(!p.Locked()) }
	case step.Do == doRotate:
		house, all := p.Evening().Rules, evening.Rotations()
		house.Rotation = all[(slices.Index(all, house.Rotation)+1)%len(all)]
		return func() { p.SetHouse(house, p.Format()) }
	case step.Do == doRemove:
		if at := slices.IndexFunc(p.Members(), func(m protocol.Member) bool { return actorOf(m.Name) == step.Whom }); at >= 0 {
			return func() { v.room.removed = append(v.room.removed, step.Whom); p.Remove(p.Members()[at].Person) }
		}
	}
	return nil
}

// actorOf returns whom a name in a room is for. A group numbers a name that is taken.
func actorOf(name string) Actor {
	first, _, _ := strings.Cut(name, " ")
	return Actor(first)
}

func (r *room) passes() bool { return r.group() && r.On == onServer }

// hearTalk sees that a line comes with the name of whoever said it.
func (v *visit) hearTalk(notice party.Notice) {
	v.scene.reach(groupEvents, eventHeard)
	if notice.Text != "from "+string(actorOf(notice.From.Name)) {
		v.scene.fail(ruleFalseCause, "%s is told that %s said %q", v.name, notice.From.Name, notice.Text)
	}
}

// checkSet holds the score of a set to the matches that were really played. It
// judges only a room in which nothing has yet come between the players and the hub.
func (v *visit) checkSet() {
	s, e := v.scene, v.party.Evening()
	s.reach(groupEvents, eventSet)
	if e.Bracket.Champion() != "" {
		s.reach(groupEvents, eventChampion)
	}
	if v.room == nil || !v.party.Group() || !v.room.undisturbed(s) {
		return
	}
	var wins [evening.MaxSeats]int
	played := 0
	for _, m := range slices.Backward(v.room.matches) {
		if played < e.Last.Played && slices.Equal(m.names, e.Last.Names) {
			if m.leaders == nil {
				return // The referee is ahead of everyone.
			}
			played++
			for side := range m.names {
				if m.leaders.Has(side) {
					wins[side]++
				}
			}
		}
	}
	if wins != e.Last.Wins {
		s.fail(ruleWrongScore, "%s is told that the set of %v ended %s, and its matches went %v", v.name, e.Last.Names, e.Last, wins[:len(e.Last.Names)])
	}
}

func (r *room) undisturbed(s *scene) bool {
	return !s.history.of(0, silences, s.everyoneIn(r)...).any() && !slices.ContainsFunc(r.visits, hungUp) &&
		!slices.ContainsFunc(r.matches, func(m *playedMatch) bool { return m.corrupt })
}

// checkTable sees that nobody's wins are ever taken away. Only one who was cut off
// can have been told of a set that the next hub never hears of.
func (v *visit) checkTable() {
	s, e := v.scene, v.party.Evening()
	if !v.party.Group() || e == v.evening || v.room == nil || v.entry.Do == doWatch {
		return
	}
	if v.party.Hosting() && v.person != v.room.host {
		s.reach(groupEvents, eventNewHost)
	}
	for _, before := range v.table {
		at := slices.IndexFunc(e.Table, func(row evening.Row) bool { return row.Name == before.Name })
		if before.Wins > 0 && (at < 0 || e.Table[at].Wins < before.Wins) && !s.history.of(v.began, silences, v.name, theServer).any() {
			s.fail(ruleLostScore, "%s had %d wins for %s, and now has the table as %s", v.name, before.Wins, before.Name, e)
		}
	}
	v.evening, v.table = e, slices.Clone(e.Table)
}

// groupUnrest is unrest for what only a group has.
func (v *visit) groupUnrest() (*rule, string) {
	e, hosts, willing := v.party.Evening(), 0, 0
	for _, other := range v.room.visits {
		if other.ending != notEnded {
			continue
		}
		if other.party.Hosting() {
			hosts++
		}
		if other.entry.Do != doWatch && !other.party.SitsOut() {
			willing++
		}
		if theirs := other.party.Evening(); !bytes.Equal(encodeEvening(e), encodeEvening(theirs)) {
			return ruleScores, fmt.Sprintf("has the evening as %s, and %s as %s", encodeEvening(e), other.name, encodeEvening(theirs))
		}
	}
	waiting := len(e.Queue)
	if e.Set != nil {
		waiting += len(e.Set.Names)
	}
	switch _, players := v.room.present(); {
	case hosts != 1 && (players > 0 || v.room.On != onReferee):
		return ruleMembers, fmt.Sprintf("is in a room with %d hosts", hosts)
	case waiting != willing:
		return ruleScores, fmt.Sprintf("has %d in the set and the queue, and %d want to play", waiting, willing)
	case willing >= 2 && !v.party.Full():
		return ruleStuck, "is in a group in which no set begins"
	case v.party.Slot() >= 0 && v.party.Phase() == party.Waiting:
		return ruleStuck, "still waits, though it is their turn"
	}
	return nil, ""
}

func encodeEvening(e *evening.Evening) []byte {
	data, _ := json.Marshal(e) // It holds only numbers and names.
	return data
}

// wasLate reports whether someone who was skipped had not been ready for long, or had no link.
func (c claim) wasLate() bool {
	const ample = 15 * time.Second
	late := slices.ContainsFunc(c.visitsOf(c.about), func(v *visit) bool { return c.now()-v.unreadyAt < ample || v.ending != notEnded })
	return c.now()-c.room.openedAt > ample && (late || c.history.of(c.since, silences, c.everyone()...).any())
}

func (c claim) wasRemoved() bool {
	if c.about == nil {
		return slices.Contains(c.room.removed, c.to.name)
	}
	return slices.Contains(c.room.removed, c.about.name)
}

// setsWerePlayed counts one match whose start a fault may have kept from its players, who so lost it.
func (c claim) setsWerePlayed() bool {
	matches := len(c.room.matches)
	if c.history.of(c.room.openedAt, silences, c.everyone()...).any() {
		matches++
	}
	return c.room.Sets > 0 && matches >= c.room.Sets
}
