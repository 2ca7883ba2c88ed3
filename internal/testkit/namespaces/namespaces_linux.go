// Package namespaces gives a test hosts in network namespaces, with the kernel's own
// NATs, joined by lines that have delay and loss. They reach each other and
// nothing else. It needs root, iproute2 and nftables, and skips the test without
// them; package virtualnet needs none of that.
package namespaces

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// NAT is how a host is attached.
type NAT string

// The kinds of attachment. A NAT's value is its nftables statement.
const (
	Public         NAT = ""
	PortRestricted NAT = "masquerade"
	Symmetric      NAT = "masquerade fully-random"
)

// Line is what happens to the IP packets that a host sends. Two hosts with a
// Delay of 45 ms and a Loss of 0.02 have a 90 ms round trip and lose 2% each way.
type Line struct {
	Delay time.Duration
	Loss  float64
}

// Lab is a small internet.
type Lab struct {
	t     testing.TB
	core  namespace
	hosts int
}

var made atomic.Int32

// New returns a lab that lasts until the test's cleanup.
func New(t testing.TB) *Lab {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("network namespaces need root")
	}
	for _, need := range []string{"ip", "nft"} {
		if _, err := exec.LookPath(need); err != nil {
			t.Skipf("the lab needs the Debian packages iproute2 and nftables: %v", err)
		}
	}
	if _, err := os.Stat(tunDevice); err != nil {
		t.Skipf("the lab needs root with access to a tun device: %v", err)
	}
	l := &Lab{t: t}
	l.core = l.newNamespace()
	return l
}

func (l *Lab) newNamespace() namespace {
	l.t.Helper()
	ns := namespace(fmt.Sprintf("backstep-%d-%d", os.Getpid(), made.Add(1)))
	if out, err := exec.Command("ip", "netns", "add", string(ns)).CombinedOutput(); err != nil {
		if l.core == "" {
			l.t.Skipf("the lab needs root with CAP_SYS_ADMIN and CAP_NET_ADMIN, to make network namespaces: %s", out)
		}
		l.t.Fatalf("making a namespace: %s", out)
	}
	l.t.Cleanup(func() { l.must(exec.Command("ip", "netns", "delete", string(ns)).Run()) })
	l.ip(ns, "link set lo up")
	l.must(ns.enter(func() error { return os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0) }))
	return ns
}

func (l *Lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatalf("namespaces: %v", err)
	}
}

func (l *Lab) run(script string, command ...string) {
	l.t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(script + "\n")
	if out, err := cmd.CombinedOutput(); err != nil {
		l.t.Fatalf("namespaces: %v on %q: %v: %s", command, script, err, out)
	}
}

func (l *Lab) ip(ns namespace, format string, args ...any) {
	l.t.Helper()
	l.run(fmt.Sprintf(format, args...), "ip", "-n", string(ns), "-batch", "-")
}

func (l *Lab) nft(ns namespace, format string, args ...any) {
	l.t.Helper()
	l.run(fmt.Sprintf(format, args...), "ip", "netns", "exec", string(ns), "nft", "-f", "-")
}

// Host is one machine.
type Host struct {
	// IP is the address that other hosts see, and Inside the host's own. They
	// differ behind a NAT.
	IP, Inside string

	lab          *Lab
	self, router namespace
	uplink       *forwarder
}

// Alone adds a host whose only interface is loopback.
func (l *Lab) Alone() *Host {
	return &Host{IP: "127.0.0.1", Inside: "127.0.0.1", lab: l, self: l.newNamespace()}
}

// Host adds a host on a line of its own.
func (l *Lab) Host(nat NAT, line Line) *Host {
	l.t.Helper()
	l.hosts++
	h := &Host{IP: fmt.Sprintf("198.51.100.%d", l.hosts), lab: l, router: l.newNamespace()}
	h.self, h.Inside = h.router, h.IP
	port := fmt.Sprint("line", l.hosts)
	near, far := l.tun(h.router, "wan"), l.tun(l.core, port)
	h.uplink = l.forward(near, far, line)
	l.forward(far, near, Line{})
	l.ip(h.router, "address add %s/32 dev wan\nlink set wan up\nroute add default dev wan", h.IP)
	l.ip(l.core, "link set %[1]s up\nroute add %[2]s/32 dev %[1]s", port, h.IP)
	if nat == Public {
		return h
	}
	lan := fmt.Sprint("192.168.", l.hosts)
	h.self, h.Inside = l.newNamespace(), lan+".2"
	l.ip(h.router, "link add lan type veth peer name eth0 netns %s\naddress add %s.1/24 dev lan\nlink set lan up", h.self, lan)
	l.ip(h.self, "address add %[1]s.2/24 dev eth0\nlink set eth0 up\nroute add default via %[1]s.1", lan)
	// Like a home router, it drops what nobody asked for. Otherwise conntrack
	// remembers a peer's early check, and gives the way out another port.
	l.nft(h.router, `table ip home {
		chain in { type nat hook prerouting priority dstnat; }
		chain out { type nat hook postrouting priority srcnat; oifname "wan" %s; }
		chain wall { type filter hook input priority filter; iifname "wan" drop; }
	}`, nat)
	return h
}

// Forward has the host's NAT pass one port, TCP and UDP, to one of the host's.
func (h *Host) Forward(outside, inside int) {
	for _, protocol := range []string{"tcp", "udp"} {
		h.lab.nft(h.router, `add rule ip home in iifname "wan" %s dport %d dnat to %s:%d`, protocol, outside, h.Inside, inside)
	}
}

// Command returns a command that runs on this host.
func (h *Host) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "ip", append([]string{"netns", "exec", string(h.self), name}, args...)...)
}

// Context returns a context whose rooms and servers live on this host.
func (h *Host) Context(ctx context.Context) context.Context { return sockets.With(ctx, h.self) }

// Datagrams returns how many UDP datagrams the host has put on its line.
func (h *Host) Datagrams() int { return int(h.uplink.datagrams.Load()) }
