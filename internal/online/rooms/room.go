//go:build !js

package rooms

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"
)

// This file is the rules of rooms. It does no I/O: everything runs under
// Server.mu, and only queues messages for members.

type room struct {
	code, game, secret string
	id                 uint64 // names the room in logs, since its code lets people in
	players            int
	locked             bool
	// hub is the seat that everyone links to and that runs the room: the host's,
	// or the referee's.
	hub         int
	listing     Listing
	queue       string // while its host waits for a quick match
	unlisten    func() // from the bus
	hubLeft     bool
	opener      *usage
	seats       map[int]*seat
	vacantSince time.Time
}

// A seat stays held when its connection drops. It is freed when its holder
// leaves or the host releases it, since only peers know whether a link lives.
type seat struct {
	held     bool
	tenure   int64
	instance string
	rejoined bool
	member   *member // nil while the holder is away
}

func (r *room) seat(n int) *seat {
	if r.seats[n] == nil {
		r.seats[n] = &seat{}
	}
	return r.seats[n]
}

// linked says who is introduced to whom: everyone to the hub, and players to
// each other unless there is a referee.
func (r *room) linked(a, b int) bool {
	return a != b && (a == r.hub || b == r.hub || r.hub == HostSeat && max(a, b) < MaxPlayers)
}

// admit seats m as its first message asks.
func (s *Server) admit(m *member, hello message) error {
	hello.Code = strings.ToUpper(hello.Code)
	switch {
	case hello.Version != protocolVersion:
		return refuseVersion
	case hello.Instance == "", hello.Type != typeHost && hello.Type != typeJoin && hello.Type != typeQuick:
		return refuseMalformed
	case s.stopping:
		return refuseStopping
	case hello.Type == typeQuick:
		return s.pair(m, hello)
	case hello.Token != "":
		return s.readmit(m, hello)
	case hello.Code != "" && !m.usage.mayTry(hello):
		// The right code is refused too, or the guessing could go on.
		return refuseGuesses
	case hello.Type == typeHost && hello.Refereed:
		return s.openRefereed(m, hello)
	case hello.Type == typeHost:
		r, err := s.openRoom(m, hello, rand.Text())
		if err == nil {
			s.sit(m, r, HostSeat, hello)
		}
		return err
	}
	r := s.rooms[hello.Code]
	if r == nil || r.hubLeft {
		m.usage.guesses.Allow()
		return refuseNoRoom
	}
	return s.seatGuest(m, r, hello)
}

func (s *Server) seatGuest(m *member, r *room, hello message) error {
	if r.game != hello.Game {
		return refuseOtherGame
	}
	first, end := HostSeat, r.players
	if hello.Spectate {
		first, end = MaxPlayers, RefereeSeat
	} else if r.locked {
		return refuseFull
	}
	for n := first; n < end; n++ {
		if st := r.seat(n); !st.held {
			st.tenure = max(st.tenure+1, time.Now().UnixMilli())
			if s.sit(m, r, n, hello); n < MaxPlayers {
				s.dequeue(r)
			}
			return nil
		}
	}
	return refuseFull
}

// readmit gives a seat back to the bearer of its token. A guest's false token
// gets one answer whether or not the room exists, so it is no way to guess.
func (s *Server) readmit(m *member, hello message) error {
	t, ok := parseToken(hello.Token)
	if !ok || t.founder() && hello.Type != typeHost || t.seat != HostSeat && hello.Type == typeHost || t.seat == RefereeSeat || hello.Code != t.code {
		return refuseSeatLost
	}
	r := s.rooms[t.code]
	if t.founder() && (r == nil || !t.validFor(r.secret)) {
		return s.restoreRoom(m, hello, t)
	}
	if r == nil || !t.validFor(r.secret) {
		return refuseSeatLost
	}
	st := r.seat(t.seat)
	switch {
	case r.game != hello.Game:
		return refuseOtherGame
	case t.seat == r.hub && r.hubLeft, t.tenure < st.tenure:
		return refuseReleased
	case t.tenure > st.tenure && st.instance != "":
		// After a restart, an earlier holder of the seat got here first.
		s.vacate(r, t.seat)
	case hello.Redial && st.instance != "" && st.instance != hello.Instance:
		return refuseSeatTaken
	}
	st.tenure = t.tenure
	s.sit(m, r, t.seat, hello)
	return nil
}

// restoreRoom reopens a room that the server has forgotten.
func (s *Server) restoreRoom(m *member, hello message, t token) error {
	if !m.usage.mayTry(hello) {
		return refuseGuesses
	}
	r, err := s.openRoom(m, hello, t.key)
	if err != nil {
		return err
	}
	for _, n := range hello.Held {
		if n >= 0 && n < RefereeSeat {
			r.seat(n).held = true
		}
	}
	if !hello.Redial {
		// The host crashed too, and cannot say who was here.
		for n := range r.players {
			r.seat(n).held = true
		}
	}
	s.sit(m, r, HostSeat, hello)
	return nil
}

