package relay

import (
	"bytes"
	"net"
	"sync"
	"time"

	"github.com/pion/stun/v4"
)

// share splits one socket between the relay and a player's own ICE. The
// relay's reads drive both, and closing its share closes the socket.
func share(conn net.PacketConn) (relay, rest net.PacketConn) {
	r := &restShare{PacketConn: conn, queue: make(chan datagram, 1024), closed: make(chan struct{})}
	return &relayShare{PacketConn: conn, rest: r}, r
}

// forRelay picks out TURN's channel data and requests, and plain STUN queries.
// ICE's checks are STUN bindings too, but carry a username.
func forRelay(b []byte) bool {
	if len(b) > 0 && b[0]>>6 == 1 {
		return true
	}
	m := stun.Message{Raw: b}
	if len(b) == 0 || b[0] > 3 || m.Decode() != nil {
		return false
	}
	return m.Type.Method != stun.MethodBinding || m.Type.Class == stun.ClassRequest && !m.Contains(stun.AttrUsername)
}

// readWhole skips datagrams that are too long for b. Windows reports those as
// errors, and pion gives a socket up at its first error.
func readWhole(conn net.PacketConn, b []byte) (int, net.Addr, error) {
	for {
		if n, from, err := conn.ReadFrom(b); n == 0 || n < len(b) {
			return n, from, err
		}
	}
}

type datagram struct {
	data []byte
	from net.Addr
}

type relayShare struct {
	net.PacketConn
	rest *restShare
}

func (s *relayShare) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		n, from, err := readWhole(s.PacketConn, b)
		if err != nil || forRelay(b[:n]) {
			return n, from, err
		}
		select {
		case s.rest.queue <- datagram{bytes.Clone(b[:n]), from}:
		default:
		}
	}
}

func (s *relayShare) Close() error {
	_ = s.rest.Close()
	return s.PacketConn.Close()
}

type restShare struct {
	net.PacketConn
	queue  chan datagram
	closed chan struct{}
	once   sync.Once
}

func (s *restShare) ReadFrom(b []byte) (int, net.Addr, error) {
	select {
	case d := <-s.queue:
		return copy(b, d.data), d.from, nil
	case <-s.closed:
		return 0, nil, net.ErrClosed
	}
}

func (s *restShare) Close() error {
	s.once.Do(func() { close(s.closed) })
	return nil
}

// A deadline on the socket would end the relay's reads too.
func (*restShare) SetDeadline(time.Time) error      { return nil }
func (*restShare) SetReadDeadline(time.Time) error  { return nil }
func (*restShare) SetWriteDeadline(time.Time) error { return nil }
