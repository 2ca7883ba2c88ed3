package registry

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// A player who waits for a quick match is the host of a room, and a queue never
// holds more than one. Neither player hears of the other until that one has shown
// that it is still there:
//
//  1. A second player asks. The room leaves the queue, and its host is sent a check.
//  2. The host answers. The second player is seated, and told of the host.
//  3. That player sends anything but a leave. The host is told of it.
//
// If either fails at its step, the other is in the queue again.

const (
	checkWait = 2 * time.Second
	// A game that does not ack answers with an offer, which takes a browser a while.
	partnerWait = 4 * time.Second
	partnerSeat = rooms.HostSeat + 1
)

func queueOf(hello rooms.Message) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q%q", hello.Game, hello.Rules)))
}

func (r *Registry) pair(c *conn) rooms.Refusal {
	h := c.hello
	c.hello = rooms.Message{Type: h.Type, Version: h.Version, Game: h.Game, Rules: h.Rules, Instance: h.Instance, Acks: h.Acks, Relays: h.Relays, Players: 2}
	queue := queueOf(h)
	if rm := r.waiting[queue]; rm != nil {
		r.checkHost(rm, c)
		return ""
	}
	rm, why := r.openRoom(c, r.newSecret())
	if why == "" {
		rm.quick, rm.queue = true, queue
		r.sit(c, rm, rooms.HostSeat)
		r.enqueue(rm)
	}
	return why
}

func (r *Registry) checkHost(rm *room, candidate *conn) {
	r.dequeue(rm)
	rm.candidate, candidate.state, candidate.room, candidate.seat = candidate, pairing, rm, partnerSeat
	host := rm.seats[rooms.HostSeat].conn
	if !host.hello.Acks {
		r.seatPartner(rm)
		return
	}
	r.send(host, rooms.Message{Type: rooms.TypeCheck})
	r.after(&rm.pairing, checkWait, func() { r.refuse(host, rooms.RefuseRequeue) })
}

func (r *Registry) seatPartner(rm *room) {
	c := rm.candidate
	rm.candidate = nil
	r.sitAnew(c, rm, partnerSeat)
	r.after(&rm.pairing, partnerWait, func() { r.refuse(c, rooms.RefuseRequeue) })
}

// hearInQueue takes a message from a seat of a room that has yet to pair its host.
func (r *Registry) hearInQueue(rm *room, c *conn, m rooms.Message) {
	switch {
	case m.Type == rooms.TypeLeave:
		r.hangUp(c, rooms.RefuseReleased.Message())
		r.dropFromQueue(rm, c)
	case c.seat == partnerSeat:
		r.dequeue(rm)
		rm.queue = ""
		r.introduce(rm.seats[rooms.HostSeat].conn, partnerSeat, true)
	case m.Type == rooms.TypeAck && rm.candidate != nil:
		r.seatPartner(rm)
	}
}

// dropFromQueue sees to such a room when one of its two players has gone.
func (r *Registry) dropFromQueue(rm *room, gone *conn) {
	if rm.seat(gone.seat).held {
		r.freeSeat(rm, gone.seat, voidToken)
	}
	if gone.seat == rooms.HostSeat || r.waiting[rm.queue] != nil {
		// Whoever is left asks again, and meets anyone who has begun to wait meanwhile.
		r.closeRoom(rm, rooms.RefuseRequeue)
		return
	}
	r.enqueue(rm)
}

func (r *Registry) enqueue(rm *room) {
	r.timers.stop(&rm.pairing)
	r.waiting[rm.queue] = rm
	r.emit(Event{Kind: QueuesChanged})
}

func (r *Registry) dequeue(rm *room) {
	r.timers.stop(&rm.pairing)
	if r.waiting[rm.queue] == rm {
		delete(r.waiting, rm.queue)
		r.emit(Event{Kind: QueuesChanged})
	}
}
