//go:build !js

package signaling

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/netstack"
)

func dialOptions(ctx context.Context) *websocket.DialOptions {
	// No proxy from the environment: it would be asked for hosts on the LAN,
	// and where one is needed, UDP does not get out either.
	transport := &http.Transport{DialContext: netstack.From(ctx).Dial, DisableKeepAlives: true}
	return &websocket.DialOptions{Subprotocols: []string{subprotocol}, HTTPClient: &http.Client{Transport: transport}}
}

func hangUp(ws *websocket.Conn) { _ = ws.CloseNow() }
