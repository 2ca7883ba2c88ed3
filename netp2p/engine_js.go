package netp2p

import (
	"context"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p/internal/webrtc"
)

// A browser has no SCTP settings, and counts only what is unsent as backlog.
// This allows for the few packets of one turn of its event loop.
const maxPacketBacklog = 256

func (*Room) newAPI(*connection, rooms.Peer) (*webrtc.API, error) { return &webrtc.API{}, nil }

// resolve leaves names to the browser. Firefox ignores them, and needs the peer's help.
func (*Room) resolve(address string) []string { return []string{address} }

// embedded is never made in a browser, which cannot listen.
type embedded struct{}

func (*Room) embed(context.Context) error {
	return badConfig("a browser can host only on a server")
}

func (*embedded) publicAddress() string { return "" }

func (*embedded) close() {}

// OpenPort fails in a browser, which has no port to open.
func (*Room) OpenPort(context.Context) error { return neterror.ErrNoGateway }
