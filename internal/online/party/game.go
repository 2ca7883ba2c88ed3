package party

import (
	"encoding/json"
	"time"

	"github.com/backstep-game/backstep/internal/online/desync"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/rollback"
)

// This file is all that a party knows of a game. Its content, format and set-up
// are the game's own JSON, and a pick is its own 16 bits. All of them may come
// from a stranger.

// Rules is a game between matches.
type Rules interface {
	// Differences says how another game's content differs from Config.Content, or is empty.
	Differences(content json.RawMessage) string
	// CheckFormat says why a room with this many seats cannot play a format.
	CheckFormat(format json.RawMessage, seats int) error
	// CheckPick must accept 0.
	CheckPick(pick uint16) error
	// Setup returns the match of a checked format, and of checked picks by seat.
	Setup(format json.RawMessage, picks []uint16, seed uint32) json.RawMessage
}

// Mods is a game whose content can be sent to guests who lack it.
type Mods interface {
	// Pack returns our content for a guest, or nil if it is too large to send.
	Pack() []byte
	// Adopt plays with what a hub packed from now on, and returns its Config.Content.
	// The bytes are a stranger's.
	Adopt(packed []byte) (content json.RawMessage, err error)
}

// Game is a game with states S and inputs I.
type Game[S any, I comparable] interface {
	Rules
	// NewMatch says why a match cannot be played, or prepares it. Nothing may come of
	// that before its Begin. Our seats are none unless we play. The start's Seats
	// change as people drop in.
	NewMatch(start *protocol.Start, role Role, ours []int) (Match[S, I], Opening[S, I], error)
}

// Role is this machine's part in a match.
type Role uint8

// The roles.
const (
	Peer      Role = iota // plays, linked to every other player
	Client                // plays, under a referee
	Referee               // runs the match for its clients
	Spectator             // watches
)

// Opening is what rollback needs to start a match.
type Opening[S any, I comparable] struct {
	State *S
	// Bots play the slots that follow the seats. A referee runs them all. Without one
	// the nth runs where seat n is played, and leaves with that player.
	Bots         []func(*S) I
	DroppedInput I
	CleanInput   func(I) I
	Amend        func(state, before *S, inputs []I) bool // may be nil
}

// Match is the game's side of one match.
type Match[S any, I comparable] interface {
	rollback.RefereedGame[S, I]

	// Begin is called once, with the first state that this machine has.
	Begin(live Live[S], first *S)
	// Drive replaces the Live that Begin was given, when we drop in on a match that we watched.
	Drive(live Live[S])
	// Input returns that of a player at this machine, counted from 0. If again is set,
	// their last was not taken.
	Input(local int, state *S, again bool) I
	// Confirm takes a frame that can no longer change, and reports whether it is the last.
	Confirm(rollback.Confirmed[S, I]) (last bool)
	// Trace takes what a player's tick did.
	Trace(rollback.Trace)
	// Resting reports whether nobody would feel a change of input delay now.
	Resting(*S) bool
	// Skip says that the match goes on from another's state, and frames were missed.
	Skip(rollback.Resync[S])
	// Winners returns the seats that have won or, in a match that was stopped at its
	// limit, that lead.
	Winners() protocol.SeatSet
	// End is the last call.
	End(Outcome)

	// Past returns what another peer's Replay needs to reach our last confirmed frame.
	Past() []byte
	// Replay gives each frame of a Past of this match to each, with its Chain: all from
	// the start, or only the last. It fails if they come out differently here. It may
	// precede Begin.
	Replay(past []byte, each func(rollback.Confirmed[S, I])) error
	// EndPart returns a recording for the others after a desync, with the states of some
	// recent frames, of which the first matter most.
	EndPart(recent *history.History[S, I], disputed []int) (recording []byte)
}

// Live is a match as it stands. States are valid until the party's next Update or Tick.
type Live[S any] interface {
	State() *S
	PreviousState() *S
	Checkpoint() (rollback.Checkpoint, *S)
	Pace() float64
	Stats() Stats
}

// Stats is how a match's connection is doing. With several peers, each figure is
// the worst of theirs.
type Stats struct {
	rollback.Stats
	Ahead       int // frames that rest on guesses
	RTT, Jitter time.Duration
	Route       routes.Route
	Slow        bool      // packets are queueing
	Silence     Countdown // of whoever the match would wait for
}

// Outcome is how a match ended. With neither field it ran its course, or we left it.
type Outcome struct {
	Desync  *desync.Evidence
	Failure *failure.Failure // what cut it short
}
