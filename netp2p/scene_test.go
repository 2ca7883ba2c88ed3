//go:build !js

package netp2p_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

var (
	clean     = virtualnet.Line{Delay: 45 * time.Millisecond}
	continent = virtualnet.Line{Delay: 45 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}
)

// scene runs real pion on a simulated internet in virtual time, so durations
// do not depend on the machine's load. The bubble fails if a goroutine is left.
func scene(t *testing.T, play func(*testing.T, *virtualnet.Internet)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		play(t, virtualnet.New(t))
	})
}

// logged turns on the network log when NETP2P_LOG is set.
func logged(c netp2p.Config, who string) netp2p.Config {
	if os.Getenv("NETP2P_LOG") != "" && c.Log == nil {
		c.Log = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})).With("who", who)
	}
	return c
}

func host(t testing.TB, ctx context.Context, c netp2p.Config) *netp2p.Room {
	t.Helper()
	room, err := netp2p.Host(ctx, logged(c, "host"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = room.Close() })
	return room
}

func join(t testing.TB, ctx context.Context, invite string, c netp2p.Config) *netp2p.Room {
	t.Helper()
	room, err := netp2p.Join(ctx, invite, logged(c, "guest"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = room.Close() })
	return room
}

func serve(t *testing.T, m *virtualnet.Machine) *signaling.Server {
	t.Helper()
	server, err := signaling.Listen(m.Context(t.Context()), ":7777", signaling.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func patient(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func accept(t testing.TB, room *netp2p.Room) *netp2p.Link {
	t.Helper()
	link, err := room.Accept(patient(t))
	if err != nil {
		t.Fatalf("seat %d: %v", room.Seat(), err)
	}
	return link
}

// side is one player of a duel.
type side struct {
	*virtualnet.Machine
	room *netp2p.Room
	link *netp2p.Link
}

// duel links a host that runs its own server to a guest behind a NAT.
func duel(t *testing.T, in *virtualnet.Internet, line virtualnet.Line) (h, g side) {
	t.Helper()
	h.Machine, g.Machine = in.Machine(virtualnet.Public, line), in.Machine(virtualnet.PortRestricted, line)
	h.room = host(t, h.Context(t.Context()), netp2p.Config{})
	g.room = join(t, g.Context(t.Context()), h.room.Invite(), netp2p.Config{})
	h.link, g.link = accept(t, h.room), accept(t, g.room)
	return h, g
}

// duelOnServer links two players through a server halfway between them.
func duelOnServer(t *testing.T, in *virtualnet.Internet, hostNAT, guestNAT virtualnet.NAT, guest netp2p.Config) (h, g side, took time.Duration) {
	t.Helper()
	server := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{}))
	h.Machine, g.Machine = in.Machine(hostNAT, clean), in.Machine(guestNAT, clean)
	h.room = host(t, h.Context(t.Context()), netp2p.Config{Server: server.URL()})
	began := time.Now()
	g.room = join(t, g.Context(t.Context()), h.room.Invite(), guest)
	h.link, g.link = accept(t, h.room), accept(t, g.room)
	return h, g, time.Since(began)
}

func say(t *testing.T, link *netp2p.Link, text string) {
	t.Helper()
	if err := link.SendReliable([]byte(text)); err != nil {
		t.Fatal(err)
	}
}

func hear(t *testing.T, link *netp2p.Link, want string) {
	t.Helper()
	if got, err := link.WaitReliable(patient(t)); err != nil || string(got) != want {
		t.Fatalf("heard %.40q (%d bytes), %v; want %.40q (%d bytes)", got, len(got), err, want, len(want))
	}
}

// talk checks both channels in both directions.
func talk(t *testing.T, a, b *netp2p.Link) {
	t.Helper()
	for _, way := range [][2]*netp2p.Link{{a, b}, {b, a}} {
		say(t, way[0], "hello")
		hear(t, way[1], "hello")
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			if err := way[0].Send([]byte("jab")); err != nil || time.Now().After(deadline) {
				t.Fatalf("no packet got through: %v", err)
			}
			if p, ok := way[1].Receive(); ok && string(p.Data) == "jab" {
				break
			}
		}
	}
}

func wantEnd(t *testing.T, link *netp2p.Link, want error) {
	t.Helper()
	_, err := link.WaitReliable(patient(t))
	wantErr(t, err, want)
	wantErr(t, link.Err(), want)
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v; want %v", got, want)
	}
}

// linksOf accepts n links, by seat.
func linksOf(t *testing.T, room *netp2p.Room, n int) map[int]*netp2p.Link {
	t.Helper()
	links := map[int]*netp2p.Link{}
	for range n {
		link := accept(t, room)
		links[link.Seat()] = link
	}
	if len(links) != n {
		t.Fatalf("seat %d got %d links to %d seats", room.Seat(), n, len(links))
	}
	return links
}
