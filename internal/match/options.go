package match

import (
	"io"

	"github.com/backstep-game/backstep/sim"
)

// MaxDelay is the longest input delay that a player may ask for, in frames.
const MaxDelay = 10

// Options is what a player decides before any match. Only Rules must be set.
type Options struct {
	Rules *sim.Rules

	// Name is what the other players see. It may be empty.
	Name string
	// Fighter and Stage are the indexes in Rules on which an online player's
	// cursors start. Only the host's Stage counts.
	Fighter, Stage uint8
	// Bot, if set, takes the local seat online and answers every screen.
	Bot *Bot
	// Delay is the input delay online, in frames. If it is nil the delay is
	// picked from the round trip.
	Delay *int
	// Frames, if positive, ends each match for everyone at that frame.
	Frames int

	// Record is the file for the first recording; later ones get a number. If
	// it is empty they go into RecordDir.
	Record string
	// RecordDir is where recordings go by default. If it too is empty, nothing
	// is recorded. DataDir is the usual choice.
	RecordDir string

	// Progress, if set, gets each line of the network log as it is made.
	Progress io.Writer
	// OnResult, if set, is called as each match ends, however it ends.
	OnResult func(Result)
}

// Bot says how a seat that no person holds is played.
type Bot struct {
	Seed uint64
}

// Room says where a host waits for the others.
type Room struct {
	// Listen is the address of the host's own room server. If it is empty, the
	// usual port is used on every interface.
	Listen string
	// Server, if set, is the URL of someone else's room server, to use instead.
	Server string
	// Code names the room. If it is empty, an unguessable one is made.
	Code string
	// Seats is how many play, with the host. Zero means two.
	Seats int
}
