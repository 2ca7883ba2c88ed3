package rooms

import (
	"context"

	"github.com/coder/websocket"
)

func dialOptions(context.Context) *websocket.DialOptions {
	return &websocket.DialOptions{Subprotocols: []string{Subprotocol}}
}

// hangUp does not wait: a browser cannot skip the closing handshake, which on
// a dead network lasts until its own time-out.
func hangUp(ws *websocket.Conn) {
	go func() { _ = ws.Close(websocket.StatusNormalClosure, "") }()
}
