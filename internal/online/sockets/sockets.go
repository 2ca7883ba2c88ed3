// Package sockets is where rooms and netp2p get their sockets: from the
// operating system, or from a simulated machine that a test put in the
// context. That keeps pion's types out of the public API.
package sockets

import (
	"context"
	"net"
	"net/netip"
	"net/url"

	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/stdnet"
)

// Stack is one machine's network.
type Stack interface {
	// UDP returns the interfaces as they are now, and opens UDP sockets.
	UDP() (transport.Net, error)
	Listen(ctx context.Context, network, address string) (net.Listener, error)
	Dial(ctx context.Context, network, address string) (net.Conn, error)
}

type contextKey struct{}

// With returns a context whose rooms and servers live on s.
func With(ctx context.Context, s Stack) context.Context {
	return context.WithValue(ctx, contextKey{}, s)
}

// From returns the stack given to With, or else the operating system's.
func From(ctx context.Context) Stack {
	if s, ok := ctx.Value(contextKey{}).(Stack); ok {
		return s
	}
	return system{}
}

type gatewayKey struct{}

// WithGateway returns a context in which the only router asked to open a port is
// the one described at location, with no search of the network. Tests must use it.
func WithGateway(ctx context.Context, location *url.URL) context.Context {
	return context.WithValue(ctx, gatewayKey{}, location)
}

// Gateway returns the location given to WithGateway, or nil.
func Gateway(ctx context.Context) *url.URL {
	location, _ := ctx.Value(gatewayKey{}).(*url.URL)
	return location
}

type system struct{}

// UDP goes on with no interfaces if they cannot be listed, since TCP may still work.
func (system) UDP() (transport.Net, error) {
	n, err := stdnet.NewNet()
	if err != nil {
		n = &stdnet.Net{}
	}
	return n, nil
}

func (system) Listen(ctx context.Context, network, address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, network, address)
}

func (system) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, address)
}

// AddrPort converts a socket address. IPv4 comes out plain, not mapped to IPv6.
func AddrPort(a net.Addr) netip.AddrPort {
	var ap netip.AddrPort
	switch a := a.(type) {
	case *net.UDPAddr:
		ap = a.AddrPort()
	case *net.TCPAddr:
		ap = a.AddrPort()
	}
	return netip.AddrPortFrom(ap.Addr().Unmap(), ap.Port())
}

// Block returns what quotas count as one address: for IPv6 its /64, since one
// subscriber has all of it.
func Block(ip netip.Addr) netip.Addr {
	if ip = ip.Unmap(); ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().Addr()
	}
	return ip
}
