package virtualnet

import (
	"bytes"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/pion/transport/v5"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// boot is a machine between crashes. It is the sockets.Stack.
type boot struct {
	*Machine
	sockets []io.Closer
}

// adopt notes a socket for Crash to close, or closes it if that has happened.
func (b *boot) adopt(socket io.Closer) (err error) {
	b.locked(func() {
		if b.boot != b {
			err = net.ErrClosed
			return
		}
		b.sockets = append(b.sockets, socket)
	})
	if err != nil {
		_ = socket.Close()
	}
	return err
}

func (b *boot) UDP() (n transport.Net, err error) {
	b.locked(func() { n = udpNet{Net: b.site.net, boot: b, site: b.site} })
	return n, nil
}

type udpNet struct {
	transport.Net
	boot *boot
	site *site
}

func (n udpNet) ListenPacket(network, address string) (net.PacketConn, error) {
	a, err := n.ResolveUDPAddr(network, address)
	if err != nil {
		return nil, err
	}
	return n.ListenUDP(network, a)
}

func (n udpNet) ListenUDP(network string, address *net.UDPAddr) (transport.UDPConn, error) {
	var refused bool
	n.boot.locked(func() { refused = n.boot.line.NoUDP })
	if refused {
		return nil, errors.ErrUnsupported
	}
	conn, err := n.Net.ListenUDP(network, address)
	if err != nil {
		return nil, err
	}
	return &udpConn{UDPConn: conn, m: n.boot, site: n.site}, n.boot.adopt(conn)
}

type udpConn struct {
	transport.UDPConn
	m    *boot
	site *site
}

// Close also has the machine forget the socket, so that a long test holds no more than a real one.
func (c *udpConn) Close() error {
	c.m.locked(func() {
		c.m.sockets = slices.DeleteFunc(c.m.sockets, func(s io.Closer) bool { return s == io.Closer(c.UDPConn) })
	})
	return c.UDPConn.Close()
}

type flight struct {
	due  time.Time
	conn transport.UDPConn
	data []byte
	to   net.Addr
}

// cut reports, under the lock, whether the socket is cut off from others.
func (c *udpConn) cut() bool { return c.m.down || c.m != c.m.boot || c.site != c.m.site }

func (c *udpConn) local(addr net.Addr) bool {
	ip := sockets.AddrPort(addr).Addr()
	return ip.IsLoopback() || ip == c.site.inside
}

func (c *udpConn) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		n, from, err := c.UDPConn.ReadFrom(b)
		var cut bool
		c.m.locked(func() { cut = c.cut() || c.m.line.tooLong(n) })
		if err != nil || !cut || c.local(from) {
			return n, from, err
		}
	}
}

func (c *udpConn) WriteTo(b []byte, to net.Addr) (int, error) {
	if c.local(to) {
		return c.UDPConn.WriteTo(b, to)
	}
	m := c.m
	m.locked(func() {
		m.sent.Datagrams++
		m.sent.Bytes += len(b)
		if c.cut() || m.line.tooLong(len(b)) || m.loses() {
			return
		}
		delay := m.line.Delay + time.Duration((2*m.random.Float64()-1)*float64(m.line.Jitter))
		if m.line.Rate > 0 {
			queue := max(time.Until(m.freeAt), 0) + time.Duration(8*(len(b)+ipAndUDP))*time.Second/time.Duration(m.line.Rate)
			m.freeAt, delay = time.Now().Add(queue), delay+queue
		}
		f := flight{due: time.Now().Add(delay), conn: c.UDPConn, data: bytes.Clone(b), to: to}
		at := len(m.flying)
		for at > 0 && m.flying[at-1].due.After(f.due) {
			at--
		}
		m.flying = slices.Insert(m.flying, at, f)
		time.AfterFunc(delay, m.land)
	})
	return len(b), nil
}

func (l Line) tooLong(bytes int) bool { return l.MaxDatagram > 0 && bytes > l.MaxDatagram }

// land delivers what is due, in order, whichever timer fired first.
func (m *Machine) land() {
	m.locked(func() {
		for len(m.flying) > 0 && !m.flying[0].due.After(time.Now()) {
			f := m.flying[0]
			m.flying = m.flying[1:]
			_, _ = f.conn.WriteTo(f.data, f.to)
		}
	})
}

// loses draws from a two-state chain with the line's loss and burst length.
func (m *Machine) loses() bool {
	chance := m.line.Loss
	if l := m.line; l.Burst > 1 && l.Loss < 1 {
		if chance = l.Loss / (l.Burst * (1 - l.Loss)); m.losing {
			chance = 1 - 1/l.Burst
		}
	}
	m.losing = m.random.Float64() < chance
	return m.losing
}
