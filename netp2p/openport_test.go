//go:build !js

package netp2p_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/testkit/mockrouter"
	"github.com/backstep-game/backstep/netp2p"
)

func wantForwards(t *testing.T, g *mockrouter.Router, forwards map[string]string) {
	t.Helper()
	if got := g.Forwards(); !maps.Equal(got, forwards) {
		t.Errorf("the router forwards %v; want %v", got, forwards)
	}
}

func TestOpenPort(t *testing.T) {
	for _, g := range []*mockrouter.Router{
		{Service: "WANIPConnection:1"},
		{Service: "WANIPConnection:2"},
		{Service: "WANPPPConnection:1", PermanentOnly: true},
	} {
		ctx := g.Start(t)
		room := host(t, ctx, netp2p.Config{Listen: "127.0.0.1:0", Code: "TEST"})
		port := strings.TrimSuffix(strings.TrimPrefix(room.Invite(), "http://127.0.0.1:"), "/r/TEST")
		if wantForwards(t, g, nil); !room.LocalOnly() {
			t.Error("a loopback invite is said to work from outside")
		}
		if err := room.OpenPort(ctx); err != nil {
			t.Fatal(err)
		}
		wantForwards(t, g, map[string]string{"TCP " + port: "127.0.0.1:" + port, "UDP " + port: "127.0.0.1:" + port})
		if want := "http://203.0.113.7:" + port + "/r/TEST"; room.Invite() != want || room.LocalOnly() {
			t.Errorf("the invite is %s; want %s", room.Invite(), want)
		}
		_ = room.Close()
		wantForwards(t, g, nil)
	}
}

func TestOpenPortSaysWhyItFailedAndLeavesNothing(t *testing.T) {
	for want, g := range map[string]*mockrouter.Router{
		"no router answered":   {Service: "Layer3Forwarding:1"},
		"behind another":       {Public: "100.64.3.2"},
		"your provider shares": {Public: " "},
		"on both by hand":      {Public: "192.168.0.2"},
		"no public address":    {Public: "198.18.0.2"},
		"another machine":      {Taken: "UDP"},
	} {
		ctx := g.Start(t)
		room := host(t, ctx, netp2p.Config{Listen: "127.0.0.1:0"})
		err := room.OpenPort(ctx)
		if wantErr(t, err, neterror.ErrNoGateway); !strings.Contains(err.Error(), want) || !room.LocalOnly() {
			t.Errorf("got %q and the invite %s; want %q", err, room.Invite(), want)
		}
		wantForwards(t, g, nil)
	}
}
