package relay

import (
	"errors"
	"math"
	"net"
	"net/netip"
	"time"

	"github.com/pion/turn/v5"
	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// Allocations use the portCount ports from portOffset above the listen port,
// which leaves its neighbours free for other servers.
const (
	portOffset = 1000
	portCount  = 1000
)

// Every link takes an allocation while it connects, and most then go direct. One
// that receives nothing for this long is ended, so that they do not fill the quota.
const idleLife = 30 * time.Second

var (
	errNoPort  = errors.New("every relay port is in use")
	errOnlyUDP = errors.New("only UDP is relayed")
)

func firstPort(listen uint16) uint16 {
	if int(listen)+portOffset+portCount-1 > math.MaxUint16 {
		return listen - portOffset - portCount
	}
	return listen + portOffset
}

type allocator struct{ *Server }

func (allocator) Validate() error { return nil }

func (allocator) AllocateListener(turn.AllocateListenerConfig) (net.Listener, net.Addr, error) {
	return nil, nil, errOnlyUDP
}

func (allocator) AllocateConn(turn.AllocateConnConfig) (net.Conn, error) { return nil, errOnlyUDP }

func (a allocator) AllocatePacketConn(turn.AllocateListenerConfig) (net.PacketConn, net.Addr, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i := range uint16(portCount) {
		number := firstPort(a.bound.Port()) + i
		if a.ports[number] {
			continue
		}
		conn, err := a.config.Net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(a.bound.Addr(), number)))
		if err != nil {
			continue
		}
		a.ports[number] = true
		quota := rate.NewLimiter(rate.Limit(a.config.BytesPerSecond), 4*a.config.BytesPerSecond)
		return &port{PacketConn: replyFromDialled(conn, a.config.PublicIP), server: a.Server, number: number, quota: quota}, a.publicAddr(number), nil
	}
	return nil, nil, errNoPort
}

func (s *Server) publicAddr(number uint16) net.Addr {
	return net.UDPAddrFromAddrPort(netip.AddrPortFrom(s.config.PublicIP, number))
}

func (s *Server) owns(number uint16) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ports[number] || number == s.bound.Port()
}

// port is one allocation's socket. Traffic between two of them stays on this
// machine, so relaying works even if only the listen port is open to the world.
type port struct {
	net.PacketConn
	server *Server
	number uint16
	quota  *rate.Limiter
}

func (p *port) WriteTo(b []byte, addr net.Addr) (int, error) {
	s := p.server
	if to := sockets.AddrPort(addr); to.Addr() == s.config.PublicIP {
		if s.owns(to.Port()) {
			addr = net.UDPAddrFromAddrPort(netip.AddrPortFrom(s.localIP(), to.Port()))
		} else if !s.config.AllowPrivate {
			return len(b), nil
		}
	}
	if !p.quota.AllowN(time.Now(), len(b)) {
		return len(b), nil
	}
	return p.PacketConn.WriteTo(b, addr)
}

func (p *port) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		// pion deletes an allocation whose read fails.
		_ = p.SetReadDeadline(time.Now().Add(idleLife))
		n, addr, err := readWhole(p.PacketConn, b)
		if err != nil {
			return n, addr, err
		}
		if from := sockets.AddrPort(addr); from.Addr() == p.server.localIP() && p.server.owns(from.Port()) {
			addr = p.server.publicAddr(from.Port())
		}
		if p.quota.AllowN(time.Now(), n) {
			return n, addr, nil
		}
	}
}

func (p *port) Close() error {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	delete(p.server.ports, p.number)
	return p.PacketConn.Close()
}
