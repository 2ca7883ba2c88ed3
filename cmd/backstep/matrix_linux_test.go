//go:build interop

package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/backstep-game/backstep/internal/testkit/namespaces" //nolint:staticcheck // so that a row fits on a line
)

// The routes at a match's end.
const (
	direct             = "direct"
	relay              = "relay"
	webSocket          = "websocket"
	referee            = "referee"
	refereeByWebSocket = "referee by websocket"
)

// matrix is every shape of network that a player may have, and the route that a match
// there must end on. Where several are right, "|" parts them.
var matrix = []struct {
	name, route string
	arrange     func(s *scene)
}{
	{"own server/on one LAN", direct, func(s *scene) { s.host = s.home(); s.guest = s.host.Neighbour() }},
	{"own server/public, from carrier NAT", direct, func(s *scene) { s.host, s.guest = s.public(), s.carrier() }},
	{"own server/forwarded, from a symmetric NAT", direct, func(s *scene) { s.host, s.guest = s.forwarded(), s.strict() }},
	{"own server/forwarded, from inside with no hairpin", direct, func(s *scene) { s.host = s.forwarded(); s.guest = s.host.Neighbour() }},
	{"own server/forwarded, from outside and inside", direct, func(s *scene) {
		s.host, s.guest = s.forwarded(), s.home()
		s.watcher = s.host.Neighbour()
	}},
	{"own server/forwarded, from a LAN with the same numbers", direct, func(s *scene) {
		s.host = s.forwarded()
		s.guest = s.public().Behind(PortRestricted, "192.168.1").Neighbour()
	}},
	{"own server/by name, to another port", direct, func(s *scene) {
		s.host, s.guest, s.dial = s.home(), s.strict(), "home.test:17777"
		s.host.Forward(17777, 7777)
		s.lab.Name("home.test", s.host.IP)
	}},
	{"own server/on a second address", direct, func(s *scene) {
		s.host, s.guest = s.public(), s.home()
		s.hostFlags = "--public-ip " + s.host.AddAddress()
	}},

	{"NATs/port-restricted pair", direct, func(s *scene) { s.serve(); s.host, s.guest = s.home(), s.home() }},
	{"NATs/full cone and symmetric", direct, func(s *scene) { s.serve(); s.host, s.guest = s.behind(OneToOne), s.strict() }},
	{"NATs/address-restricted and symmetric", direct, func(s *scene) { s.serve(); s.host, s.guest = s.behind(AddressRestricted), s.strict() }},
	{"NATs/port-restricted and symmetric", relay, func(s *scene) { s.serve(); s.host, s.guest = s.home(), s.strict() }},
	{"NATs/symmetric pair", relay, func(s *scene) { s.serve(); s.host, s.guest = s.strict(), s.strict() }},
	{"NATs/carrier pair", relay, func(s *scene) { s.serve(); s.host, s.guest = s.carrier(), s.carrier() }},
	{"NATs/one router with no hairpin", direct, func(s *scene) { s.serve(); s.host = s.strict(); s.guest = s.host.Neighbour() }},
	{"NATs/relay only", relay, func(s *scene) { s.serve(); s.host, s.guest, s.flags = s.public(), s.public(), "--relay-only" }},
	{"NATs/refereed and watched", referee, func(s *scene) {
		s.serve()
		s.referee()
		s.host, s.guest, s.watcher = s.strict(), s.carrier(), s.home()
	}},

	{"no UDP/guest, own server", webSocket, func(s *scene) { s.host, s.guest = s.public(), s.noUDP() }},
	{"no UDP/host, own server", webSocket, func(s *scene) { s.host, s.guest = s.forwarded(), s.home(); s.host.Block(UDP) }},
	{"no UDP/watcher, own server", webSocket, func(s *scene) { s.host, s.guest, s.watcher = s.public(), s.home(), s.noUDP() }},
	{"no UDP/guest", webSocket, func(s *scene) { s.serve(); s.host, s.guest = s.home(), s.noUDP() }},
	{"no UDP/host", webSocket, func(s *scene) { s.serve(); s.host, s.guest = s.noUDP(), s.home() }},
	{"no UDP/everyone", webSocket, func(s *scene) { s.serve(); s.host, s.guest, s.watcher = s.noUDP(), s.noUDP(), s.noUDP() }},
	{"no UDP/refused by the guest's own firewall", webSocket, func(s *scene) {
		s.host, s.guest = s.public(), s.home()
		s.guest.Filter("table inet own { chain out { type filter hook output priority filter; %s reject; }; }", UDP)
	}},
	{"no UDP/server, and the players need a relay", webSocket, func(s *scene) {
		server := s.public()
		server.Block(UDP)
		s.serveOn(server, "")
		s.host, s.guest = s.strict(), s.strict()
	}},
	{"no UDP/one of three", webSocket, func(s *scene) { s.host, s.guest, s.third = s.public(), s.noUDP(), s.strict() }},
	{"no UDP/and a crash", webSocket, func(s *scene) { s.host, s.guest = s.public(), s.noUDP(); s.crash() }},
	{"no UDP/relay only", webSocket, func(s *scene) { s.serve(); s.host, s.guest, s.flags = s.home(), s.noUDP(), "--relay-only" }},
	{"no UDP/refereed guest", refereeByWebSocket, func(s *scene) { s.serve(); s.referee(); s.host, s.guest = s.home(), s.noUDP() }},
	{"no UDP/refereed watcher", refereeByWebSocket, func(s *scene) {
		s.serve()
		s.referee()
		s.host, s.guest, s.watcher = s.noUDP(), s.home(), s.noUDP()
	}},

	{"nginx/homes", direct, func(s *scene) { s.nginx(); s.host, s.guest = s.home(), s.home() }},
	{"nginx/symmetric pair", relay, func(s *scene) { s.nginx(); s.host, s.guest = s.strict(), s.strict() }},
	{"nginx/refereed", referee, func(s *scene) { s.nginx(); s.referee(); s.host, s.guest = s.home(), s.strict() }},
	{"nginx/only 443", webSocket, func(s *scene) { s.nginx(); s.host, s.guest, s.watcher = s.home(), s.office(), s.office() }},
	{"nginx/only 443, refereed", refereeByWebSocket, func(s *scene) { s.nginx(); s.referee(); s.host, s.guest = s.office(), s.office() }},
	{"nginx/only a web proxy", webSocket, func(s *scene) { s.nginx(); s.host, s.guest = s.home(), s.proxied() }},

	{"coturn/symmetric pair", relay, func(s *scene) { s.coturn(); s.host, s.guest = s.strict(), s.strict() }},
	{"coturn/relay only", relay, func(s *scene) { s.coturn(); s.host, s.guest, s.flags = s.home(), s.home(), "--relay-only" }},
	{"coturn/no UDP", relay, func(s *scene) { s.coturn(); s.host, s.guest = s.noUDP(), s.noUDP() }},
	{"coturn/no UDP, refereed", referee + "|" + refereeByWebSocket, func(s *scene) { s.coturn(); s.referee(); s.host, s.guest = s.home(), s.noUDP() }},

	{"server/behind a 1:1 NAT", relay, func(s *scene) {
		cloud := s.behind(OneToOne)
		s.serveOn(cloud, "--public-ip "+cloud.IP)
		s.host, s.guest = s.strict(), s.strict()
	}},
	{"server/on a second address", relay, func(s *scene) { onSecondAddress(s); s.host, s.guest = s.strict(), s.strict() }},
	{"server/on a second address, refereed", referee, func(s *scene) { onSecondAddress(s); s.referee(); s.host, s.guest = s.home(), s.strict() }},

	{"IPv6/alone, own server", direct, func(s *scene) { s.host, s.guest = s.public().OnlyIPv6(), s.home().OnlyIPv6() }},
	{"IPv6/alone", direct, func(s *scene) {
		s.serveOn(s.public().OnlyIPv6(), "")
		s.host, s.guest = s.home().OnlyIPv6(), s.home().OnlyIPv6()
	}},
	{"IPv6/alone, refereed", referee, func(s *scene) {
		s.serveOn(s.public().OnlyIPv6(), "")
		s.referee()
		s.host, s.guest = s.home().OnlyIPv6(), s.home().OnlyIPv6()
	}},
	{"IPv6/against IPv4", relay + "|" + webSocket, func(s *scene) { dualStack(s); s.host, s.guest = s.home(), s.home().OnlyIPv6() }},
	{"IPv6/against IPv4, refereed", referee, func(s *scene) { dualStack(s); s.referee(); s.host, s.guest = s.home(), s.home().OnlyIPv6() }},
	{"IPv6/beside symmetric NATs", direct, func(s *scene) { dualStack(s); s.host, s.guest = s.strict().AddIPv6(), s.strict().AddIPv6() }},
	{"IPv6/there but broken", direct, func(s *scene) {
		dualStack(s)
		s.host, s.guest = s.home().AddIPv6(), s.blocking("meta nfproto ipv6").AddIPv6()
	}},

	{"interfaces/a container bridge and a dead adapter", direct, func(s *scene) { s.host = cluttered(s.home()); s.guest = cluttered(s.host.Neighbour()) }},
	{"interfaces/two ways out", direct, func(s *scene) { s.serve(); s.host, s.guest = s.home(), s.home(); s.guest.AlsoBehind(s.strict()) }},
	{"interfaces/a LAN with no way out", direct, func(s *scene) {
		s.host = s.home()
		s.guest = s.host.Neighbour()
		s.host.Configure("route delete default")
		s.guest.Configure("route delete default")
	}},

	{"VPN/host, and a friend on the Wi-Fi", direct, func(s *scene) { s.host = s.tunnelled(s.home(), "10.8.0", 1420); s.guest = s.host.Neighbour() }},
	{"VPN/host on 198.18, and a friend on the Wi-Fi", direct, func(s *scene) { s.host = s.tunnelled(s.home(), "198.18.0", 1420); s.guest = s.host.Neighbour() }},
	{"VPN/guest, own server", direct, func(s *scene) { s.host, s.guest = s.forwarded(), s.tunnelled(s.home(), "10.8.0", 1280) }},
	{"VPN/both", direct, func(s *scene) {
		s.serve()
		s.host, s.guest = s.tunnelled(s.home(), "10.8.0", 1280), s.tunnelled(s.strict(), "10.8.0", 1420)
	}},

	{"large datagrams/lost over 1280", direct, func(s *scene) { s.host, s.guest = s.public(), s.blocking(DatagramsOver(1280)); s.crash() }},
	{"large datagrams/lost over 1280, relayed", relay, func(s *scene) { s.serve(); s.host, s.guest = s.strict(), s.blocking(DatagramsOver(1280)); s.crash() }},
	{"large datagrams/lost over 1280, IPv6", direct, func(s *scene) {
		s.host, s.guest = s.public().OnlyIPv6(), s.blocking(DatagramsOver(1280)).OnlyIPv6()
		s.crash()
	}},
	{"large datagrams/lost over 1000", direct + "|" + webSocket, func(s *scene) {
		s.host, s.guest, s.watcher = s.public(), s.blocking(DatagramsOver(1000)), s.blocking(DatagramsOver(1000))
	}},
	{"large datagrams/lost over 1000, refereed", referee + "|" + refereeByWebSocket, func(s *scene) {
		s.serve()
		s.referee()
		s.host, s.guest = s.home(), s.blocking(DatagramsOver(1000))
	}},
	{"large datagrams/lost over 1000, and a crash", direct + "|" + webSocket, func(s *scene) { s.host, s.guest = s.public(), s.blocking(DatagramsOver(1000)); s.crash() }},
	{"large datagrams/lost over 500", direct + "|" + webSocket, func(s *scene) { s.host, s.guest = s.public(), s.blocking(DatagramsOver(500)) }},

	{"slow/a round trip of 1.2 s", direct + "|" + webSocket, func(s *scene) {
		far := Line{Delay: 600 * time.Millisecond}
		s.host, s.guest, s.flags, s.frames = s.lab.Host(Public, far), s.lab.Host(PortRestricted, far), "--timeout 60s", 120
	}},
	{"slow/no UDP, and 3% loss", webSocket, func(s *scene) {
		s.host, s.guest = s.public(), s.lab.Host(PortRestricted, Line{Delay: 45 * time.Millisecond, Loss: 0.03})
		s.guest.Block(UDP)
	}},

	{"in a match/the guest's address changes", direct, func(s *scene) { s.host, s.guest = s.public(), s.home(); s.change(s.guest.Renumber) }},
	{"in a match/a plain host's address changes", direct, func(s *scene) { s.host = s.home(); s.guest = s.host.Neighbour(); s.change(s.host.Renumber) }},
	{"in a match/the host's address changes", direct, func(s *scene) { s.serve(); s.host, s.guest = s.home(), s.home(); s.change(s.host.Renumber) }},
	{"in a match/a refereed address changes", referee, func(s *scene) {
		s.serve()
		s.referee()
		s.host, s.guest = s.home(), s.home()
		s.change(s.guest.Renumber)
	}},
	{"in a match/the address changes with no UDP", webSocket, func(s *scene) { s.host, s.guest = s.public(), s.noUDP(); s.change(s.guest.Renumber) }},
	{"in a match/Wi-Fi gives way to a phone", relay, func(s *scene) {
		s.serve()
		s.host, s.guest = s.home(), s.home()
		s.guest.AlsoBehind(s.strict())
		s.change(func() { s.guest.Configure("link set eth0 down") })
	}},
	{"in a match/a VPN comes up", direct, func(s *scene) {
		s.host, s.guest = s.public(), s.home()
		s.change(func() { s.tunnelled(s.guest, "10.8.0", 1420); s.guest.Block("") })
	}},
	{"in a match/UDP stops", webSocket, func(s *scene) { s.host, s.guest = s.public(), s.home(); s.change(func() { s.guest.Block(UDP) }) }},
	{"in a match/UDP starts", direct, func(s *scene) { s.host, s.guest = s.public(), s.home(); s.change(s.guest.Block(UDP)) }},
}

