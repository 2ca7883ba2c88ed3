//go:build !js

package rooms

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// This file is the server's half of the public list and of quick match.

// listings returns this server's public rooms.
func (s *Server) listings() (rooms []Listing) {
	for r := range s.listed {
		if r.hubLeft || r.seat(r.hub).member == nil {
			continue
		}
		l := r.listing
		l.Seated, l.Spectators = r.held(0, r.players), r.held(MaxPlayers, RefereeSeat)
		l.Open, l.Refereed = !r.locked && l.Seated < r.players, r.hub == RefereeSeat
		rooms = append(rooms, l)
	}
	return rooms
}

func (s *Server) list(m *member, hello message) error {
	if hello.Version != protocolVersion {
		return refuseVersion
	}
	s.mu.Lock()
	rooms := append(s.listings(), s.cluster.listings()...)
	s.mu.Unlock()
	m.send(message{Type: typeRooms, Rooms: best(slices.DeleteFunc(rooms, func(l Listing) bool { return l.Game != hello.Game }))})
	m.close()
	return nil
}

// publish makes a new room known to the list and the cluster.
func (s *Server) publish(r *room, hello message) {
	r.listing = Listing{
		Code: r.code, Title: plaintext.Clean(hello.Title, maxTextRunes), HostName: plaintext.Clean(hello.HostName, maxTextRunes), Game: r.game, Rules: hello.Rules,
		Players: r.players, OpenedAt: time.Now().UTC(),
	}
	if hello.Public {
		s.listed[r] = true
	}
	r.unlisten = s.cluster.listenFor(r.code)
}

func (s *Server) withdraw(r *room) {
	delete(s.listed, r)
	s.dequeue(r)
	r.unlisten()
}

func queueOf(hello message) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q%q", hello.Game, hello.Rules)))
}

// pair seats m with whoever waits in its queue, or has it wait. A queue thus
// never holds more than one.
func (s *Server) pair(m *member, hello message) error {
	hello = message{Game: hello.Game, Rules: hello.Rules, Instance: hello.Instance, Players: 2}
	queue := queueOf(hello)
	if r := s.waiting[queue]; r != nil {
		// One who waits cannot shut the queue on everyone else.
		r.locked = false
		return s.seatGuest(m, r, hello)
	}
	r, err := s.openRoom(m, hello, rand.Text())
	if err == nil {
		s.sit(m, r, HostSeat, hello)
		r.queue, s.waiting[queue] = queue, r
		s.cluster.changed()
	}
	return err
}

func (s *Server) dequeue(r *room) {
	if r.queue != "" {
		delete(s.waiting, r.queue)
		r.queue = ""
		s.cluster.changed()
	}
}
