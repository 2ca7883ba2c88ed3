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
func play[G, S any, I comparable](game Game[G, S, I], c *casefile.Case[G]) (*Failure, Result, error) {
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
	if c.DropsIn() && !match.DropIn {
		return nil, Result{}, errors.New("the case has an empty seat or a join, and this game lets nobody drop in")
	}
	t, err := newTrial(c, match)
	if err != nil {
		return nil, Result{}, err
	}
	for slot := range c.Peers {
		if err := t.checkFits(&c.Peers[slot]); err != nil {
			return nil, Result{}, fmt.Errorf("peers[%d]: %w", slot, err)
		}
	}
	var scripted *Failure // found on the case's own inputs
	t.guard(func() {
		t.truth(t.opening)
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
	frames := t.Inputs(last, t.wordCount())
	for i, input := range t.rulings[:min(len(t.rulings), last*len(t.Peers))] {
		words := t.toWords(input)
		copy(frames[i/len(t.Peers)][i%len(t.Peers)*t.wordCount():], words[:t.wordCount()])
	}
	return frames
}

// recorder is what Match.NewRecorder returned.
type recorder[S any, I comparable] struct {
	add    func(rollback.Confirmed[S, I])
	verify func() *Failure
}

func (t *trial[G, S, I]) record() *recorder[S, I] {
	add, verify := t.match.NewRecorder()
	return &recorder[S, I]{add, verify}
}

// trial is one playing of a case.
type trial[G, S any, I comparable] struct {
	*casefile.Case[G]
	inputCodec[I]
	match   *Match[S, I]
	opening attendance // before anyone has left or joined
	truths  []*truth
	// rulings are the inputs that a referee has settled, by frame and slot. Once
	// it is not nil they stand in for the case's.
	rulings []I
	frame   int // the last that any machine began to step

	failure, asymmetry *Failure
	tally              Result
}

// newTrial fails if the game's inputs are of a type that cannot be one.
func newTrial[G, S any, I comparable](c *casefile.Case[G], match *Match[S, I]) (*trial[G, S, I], error) {
	codec, err := newInputCodec[I]()
	t := &trial[G, S, I]{Case: c, inputCodec: codec, match: match, tally: Result{Runs: 1}}
	for _, slots := range c.Machines() {
		for _, slot := range slots {
			if c.Peers[slots[0]].Empty {
				t.opening = t.opening.with(slot, 1)
			}
		}
	}
	return t, err
}

// pastSlots gives the number of a machine or a node that is not a peer, from the one
// that it has among few peers. Those must stay as they are: a link's luck hangs on them.
func (t *trial[G, S, I]) pastSlots(number int) int {
	if len(t.Peers) > casefile.FirstMaxPeers {
		return number + casefile.MaxPeers - casefile.FirstMaxPeers
	}
	return number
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

// attendance lists, in order, each time that a seat falls empty or is taken.
type attendance []turnover

type turnover struct{ slot, frame int }

func (a attendance) with(slot, frame int) attendance {
	return append(slices.Clip(a), turnover{slot, frame})
}

func (a attendance) empty(slot, frame int) (empty bool) {
	for _, t := range a {
		empty = empty != (t.slot == slot && t.frame <= frame)
	}
	return empty
}

// pressed returns what a player presses for a frame, if they are there.
func (t *trial[G, S, I]) pressed(slot, frame int) I { return t.fromWords(t.Peers[slot].Input(frame)) }

func (t *trial[G, S, I]) input(slot, frame int, seats attendance) I {
	if t.rulings != nil {
		return t.rulings[(frame-1)*len(t.Peers)+slot]
	}
	if seats.empty(slot, frame) {
		return t.match.DroppedInput
	}
	return t.pressed(slot, frame)
}

// solo is a machine that plays by itself.
type solo[S any, I comparable] struct {
	game   rollback.Game[S, I]
	state  S
	inputs []I
	frame  int
	clock  time.Duration
}

func (t *trial[G, S, I]) boot(id int) *solo[S, I] {
	run := &solo[S, I]{inputs: make([]I, len(t.Peers))}
	run.game = t.match.NewGame(Machine{t.pastSlots(id), &run.clock})
	run.game.Copy(&run.state, t.match.Start)
	return run
}

func (t *trial[G, S, I]) advance(run *solo[S, I], seats attendance) {
	run.clock += rollback.DefaultFrameTime
	t.step(run, seats, rollback.PassFirst)
}

func (t *trial[G, S, I]) step(run *solo[S, I], seats attendance, pass rollback.Pass) {
	run.frame++
	t.frame = run.frame
	for slot := range run.inputs {
		run.inputs[slot] = t.input(slot, run.frame, seats)
	}
	run.game.Step(&run.state, run.inputs, run.frame, pass)
}
