package registry

import (
	"fmt"
	"iter"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

type room struct {
	id                 uint64
	code, game, secret string
	players            int
	locked             bool
	forgotten          bool // it was restored by a host who could not say who was in it
	// hub is the seat that everyone links to and that runs the room: the host's,
	// or the referee's.
	hub       int
	hubLeft   bool
	formerHub string // its instance, once it has left
	passes    bool   // another becomes the hub when it leaves
	hubSilent bool   // the last to leave was challenged, and did not answer
	challenge timer
	seats     []*seat // as many as have been used
	listing   rooms.Listing
	opener    *usage
	referee   *referee // nil unless the room is refereed
	vacancy   timer    // runs while no player is connected

	quick bool // was opened by quick match
	// queue is set until the host of such a room has been told of a partner.
	queue     string
	candidate *conn // the partner to be, while the host is checked
	pairing   timer
}

// A seat stays held when its connection drops. It is freed when its holder
// leaves or the hub releases it, since only peers know whether a link lives.
type seat struct {
	held       bool
	generation int64
	instance   string
	rejoined   bool
	inProcess  bool
	relays     bool
	meets      seatSet // in a group
	conn       *conn   // nil while the holder is away
}

func (rm *room) seat(n int) *seat {
	if n >= len(rm.seats) {
		rm.seats = append(rm.seats, make([]*seat, n+1-len(rm.seats))...)
	}
	if rm.seats[n] == nil {
		rm.seats[n] = &seat{}
	}
	return rm.seats[n]
}

// seatOf returns the seat that p holds, or nil. A restored seat to which nobody has
// returned is taken to be p's, since only the host knows whom it is held for.
func (rm *room) seatOf(p rooms.Peer) *seat {
	if p.Seat >= len(rm.seats) {
		return nil
	}
	if st := rm.seats[p.Seat]; st != nil && st.held && (st.instance == p.Instance || st.instance == "") {
		return st
	}
	return nil
}

func (rm *room) refereed() bool { return rm.referee != nil }

// linked says who is introduced to whom: everyone to the hub, and players to
// each other unless there is a referee.
func (rm *room) linked(a, b int) bool {
	switch {
	case a == b:
		return false
	case a == rm.hub || b == rm.hub:
		return true
	case rm.refereed() || max(a, b) >= rm.players:
		return false
	}
	return !rm.group() || rm.seat(a).meets.has(b) && rm.seat(b).meets.has(a)
}

// peers yields the seats that link with seat n, and whose holders are known.
func (rm *room) peers(n int) iter.Seq2[int, *seat] {
	return func(yield func(int, *seat) bool) {
		for other, st := range rm.seats {
			if st != nil && st.instance != "" && rm.linked(n, other) && !yield(other, st) {
				return
			}
		}
	}
}

// held counts the taken seats from first up to end.
func (rm *room) held(first, end int) (count int) {
	for n, st := range rm.seats {
		if st != nil && st.held && n >= first && n < end {
			count++
		}
	}
	return count
}

// attended reports whether any player is connected.
func (rm *room) attended() bool {
	for n := range rm.players {
		if rm.seat(n).conn != nil {
			return true
		}
	}
	return false
}

// lacksHost reports whether a newcomer would wait in vain for the host. In a
// referee's group, or once it has locked the room, the host is a player like any other.
func (rm *room) lacksHost() bool {
	if rm.refereed() {
		return rm.seat(rooms.HostSeat).conn == nil && !rm.locked && !rm.group()
	}
	return rm.seat(rm.hub).conn == nil
}

// finished reports whether a room is of no more use to anyone.
func (rm *room) finished() bool {
	switch {
	case rm.refereed():
		return rm.hubLeft || rm.held(0, rm.players) == 0
	case rm.attended():
		return false
	}
	// Nobody has the code of a quick match, so its host would return to nothing.
	return rm.hubLeft || rm.quick && rm.held(0, rm.players) < rm.players
}

// sitAnew gives c a free seat, with a token that outranks all earlier ones, even
// those from before a restart.
func (r *Registry) sitAnew(c *conn, rm *room, n int) {
	st := rm.seat(n)
	st.generation = max(st.generation+1, r.now.UnixMilli())
	r.sit(c, rm, n)
}

// sit puts c in seat n, and introduces it and its peers to each other.
func (r *Registry) sit(c *conn, rm *room, n int) {
	hello, st := c.hello, rm.seat(n)
	isNew := hello.Token == ""
	if st.conn != nil && st.instance == hello.Instance {
		// This may be a redial that its game gave up on long ago, so the other must be free to dial again.
		r.hangUp(st.conn, rooms.RefuseIdle.Message())
	} else if st.conn != nil {
		r.hangUp(st.conn, rooms.RefuseSeatTaken.Message())
	}
	if st.instance != hello.Instance {
		st.rejoined = !isNew && (!hello.Redial || hello.Peer.Rejoined)
	}
	st.held, st.instance, st.inProcess, st.relays, st.conn = true, hello.Instance, c.InProcess, hello.Relays, c
	c.state, c.room, c.seat, c.hello = seated, rm, n, rooms.Message{Acks: hello.Acks, Relays: hello.Relays}
	// A guest that does not ack makes an offer at once, but such a host says nothing.
	c.unconfirmed = isNew && (hello.Acks || n != rooms.HostSeat)
	if n == rm.hub && (hello.Redial || isNew) {
		rm.locked = hello.Locked
	}
	if hello.Redial {
		st.meets = setOf(hello.Meets)
	}
	if n == rm.hub {
		r.timers.stop(&rm.challenge)
	}
	token := rooms.Token{Code: rm.code, Seat: n, Generation: st.generation}.SignedBy(rm.secret)
	r.send(c, rooms.Message{
		Type: rooms.TypeWelcome, Version: rooms.Version, Code: rm.code, Seat: n, Players: rm.players, Token: token.String(),
		ICEServers: r.iceServers(c), Refereed: rm.refereed(), Public: r.listed[rm], Title: rm.listing.Title, Relays: hello.Relays,
		Passes: rm.passes, Hub: rm.hub,
	})
	if rm.passes {
		r.tellHub(c)
	}
	for other, peer := range rm.peers(n) {
		r.introduce(c, other, isNew)
		if peer.conn != nil && rm.queue == "" {
			r.introduce(peer.conn, n, isNew)
		}
	}
	if rm.hubLeft && !hello.Redial && !rm.passes {
		// A game that has started again would wait for a link that cannot come.
		hub := rooms.Peer{Seat: rm.hub, Instance: rm.formerHub, AwaitsOffer: true}
		r.send(c, rooms.Message{Type: rooms.TypePeer, Peer: hub})
		r.send(c, rooms.Message{Type: rooms.TypeLeft, Peer: hub})
	}
	r.emit(Event{Kind: Seated, Room: rm.id, Seat: n, Conn: c.id, Returned: !isNew})
	if n != rooms.RefereeSeat {
		r.settle(rm)
	}
}

// introduce tells c who has seat n. With isNew, one of the two has just come in.
func (r *Registry) introduce(c *conn, n int, isNew bool) {
	rm, st := c.room, c.room.seats[n]
	p := rooms.Peer{Seat: n, Instance: st.instance, Rejoined: st.rejoined, AwaitsOffer: n == rm.hub || c.seat != rm.hub && c.seat > n}
	p.New = isNew && (n == rm.hub || c.seat == rm.hub && n != rooms.HostSeat)
	p.Relays = st.relays && c.hello.Relays
	if st.inProcess {
		p.Address = c.UDPAddress
	}
	r.send(c, rooms.Message{Type: rooms.TypePeer, Peer: p})
	if st.conn == nil {
		r.send(c, rooms.Message{Type: rooms.TypeAway, Peer: rooms.Peer{Seat: n, Instance: st.instance}})
	}
}

// tellPeers sends m, which is about seat n, to those who have been told of its holder.
func (r *Registry) tellPeers(rm *room, n int, m rooms.Message) {
	m.Peer = rooms.Peer{Seat: n, Instance: rm.seats[n].instance}
	if m.Peer.Instance == "" || rm.queue != "" && n != rooms.HostSeat {
		return
	}
	for _, peer := range rm.peers(n) {
		if peer.conn != nil {
			r.send(peer.conn, m)
		}
	}
}

func (r *Registry) iceServers(c *conn) []rooms.ICEServer {
	if r.config.ICEServers == nil {
		return nil
	}
	return r.config.ICEServers(c.UDPAddress, fmt.Sprintf("%d-%d", c.room.id, c.seat))
}

// handle acts on a message from a seat.
func (r *Registry) handle(c *conn, m rooms.Message) {
	rm := c.room
	c.unconfirmed = false
	if c.seat == rm.hub {
		r.timers.stop(&rm.challenge)
	}
	if rm.queue != "" {
		r.hearInQueue(rm, c, m)
	}
	if c.state != seated {
		return
	}
	target := rm.seatOf(m.Peer)
	isHub := c.seat == rm.hub && rm.queue == ""
	reachable := target != nil && target.conn != nil && rm.linked(c.seat, m.Peer.Seat)
	switch {
	case m.Type == rooms.TypePing:
		r.send(c, rooms.Message{Type: rooms.TypePong, ICEServers: r.iceServers(c)})
	case m.Type == rooms.TypeRelay && reachable:
		r.passRelay(c, target.conn, m)
	case m.Type == rooms.TypeSignal && reachable:
		from := rooms.Peer{Seat: c.seat, Instance: rm.seats[c.seat].instance}
		r.send(target.conn, rooms.Message{Type: rooms.TypeSignal, Peer: from, Data: m.Data})
	case m.Type == rooms.TypeLock && isHub:
		rm.locked = m.Locked
		r.settle(rm)
	case m.Type == rooms.TypeRelease && isHub && target != nil && m.Peer.Seat != rm.hub:
		r.freeSeat(rm, m.Peer.Seat, tokenFate(m.KeepToken))
		r.settle(rm)
	case m.Type == rooms.TypeMeet && rm.group():
		r.meet(rm, c, setOf(m.Held))
	case m.Type == rooms.TypeChallenge && rm.passes && m.Hub == rm.hub && !isHub && c.seat < rm.players:
		r.challenge(rm)
	case m.Type == rooms.TypeLeave:
		rm.hubSilent = rm.hubSilent && !isHub
		r.freeSeat(rm, c.seat, voidToken)
		r.settle(rm)
	}
}

// tokenFate says whether the token of a freed seat is good until another takes it.
type tokenFate bool

const (
	voidToken tokenFate = false
	keepToken tokenFate = true
)

func (r *Registry) freeSeat(rm *room, n int, fate tokenFate) {
	st := rm.seats[n]
	left := rooms.Message{Type: rooms.TypeLeft}
	if n == rooms.RefereeSeat && r.stopping {
		left.Refusal = rooms.RefuseStopping
	} else if n == rooms.RefereeSeat && rm.seat(rooms.HostSeat).conn == nil && !rm.group() {
		left.Cause = rooms.RefuseHostGone
	}
	if st.conn != nil {
		r.hangUp(st.conn, rooms.RefuseReleased.Message())
	}
	if n != rm.hub || !rm.hubSilent { // It has not left, and a TypeHub will say what became of it.
		r.tellPeers(rm, n, left)
	}
	for _, peer := range rm.peers(n) {
		if peer.conn != nil {
			r.endRelay(peer.conn, n)
		}
	}
	if n == rm.hub {
		rm.hubLeft, rm.formerHub = true, st.instance
	}
	*st = seat{generation: st.generation}
	if fate == voidToken {
		st.generation++
	}
	r.emit(Event{Kind: SeatFreed, Room: rm.id, Seat: n})
}

// settle follows every change to a room's seats or lock.
func (r *Registry) settle(rm *room) {
	if rm.passes && rm.hubLeft {
		r.passOn(rm)
	}
	if rm.finished() {
		r.closeRoom(rm, rooms.RefuseReleased)
		return
	}
	if rm.attended() {
		r.timers.stop(&rm.vacancy)
	} else if !rm.vacancy.isRunning() {
		r.after(&rm.vacancy, vacancy, func() { r.closeRoom(rm, rooms.RefuseReleased) })
	}
	if rm.refereed() {
		r.countMatch(rm)
	}
}

func (r *Registry) closeRoom(rm *room, why rooms.Refusal) {
	if !rm.quick {
		r.rememberClosed(rm.code)
	}
	for _, st := range rm.seats {
		if st != nil && st.conn != nil {
			r.hangUp(st.conn, why.Message())
		}
	}
	if rm.refereed() {
		r.referees.setPlaying(rm.referee, false)
	}
	r.timers.stop(&rm.vacancy)
	r.timers.stop(&rm.challenge)
	r.dequeue(rm)
	rm.opener.rooms--
	delete(r.listed, rm)
	delete(r.rooms, rm.code)
	r.emit(Event{Kind: RoomClosed, Room: rm.id, Code: rm.code})
	if c := rm.candidate; c != nil {
		c.state, c.room, rm.candidate = greeting, nil, nil
		r.answerHello(c)
	}
}
