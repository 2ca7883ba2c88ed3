package namespaces

import (
	"context"
	"net"
	"runtime"

	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/stdnet"
	"golang.org/x/sys/unix"
)

// namespace is a sockets.Stack. A socket stays in the namespace that it was
// opened in, so only the opening has to happen there.
type namespace string

func (ns namespace) etc() string { return "/etc/netns/" + string(ns) }

// enter runs f on a thread in the namespace. The thread stays locked, so it
// ends with its goroutine and never runs anything else.
func (ns namespace) enter(f func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		fd, err := unix.Open("/var/run/netns/"+string(ns), unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err == nil {
			err = unix.Setns(fd, unix.CLONE_NEWNET)
			_ = unix.Close(fd)
		}
		if err == nil {
			err = f()
		}
		result <- err
	}()
	return <-result
}

func open[T any](ns namespace, f func() (T, error)) (socket T, err error) {
	err = ns.enter(func() (err error) { socket, err = f(); return err })
	return socket, err
}

func (ns namespace) Listen(_ context.Context, network, address string) (net.Listener, error) {
	return open(ns, func() (net.Listener, error) { return net.Listen(network, address) })
}

// Dial takes only an IP address: a name would be looked up on another thread.
func (ns namespace) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if host, _, _ := net.SplitHostPort(address); net.ParseIP(host) == nil {
		return nil, &net.DNSError{Err: "the lab has no names", Name: host, IsNotFound: true}
	}
	return open(ns, func() (net.Conn, error) { return new(net.Dialer).DialContext(ctx, network, address) })
}

func (ns namespace) UDP() (transport.Net, error) {
	n, err := open(ns, stdnet.NewNet)
	return udpNet{n, ns}, err
}

type udpNet struct {
	transport.Net
	ns namespace
}

func (n udpNet) ListenPacket(network, address string) (net.PacketConn, error) {
	return open(n.ns, func() (net.PacketConn, error) { return n.Net.ListenPacket(network, address) })
}

func (n udpNet) ListenUDP(network string, address *net.UDPAddr) (transport.UDPConn, error) {
	return open(n.ns, func() (transport.UDPConn, error) { return n.Net.ListenUDP(network, address) })
}

func (n udpNet) Dial(network, address string) (net.Conn, error) {
	return n.ns.Dial(context.Background(), network, address)
}

func (n udpNet) DialUDP(network string, from, to *net.UDPAddr) (transport.UDPConn, error) {
	return open(n.ns, func() (transport.UDPConn, error) { return n.Net.DialUDP(network, from, to) })
}
