//go:build !js

package netp2p_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

var (
	// tcpOnly is an office's network, and noUDP a system that opens no UDP socket.
	tcpOnly = virtualnet.Line{Delay: clean.Delay, Loss: 1}
	noUDP   = virtualnet.Line{Delay: clean.Delay, NoUDP: true}
)

func wantWebSocket(t *testing.T, want bool, links ...*netp2p.Link) {
	t.Helper()
	for _, link := range links {
		if link.OverWebSocket() != want || want && !link.Relayed() {
			t.Fatalf("the link to seat %d is on the WebSocket: %v, and relayed: %v", link.Seat(), link.OverWebSocket(), link.Relayed())
		}
	}
}

// officeDuel links a guest who has only TCP to a host, on a server with these limits.
func officeDuel(t *testing.T, in *virtualnet.Internet, limits signaling.Limits) (server *signaling.Server, h, g side) {
	t.Helper()
	server, err := signaling.Listen(in.Machine(virtualnet.Public, virtualnet.Line{}).Context(t.Context()), ":7777", signaling.Config{Limits: limits})
	wantErr(t, err, nil)
	t.Cleanup(func() { _ = server.Close() })
	h.Machine, g.Machine = in.Machine(virtualnet.PortRestricted, clean), in.Machine(virtualnet.PortRestricted, tcpOnly)
	h.room = host(t, h.Context(t.Context()), netp2p.Config{Server: server.URL()})
	g.room = join(t, g.Context(t.Context()), h.room.Invite(), netp2p.Config{})
	h.link, g.link = accept(t, h.room), accept(t, g.room)
	return server, h, g
}

func TestAGuestWithOnlyTCPLinksInEveryKindOfRoom(t *testing.T) {
	for _, kind := range []string{"own", "shared", "refereed"} {
		for _, line := range []virtualnet.Line{tcpOnly, noUDP} {
			for _, c := range []netp2p.Config{{}, {Spectate: true}, {RelayOnly: true}} {
				scene(t, func(t *testing.T, in *virtualnet.Internet) {
					h, began := waitIn(t, in, kind), time.Now()
					g := join(t, in.Machine(virtualnet.Symmetric, line).Context(t.Context()), h.room.Invite(), c)
					a, b := accept(t, h.hub), accept(t, g)
					took := time.Since(began)
					t.Logf("%s room, no sockets %v: %v", kind, line.NoUDP, took)
					if took > 1500*time.Millisecond {
						t.Error("too slow")
					}
					talk(t, a, b)
					wantWebSocket(t, true, a, b)
					say(t, b, "last words")
					_ = g.Close()
					hear(t, a, "last words")
					wantEnd(t, a, netp2p.ErrLeft)
				})
			}
		}
	}
}

func TestAHostThatCanOpenNoUDPSocketRunsItsOwnServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h := host(t, in.Machine(virtualnet.Public, noUDP).Context(t.Context()), netp2p.Config{Players: 3})
		first := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), netp2p.Config{})
		second := join(t, in.Machine(virtualnet.Symmetric, noUDP).Context(t.Context()), h.Invite(), netp2p.Config{})
		links := []map[int]*netp2p.Link{linksOf(t, h, 2), linksOf(t, first, 2), linksOf(t, second, 2)}
		for a := range links {
			b := (a + 1) % 3
			talk(t, links[a][b], links[b][a])
			wantWebSocket(t, true, links[a][b], links[b][a])
		}
	})
}

func TestQuickMatchPairsPlayersWithNoUDP(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		c := netp2p.Config{Server: serve(t, in.Machine(virtualnet.Public, clean)).URL()}
		first := queue(in.Machine(virtualnet.Symmetric, noUDP).Context(t.Context()), t, c)
		second := queue(in.Machine(virtualnet.Symmetric, tcpOnly).Context(t.Context()), t, c)
		a, b := <-first, <-second
		wantErr(t, a.err, nil)
		wantErr(t, b.err, nil)
		talk(t, accept(t, a.room), accept(t, b.room))
	})
}

