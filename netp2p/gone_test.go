//go:build !js

package netp2p_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// slow makes a round trip of 300 ms to a machine with no delay of its own.
var slow = virtualnet.Line{Delay: 300 * time.Millisecond}

// waiting is a host with no guest yet.
type waiting struct {
	*virtualnet.Machine
	room   *netp2p.Room
	config netp2p.Config
	hub    *netp2p.Room // the referee's room, or else the host's
}

// waitIn opens a room on the host's "own" server, on a "shared" one or "refereed".
func waitIn(t *testing.T, in *virtualnet.Internet, kind string) waiting {
	t.Helper()
	w := waiting{Machine: in.Machine(virtualnet.Public, virtualnet.Line{})}
	refereed := make(chan *netp2p.Room, 1)
	if kind != "own" {
		server := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{}))
		refereed, _ = refereeing(t, server, 1)
		w.config = netp2p.Config{Server: server.URL(), Refereed: kind == "refereed"}
	}
	w.room = host(t, w.Context(t.Context()), w.config)
	w.hub = w.room
	if kind == "refereed" {
		w.hub = <-refereed
		accept(t, w.hub)
	}
	time.Sleep(time.Second)
	return w
}

// wantFailure checks what Accept says, and how soon.
func wantFailure(t *testing.T, room *netp2p.Room, want error, within time.Duration) {
	t.Helper()
	began := time.Now()
	_, err := room.Accept(patient(t))
	if took := time.Since(began); !errors.Is(err, want) || errors.Is(err, netp2p.ErrNoRoute) || took > within {
		t.Fatalf("after %v: %v; want within %v: %v", took, err, within, want)
	}
}

func wantNothing(t *testing.T, room *netp2p.Room) {
	t.Helper()
	if link, err := room.Poll(); link != nil || err != nil {
		t.Fatalf("seat %d got a link (%v), or %v", room.Seat(), link != nil, err)
	}
}

func TestAnInviteSaysAtOnceThatItsHostHasGoneAndWorksWhenTheHostIsBack(t *testing.T) {
	for _, kind := range []string{"shared", "refereed"} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			h, ctx := waitIn(t, in, kind), in.Machine(virtualnet.Symmetric, clean).Context(t.Context())
			h.Crash()
			for _, c := range []netp2p.Config{{}, {Spectate: true}} {
				_, err := netp2p.Join(ctx, h.room.Invite(), c)
				wantErr(t, err, netp2p.ErrHostGone)
				wantErr(t, err, netp2p.ErrNoRoom)
			}
			time.Sleep(10 * time.Second)
			h.config.Token = h.room.Token()
			again := host(t, h.Context(t.Context()), h.config)
			g := join(t, ctx, h.room.Invite(), netp2p.Config{})
			accept(t, g)

			_, _ = g.Close(), again.Close()
			_, err := netp2p.Join(ctx, h.room.Invite(), netp2p.Config{})
			wantErr(t, err, netp2p.ErrHostGone)
		})
	}
}

func TestAHostWhoGoesWhileALinkOpensIsNotTakenForAFirewall(t *testing.T) {
	for _, kind := range []string{"own", "shared"} {
		for _, c := range []netp2p.Config{{}, {Spectate: true}} {
			for _, after := range []time.Duration{time.Millisecond, 500 * time.Millisecond, time.Second} {
				for _, how := range []string{"leaves", "crashes", "freezes"} {
					scene(t, func(t *testing.T, in *virtualnet.Internet) {
						t.Logf("on the %s server, the host %s after %v", kind, how, after)
						h := waitIn(t, in, kind)
						ctx := in.Machine(virtualnet.Symmetric, slow).Context(t.Context())
						if after >= time.Second {
							ctx = routes.WebRTCOnly(ctx) // or the link would be open by then
						}
						g := join(t, ctx, h.room.Invite(), c)
						time.Sleep(after)
						switch {
						case how == "leaves":
							_ = h.room.Close()
							wantFailure(t, g, netp2p.ErrHostGone, time.Second)
						case how == "crashes":
							h.Crash()
							wantFailure(t, g, netp2p.ErrHostGone, 2*time.Second)
						case kind == "own":
							// Nothing tells this from a failure of the guest's own line.
							h.SetDown(true)
							wantFailure(t, g, netp2p.ErrUnreachable, 16*time.Second)
						default:
							h.SetDown(true)
							wantFailure(t, g, netp2p.ErrHostGone, 16*time.Second)
						}
					})
				}
			}
		}
	}
}

