package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// setup is the game's part of a case, as stored.
type setup struct {
	Players int    `json:"players"`
	Seed    uint64 `json:"seed"`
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
	if t.Over == nil {
		t.Over = func(*S) bool { return false }
	}
	switch {
	case err != nil:
		return t, fmt.Errorf("fuzz: %w", err)
	case t.NewGame == nil || t.NewState == nil:
		return t, errors.New("fuzz: the target needs NewGame and NewState")
	case t.MinPlayers < 1 || t.MinPlayers > t.MaxPlayers || t.MaxPlayers > casefile.MaxPeers:
		return t, fmt.Errorf("fuzz: the game is for %d to %d players, want 1 to %d", t.MinPlayers, t.MaxPlayers, casefile.MaxPeers)
	case t.MaxFrames < 1 || t.MaxFrames > casefile.MaxFrames:
		return t, fmt.Errorf("fuzz: MaxFrames is %d, want 1 to %d", t.MaxFrames, casefile.MaxFrames)
	}
	return t, nil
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
	return setup{t.MinPlayers + random.IntN(t.MaxPlayers-t.MinPlayers+1), uint64(random.Uint32())}
}

func (t adapter[S, I]) open(s setup) (*Match[S, I], error) {
	if s.Players < t.MinPlayers || s.Players > t.MaxPlayers {
		return nil, fmt.Errorf("the case has %d players, and the game is for %d to %d", s.Players, t.MinPlayers, t.MaxPlayers)
	}
	match := &Match[S, I]{
		Start: t.NewState(s.Players, s.Seed), Players: s.Players, DroppedInput: t.DroppedInput, DropIn: t.DropIn, MaxFrames: t.MaxFrames,
		NewGame: func(Machine) rollback.Game[S, I] { return t.NewGame() },
		Over:    t.Over,
		Diff:    diff[S],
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
