package namespaces

import "fmt"

// NAT is how a host is attached.
type NAT string

// The kinds of attachment.
const (
	Public NAT = ""
	// OneToOne passes everything to its host, as a cloud does. It is also a full cone.
	OneToOne NAT = "one-to-one"
	// AddressRestricted passes UDP from any port of an address that its host has sent to.
	AddressRestricted NAT = "address-restricted"
	// PortRestricted passes only answers, and keeps its host's port numbers.
	PortRestricted NAT = "port-restricted"
	// Symmetric passes only answers, and picks a new port for each destination.
	Symmetric NAT = "symmetric"
)

// Behind makes h a router, and returns the first host behind it. The subnet is the
// first three numbers of an address. The router is .1 there, on the interface "lan",
// and its hosts, whose interface is "eth0", count from .2. It has no hairpin.
func (h *Host) Behind(nat NAT, subnet string) *Host {
	h.lab.t.Helper()
	h.subnet = subnet
	h.Configure("link add lan type bridge\naddress add %s.1/24 dev lan\nlink set lan up", subnet)
	first := h.addClient()
	in, out := "", "masquerade"
	switch nat {
	case OneToOne:
		in = fmt.Sprintf("iifname %s dnat to %s;", h.device, first.Inside)
	case AddressRestricted:
		in = fmt.Sprintf("iifname %s meta l4proto udp ip saddr @contacted dnat to %s;", h.device, first.Inside)
		out = "add @contacted { ip daddr } masquerade"
	case Symmetric:
		out = "masquerade fully-random"
	}
	// Like a home router, it drops what nobody asked for. Otherwise conntrack
	// remembers a peer's early check, and gives the way out another port.
	h.Filter(`table ip home {
		set contacted { type ipv4_addr; flags dynamic; size 256; }
		chain in { type nat hook prerouting priority dstnat; %[2]s }
		chain out { type nat hook postrouting priority srcnat; oifname %[1]s %[3]s; }
		chain wall { type filter hook input priority filter; iifname %[1]s ct state != established drop; }
	}
	table ip6 home {
		chain wall { type filter hook forward priority filter; iifname %[1]s ct state new drop; }
	}`, h.device, in, out)
	return first
}

func (h *Host) nextAddress() string {
	h.clients++
	return fmt.Sprint(h.subnet, ".", h.clients+1)
}

// plug gives a host an interface on this router's network, and returns its address.
func (h *Host) plug(client *Host, device string) (address string) {
	address = h.nextAddress()
	h.Configure("link add port%[1]d type veth peer name %[2]s netns %[3]s\nlink set port%[1]d master lan up", h.clients, device, client.self)
	client.Configure("address add %[1]s/24 dev %[2]s\nlink set %[2]s up", address, device)
	return address
}

func (h *Host) addClient() *Host {
	client := &Host{IP: h.IP, lab: h.lab, self: h.lab.newNamespace(), device: "eth0", router: h, line: h.line}
	client.Inside = h.plug(client, "eth0")
	client.Configure("route add default via %s.1", h.subnet)
	return client
}

// Router returns the router that the host is behind.
func (h *Host) Router() *Host { return h.router }

// Neighbour adds a host behind the same router.
func (h *Host) Neighbour() *Host { return h.router.addClient() }

// Forward has the host's NAT pass one port, TCP and UDP, to one of the host's.
func (h *Host) Forward(outside, inside int) {
	for _, protocol := range []string{"tcp", "udp"} {
		h.router.Filter("add rule ip home in iifname %s %s dport %d dnat to %s:%d", h.router.device, protocol, outside, h.Inside, inside)
	}
}

// AlsoBehind gives the host a second interface, "eth1", on another host's network.
// It is the way out once the first is gone.
func (h *Host) AlsoBehind(other *Host) (address string) {
	address = other.router.plug(h, "eth1")
	h.Configure("route add default via %s.1 metric 100", other.router.subnet)
	return address
}

// Renumber takes away the address of a host behind a router, and gives it another.
func (h *Host) Renumber() {
	old := h.Inside
	h.Inside = h.router.nextAddress()
	h.Configure("address delete %s/24 dev eth0\naddress add %s/24 dev eth0\nroute add default via %s.1", old, h.Inside, h.router.subnet)
}
