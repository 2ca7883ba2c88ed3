package fuzz

import (
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// pad is an input of three words, with padding in it.
type pad struct {
	Gone   bool
	Sticks [4]int16
	Mouse  [2]int32
}

// tally's state is a hash of every input. With a bug, one bit of the last word is
// remembered outside it.
type tally struct{ bug, seen bool }

func (g *tally) Step(s *uint64, inputs []pad, _ int, _ rollback.Pass) {
	for _, in := range inputs {
		if g.seen {
			*s++
		}
		g.seen = g.seen || g.bug && in.Mouse[1] < 0
		*s = rollback.ChainChecksum(*s, uint64(in.Sticks[3])<<32^uint64(in.Mouse[1]))
	}
}
func (*tally) Copy(dst, src *uint64)     { *dst = *src }
func (*tally) Checksum(s *uint64) uint64 { return *s }

func tallying(bug bool) Target[uint64, pad] {
	return Target[uint64, pad]{
		NewGame:    func() rollback.Game[uint64, pad] { return &tally{bug: bug} },
		NewState:   func(_ int, seed uint64) *uint64 { return &seed },
		MinPlayers: 1, MaxPlayers: 8, DropIn: true, DroppedInput: pad{Gone: true},
	}
}

func TestAGameOfOneToEightWithStructInputsPasses(t *testing.T) {
	result, err := Run(t.Context(), tallying(false), Options{Seed: 1, Runs: 150})
	if err != nil || result.Failure != nil || result.faults[casefile.Join] == 0 {
		t.Fatalf("got %+v, %v", result, err)
	}
}

func TestABugInTheLastWordOfAnInputShrinksToItsBits(t *testing.T) {
	result, err := Run(t.Context(), tallying(true), Options{Seed: 1, Runs: 50})
	if err != nil || result.Failure == nil {
		t.Fatalf("got %+v, %v", result, err)
	}
	saved := result.Failure.Case
	c, err := decode(string(saved))
	if err != nil || c.Size().Presses != 1 || !strings.HasPrefix(string(saved), `{"fuzz_case":2`) {
		t.Errorf("%v in %s", err, saved)
	}
	if again, err := Repro(tallying(true), saved); again == nil || err != nil {
		t.Errorf("played again: %v, %v", again, err)
	}
	if _, err := Repro(sound, saved); err == nil {
		t.Error("another game took the case")
	}
}

// everySeat is a case of version 2, as Encode lays it out. It must always read.
const everySeat = `{"fuzz_case":2,
 "found":{"seed":7,"run":2,"check":"peers","frame":12},
 "frames":600,"rollback_depth":3,
 "peers":[
  {"delay":1,"window":8,"inputs":"0*3 1a00 200*100","more_inputs":["7*50","0*9 80"]},
  {"delay":3,"window":8,"with":0,"inputs":"100*40"},
  {"delay":4,"window":8,"lockstep":true,"inputs":""},
  {"delay":0,"window":8,"empty":true,"inputs":"300*600"},
  {"delay":2,"window":8,"with":3,"inputs":"0*400 100"}],
 "faults":[
  {"kind":"latency","peer":0,"to":3,"both":true,"amount":30},
  {"kind":"join","peer":3,"at_ms":500,"for_ms":200,"amount":1}],
 "link_seed":5,
 "game":{"players":5,"seed":9}}
`

func TestACaseOfVersionTwoPlaysEveryKindOfSeat(t *testing.T) {
	c, err := decode(everySeat)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := c.Encode(); err != nil || string(text) != everySeat {
		t.Errorf("encoded as %s, %v", text, err)
	}
	target, _ := adapt(tallying(false))
	if failure, tally, err := play(target.game(), c); failure != nil || err != nil || tally.Frames != 600 || tally.faults[casefile.Join] != 1 {
		t.Errorf("got %+v, %+v, %v", failure, tally, err)
	}
	for _, bad := range []struct{ old, changed, words string }{
		{`"with":0`, `"with":1`, "with must be a lower slot"},
		{`"with":3`, `"with":3,"lockstep":true`, "only the lowest slot"},
		{`"lockstep":true`, `"lockstep":true,"run_ahead":1`, "lockstep cannot go with"},
		{`"join","peer":3`, `"join","peer":4`, "happens to a whole machine"},
		{`"for_ms":200,`, "", "a join needs a for_ms"},
		{`"frames":600`, `"frames":600,"state_padding":9`, "only a refereed case"},
		{`"7*50"`, strings.Repeat(`"7*50",`, 8) + `""`, "at most 7 more_inputs"},
	} {
		if _, err := decode(strings.Replace(everySeat, bad.old, bad.changed, 1)); err == nil || !strings.Contains(err.Error(), bad.words) {
			t.Errorf("with %s: got %v, want %q", bad.changed, err, bad.words)
		}
	}
}

// The one who drops in has confirmed the last frame, and the other has played it without them.
func TestAPlayerTurnedAwayOnTheLastFrameDoesNotEndAsIfTheyHadPlayed(t *testing.T) {
	const found = `{"fuzz_case":2,"frames":160,"rollback_depth":1,"link_seed":2585304759,"game":{"players":2,"seed":1},
		"peers":[{"delay":0,"window":8,"empty":true,"inputs":"100*160"},{"delay":3,"window":8,"inputs":""}],
		"faults":[{"kind":"outage","peer":0,"to":1,"at_ms":2378,"for_ms":576},{"kind":"join","peer":0,"at_ms":25,"for_ms":413}]}`
	if f, err := Repro(tallying(false), []byte(found)); f != nil || err != nil {
		t.Errorf("got %v, %v", f, err)
	}
}
