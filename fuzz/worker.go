package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// maxStarts is how many states a worker keeps, to go on from without playing up to them.
const maxStarts = 256

// worker plays cases, one at a time.
type worker[G, S any, I comparable] struct {
	Game[G, S, I]
	starts  map[*casefile.LeadIn]*S // the state that each leads to
	witness *witness[S, I]          // of the next trial, or nil
}

func newWorker[G, S any, I comparable](game Game[G, S, I]) *worker[G, S, I] {
	return &worker[G, S, I]{Game: game, starts: map[*casefile.LeadIn]*S{}}
}

// openMatch calls Open, and refuses a match that lacks a part.
func (w *worker[G, S, I]) openMatch(setup G) (*Match[S, I], error) {
	if w.Open == nil {
		return nil, errors.New("fuzz: the game has no Open")
	}
	m, err := w.Open(setup)
	switch {
	case err != nil:
		return nil, err
	case m == nil || m.Players < 1 || m.Players > casefile.MaxPeers || m.Start == nil || m.Over == nil || m.NewGame == nil:
		return nil, errors.New("fuzz: Open must return a Match with Start, Over, NewGame and 1 to 8 Players")
	}
	return m, nil
}

// open readies a trial, or says that the case is not one of this game's.
func (w *worker[G, S, I]) open(c *casefile.Case[G]) (*trial[G, S, I], error) {
	match, err := w.openMatch(c.Setup)
	switch {
	case err != nil:
		return nil, err
	case match.Players != len(c.Peers):
		return nil, fmt.Errorf("the case has %d peers for %d players", len(c.Peers), match.Players)
	case c.Refereed && match.Corrupt == nil:
		return nil, errors.New("the case has a referee, and this game cannot")
	case c.DropsIn() && !match.DropIn:
		return nil, errors.New("the case has an empty seat or a join, and this game lets nobody drop in")
	}
	return w.newTrial(c, match)
}

// play runs every check on a case. The trial's failure is nil if all hold.
func (w *worker[G, S, I]) play(c *casefile.Case[G]) (*trial[G, S, I], error) {
	t, err := w.open(c)
	if err != nil {
		return nil, err
	}
	for slot := range c.Peers {
		if err := t.checkFits(&c.Peers[slot].Presses); err != nil {
			return nil, fmt.Errorf("peers[%d]: %w", slot, err)
		}
	}
	t.witness = w.witness
	t.play()
	return t, nil
}

// leadIn returns the state at the end of a lead-in, playing only what it has not before.
func (w *worker[G, S, I]) leadIn(t *trial[G, S, I]) *S {
	var parts []*casefile.LeadIn
	from, known := t.match.Start, t.LeadIn
	for ; known != nil && w.starts[known] == nil; known = known.Before {
		parts = append(parts, known)
	}
	if known != nil {
		from = w.starts[known]
	}
	if len(parts) == 0 {
		return from
	}
	var clock time.Duration
	game, state, inputs := t.match.NewGame(Machine{t.pastSlots(offline), &clock}), new(S), make([]I, len(t.Peers))
	game.Copy(state, from)
	frame := t.match.FirstFrame + known.Length()
	for _, part := range slices.Backward(parts) {
		for i := 1; i <= part.Frames && !t.match.Over(state); i++ {
			for slot := range inputs {
				inputs[slot] = t.fromWords(part.Slots[slot].At(i))
			}
			clock += rollback.DefaultFrameTime
			game.Step(state, inputs, frame+i, rollback.PassFirst)
		}
		frame += part.Frames
	}
	if len(w.starts) == maxStarts {
		clear(w.starts)
	}
	w.starts[t.LeadIn] = state
	return state
}

const (
	// repeatBudget bounds, in frames, the repeats of a case that does not say how often it fails.
	repeatBudget = 20_000
	// sampleTries is enough to say how often a case fails, once it has failed sampleFailures times.
	sampleTries, sampleFailures = 20, 4
	mostTries                   = 3000
)

// patience returns after how many passes in a row a case's bug is taken to be gone. That
// is wrong one time in a million, even if it fails half as often as when it was saved.
func patience[G any](c *casefile.Case[G]) int {
	triesAt := func(rate float64) int { return int(min(math.Log(1e-6)/math.Log1p(-rate)+1, mostTries)) }
	switch found := c.Found; {
	case found.Failed > 0:
		return triesAt(float64(found.Failed) / (float64(found.Tries) + 2) / 2)
	case found.Check == "":
		return 1
	}
	return min(max(repeatBudget/(trialCost+c.Frames), 5), triesAt(0.05))
}

// repeat plays a case until it is sure to pass, or can say how often it fails. It returns
// the first trial that failed or else the last, and whether chance has a part.
func (w *worker[G, S, I]) repeat(ctx context.Context, c *casefile.Case[G]) (first *trial[G, S, I], chance bool, err error) {
	sample, most := min(max(repeatBudget/(trialCost+c.Frames), 2), sampleTries), patience(c)
	failed, tries := 0, 0
	for done := false; !done; {
		t, err := w.play(c)
		if err != nil {
			return nil, false, err
		}
		if tries++; failed == 0 {
			first = t
		}
		if t.failure != nil {
			failed++
			chance = chance || !t.failure.alike(first.failure)
		}
		done = ctx.Err() != nil || failed == 0 && tries >= most ||
			failed > 0 && tries >= sample && (failed >= min(sampleFailures, tries) || tries >= most)
	}
	if failed > 0 {
		first.noteTries(failed, tries, chance)
	}
	return first, chance || failed < tries, nil
}

func (t *trial[G, S, I]) noteTries(failed, tries int, varies bool) {
	f := t.failure
	f.Failed, f.Tries = failed, tries
	switch {
	case !varies && failed == tries:
	case f.unsummed:
		f.Advice = adviceChance + " " + f.Advice
	default:
		f.Advice = adviceChance
	}
}