func TestALinkMovesBetweenRoutesAndLosesNoMessage(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		_, h, g := officeDuel(t, in, signaling.Limits{})
		large := strings.Repeat("state", 100_000)
		// The host's line fails in one direction only, so only the guest can tell.
		for i, step := range []struct {
			who    side
			line   virtualnet.Line
			within time.Duration
		}{{g, clean, 10 * time.Second}, {h, tcpOnly, 2 * time.Second}, {h, clean, time.Second}, {g, tcpOnly, 2 * time.Second}} {
			say(t, g.link, large)
			say(t, h.link, large)
			step.who.SetLine(step.line)
			began, want := time.Now(), step.line == tcpOnly
			for (h.link.OverWebSocket() != want || g.link.OverWebSocket() != want) && time.Since(began) < step.within {
				time.Sleep(10 * time.Millisecond)
			}
			t.Logf("step %d: moved in %v", i, time.Since(began))
			wantWebSocket(t, want, h.link, g.link)
			hear(t, h.link, large)
			hear(t, g.link, large)
			talk(t, h.link, g.link)
			time.Sleep(3 * time.Second)
		}
	})
}

func TestAStalledWebSocketDeliversNoStalePackets(t *testing.T) {
	for _, stall := range []time.Duration{time.Second, 3 * time.Second, 12 * time.Second} {
		for _, who := range []string{"sender", "receiver"} {
			scene(t, func(t *testing.T, in *virtualnet.Internet) {
				_, h, g := officeDuel(t, in, signaling.Limits{})
				if got := play(t, g.link, h.link, 60, 2*time.Second); len(got) < 114 || oldest(got) > 2*clean.Delay {
					t.Fatalf("before the stall, %d of 120 packets came, and one took %v", len(got), oldest(got))
				}
				stalled := map[string]side{"sender": g, "receiver": h}[who]
				stalled.SetDown(true)
				play(t, g.link, h.link, 60, stall)
				stalled.SetDown(false)
				healed := time.Now()
				got := play(t, g.link, h.link, 60, 4*time.Second)
				t.Logf("the %s stalls for %v: the first packet after %v, and the oldest took %v", who, stall, got[0].at.Sub(healed), oldest(got))
				if oldest(got) > 2*clean.Delay || got[0].at.Sub(healed) > 1500*time.Millisecond {
					t.Error("too late")
				}
			})
		}
	}
}

func TestTheServerHoldsAWebSocketRelayToItsRateAndPacketsGoFirst(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		const perSecond = 64 << 10
		_, h, g := officeDuel(t, in, signaling.Limits{RelayBytesPerSecond: perSecond})
		large := strings.Repeat("x", netp2p.MaxMessage)
		say(t, g.link, large)
		got := play(t, g.link, h.link, 60, (netp2p.MaxMessage/perSecond-5)*time.Second)
		if _, early := h.link.ReceiveReliable(); early || longestGap(got) > 17*time.Millisecond {
			t.Fatalf("the message beat the limit: %v; the longest gap between packets was %v", early, longestGap(got))
		}
		hear(t, h.link, large)
	})
}

