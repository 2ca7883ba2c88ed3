package neterror

import "errors"

// The kinds of failure, for errors.Is. Package netp2p exports those that a game
// can act on, and says when each is returned.
var (
	// The caller's input is wrong.
	ErrBadInvite = errors.New("that is not an invite, which looks like http://HOST:PORT/r/CODE")
	ErrBadConfig = errors.New("the room's settings are not valid")

	// No seat could be had, or it was lost.
	ErrListen      = errors.New("the port cannot be opened")
	ErrNoGateway   = errors.New("the router did not open the port, so forward it by hand or play through a server")
	ErrUnreachable = errors.New("the host cannot be reached")
	ErrNotBackstep = errors.New("what answers at that address is not a Backstep server")
	ErrMismatch    = errors.New("the other side runs a different game or version, so one of you needs to update")
	ErrNoRoom      = errors.New("there is no room with that code, so check the invite or ask for a new one")
	ErrRoomFull    = errors.New("that room is full")
	ErrCodeInUse   = errors.New("another room already has that code")
	ErrSeatLost    = errors.New("your seat in that room is no longer held for you")
	ErrSeatTaken   = errors.New("your seat was taken back by another copy of your game")
	ErrLimit       = errors.New("the server refused, because one of its limits was passed")
	ErrNoReferee   = errors.New("this server does not referee matches")

	// ErrHostGone is also an ErrNoRoom when it is the answer to an invite, and an
	// ErrLeft when it ends a room that had been joined.
	ErrHostGone       = errors.New("the host has gone, so ask for a new invite, or try this one again when they are back")
	ErrServerStopping = New(ErrUnreachable, nil, "the server is stopping, so try again in a moment")

	// A link ended, or a send failed.
	ErrNoRoute   = errors.New("no connection to the other player could be made")
	ErrLeft      = errors.New("the other player left")
	ErrLost      = errors.New("the connection to the other player was lost")
	ErrRestarted = errors.New("the other player's game started again")
	ErrFlooded   = errors.New("the other player's game sent more than could be read")
	ErrTooLarge  = errors.New("the message is too large to send")
	ErrBacklog   = errors.New("too much is still waiting to be sent")
	ErrClosed    = errors.New("the connection was closed")

	// ErrUnseated is a peer that fell silent and has no seat, which its host may have taken from it.
	ErrUnseated = New(ErrLeft, nil, "the other player is no longer in the room")
)
