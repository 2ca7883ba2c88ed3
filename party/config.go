package party

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backstep-game/backstep/internal/inputbytes"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

// Game is the rules of a game with state S and input I. A state is encoded for
// whoever comes to a match late or comes back to it, and may then be as large as
// [rollback.MaxStateBytes]. Decode is given what a stranger sent.
type Game[S any, I comparable] interface {
	rollback.RefereedGame[S, I]
	// Start makes the zero state into frame 0 of a match.
	Start(state *S, match Match)
	// Over reports whether the match ends with a confirmed state.
	Over(state *S) bool
}

// Match is what all the machines have agreed on before one starts.
type Match struct {
	Number int // in the room, from 1
	Seed   uint32
	// Picks has, by seat, what each player gave to [Party.SetPick], or 0. Whoever
	// drops in later has none here, so let them choose by their inputs.
	Picks []uint16
}

// Config sets up a [Party]. Only Name must be set.
type Config[S any, I comparable] struct {
	// Name keeps the rooms of different games apart.
	Name string
	// Version must be the same for all in a room. Raise it whenever a state or a step
	// changes, and whoever has the older is told to update.
	Version int
	// FrameTime is the length of a frame. The default is [rollback.DefaultFrameTime].
	FrameTime time.Duration
	// EmptyInput is what Step is given for a seat that is empty or abandoned. It is
	// how a game sees players come and go, so make it one that no controller gives.
	EmptyInput I

	// Seats is how many can play: 2 (the default) to 8, at up to four machines. Only
	// the host's counts, as does its MinPlayers.
	Seats int
	// MinPlayers, if set, lets a match start with this many, and its host play on alone.
	// Whoever enters the room then drops in, on seats that are empty or abandoned.
	// By default a match needs all its seats, and ends for a machine that is left alone.
	MinPlayers int

	// Local is how many people play at this machine: 1 (the default) to 4.
	Local int
	// PlayerName is what the others call this machine's players.
	PlayerName string
	// Delay is their input delay, in frames. By default it follows the round trip.
	Delay *int
	// Window is as in [rollback.SessionConfig], with Ease. The default is 32: lower it
	// if that many steps would not fit in a frame.
	Window int

	// Net says where the room is, how long a silent player is waited for, and whether
	// we only watch. The party fills in its Game, Rules, HostName, Players, Token and
	// Log, and has no referee.
	Net netp2p.Config
	// SeatDir, if set, is a folder in which to keep the way back after a crash. A game
	// that calls Host or Join again as before, within Net.Timeout, goes on in its match.
	SeatDir string
	// RecordDir, if set, is a folder in which to record each match, for package record and
	// "backstep replay". A desync adds a folder with a report and the inspector's page.
	RecordDir string
	// Lag makes this machine's links worse, for playtesting.
	Lag Lag
	// Log, if set, gets lines of progress for people to read, the invite among them.
	// The party never waits for it.
	Log io.Writer

	// OnConfirm, if set, is given each frame that can no longer change, in order. It
	// starts where this machine came to the match. It must not call Update or Close.
	OnConfirm func(rollback.Confirmed[S, I])
	// OnEnd, if set, is told of the end of each match that was played or watched here.
	OnEnd func(Result)
}

// Lag is what to add to each link. Set on one machine, it is felt at both ends.
type Lag struct {
	RoundTrip time.Duration
	// Jitter is the most that a packet is held beyond that.
	Jitter time.Duration
	// Loss is the share of packets lost in each direction, from 0 to 1.
	Loss float64
}

// Result is how a match ended.
type Result struct {
	Match int // its Number
	// Frame is the last that was confirmed, and Checksum is of its state.
	Frame    int
	Checksum uint64
	// Err is nil if [Game.Over] ended the match. Otherwise it is [ErrLeft], wraps
	// [ErrDesync], or says in a sentence who was lost.
	Err error
	// Report is the account of a desync, over several lines, with the fields that differ.
	Report string
	// Recording is the match's file in [Config.RecordDir], and Folder is that of a desync.
	// RecordErr says why either is missing, or not whole.
	Recording, Folder string
	RecordErr         error
}

var (
	// ErrDesync is a match that stopped because the machines' states differed.
	ErrDesync = errors.New("the games are out of sync")
	// ErrLeft is a match that was ended by [Party.Close].
	ErrLeft = errors.New("you left the match")
)

func (c Config[S, I]) withDefaults() Config[S, I] {
	c.Seats, c.Local, c.FrameTime = cmp.Or(c.Seats, 2), cmp.Or(c.Local, 1), cmp.Or(c.FrameTime, rollback.DefaultFrameTime)
	return c
}

func (c Config[S, I]) check(game Game[S, I], hosting bool) error {
	switch {
	case game == nil:
		return errors.New("party: the game is nil")
	case c.Name == "":
		return errors.New("party: the game has no Name")
	case c.Net.Refereed:
		return errors.New("party: a server cannot referee another game's room")
	case c.FrameTime < 0 || c.Lag.RoundTrip < 0 || c.Lag.Jitter < 0:
		return errors.New("party: FrameTime and Lag must not be negative")
	case !(c.Lag.Loss >= 0 && c.Lag.Loss <= 1):
		return fmt.Errorf("party: Lag.Loss is %v, want 0 to 1", c.Lag.Loss)
	case hosting && c.Local > c.Seats:
		return fmt.Errorf("party: Local is %d, and there are only %d Seats", c.Local, c.Seats)
	}
	if _, err := inputbytes.LayoutOf[I](); err != nil {
		return fmt.Errorf("party: %w", err)
	}
	return cmp.Or(
		inRange("Seats", c.Seats, 2, protocol.MaxSeats), inRange("MinPlayers", c.MinPlayers, 0, c.Seats),
		inRange("Local", c.Local, 1, protocol.MaxCouch), inRange("Window", c.Window, 0, rollback.MaxWindow()), inRange("Delay", *cmp.Or(c.Delay, new(0)), 0, rollback.MaxDelay()),
	)
}

func inRange(name string, n, least, most int) error {
	if n < least || n > most {
		return fmt.Errorf("party: %s is %d, want %d to %d", name, n, least, most)
	}
	return nil
}
