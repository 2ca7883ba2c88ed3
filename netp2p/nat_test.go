//go:build !js

package netp2p_test

import (
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pion/turn/v5"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

func TestEveryPairOfNATsConnectsInThreeSeconds(t *testing.T) {
	for a := virtualnet.FullCone; a <= virtualnet.Symmetric; a++ {
		for b := virtualnet.FullCone; b <= virtualnet.Symmetric; b++ {
			t.Run(fmt.Sprint(a, "+", b), func(t *testing.T) {
				scene(t, func(t *testing.T, in *virtualnet.Internet) {
					h, g, took := duelOnServer(t, in, a, b, netp2p.Config{})
					talk(t, h.link, g.link)
					want := max(a, b) == virtualnet.Symmetric && min(a, b) >= virtualnet.PortRestricted
					t.Logf("relayed %v in %v", g.link.Relayed(), took)
					time.Sleep(time.Second)
					wantWebSocket(t, false, h.link, g.link)
					if h.link.Relayed() != want || g.link.Relayed() != want || took > 3*time.Second {
						t.Errorf("relayed %v and %v in %v; want %v in 3 s", h.link.Relayed(), g.link.Relayed(), took, want)
					}
				})
			})
		}
	}
}

// A relay-only guest's peer must never see its address, in a signal or a check.
func TestRelayOnlyHidesTheAddress(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		for _, hidden := range []bool{false, true} {
			var log lockedBuffer
			h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{
				Server: server.URL(), Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
			})
			guest := in.Machine(virtualnet.FullCone, clean)
			g := join(t, guest.Context(t.Context()), h.Invite(), netp2p.Config{RelayOnly: hidden})
			a, b := accept(t, h), accept(t, g)
			talk(t, a, b)
			seen := strings.Contains(log.String(), guest.IP().String()) || strings.Contains(log.String(), "192.168.")
			if seen == hidden || a.Relayed() != hidden || a.Relayed() != b.Relayed() {
				t.Errorf("relay only %v: address seen %v, relayed %v and %v", hidden, seen, a.Relayed(), b.Relayed())
			}
			if strings.Contains(log.String(), h.Token()) {
				t.Error("the log holds the seat's token")
			}
		}
	})
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func TestRelayOnlyGuestOfAHostsOwnServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{})
		g := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), netp2p.Config{RelayOnly: true})
		a, b := accept(t, h), accept(t, g)
		if talk(t, a, b); !a.Relayed() || !b.Relayed() {
			t.Errorf("relayed: %v and %v", a.Relayed(), b.Relayed())
		}
	})
}

func TestARelayedLinkOutlivesItsCredentials(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g, _ := duelOnServer(t, in, virtualnet.Symmetric, virtualnet.Symmetric, netp2p.Config{})
		for range 17 * 60 {
			if time.Sleep(time.Second); h.link.Silence() > time.Second/2 {
				t.Fatalf("silent at %v", time.Now())
			}
		}
		g.Move()
		talk(t, h.link, g.link)
	})
}

func TestAnotherTURNServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		// The room's own server offers a relay that does not exist.
		server, err := signaling.Listen(in.Machine(virtualnet.Public, clean).Context(t.Context()), ":7777",
			signaling.Config{TURN: []string{"turn:198.51.100.200:3478"}, TURNSecret: "secret"})
		wantErr(t, err, nil)
		t.Cleanup(func() { _ = server.Close() })
		other := in.Machine(virtualnet.Public, clean)
		seat, err := rooms.Host(other.Context(t.Context()), serve(t, other).URL(), rooms.Options{})
		wantErr(t, err, nil)
		t.Cleanup(func() { _ = seat.Close() })
		login := seat.ICEServers()[1]
		named := []string{fmt.Sprintf(" TURN://%s:%s@%s:7777/", login.Username, login.Password, other.IP())}

		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: server.URL(), RelayOnly: true, ICEServers: named})
		g := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), netp2p.Config{ICEServers: named})
		talk(t, accept(t, h), accept(t, g))
	})
}

// Gathering from a dead STUN server takes seconds, and must hold up nothing.
func TestCandidatesAreSentAsTheyCome(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		c := netp2p.Config{ICEServers: []string{"stun:198.51.100.200:3478", "turn:a:b@198.51.100.200:3478"}}
		h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), c)
		began := time.Now()
		accept(t, join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), c))
		if took := time.Since(began); took > 1500*time.Millisecond {
			t.Errorf("connecting took %v", took)
		}
	})
}

func TestADirectLinkGivesItsRelayBack(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		h := host(t, in.Machine(virtualnet.PortRestricted, clean).Context(t.Context()), netp2p.Config{Server: server.URL()})
		g := join(t, in.Machine(virtualnet.PortRestricted, clean).Context(t.Context()), h.Invite(), netp2p.Config{})
		a, b := accept(t, h), accept(t, g)
		before := server.Stats().Relays
		if time.Sleep(35 * time.Second); before != 2 || server.Stats().Relays != 0 {
			t.Errorf("%d allocations, and later %d", before, server.Stats().Relays)
		}
		// The clients try to refresh what is gone after five minutes.
		time.Sleep(5 * time.Minute)
		talk(t, a, b)
	})
}

// Firefox ignores a candidate that holds a name, so the host must look it up.
func TestAHostSendsTheAddressOfTheNameThatItWasDialledBy(t *testing.T) {
	for ip, want := range map[string]bool{"203.0.113.9": true, "10.1.2.3": false} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			var log lockedBuffer
			home := in.Machine(virtualnet.Public, clean)
			home.Name("home.example", ip)
			h := host(t, home.Context(t.Context()), netp2p.Config{
				Code: "TEST", Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
			})
			g := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), "home.example:7777/r/TEST", netp2p.Config{})
			talk(t, accept(t, h), accept(t, g))
			if sent := strings.Contains(log.String(), ip+" 7777 typ host"); sent != want {
				t.Errorf("the host sent %s: %v", ip, sent)
			}
		})
	}
}

func TestARefereesGuestIsGivenTheServersOtherTURNServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		other := in.Machine(virtualnet.Public, clean)
		stack, err := sockets.From(other.Context(t.Context())).UDP()
		wantErr(t, err, nil)
		conn, err := stack.ListenPacket("udp4", "0.0.0.0:3478")
		wantErr(t, err, nil)
		quiet := sockets.PionLog(slog.New(slog.DiscardHandler))
		relay, err := turn.NewServer(turn.ServerConfig{
			LoggerFactory: quiet, AuthHandler: turn.LongTermTURNRESTAuthHandler("secret", quiet.NewLogger("turn")),
			PacketConnConfigs: []turn.PacketConnConfig{{
				PacketConn:            conn,
				RelayAddressGenerator: &turn.RelayAddressGeneratorStatic{RelayAddress: other.IP().AsSlice(), Address: "0.0.0.0", Net: stack},
			}},
		})
		wantErr(t, err, nil)
		t.Cleanup(func() { _ = relay.Close() })
		server, err := signaling.Listen(in.Machine(virtualnet.Public, clean).Context(t.Context()), ":7777",
			signaling.Config{TURN: []string{fmt.Sprintf("turn:%s:3478", other.IP())}, TURNSecret: "secret"})
		wantErr(t, err, nil)
		t.Cleanup(func() { _ = server.Close() })
		opened, _ := refereeing(t, server, 1)
		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: server.URL(), Refereed: true})
		talk(t, accept(t, h), accept(t, <-opened))
		if got := relay.AllocationCount(); got != 1 {
			t.Errorf("the other server has %d allocations", got)
		}
	})
}
