package virtualnet

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"
)

// vnet has no TCP, so streams are pipes with a pump in between.

var (
	errRefused = errors.New("connection refused")
	errInUse   = errors.New("address already in use")
)

const retryEvery = 100 * time.Millisecond

type listener struct {
	boot     *boot
	site     *site
	bound    netip.AddrPort
	incoming chan net.Conn
	closed   chan struct{}
	once     sync.Once
}

func (l *listener) key() netip.AddrPort { return netip.AddrPortFrom(l.site.inside, l.bound.Port()) }

func (l *listener) Addr() net.Addr { return net.TCPAddrFromAddrPort(l.bound) }

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.incoming:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.once.Do(func() {
		close(l.closed)
		l.boot.locked(func() { delete(l.boot.in.listeners, l.key()) })
	})
	return nil
}

func (b *boot) Listen(_ context.Context, _, address string) (net.Listener, error) {
	if address[0] == ':' {
		address = "0.0.0.0" + address
	}
	bound, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	l := &listener{boot: b, bound: bound, incoming: make(chan net.Conn), closed: make(chan struct{})}
	b.locked(func() {
		if l.site = b.site; bound.Port() == 0 {
			b.in.ports++
			l.bound = netip.AddrPortFrom(bound.Addr(), b.in.ports)
		}
		if b.in.listeners[l.key()] != nil {
			err = errInUse
		} else {
			b.in.listeners[l.key()] = l
		}
	})
	if err != nil {
		return nil, err
	}
	return l, b.adopt(l)
}

// path is the way from one machine's attachment to another's.
type path struct {
	from, to         *Machine
	fromSite, toSite *site
}

func (p path) reversed() path { return path{p.to, p.from, p.toSite, p.fromSite} }

func (p path) delay() (d time.Duration) {
	if p.from != p.to {
		p.from.locked(func() { d = p.from.line.Delay })
	}
	return d
}

// cross waits until due, and then until the path is up.
func (p path) cross(ctx context.Context, due time.Time) error {
	for wait := time.Until(due); ; wait = retryEvery {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
		var up bool
		p.from.locked(func() {
			up = p.from == p.to || !p.from.down && !p.to.down && p.from.site == p.fromSite && p.to.site == p.toSite
		})
		if up {
			return nil
		}
	}
}

func (b *boot) Dial(ctx context.Context, _, address string) (net.Conn, error) {
	name, port, _ := net.SplitHostPort(address)
	b.locked(func() {
		if ip, known := b.in.names[name]; known {
			address = net.JoinHostPort(ip.String(), port)
		}
	})
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, &net.DNSError{Err: "no such host", Name: address, IsNotFound: true}
	}
	var l *listener
	var p path
	var source netip.AddrPort
	b.locked(func() {
		key := target
		b.in.ports++
		if source = netip.AddrPortFrom(b.site.outside, b.in.ports); target.Addr().IsLoopback() {
			key = netip.AddrPortFrom(b.site.inside, target.Port())
		}
		if l = b.in.listeners[key]; l != nil {
			p = path{b.Machine, l.boot.Machine, b.site, l.site}
		}
	})
	if l == nil || p.from != p.to && (l.site.inside != l.site.outside || l.bound.Addr().IsLoopback()) {
		return nil, errRefused
	}
	if err := p.cross(ctx, time.Now().Add(p.delay()+p.reversed().delay())); err != nil {
		return nil, err
	}
	client, clientSide := net.Pipe()
	server, serverSide := net.Pipe()
	if err := errors.Join(b.adopt(client), l.boot.adopt(server)); err != nil || b.in.ctx.Err() != nil {
		return nil, errRefused
	}
	b.in.pump(p, clientSide, serverSide)
	b.in.pump(p.reversed(), serverSide, clientSide)
	select {
	case l.incoming <- stream{server, target, source}:
		return stream{client, source, target}, nil
	case <-l.closed:
		return nil, errors.Join(errRefused, client.Close())
	}
}

type stream struct {
	net.Conn
	local, remote netip.AddrPort
}

func (s stream) LocalAddr() net.Addr  { return net.TCPAddrFromAddrPort(s.local) }
func (s stream) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(s.remote) }

// pump carries one direction of a stream, and then its end.
func (in *Internet) pump(p path, from, to net.Conn) {
	type segment struct {
		data []byte
		due  time.Time
	}
	window := make(chan segment, 64)
	context.AfterFunc(in.ctx, func() { _ = from.Close() })
	in.pumps.Go(func() {
		defer close(window)
		for buffer := make([]byte, 4096); ; {
			n, err := from.Read(buffer)
			window <- segment{bytes.Clone(buffer[:n]), time.Now().Add(p.delay())}
			if err != nil {
				return
			}
		}
	})
	in.pumps.Go(func() {
		for s := range window {
			if p.cross(in.ctx, s.due) == nil && len(s.data) > 0 {
				_, _ = to.Write(s.data)
			}
		}
		_ = to.Close()
	})
}
