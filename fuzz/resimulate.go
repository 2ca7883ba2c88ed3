package fuzz

import (
	"fmt"

	"github.com/backstep-game/backstep/rollback"
)

// resimulation is a second machine, which steps every frame twice on the right inputs: it
// saves, steps Depth frames, loads and steps them again. It takes those second steps
// beside the offline machine, so that a failure has the very two states that differed.
type resimulation[G, S any, I comparable] struct {
	*trial[G, S, I]
	run      *solo[S, I]
	from, to int // it has rolled back from the one to the other
	saved    S
	first    S // of frame to, as first stepped
	firstSum uint64
	panicked *Failure // in those first steps
}

func (t *trial[G, S, I]) newResimulation() *resimulation[G, S, I] {
	r := &resimulation[G, S, I]{trial: t, run: t.boot(resimulating)}
	t.witness.open(nameAgain, r.run.game, nil, t.lead, &r.run.state)
	return r
}

// runAhead takes the first steps, and rolls them back.
func (r *resimulation[G, S, I]) runAhead() {
	run := r.run
	r.from = run.frame
	run.game.Copy(&r.saved, &run.state)
	r.guard(func() {
		for run.frame == r.from || run.frame < min(r.from+r.Depth, r.Frames) && !r.match.Over(&run.state) {
			r.advance(run, r.opening)
		}
	})
	// A panic waits until the offline machine is there, which may find its cause on the way.
	r.panicked, r.failure = r.failure, nil
	r.to, r.firstSum = run.frame, 0
	if r.panicked == nil {
		r.firstSum = run.game.Checksum(&run.state)
		run.game.Copy(&r.first, &run.state)
	}
	run.game.Copy(&run.state, &r.saved)
	run.frame = r.from
}

// follow steps the frame that the offline machine just has, and reports whether the two agree.
func (r *resimulation[G, S, I]) follow(offline *solo[S, I], sum uint64) bool {
	run := r.run
	if run.frame == r.to {
		r.runAhead()
	}
	r.step(run, r.opening, rollback.PassRollback)
	if r.witness != nil {
		r.witness.see(nameAgain, r.lead, run.confirmed(run.game.Checksum(&run.state)))
	}
	r.comparer.Note(&offline.state)
	switch {
	case !r.same(&offline.state, sum):
		r.contrast(checkResimulate, run.game, run.frame, &offline.state, nameAgain, &run.state,
			fmt.Sprintf("rolling back from frame %d to %d and stepping the same inputs again gives another state", r.lead+r.to, r.lead+r.from))
	case run.frame != r.to:
	case r.panicked != nil:
		r.failure = r.panicked
	case r.firstSum != sum:
		r.contrast(checkResimulate, run.game, run.frame, copyOf(run.game, &offline.state), "second run", copyOf(run.game, &r.first),
			"a second run of the same inputs gives another state")
	}
	return r.failure == nil
}

// same trusts equal fields to have equal checksums, which the first steps bear out.
func (r *resimulation[G, S, I]) same(offline *S, sum uint64) bool {
	if r.match.ChecksumsOnly {
		return r.run.game.Checksum(&r.run.state) == sum
	}
	return r.comparer.Compare(offline, &r.run.state).Differences == nil
}
