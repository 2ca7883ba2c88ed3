//go:build !js

package rooms

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// member is the server's end of one connection.
type member struct {
	*outbox
	from      netip.Addr
	dialled   string // HOST:PORT as the client wrote it
	inProcess bool
	tunnelled bool // connected to another server of the cluster

	// Guarded by Server.mu.
	usage *usage
	room  *room
	seat  int
}

// unseat leaves m's seat held, but with nobody connected to it.
func (m *member) unseat() {
	if m.room != nil {
		m.room.seats[m.seat].member = nil
		m.room = nil
	}
}

func (m *member) dismiss(why refusal) {
	m.unseat()
	m.send(message{Type: typeRefuse, Version: protocolVersion, Refusal: why})
	m.close()
}

// attend serves one connection until either side hangs up. It calls open only
// if there is space, and open returns nil if it fails.
func (s *Server) attend(m *member, from netip.Addr, open func() pipe) error {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		return refuseStopping
	}
	s.running.Add(1)
	m.from, m.usage = from, s.usageOf(from)
	m.usage.connections++
	s.connections++
	over := m.usage.connections - s.limits.ConnectionsPerAddress
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		if r := m.room; r != nil && r.queue != "" {
			s.closeRoom(r, refuseRequeue)
		}
		m.unseat()
		m.usage.connections--
		s.connections--
		s.mu.Unlock()
		s.running.Done()
	}()
	// A browser can read a refusal only from an open WebSocket, but those
	// linger, so their number is bounded too.
	if over > s.limits.ConnectionsPerAddress {
		return refuseConnections
	}
	if p := open(); p != nil {
		s.converse(m, p, over > 0)
		p.close()
	}
	return nil
}

func (s *Server) converse(m *member, p pipe, overLimit bool) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	written := make(chan struct{})
	go func() {
		defer close(written)
		m.drain(ctx, p)
		// Closing with input unread resets the connection, which can overtake
		// the last message. The client hangs up when it has read that.
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
			cancel()
		}
	}()
	var err error = refuseConnections
	if !overLimit {
		err = s.read(ctx, m, p)
	}
	if why, ok := errors.AsType[refusal](err); ok {
		s.dismiss(m, why)
	} else if err != nil {
		cancel()
	}
	<-written
}

func (s *Server) dismiss(m *member, why refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log.Info("refused", "why", string(why), "address", m.from)
	s.refusals[string(why)]++
	if r := m.room; r != nil && r.queue != "" {
		s.closeRoom(r, why)
	}
	m.dismiss(why)
}

// read returns nil if the conversation ends with what is in m's outbox.
func (s *Server) read(ctx context.Context, m *member, p pipe) error {
	idle := time.AfterFunc(helloWait, func() { s.dismiss(m, refuseIdle) })
	defer idle.Stop()
	hello, err := readMessage(ctx, p)
	if err != nil {
		return err
	}
	if hello.Type == typeList {
		return s.list(m, hello)
	}
	deliver := func(msg message) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.handle(m, msg)
		return nil
	}
	hello.Code = strings.ToUpper(hello.Code)
	home, err := s.findHome(ctx, m, hello)
	if home != nil {
		defer home.close()
		deliver = func(msg message) error { return home.write(ctx, msg.encode()) }
	} else if err == nil {
		s.mu.Lock()
		err = s.admit(m, hello)
		s.mu.Unlock()
	}
	if err != nil {
		return err
	}
	perSecond := messagesPerSecond
	if hello.Type == typeHost {
		perSecond *= hostRateFactor
	}
	pace := rate.NewLimiter(rate.Limit(perSecond), 10*perSecond)
	for {
		idle.Reset(idleWait)
		msg, err := readMessage(ctx, p)
		if err != nil {
			return err
		}
		if !pace.Allow() {
			return refuseRate
		}
		if err := deliver(msg); err != nil {
			return err
		}
	}
}
