//go:build !js

package signaling

import (
	"context"
	"net"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

// Conn is a connection to a server from inside its own process. It carries the
// messages of the room protocol, each one a JSON object, as the WebSocket does.
// Peers are told that whoever it seats takes ICE traffic on the server's own port,
// so its owner must read Server.PacketConn. Its methods are safe for concurrent use.
//
// Games need not touch one: netp2p.Host and netp2p.Referee make rooms of them.
type Conn struct {
	server  *Server
	client  client
	referee bool
}

// Connect returns a new connection, whose first message may ask for anything that
// a WebSocket's may. The caller closes it.
func (s *Server) Connect() (*Conn, error) {
	if s.registry == nil {
		return nil, errNotMade
	}
	c, err := s.connect(registry.Client{UDPAddress: s.public.String(), InProcess: true})
	if err != nil {
		return nil, err
	}
	return &Conn{server: s, client: c}, nil
}

// Read waits for the server's next message. It returns io.EOF once either side
// has hung up and all has been read.
func (c *Conn) Read(ctx context.Context) ([]byte, error) {
	if c.server == nil {
		return nil, errNotMade
	}
	return c.client.outbox.Take(ctx)
}

// Write has the server act on a message. It never waits, and fails only if the
// message is malformed.
func (c *Conn) Write(_ context.Context, message []byte) error {
	if c.server == nil {
		return errNotMade
	}
	return c.server.pass(c.client, nil, message)
}

// Close hangs up. It can be called more than once.
func (c *Conn) Close() error {
	if c.server == nil {
		return errNotMade
	}
	if c.referee {
		// It goes on counting until the function that runs it has returned.
		c.server.receive(c.client, rooms.Message{Type: rooms.TypeLeave})
	} else {
		c.server.disconnect(c.client)
	}
	return nil
}

// PacketConn returns the server's UDP port, less the STUN queries and TURN that
// the server answers itself, so that peers in this process need no port of their
// own. Every call returns the same one, which ends when the server closes. It has
// no deadlines, and closing it leaves the port open.
func (s *Server) PacketConn() net.PacketConn {
	if s.registry == nil {
		return nil
	}
	return s.relay.Rest()
}

// Referee lets hosts ask for refereed rooms, and can be called once. A game calls
// netp2p.Referee instead, which describes the limits that follow from maxMatches.
//
// For each such room, run is called on a goroutine of its own, with a connection
// whose first message is the welcome to the referee's seat. The server hangs up
// when the last player's seat is free, and the room closes when run returns. The
// context has the values of Listen's, and ends when the server closes.
func (s *Server) Referee(maxMatches int, run func(context.Context, *Conn)) (err error) {
	if s.registry == nil {
		return errNotMade
	}
	if maxMatches < 1 || run == nil {
		return neterror.New(neterror.ErrBadConfig, nil, "a referee needs space for a match, and a function to run each room")
	}
	s.step(func(time.Time) {
		if s.referee != nil {
			err = neterror.New(neterror.ErrBadConfig, nil, "this server already has a referee")
			return
		}
		s.referee = run
		s.registry.AllowReferees(maxMatches)
	})
	return err
}

// startReferee is called under the lock.
func (s *Server) startReferee(id registry.ConnID) {
	c, run := client{id: id, outbox: rooms.NewOutbox()}, s.referee
	s.outboxes[id] = c.outbox
	go func() {
		defer s.disconnect(c)
		run(s.ctx, &Conn{server: s, client: c, referee: true})
	}()
}