func TestARefereedRoomEndsIfItsHostGoesBeforeLinking(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{}))
		opened, done := refereeing(t, server, 1)
		h := host(t, in.Machine(virtualnet.Public, virtualnet.Line{Loss: 1}).Context(t.Context()), netp2p.Config{Server: server.URL(), Refereed: true})
		g := join(t, in.Machine(virtualnet.Public, slow).Context(t.Context()), h.Invite(), netp2p.Config{})
		_ = h.Close()
		wantFailure(t, <-opened, netp2p.ErrHostGone, time.Second)
		done <- struct{}{}
		wantFailure(t, g, netp2p.ErrHostGone, time.Second)
	})
}

func TestAReturningGuestWaitsForAHostWhoIsAwayToo(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, away := waitIn(t, in, "shared"), in.Machine(virtualnet.Public, clean)
		g := join(t, away.Context(t.Context()), h.room.Invite(), netp2p.Config{})
		accept(t, g)
		h.Crash()
		away.Crash()
		g = join(t, away.Context(t.Context()), h.room.Invite(), netp2p.Config{Token: g.Token()})
		time.Sleep(12 * time.Second)
		h.config.Token = h.room.Token()
		talk(t, accept(t, host(t, h.Context(t.Context()), h.config)), accept(t, g))
	})
}

func TestAGuestKilledWhileJoiningTakesItsOwnSeatBack(t *testing.T) {
	for _, kind := range []string{"own", "shared", "refereed"} {
		for _, after := range []time.Duration{0, time.Second, 2 * time.Second} {
			for _, pause := range []time.Duration{0, 10 * time.Second} {
				scene(t, func(t *testing.T, in *virtualnet.Internet) {
					t.Logf("on the %s server, killed after %v and back in %v", kind, after, pause)
					h, away := waitIn(t, in, kind), in.Machine(virtualnet.PortRestricted, slow)
					g := join(t, away.Context(t.Context()), h.room.Invite(), netp2p.Config{})
					time.Sleep(after)
					away.Crash()
					time.Sleep(pause)
					again := join(t, away.Context(t.Context()), h.room.Invite(), netp2p.Config{Token: g.Token()})
					link := accept(t, h.hub)
					if !link.Rejoined() {
						wantEnd(t, link, netp2p.ErrRestarted)
						link = accept(t, h.hub)
					}
					talk(t, link, accept(t, again))
					time.Sleep(16*time.Second - pause)
					wantNothing(t, h.hub)
				})
			}
		}
	}
}

func TestAGuestWhoGoesWhileJoiningLeavesTheSeatFreeAndTheHostUntroubled(t *testing.T) {
	for _, kind := range []string{"own", "shared", "refereed"} {
		for _, how := range []string{"cancels before the welcome", "crashes", "freezes"} {
			scene(t, func(t *testing.T, in *virtualnet.Internet) {
				t.Logf("on the %s server, the guest %s", kind, how)
				h, away := waitIn(t, in, kind), in.Machine(virtualnet.PortRestricted, slow)
				switch how {
				case "cancels before the welcome":
					ctx, cancel := context.WithTimeout(away.Context(t.Context()), 800*time.Millisecond)
					defer cancel()
					_, err := netp2p.Join(ctx, h.room.Invite(), netp2p.Config{})
					wantErr(t, err, context.DeadlineExceeded)
					time.Sleep(slow.Delay)
				case "crashes":
					join(t, away.Context(t.Context()), h.room.Invite(), netp2p.Config{})
					time.Sleep(500 * time.Millisecond)
					away.Crash()
					time.Sleep(2 * time.Second)
				case "freezes":
					join(t, away.Context(t.Context()), h.room.Invite(), netp2p.Config{})
					time.Sleep(100 * time.Millisecond)
					away.SetDown(true)
					time.Sleep(15*time.Second + 400*time.Millisecond)
				}
				g := join(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), h.room.Invite(), netp2p.Config{})
				talk(t, accept(t, h.hub), accept(t, g))
				time.Sleep(20 * time.Second)
				wantNothing(t, h.hub)
			})
		}
	}
}

func TestTwoGuestsLinkOnceBothAreAtTheServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		c, away := netp2p.Config{Server: server.URL(), Players: 3, Timeout: time.Minute}, in.Machine(virtualnet.Public, clean)
		h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), c)
		first := join(t, away.Context(t.Context()), h.Invite(), c)
		accept(t, first)
		away.SetDown(true)
		second := join(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), h.Invite(), c)
		accept(t, second)
		time.Sleep(20 * time.Second)
		away.SetDown(false)
		talk(t, accept(t, first), accept(t, second))
	})
}

