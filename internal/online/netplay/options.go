// Package netplay is Backstep online: the game's side of the contract with
// package party, and the Party and Referee that screens and commands hold. It
// holds no rule of the room, draws nothing and reads no device.
//
// A Party and its matches belong to one goroutine, which passes in the time and
// is never blocked.
package netplay

import (
	"io"
	"math/rand/v2"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
)

// Options is what a player decides before going online. Only Rules must be set.
type Options struct {
	match.Options

	// Name is what the other players see. It may be empty.
	Name string
	// Fighter and Stage are the indexes in Rules on which the cursors start. Only
	// the host's Stage counts, and only if it suits the room.
	Fighter, Stage uint8
	// FighterID, if set, names a fighter that only a host's mods have, to use in place of Fighter.
	FighterID string
	// Mods, if set, are the packed files that Rules were made from, for guests who lack them.
	// With TakesMods, Join plays by a host's in their place.
	Mods      []byte
	TakesMods bool
	// MaxPing, if set, is the longest round trip at which a quick match is not declined.
	MaxPing time.Duration
	// Couch is how many play at this machine, for Host and Join. Zero means one.
	Couch int
	// Bot, if set, takes the local seats and answers every screen.
	Bot *match.Bot
	// Delay is the input delay, in frames. If it is nil the delay is picked from
	// the round trip, and again after each round.
	Delay *int
	// Timeout is how long a peer may be silent. Zero means 15 seconds.
	Timeout time.Duration
	// ICEServers and RelayOnly are as in netp2p.Config.
	ICEServers []string
	RelayOnly  bool
	Lag        runner.Lag

	// Spectate makes Join watch, and not play.
	Spectate bool
	// SeatDir, if set, is where a seat is saved in case of a crash. Host and Join
	// take back a seat that they find there for the same room.
	SeatDir string
	// Progress, if set, gets each line of the network log as it is made. It must not block.
	Progress io.Writer

	World World
}

// World stands in for the machine, in the party fuzzer. Each zero field is the real thing.
type World struct {
	Network runner.Network
	Seats   runner.SeatStore[match.Format]
	Random  *rand.Rand
	Unpack  func(mods []byte) (*sim.Rules, error)
}

// newGame takes its own copy of the options.
func newGame(options Options, content *ruleset, owner owner) *game {
	if options.World.Random == nil {
		options.World.Random = rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	}
	return &game{ruleset: content, options: &options, owner: owner}
}

// Room says where a host waits for the others, and what they play.
type Room = runner.Hosted[match.Format]

// SavedSeat is what a game needs to take its seat back after a crash.
type SavedSeat = runner.SavedSeat[match.Format]

// Line is one entry of the network log.
type Line = runner.Line

// FindSeat returns a seat that a crashed game left in dir, or nil. If all that
// is waiting there is a newer release's, the error names it. It reads the disk.
func FindSeat(dir string) (*SavedSeat, error) { return runner.FindSeat[match.Format](dir) }
