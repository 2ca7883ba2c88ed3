package rooms

import (
	"errors"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// A Refusal is why the server turned a client away. Only the name travels: the
// sentence is the client's own, so a server cannot write on a player's screen.
// The names are also the labels of a metric.
type Refusal string

// The refusals that every release knows.
const (
	RefuseMalformed   Refusal = "malformed"
	RefuseVersion     Refusal = "other-version"
	RefuseOtherGame   Refusal = "other-game"
	RefuseNoRoom      Refusal = "no-room"
	RefuseFull        Refusal = "room-full"
	RefuseCodeInUse   Refusal = "code-in-use"
	RefuseSeatLost    Refusal = "seat-lost"
	RefuseSeatTaken   Refusal = "seat-taken"
	RefuseReleased    Refusal = "seat-released"
	RefuseGuesses     Refusal = "too-many-guesses"
	RefuseConnections Refusal = "too-many-connections"
	RefuseRooms       Refusal = "too-many-rooms"
	RefuseBusy        Refusal = "server-full"
	RefuseEmbedded    Refusal = "private-server"
	RefuseNoReferee   Refusal = "no-referee"
	RefuseReferees    Refusal = "referee-full"
	RefuseStopping    Refusal = "stopping"
	RefuseCutOff      Refusal = "cut-off"
	RefuseRequeue     Refusal = "requeue"
	RefuseRate        Refusal = "too-fast"
	RefuseSize        Refusal = "too-large"
	RefuseIdle        Refusal = "idle"
)

// Later refusals, which travel as a Message's Cause.
const (
	RefuseHostGone       Refusal = "host-gone"
	RefuseLocked         Refusal = "locked"
	RefuseRefereeShare   Refusal = "referee-share"
	RefuseRefereeWaiting Refusal = "referee-waiting"
)

// fallbacks has what a game that does not know a later refusal is told instead.
var fallbacks = map[Refusal]Refusal{
	RefuseHostGone:       RefuseNoRoom,
	RefuseLocked:         RefuseFull,
	RefuseRefereeShare:   RefuseReferees,
	RefuseRefereeWaiting: RefuseReferees,
}

// Message returns the message that refuses a client for this reason.
func (r Refusal) Message() Message {
	if fallback, later := fallbacks[r]; later {
		return Message{Type: TypeRefuse, Version: Version, Refusal: fallback, Cause: r}
	}
	return Message{Type: TypeRefuse, Version: Version, Refusal: r}
}

// Why returns the most exact refusal in m that this release knows.
func (m Message) Why() Refusal {
	if _, known := fallbacks[m.Cause]; known {
		return m.Cause
	}
	return m.Refusal
}

// Is has a later refusal match its fallback too, and so that one's kind.
func (r Refusal) Is(target error) bool {
	fallback, later := fallbacks[r]
	return later && errors.Is(fallback, target)
}

func (r Refusal) Error() string {
	switch r {
	case RefuseOtherGame:
		return "that room is for a different game, or another version of this one"
	case RefuseMalformed, RefuseVersion:
		return "this game and the server do not understand each other, so one of them needs updating"
	case RefuseGuesses:
		return "too many codes were tried from your address, so wait a minute and try again"
	case RefuseConnections:
		return "your address has too many connections to this server"
	case RefuseRooms:
		return "your address has too many rooms open on this server"
	case RefuseBusy:
		return "the server has no space for another room, so try again later"
	case RefuseEmbedded:
		return "that address is a player's game, not a server on which others can open rooms"
	case RefuseReferees:
		return "this server is refereeing all the matches it can, so try again later or play without a referee"
	case RefuseRefereeShare:
		return "this server is refereeing all the matches it allows for the host's address, so try again later or play without a referee"
	case RefuseRefereeWaiting:
		return "too many refereed rooms are waiting for players on this server, so try again later or play without a referee"
	case RefuseRequeue:
		return "the server could not finish pairing you, so try again"
	case RefuseCutOff:
		return "the server cannot reach the others that it shares rooms with, so try again in a moment"
	case RefuseRate:
		return "the server hung up, because messages came too fast"
	case RefuseSize:
		return "the server hung up, because a message was too large"
	case RefuseIdle:
		return "the server hung up, because it heard nothing for too long"
	}
	if kind := r.Unwrap(); !errors.Is(kind, neterror.ErrMismatch) {
		return kind.Error()
	}
	return "the server refused for a reason that only a newer release knows, so update your game"
}

func (r Refusal) Unwrap() error {
	switch r {
	case RefuseNoRoom:
		return neterror.ErrNoRoom
	case RefuseLocked:
		return neterror.ErrLocked
	case RefuseFull:
		return neterror.ErrRoomFull
	case RefuseCodeInUse:
		return neterror.ErrCodeInUse
	case RefuseSeatLost, RefuseReleased:
		return neterror.ErrSeatLost
	case RefuseSeatTaken:
		return neterror.ErrSeatTaken
	case RefuseNoReferee:
		return neterror.ErrNoReferee
	case RefuseHostGone:
		return neterror.ErrHostGone
	case RefuseStopping:
		return neterror.ErrServerStopping
	case RefuseCutOff, RefuseRequeue:
		return neterror.ErrUnreachable
	case RefuseReferees, RefuseRefereeShare, RefuseRefereeWaiting,
		RefuseGuesses, RefuseConnections, RefuseRooms, RefuseBusy, RefuseEmbedded, RefuseRate, RefuseSize, RefuseIdle:
		return neterror.ErrLimit
	}
	return neterror.ErrMismatch
}
