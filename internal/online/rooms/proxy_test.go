//go:build !js

package rooms_test

import (
	"context"
	"errors"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/signaling"
)

// office lets out connections to one address alone.
type office struct {
	sockets.Stack
	proxy string
}

func (o office) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if address != o.proxy {
		return nil, errors.New("blocked")
	}
	return o.Stack.Dial(ctx, network, address)
}

func TestAWebProxyIsUsedWhereNothingElsePasses(t *testing.T) {
	server, err := signaling.Listen(t.Context(), "127.0.0.1:0", signaling.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	// Whatever this proxy is asked for, it leads to that server.
	target, _ := url.Parse(server.URL())
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(target))
	defer proxy.Close()
	t.Setenv("HTTP_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "exempt.invalid")
	ctx := sockets.With(t.Context(), office{sockets.From(t.Context()), proxy.Listener.Addr().String()})
	for address, want := range map[string]error{
		"game.invalid:7777": nil, "exempt.invalid:7777": neterror.ErrUnreachable, "192.168.1.5:7777": neterror.ErrUnreachable,
	} {
		if _, err := rooms.List(ctx, address, ""); !errors.Is(err, want) {
			t.Errorf("%s: got %v; want %v", address, err, want)
		}
	}
}
