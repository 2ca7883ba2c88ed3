//go:build !js

package netp2p_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

func TestALinkFollowsAChangeOfAddressAndLosesNoMessage(t *testing.T) {
	for _, who := range []string{"own server's guest", "guest", "host", "both"} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			var h, g side
			if who == "own server's guest" {
				h, g = duel(t, in, continent)
			} else {
				h, g, _ = duelOnServer(t, in, virtualnet.PortRestricted, virtualnet.PortRestricted, netp2p.Config{})
			}
			large := strings.Repeat("state", 60_000)
			say(t, h.link, large)
			time.Sleep(200 * time.Millisecond)
			if who != "host" {
				g.Move()
			}
			if who == "host" || who == "both" {
				h.Move()
			}
			moved := time.Now()
			for i := range 100 {
				say(t, g.link, strconv.Itoa(i))
			}
			for i := range 100 {
				hear(t, h.link, strconv.Itoa(i))
			}
			took := time.Since(moved)
			if t.Logf("%s: back in %v", who, took); took > 7*time.Second {
				t.Errorf("%s: back in %v", who, took)
			}
			hear(t, g.link, large)
			talk(t, h.link, g.link)
			if link, err := h.room.Poll(); link != nil || err != nil {
				t.Errorf("%s: the caller saw another link, or %v", who, err)
			}
		})
	}
}

func TestASilentPeerCountsDownAndIsLost(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		if time.Sleep(time.Minute); h.link.Silence() > 300*time.Millisecond {
			t.Errorf("an idle link has been silent for %v", h.link.Silence())
		}
		g.SetDown(true)
		if time.Sleep(14 * time.Second); h.link.Err() != nil || h.link.Silence() < 14*time.Second {
			t.Errorf("after 14 s: silent for %v, %v", h.link.Silence(), h.link.Err())
		}
		time.Sleep(1100 * time.Millisecond)
		wantErr(t, h.link.Err(), netp2p.ErrLost)
		wantErr(t, g.link.Err(), netp2p.ErrLost)
		wantErr(t, h.link.Send(nil), netp2p.ErrLost)
		_, err := netp2p.Join(in.Machine(virtualnet.Public, clean).Context(t.Context()), h.room.Invite(), netp2p.Config{Token: g.room.Token()})
		wantErr(t, err, netp2p.ErrSeatLost)
	})
}

func wantSeatHeld(t *testing.T, in *virtualnet.Internet, invite string) {
	t.Helper()
	_, err := netp2p.Join(in.Machine(virtualnet.Public, virtualnet.Line{}).Context(t.Context()), invite, netp2p.Config{})
	wantErr(t, err, netp2p.ErrRoomFull)
}

// wantReturn checks that the survivor's old link gives way to a new one.
func wantReturn(t *testing.T, survivor side, returned *netp2p.Room) {
	t.Helper()
	began := time.Now()
	a, b := accept(t, survivor.room), accept(t, returned)
	t.Logf("linked again in %v", time.Since(began))
	wantEnd(t, survivor.link, netp2p.ErrRestarted)
	if talk(t, a, b); !a.Rejoined() || b.Rejoined() || a.Seat() != survivor.link.Seat() || returned.Seat() != a.Seat() {
		t.Errorf("seat %d came back as seat %d; rejoined: %v and %v", survivor.link.Seat(), a.Seat(), a.Rejoined(), b.Rejoined())
	}
}

func TestAGuestTakesItsSeatBack(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, continent)
		g.Crash()
		time.Sleep(10 * time.Second)
		wantSeatHeld(t, in, h.room.Invite())
		wantReturn(t, h, join(t, g.Context(t.Context()), h.room.Invite(), netp2p.Config{Token: g.room.Token()}))
	})
}

func TestAHostTakesItsSeatBackWithItsOwnServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, continent)
		h.Crash()
		time.Sleep(10 * time.Second)
		again := host(t, h.Context(t.Context()), netp2p.Config{Token: h.room.Token()})
		if again.Invite() != h.room.Invite() {
			t.Errorf("the invite went from %s to %s", h.room.Invite(), again.Invite())
		}
		wantSeatHeld(t, in, again.Invite())
		wantReturn(t, g, again)
	})
}

func TestARestartedHostFreesTheSeatsOfThoseWhoNeverReturn(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		h.Crash()
		g.Crash()
		again := host(t, h.Context(t.Context()), netp2p.Config{Token: h.room.Token()})
		time.Sleep(16 * time.Second)
		accept(t, join(t, g.Context(t.Context()), again.Invite(), netp2p.Config{}))
	})
}

