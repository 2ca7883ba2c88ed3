package relay

import (
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// sourceLife is short, so that a machine that has lost an interface soon sends
	// from another. A peer is heard many times a second.
	sourceLife = 2 * time.Second
	maxSources = 1 << 15
)

// A replier is a socket on all of a machine's addresses, which answers each sender
// from the one that it wrote to. Left alone the system picks by its routes, and the
// sender's NAT drops what comes from an address that it never asked.
type replier struct {
	*net.UDPConn
	// preferred, if the machine has it, is for those who have not written yet.
	preferred netip.Addr

	reading sync.Mutex
	control [128]byte

	mu            sync.Mutex
	recent, older map[netip.AddrPort]netip.Addr
	turnedAt      time.Time
}

// replyFromDialled returns conn as it is if it has one address, or if the system,
// like Windows, does not say where a datagram was sent.
func replyFromDialled(conn net.PacketConn, preferred netip.Addr) net.PacketConn {
	udp, isSystems := conn.(*net.UDPConn)
	if !isSystems || !sockets.AddrPort(conn.LocalAddr()).Addr().IsUnspecified() {
		return conn
	}
	// A socket for both families reports IPv4 addresses the IPv6 way.
	if ipv6.NewPacketConn(udp).SetControlMessage(ipv6.FlagDst, true) != nil && ipv4.NewPacketConn(udp).SetControlMessage(ipv4.FlagDst, true) != nil {
		return conn
	}
	return &replier{UDPConn: udp, preferred: preferred}
}

func (r *replier) ReadFrom(b []byte) (int, net.Addr, error) {
	r.reading.Lock()
	defer r.reading.Unlock()
	n, controlBytes, _, from, err := r.ReadMsgUDP(b, r.control[:])
	if err != nil {
		return n, nil, err
	}
	var six ipv6.ControlMessage
	var four ipv4.ControlMessage
	if six.Parse(r.control[:controlBytes]) != nil || six.Dst == nil {
		_ = four.Parse(r.control[:controlBytes])
		six.Dst = four.Dst
	}
	if dialled, ok := netip.AddrFromSlice(six.Dst); ok {
		r.remember(sockets.AddrPort(from), dialled.Unmap())
	}
	return n, from, nil
}

func (r *replier) remember(sender netip.AddrPort, dialled netip.Addr) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.age()
	if len(r.recent) < maxSources {
		r.recent[sender] = dialled
	}
}

func (r *replier) age() {
	if idle := time.Since(r.turnedAt); idle > sourceLife {
		r.recent, r.older, r.turnedAt = map[netip.AddrPort]netip.Addr{}, r.recent, time.Now()
		if idle > 2*sourceLife {
			r.older = nil
		}
	}
}

func (r *replier) sourceFor(to netip.AddrPort) netip.Addr {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.age()
	source, known := r.recent[to]
	if !known {
		source, known = r.older[to]
	}
	if !known && sockets.Public(to.Addr()) && to.Addr().Is4() == r.preferred.Is4() {
		return r.preferred
	}
	return source
}

func (r *replier) WriteTo(b []byte, addr net.Addr) (int, error) {
	to := sockets.AddrPort(addr)
	source := r.sourceFor(to)
	if !source.IsValid() {
		return r.UDPConn.WriteTo(b, addr)
	}
	control := (&ipv6.ControlMessage{Src: source.AsSlice()}).Marshal()
	if source.Is4() {
		control = (&ipv4.ControlMessage{Src: source.AsSlice()}).Marshal()
	}
	if n, _, err := r.WriteMsgUDP(b, control, net.UDPAddrFromAddrPort(to)); err == nil {
		return n, nil
	}
	// The machine does not have that address, or no longer.
	return r.UDPConn.WriteTo(b, addr)
}
