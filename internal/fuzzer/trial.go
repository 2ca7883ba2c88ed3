package fuzzer

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// Tally counts what some runs did.
type Tally struct {
	Runs   int64
	Frames int64 // of matches, each counted once
	// The rest are summed over the peers.
	Rollbacks, Resimulated, StalledTicks, Packets int64
	Overruled, Repairs                            int64 // by a referee
	MaxRollback                                   int
	// Faults counts those that came before their match had ended, by Kind.
	Faults [KindCount]int64
}

func (t *Tally) add(more *Tally) {
	t.Runs += more.Runs
	t.Frames += more.Frames
	t.Rollbacks += more.Rollbacks
	t.Resimulated += more.Resimulated
	t.StalledTicks += more.StalledTicks
	t.Packets += more.Packets
	t.Overruled += more.Overruled
	t.Repairs += more.Repairs
	t.MaxRollback = max(t.MaxRollback, more.MaxRollback)
	for kind, n := range more.Faults {
		t.Faults[kind] += n
	}
}

func (t *Tally) addSession(stats rollback.Stats) {
	t.add(&Tally{
		Rollbacks: int64(stats.Rollbacks), Resimulated: int64(stats.Resimulated),
		StalledTicks: int64(stats.StalledTicks), MaxRollback: stats.MaxRollback,
		Overruled: int64(stats.Overruled), Repairs: int64(stats.Repairs),
	})
}

// Play runs every check on a case. The failure is nil if all hold, and the error
// says that the case is not one of this game's.
func Play[G, S any, I rollback.Input](target Target[G, S, I], c *Case[G]) (*Failure, Tally, error) {
	match, err := target.Open(c.Setup)
	if err != nil {
		return nil, Tally{}, err
	}
	if match.Players != len(c.Peers) {
		return nil, Tally{}, fmt.Errorf("the case has %d peers for %d players", len(c.Peers), match.Players)
	}
	if c.Refereed && match.Corrupt == nil {
		return nil, Tally{}, errors.New("the case has a referee, and this game cannot")
	}
	for slot, p := range c.Peers {
		if i := slices.IndexFunc(p.Inputs, func(in uint64) bool { return in != uint64(I(in)) }); i >= 0 {
			return nil, Tally{}, fmt.Errorf("peers[%d]: the input %x is too wide for this game", slot, p.Inputs[i])
		}
	}
	t := &trial[G, S, I]{Case: c, match: match, tally: Tally{Runs: 1}}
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
		if failure != scripted {
			for _, input := range t.rulings {
				failure.Rulings = append(failure.Rulings, uint64(input))
			}
		}
		t.tally.Frames = max(t.tally.Frames, int64(failure.Frame))
	}
	return failure, t.tally, nil
}

// trial is one playing of a case.
type trial[G, S any, I rollback.Input] struct {
	*Case[G]
	match  *Match[S, I]
	truths []*truth
	// rulings are the inputs that a referee has settled, by frame and slot. Once
	// it is not nil they stand in for the case's.
	rulings []I
	frame   int // the last that any machine began to step

	failure, asymmetry *Failure
	tally              Tally
}

// fail keeps the first failure.
func (t *trial[G, S, I]) fail(check Check, frame int, format string, args ...any) {
	if t.failure == nil {
		t.failure = &Failure{Check: check, Frame: frame, Summary: fmt.Sprintf(format, args...)}
	}
}

func (t *trial[G, S, I]) guard(play func()) {
	defer func() {
		if cause := recover(); cause != nil && t.failure == nil {
			t.fail(Panic, t.frame, "%v", cause)
			t.failure.Detail = string(debug.Stack())
		}
	}()
	play()
}

// departures is the first frame played without each slot, or 0.
type departures [MaxPeers]int

func (t *trial[G, S, I]) input(slot, frame int, left departures) I {
	if t.rulings != nil {
		return t.rulings[(frame-1)*len(t.Peers)+slot]
	}
	if left[slot] != 0 && frame >= left[slot] {
		return t.match.Left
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
	run.game = t.match.Boot(Machine{id, &run.clock})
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
