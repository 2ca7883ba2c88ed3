// Package fuzzer is the engine of the desync fuzzer. It deals cases from a seed,
// plays each offline and then between real rollback sessions on a simulated
// network, and shrinks the first that fails.
//
// It knows no game: G is a game's set-up, S its state and I its input. Time is
// virtual and the arithmetic is in integers, so a case gives the same verdict on
// every machine. The real clock decides only when a search stops.
package fuzzer

import (
	"math/rand/v2"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// Target is a game under test. One goroutine uses it, for one match at a time.
type Target[G, S any, I rollback.Input] interface {
	// Deal picks a set-up, which must survive encoding/json.
	Deal(random *rand.Rand) G
	// Open readies a match, or refuses a set-up that came from a file.
	Open(setup G) (*Match[S, I], error)
	// Simpler returns plainer set-ups for the shrinker to try.
	Simpler(setup G) []Simpler[G]
	// StartFrom returns a set-up whose frame 0 is the state, if the game can.
	StartFrom(setup G, state *S) (G, bool)
}

// Simpler is a plainer set-up, under which the play starts Sooner by some frames.
type Simpler[G any] struct {
	Setup  G
	Sooner int
}

// Match is what the engine needs to play one set-up. Same, and the fields from
// Audit on, may be nil.
type Match[S any, I rollback.Input] struct {
	Start   *S
	Players int
	Left    I   // the input of a player who has left
	Frames  int // the most that a dealt case lasts
	// Boot starts the game on one machine. Two machines share nothing.
	Boot func(Machine) rollback.Game[S, I]
	Over func(*S) bool
	Diff func(a, b *S) []Field
	// Same compares two states more cheaply than their checksums do.
	Same func(a, b *S) bool
	// Cast returns the players, who fill in the inputs that follow a state.
	Cast func(random *rand.Rand) func(s *S, inputs []I)

	// Audit starts the game's own checks on an offline run, which game is
	// playing and has brought to the state s.
	Audit func(game rollback.Game[S, I], s *S) Auditor[S, I]
	// Recorder starts a recording of one peer's confirmed frames.
	Recorder func() Recorder[S, I]
	// Corrupt changes a state a little, and leaves it fit to step. If it is set,
	// Boot must return a rollback.RefereedGame, and a case can have a referee.
	Corrupt func(*S)
	// Delivers is asked of each packet that reaches a peer, and may change it.
	Delivers func(now time.Duration, from, to int, packet []byte) bool
}

// Machine is where a copy of the game runs.
type Machine struct {
	// ID is a peer's slot, or Offline, or Offline plus a little.
	ID int
	// Clock is the machine's virtual time, which moves as the case is played.
	Clock *time.Duration
}

// The machines that are not peers.
const (
	Offline = MaxPeers + iota
	resimulating
	watching
	refereeing
)

// Auditor is shown each frame of an offline run, just after it is stepped.
type Auditor[S any, I rollback.Input] interface {
	// Invariants finds a state that cannot be played on from.
	Invariants(s *S, inputs []I) *Failure
	// Symmetry finds a step that favours someone. A game that is not
	// deterministic fails this too, so it counts only if all else passes.
	Symmetry(s *S, inputs []I) *Failure
}

// Recorder keeps confirmed frames, and then checks that they play back.
type Recorder[S any, I rollback.Input] interface {
	Append(rollback.Confirmed[S, I])
	Verify() *Failure
}

// Check names what a failure broke. The names are stored in cases.
type Check string

// The checks.
const (
	Invariant  Check = "invariant"
	Resimulate Check = "resimulate"
	Peers      Check = "peers"
	Inputs     Check = "inputs"
	Protocol   Check = "protocol"
	Liveness   Check = "liveness"
	Spectator  Check = "spectator"
	Recording  Check = "recording"
	Symmetry   Check = "symmetry"
	Panic      Check = "panic"
)

// Failure is a check that did not hold.
type Failure struct {
	Check   Check
	Frame   int
	Summary string
	// Detail says more, in whole lines. It may differ between machines.
	Detail string
	// A and B name the two states that Fields compares.
	A, B   string
	Fields []Field
	// Rulings are the inputs that a referee had settled, by frame and slot.
	Rulings []uint64
}

// Field is a part of the state that has two values.
type Field struct {
	Name string `json:"field"`
	A    string `json:"a"`
	B    string `json:"b"`
}
