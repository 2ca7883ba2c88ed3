package netp2p

import "github.com/backstep-game/backstep/internal/netfault"

// The errors that a game can act on, for errors.Is. There are others, such as a
// server's limits, and later releases may add more: show their text.
var (
	// ErrBadConfig is a Config, or a call, that makes no sense.
	ErrBadConfig = netfault.ErrBadConfig
	// ErrBadInvite is pasted text that holds no invite, offer or reply.
	ErrBadInvite = netfault.ErrBadInvite
	// ErrListen means that Host could not open the port of Config.Listen.
	ErrListen = netfault.ErrListen
	// ErrUnreachable means that the room's server does not answer, or is stopping.
	ErrUnreachable = netfault.ErrUnreachable
	// ErrMismatch means that the other side has another Config.Game, or speaks
	// another version of this package's protocol.
	ErrMismatch = netfault.ErrMismatch
	// ErrNoRoom means that the server has no room with the invite's code.
	ErrNoRoom = netfault.ErrNoRoom
	// ErrRoomFull means that the room has no free seat, or is locked.
	ErrRoomFull = netfault.ErrRoomFull
	// ErrSeatLost means that the seat is no longer held, and its token is no good.
	ErrSeatLost = netfault.ErrSeatLost

	// ErrNoRoute means that a peer was seated, but no link to it could be made.
	ErrNoRoute = netfault.ErrNoRoute
	// ErrLeft means that the peer closed the link or the room.
	ErrLeft = netfault.ErrLeft
	// ErrLost means that the peer was silent for Config.Timeout.
	ErrLost = netfault.ErrLost
	// ErrRestarted means that the peer's program took its seat back with a token.
	// The room has a new link to it.
	ErrRestarted = netfault.ErrRestarted
	// ErrBacklog means that SendReliable has too much on the way. Try it later.
	ErrBacklog = netfault.ErrBacklog
	// ErrClosed means that this side closed the link or the room.
	ErrClosed = netfault.ErrClosed
)

func badConfig(format string, args ...any) error {
	return netfault.New(ErrBadConfig, nil, format, args...)
}