func TestAServerThatStopsIsToldFromOneThatVanishes(t *testing.T) {
	for _, stops := range []bool{true, false} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			cloud := in.Machine(virtualnet.Public, virtualnet.Line{})
			server := serve(t, cloud)
			ctx, c := in.Machine(virtualnet.Public, slow).Context(t.Context()), netp2p.Config{Server: server.URL()}
			queued := queue(ctx, t, c)
			h := host(t, ctx, c)
			g := join(t, ctx, h.Invite(), c)
			if stops {
				_ = server.Close()
			} else {
				cloud.Crash()
			}
			_, hostErr := h.Accept(patient(t))
			_, guestErr := g.Accept(patient(t))
			for _, err := range []error{hostErr, guestErr, (<-queued).err} {
				if !errors.Is(err, netp2p.ErrUnreachable) || errors.Is(err, netp2p.ErrServerStopping) != stops {
					t.Errorf("the server said that it stops: %v; the player is told: %v", stops, err)
				}
			}
		})
	}
}

func TestAdviceWhenNobodyAnswersFitsWhoIsAsked(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		ctx, c := in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{Server: "http://198.51.100.200:7777"}
		_, hosting := netp2p.Host(ctx, c)
		_, listing := netp2p.List(ctx, c)
		_, queueing := netp2p.QuickMatch(ctx, c)
		for _, err := range []error{hosting, listing, queueing} {
			wantErr(t, err, netp2p.ErrUnreachable)
			if text := err.Error(); !strings.Contains(text, "the server may be down") || strings.Contains(text, "host") {
				t.Errorf("a server's visitor is told: %s", text)
			}
		}
		_, err := netp2p.Join(ctx, c.Server+"/r/TEST", c)
		wantErr(t, err, netp2p.ErrUnreachable)
		if !strings.Contains(err.Error(), "the game or server") {
			t.Errorf("a guest is told: %v", err)
		}
	})
}

// stuck is a log that nobody reads until the test has ended.
type stuck struct{ t *testing.T }

func (s stuck) Write(line []byte) (int, error) { <-s.t.Context().Done(); return len(line), nil }

func TestAStuckLogHoldsUpNoLink(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		// Each has a handler of its own, as virtual time stands still at a mutex.
		log := func() *slog.Logger {
			return slog.New(slog.NewTextHandler(stuck{t}, &slog.HandlerOptions{Level: slog.LevelDebug}))
		}
		server, err := signaling.Listen(in.Machine(virtualnet.Public, clean).Context(t.Context()), ":7777", signaling.Config{Log: log()})
		wantErr(t, err, nil)
		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: server.URL(), Log: log()})
		g := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), netp2p.Config{Log: log()})
		a, b := accept(t, h), accept(t, g)
		time.Sleep(20 * time.Second)
		talk(t, a, b)
		began := time.Now()
		wantErr(t, errors.Join(g.Close(), h.Close(), server.Close()), nil)
		if took := time.Since(began); took > 3*time.Second {
			t.Errorf("closing took %v", took)
		}
	})
}

func TestARefereeThatLeavesAStoppingServerSaysWhy(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{}))
		_, done := refereeing(t, server, 1)
		h := host(t, in.Machine(virtualnet.Public, slow).Context(t.Context()), netp2p.Config{Server: server.URL(), Refereed: true})
		go func() { _ = server.Shutdown(t.Context()) }()
		time.Sleep(time.Millisecond)
		done <- struct{}{}
		wantFailure(t, h, netp2p.ErrServerStopping, time.Second)
	})
}

func TestAnOutageThatEndsLateLeavesALinkTimeToOpen(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h := waitIn(t, in, "shared")
		h.SetDown(true)
		g := join(t, in.Machine(virtualnet.Public, slow).Context(t.Context()), h.room.Invite(), netp2p.Config{})
		time.Sleep(14 * time.Second)
		h.SetDown(false)
		talk(t, accept(t, g), accept(t, h.room))
	})
}

func TestASeatIsGivenUpEvenBetweenTwoConnectionsToTheServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{}))
		conns := make(chan *signaling.Conn, 2)
		client, err := rooms.HostInProcess(t.Context(), server.URL(), func() (rooms.Conn, error) {
			conn, err := server.Connect()
			conns <- conn
			return conn, err
		}, rooms.Options{Players: 2})
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		_ = (<-conns).Close()
		time.Sleep(rooms.RedialPause(0) / 2)
		_ = client.Close()
		if left := server.Stats().Rooms; left != 0 {
			t.Errorf("%d rooms are left", left)
		}
	})
}
