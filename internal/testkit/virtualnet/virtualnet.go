// Package virtualnet is an internet for tests, inside the process: machines with
// NATs, delay and loss, on pion's vnet. It needs no root and opens no socket.
//
// A room or server that is opened with a Machine's context lives on that
// machine. Inside a testing/synctest bubble it all runs in virtual time.
package virtualnet

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/pion/transport/v5/vnet"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// NAT is how a machine is attached to the internet.
type NAT int

// The kinds of attachment.
const (
	Public NAT = iota
	FullCone
	RestrictedCone
	PortRestricted
	Symmetric
)

func (n NAT) String() string {
	return [...]string{"public", "full-cone", "restricted-cone", "port-restricted", "symmetric"}[n]
}

// Line is what happens to the datagrams that a machine sends. Two machines with
// a Delay of 45 ms and a Loss of 0.02 have a 90 ms round trip and lose 2% each
// way. TCP gets the delay alone.
type Line struct {
	Delay  time.Duration
	Jitter time.Duration // uniform, plus or minus; datagrams may overtake
	Loss   float64       // the share of datagrams lost, from 0 to 1
	Burst  float64       // the mean length of a run of losses, if above 1
	// Rate, if set, is how many bits a second leave a queue that never overflows.
	Rate int
	// MaxDatagram, if set, is the most bytes in one that the machine sends or gets,
	// without IP and UDP headers. Longer ones vanish.
	MaxDatagram int
	// NoUDP has the machine's system refuse to open a UDP socket.
	NoUDP bool
}

// Internet joins machines.
type Internet struct {
	t      testing.TB
	router *vnet.Router
	ctx    context.Context
	pumps  sync.WaitGroup

	mu        sync.Mutex
	addresses int
	ports     uint16
	listeners map[netip.AddrPort]*listener
	names     map[string]netip.Addr
}

var quiet = sockets.PionLog(slog.New(slog.DiscardHandler))

// New returns an internet that lasts until the test's cleanup.
func New(t testing.TB) *Internet {
	ctx, cancel := context.WithCancel(context.Background())
	in := &Internet{t: t, ctx: ctx, ports: 20000, listeners: map[netip.AddrPort]*listener{}, names: map[string]netip.Addr{}}
	var err error
	in.router, err = vnet.NewRouter(&vnet.RouterConfig{CIDR: "0.0.0.0/0", LoggerFactory: quiet})
	in.must(err)
	in.must(in.router.Start())
	t.Cleanup(func() {
		cancel()
		in.pumps.Wait()
		in.must(in.router.Stop())
	})
	return in
}

func (in *Internet) must(err error) {
	if err != nil {
		in.t.Fatalf("virtualnet: %v", err)
	}
}

// Machine adds a machine with an address of its own.
func (in *Internet) Machine(nat NAT, line Line) *Machine {
	in.mu.Lock()
	defer in.mu.Unlock()
	m := &Machine{in: in, nat: nat, line: line, random: rand.New(rand.NewPCG(1, uint64(in.addresses)))}
	m.attach()
	m.boot = &boot{Machine: m}
	return m
}

// PrivateMachine adds a machine that has a private address and that every
// public machine can reach all the same, as a server reaches its own LAN.
func (in *Internet) PrivateMachine(ip string) *Machine {
	m := in.Machine(Public, Line{})
	in.mu.Lock()
	defer in.mu.Unlock()
	m.plug(in.router, ip, ip)
	return m
}

// Name has TCP reach a machine by a name. UDP finds it at udpIP, which need not be
// the machine's own, as for a router that forwards its port.
func (m *Machine) Name(name, udpIP string) {
	m.locked(func() { m.in.names[name] = m.site.outside })
	m.in.must(m.in.router.AddHost(name, udpIP))
}

// Machine is one computer. All of its state is guarded by Internet.mu.
type Machine struct {
	freeAt time.Time // when its line's queue is empty
	in     *Internet
	nat    NAT
	line   Line
	random *rand.Rand
	site   *site
	boot   *boot
	down   bool
	losing bool
	sent   Traffic
	flying []flight
}

// Traffic counts UDP datagrams, and their bytes without IP and UDP headers.
type Traffic struct{ Datagrams, Bytes int }

const ipAndUDP = 28

// Wire returns the bytes with their IP and UDP headers.
func (t Traffic) Wire() int { return t.Bytes + ipAndUDP*t.Datagrams }

// site is one attachment of a machine.
type site struct {
	net             *vnet.Net
	inside, outside netip.Addr
}

func (m *Machine) attach() {
	in := m.in
	in.addresses++
	outside := fmt.Sprintf("198.51.100.%d", in.addresses)
	if m.nat == Public {
		m.plug(in.router, outside, outside)
		return
	}
	kind := vnet.NATType{MappingLifeTime: time.Minute}
	switch m.nat {
	case RestrictedCone:
		kind.FilteringBehavior = vnet.EndpointAddrDependent
	case PortRestricted:
		kind.FilteringBehavior = vnet.EndpointAddrPortDependent
	case Symmetric:
		kind.MappingBehavior, kind.FilteringBehavior = vnet.EndpointAddrPortDependent, vnet.EndpointAddrPortDependent
	}
	lan, err := vnet.NewRouter(&vnet.RouterConfig{
		CIDR: fmt.Sprintf("192.168.%d.0/24", in.addresses), StaticIPs: []string{outside}, NATType: &kind, LoggerFactory: quiet,
	})
	in.must(err)
	in.must(in.router.AddRouter(lan))
	m.plug(lan, fmt.Sprintf("192.168.%d.2", in.addresses), outside)
	in.must(lan.Start())
}

func (m *Machine) plug(router *vnet.Router, inside, outside string) {
	n, err := vnet.NewNet(&vnet.NetConfig{StaticIPs: []string{inside}})
	m.in.must(err)
	m.in.must(router.AddNet(n))
	m.site = &site{net: n, inside: netip.MustParseAddr(inside), outside: netip.MustParseAddr(outside)}
}

func (m *Machine) locked(f func()) {
	m.in.mu.Lock()
	defer m.in.mu.Unlock()
	f()
}

// Context returns a context whose rooms and servers live on this machine.
func (m *Machine) Context(ctx context.Context) context.Context {
	m.locked(func() { ctx = sockets.With(ctx, m.boot) })
	return ctx
}

// IP returns the address that the internet sees.
func (m *Machine) IP() (ip netip.Addr) {
	m.locked(func() { ip = m.site.outside })
	return ip
}

// Sent returns the UDP that the machine has sent to others, lost or not.
func (m *Machine) Sent() (t Traffic) {
	m.locked(func() { t = m.sent })
	return t
}

// SetLine changes the line. A Loss of 1 blocks outgoing UDP and leaves TCP.
func (m *Machine) SetLine(line Line) { m.locked(func() { m.line = line }) }

// SetDown starts or ends a blackout: UDP is lost both ways, and TCP stalls.
func (m *Machine) SetDown(down bool) { m.locked(func() { m.down = down }) }

// Move gives the machine a new address. Its old sockets go silent.
func (m *Machine) Move() { m.locked(m.attach) }

// Crash closes the sockets of every context made so far, with no goodbye, and
// lets those contexts open no more. A new Context is the program started again.
// The crashed rooms still need closing.
func (m *Machine) Crash() {
	var sockets []io.Closer
	m.locked(func() { sockets, m.boot = slices.Clone(m.boot.sockets), &boot{Machine: m} })
	for _, socket := range sockets {
		_ = socket.Close()
	}
}
