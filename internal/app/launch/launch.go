// Package launch is the contract between the command line and the window, so
// that neither imports the other. It holds no behaviour.
package launch

import (
	"context"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
)

// Window opens the game's window and returns when it closes, which it does by
// itself once ctx ends or, if Options.Frames is set, once a match has ended.
// Before returning it closes any party or match. The error is that of the party
// or match that the request began, if that is what the player last saw.
type Window func(ctx context.Context, request Request) error

// Screen is where the window opens.
type Screen uint8

// The screens that the command line can ask for.
const (
	Title Screen = iota
	Host
	Join
	Quick
	Local
	Replay
)

// Request says what the window opens on.
type Request struct {
	Screen Screen
	// Options is for every match that the window plays. Its Rules are always set.
	Options netplay.Options
	// Content is the folder that the rules were loaded from, if any.
	Content string
	// CannotHost says that Room.Server opens no rooms, being a host's own game.
	CannotHost bool

	Room    netplay.Room // for Host; its Server for Quick too, and what it plays for Local
	Invite  string       // for Join
	Players []Player     // for Local, by slot
	Setup   sim.Setup    // for Local
	File    string       // for Replay
}

// Player is who holds a seat in a local match: a bot if Bot is set, and
// otherwise a person at Device.
type Player struct {
	Device Device
	Bot    *match.Bot
}

// Device is what a person plays with.
type Device uint8

// The devices. Each Pad in a list is the next gamepad.
const (
	Keys Device = iota
	Keys2
	Pad
)
