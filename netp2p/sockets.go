//go:build !js

package netp2p

import (
	"bytes"
	"net"
	"sync"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5"

	"github.com/backstep-game/backstep/internal/online/bundle"
)

// holdMappingEvery is well inside the 30 s after which many NATs forget.
const holdMappingEvery = 15 * time.Second

// bundlingNet puts a bundle.Conn on every socket that ICE opens.
type bundlingNet struct {
	transport.Net
	holdMappings bool
}

func (n bundlingNet) wrap(conn net.PacketConn) net.PacketConn {
	if n.holdMappings {
		conn = &mappingHolder{PacketConn: conn, closed: make(chan struct{})}
	}
	return bundle.Wrap(conn)
}

func (n bundlingNet) ListenPacket(network, address string) (net.PacketConn, error) {
	conn, err := n.Net.ListenPacket(network, address)
	if err != nil {
		return nil, err
	}
	return n.wrap(conn), nil
}

func (n bundlingNet) ListenUDP(network string, address *net.UDPAddr) (transport.UDPConn, error) {
	conn, err := n.Net.ListenUDP(network, address)
	if err != nil {
		return nil, err
	}
	return wrappedConn{conn, n.wrap(conn)}, nil
}

type wrappedConn struct {
	transport.UDPConn
	wrapper net.PacketConn
}

func (c wrappedConn) WriteTo(b []byte, addr net.Addr) (int, error) { return c.wrapper.WriteTo(b, addr) }

func (c wrappedConn) ReadFrom(b []byte) (int, net.Addr, error) { return c.wrapper.ReadFrom(b) }

func (c wrappedConn) Close() error { return c.wrapper.Close() }

// mappingHolder repeats a socket's query to its STUN server, which pion asks
// only once. Otherwise the NAT forgets the address in a code while the code is
// still in the chat.
type mappingHolder struct {
	net.PacketConn
	first, closing sync.Once
	closed         chan struct{}
}

func (h *mappingHolder) WriteTo(b []byte, addr net.Addr) (int, error) {
	h.first.Do(func() {
		query := stun.Message{Raw: bytes.Clone(b)}
		if query.Decode() == nil && query.Type == stun.BindingRequest && !query.Contains(stun.AttrUsername) {
			go h.repeat(query.Raw, addr)
		}
	})
	return h.PacketConn.WriteTo(b, addr)
}

func (h *mappingHolder) repeat(query []byte, server net.Addr) {
	for range codeLife / holdMappingEvery {
		select {
		case <-h.closed:
			return
		case <-time.After(holdMappingEvery):
			_, _ = h.PacketConn.WriteTo(query, server)
		}
	}
}

func (h *mappingHolder) Close() error {
	h.closing.Do(func() { close(h.closed) })
	return h.PacketConn.Close()
}
