package relay

import (
	"io"
	"net"
	"strings"
	"testing"

	"golang.org/x/time/rate"
)

// strictSocket fails to read a datagram that does not fit, as Windows does.
type strictSocket struct {
	net.PacketConn
	waiting []string
}

func (s *strictSocket) ReadFrom(b []byte) (n int, from net.Addr, err error) {
	if n = copy(b, s.waiting[0]); n < len(s.waiting[0]) {
		err = io.ErrShortBuffer
	}
	s.waiting = s.waiting[1:]
	return n, &net.UDPAddr{IP: net.IPv4(198, 51, 100, 1), Port: 1}, err
}

func TestAnOversizedDatagramDoesNotEndASocket(t *testing.T) {
	const channelData = "\x40\x00\x00\x00"
	socket := func() net.PacketConn {
		return &strictSocket{PacketConn: &restShare{}, waiting: []string{strings.Repeat("x", 2000), channelData}}
	}
	listening, _ := share(socket())
	allocated := &port{PacketConn: socket(), server: &Server{}, quota: rate.NewLimiter(rate.Inf, 0)}
	for _, conn := range []net.PacketConn{listening, allocated} {
		b := make([]byte, 1600)
		if n, _, err := conn.ReadFrom(b); err != nil || string(b[:n]) != channelData {
			t.Errorf("%T read %d bytes, %v", conn, n, err)
		}
	}
}
