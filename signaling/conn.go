//go:build !js

package signaling

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

// lingerWait is how long a client has to hang up after its last message. Closing
// with input unread resets the connection, which can overtake that message.
const lingerWait = time.Second

// client is the server's end of one connection.
type client struct {
	id      registry.ConnID
	outbox  *rooms.Outbox
	address netip.Addr
	// tunnelled says that it came through another server, so is sent to no third.
	tunnelled bool
}

// connect adds a client, for which the caller must later call disconnect.
func (s *Server) connect(from registry.Client) (c client, err error) {
	c.address = from.Address
	s.step(func(now time.Time) {
		if s.ctx.Err() != nil {
			err = rooms.RefuseStopping
			return
		}
		c.id, err = s.registry.Connect(now, from)
		if err == nil {
			c.outbox = rooms.NewOutbox()
			s.outboxes[c.id] = c.outbox
		}
		if err == nil && !from.InProcess {
			s.running.Add(1) // serve marks it done
		}
	})
	return c, err
}

func (s *Server) disconnect(c client) {
	s.step(func(now time.Time) {
		s.registry.Disconnect(now, c.id)
		delete(s.outboxes, c.id)
	})
	c.outbox.Close()
}

func (s *Server) receive(c client, m rooms.Message) {
	s.step(func(now time.Time) { s.registry.Receive(now, c.id, m) })
}

// serve starts to serve a remote client, until either side hangs up. It calls open
// only if there is space, and open returns nil if it fails.
func (s *Server) serve(from registry.Client, tunnelled bool, open func() rooms.Conn) error {
	c, err := s.connect(from)
	if err != nil {
		return err
	}
	c.tunnelled = tunnelled
	conn := open()
	// Returning frees the HTTP request and its deep stack, which a waiting room
	// would otherwise hold.
	go func() {
		defer s.running.Done()
		if conn != nil {
			defer func() { _ = conn.Close() }()
			s.exchange(c, conn)
		}
		s.disconnect(c)
	}()
	return nil
}

func (s *Server) exchange(c client, conn rooms.Conn) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	written := make(chan struct{})
	go func() {
		defer close(written)
		c.outbox.Drain(ctx, conn)
		select {
		case <-ctx.Done():
		case <-time.After(lingerWait):
			cancel()
		}
	}()
	err := s.read(ctx, c, conn)
	if why, ok := errors.AsType[rooms.Refusal](err); ok {
		s.step(func(now time.Time) { s.registry.Refuse(now, c.id, why) })
	} else {
		cancel()
	}
	<-written
}

// read passes a client's messages on, and returns why it stopped. A message is
// large, and is decoded only in the functions below so that the stack of a client
// who is waiting stays small.
func (s *Server) read(ctx context.Context, c client, conn rooms.Conn) error {
	home, err := s.readHello(ctx, c, conn)
	if home != nil {
		defer func() { _ = home.Close() }()
	}
	for err == nil {
		var data []byte
		data, err = conn.Read(ctx)
		if err == nil {
			err = s.pass(c, home, data)
		}
	}
	return err
}

// readHello returns a tunnel if the client's room is on another server.
func (s *Server) readHello(ctx context.Context, c client, conn rooms.Conn) (*tunnel, error) {
	hello, err := rooms.ReadMessage(ctx, conn)
	if err != nil {
		return nil, err
	}
	home, err := s.cluster.forward(ctx, c, hello)
	if home == nil && err == nil {
		s.receive(c, hello)
	}
	return home, err
}

// pass gives a message to the registry, and then to the tunnel if there is one.
func (s *Server) pass(c client, home *tunnel, data []byte) error {
	m, err := rooms.Decode(data)
	if err != nil {
		return err
	}
	s.receive(c, m)
	if home != nil && !c.outbox.Closed() {
		home.post(envelope{Data: m.Encode()})
	}
	return nil
}
