package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// play runs every check on a case. The failure is nil if all hold, and the error
// says that the case is not one of this game's.
func play[G, S any, I rollback.Input](game Game[G, S, I], c *casefile.Case[G]) (*Failure, Result, error) {
	match, err := game.Open(c.Setup)
	if err != nil {
		return nil, Result{}, err
	}
	if match.Players != len(c.Peers) {
		return nil, Result{}, fmt.Errorf("the case has %d peers for %d players", len(c.Peers), match.Players)
	}
	if c.Refereed && match.Corrupt == nil {
		return nil, Result{}, errors.New("the case has a referee, and this game cannot")
	}
	for slot, p := range c.Peers {
		if i := slices.IndexFunc(p.Inputs, func(in uint64) bool { return in != uint64(I(in)) }); i >= 0 {
			return nil, Result{}, fmt.Errorf("peers[%d]: the input %x is too wide for this game", slot, p.Inputs[i])
		}
	}
	t := &trial[G, S, I]{Case: c, match: match, tally: Result{Runs: 1}}
	var scripted *Failure // found on the case's own inputs
	t.guard(func() {
		t.truth(departures{})
		switch scripted = t.asymmetry; {
		case t.failure != nil:
		case c.Refereed:
			t.newStar().play()
		default:
			t.newMesh().play()
		}
	})
	failure := cmp.Or(t.failure, t.asymmetry)
	if failure != nil {
		if failure == scripted {
			t.rulings = nil
		}
		failure.Inputs = t.inputsUpTo(failure.Frame)
		t.tally.Frames = max(t.tally.Frames, int64(failure.Frame))
	}
	return failure, t.tally, nil
}

// inputsUpTo lists the referee's rulings as far as they go, and then the case's inputs.
func (t *trial[G, S, I]) inputsUpTo(last int) [][]uint64 {
	frames := t.Inputs(last)
	for i, input := range t.rulings[:min(len(t.rulings), last*len(t.Peers))] {
		frames[i/len(t.Peers)][i%len(t.Peers)] = uint64(input)
	}
	return frames
}

// recorder is what Match.NewRecorder returned.
type recorder[S any, I rollback.Input] struct {
	add    func(rollback.Confirmed[S, I])
	verify func() *Failure
}

func (t *trial[G, S, I]) record() *recorder[S, I] {
	add, verify := t.match.NewRecorder()
	return &recorder[S, I]{add, verify}
}

// trial is one playing of a case.
type trial[G, S any, I rollback.Input] struct {
	*casefile.Case[G]
	match  *Match[S, I]
	truths []*truth
	// rulings are the inputs that a referee has settled, by frame and slot. Once
	// it is not nil they stand in for the case's.
	rulings []I
	frame   int // the last that any machine began to step

	failure, asymmetry *Failure
	tally              Result
}

// fail keeps the first failure.
func (t *trial[G, S, I]) fail(check string, frame int, format string, args ...any) {
	if t.failure == nil {
		t.failure = &Failure{Check: check, Frame: frame, Summary: fmt.Sprintf(format, args...)}
	}
}

func (t *trial[G, S, I]) guard(play func()) {
	defer func() {
		if cause := recover(); cause != nil && t.failure == nil {
			t.fail(checkPanic, t.frame, "%v", cause)
			t.failure.Detail = string(debug.Stack())
		}
	}()
	play()
}

// departures is the first frame played without each slot, or 0.
type departures [casefile.MaxPeers]int

func (t *trial[G, S, I]) input(slot, frame int, left departures) I {
	if t.rulings != nil {
		return t.rulings[(frame-1)*len(t.Peers)+slot]
	}
	if left[slot] != 0 && frame >= left[slot] {
		return t.match.DroppedInput
	}
	return I(t.Peers[slot].Input(frame))
}

// solo is a machine that plays by itself.
type solo[S any, I rollback.Input] struct {
	game   rollback.Game[S, I]
	state  S
	inputs []I
	frame  int
	clock  time.Duration
}

func (t *trial[G, S, I]) boot(id int) *solo[S, I] {
	run := &solo[S, I]{inputs: make([]I, len(t.Peers))}
	run.game = t.match.NewGame(Machine{id, &run.clock})
	run.game.Copy(&run.state, t.match.Start)
	return run
}

func (t *trial[G, S, I]) advance(run *solo[S, I], left departures) {
	run.clock += rollback.DefaultFrameTime
	t.step(run, left, rollback.PassFirst)
}

func (t *trial[G, S, I]) step(run *solo[S, I], left departures, pass rollback.Pass) {
	run.frame++
	t.frame = run.frame
	for slot := range run.inputs {
		run.inputs[slot] = t.input(slot, run.frame, left)
	}
	run.game.Step(&run.state, run.inputs, run.frame, pass)
}
