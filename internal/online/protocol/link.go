package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// These messages are about one link, whoever is at its ends.

// Versions must be equal for two games to play. No release lowers any.
type Versions struct {
	Protocol int `json:"protocol"`
	Rollback int `json:"rollback"`
	Sim      int `json:"sim"`     // of the game's code
	Edition  int `json:"edition"` // of its built-in content
}

func (v Versions) String() string {
	return fmt.Sprintf("%d.%d.%d.%d", v.Protocol, v.Rollback, v.Sim, v.Edition)
}

// Lacks reports whether w is the newer in any way.
func (v Versions) Lacks(w Versions) bool {
	return v.Protocol < w.Protocol || v.Rollback < w.Rollback || v.Sim < w.Sim || v.Edition < w.Edition
}

// Identity names a member for as long as they are in a room, through any crash.
type Identity uint64

// Run names one run of a member's program. It is never 0.
type Run uint32

// Epoch is that of the run's packets, if it comes back to a match. It is above
// those that matches begin with.
func (r Run) Epoch() uint16 { return uint16(r) | 1<<15 }

// Hello is the first message on a link, in each direction.
type Hello struct {
	Versions Versions        `json:"versions"`
	Content  json.RawMessage `json:"content,omitzero"` // what else must be the same
	Identity Identity        `json:"identity"`
	Run      Run             `json:"run"`
	Name     string          `json:"name"`
	Couch    Couch           `json:"couch,omitzero"`
	Format   json.RawMessage `json:"format,omitzero"` // what the room plays; only the host's counts
	House    evening.Rules   `json:"house,omitzero"`  // likewise
	Frames   int             `json:"frames,omitzero"` // where this game wants each match to end
	// Timeout is how long the sender waits out a silence. Nobody waits longer for a hub than it would.
	Timeout time.Duration `json:"timeout"`
	// Playing says that the sender is in a match, and will send a Resume to a player of it.
	Playing bool `json:"playing,omitzero"`
	// TakesMods says that the sender would play with its hub's content, and from a hub
	// that it would send it. If the two differ, Mods follow, and then a second hello.
	TakesMods bool `json:"takes_mods,omitzero"`
}

func (*Hello) Kind() string { return "hello" }

func (h *Hello) check() error {
	h.Name = plaintext.Clean(h.Name, plaintext.MaxPlayerName)
	if h.Run == 0 {
		return errors.New("a hello from nobody")
	}
	return cmp.Or(h.Couch.check(), h.House.Check(), upTo("a match length", h.Frames, maxFrame), upTo("a time-out", h.Timeout, math.MaxInt64))
}

// Mods is a piece of the hub's content, as its game packs it.
type Mods struct{ Piece }

func (*Mods) Kind() string { return "mods" }

// Ping times the round trip, and shows that its sender is alive.
type Ping struct {
	Serial uint32 `json:"serial"`
}

func (*Ping) Kind() string { return "ping" }
func (*Ping) check() error { return nil }

// Pong answers a Ping.
type Pong struct {
	Serial uint32 `json:"serial"`
	// Waited is about how long the ping lay unread, in microseconds.
	Waited uint32 `json:"waited,omitzero"`
}

func (*Pong) Kind() string { return "pong" }
func (*Pong) check() error { return nil }

// Bye says why the sender is hanging up, unless it is simply leaving. Only the
// cause travels: the sentence is the receiver's own.
type Bye struct {
	Cause failure.Cause `json:"cause"`
}

func (*Bye) Kind() string { return "bye" }
func (*Bye) check() error { return nil }
