package rooms

import (
	"errors"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// A refusal is why the server turned a client away. Only the name travels: the
// sentence is the client's own, so a server cannot write on a player's screen.
// The names are also the labels of a metric.
type refusal string

const (
	refuseMalformed   refusal = "malformed"
	refuseVersion     refusal = "other-version"
	refuseOtherGame   refusal = "other-game"
	refuseNoRoom      refusal = "no-room"
	refuseFull        refusal = "room-full"
	refuseCodeInUse   refusal = "code-in-use"
	refuseSeatLost    refusal = "seat-lost"
	refuseSeatTaken   refusal = "seat-taken"
	refuseReleased    refusal = "seat-released"
	refuseGuesses     refusal = "too-many-guesses"
	refuseConnections refusal = "too-many-connections"
	refuseRooms       refusal = "too-many-rooms"
	refuseBusy        refusal = "server-full"
	refuseEmbedded    refusal = "private-server"
	refuseNoReferee   refusal = "no-referee"
	refuseReferees    refusal = "referee-full"
	refuseStopping    refusal = "stopping"
	refuseCutOff      refusal = "cut-off"
	refuseRequeue     refusal = "requeue"
	refuseRate        refusal = "too-fast"
	refuseSize        refusal = "too-large"
	refuseIdle        refusal = "idle"
)

func (r refusal) Error() string {
	switch r {
	case refuseOtherGame:
		return "that room is for a different game, or another version of this one"
	case refuseMalformed, refuseVersion:
		return "this game and the server do not understand each other, so one of them needs updating"
	case refuseGuesses:
		return "too many codes were tried from your address, so wait a minute and try again"
	case refuseConnections:
		return "your address has too many connections to this server"
	case refuseRooms:
		return "your address has too many rooms open on this server"
	case refuseBusy:
		return "the server has no space for another room, so try again later"
	case refuseEmbedded:
		return "that address is a player's game, not a server on which others can open rooms"
	case refuseReferees:
		return "this server is refereeing all the matches it can, so try again later or play without a referee"
	case refuseStopping, refuseRequeue:
		return "the server is stopping, so try again in a moment"
	case refuseCutOff:
		return "the server cannot reach the others that it shares rooms with, so try again in a moment"
	case refuseRate:
		return "the server hung up, because messages came too fast"
	case refuseSize:
		return "the server hung up, because a message was too large"
	case refuseIdle:
		return "the server hung up, because it heard nothing for too long"
	}
	if kind := r.Unwrap(); !errors.Is(kind, neterror.ErrMismatch) {
		return kind.Error()
	}
	return "the server refused for a reason that only a newer release knows, so update your game"
}

func (r refusal) Unwrap() error {
	switch r {
	case refuseNoRoom:
		return neterror.ErrNoRoom
	case refuseFull:
		return neterror.ErrRoomFull
	case refuseCodeInUse:
		return neterror.ErrCodeInUse
	case refuseSeatLost, refuseReleased:
		return neterror.ErrSeatLost
	case refuseSeatTaken:
		return neterror.ErrSeatTaken
	case refuseNoReferee:
		return neterror.ErrNoReferee
	case refuseStopping, refuseCutOff, refuseRequeue:
		return neterror.ErrUnreachable
	case refuseReferees, refuseGuesses, refuseConnections, refuseRooms, refuseBusy, refuseEmbedded, refuseRate, refuseSize, refuseIdle:
		return neterror.ErrLimit
	}
	return neterror.ErrMismatch
}
