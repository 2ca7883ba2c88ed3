//go:build !js

package netp2p_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

func TestRealSocketsLeakNothing(t *testing.T) {
	before := goleak.IgnoreCurrent()
	h := host(t, t.Context(), netp2p.Config{Listen: "127.0.0.1:0"})
	g := join(t, t.Context(), h.Invite(), netp2p.Config{})
	talk(t, accept(t, h), accept(t, g))
	_, _ = g.Close(), h.Close()
	// The port is free again at once.
	address, _, _ := strings.Cut(strings.TrimPrefix(h.Invite(), "http://"), "/")
	_ = host(t, t.Context(), netp2p.Config{Listen: address}).Close()
	var err error
	for range 20 {
		if err = goleak.Find(before); err == nil {
			return
		}
	}
	t.Error(err)
}

func TestFourPlayersAndSpectatorsInAnyOrder(t *testing.T) {
	for _, order := range []string{"pppss", "sspp-p", "p-s-p-p-s"} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			players := []*netp2p.Room{host(t, in.Machine(virtualnet.Public, continent).Context(t.Context()), netp2p.Config{Players: 4})}
			var spectators []*netp2p.Room
			for i, step := range order {
				if step == '-' {
					time.Sleep(5 * time.Second)
					continue
				}
				machine := in.Machine(virtualnet.NAT(1+i%4), continent)
				room := join(t, machine.Context(t.Context()), players[0].Invite(), netp2p.Config{Spectate: step == 's'})
				if step == 's' {
					spectators = append(spectators, room)
				} else {
					players = append(players, room)
				}
			}
			links := []map[int]*netp2p.Link{linksOf(t, players[0], 5)}
			for seat := 1; seat < 4; seat++ {
				if players[seat].Seat() != seat || players[seat].Players() != 4 {
					t.Fatalf("player %d has seat %d of %d", seat, players[seat].Seat(), players[seat].Players())
				}
				links = append(links, linksOf(t, players[seat], 3))
				for other := range seat {
					talk(t, links[seat][other], links[other][seat])
				}
			}
			for _, s := range spectators {
				if talk(t, accept(t, s), links[0][s.Seat()]); !links[0][s.Seat()].Spectator() {
					t.Errorf("seat %d is not a spectator's", s.Seat())
				}
			}
			for _, room := range append(players, spectators...) {
				if link, err := room.Poll(); link != nil || err != nil {
					t.Errorf("%s: seat %d has one link too many: %v", order, room.Seat(), err)
				}
			}

			// The host takes the server and its relay with it. Direct links go on.
			_ = players[0].Close()
			time.Sleep(30 * time.Second)
			for seat := 1; seat < 4; seat++ {
				wantEnd(t, links[seat][0], netp2p.ErrLeft)
				if other := seat%3 + 1; !links[seat][other].Relayed() {
					talk(t, links[seat][other], links[other][seat])
				} else {
					wantEnd(t, links[seat][other], netp2p.ErrLost)
				}
			}
		})
	}
}

func TestThirtyTwoSpectatorsAtOnce(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{}))
		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: server.URL()})
		ctx := in.Machine(virtualnet.Symmetric, virtualnet.Line{}).Context(t.Context())
		for range rooms.MaxSpectators {
			join(t, ctx, h.Invite(), netp2p.Config{Spectate: true})
		}
		_, err := netp2p.Join(ctx, h.Invite(), netp2p.Config{Spectate: true})
		wantErr(t, err, netp2p.ErrRoomFull)
		g := join(t, ctx, h.Invite(), netp2p.Config{})
		talk(t, linksOf(t, h, 1+rooms.MaxSpectators)[1], accept(t, g))
	})
}

