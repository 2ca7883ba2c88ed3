package netp2p_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

var nearby = namespaces.Line{Delay: 5 * time.Millisecond}

// The host is never told its public address, and the port differs outside.
func TestOneForwardedPortIsEnough(t *testing.T) {
	t.Parallel()
	lab := namespaces.New(t)
	home := lab.Host(namespaces.Symmetric, nearby)
	home.Forward(17777, 7777)
	h := host(t, home.Context(t.Context()), netp2p.Config{Code: "TEST", Players: 3})
	if want := "http://" + home.Inside + ":7777/r/TEST"; h.Invite() != want || !h.LocalOnly() {
		t.Errorf("the invite is %s; want %s, for this network only", h.Invite(), want)
	}
	invite := home.IP + ":17777/r/test"
	first := join(t, webRTCOn(t, lab.Host(namespaces.Symmetric, nearby)), invite, netp2p.Config{})
	toHost := accept(t, first)
	if talk(t, accept(t, h), toHost); toHost.Relayed() {
		t.Error("the link to the host is relayed")
	}

	// Two guests who cannot reach each other are relayed through that port.
	second := join(t, webRTCOn(t, lab.Host(namespaces.Symmetric, nearby)), invite, netp2p.Config{})
	toFirst := linksOf(t, second, 2)[1]
	if talk(t, accept(t, first), toFirst); !toFirst.Relayed() {
		t.Error("the link between the guests is direct")
	}
}

func listen(t *testing.T, on *namespaces.Host, c signaling.Config) *signaling.Server {
	t.Helper()
	server, err := signaling.Listen(on.Context(t.Context()), ":7777", c)
	wantErr(t, err, nil)
	t.Cleanup(func() { _ = server.Close() })
	return server
}

// webRTCOn keeps the WebSocket from hiding a fault, or from opening first on a busy machine.
func webRTCOn(t *testing.T, h *namespaces.Host) context.Context {
	return routes.WebRTCOnly(h.Context(t.Context()))
}

func TestAServerAnswersFromItsSecondAddress(t *testing.T) {
	t.Parallel()
	lab := namespaces.New(t)
	cloud := lab.Host(namespaces.Public, nearby)
	second := cloud.AddAddress()
	cloud.Admit(namespaces.Traffic("ip daddr " + second))
	server := listen(t, cloud, signaling.Config{PublicIP: second})
	opened, _ := refereeing(t, server, 1)
	for _, nat := range []namespaces.NAT{namespaces.Symmetric, namespaces.PortRestricted} {
		h := host(t, webRTCOn(t, lab.Host(namespaces.Symmetric, nearby)), netp2p.Config{Server: server.URL(), RelayOnly: true})
		talk(t, accept(t, join(t, webRTCOn(t, lab.Host(nat, nearby)), h.Invite(), netp2p.Config{})), accept(t, h))
	}
	h := host(t, webRTCOn(t, lab.Host(namespaces.Symmetric, nearby)), netp2p.Config{Server: server.URL(), Refereed: true})
	talk(t, accept(t, h), accept(t, <-opened))
}

func TestAHostThatRunsTheServerChangesAddress(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]func(*namespaces.Host){
		"a new lease":       (*namespaces.Host).Renumber,
		"another interface": func(h *namespaces.Host) { h.AlsoBehind(h); h.Configure("link delete eth0") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := namespaces.New(t).Host(namespaces.PortRestricted, nearby)
			roommate := home.Neighbour()
			h := host(t, home.Context(t.Context()), netp2p.Config{})
			g := join(t, webRTCOn(t, roommate), h.Invite(), netp2p.Config{})
			a, b := accept(t, h), accept(t, g)
			talk(t, a, b)
			time.Sleep(2 * time.Second) // ICE has stopped trying other pairs by then.
			move(home)
			moved := time.Now()
			talk(t, b, a)
			t.Logf("back in %v", time.Since(moved))
			// Only through the server can the guest's own move be mended.
			roommate.Renumber()
			talk(t, b, a)
		})
	}
}

func TestEitherAddressFamilyAlone(t *testing.T) {
	t.Parallel()
	lab := namespaces.New(t)
	cloud := lab.Host(namespaces.Public, nearby).AddIPv6()
	listen(t, cloud, signaling.Config{})
	four, six := cloud.IP+":7777", "["+cloud.IP6+"]:7777"
	onlySix := func() *namespaces.Host { return lab.Host(namespaces.PortRestricted, nearby).OnlyIPv6() }
	meet := func(h *netp2p.Room, guest context.Context) *netp2p.Link {
		t.Helper()
		_, code, _ := strings.Cut(h.Invite(), "/r/")
		link := accept(t, join(t, guest, six+"/r/"+code, netp2p.Config{}))
		talk(t, accept(t, h), link)
		return link
	}
	if meet(host(t, webRTCOn(t, onlySix()), netp2p.Config{Server: six}), webRTCOn(t, onlySix())).Relayed() {
		t.Error("two with IPv6 alone are relayed")
	}
	h := host(t, lab.Host(namespaces.Symmetric, nearby).Context(t.Context()), netp2p.Config{Server: four})
	link := meet(h, onlySix().Context(t.Context()))
	if !link.Relayed() {
		t.Error("two with no family in common are not relayed")
	}
}

func TestKernelNATs(t *testing.T) {
	t.Parallel()
	for nat, want := range map[namespaces.NAT]bool{namespaces.Symmetric: true, namespaces.PortRestricted: false} {
		lab := namespaces.New(t)
		server, err := signaling.Listen(lab.Host(namespaces.Public, nearby).Context(t.Context()), ":7777", signaling.Config{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Close() })
		h := host(t, lab.Host(nat, nearby).Context(t.Context()), netp2p.Config{Server: server.URL()})
		g := join(t, webRTCOn(t, lab.Host(nat, nearby)), h.Invite(), netp2p.Config{})
		link := accept(t, g)
		if talk(t, accept(t, h), link); link.Relayed() != want {
			t.Errorf("behind %q relayed is %v; want %v", nat, link.Relayed(), want)
		}
	}
}

func TestAMachineWithOnlyLoopback(t *testing.T) {
	t.Parallel()
	ctx := namespaces.New(t).Alone().Context(t.Context())
	h := host(t, ctx, netp2p.Config{Code: "TEST", Players: 3})
	if want := "http://127.0.0.1:7777/r/TEST"; h.Invite() != want {
		t.Errorf("the invite is %s; want %s", h.Invite(), want)
	}
	first := join(t, ctx, h.Invite(), netp2p.Config{})
	talk(t, accept(t, h), accept(t, first))
	second := join(t, ctx, "[::1]:7777/r/TEST", netp2p.Config{})
	links := linksOf(t, second, 2)
	talk(t, accept(t, h), links[0])
	talk(t, accept(t, first), links[1])
}

// BenchmarkDatagrams counts at the tun device, outside the process's sockets.
func BenchmarkDatagrams(b *testing.B) {
	lab, line := namespaces.New(b), namespaces.Line{Delay: 45 * time.Millisecond, Loss: 0.02}
	home := lab.Host(namespaces.Public, line)
	h := host(b, home.Context(b.Context()), netp2p.Config{})
	g := join(b, lab.Host(namespaces.PortRestricted, line).Context(b.Context()), h.Invite(), netp2p.Config{})
	near, far := accept(b, h), accept(b, g)
	before, sent := home.Datagrams(), 0
	for b.Loop() {
		play(b, near, far, 60, time.Second)
		sent += 60
	}
	b.ReportMetric(float64(home.Datagrams()-before)/float64(sent), "datagrams/packet")
}
