package world

import (
	"encoding/json"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// handshakeTrips is how many one-way trips ICE, DTLS and SCTP take between them.
const handshakeTrips = 7

// attempt is one try at opening a link: an offer and an answer through the real
// server, and then a handshake that needs datagrams to pass.
type attempt struct {
	number   int
	began    time.Duration
	answerer *Link
	trips    int // of the handshake, so far
}

// signal has the number of an attempt, or neither to ask for a new one.
type signal struct {
	Offer  int  `json:"offer,omitzero"`
	Answer int  `json:"answer,omitzero"`
	Paused bool `json:"paused,omitzero"`
}

func (l *Link) say(s signal) {
	data, _ := json.Marshal(s) // Numbers always encode.
	l.room.client.send(rooms.Message{Type: rooms.TypeSignal, Peer: rooms.Peer{Seat: l.peer.Seat, Instance: l.peer.Instance}, Data: data})
}

func (l *Link) checkOpening() {
	if stood := l.now() - l.checkedAt; stood > redialAfter {
		l.opening.Excuse(l.process.world.Now(), stood)
		l.say(signal{Paused: true})
	}
	l.checkedAt, l.triedLong = l.now(), l.opening.TriedLong(l.process.world.Now())
	if l.attempt != nil && l.now()-l.attempt.began > attemptWait {
		l.attempt = nil
	}
	switch l.opening.Outcome(l.process.world.Now()) {
	case rooms.PeerGone:
		l.room.failOpening(l, l.room.whyGone(l.Seat()))
	case rooms.ServerGone:
		l.room.failOpening(l, l.room.whyNoServer())
	case rooms.NoRoute:
		l.room.failOpening(l, neterror.ErrNoRoute)
	}
}

func (l *Link) retry() {
	switch {
	case l.opened || l.attempt != nil:
	case l.peer.AwaitsOffer:
		l.offer()
	default:
		l.say(signal{})
	}
}

func (l *Link) offer() {
	w := l.process.world
	l.attempt = &attempt{number: len(w.attempts) + 1, began: l.now()}
	w.attempts = append(w.attempts, l.attempt)
	l.say(signal{Offer: l.attempt.number})
}

func (l *Link) hear(e rooms.Event) {
	l.opening.Hear(l.process.world.Now(), e)
	switch e.Kind {
	case rooms.PeerLeft:
		l.departed = true
	case rooms.PeerPresent:
		if l.peer.AwaitsOffer && !l.opened && (l.attempt == nil || l.attempt.trips == 0) {
			l.offer()
		}
	case rooms.PeerSignal:
		var s signal
		_ = json.Unmarshal(e.Data, &s) // It came from say.
		l.signalled = true
		l.hearSignal(s)
	}
}

func (l *Link) hearSignal(s signal) {
	switch {
	case l.opened:
	case s.Paused:
		l.opening.PeerPaused(l.process.world.Now())
	case s.Offer != 0:
		l.attempt = l.process.world.attempts[s.Offer-1]
		l.attempt.answerer = l
		l.say(signal{Answer: s.Offer})
	case s.Answer == 0:
		l.retry()
	case l.attempt != nil && l.attempt.number == s.Answer:
		l.attempt.shake(l, l.attempt.answerer)
	}
}

// shake makes one trip of the handshake. The end that makes the last opens first.
func (a *attempt) shake(from, to *Link) {
	here, there := from.process.Machine, to.process.Machine
	switch {
	case from.attempt != a || to.attempt != a || from.err != nil || to.err != nil:
	case !here.reachesByUDP(there) || here.loses(there) || to.process.dead:
		from.process.After(resendAfter, func() { a.shake(from, to) })
	case a.trips < handshakeTrips:
		a.trips++
		to.process.After(here.trip(there), func() { a.shake(to, from) })
	default:
		from.join(to)
		to.join(from)
		from.open()
		to.process.After(here.trip(there), to.open)
	}
}

func (l *Link) join(other *Link) {
	l.other = other
	l.out = channel{from: l.process.Machine, to: other.process.Machine, udp: true, abandoned: func() bool { return l.err != nil || l.process.dead }}
}

func (l *Link) open() {
	if !l.opened && l.err == nil {
		l.opened, l.heardAt = true, l.now()
		l.room.arrive(arrival{link: l})
	}
}