func TestBadConfig(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		ctx := in.Machine(virtualnet.Public, clean).Context(t.Context())
		for want, c := range map[string]netp2p.Config{
			`"ab"`:          {Code: "ab"},
			"not 5":         {Players: 5},
			`"port"`:        {Listen: "port"},
			`":70000"`:      {Listen: ":70000"},
			`"example"`:     {PublicIP: "example"},
			`"ftp://x"`:     {Server: "ftp://x"},
			"not both":      {Server: "http://198.51.100.9", Listen: ":1"},
			"on a server":   {RelayOnly: true},
			"needs a login": {ICEServers: []string{"turn:198.51.100.9"}},
			"not like stun": {ICEServers: []string{"http://u:secret@198.51.100.9"}},
			"damaged":       {Token: "1.TEST"},
			"negative":      {Timeout: -1},
		} {
			_, err := netp2p.Host(ctx, c)
			if wantErr(t, err, netp2p.ErrBadConfig); !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %q; want it to say %s", err, want)
			}
		}
		// None of those kept the port.
		if h := host(t, ctx, netp2p.Config{PublicIP: "203.0.113.7", Code: " test "}); h.Invite() != "http://203.0.113.7:7777/r/TEST" || h.LocalOnly() {
			t.Errorf("the invite is %s", h.Invite())
		}
		_, err := netp2p.Host(ctx, netp2p.Config{})
		wantErr(t, err, netp2p.ErrListen)
	})
}

func TestABlockedSpectatorIsToldAndTheHostIsNotTroubled(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{})
		blocked := join(t, routes.WebRTCOnly(in.Machine(virtualnet.Symmetric, virtualnet.Line{Loss: 1}).Context(t.Context())), h.Invite(), netp2p.Config{Spectate: true})
		_, err := blocked.Accept(patient(t))
		wantErr(t, err, netp2p.ErrNoRoute)
		time.Sleep(5 * time.Second)
		if link, err := h.Poll(); link != nil || err != nil {
			t.Errorf("the host got %v, %v", link, err)
		}
	})
}

func TestBlockedUDPWithNoOtherRouteFailsBothSidesAndFreesTheSeat(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{})
		blocked := join(t, routes.WebRTCOnly(in.Machine(virtualnet.Symmetric, virtualnet.Line{Loss: 1}).Context(t.Context())), h.Invite(), netp2p.Config{})
		for _, room := range []*netp2p.Room{h, blocked} {
			_, err := room.Accept(patient(t))
			wantErr(t, err, netp2p.ErrNoRoute)
		}
		g := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), netp2p.Config{})
		talk(t, accept(t, h), accept(t, g))
	})
}

// Whenever one side goes away while the link is being made, the other is told.
func TestLeavingOrCrashingAtAnyMomentOfConnecting(t *testing.T) {
	for after := time.Duration(0); after < 900*time.Millisecond; after += 110 * time.Millisecond {
		for _, who := range []string{"host leaves", "host crashes", "guest leaves", "guest crashes"} {
			scene(t, func(t *testing.T, in *virtualnet.Internet) {
				home, away := in.Machine(virtualnet.Public, clean), in.Machine(virtualnet.Symmetric, clean)
				h := host(t, home.Context(t.Context()), netp2p.Config{})
				g := join(t, away.Context(t.Context()), h.Invite(), netp2p.Config{})
				time.Sleep(after)
				switch who {
				case "host leaves":
					_ = h.Close()
				case "host crashes":
					home.Crash()
				case "guest leaves":
					_ = g.Close()
				case "guest crashes":
					away.Crash()
				}
				if strings.HasPrefix(who, "guest") {
					time.Sleep(20 * time.Second)
					accept(t, join(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), h.Invite(), netp2p.Config{}))
					return
				}
				link, err := g.Accept(patient(t))
				if err == nil {
					_, err = link.WaitReliable(patient(t))
				}
				if errors.Is(err, context.DeadlineExceeded) || who == "host leaves" && !errors.Is(err, netp2p.ErrLeft) {
					t.Errorf("%s after %v: the guest got %v", who, after, err)
				}
			})
		}
	}
}

func TestAWaitingHostIsToldThatTheServerIsGone(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: server.URL()})
		_ = server.Close()
		_, err := h.Accept(patient(t))
		wantErr(t, err, netp2p.ErrUnreachable)
	})
}

func TestALockedRoomSeatsNoNewPlayer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		h.room.SetLocked(true)
		_ = g.room.Close()
		ctx := g.Context(t.Context())
		_, err := netp2p.Join(ctx, h.room.Invite(), netp2p.Config{})
		wantErr(t, err, netp2p.ErrRoomFull)
		accept(t, join(t, ctx, h.room.Invite(), netp2p.Config{Spectate: true}))
		h.room.SetLocked(false)
		if link := accept(t, join(t, ctx, h.room.Invite(), netp2p.Config{})); link.Seat() != 0 {
			t.Errorf("linked to seat %d", link.Seat())
		}
	})
}
