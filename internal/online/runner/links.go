package runner

import (
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/netp2p"
)

// pollQuota bounds the messages, and the packets, taken from one link in one
// Poll, so that a flood cannot hold up a frame.
const pollQuota = 256

// links is a room's links, as events and outputs.
type links struct {
	list    []*link // oldest first, so that one ends before its successor begins
	count   party.LinkID
	events  []party.Event
	failed  bool // the room has said that no more will come
	firstAt time.Time
	hub     int // as the party has it
}

type link struct {
	Link
	id      party.LinkID
	up      bool // the party has been told of it
	down    bool
	route   routes.Route
	overrun error
}

// poll returns events that are valid until the next call.
func (ls *links) poll(now time.Time, room Room) []party.Event {
	clear(ls.events)
	ls.events = ls.events[:0]
	// A link may have said why the room has failed, so that comes last.
	var failures []error
	for !ls.failed {
		opened, err := room.Poll()
		if err != nil {
			failures, ls.failed = append(failures, err), !errors.Is(err, netp2p.ErrNoRoute) || len(failures) == pollQuota
			continue
		}
		if opened == nil {
			break
		}
		if ls.count == 0 {
			ls.firstAt = now
		}
		ls.count++
		ls.list = append(ls.list, &link{Link: opened, id: ls.count})
	}
	// The last words of a hub come before its successor, and that before the links to it.
	for _, l := range ls.list {
		if l.up && !l.down {
			ls.read(l)
		}
	}
	if hub, lastWent := room.Hub(); hub != ls.hub {
		for i := range ls.events {
			// A newcomer in its seat ends its link as if it had left, but the server knows how it went.
			if e := &ls.events[i]; e.Kind == party.LinkDown && e.Place == ls.hub && errors.Is(e.Err, netp2p.ErrLeft) {
				e.Err = lastWent
			}
		}
		ls.hub = hub
		ls.add(party.Event{Kind: party.HubMoved, Place: hub, Err: lastWent})
	}
	for _, l := range ls.list {
		if !l.up {
			ls.read(l)
		}
	}
	for _, err := range failures {
		ls.add(party.Event{Kind: party.RoomError, Err: err})
	}
	return ls.events
}

func (ls *links) add(e party.Event) { ls.events = append(ls.events, e) }

func (ls *links) read(l *link) {
	switch route := l.Route(); {
	case !l.up:
		l.up, l.route = true, route
		ls.add(party.Event{Kind: party.LinkUp, Link: l.id, Place: l.Seat(), Spectator: l.Spectator(), Rejoined: l.Rejoined(), Route: route})
	case route != l.route:
		l.route = route
		ls.add(party.Event{Kind: party.LinkMoved, Link: l.id, Route: route})
	}
	for range pollQuota {
		packet, waited, ok := l.Receive()
		if !ok {
			break
		}
		ls.add(party.Event{Kind: party.Packet, Link: l.id, Data: packet, Waited: waited})
	}
	for range pollQuota {
		message, ok := l.ReceiveReliable()
		if !ok {
			break
		}
		ls.add(party.Event{Kind: party.Message, Link: l.id, Data: message})
	}
	err := l.Err()
	if err == nil {
		err = l.overrun
	}
	if err != nil {
		l.down = true
		ls.add(party.Event{Kind: party.LinkDown, Link: l.id, Place: l.Seat(), Err: err})
	}
}

// do ignores the errors of a link that has ended, since read reports that.
func (ls *links) do(output party.Output) {
	at := slices.IndexFunc(ls.list, func(l *link) bool { return l.id == output.Link })
	if at < 0 {
		return
	}
	switch l := ls.list[at]; output.Kind {
	case party.SendPacket:
		_ = l.Send(output.Data)
	case party.SendMessage:
		// Nothing may follow a message that was left out.
		if l.overrun == nil {
			if err := l.SendReliable(output.Data); errors.Is(err, netp2p.ErrBacklog) {
				l.overrun = err
			}
		}
	case party.HangUp:
		l.HangUp()
		ls.list = slices.Delete(ls.list, at, at+1)
	}
}
