//go:build !js

package rooms

import (
	"context"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

func (d dialer) transport(ctx context.Context) http.RoundTripper {
	// net/http lets a dial outlive its request, so this one is tied to ctx.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		return sockets.From(ctx).Dial(ctx, network, address)
	}
	return &http.Transport{DialContext: dial, Proxy: http.ProxyURL(d.proxy), DisableKeepAlives: true, TLSHandshakeTimeout: DialWait}
}

func (d dialer) options(ctx context.Context) *websocket.DialOptions {
	return &websocket.DialOptions{Subprotocols: []string{Subprotocol}, HTTPClient: &http.Client{Transport: d.transport(ctx)}}
}

func hangUp(ws *websocket.Conn) { _ = ws.CloseNow() }