func TestAHostTakesItsSeatBackOnAServer(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g, _ := duelOnServer(t, in, virtualnet.Symmetric, virtualnet.Symmetric, netp2p.Config{})
		where, _ := rooms.ParseInvite(h.room.Invite())
		h.Crash()
		time.Sleep(10 * time.Second)
		_, err := netp2p.Host(h.Context(t.Context()), netp2p.Config{Server: where.Server, Code: where.Code})
		wantErr(t, err, neterror.ErrCodeInUse)
		wantReturn(t, g, host(t, h.Context(t.Context()), netp2p.Config{Server: where.Server, Token: h.room.Token()}))
	})
}

func TestASecondCopyWithTheTokenStopsTheFirst(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		wantReturn(t, h, join(t, g.Context(t.Context()), h.room.Invite(), netp2p.Config{Token: g.room.Token()}))
		wantEnd(t, g.link, neterror.ErrSeatTaken)
	})
}

func TestARelayedLinkSurvivesTheServersRestart(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		cloud := in.Machine(virtualnet.Public, virtualnet.Line{})
		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: serve(t, cloud).URL()})
		g := join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), netp2p.Config{})
		a, b := accept(t, h), accept(t, g)
		cloud.Crash()
		time.Sleep(4 * time.Second)
		serve(t, cloud)
		talk(t, a, b)
		wantSeatHeld(t, in, h.Invite())
	})
}

func TestConnectingOnATerribleLine(t *testing.T) {
	for seed := range 10 {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			// Each machine's losses follow from its place in the order.
			for range seed {
				in.Machine(virtualnet.Public, clean)
			}
			h, g := duel(t, in, virtualnet.Line{Delay: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1})
			talk(t, h.link, g.link)
		})
	}
}

func TestGuestsReconnectAfterTheirHostHasLeft(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{Server: server.URL(), Players: 3})
		mover := in.Machine(virtualnet.FullCone, clean)
		first := join(t, mover.Context(t.Context()), h.Invite(), netp2p.Config{})
		second := join(t, in.Machine(virtualnet.FullCone, clean).Context(t.Context()), h.Invite(), netp2p.Config{})
		a, b := linksOf(t, first, 2)[2], linksOf(t, second, 2)[1]
		_ = h.Close()
		_, err := first.Accept(patient(t))
		wantErr(t, err, netp2p.ErrLeft)
		mover.Move()
		talk(t, a, b)
	})
}

func TestAGracefulStopWaitsForARelayedMatch(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		h := host(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Server: server.URL()})
		ctx := in.Machine(virtualnet.Symmetric, clean).Context(t.Context())
		g := join(t, ctx, h.Invite(), netp2p.Config{})
		a, b := accept(t, h), accept(t, g)
		stopped := make(chan error, 1)
		go func() { stopped <- server.Shutdown(t.Context()) }()
		time.Sleep(40 * time.Second)
		_, err := netp2p.Host(ctx, netp2p.Config{Server: server.URL()})
		wantErr(t, err, netp2p.ErrUnreachable)
		talk(t, a, b)
		_, _ = h.Close(), g.Close()
		if time.Sleep(time.Second); len(stopped) == 0 {
			t.Error("the server did not stop when the match ended")
		}
	})
}

func TestALockedMeshHoldsALostPlayersSeatUntilTheHostLetsGo(t *testing.T) {
	for _, letGo := range []func(*netp2p.Room, *netp2p.Link){
		func(_ *netp2p.Room, lost *netp2p.Link) { _ = lost.Close() },
		func(room *netp2p.Room, _ *netp2p.Link) { room.SetLocked(false) },
	} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			h := host(t, in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{Players: 3})
			muted := in.Machine(virtualnet.Public, clean)
			g := join(t, routes.WebRTCOnly(muted.Context(t.Context())), h.Invite(), netp2p.Config{})
			link := accept(t, h)
			accept(t, g)
			h.SetLocked(true)
			muted.SetLine(virtualnet.Line{Loss: 1})
			wantEnd(t, link, netp2p.ErrLost)
			time.Sleep(time.Minute)
			if _, err := g.Poll(); err != nil {
				t.Fatalf("the guest lost its seat: %v", err)
			}
			letGo(h, link)
			_, err := g.Accept(patient(t))
			wantErr(t, err, netp2p.ErrSeatLost)
		})
	}
}
