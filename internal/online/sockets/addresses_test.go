package sockets_test

import (
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/pion/transport/v5"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

func TestPublic(t *testing.T) {
	for want, ips := range map[bool]string{
		true: "1.2.3.4 100.128.0.1 192.0.1.1 198.17.255.255 198.20.0.0 223.255.255.255 ::ffff:1.2.3.4 2001:200::1 2a00::1",
		false: "0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 169.254.1.1 172.31.0.1 192.0.0.4 192.88.99.1 192.168.0.1 198.18.0.1 198.19.255.255 " +
			"224.0.0.1 240.0.0.1 255.255.255.255 ::ffff:198.18.0.1 :: ::1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 100::1 2001::1 2001:2::1%eth0 " +
			"2002:a00:1::1 5f00::1 fd00::1 fe80::1 fec0::1 ff02::1",
	} {
		for ip := range strings.FieldsSeq(ips) {
			if sockets.Public(netip.MustParseAddr(ip)) != want {
				t.Errorf("%s: want %v", ip, want)
			}
		}
	}
}

// machine has interfaces that are written "NAME=PREFIX", followed by any of
// "*" (it has the route to the internet), "~" (it has no hardware) and "!" (it is down).
type machine struct {
	transport.Net
	interfaces []*transport.Interface
	routed     map[string]net.IP
}

func newMachine(text string) *machine {
	m := &machine{routed: map[string]net.IP{}}
	for entry := range strings.SplitSeq(text, ", ") {
		name, marked, _ := strings.Cut(entry, "=")
		ip, network, _ := net.ParseCIDR(strings.TrimRight(marked, "*~!"))
		iface := net.Interface{Name: name}
		if !strings.Contains(marked, "!") {
			iface.Flags = net.FlagUp
		}
		if !strings.Contains(marked, "~") {
			iface.HardwareAddr = net.HardwareAddr{2, 0, 0, 0, 0, 1}
		}
		if strings.Contains(marked, "*") {
			m.routed[map[bool]string{true: "udp4", false: "udp6"}[ip.To4() != nil]] = ip
		}
		added := transport.NewInterface(iface)
		added.AddAddress(&net.IPNet{IP: ip, Mask: network.Mask})
		m.interfaces = append(m.interfaces, added)
	}
	return m
}

func (m *machine) Interfaces() ([]*transport.Interface, error) { return m.interfaces, nil }

func (m *machine) Dial(network, _ string) (net.Conn, error) {
	if m.routed[network] == nil {
		return nil, errors.New("no route")
	}
	return connected{from: m.routed[network]}, nil
}

type connected struct {
	net.Conn
	from net.IP
}

func (c connected) LocalAddr() net.Addr { return &net.UDPAddr{IP: c.from} }
func (connected) Close() error          { return nil }

func TestTheLikeliestAddressComesFirst(t *testing.T) {
	for interfaces, want := range map[string]string{
		"Ethernet 2=192.168.56.1/24, NordLynx=10.5.0.2/16*~, Wi-Fi=192.168.1.5/24":                     "192.168.1.5 10.5.0.2 192.168.56.1",
		"OpenVPN TAP-Windows6=10.8.0.6/24*, vEthernet (WSL)=172.20.16.1/20, WLAN=192.168.1.5/24":       "192.168.1.5 10.8.0.6 172.20.16.1",
		"Radmin VPN=26.1.2.3/8, vEthernet (External)=192.168.1.5/24*":                                  "192.168.1.5 26.1.2.3",
		"bridge100=192.168.64.1/24, utun4=100.90.1.2/32*~, en0=2001:db8::5/64, en0=192.168.1.5/24":     "192.168.1.5 2001:db8::5 100.90.1.2 192.168.64.1",
		"en0=192.0.0.2/32*, en0=fe80::1/64, en0=fd00::5/64, en0=2001:db8::5/64*":                       "2001:db8::5 fd00::5",
		"eth0=10.0.0.7/24, wlan0=192.168.1.5/24*, eth1=10.1.0.7/24!":                                   "192.168.1.5 10.0.0.7",
		"eth0=192.168.1.1/24, ppp0=203.0.113.7/32*~":                                                   "203.0.113.7 192.168.1.1",
		"docker0=172.17.0.1/16, wwan0=10.44.1.9/30*~":                                                  "10.44.1.9 172.17.0.1",
		"docker0=172.17.0.1/16, tailscale0=100.90.1.2/32~, eth0=169.254.7.7/16, lo=127.0.0.1/8~":       "169.254.7.7 100.90.1.2 172.17.0.1",
		"Ethernet 3=169.254.7.7/16, Clash=198.18.0.1/16*, br0=192.168.1.5/24, ztabcdef=10.147.17.9/24": "192.168.1.5 198.18.0.1 169.254.7.7 10.147.17.9",
		"lo=127.0.0.1/8~, lo=::1/128~, eth0=fe80::1/64":                                                "127.0.0.1",
	} {
		var got []string
		for _, a := range sockets.Addresses(newMachine(interfaces)) {
			got = append(got, a.IP().String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v; want %s", interfaces, got, want)
		}
	}
}
