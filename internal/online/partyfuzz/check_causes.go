package partyfuzz

import (
	"cmp"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// This file judges what a person is told against what the fuzzer really did.

const (
	// wordTime is how long news takes to get round, on the worst line.
	wordTime = 3 * time.Second
	// returnTime is how long a game that has started again takes to be heard.
	returnTime = 2 * time.Second
	// returnTrips is the one-way trips that it needs on top of that.
	returnTrips = 24
)

// claim is one thing that a person is told.
type claim struct {
	*failure.Failure
	*scene
	to    *visit
	room  *room         // never nil, though it may stand for one that did not open
	about *person       // nil if it names nobody
	since time.Duration // nothing earlier can be its cause
}

// truths has, for each cause that a scene can bring about, when it is the true one.
var truths = map[failure.Cause]func(claim) bool{
	failure.Left:           claim.someoneLeft,
	failure.Lost:           claim.silenceWasLong,
	failure.Dropped:        claim.silenceWasLong,
	failure.Stalled:        claim.silenceWasLong,
	failure.NoRoute:        claim.udpWasBlocked,
	failure.Unreachable:    claim.serverWasAway,
	failure.ServerStopping: func(c claim) bool { return c.history.of(c.since, []Action{doStop}, c.room.server()).any() },
	failure.HostGone:       claim.hostWasAway,
	failure.NoRoom:         claim.roomWasForgotten,
	failure.RoomFull:       claim.roomWasFull,
	failure.SeatLost: func(c claim) bool {
		return c.silenceWasLong() || c.hostWasAway() || c.roomWasForgotten() || c.vanishedOnTheWayIn()
	},
	failure.SeatTaken: claim.deadGameSaidHello,
	failure.Refused:   claim.refereeWasBusy,
	failure.PortTaken: claim.portWasInUse,
	failure.Content:   claim.contentDiffers,
	failure.MatchOver: claim.matchIsOver,
	failure.OutOfSync: func(c claim) bool {
		return slices.ContainsFunc(c.room.matches, func(m *playedMatch) bool { return m.corrupt })
	},
	failure.CutShort:    claim.matchWasCutShort,
	failure.Missing:     func(c claim) bool { return c.someoneLeft() || c.silenceWasLong() },
	failure.Skipped:     claim.wasLate,
	failure.Removed:     claim.wasRemoved,
	failure.Locked:      func(c claim) bool { return c.everLocked },
	failure.EveningOver: claim.setsWerePlayed,
}

// isTold judges some news or, if it is final, the reason why a party ended.
func (v *visit) isTold(why *failure.Failure, final bool) {
	s := v.scene
	if final {
		s.note(v.name, "is out: %v [%s]", why, why.Cause)
	} else {
		s.note(v.name, "is told: %v [%s]", why, why.Cause)
	}
	s.reach(groupCauses, string(why.Cause))
	c := claim{Failure: why, scene: s, to: v, room: v.room, about: s.person(actorOf(why.Who)), since: v.began}
	if c.room == nil {
		c.room = &room{Room: v.entry.Room, host: v.person, openedAt: v.began}
		if v.entry.Do == doQuick {
			c.room.Room, c.room.host = Room{On: onServer, Seats: 2}, nil
		}
	}
	// A newcomer may meet what is left of something that began before they came. A
	// game that stalls on its way in is seen to open its room only later.
	c.since = max(min(c.room.openedAt, v.began)-wordTime, 0)
	switch isTrue := truths[why.Cause]; {
	case isTrue == nil || !isTrue(c):
		s.fail(ruleFalseCause, "%s is told \"%v\" [%s], which is not what happened", v.name, why, why.Cause)
		s.result.Failure.told = cmp.Or(s.result.Failure.told, why.Cause)
	case why.Cause == failure.RoomFull && v.isOwed() && c.holdsSeat(v.before):
		s.fail(ruleSeatNotKept, "%s came back in time, and is shut out by their own seat", v.name)
	case final && c.about != nil && c.about != v.person && c.room.host != nil && c.about != c.room.host && !c.serverWasAway() && !c.room.passes():
		s.fail(ruleThrownOut, "%s is out of the room because of a guest: \"%v\"", v.name, why)
	}
}

// hub returns who runs the room. In a quick match, or a group that can get another, that is not known.
func (r *room) hub() Actor {
	switch {
	case r.On == onReferee:
		return theServer
	case r.host == nil || r.passes():
		return ""
	}
	return r.host.name
}

// server returns whose program lets people in.
func (r *room) server() Actor {
	if r.On == onOwnServer {
		return r.host.name
	}
	return theServer
}

// involved returns those whose troubles can be the cause.
func (c claim) involved() []Actor {
	if c.about == nil || c.Cause == failure.Dropped || c.Cause == failure.Stalled || c.lostLinkToGuest() || c.room.group() ||
		slices.ContainsFunc(c.visitsOf(c.about), endedWith(failure.Dropped)) {
		everyone := append(c.everyoneIn(c.room), c.to.name, c.room.server())
		if c.room.host == nil {
			return append(everyone, names...)
		}
		return everyone
	}
	return []Actor{c.to.name, c.about.name, c.room.hub(), c.room.server()}
}

// lostLinkToGuest reports whether the claim may be about a link between two guests that has ended.
func (c claim) lostLinkToGuest() bool {
	return c.room.Seats > 2 && c.about != c.room.host && slices.ContainsFunc(c.visitsOf(nil), func(v *visit) bool {
		return v.person != c.room.host && v.network.room != nil && v.network.room.lostGuest()
	})
}

// visitsOf returns a person's visits to the room, or for nil everyone's.
func (c claim) visitsOf(p *person) (visits []*visit) {
	for _, other := range c.people {
		for _, v := range other.visits {
			// In a quick match, a game may be seen before it knows its room.
			if (p == nil || other == p) && (v.room == c.room || c.room.host == nil && v.entry.Do == doQuick) {
				visits = append(visits, v)
			}
		}
	}
	for _, v := range c.room.visits {
		if (p == nil || v.person == p) && !slices.Contains(visits, v) {
			visits = append(visits, v)
		}
	}
	return visits
}

// hungUp reports whether a game went of its own accord.
func hungUp(v *visit) bool { return v.ending == byChoice || v.ending == byFailure }

// endedWith returns a test for a game that was in a room, and is out of it for a cause.
func endedWith(cause failure.Cause) func(*visit) bool {
	return func(v *visit) bool {
		why := v.party.Failure()
		return v.enteredAt != 0 && why != nil && why.Cause == cause
	}
}

// gaveUpSeat also counts one that crashed, and came in again as somebody new or
// left on the way back.
func gaveUpSeat(v *visit) bool {
	if v.ending != byCrash {
		return hungUp(v)
	}
	later := v.visits[slices.Index(v.visits, v)+1:]
	if len(later) == 0 {
		return false
	}
	back := later[0]
	wentElsewhere := len(later) > 1 && !later[1].entry.repeats(v.entry)
	return back.before != v || !back.isOwed() || back.enteredAt == 0 && (hungUp(back) || wentElsewhere)
}

func (c claim) someoneLeft() bool {
	// Whoever has no link to the referee yet hears from its server that the room has closed.
	if c.about == nil && c.room.On == onReferee && (c.Who == "the referee" || c.Who == "") {
		return c.hostWasAway() || c.silenceWasLong()
	}
	return slices.ContainsFunc(c.visitsOf(c.about), func(v *visit) bool { return v != c.to && gaveUpSeat(v) })
}

// silenceWasLong reports whether the troubles add up to somebody's time-out.
func (c claim) silenceWasLong() bool {
	involved := c.involved()
	var total, trip time.Duration
	for _, name := range involved {
		if p := c.person(name); p != nil {
			trip = max(trip, 2*p.Latency.duration())
		}
	}
	for _, t := range c.history.of(c.since, silences, involved...) {
		if t.who == theServer && !c.needsServer(t) {
			continue
		}
		total += min(t.to, c.now()) - t.from + time.Second + 2*trip
		if slices.Contains(downs, t.what) {
			total += returnTime + returnTrips*trip
			if c.lostSeat(t.who) {
				return true
			}
		}
	}
	return total >= c.shortestTimeout(c.room, involved...) || total > 0 && (c.mayBeTurnedAway() || slices.ContainsFunc(c.visitsOf(nil), c.leftInTrouble))
}

// mayBeTurnedAway reports whether they were removed, or are a couch that has yet to be let
// in. Word of either is a goodbye, and can be lost.
func (c claim) mayBeTurnedAway() bool {
	c.about = nil
	return c.wasRemoved() || c.to.players() > 1 && c.to.pickedAt == 0
}

// lostSeat reports whether someone crashed, and could not or did not come back as themselves.
func (c claim) lostSeat(who Actor) bool {
	if who == theServer {
		return c.room.On == onReferee
	}
	if c.room.On == onOwnServer && slices.ContainsFunc(c.visitsOf(c.room.host), hungUp) {
		return true // There is no server to come back through.
	}
	// A host with no other player opens its own server anew, with no seats held.
	forgotten := c.room.On == onOwnServer && c.room.host.name == who && c.to.entry.Do == doWatch && !c.to.party.Full()
	return forgotten || slices.ContainsFunc(c.visitsOf(c.person(who)), func(v *visit) bool {
		return v.ending == byCrash && (gaveUpSeat(v) || c.hadNoSeatSaved(v))
	})
}

// hadNoSeatSaved reports whether a game that crashed has started again and stayed
// out, or is a host whose saved seat could not yet know of its first guest.
func (c claim) hadNoSeatSaved(v *visit) bool {
	if v == v.visits[len(v.visits)-1] {
		return !v.person.process.Dead()
	}
	return c.room.On == onOwnServer && v.person == c.room.host && (v.metAt == 0 || v.ended-v.metAt < saveTime)
}

// leftInTrouble reports whether a goodbye may have been lost.
func (c claim) leftInTrouble(v *visit) bool {
	return hungUp(v) && slices.Contains(c.involved(), v.name) && slices.ContainsFunc(c.history.of(v.ended-wordTime, silences, c.involved()...), func(t trouble) bool {
		return t.from < v.ended+wordTime
	})
}

// needsServer reports whether anyone needed the server during its trouble: games
// that are linked directly do not.
func (c claim) needsServer(t trouble) bool {
	return c.room.On == onReferee || slices.ContainsFunc(c.visitsOf(nil), func(v *visit) bool {
		if v.ending == byCrash && v.ended < t.to && t.from < v.ended+v.Timeout.duration() {
			return true // It is their way back.
		}
		return v.began < t.to+wordTime && (t.from < v.began+rooms.OpenWait || v.enteredAt == 0 && t.from < v.ended || t.from < v.enteredAt)
	})
}

func (c claim) udpWasBlocked() bool {
	return slices.ContainsFunc(c.history.of(c.since, []Action{doBlockUDP}, c.everyone()...), func(t trouble) bool {
		return min(t.to, c.now())-t.from > wordTime
	})
}

func (c claim) everyone() []Actor {
	c.about = nil
	return c.involved()
}

func (c claim) serverWasAway() bool {
	if c.room.On == onOwnServer && slices.ContainsFunc(c.visitsOf(c.room.host), hungUp) {
		return true
	}
	return c.history.of(c.since, absences, c.room.server()).any() || c.history.of(c.to.began, []Action{doOutage, doFreeze}, c.to.name).any()
}

func (c claim) hostWasAway() bool {
	if c.room.host == nil || c.room.passes() {
		return c.history.of(c.since, silences, c.everyone()...).any() || slices.ContainsFunc(c.visitsOf(nil), hungUp)
	}
	if c.room.On == onReferee && (c.room.host.OtherContent || slices.ContainsFunc(c.visitsOf(nil), endedWith(failure.Refused))) {
		return true // The referee turned them away.
	}
	return slices.ContainsFunc(c.visitsOf(c.room.host), hungUp) || c.history.of(c.since, silences, c.room.host.name, c.room.server()).any()
}

// deadGameSaidHello reports whether the person crashed again on their way back, so
// that the hello of that game may have reached the server after this one's.
func (c claim) deadGameSaidHello() bool {
	return slices.ContainsFunc(c.to.visits, func(v *visit) bool {
		return v.ending == byCrash && v.enteredAt == 0 && v.ended+wordTime > c.to.began
	})
}

func (c claim) roomWasForgotten() bool {
	if c.room.On == onOwnServer {
		return slices.ContainsFunc(c.visitsOf(c.room.host), func(v *visit) bool { return v.ending != notEnded })
	}
	return c.history.of(c.since, downs, theServer).any()
}

func (c claim) holdsSeat(v *visit) bool {
	for key, holder := range c.seats {
		if holder == v && !key.server.Process().Dead() {
			return true
		}
	}
	return false
}

func (c claim) roomWasFull() bool {
	if c.history.of(c.since, silences, c.everyone()...).any() {
		return true // Seats are held for those who may come back.
	}
	if c.room.group() {
		return c.to.players() > 1
	}
	taken := 0
	for _, v := range c.visitsOf(nil) {
		if v != c.to && v.ended+wordTime > c.to.began {
			taken += v.players()
		}
	}
	return taken+c.to.players() > c.room.Seats || slices.ContainsFunc(c.room.matches, func(m *playedMatch) bool { return m.seenAt+wordTime > c.to.began })
}

// refereeWasBusy needs another room to have had all its players: one that only
// waits takes no match's place.
func (c claim) refereeWasBusy() bool {
	for _, other := range c.rooms {
		players := 0
		for _, v := range (claim{scene: c.scene, room: other}).visitsOf(nil) {
			players += v.players()
		}
		if (other != c.room || c.to.enteredAt == 0) && other.On == onReferee && (players >= other.Seats || other.group() && players >= 2) {
			return c.room.On == onReferee && c.Server.MaxRefereed == 1
		}
	}
	return false
}

func (c claim) portWasInUse() bool {
	return slices.ContainsFunc(c.to.visits, func(v *visit) bool {
		return v != c.to && v.process == c.to.process && v.entry.Room.On == onOwnServer && v.ended+closeWait > c.to.began
	})
}

func (c claim) contentDiffers() bool {
	return c.to.OtherContent || c.room.host != nil && c.room.host.OtherContent || slices.ContainsFunc(c.visitsOf(c.about), func(v *visit) bool { return v.OtherContent })
}

// matchIsOver also allows one that has gone on without them.
func (c claim) matchIsOver() bool {
	if c.silenceWasLong() || len(c.room.matches) == 0 || len(c.room.removed) > 0 {
		return true
	}
	latest := c.room.matches[len(c.room.matches)-1]
	return latest.result != nil || latest.cutShort || latest.corrupt ||
		!slices.ContainsFunc(latest.players, func(v *visit) bool { return v.person != c.to.person && v.ending == notEnded && v.match != nil })
}

func (c claim) matchWasCutShort() bool {
	m := c.to.playing
	return m.cutShort || m.corrupt || c.history.of(c.since, silences, c.everyone()...).any()
}

// vanishedOnTheWayIn reports whether someone fell silent before the server could hear that
// they had their welcome. It holds such a seat only briefly, as nobody may have its token.
func (c claim) vanishedOnTheWayIn() bool {
	return slices.ContainsFunc(c.history.of(c.to.began, absences, c.to.name), func(t trouble) bool {
		return t.from <= c.to.enteredAt+c.to.Latency.duration()
	})
}
