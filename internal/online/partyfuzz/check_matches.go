package partyfuzz

import (
	"bytes"
	"errors"
	"math/bits"
	"reflect"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// matchKey names a match by its seed, which its hub drew.
type matchKey uint32

// playedMatch is what the first to know of each thing said of a match.
type playedMatch struct {
	setup    sim.Setup
	names    []string
	first    Actor
	sums     map[int]witnessed[uint64] // by confirmed frame
	result   *witnessed[match.Result]
	leaders  *sim.Slots // once anyone has seen it to its end
	players  []*visit
	frames   int // the most that anyone has confirmed
	refereed bool
	corrupt  bool          // somebody's state was made to go wrong
	cutShort bool          // somebody's ended early
	seenAt   time.Duration // when anyone was last in it
}

type witnessed[T uint64 | match.Result] struct {
	value T
	by    Actor
}

// followMatch holds what a party shows of its match to what the others have shown.
func (v *visit) followMatch() {
	if v.match != nil {
		v.noteState()
		if v.match.Over() {
			v.endMatch()
		}
	}
	if m := v.party.Match(); m != v.latest {
		v.beginMatch(m)
		v.followMatch()
	}
}

func (v *visit) beginMatch(m *match.Match) {
	s, key := v.scene, matchKey(m.Setup().Seed)
	played := s.matches[key]
	if played == nil {
		played = &playedMatch{setup: m.Setup(), names: m.Names(), first: v.name, refereed: v.party.Refereed(), sums: map[int]witnessed[uint64]{}}
		s.matches[key] = played
	}
	if !reflect.DeepEqual(played.setup, m.Setup()) || !slices.Equal(played.names, m.Names()) {
		s.fail(ruleSetup, "%s has a match of %v as %+v, and %s of %v as %+v", v.name, m.Names(), m.Setup(), played.first, played.names, played.setup)
	}
	if v.room != nil && !slices.Contains(v.room.matches, played) {
		v.room.matches = append(v.room.matches, played)
		s.reach(groupRooms, v.room.kind())
	}
	if v.party.CameBack() {
		s.reach(groupEvents, eventRejoined)
	} else if v.played > 0 {
		s.reach(groupEvents, eventRematch)
	}
	if v.party.Mods() != nil {
		s.reach(groupEvents, eventMods)
	}
	if m.Local() == 0 {
		s.reach(groupEvents, eventWatched)
	} else {
		played.players = append(played.players, v)
		v.fought++
	}
	if seats := bits.OnesCount(uint(m.Local())); seats != v.players() && (seats > 0 || !v.party.Group()) {
		s.fail(ruleSetup, "%s has %d seats in a match, and came with %d players", v.name, seats, v.players())
	} else if seats > 1 {
		s.reach(groupEvents, eventCouch)
	}
	v.match, v.latest, v.playing, v.corruptAt = m, m, played, 0
	v.confirmed = nil
	v.played++
}

// unsharedFrames is more than a player can confirm on inputs of their own that
// never reach the others, who then go on without those.
const unsharedFrames = 64

type frameSum struct {
	frame int
	sum   uint64
}

func (v *visit) noteState() {
	played, state := v.playing, v.match.Confirmed()
	v.scene.result.Frames += int64(max(int(state.Frame)-played.frames, 0))
	played.seenAt, played.frames = v.scene.now(), max(played.frames, int(state.Frame))
	if frame, n := int(state.Frame), len(v.confirmed); n == 0 || v.confirmed[n-1].frame != frame {
		v.confirmed = append(v.confirmed, frameSum{frame, state.Checksum()})
		v.checkStates(frame - unsharedFrames)
	}
}

func (v *visit) checkStates(upTo int) {
	for played := v.playing; len(v.confirmed) > 0 && v.confirmed[0].frame <= upTo; v.confirmed = v.confirmed[1:] {
		ours := v.confirmed[0]
		switch other, known := played.sums[ours.frame]; {
		case played.corrupt:
		case !known:
			played.sums[ours.frame] = witnessed[uint64]{ours.sum, v.name}
		case other.value != ours.sum:
			v.scene.fail(ruleState, "%s and %s have confirmed different states for frame %d", v.name, other.by, ours.frame)
		}
	}
}

func (v *visit) endMatch() {
	s, played, result, err := v.scene, v.playing, v.match.Result(), v.match.Err()
	if err == nil && v.ending == notEnded {
		played.leaders = new(v.match.Leaders())
	}
	v.match = nil
	s.note(v.name, "has a result: %s", describeResult(result))
	why, failed := errors.AsType[*failure.Failure](err)
	if len(result.Repairs) > 0 {
		s.reach(groupEvents, eventRepaired)
	}
	played.cutShort = played.cutShort || err != nil || v.ending == byChoice
	switch {
	case (result.Desync != nil || len(result.Repairs) > 0) && !played.corrupt:
		s.fail(ruleFalseCause, "%s is told of a desync, and nobody's state went wrong", v.name)
	case result.Desync != nil:
		s.reach(groupEvents, eventDesync)
	case failed:
		v.isTold(why, false)
	case v.ending != byChoice || result.Decided:
		v.checkStates(result.Frames)
		s.checkResult(played, witnessed[match.Result]{result, v.name})
	}
}

// checkResult compares the results of those for whom a match ran its course.
func (s *scene) checkResult(played *playedMatch, theirs witnessed[match.Result]) {
	if played.result == nil {
		played.result = &theirs
		s.reach(groupEvents, map[bool]string{true: eventDecided, false: eventStopped}[theirs.value.Decided])
	}
	if a, b := played.result.value, theirs.value; describeResult(a) != describeResult(b) || a.Checksum != b.Checksum && !played.corrupt {
		s.fail(ruleResult, "%s has the result \"%s\" (%s), and %s \"%s\" (%s)",
			theirs.by, describeResult(b), b.Checksum, played.result.by, describeResult(a), a.Checksum)
	}
}

// checkRefereesResult finds the match by its recording.
func (s *scene) checkRefereesResult(result match.Result) {
	f := s.server.disk.file(result.Recording)
	if f == nil || !result.Decided {
		return
	}
	if r, err := s.reader.Read(bytes.NewReader(f.data)); err == nil && s.matches[matchKey(r.Setup.Seed)] != nil {
		s.checkResult(s.matches[matchKey(r.Setup.Seed)], witnessed[match.Result]{result, theServer})
	}
}

func (v *visit) hearResult(result match.Result) {
	v.followMatch()
	v.unreported--
	// A game that skips to the last frame has nothing more to record.
	follows := v.party.Refereed() || v.entry.Do == doWatch || v.party.Group()
	// And one that leaves a referee has not recorded the frames that were yet to be vouched for.
	// In a match where anybody's state went wrong, that goes for a decided one and a removal too.
	left, corrupt := v.ending == byChoice, v.playing != nil && v.playing.corrupt
	unvouched := v.party.Refereed() && (left && !result.Decided || corrupt && (left || v.party.Failure() != nil))
	v.scene.checkRecording(&v.computer, result, unvouched || follows && (len(result.Repairs) > 0 || v.scene.history.of(v.began, silences, v.scene.everyoneIn(v.room)...).any() || v.room.passes() && slices.ContainsFunc(v.room.visits, hungUp)))
}

// checkRecording holds what a result says of its files to what is on the disk.
func (s *scene) checkRecording(c *computer, result match.Result, maySkip bool) {
	if err := result.RecordingErr; err != nil {
		s.reach(groupEvents, eventNotRecorded)
		if !s.history.of(0, slices.Concat(diskFault, []Action{doFreeze}), c.name).any() && len(result.Parts) < recorder.MaxParts {
			s.fail(ruleBadRecording, "%s has a healthy disk, and is told \"%v\"", c.name, err)
		}
		return
	}
	var last *replay.Replay
	for _, name := range result.Parts {
		f := c.disk.file(name)
		if f.refused {
			s.fail(ruleUnreported, "%s is not told that a write to %s failed", c.name, name)
		}
		last = s.verify(c, f)
		if last != nil && !last.Complete {
			s.fail(ruleBadRecording, "%s is told that %s is whole, and it is cut off", c.name, name)
		}
	}
	switch {
	case len(result.Parts) == 0:
		s.fail(ruleUnreported, "%s is given neither a recording nor an error", c.name)
	case last != nil && last.Last() != result.Frames && !maySkip:
		s.fail(ruleBadRecording, "the match of %s ended at frame %d, and its recording at %d", c.name, result.Frames, last.Last())
	}
}

func (s *scene) verify(c *computer, f *file) *replay.Replay {
	f.checked = true
	r, err := s.reader.Read(bytes.NewReader(f.data))
	if err != nil {
		s.fail(ruleBadRecording, "%s of %s cannot be read: %v", f.name, c.name, err)
		return nil
	}
	if played := s.matches[matchKey(r.Setup.Seed)]; played != nil && played.corrupt && !played.refereed {
		return r // A referee keeps a wrong state out of every recording, and peers cannot.
	}
	if d := r.Verify(); d != nil {
		s.fail(ruleBadRecording, "%s of %s plays differently from frame %d", f.name, c.name, d.Frame)
	}
	s.reach(groupEvents, eventVerified)
	return r
}

// checkFiles verifies what no result vouched for: the files that a crash or a disk cut off.
func (s *scene) checkFiles() {
	for _, c := range s.computers() {
		for _, f := range c.disk.files {
			if !f.checked && len(f.data) > 0 {
				s.verify(c, f)
			}
		}
	}
}

func (s *scene) computers() []*computer {
	all := []*computer{&s.server.computer}
	for _, p := range s.people {
		all = append(all, &p.computer)
	}
	return all
}
