//go:build !js

package rooms

import (
	"context"
	"crypto/rand"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

type refereeing struct {
	run          func(*Client)
	running, max int
}

// Referee lets hosts ask for refereed rooms, up to maxRooms at once. For each,
// run gets the client in RefereeSeat, on a goroutine of its own. The room ends
// when run returns, and the client ends when the last player's seat is free.
func (s *Server) Referee(maxRooms int, run func(*Client)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.referee.run != nil {
		return neterror.New(neterror.ErrBadConfig, nil, "this server already has a referee")
	}
	s.referee.run, s.referee.max = run, maxRooms
	return nil
}

func (s *Server) openRefereed(host *member, hello message) error {
	switch {
	case s.referee.run == nil:
		return refuseNoReferee
	case s.referee.running >= s.referee.max:
		return refuseReferees
	}
	r, err := s.openRoom(host, hello, rand.Text())
	if err != nil {
		return err
	}
	r.hub = RefereeSeat
	p := inProcess{s, &member{outbox: newOutbox(), inProcess: true}}
	s.sit(p.member, r, RefereeSeat, message{Instance: rand.Text()})
	s.referee.running++
	go func(run func(*Client)) {
		// The welcome is already waiting.
		welcome, _ := readMessage(context.Background(), p)
		c := newClient(s.ctx, door{server: s.URL()}, message{}, p, welcome, s.log)
		run(c)
		_ = c.Close()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.referee.running--
	}(s.referee.run)
	return s.seatGuest(host, r, message{Game: hello.Game, Instance: hello.Instance})
}

// inProcess is a referee's pipe, which no limit applies to.
type inProcess struct {
	server *Server
	member *member
}

func (p inProcess) read(ctx context.Context) ([]byte, error) { return p.member.take(ctx) }

func (p inProcess) write(_ context.Context, data []byte) error {
	msg, err := decode(data)
	if err == nil {
		p.handle(msg)
	}
	return err
}

func (p inProcess) close() { p.handle(message{Type: typeLeave}) }

func (p inProcess) handle(msg message) {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	p.server.handle(p.member, msg)
}
