package netp2p

import "github.com/backstep-game/backstep/internal/online/neterror"

// The errors that a game can act on, for errors.Is. There are others, such as a
// server's limits, and later releases may add more: show their text.
var (
	// ErrBadConfig is a Config, or a call, that makes no sense.
	ErrBadConfig = neterror.ErrBadConfig
	// ErrBadInvite is pasted text that holds no invite, offer or reply.
	ErrBadInvite = neterror.ErrBadInvite
	// ErrListen means that Host could not open the port of Config.Listen.
	ErrListen = neterror.ErrListen
	// ErrUnreachable means that the room's server does not answer, or is stopping.
	ErrUnreachable = neterror.ErrUnreachable
	// ErrServerStopping means that the room's server said that it is stopping. It is
	// also an ErrUnreachable.
	ErrServerStopping = neterror.ErrServerStopping
	// ErrMismatch means that the other side has another Config.Game, or speaks
	// another version of this package's protocol.
	ErrMismatch = neterror.ErrMismatch
	// ErrNoRoom means that the server has no room with the invite's code.
	ErrNoRoom = neterror.ErrNoRoom
	// ErrHostGone means that the room's host has left, or lost its connection and is
	// not back yet. From Join it is also an ErrNoRoom, and from Accept an ErrLeft.
	ErrHostGone = neterror.ErrHostGone
	// ErrRoomFull means that the room has no free seat, or is locked.
	ErrRoomFull = neterror.ErrRoomFull
	// ErrSeatLost means that the seat is no longer held, and its token is no good.
	ErrSeatLost = neterror.ErrSeatLost

	// ErrNoRoute means that a peer was seated and answered, but no link to it could
	// be made. The text of such an error says how each route ended.
	ErrNoRoute = neterror.ErrNoRoute
	// ErrLeft means that the peer closed the link or the room.
	ErrLeft = neterror.ErrLeft
	// ErrLost means that the peer was silent for Config.Timeout.
	ErrLost = neterror.ErrLost
	// ErrRestarted means that the peer's program took its seat back with a token.
	// The room has a new link to it.
	ErrRestarted = neterror.ErrRestarted
	// ErrBacklog means that SendReliable has too much on the way. Try it later.
	ErrBacklog = neterror.ErrBacklog
	// ErrClosed means that this side closed the link or the room.
	ErrClosed = neterror.ErrClosed
)

var errNotMade = badConfig("this is a zero value; a Room comes from Host or Join, and a Link from a Room")

func badConfig(format string, args ...any) error {
	return neterror.New(ErrBadConfig, nil, format, args...)
}
