package sockets

import (
	"cmp"
	"net"
	"net/netip"
	"regexp"
	"slices"

	"github.com/pion/transport/v5"
)

var (
	// special has the unicast ranges, besides the private ones, that are not routed
	// between networks. Those for documentation are left out: no real network has
	// them, and so they stand for the internet in tests.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),      // "this network"
		netip.MustParsePrefix("100.64.0.0/10"),  // carrier NAT, and Tailscale
		translated,                              // IPv4 inside an IPv6 network
		netip.MustParsePrefix("192.88.99.0/24"), // 6to4 relays
		benchmarks,                              // taken by proxies that pose as a VPN
		netip.MustParsePrefix("240.0.0.0/4"),    // reserved
		netip.MustParsePrefix("2001::/23"),      // Teredo, benchmarks and other protocols
		netip.MustParsePrefix("2002::/16"),      // 6to4, which wraps any IPv4 address
	}
	translated = netip.MustParsePrefix("192.0.0.0/24")
	benchmarks = netip.MustParsePrefix("198.18.0.0/15")
	globalIPv6 = netip.MustParsePrefix("2000::/3")
)

// Public reports whether ip can be an address on the internet, as opposed to a
// private, carrier-NAT, loopback, link-local, multicast or reserved one.
func Public(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && (ip.Is4() || globalIPv6.Contains(ip)) &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// Network is the kind of network that an address is on.
type Network string

// The kinds, as a player is told them.
const (
	Ordinary Network = "network" // Wi-Fi or a cable
	VPN      Network = "VPN"
	Virtual  Network = "virtual" // of virtual machines or containers
	Loopback Network = "this machine"
)

// Address is one of a machine's.
type Address struct {
	// Prefix is the address, with the length of its network's prefix.
	Prefix    netip.Prefix
	Interface string
	Network   Network

	routed bool // what is sent to the internet leaves from it
}

// IP returns the address alone.
func (a Address) IP() netip.Addr { return a.Prefix.Addr() }

// Label says where the address is, as in "VPN, tun0".
func (a Address) Label() string {
	switch {
	case a.Network != Ordinary:
		return string(a.Network) + ", " + a.Interface
	case a.IP().Is6():
		return "IPv6, " + a.Interface
	case Public(a.IP()):
		return "public, " + a.Interface
	}
	return "LAN, " + a.Interface
}

var (
	vpnName     = regexp.MustCompile(`(?i)^(u?tun|tap|wg|zt|ham|feth|ipsec)|vpn|tailscale|zerotier|wireguard|hamachi|nordlynx`)
	virtualName = regexp.MustCompile(`(?i)^(docker|br-|virbr|lx[cd]br|incusbr|podman|cni|vboxnet|bridge1\d\d)|vmnet|virtualbox|\(wsl|default switch`)
)

func networkOf(iface *transport.Interface, ip netip.Addr) Network {
	// A modem's link looks like a tunnel, but for its name and a public address.
	tunnel := iface.Flags&net.FlagPointToPoint != 0 || len(iface.HardwareAddr) == 0
	switch {
	case ip.IsLoopback():
		return Loopback
	case vpnName.MatchString(iface.Name), benchmarks.Contains(ip), tunnel && !Public(ip):
		return VPN
	case virtualName.MatchString(iface.Name):
		return Virtual
	}
	return Ordinary
}

// rank is lowest for the address that a friend is likeliest to reach. The route to
// the internet does not decide it, since a VPN takes that over.
func (a Address) rank() int {
	ip := a.IP()
	// On a network of virtual machines, whatever its name, the first address is ours.
	usual := a.Network == Ordinary && !ip.IsLinkLocalUnicast() && ip != a.Prefix.Masked().Addr().Next()
	return slices.Index([]bool{
		a.Network == Ordinary && a.routed && ip.Is4(),
		usual && ip.Is4(),
		a.Network == Ordinary && a.routed,
		usual,
		a.Network == VPN && a.routed,
		a.Network == Ordinary,
		a.Network == VPN,
		a.Network == Virtual,
		true,
	}, true)
}

// Addresses returns those at which others may reach this machine, the likeliest
// first. If it has none, that is loopback alone. Nothing is sent.
func Addresses(n transport.Net) []Address {
	var all []Address
	routed := []netip.Addr{source(n, "udp4", "203.0.113.1:9"), source(n, "udp6", "[2001:db8::1]:9")}
	interfaces, _ := n.Interfaces()
	for _, iface := range interfaces {
		addrs, _ := iface.Addrs()
		for _, addr := range addrs {
			p, err := netip.ParsePrefix(addr.String())
			if err == nil && iface.Flags&net.FlagUp != 0 && fitsInvite(p.Addr()) {
				all = append(all, Address{p, iface.Name, networkOf(iface, p.Addr()), slices.Contains(routed, p.Addr())})
			}
		}
	}
	if len(all) == 0 {
		// Some systems hide their interfaces, and still have a route.
		if ip := routed[0]; fitsInvite(ip) {
			return []Address{only(ip)}
		}
		return []Address{only(netip.AddrFrom4([4]byte{127, 0, 0, 1}))}
	}
	slices.SortStableFunc(all, func(a, b Address) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

// fitsInvite is false for IPv6's link-local addresses, which need the guest's own zone.
func fitsInvite(ip netip.Addr) bool {
	return ip.IsGlobalUnicast() && !translated.Contains(ip) || ip.Is4() && ip.IsLinkLocalUnicast()
}

// only describes an address whose interface is unknown.
func only(ip netip.Addr) Address {
	a := Address{Prefix: netip.PrefixFrom(ip, ip.BitLen()), Interface: "unknown", Network: Ordinary}
	if ip.IsLoopback() {
		a.Interface, a.Network = "loopback", Loopback
	}
	return a
}

// source asks the routing table from which address it would send to another.
// Connecting a UDP socket sends nothing.
func source(n transport.Net, network, to string) netip.Addr {
	conn, err := n.Dial(network, to)
	if err != nil {
		return netip.Addr{}
	}
	defer func() { _ = conn.Close() }()
	return AddrPort(conn.LocalAddr()).Addr()
}

// Listening returns the Addresses of a socket that is bound to one of them, or to
// all. There is at least one.
func Listening(n transport.Net, bound netip.Addr) []Address {
	all := Addresses(n)
	if !bound.IsValid() || bound.IsUnspecified() {
		return all
	}
	if i := slices.IndexFunc(all, func(a Address) bool { return a.IP() == bound }); i >= 0 {
		return all[i : i+1]
	}
	return []Address{only(bound)}
}

// LANAddress returns the first of the Addresses.
func LANAddress(n transport.Net) netip.Addr { return Addresses(n)[0].IP() }
