//go:build !js

package rooms

import (
	"context"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

func httpTransport(ctx context.Context) http.RoundTripper {
	// net/http lets a dial outlive its request, so this one is tied to ctx.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		return sockets.From(ctx).Dial(ctx, network, address)
	}
	// No proxy from the environment: it would be asked for hosts on the LAN,
	// and where one is needed, UDP does not get out either.
	return &http.Transport{DialContext: dial, DisableKeepAlives: true, TLSHandshakeTimeout: dialWait}
}

func dialOptions(ctx context.Context) *websocket.DialOptions {
	return &websocket.DialOptions{Subprotocols: []string{Subprotocol}, HTTPClient: &http.Client{Transport: httpTransport(ctx)}}
}

func hangUp(ws *websocket.Conn) { _ = ws.CloseNow() }
