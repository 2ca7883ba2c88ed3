package fuzz

import (
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/rollback"
)

// truth is the match as one machine plays it with no rollback. The network
// decides on which frame a player leaves or joins, so a case can have several.
type truth struct {
	seats attendance
	sums  []uint64 // by frame; that of frame 0 is not used
}

// truth returns the offline run with the given attendance, and checks it as it
// is first played. It stops short at a failure.
func (t *trial[G, S, I]) truth(seats attendance) *truth {
	if i := slices.IndexFunc(t.truths, func(known *truth) bool { return slices.Equal(known.seats, seats) }); i >= 0 {
		return t.truths[i]
	}
	truth := &truth{seats: seats, sums: make([]uint64, 1, t.Frames+1)}
	t.truths = append(t.truths, truth)

	// Up to the last turnover, an earlier truth has been through the checks.
	run := t.boot(offline)
	for len(seats) > 0 && run.frame < seats[len(seats)-1].frame-1 {
		t.advance(run, seats)
		truth.sums = append(truth.sums, run.game.Checksum(&run.state))
	}
	checks := t.newChecks(run)
	for run.frame < t.Frames && !t.match.Over(&run.state) {
		t.advance(run, seats)
		if !t.audit(checks, run) {
			return truth
		}
		truth.sums = append(truth.sums, run.game.Checksum(&run.state))
	}
	if len(t.truths) == 1 {
		t.resimulate(truth)
	}
	return truth
}

// checks is what Match.NewChecks returned.
type checks[S any, I comparable] struct{ invariants, symmetry func(*S, []I) *Failure }

func (t *trial[G, S, I]) newChecks(run *solo[S, I]) (c checks[S, I]) {
	if t.match.NewChecks != nil {
		c.invariants, c.symmetry = t.match.NewChecks(run.game, &run.state)
	}
	return c
}

// audit shows the game's checks a frame, and reports whether play can go on.
func (t *trial[G, S, I]) audit(c checks[S, I], run *solo[S, I]) bool {
	if c.invariants != nil {
		if f := c.invariants(&run.state, run.inputs); f != nil {
			f.Frame, t.failure = run.frame, f
			return false
		}
	}
	if c.symmetry != nil && t.asymmetry == nil {
		if t.asymmetry = c.symmetry(&run.state, run.inputs); t.asymmetry != nil {
			t.asymmetry.Frame = run.frame
		}
	}
	return true
}

// resimulate plays the match on a second machine, which steps every frame twice
// on the right inputs: it saves, steps Depth frames, loads and steps them again.
func (t *trial[G, S, I]) resimulate(truth *truth) {
	run, last := t.boot(resimulating), len(truth.sums)-1
	saved := make([]S, min(t.Depth, last)+1)
	for run.frame < last {
		from, to := run.frame, min(run.frame+t.Depth, last)
		run.game.Copy(&saved[0], &run.state)
		for run.frame < to {
			t.advance(run, truth.seats)
			run.game.Copy(&saved[run.frame-from], &run.state)
		}
		if !truth.holds(to, run.game.Checksum(&run.state)) {
			t.differs(checkResimulate, truth, to, "second run", &run.state, "a second run of the same inputs gives another state")
			return
		}
		run.game.Copy(&run.state, &saved[0])
		for run.frame = from; run.frame < to; {
			t.step(run, truth.seats, rollback.PassRollback)
			if t.match.Same != nil && t.match.Same(&run.state, &saved[run.frame-from]) {
				continue
			}
			if !truth.holds(run.frame, run.game.Checksum(&run.state)) {
				t.differs(checkResimulate, truth, run.frame, "after rollback", &run.state,
					fmt.Sprintf("rolling back from frame %d to %d and stepping the same inputs again gives another state", to, from))
				return
			}
		}
	}
}

func (t *truth) holds(frame int, sum uint64) bool { return frame < len(t.sums) && t.sums[frame] == sum }

// differs fails a check because someone's state is not the truth's, which is
// played again to name the fields.
func (t *trial[G, S, I]) differs(check string, truth *truth, frame int, who string, state *S, summary string) {
	fields := t.match.Diff(t.stateAt(frame, truth.seats), state)
	t.failure = &Failure{Check: check, Frame: frame, Summary: summary, Sides: [2]string{"offline", who}, Fields: fields}
}

func (t *trial[G, S, I]) stateAt(frame int, seats attendance) *S {
	run := t.boot(offline)
	for run.frame < frame {
		t.advance(run, seats)
	}
	return &run.state
}