func TestAFailureNamesEachRouteAndHowItEnded(t *testing.T) {
	same := func(ctx context.Context) context.Context { return ctx }
	for _, c := range []struct {
		host, guest func(context.Context) context.Context
		line        virtualnet.Line
		want        []string
	}{
		{routes.WebRTCOnly, same, tcpOnly, []string{
			"direct: no answer over UDP from the other side, nor from the STUN server",
			"relay: the TURN server did not answer, or refused", "websocket: the other side's release does not have it",
		}},
		{same, routes.WebRTCOnly, noUDP, []string{"direct: no UDP socket could be opened here", "websocket: the server's release does not have it"}},
		{same, same, tcpOnly, []string{"websocket: the server is relaying all that it may"}},
	} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			server, _, _ := officeDuel(t, in, signaling.Limits{Relays: 2})
			h := host(t, c.host(in.Machine(virtualnet.Public, clean).Context(t.Context())), netp2p.Config{Server: server.URL()})
			g := join(t, c.guest(in.Machine(virtualnet.Symmetric, c.line).Context(t.Context())), h.Invite(), netp2p.Config{})
			_, err := g.Accept(patient(t))
			wantErr(t, err, netp2p.ErrNoRoute)
			for _, want := range c.want {
				if text := err.Error(); !strings.Contains(text, want) || strings.Contains(text, "firewall") {
					t.Errorf("%q does not just say %q", text, want)
				}
			}
		})
	}
}

func TestAGracefulStopWaitsForAMatchOnTheWebSocket(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server, h, g := officeDuel(t, in, signaling.Limits{})
		time.Sleep(time.Second)
		stopped := make(chan error, 1)
		go func() { stopped <- server.Shutdown(t.Context()) }()
		time.Sleep(2 * time.Minute)
		talk(t, h.link, g.link)
		if st := server.Stats(); len(stopped) > 0 || st.WebSocketRelays != 2 {
			t.Fatalf("stopped: %v, with %+v", len(stopped) > 0, st)
		}
		_, _ = h.room.Close(), g.room.Close()
		if time.Sleep(time.Second); len(stopped) == 0 {
			t.Error("the server did not stop when the match ended")
		}
	})
}

func TestALinkOnTheWebSocketSurvivesAChangeOfAddress(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		_, h, g := officeDuel(t, in, signaling.Limits{})
		time.Sleep(time.Second)
		g.Move()
		say(t, g.link, "sent to nowhere")
		say(t, h.link, "sent to nobody")
		hear(t, h.link, "sent to nowhere")
		hear(t, g.link, "sent to nobody")
		talk(t, h.link, g.link)
	})
}

func TestALinkDoesNotMoveToAWebSocketThatDiedWithIt(t *testing.T) {
	for after := time.Duration(0); after < time.Second; after += 200 * time.Millisecond {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			h, g := duel(t, in, clean)
			time.Sleep(after)
			g.SetDown(true)
			time.Sleep(3 * time.Second)
			wantWebSocket(t, false, h.link, g.link)
		})
	}
}

func TestAPathThatDropsLargeDatagramsCarriesEverything(t *testing.T) {
	// An MTU of 1,280 leaves 1,232 bytes under IPv6.
	for _, most := range []int{1232, 1150, 900, 548} {
		for _, kind := range []string{"own", "shared"} {
			t.Run(fmt.Sprint(kind, most), func(t *testing.T) {
				scene(t, func(t *testing.T, in *virtualnet.Internet) {
					h, began := waitIn(t, in, kind), time.Now()
					tunnel := in.Machine(virtualnet.PortRestricted, virtualnet.Line{Delay: clean.Delay, MaxDatagram: most})
					a, b := accept(t, join(t, tunnel.Context(t.Context()), h.room.Invite(), netp2p.Config{})), accept(t, h.hub)
					large := strings.Repeat("x", 20_000)
					say(t, a, large)
					say(t, b, large)
					hear(t, a, large)
					hear(t, b, large)
					t.Logf("on the WebSocket: %v, after %v", a.OverWebSocket(), time.Since(began))
					if time.Since(began) > 2500*time.Millisecond {
						t.Error("too slow")
					}
					time.Sleep(20 * time.Second)
					wantWebSocket(t, most < 1232, a, b)
					wantErr(t, a.Send(make([]byte, netp2p.MaxPacket)), nil)
					time.Sleep(time.Second)
					if p, _ := b.Receive(); len(p.Data) != netp2p.MaxPacket {
						t.Error("the largest packet was lost")
					}
				})
			})
		}
	}
}
