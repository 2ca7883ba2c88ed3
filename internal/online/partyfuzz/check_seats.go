package partyfuzz

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

// saveTime is long enough for a healthy disk to have saved a seat or a pick.
const saveTime = 5 * diskTime

// seatKey names a seat on a server.
type seatKey struct {
	server *world.Server
	room   uint64
	seat   int
}

// isOwedSeat reports whether a game that crashed, and starts again now, has all
// that it needs to go back: it had time to save its seat, and is not too late.
func (s *scene) isOwedSeat(v *visit) bool {
	if v.ending != byCrash || v.enteredAt == 0 || v.ended-v.enteredAt < saveTime || v.before != nil && v.party.ComingBack() {
		return false
	}
	stopped := s.history.of(v.began, slices.Concat(diskFault, []Action{doFreeze, doHang}), v.name)
	return !stopped.any() && s.now()-v.ended+saveTime < s.shortestTimeout(v.room, s.everyoneIn(v.room)...)
}

// follow decides whether a visit is the return of the one before.
func (v *visit) follow(before *visit, rejoins bool) {
	if (rejoins || v.entry.repeats(before.entry) && v.entry.Do != doQuick) && v.scene.isOwedSeat(before) {
		v.before = before
	}
	if rejoins {
		v.room = before.room
	}
}

// isOwed reports whether the visit must get the seat of the one before. A game
// whose disk does not answer goes in without its saved seat, rather than wait.
func (v *visit) isOwed() bool {
	return v.before != nil && !slices.ContainsFunc(v.scene.history.of(v.began, []Action{doStallDisk, doFreeze}, v.name), func(t trouble) bool {
		return t.from < v.began+saveTime
	})
}

// observeSeats follows who has which seat on a server. A seat that could not be
// taken back may linger beside a new one, until its countdown ends.
func (s *scene) observeSeats(server *world.Server, e registry.Event, client *world.Process) {
	key := seatKey{server, e.Room, e.Seat}
	if e.Kind == registry.SeatFreed {
		delete(s.seats, key)
	}
	// There is no client if a timer seats a connection in the instant that it closes.
	if e.Kind != registry.Seated || e.Seat == rooms.RefereeSeat || client == nil {
		return
	}
	p := s.person(Actor(client.Name))
	v := p.visit
	if v == nil || v.process != client {
		delete(s.seats, key)
		return
	}
	s.seats[key] = v
	if b := v.before; v.isOwed() && b.place != e.Seat && s.seats[seatKey{server, e.Room, b.place}] == b {
		s.fail(ruleTwoSeats, "%s came back in time, and has seat %d as well as seat %d", v.name, e.Seat, b.place)
	}
}

// checkSameRoom sees that a host's invite outlives a crash. A referee's room may not, nor one
// that has played its last set, nor one that passed on while they or the server were offline past their time-out.
func (v *visit) checkSameRoom() {
	if !v.isOwed() || v.before.room == v.room || v.before.room.On == onReferee {
		return
	}
	due := v.before.ended + v.Timeout.duration()
	late := v.before.room.passes() && v.scene.now() > due && v.scene.history.of(due, []Action{doOutage}, v.name, theServer).any()
	if !late && !(claim{scene: v.scene, to: v, room: v.before.room}).setsWerePlayed() {
		v.scene.fail(ruleSeatNotKept, "%s came back in time, and is in a new room", v.name)
	}
}

// checkPick notes the fighter under the cursor, and sees that a crash keeps it.
func (v *visit) checkPick() {
	if phase := v.party.Phase(); phase != party.Selecting || v.party.Slot() < 0 {
		return
	}
	fighter := v.party.Seat(v.party.Slot()).Fighter
	if b := v.before; v.pickedAt == 0 && v.isOwed() && b.pickedAt != 0 && b.ended-b.pickedAt > saveTime && fighter != b.fighter {
		v.scene.fail(rulePickNotKept, "%s came back in time, and their fighter is no longer the one that they picked", v.name)
	}
	if v.isOwed() && v.party.Couch() != v.before.party.Couch() {
		v.scene.fail(ruleSeatNotKept, "%s came back in time, with another number of players", v.name)
	}
	if fighter != v.fighter || v.pickedAt == 0 {
		v.fighter, v.pickedAt = fighter, v.scene.now()
	}
}

// everyoneIn returns whoever has been in a room, and the server if it is there.
func (s *scene) everyoneIn(r *room) (actors []Actor) {
	for _, p := range s.people {
		if slices.ContainsFunc(p.visits, func(v *visit) bool { return v.room == r }) || slices.ContainsFunc(r.visits, func(v *visit) bool { return v.person == p }) {
			actors = append(actors, p.name)
		}
	}
	if r.On != onOwnServer {
		actors = append(actors, theServer)
	}
	return actors
}

// shortestTimeout is that of the least patient of some people, or of the room's referee.
func (s *scene) shortestTimeout(r *room, actors ...Actor) time.Duration {
	shortest := never
	if r.On == onReferee {
		shortest = s.Server.Timeout.duration()
	}
	for _, name := range actors {
		if p := s.person(name); p != nil {
			shortest = min(shortest, p.Timeout.duration())
		}
	}
	return shortest
}
