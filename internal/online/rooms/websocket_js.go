package rooms

import (
	"context"
	"errors"

	"github.com/coder/websocket"
)

func (dialer) options(context.Context) *websocket.DialOptions {
	return &websocket.DialOptions{Subprotocols: []string{Subprotocol}}
}

// dialEither has no choice: a page may connect only to its own server.
func (d dialer) dialEither(ctx context.Context) (Conn, error) { return d.dialAt(ctx, d.server) }

// CheckLocal fails, for the same reason.
func CheckLocal(context.Context, Invite) error { return errors.ErrUnsupported }

// hangUp does not wait: a browser cannot skip the closing handshake, which on
// a dead network lasts until its own time-out.
func hangUp(ws *websocket.Conn) {
	go func() { _ = ws.Close(websocket.StatusNormalClosure, "") }()
}
