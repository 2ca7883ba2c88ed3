// Package partyfuzz fuzzes all that surrounds an online match. From one seed it
// deals a scene in which people host, join, watch, crash and leave while links,
// servers, disks and logs fail. It plays that with the real parties, referee and
// room server's rules, in virtual time and on one goroutine at a time, and holds
// what everyone is told to what really happened. The first scene to fail is shrunk.
//
// It drives a party only as a screen does, and opens no socket or file.
package partyfuzz

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/runs"
)

// Options says which scenes to play.
type Options struct {
	runs.Limits
	Seed  uint64
	Plant string
	// Progress, if set, is given the result so far after each scene, one call at a
	// time. The last has any failure, as it was before shrinking.
	Progress func(Result)
}

// Result is what some scenes did.
type Result struct {
	Runs int64
	// Frames are those of matches, each counted once, and Played is virtual time.
	Frames  int64
	Played  time.Duration
	Reached Reached
	// Failure is nil if every check held. After a search, Case is the smallest
	// found that fails so, and Dealt is the one that it was shrunk from.
	Failure     *Failure
	Case, Dealt *Case
}

// Search plays the seed's scenes in order until one fails, and shrinks that one.
// The number of workers does not change what is found.
func Search(ctx context.Context, options Options) (Result, error) {
	s, err := NewSearcher(options)
	if err != nil {
		return Result{}, err
	}
	return s.Play(ctx, options.Limits), nil
}

// Searcher is a Search that is made a part at a time.
type Searcher struct {
	options Options
	stages  []*stage
	total   Result
}

// NewSearcher ignores the options' Limits.
func NewSearcher(options Options) (*Searcher, error) {
	plant, err := findPlant(options.Plant)
	options.Plant = plant.Name
	return &Searcher{options: options, total: Result{Reached: Reached{}}}, err
}

// Play plays the next scenes, and returns the result of all so far. After a failure it must not be called again.
func (s *Searcher) Play(ctx context.Context, limits runs.Limits) Result {
	options, total, before, workers := s.options, &s.total, int(s.total.Runs), 0
	newWorker := func() func(int) (Result, bool) {
		if workers++; workers > len(s.stages) {
			s.stages = append(s.stages, newStage())
		}
		st := s.stages[workers-1]
		return func(run int) (Result, bool) {
			c := deal(options.Seed, before+run, options.Plant)
			result := st.play(c)
			result.Dealt = c
			return result, result.Failure != nil
		}
	}
	runs.Play(ctx, limits, newWorker, func(r Result) {
		total.Runs, total.Frames, total.Played = total.Runs+r.Runs, total.Frames+r.Frames, total.Played+r.Played
		for thing, count := range r.Reached {
			total.Reached[thing] += count
		}
		if r.Failure != nil {
			total.Failure, total.Dealt = r.Failure, r.Dealt
		}
		if options.Progress != nil {
			options.Progress(*total)
		}
	})
	if total.Failure != nil {
		total.Case, total.Failure = shrink(ctx, newStage(), total.Dealt.clone(), total.Failure)
	}
	return *total
}

// Play runs every check on a case from Decode.
func Play(c *Case) Result { return newStage().play(c) }

// stage is what one worker keeps from scene to scene.
type stage struct {
	rules, otherRules *sim.Rules
	reader            replay.Reader
	verbose           bool // the timeline has each game's network log too
}

func newStage() *stage {
	st := &stage{rules: briefRules(), otherRules: briefRules()}
	st.otherRules.Characters[0].Health++
	return st
}

// pack and unpack stand in for the files of the two sets of rules.
func (st *stage) pack(rules *sim.Rules) []byte {
	return []byte(strconv.FormatBool(rules == st.rules))
}

func (st *stage) unpack(mods []byte) (*sim.Rules, error) {
	if usual, err := strconv.ParseBool(string(mods)); usual || err != nil {
		return st.rules, err
	}
	return st.otherRules, nil
}

// briefRules make a match last a few seconds, and cost little to hash and to record.
func briefRules() *sim.Rules {
	builtin := content.Builtin()
	rules := &sim.Rules{Version: builtin.Version, Tuning: builtin.Tuning, Arena: builtin.Arena, Characters: slices.Clone(builtin.Characters[:2])}
	rules.Tuning.Intro, rules.Tuning.SlowMotion, rules.Tuning.Outro, rules.Arena.SuddenDeath = 1, 4, 20, sim.FrameRate/2
	for i := range rules.Characters {
		c := &rules.Characters[i]
		c.Health, c.Look, c.Walk = 1, "", 2*c.Walk
		jab := c.Moves[0]
		jab.Cancels = nil
		c.Moves, c.Commands, c.Shots = []sim.Move{jab}, []sim.Command{{Buttons: sim.Light}}, nil
	}
	for mode := range sim.ModeCount {
		stage := builtin.Stages[builtin.StagesFor(mode)[0]]
		stage.Look = ""
		rules.Stages = append(rules.Stages, stage)
	}
	return rules
}
