package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/rollback"
)

// setup is the game's part of a case, as stored.
type setup struct {
	Players  int    `json:"players"`
	Seed     uint64 `json:"seed"`
	Snapshot int    `json:"snapshot,omitzero"` // from 1
}

// adapter is a Target with its defaults filled in. It holds nothing that changes.
type adapter[S any, I comparable] struct {
	Target[S, I]
	codec inputCodec[I]
}

func adapt[S any, I comparable](target Target[S, I]) (adapter[S, I], error) {
	codec, err := newInputCodec[I]()
	t := adapter[S, I]{target, codec}
	t.MinPlayers = cmp.Or(t.MinPlayers, 2)
	t.MaxPlayers = cmp.Or(t.MaxPlayers, t.MinPlayers)
	t.MaxFrames = cmp.Or(t.MaxFrames, 600)
	if t.NextInput == nil {
		t.NextInput = t.mash
	}
	if t.NewGameOn == nil && t.NewGame != nil {
		t.NewGameOn = func(Machine) rollback.Game[S, I] { return target.NewGame() }
	}
	if t.Novelty == nil {
		t.Novelty = sizes[S](fields.NumbersOf[S]()).reach
	}
	if t.Over == nil {
		t.Over = func(*S) bool { return false }
	}
	switch {
	case err != nil:
		return t, fmt.Errorf("fuzz: %w", err)
	case t.NewGameOn == nil || t.NewState == nil && len(t.Snapshots) == 0:
		return t, errors.New("fuzz: the target needs NewGame and NewState")
	case t.MinPlayers < 1 || t.MinPlayers > t.MaxPlayers || t.MaxPlayers > casefile.MaxPeers:
		return t, fmt.Errorf("fuzz: the game is for %d to %d players, want 1 to %d", t.MinPlayers, t.MaxPlayers, casefile.MaxPeers)
	case t.MaxFrames < 1 || t.MaxFrames > casefile.MaxFrames:
		return t, fmt.Errorf("fuzz: MaxFrames is %d, want 1 to %d", t.MaxFrames, casefile.MaxFrames)
	}
	for i, s := range t.Snapshots {
		if s.State == nil || s.Players < 1 || s.Players > casefile.MaxPeers || s.Frame < 0 {
			return t, fmt.Errorf("fuzz: Snapshots[%d] needs a State, a Frame and 1 to %d Players", i, casefile.MaxPeers)
		}
	}
	return t, nil
}

// sizes is the Novelty of a game that names none.
type sizes[S any] fields.Numbers[S]

// reach takes a small number as it is, and a large one by how many bits it has.
func (s sizes[S]) reach(state *S, reach func(name string, value int)) {
	const small = 16
	fields.Numbers[S](s).Read(state, func(name string, value int64) {
		size := uint64(max(value, -value))
		if size > small {
			size = small + uint64(bits.Len64(size))
		}
		reach(name, cmp.Compare(value, 0)*int(size))
	})
}

func (t adapter[S, I]) mash(random *rand.Rand, _ *S, _ int, last I) I {
	var words casefile.Words
	switch random.IntN(12) {
	case 0:
	case 1, 2:
		for i := range t.codec.wordCount() {
			words[i] = random.Uint64()
		}
	default:
		return last
	}
	return t.codec.fromWords(words)
}

func (t adapter[S, I]) game() Game[setup, S, I] { return Game[setup, S, I]{Deal: t.deal, Open: t.open} }

func (t adapter[S, I]) deal(random *rand.Rand) setup {
	if len(t.Snapshots) > 0 {
		i := random.IntN(len(t.Snapshots))
		return setup{Players: t.Snapshots[i].Players, Snapshot: i + 1}
	}
	return setup{Players: t.MinPlayers + random.IntN(t.MaxPlayers-t.MinPlayers+1), Seed: uint64(random.Uint32())}
}

func (t adapter[S, I]) start(s setup) (Snapshot[S], error) {
	switch {
	case s.Snapshot > 0 && s.Snapshot <= len(t.Snapshots):
		return t.Snapshots[s.Snapshot-1], nil
	case s.Snapshot != 0:
		return Snapshot[S]{}, fmt.Errorf("the case starts from snapshot %d, and the target has %d", s.Snapshot, len(t.Snapshots))
	case t.NewState == nil:
		return Snapshot[S]{}, errors.New("the case starts from a seed, and the target has no NewState")
	case s.Players < t.MinPlayers || s.Players > t.MaxPlayers:
		return Snapshot[S]{}, fmt.Errorf("the case has %d players, and the game is for %d to %d", s.Players, t.MinPlayers, t.MaxPlayers)
	}
	return Snapshot[S]{State: t.NewState(s.Players, s.Seed), Players: s.Players}, nil
}

func (t adapter[S, I]) open(s setup) (*Match[S, I], error) {
	start, err := t.start(s)
	if err != nil {
		return nil, err
	}
	match := &Match[S, I]{
		Start: start.State, FirstFrame: start.Frame, Players: start.Players,
		DroppedInput: t.DroppedInput, DropIn: t.DropIn, MaxFrames: t.MaxFrames, ChecksumsOnly: t.ChecksumsOnly,
		NewGame: t.NewGameOn, Over: t.Over, Novelty: t.Novelty, Amend: t.Amend,
		NewPlayers: func(random *rand.Rand) func(*S, []I) {
			return func(state *S, inputs []I) {
				for slot, last := range inputs {
					inputs[slot] = t.NextInput(random, state, slot, last)
				}
			}
		},
	}
	if t.Invariant != nil {
		match.NewChecks = func(rollback.Game[S, I], *S) (_, _ func(*S, []I) *Failure) { return t.invariants, nil }
	}
	return match, nil
}

func (t adapter[S, I]) invariants(state *S, _ []I) *Failure {
	if err := t.Invariant(state); err != nil {
		return &Failure{Check: checkInvariant, Summary: err.Error()}
	}
	return nil
}