func (s *Server) openRoom(m *member, hello message, secret string) (*room, error) {
	code := cmp.Or(hello.Code, newCode())
	switch {
	case !codePattern.MatchString(code) || !validPlayers(hello.Players):
		return nil, refuseMalformed
	case s.options.Embedded && !m.inProcess:
		return nil, refuseEmbedded
	case m.usage.rooms >= s.limits.RoomsPerAddress:
		return nil, refuseRooms
	case len(s.rooms) >= s.limits.Rooms:
		return nil, refuseBusy
	case s.rooms[code] != nil:
		m.usage.guesses.Allow()
		return nil, refuseCodeInUse
	}
	if hello.Code != "" {
		m.usage.choices.Allow()
	}
	s.opened++
	r := &room{id: s.opened, code: code, game: hello.Game, secret: secret, players: hello.Players, opener: m.usage, seats: map[int]*seat{}}
	r.opener.rooms++
	s.rooms[code] = r
	s.publish(r, hello)
	return r, nil
}

func (s *Server) closeRoom(r *room, why refusal) {
	for _, st := range r.seats {
		if st.member != nil {
			st.member.dismiss(why)
		}
	}
	s.withdraw(r)
	r.opener.rooms--
	delete(s.rooms, r.code)
}

// sit puts m in seat n, and introduces it and its peers to each other.
func (s *Server) sit(m *member, r *room, n int, hello message) {
	st := r.seat(n)
	if st.member != nil {
		st.member.dismiss(refuseSeatTaken)
	}
	if st.instance != hello.Instance {
		st.rejoined = hello.Token != "" && !hello.Redial
	}
	st.held, st.instance, st.member = true, hello.Instance, m
	m.room, m.seat = r, n
	if n == r.hub && (hello.Redial || hello.Token == "") {
		r.locked = hello.Locked
	}
	t := token{code: r.code, seat: n, tenure: st.tenure}.signedBy(r.secret)
	m.send(message{
		Type: typeWelcome, Version: protocolVersion, Code: r.code, Seat: n, Players: r.players, Token: t.String(), ICEServers: s.iceServers(m),
		Refereed: r.hub == RefereeSeat, Public: s.listed[r], Title: r.listing.Title,
	})
	for other := range seatCount {
		if o := r.seats[other]; o != nil && o.instance != "" && r.linked(n, other) {
			s.introduce(m, other)
			if o.member != nil {
				s.introduce(o.member, n)
			}
		}
	}
	s.log.Info("seated", "room", r.id, "seat", n, "returned", hello.Token != "")
}

func (s *Server) introduce(m *member, n int) {
	st := m.room.seats[n]
	p := Peer{Seat: n, Instance: st.instance, Rejoined: st.rejoined, AwaitsOffer: n == m.room.hub || m.seat != m.room.hub && m.seat > n}
	if n == RefereeSeat || s.options.Embedded && n == HostSeat {
		p.Address = s.udpAddress(m)
	}
	m.send(message{Type: typePeer, Peer: p})
}

// handle acts on a message from a seated member.
func (s *Server) handle(m *member, msg message) {
	r := m.room
	if r == nil {
		return
	}
	target := r.seats[msg.Peer.Seat]
	if target != nil && target.instance != msg.Peer.Instance {
		target = nil
	}
	switch msg.Type {
	case typePing:
		m.send(message{Type: typePong, ICEServers: s.iceServers(m)})
	case typeSignal:
		if target != nil && target.member != nil && r.linked(m.seat, msg.Peer.Seat) {
			from := Peer{Seat: m.seat, Instance: r.seats[m.seat].instance}
			target.member.send(message{Type: typeSignal, Peer: from, Data: msg.Data})
		}
	case typeLock:
		if m.seat == r.hub {
			r.locked = msg.Locked
		}
	case typeRelease:
		if m.seat == r.hub && target != nil && msg.Peer.Seat != r.hub {
			s.vacate(r, msg.Peer.Seat)
		}
	case typeLeave:
		s.vacate(r, m.seat)
	}
	if r.finished() {
		s.closeRoom(r, refuseReleased)
	}
}

// vacate frees seat n and makes its token worthless.
func (s *Server) vacate(r *room, n int) {
	st := r.seats[n]
	if st.member != nil {
		st.member.dismiss(refuseReleased)
	}
	for other, o := range r.seats {
		if st.instance != "" && o.member != nil && r.linked(n, other) {
			o.member.send(message{Type: typeLeft, Peer: Peer{Seat: n, Instance: st.instance}})
		}
	}
	*st = seat{tenure: st.tenure + 1}
	r.hubLeft = r.hubLeft || n == r.hub
	s.log.Info("seat freed", "room", r.id, "seat", n)
}

// finished reports whether a room is of no more use to anyone.
func (r *room) finished() bool {
	if r.hub == RefereeSeat {
		return r.hubLeft || r.held(0, r.players) == 0
	}
	return r.hubLeft && !r.attended()
}

// held counts the taken seats from first up to end.
func (r *room) held(first, end int) (count int) {
	for n, st := range r.seats {
		if st.held && n >= first && n < end {
			count++
		}
	}
	return count
}

// attended reports whether any player is connected.
func (r *room) attended() bool {
	for n := range r.players {
		if st := r.seats[n]; st != nil && st.member != nil {
			return true
		}
	}
	return false
}

// sweep forgets deserted rooms and idle addresses.
func (s *Server) sweep(now time.Time) {
	for _, r := range s.rooms {
		switch {
		case r.attended():
			r.vacantSince = time.Time{}
		case r.vacantSince.IsZero():
			r.vacantSince = now
		case now.Sub(r.vacantSince) >= vacancy:
			s.closeRoom(r, refuseReleased)
		}
	}
	for ip, u := range s.usage {
		if u.forgettable(now) {
			delete(s.usage, ip)
		}
	}
}
