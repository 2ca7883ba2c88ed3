//go:build !js

package cli

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/testkit/mockrouter"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/signaling"
)

func TestSTUNAndTURNFlagsAreUsed(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet, line := virtualnet.New(t), virtualnet.Line{Delay: 20 * time.Millisecond}
		listen := func(o signaling.Config) (*virtualnet.Machine, string) {
			m := internet.Machine(virtualnet.Public, line)
			server, err := signaling.Listen(m.Context(t.Context()), ":7777", o)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = server.Close() })
			return m, server.URL()
		}
		stun, _ := listen(signaling.Config{})
		turn, lender := listen(signaling.Config{})
		seat, err := rooms.Host(turn.Context(t.Context()), lender, rooms.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = seat.Close() }()
		login := seat.ICEServers()[1]
		// The room's own server offers a relay that does not exist, and these NATs need one.
		_, url := listen(signaling.Config{TURN: []string{"turn:198.51.100.200:3478"}, TURNSecret: "secret"})
		flags := fmt.Sprintf(" --headless --bot 1 --frames 120 --json --stun %s:7777 --turn %s:%s@%s:7777", stun.IP(), login.Username, login.Password, turn.IP())
		behindNAT := func() context.Context { return internet.Machine(virtualnet.Symmetric, line).Context(t.Context()) }
		runUntil(behindNAT(), t, "host --room TEST --server "+url+flags, "/r/TEST")
		if r := runLine(behindNAT(), nil, "join "+url+"/r/TEST"+flags).result(t); r.Frames != 120 || r.Route != "relay" {
			t.Errorf("got %+v", r)
		}
		if stun.Sent().Datagrams == 0 {
			t.Error("the STUN server was never asked")
		}
	})
}

func TestPublicIPGoesInTheInvite(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		ctx := virtualnet.New(t).Machine(virtualnet.FullCone, virtualnet.Line{}).Context(t.Context())
		if got, _ := runUntil(ctx, t, "host --headless --room TEST --public-ip 203.0.113.7", "/r/TEST"); !strings.Contains(got, "http://203.0.113.7:7777/r/TEST") {
			t.Errorf("got %q", got)
		}
	})
}

func TestOpenPortForwardsThePortUntilTheHostStops(t *testing.T) {
	atHome(t)
	var router mockrouter.Router
	got, finish := runUntil(router.Start(t), t, "host --headless --listen 127.0.0.1:0 --open-port", "opened")
	if !strings.Contains(got, "http://203.0.113.7:") || len(router.Forwards()) != 2 {
		t.Errorf("got %q, with the forwards %v", got, router.Forwards())
	}
	if status := finish(); status != statusInterrupted || len(router.Forwards()) != 0 {
		t.Errorf("status %d, with the forwards %v", status, router.Forwards())
	}
}

func TestJoinTakesABareCode(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet := virtualnet.New(t)
		machine := func() context.Context {
			return internet.Machine(virtualnet.Public, virtualnet.Line{}).Context(t.Context())
		}
		server, err := signaling.Listen(machine(), ":7777", signaling.Config{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = server.Close() }()
		const flags = " --headless --bot 1 --frames 10 --json"
		play := func(code, join string) {
			runUntil(machine(), t, "host --room "+code+" --server "+server.URL()+flags, "/r/")
			if r := runLine(machine(), nil, join+flags).result(t); r.Frames != 10 {
				t.Errorf("%s: %+v", join, r)
			}
		}
		runLine(machine(), nil, "join test"+flags).want(t, statusBadInput, "--server URL")
		play("FIRST", "join first --server "+server.URL())

		store, _ := settings.Open(settings.Folder())
		store.Value.Server = server.URL()
		if err := store.Save(); err != nil {
			t.Fatal(err)
		}
		play("SECOND", "join second")
	})
}

func TestQuickPairsTwoStrangers(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet := virtualnet.New(t)
		machine := func() context.Context {
			return internet.Machine(virtualnet.Public, virtualnet.Line{}).Context(t.Context())
		}
		server, err := signaling.Listen(machine(), ":7777", signaling.Config{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = server.Close() }()
		const quick = "quick --headless --bot 1 --frames 10 --json"
		runLine(machine(), nil, quick).want(t, statusBadInput, "--server URL")
		runLine(machine(), nil, quick+" --server http://198.51.100.200:7777").want(t, statusNetwork, "198.51.100.200")

		first, played := machine(), make(chan outcome)
		go func() { played <- runLine(first, nil, quick+" --server "+server.URL()) }()
		a, b := runLine(machine(), nil, quick+" --server "+server.URL()).result(t), (<-played).result(t)
		if a.Frames != 10 || a.Checksum != b.Checksum {
			t.Errorf("got %+v and %+v", a, b)
		}
	})
}

func TestTwoCouchesPlayOnALinkMadeWorse(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet := virtualnet.New(t)
		here, there := internet.Machine(virtualnet.Public, virtualnet.Line{}), internet.Machine(virtualnet.Public, virtualnet.Line{})
		const flags = " --couch 2 --headless --bot 1 --frames 200 --json"
		runLine(here.Context(t.Context()), nil, "host"+flags).want(t, statusBadInput, "leaves no seat for a guest")

		played := make(chan outcome)
		go func() {
			played <- runLine(here.Context(t.Context()), nil, "host --room SOFA --mode arena --players 4"+flags)
		}()
		time.Sleep(time.Second)
		guest := runLine(there.Context(t.Context()), nil, "join http://"+here.IP().String()+":7777/r/SOFA --lag 150ms --loss 5"+flags).result(t)
		if host := (<-played).result(t); host.Frames != 200 || host.Checksum != guest.Checksum || host.RTTMillis < 140 || host.RTTMillis > 190 {
			t.Errorf("got %+v and %+v", host, guest)
		}
	})
}
