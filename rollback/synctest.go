package rollback

import (
	"cmp"
	"fmt"

	"github.com/backstep-game/backstep/internal/fields"
)

// SyncTest plays a game on one machine and rolls back on every frame, to find
// state that Copy or Checksum misses and steps that are not deterministic.
//
// It compares checksums, and then the states themselves, field by field. Tag a field
// `checksum:"-"` if it can never affect the game, or give the state a method
// Equal(*S) bool. The dead entries of a pool that Copy skips need neither.
type SyncTest[S any, I comparable] struct {
	line  timeline[S, I]
	depth int
	sums  [history]uint64 // as first computed

	comparer      *fields.Comparer[S]
	checksumsOnly bool
}

// SyncTestError says that a frame came out differently when it was stepped again.
type SyncTestError[S any] struct {
	Frame        int // the first frame that differs
	RolledBackTo int // the frame that the second run started from
	// First and Again are the two states of Frame, valid until the next Tick.
	// They may look alike if the fault is in Copy or Checksum, and Error says so.
	First, Again *S

	spoilt bool   // First no longer has the checksum that it had when it was stepped
	fields string // that differ, if the checksums do not
}

// Error gives the two frames. If Copy or Checksum is at fault it says so, and names any
// field that they leave out.
func (m *SyncTestError[S]) Error() string {
	text := fmt.Sprintf("rollback: frame %d came out differently after a rollback to frame %d", m.Frame, m.RolledBackTo)
	if m.spoilt {
		text += "; its saved state's checksum has changed too, so Copy shares memory, or Checksum depends on more than the state"
	}
	return text + m.fields
}

// namedFields is how many an error lists.
const namedFields = 5

// describe is for states whose checksums are the same.
func describe(found fields.Finding) (text string) {
	for _, d := range found.Differences[:min(len(found.Differences), namedFields)] {
		text += fmt.Sprintf("; %s was %s, and then %s", d.Field, d.A, d.B)
	}
	return text + ". " + found.Advice()
}

// SyncTestConfig sets up a [SyncTest].
type SyncTestConfig struct {
	// Players is the number of slots, 1 to [MaxPlayers].
	Players int
	// Depth is how many frames each tick rolls back, up to [MaxWindow]. The
	// default is 8.
	Depth int
	// ChecksumsOnly does not compare the states themselves.
	ChecksumsOnly bool
}

// NewSyncTest starts from a copy of state, which is frame 0. It fails only on a
// nil argument, a configuration out of range or a type that cannot be an input.
func NewSyncTest[S any, I comparable](game Game[S, I], state *S, config SyncTestConfig) (*SyncTest[S, I], error) {
	players, depth := config.Players, cmp.Or(config.Depth, defaultWindow)
	if err := cmp.Or(present(game, state), inRange("players", players, 1, maxPlayers), inRange("depth", depth, 1, maxWindow)); err != nil {
		return nil, err
	}
	t := &SyncTest[S, I]{depth: depth, comparer: fields.NewComparer(game.Copy), checksumsOnly: config.ChecksumsOnly}
	t.comparer.Note(state)
	// The ring holds the states as first computed. One more lies past its end.
	if err := t.line.init(game, state, players, Checkpoint{}, depth+2); err != nil {
		return nil, err
	}
	t.line.states = t.line.states[:depth+1]
	return t, nil
}

// Tick steps one frame, from one input for each player, then rolls back and
// compares every frame that it steps again. A difference is
// returned as a *[SyncTestError].
func (t *SyncTest[S, I]) Tick(inputs []I) error {
	line := &t.line
	if !line.enter() {
		return line.misuse()
	}
	defer line.leave()
	if len(inputs) != line.log.players {
		return fmt.Errorf("rollback: %d inputs for %d players", len(inputs), line.log.players)
	}
	for slot, input := range inputs {
		line.log.push(slot, input)
	}
	line.step(PassFirst)
	t.sums[ring(line.frame)] = line.game.Checksum(line.present())
	t.comparer.Note(line.present())

	from := max(line.frame-t.depth, 0)
	again := &line.states[:t.depth+2][t.depth+1]
	line.game.Copy(again, line.saved(from))
	for f := from + 1; f <= line.frame; f++ {
		line.game.Step(again, line.gather(&line.scratch, f), f, PassRollback)
		first := line.saved(f)
		if line.game.Checksum(again) != t.sums[ring(f)] {
			spoilt := line.game.Checksum(first) != t.sums[ring(f)]
			return &SyncTestError[S]{Frame: f, RolledBackTo: from, First: first, Again: again, spoilt: spoilt}
		}
		if t.checksumsOnly {
			continue
		}
		if found := t.comparer.Compare(first, again); found.Differences != nil {
			return &SyncTestError[S]{Frame: f, RolledBackTo: from, First: first, Again: again, fields: describe(found)}
		}
	}
	return nil
}

// State returns the state of Frame, valid until the next Tick.
func (t *SyncTest[S, I]) State() *S { return t.line.present() }

// Frame returns the last frame stepped.
func (t *SyncTest[S, I]) Frame() int { return t.line.frame }
