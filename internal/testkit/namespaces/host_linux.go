package namespaces

import (
	"context"
	"fmt"
	"net"
	"os/exec"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// Host is one machine.
type Host struct {
	// IP is the address that other hosts see, and Inside the host's own. They
	// differ behind a NAT.
	IP, Inside string
	// IP6 is empty until AddIPv6.
	IP6 string

	lab    *Lab
	self   namespace
	device string // that leads out: "wan" on a line, and "eth0" behind a router
	router *Host  // nil on a line
	line   *line

	// A router's:
	subnet  string // the first three numbers of its hosts' addresses
	clients int
}

// line joins a host, and all that are behind it, to the others.
type line struct {
	number int
	uplink *forwarder
}

// port is the name of the line's far end.
func (l *line) port() string { return fmt.Sprint("line", l.number) }

// Alone adds a host whose only interface is loopback.
func (l *Lab) Alone() *Host {
	return &Host{IP: "127.0.0.1", Inside: "127.0.0.1", lab: l, self: l.newNamespace()}
}

// Host adds a host on a line of its own.
func (l *Lab) Host(nat NAT, quality Line) *Host {
	l.t.Helper()
	l.hosts++
	ip := fmt.Sprint("198.51.100.", l.hosts)
	h := &Host{IP: ip, Inside: ip, lab: l, self: l.newNamespace(), device: "wan", line: &line{number: l.hosts}}
	near, far := l.tun(h.self, "wan"), l.tun(l.core, h.line.port())
	h.line.uplink = l.forward(near, far, quality)
	l.forward(far, near, Line{})
	h.Configure("address add %s/32 dev wan\nlink set wan up\nroute add default dev wan", h.IP)
	l.ip(l.core, "link set %[1]s up\nroute add %[2]s/32 dev %[1]s", h.line.port(), h.IP)
	if nat == Public {
		return h
	}
	return h.Behind(nat, fmt.Sprint("192.168.", l.hosts))
}

// Configure runs commands of ip(8) on the host, one a line.
func (h *Host) Configure(format string, args ...any) {
	h.lab.t.Helper()
	h.lab.ip(h.self, format, args...)
}

// Filter runs a script of nft(8) on the host.
func (h *Host) Filter(format string, args ...any) {
	h.lab.t.Helper()
	h.lab.nft(h.self, format, args...)
}

// Enter makes a command that has not started run on this host.
func (h *Host) Enter(cmd *exec.Cmd) {
	h.lab.t.Helper()
	h.lab.writeNames(h.self)
	ip, err := exec.LookPath("ip")
	h.lab.must(err)
	cmd.Path, cmd.Args = ip, append([]string{"ip", "netns", "exec", string(h.self), cmd.Path}, cmd.Args[1:]...)
}

// Command returns a command that runs on this host.
func (h *Host) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	h.Enter(cmd)
	return cmd
}

// Context returns a context whose rooms and servers live on this host.
func (h *Host) Context(ctx context.Context) context.Context { return sockets.With(ctx, h.self) }

// Dial connects from this host to an IP address.
func (h *Host) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return h.self.Dial(ctx, network, address)
}

// Datagrams returns how many UDP datagrams the host has put on its line.
func (h *Host) Datagrams() int { return int(h.line.uplink.datagrams.Load()) }

// Bytes counts all that the host has sent, with every header from IP's on.
func (h *Host) Bytes() int { return int(h.line.uplink.bytes.Load()) }
