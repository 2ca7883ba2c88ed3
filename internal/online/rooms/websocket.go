//go:build !js

package rooms

import (
	"context"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

func dialOptions(ctx context.Context) *websocket.DialOptions {
	// net/http lets a dial outlive its request, so this one is tied to ctx.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		return sockets.From(ctx).Dial(ctx, network, address)
	}
	// No proxy from the environment: it would be asked for hosts on the LAN,
	// and where one is needed, UDP does not get out either.
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true, TLSHandshakeTimeout: dialWait}
	return &websocket.DialOptions{Subprotocols: []string{Subprotocol}, HTTPClient: &http.Client{Transport: transport}}
}

func hangUp(ws *websocket.Conn) { _ = ws.CloseNow() }
