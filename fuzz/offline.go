package fuzz

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/rollback"
)

// truth is the match as one machine plays it with no rollback. The network
// decides on which frame a player leaves or joins, so a case can have several.
type truth[S any] struct {
	seats attendance
	sums  []uint64 // by frame; that of frame 0 is not used
	// samples are copies of a few frames, to compare with other machines' field by field.
	samples map[int]*S
}

// truth returns the offline run with the given attendance, and checks it as it
// is first played. It stops short at a failure.
func (t *trial[G, S, I]) truth(seats attendance) *truth[S] {
	if i := slices.IndexFunc(t.truths, func(known *truth[S]) bool { return slices.Equal(known.seats, seats) }); i >= 0 {
		return t.truths[i]
	}
	truth := &truth[S]{seats: seats, sums: make([]uint64, 1, t.Frames+1)}
	t.truths = append(t.truths, truth)

	// Up to the last turnover, an earlier truth has been through the checks.
	run := t.boot(offline)
	t.witness.open(nameOffline, run.game, nil, t.lead, &run.state)
	for len(seats) > 0 && run.frame < seats[len(seats)-1].frame-1 {
		t.advance(run, seats)
		t.extend(truth, run)
	}
	var again *resimulation[G, S, I]
	if len(t.truths) == 1 {
		t.comparer, again = fields.NewComparer(run.game.Copy), t.newResimulation()
	}
	checks := t.newChecks(run)
	for run.frame < t.Frames && !t.match.Over(&run.state) {
		t.advance(run, seats)
		if !t.audit(checks, run) {
			if t.witness != nil {
				t.witness.see(nameOffline, t.lead, run.confirmed(run.game.Checksum(&run.state)))
			}
			return truth
		}
		t.extend(truth, run)
		if again != nil && !again.follow(run, truth.sums[run.frame]) {
			return truth
		}
	}
	return truth
}

// sampleEvery is the least time between a truth's samples, in frames.
const sampleEvery = 64

// extend adds the offline machine's frame to a truth.
func (t *trial[G, S, I]) extend(truth *truth[S], run *solo[S, I]) {
	truth.sums = append(truth.sums, run.game.Checksum(&run.state))
	t.witness.see(nameOffline, t.lead, run.confirmed(truth.sums[run.frame]))
	if !t.match.ChecksumsOnly && (run.frame%max(sampleEvery, t.Frames/32) == 0 || run.frame == t.Frames) {
		if truth.samples == nil {
			truth.samples = map[int]*S{}
		}
		truth.samples[run.frame] = copyOf(run.game, &run.state)
	}
}

func copyOf[S any, I comparable](game rollback.Game[S, I], state *S) *S {
	fresh := new(S)
	game.Copy(fresh, state)
	return fresh
}