func dualStack(s *scene) { s.serveOn(s.public().AddIPv6(), "") }

func onSecondAddress(s *scene) {
	server := s.public()
	address := server.AddAddress()
	s.serveOn(server, "--public-ip "+address, address)
}

// cluttered adds the interfaces that containers and virtual machines leave behind.
func cluttered(h *Host) *Host {
	h.Configure(`link add docker0 type veth peer name vboxnet0
		address add 172.17.0.1/16 dev docker0
		address add 192.168.56.1/24 dev vboxnet0
		link set docker0 up
		link set vboxnet0 up
		link add eth1 type bridge
		address add 169.254.3.4/16 dev eth1
		link set eth1 up`)
	return h
}

func TestMatrix(t *testing.T) {
	for _, row := range matrix {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			s := &scene{t: t, lab: New(t)}
			row.arrange(s)
			route, toFight := s.play()
			t.Logf("%s, %v to the fight", route, toFight.Round(10*time.Millisecond))
			if !slices.Contains(strings.Split(row.route, "|"), route) {
				t.Errorf("want the route %s", row.route)
			}
			if toFight > 3*time.Second && !strings.HasPrefix(row.name, "slow/") && os.Getenv("UNTIMED") == "" {
				t.Error("want 3 s at most; on a busy machine, set UNTIMED=1")
			}
		})
	}
}
