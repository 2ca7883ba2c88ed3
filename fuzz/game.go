package fuzz

import (
	"iter"
	"math/rand/v2"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// Game is a [Target] in full, for [Search] and [Play]: it deals its own set-ups,
// of type G, and brings its own checks. One goroutine uses it, for one match at a
// time. Only Deal and Open must be set.
//
// G is saved in each case by encoding/json. If it has a method
// CheckVersion(setup []byte) error, [ReadCase] first calls that on the zero value,
// so that a set-up from a later release of the game can be refused by name.
type Game[G, S any, I comparable] struct {
	// Deal picks a set-up.
	Deal func(random *rand.Rand) G
	// Open readies a match, or refuses a set-up that came from a file.
	Open func(setup G) (*Match[S, I], error)
	// Simpler yields plainer set-ups for the shrinker to try, each with how many
	// frames sooner the play starts under it.
	Simpler func(setup G) iter.Seq2[G, int]
	// StartFrom returns a set-up whose frame 0 is the state, if there is one. It
	// may change the state.
	StartFrom func(setup G, state *S) (G, bool)
	// Adopt fits a set-up from [Options.Corpus] to this search, or passes it over.
	Adopt func(setup G) (G, bool)
}

// Match is one set-up, ready to play. The fields from Novelty on may be nil.
type Match[S any, I comparable] struct {
	// Start is the state of FirstFrame, for 1 to 8 Players.
	Start               *S
	FirstFrame, Players int
	// These five are as in [Target], and have no defaults.
	MaxFrames     int
	DroppedInput  I
	DropIn        bool
	Over          func(*S) bool
	ChecksumsOnly bool
	// NewGame starts the game on one machine. Two machines share nothing.
	NewGame func(Machine) rollback.Game[S, I]
	// NewPlayers returns what fills in the inputs that follow a state. It is given
	// those of the frame before.
	NewPlayers func(random *rand.Rand) func(state *S, inputs []I)

	// Novelty is as in [Target]. With none the search is blind.
	Novelty func(state *S, reach func(name string, value int))
	// Amend is as in [Target].
	Amend func(state, before *S, inputs []I) bool
	// NewChecks starts the game's own checks on an offline run, which game is
	// playing and has brought to the state. Each that is not nil is shown every
	// later frame, with its inputs. A failure of invariants ends the run. A game
	// that is not deterministic fails symmetry too, so that counts only if all else
	// passes.
	NewChecks func(game rollback.Game[S, I], state *S) (invariants, symmetry func(*S, []I) *Failure)
	// NewRecorder starts a recording of one machine's confirmed frames from a state,
	// which verify checks at the end.
	NewRecorder func(start *S) (add func(rollback.Confirmed[S, I]), verify func() *Failure)
	// Corrupt changes a state a little, and leaves it fit to step. If it is set,
	// NewGame must return a [rollback.RefereedGame], and a case can have a referee.
	Corrupt func(*S)
	// Delivers is asked of each packet that reaches a machine, and may change it.
	// The ends are slots, or higher numbers for the referee and spectators.
	Delivers func(now time.Duration, from, to int, packet []byte) bool
}

// Machine is where a copy of the game runs.
type Machine struct {
	// ID is a peer's lowest slot. The offline runs, the spectators and the referee have
	// higher numbers.
	ID int
	// Clock is the machine's virtual time, which moves as the case is played.
	Clock *time.Duration
}

// The machines that are not peers, before [trial.pastSlots].
const (
	offline = casefile.FirstMaxPeers + iota
	resimulating
	watching
	refereeing
)
