package namespaces

import "fmt"

// Traffic is a match of nft(8), for Block.
type Traffic string

// UDP is all of it, in both families.
const UDP Traffic = "meta l4proto udp"

// DatagramsOver is UDP in IP packets of more than so many bytes.
func DatagramsOver(bytes int) Traffic { return Traffic(fmt.Sprint(UDP, " meta length > ", bytes)) }

// Block has the far end of the host's line drop some traffic, both ways and without a
// word. It returns what lifts the block.
func (h *Host) Block(what Traffic) (lift func()) {
	h.lab.t.Helper()
	return h.firewall(fmt.Sprintf("iifname %[1]s %[2]s drop; oifname %[1]s %[2]s drop;", h.line.port(), what))
}

// Admit has the host's line drop all that comes unasked, but for some traffic.
func (h *Host) Admit(what ...Traffic) { h.only("oifname", what) }

// Permit has the host's line drop all that the host starts, but for some traffic.
func (h *Host) Permit(what ...Traffic) { h.only("iifname", what) }

func (h *Host) only(direction string, what []Traffic) {
	h.lab.t.Helper()
	rules := "ct state established,related accept; "
	for _, traffic := range what {
		rules += fmt.Sprintf("%s accept; ", traffic)
	}
	h.firewall(fmt.Sprintf("%s %s %s drop;", rules, direction, h.line.port()))
}

func (h *Host) firewall(rules string) (lift func()) {
	h.lab.t.Helper()
	table := fmt.Sprint("inet firewall", made.Add(1))
	h.lab.nft(h.lab.core, "table %s {\nchain wall { type filter hook forward priority filter; %s }\n}", table, rules)
	return func() { h.lab.nft(h.lab.core, "delete table %s", table) }
}

// AddIPv6 gives a public address to a host on a line, or to the first behind its
// router, which then passes only answers.
func (h *Host) AddIPv6() *Host {
	h.lab.t.Helper()
	prefix := fmt.Sprintf("2001:db8:%d::", h.line.number)
	h.IP6 = prefix + "2"
	h.lab.ip(h.lab.core, "route add %s/64 dev %s", prefix, h.line.port())
	if h.router == nil {
		h.Configure("address add %s/128 dev wan\nroute add ::/0 dev wan", h.IP6)
		return h
	}
	h.router.Configure("address add %s1/64 dev lan\nroute add ::/0 dev wan", prefix)
	h.Configure("address add %s/64 dev eth0\nroute add ::/0 via %s1", h.IP6, prefix)
	return h
}

// OnlyIPv6 is AddIPv6, and takes away the host's IPv4 address.
func (h *Host) OnlyIPv6() *Host {
	h.AddIPv6()
	h.Configure("address delete %s dev %s", h.Inside+h.mask(), h.device)
	h.IP, h.Inside = "", ""
	return h
}

func (h *Host) mask() string {
	if h.router == nil {
		return "/32"
	}
	return "/24"
}

// AddAddress gives a host on a line a second public address, and returns it. The
// kernel still sends from the first.
func (h *Host) AddAddress() string {
	h.lab.t.Helper()
	address := fmt.Sprint("203.0.113.", h.line.number)
	h.Configure("address add %s/32 dev wan", address)
	h.lab.ip(h.lab.core, "route add %s/32 dev %s", address, h.line.port())
	return address
}

// Tunnel sends all that leaves the host's own network through a VPN, in the usual
// way: by the routes 0/1 and 128/1 on "tun0". The host is .2 of the subnet there.
// It returns the VPN's server, which is a NAT on a line of its own.
func (h *Host) Tunnel(subnet string, mtu int, quality Line) (exit *Host) {
	h.lab.t.Helper()
	exit = h.lab.Host(Public, quality)
	near, far := h.lab.tun(h.self, "tun0"), h.lab.tun(exit.self, "tun0")
	h.lab.forward(near, far, Line{})
	h.lab.forward(far, near, Line{})
	const up = "address add %s.%d/24 dev tun0\nlink set tun0 mtu %d up"
	exit.Configure(up, subnet, 1, mtu)
	h.Configure(up+"\nroute add 0.0.0.0/1 dev tun0\nroute add 128.0.0.0/1 dev tun0", subnet, 2, mtu)
	exit.Filter(`table ip vpn {
		chain out { type nat hook postrouting priority srcnat; oifname wan masquerade; }
		chain wall { type filter hook input priority filter; iifname wan drop; }
	}`)
	return exit
}
