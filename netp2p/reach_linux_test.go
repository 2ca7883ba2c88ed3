package netp2p_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/netp2p"
)

// Interfaces that machines have besides the one that friends reach.
var (
	fullTunnel = tunnel("tun0", "10.8.0.2/24", "0.0.0.0/1", "128.0.0.0/1")
	tailscale  = tunnel("tailscale0", "100.101.102.103/32", "100.64.0.0/10")
	docker     = bridge("docker0", "172.17.0.1/16")
)

func tunnel(name, address string, routes ...string) []string {
	lines := []string{"tuntap add " + name + " mode tun", "address add " + address + " dev " + name, "link set " + name + " up"}
	for _, route := range routes {
		lines = append(lines, "route add "+route+" dev "+name)
	}
	return lines
}

func bridge(name, address string) []string {
	return []string{"link add " + name + " type bridge", "address add " + address + " dev " + name, "link set " + name + " up"}
}

func TestAFriendOnTheWiFiCanOpenTheInvite(t *testing.T) {
	t.Parallel()
	for name, extras := range map[string][][]string{
		"a full tunnel":         {fullTunnel},
		"a proxy's tunnel":      {tunnel("Meta", "198.18.0.1/30", "0.0.0.0/1", "128.0.0.0/1")},
		"a university's tunnel": {tunnel("tun0", "203.0.113.9/24", "0.0.0.0/1", "128.0.0.0/1")},
		"everything":            {docker, bridge("lab", "10.0.3.1/24"), tailscale, fullTunnel},
		"no default route":      {docker, tailscale, {"route delete default"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := namespaces.New(t).Host(namespaces.PortRestricted, nearby)
			mate := home.Neighbour()
			for _, lines := range extras {
				home.Configure("%s", strings.Join(lines, "\n"))
			}
			h := host(t, home.Context(t.Context()), netp2p.Config{Code: "TEST"})
			if want := "http://" + home.Inside + ":7777/r/TEST"; h.Invite() != want || !h.LocalOnly() {
				t.Fatalf("the invite is %s; want %s, for this network only", h.Invite(), want)
			}
			g := join(t, mate.Context(t.Context()), h.Invite(), netp2p.Config{})
			talk(t, accept(t, h), accept(t, g))
		})
	}
}

func TestANetworkWithOnlyIPv6(t *testing.T) {
	t.Parallel()
	home := namespaces.New(t).Host(namespaces.PortRestricted, nearby)
	mate := home.Neighbour()
	home.Configure("address flush dev eth0\naddress add 2001:db8::5/64 dev eth0 nodad")
	mate.Configure("address flush dev eth0\naddress add 2001:db8::6/64 dev eth0 nodad")
	home.Configure("%s", strings.Join(docker, "\n"))
	home.Configure("%s", strings.Join(tunnel("clat", "192.0.0.4/32", "default"), "\n"))
	h := host(t, home.Context(t.Context()), netp2p.Config{Code: "TEST"})
	if want := "http://[2001:db8::5]:7777/r/TEST"; h.Invite() != want {
		t.Fatalf("the invite is %s; want %s", h.Invite(), want)
	}
	g := join(t, mate.Context(t.Context()), h.Invite(), netp2p.Config{})
	talk(t, accept(t, h), accept(t, g))
}

func TestOneInviteServesInsideAndOutside(t *testing.T) {
	t.Parallel()
	for name, rule := range map[string]string{"the router refuses": "accept", "the router says nothing": "drop"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := namespaces.New(t)
			home := lab.Host(namespaces.PortRestricted, nearby)
			mate := home.Neighbour()
			home.Forward(7777, 7777)
			home.Router().Filter("add rule ip home wall tcp dport 7777 %s", rule)
			h := host(t, home.Context(t.Context()), netp2p.Config{PublicIP: home.IP, Players: 3})
			inside := join(t, mate.Context(t.Context()), h.Invite(), netp2p.Config{})
			talk(t, accept(t, h), accept(t, inside))
			if inside.Invite() != h.Invite() {
				t.Errorf("the roommate would pass on %s; want %s", inside.Invite(), h.Invite())
			}
			outside := join(t, lab.Host(namespaces.PortRestricted, nearby).Context(t.Context()), h.Invite(), netp2p.Config{})
			links := linksOf(t, outside, 2)
			talk(t, accept(t, h), links[0])
			talk(t, accept(t, inside), links[1])
		})
	}
}

// Many homes have the same addresses, and many rooms the same code.
func TestAnInviteNeverLeadsToAnotherRoomAtItsLocalAddress(t *testing.T) {
	t.Parallel()
	home := namespaces.New(t).Host(namespaces.PortRestricted, nearby)
	mate := home.Neighbour().Context(t.Context())
	for _, publicIP := range []string{"", home.IP} {
		stranger := host(t, home.Context(t.Context()), netp2p.Config{Code: "TEST", PublicIP: publicIP})
		_, err := netp2p.Join(mate, "http://192.168.1.1:7777/r/TEST#"+home.Inside, netp2p.Config{})
		if wantErr(t, err, netp2p.ErrUnreachable); !strings.Contains(err.Error(), "192.168.1.1:7777") {
			t.Errorf("the error does not name the invite's address: %v", err)
		}
		_ = stranger.Close()
	}
}

func TestWhatAGuestSendsToAnInvitesLocalAddress(t *testing.T) {
	t.Parallel()
	home := namespaces.New(t).Host(namespaces.PortRestricted, nearby)
	mate := home.Neighbour()
	// The roommate reaches these two by way of the router.
	home.Configure("address add 10.9.9.9/32 dev eth0\naddress add 203.0.113.9/32 dev eth0")
	home.Router().Configure("route add 10.9.9.9 via %[1]s\nroute add 203.0.113.9 via %[1]s", home.Inside)
	var requests atomic.Int32
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Method != http.MethodGet || r.URL.String() != "/address" {
			t.Errorf("it was sent %s %s", r.Method, r.URL)
		}
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})}
	ctx := home.Context(t.Context())
	listener, err := sockets.From(ctx).Listen(ctx, "tcp", ":7777")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }()
	for local, want := range map[string]int32{home.Inside: 1, "10.9.9.9": 0, "203.0.113.9": 0} {
		_, err := netp2p.Join(mate.Context(t.Context()), "http://"+home.IP+":7777/r/TEST#"+local, netp2p.Config{})
		wantErr(t, err, netp2p.ErrUnreachable)
		if got := requests.Swap(0); got != want {
			t.Errorf("%s got %d requests; want %d", local, got, want)
		}
	}
}
