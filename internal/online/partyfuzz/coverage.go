package partyfuzz

import (
	"fmt"
	"maps"
	"slices"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Reached counts what scenes have come to.
type Reached map[reach]int64

type reach struct{ group, name string }

const (
	groupRooms   = "matches"
	groupActions = "actions"
	groupMoments = "moments"
	groupServer  = "server faults"
	groupCauses  = "causes told"
	groupEvents  = "events"

	eventRematch     = "rematch"
	eventRejoined    = "rejoined"
	eventWatched     = "watched"
	eventCouch       = "couch"
	eventDecided     = "decided"
	eventStopped     = "frame-limit"
	eventDesync      = "desync"
	eventRepaired    = "repaired"
	eventCountdown   = "countdown"
	eventVerified    = "recording-verified"
	eventNotRecorded = "recording-failed"
	eventLatecomer   = "latecomer"
	eventSet         = "set"
	eventChampion    = "champion"
	eventNewHost     = "new-host"
	eventMods        = "mods"
	eventHeard       = "talk-heard"
)

// untimelyActions are counted by the moment at which they come.
var untimelyActions = []Action{doLeave, doReload, doCrash, doOutage, doFreeze}

// Groups lists all that there is to reach, with how often each was.
func (r Reached) Groups() []report.Group {
	all := map[string][]string{groupEvents: {
		eventDecided, eventStopped, eventRematch, eventRejoined, eventWatched, eventCouch, eventDesync, eventRepaired,
		eventCountdown, eventVerified, eventNotRecorded, eventLatecomer, eventSet, eventChampion, eventNewHost, eventMods, eventHeard,
	}, groupRooms: {new(room).kind()}}
	for _, venue := range venues {
		for _, size := range []Room{{Seats: 2}, {Seats: 2, Arena: true}, {Seats: 3, Arena: true}, {Seats: 4, Arena: true}, {Rotation: evening.WinnerStays}} {
			size.On = venue
			all[groupRooms] = append(all[groupRooms], size.kind())
		}
	}
	for _, rule := range actionRules {
		if rule.person {
			all[groupActions] = append(all[groupActions], string(rule.action))
		}
		if rule.server {
			all[groupServer] = append(all[groupServer], string(rule.action))
		}
	}
	for _, action := range untimelyActions {
		for _, moment := range append([]Moment{"connecting"}, moments...) {
			all[groupMoments] = append(all[groupMoments], string(action)+"/"+string(moment))
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(truths)) {
		all[groupCauses] = append(all[groupCauses], string(cause))
	}
	var groups []report.Group
	for _, name := range []string{groupRooms, groupActions, groupMoments, groupServer, groupCauses, groupEvents} {
		group := report.NewGroup(name)
		for _, thing := range all[name] {
			group.Count(thing, r[reach{name, thing}])
		}
		groups = append(groups, group)
	}
	return groups
}

func (r *room) kind() string {
	if r.host == nil {
		return "quick-match"
	}
	return r.Room.kind()
}

func (r Room) kind() string {
	if r.group() {
		return "group/" + string(r.On)
	}
	if r.Arena {
		return fmt.Sprintf("arena-of-%d/%s", r.Seats, r.On)
	}
	return "duel/" + string(r.On)
}
