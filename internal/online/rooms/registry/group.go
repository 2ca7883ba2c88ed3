package registry

import (
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// In a group everyone is linked to the hub, and two guests to each other only while
// both ask for it. Unless the hub runs the server or is its referee, the room outlives it.

func (rm *room) group() bool { return rm.players == rooms.GroupPlayers }

// seatSet has a bit for each player's seat.
type seatSet uint16

func setOf(seats []int) (set seatSet) {
	for _, n := range seats {
		if n >= 0 && n < rooms.GroupPlayers {
			set |= 1 << n
		}
	}
	return set
}

func (set seatSet) has(n int) bool { return set>>n&1 != 0 }

// meet takes the seats to which c wants links, and starts or ends each that changes.
func (r *Registry) meet(rm *room, c *conn, wanted seatSet) {
	before := rm.peerSet(c.seat)
	rm.seats[c.seat].meets = wanted
	after := rm.peerSet(c.seat)
	for n := range rm.players {
		if before.has(n) == after.has(n) {
			continue
		}
		tell := r.part
		if after.has(n) {
			tell = func(c *conn, n int) { r.introduce(c, n, false) }
		}
		tell(c, n)
		if other := rm.seats[n].conn; other != nil {
			tell(other, c.seat)
		}
	}
}

func (rm *room) peerSet(n int) (set seatSet) {
	for other := range rm.peers(n) {
		set |= setOf([]int{other})
	}
	return set
}

func (r *Registry) part(c *conn, n int) {
	r.send(c, rooms.Message{Type: rooms.TypePart, Peer: rooms.Peer{Seat: n, Instance: c.room.seats[n].instance}})
	r.endRelay(c, n)
}

// challenge frees the seat of a hub that a guest cannot hear, unless the server can.
func (r *Registry) challenge(rm *room) {
	depose := func() {
		rm.hubSilent = true
		r.freeSeat(rm, rm.hub, voidToken)
		r.settle(rm)
	}
	switch hub := rm.seats[rm.hub].conn; {
	case rm.hubLeft, rm.challenge.isRunning():
	case hub == nil:
		depose()
	default:
		r.send(hub, rooms.Message{Type: rooms.TypeCheck})
		r.after(&rm.challenge, checkWait, depose)
	}
}

// passOn makes a hub of the connected player who has been in the room longest.
func (r *Registry) passOn(rm *room) {
	r.timers.stop(&rm.challenge)
	heir := -1
	for n := range rm.players {
		if st := rm.seat(n); st.conn != nil && (heir < 0 || st.generation < rm.seats[heir].generation) {
			heir = n
		}
	}
	if heir < 0 {
		return
	}
	hub := rm.seats[heir].conn
	rm.hub, rm.hubLeft, hub.pace = heir, false, paceOf(messagesPerSecond*hostRateFactor)
	r.tellHub(hub)
	for n, st := range rm.peers(heir) {
		r.introduce(hub, n, false)
		if st.conn != nil {
			r.tellHub(st.conn)
			r.introduce(st.conn, heir, false)
		}
	}
}

func (r *Registry) tellHub(c *conn) {
	rm := c.room
	m := rooms.Message{Type: rooms.TypeHub, Hub: rm.hub}
	if rm.hubSilent {
		m.Refusal = rooms.RefuseIdle
	}
	if c.seat == rm.hub {
		m.Secret = rm.secret
	}
	r.send(c, m)
}
