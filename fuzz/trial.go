package fuzz

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/rollback"
)

// play runs every check.
func (t *trial[G, S, I]) play() {
	t.readScript()
	var scripted *Failure // found on the case's own inputs
	t.guard(func() {
		if t.failure != nil {
			return
		}
		truth := t.truth(t.opening)
		t.compareProcessors(truth.sums)
		switch scripted = t.asymmetry; {
		case t.failure != nil:
		case t.Refereed:
			t.newStar().play()
		default:
			t.newMesh().play()
		}
	})
	if t.failure = cmp.Or(t.failure, t.asymmetry); t.failure != nil {
		if t.failure == scripted {
			t.rulings = nil
		}
		t.tally.Frames = max(t.tally.Frames, int64(t.failure.Frame))
	}
}

// account returns the failure as its reader counts frames, from the start of the match.
func (t *trial[G, S, I]) account() *Failure {
	f, players, words := *t.failure, len(t.Peers), t.wordCount()
	f.Inputs = t.Inputs(max(f.Frame, 0), words)
	// The referee's rulings stand in for the case's inputs, as far as they go.
	own := f.Inputs[t.LeadIn.Length():]
	for i, input := range t.rulings[:min(len(t.rulings), len(own)*players)] {
		ruled := t.toWords(input)
		copy(own[i/players][i%players*words:], ruled[:words])
	}
	f.Frame += t.lead
	return &f
}

// recorder is what Match.NewRecorder returned.
type recorder[S any, I comparable] struct {
	add    func(rollback.Confirmed[S, I])
	verify func() *Failure
}

func (t *trial[G, S, I]) record() *recorder[S, I] {
	add, verify := t.match.NewRecorder(t.start)
	return &recorder[S, I]{add, verify}
}

// trial is one playing of a case. It counts frames from the end of the lead-in.
type trial[G, S any, I comparable] struct {
	*casefile.Case[G]
	inputCodec[I]
	match   *Match[S, I]
	script  []I // by frame and slot
	start   *S
	lead    int        // the frame that the game knows start as
	opening attendance // before anyone has left or joined
	truths  []*truth[S]
	// rulings are the inputs that a referee has settled, by frame and slot. Once
	// it is not nil they stand in for the case's.
	rulings []I
	frame   int // the last that any machine began to step

	comparer *fields.Comparer[S]
	witness  *witness[S, I]

	failure, asymmetry *Failure
	tally              Result
}

// newTrial fails if the game's inputs are of a type that cannot be one. The trial has
// failed already if its lead-in panics.
func (w *worker[G, S, I]) newTrial(c *casefile.Case[G], match *Match[S, I]) (*trial[G, S, I], error) {
	codec, err := newInputCodec[I]()
	if err != nil {
		return nil, err
	}
	t := &trial[G, S, I]{Case: c, inputCodec: codec, match: match, lead: match.FirstFrame + c.LeadIn.Length(), tally: Result{Runs: 1}}
	t.guard(func() { t.start = w.leadIn(t) })
	for _, slots := range c.Machines() {
		for _, slot := range slots {
			if c.Peers[slots[0]].Empty {
				t.opening = t.opening.with(slot, 1)
			}
		}
	}
	return t, nil
}

// pastSlots gives the number of a machine or a node that is not a peer, from the one
// that it has among few peers. Those must stay as they are: saved cases' packet losses depend on them.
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
func (t *trial[G, S, I]) pressed(slot, frame int) I {
	if at := (frame-1)*len(t.Peers) + slot; at < len(t.script) {
		return t.script[at]
	}
	return t.fromWords(t.Peers[slot].Input(frame))
}

// readScript decodes the case's inputs once, for all the machines that step them.
func (t *trial[G, S, I]) readScript() {
	script := make([]I, 0, t.Frames*len(t.Peers))
	for frame := 1; frame <= t.Frames; frame++ {
		for slot := range t.Peers {
			script = append(script, t.pressed(slot, frame))
		}
	}
	t.script = script
}

func (t *trial[G, S, I]) input(slot, frame int, seats attendance) I {
	if t.rulings != nil {
		return t.rulings[(frame-1)*len(t.Peers)+slot]
	}
	return t.scripted(slot, frame, seats)
}

func (t *trial[G, S, I]) scripted(slot, frame int, seats attendance) I {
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
	run.game.Copy(&run.state, t.start)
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
	run.game.Step(&run.state, run.inputs, t.lead+run.frame, pass)
}