func (run *solo[S, I]) confirmed(checksum uint64) rollback.Confirmed[S, I] {
	return rollback.Confirmed[S, I]{Frame: run.frame, Inputs: run.inputs, State: &run.state, Checksum: checksum}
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

func (t *truth[S]) holds(frame int, sum uint64) bool {
	return frame < len(t.sums) && t.sums[frame] == sum
}

// agrees reports whether a machine's confirmed frame is the truth's.
func (t *trial[G, S, I]) agrees(truth *truth[S], game rollback.Game[S, I], c rollback.Confirmed[S, I]) bool {
	if !truth.holds(c.Frame, c.Checksum) {
		return false
	}
	sample := truth.samples[c.Frame]
	if sample == nil || t.comparer.Compare(sample, c.State).Differences == nil {
		return true
	}
	// The sample is a copy, so whatever Copy leaves out must be left out of both.
	return t.comparer.Compare(sample, copyOf(game, c.State)).Differences == nil
}

// differs fails a check because someone's state is not the truth's.
func (t *trial[G, S, I]) differs(check string, truth *truth[S], frame int, who string, state *S, summary string) {
	run := t.recall(frame, truth)
	if sample := truth.samples[frame]; sample != nil {
		t.contrast(check, run.game, frame, sample, who, copyOf(run.game, state), summary)
	} else {
		t.contrast(check, run.game, frame, copyOf(run.game, &run.state), who, copyOf(run.game, state), summary)
	}
}

// contrast fails a check on two states of one frame, and says what their fields suggest.
func (t *trial[G, S, I]) contrast(check string, game rollback.Game[S, I], frame int, offline *S, who string, state *S, summary string) {
	found := t.comparer.Compare(offline, state)
	f := &Failure{Check: check, Frame: frame, Summary: summary, Sides: [2]string{nameOffline, who}}
	for _, d := range found.Differences {
		f.Fields = append(f.Fields, Field{d.Field, d.A, d.B})
	}
	switch f.unsummed = f.Fields != nil && game.Checksum(offline) == game.Checksum(state); {
	case f.Fields == nil:
		f.Advice = adviceNoField
	case f.unsummed:
		f.Advice = found.Advice()
	case found.Uncopied != "":
		f.Advice = "Copy leaves out " + found.Uncopied + "."
	case check == checkResimulate:
		f.Advice = adviceOutside
	default:
		f.Advice = advicePeers
	}
	t.failure = f
}

// recallTries is how often a frame is stepped, to have it come out as it once did.
const recallTries = 500

// recall plays a truth again, up to a frame. If the game depends on chance a step may go
// another way, so it is made again until it has the checksum that it had.
func (t *trial[G, S, I]) recall(frame int, truth *truth[S]) *solo[S, I] {
	run, before, tries := t.boot(offline), new(S), 0
	for run.frame < frame {
		run.game.Copy(before, &run.state)
		t.advance(run, truth.seats)
		for ; tries < recallTries && run.frame < len(truth.sums) && !truth.holds(run.frame, run.game.Checksum(&run.state)); tries++ {
			run.game.Copy(&run.state, before)
			run.frame--
			t.step(run, truth.seats, rollback.PassFirst)
		}
		if tries < recallTries {
			tries = 0
		}
	}
	return run
}

// lowSums returns what a case holds of the offline run's checksums, in hex.
func (t *trial[G, S, I]) lowSums(sums []uint64) string {
	game := t.boot(offline).game
	low, chain := make([]byte, 0, 2*len(sums)+2), uint64(0)
	for _, sum := range slices.Concat([]uint64{game.Checksum(t.match.Start), game.Checksum(t.start)}, sums[1:]) {
		chain = rollback.ChainChecksum(chain, sum)
		low = binary.BigEndian.AppendUint16(low, uint16(chain))
	}
	return hex.EncodeToString(low)
}

// sign gives the case the checksums of the frames before one.
func (t *trial[G, S, I]) sign(before int) {
	if len(t.truths) > 0 {
		maker, sums := recording.ThisMaker(), t.truths[0].sums
		t.guard(func() {
			t.Sums = &casefile.Sums{Build: maker.Build, Processor: maker.Processor, Low: t.lowSums(sums[:max(min(before, len(sums)), 1)])}
		})
	}
}

// compareProcessors holds the offline run to the case's checksums. On the processor that
// made them they could only show that the game has changed, and so they do in another
// build, or if even the first state differs.
func (t *trial[G, S, I]) compareProcessors(sums []uint64) {
	const digits = 4
	here, saved := recording.ThisMaker(), t.Sums
	if t.failure != nil || saved == nil || strings.EqualFold(saved.Processor, here.Processor) || !strings.EqualFold(saved.Build, here.Build) {
		return
	}
	ours := t.lowSums(sums)
	for at := 0; at+digits <= min(len(ours), len(saved.Low)); at += digits {
		if strings.EqualFold(ours[at:at+digits], saved.Low[at:at+digits]) {
			continue
		}
		if at > 0 {
			t.fail(checkProcessor, at/digits-1, "the same inputs give another state on %s than they did on %.20s", here.Processor, saved.Processor)
			t.failure.Advice = adviceProcessor
		}
		return
	}
}
