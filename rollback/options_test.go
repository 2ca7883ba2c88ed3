package rollback

import (
	"slices"
	"testing"
)

// finish checks that no input was lost or doubled.
func TestDelayChangesInAMatch(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1, window(maxWindow))
	a := r.players[0]
	a.odds = 1
	for _, want := range []int{5, 0, maxDelay, 1, 3, 0} {
		a.SetDelay(want)
		r.run(2 * second)
		if got := a.line.log.have[0] - a.Frame(); got != want || a.Stats().Delay != want {
			t.Errorf("the delay is %d, want %d", got, want)
		}
	}
	r.finish()
}

func TestSparseSavingCopiesOnlyToRollBack(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1, sparse)
	r.run(10 * second)
	p := r.players[0]
	if got, want := p.game.copies, 2+p.Stats().Rollbacks; got != want || want < 50 {
		t.Errorf("%d copies, want %d", got, want)
	}
	r.finish()
}

// Whatever the mode, the state shown is the confirmed one stepped on the best
// inputs known, and each frame has one First pass.
func TestTheShownStateIsAlwaysTheBestGuess(t *testing.T) {
	for mode := range 4 {
		ahead := mode / 2 * 3
		r := newRig(t, 3, profile("ocean"), mode, func(c *toyConfig) { c.SparseSaving, c.RunAhead = mode%2 == 1, ahead })
		firsts := 0
		r.players[0].game.onStep = func(s *toy, _ []uint16, pass Pass) {
			if pass == PassFirst {
				firsts++
			}
			if pass == PassFirst && s.frame != firsts || pass == PassRunAhead && s.frame <= firsts || pass != PassRunAhead && s.frame > firsts {
				t.Fatalf("frame %d had pass %d after %d first passes", s.frame, pass, firsts)
			}
		}
		r.each = func(_ int, p *player) {
			_, confirmed := p.Checkpoint()
			want := *confirmed
			var inputs [maxPlayers]uint16
			for f := want.frame + 1; f <= p.Frame()+ahead; f++ {
				new(toyGame).Step(&want, p.line.gather(&inputs, f), f, PassFirst)
			}
			if *p.State() != want {
				t.Fatalf("mode %d shows %+v, want %+v", mode, *p.State(), want)
			}
			if got := p.PreviousState().frame; mode != 1 && got != want.frame-1 {
				t.Fatalf("mode %d: frame %d comes before %d", mode, got, want.frame)
			}
		}
		r.run(10 * second)
		r.each = nil
		r.finish()
	}
}

func TestAGoodPredictorSavesRollbacks(t *testing.T) {
	rollbacks := func(predict func(int, uint16, int) uint16) int {
		r := newRig(t, 2, profile("ocean"), 1, func(c *toyConfig) { c.Predict = predict })
		r.each = func(_ int, p *player) { p.input = uint16(len(p.taken)) }
		r.run(10 * second)
		r.finish()
		return r.players[0].Stats().Rollbacks
	}
	counting := func(_ int, last uint16, ahead int) uint16 { return last + uint16(ahead) }
	if plain, good := rollbacks(nil), rollbacks(counting); plain < 300 || good > 3 {
		t.Errorf("%d rollbacks by default and %d with a predictor that knows the pattern", plain, good)
	}
}

// An authority can overrule a local input, so the timeline must allow it.
func TestTimelineRevisesAnySlot(t *testing.T) {
	var line timeline[toy, uint16]
	if err := line.init(&toyGame{}, &toy{}, 1, Checkpoint{}, 8); err != nil {
		t.Fatal(err)
	}
	var want toy
	for f, input := range []uint16{1, 9, 3, 4} {
		line.log.push(0, uint16(f+1))
		line.step(PassFirst)
		new(toyGame).Step(&want, []uint16{input}, f+1, PassFirst)
	}
	line.log.inputs[0][2] = 9
	line.revise(0, 2, 2)
	line.settle(2)
	if *line.present() != want || line.confirmed != 2 || line.resimulated != 3 {
		t.Errorf("got %+v after %d steps again, want %+v after 3", *line.present(), line.resimulated, want)
	}
}

func TestAmendIsTriedUntilItRefuses(t *testing.T) {
	var game toyGame
	r := newRig(t, 2, profile("ocean"), 1, func(c *toyConfig) {
		c.Amend = func(state, before *toy, inputs []uint16) bool {
			if state.frame%3 == 0 {
				return false
			}
			*state = *before
			game.Step(state, inputs, before.frame+1, PassRollback)
			return true
		}
	})
	r.run(10 * second)
	if s := r.players[0].Stats(); s.Amended == 0 || s.Resimulated == 0 {
		t.Errorf("%+v", s)
	}
	r.finish()
}

func TestATraceHasNothingLeftToComeOfAnEmptySeat(t *testing.T) {
	var last Trace
	s, err := NewSession(new(toyGame), new(toy), toyConfig{Players: 2, Peers: [][]int{{0}}, OnTick: func(tick Trace) { last = tick }})
	if err != nil {
		t.Fatal(err)
	}
	for range 5 {
		s.Tick(0, 0)
	}
	if last.Frame != 5 || !slices.Equal(last.Received, []int{5, 5}) {
		t.Errorf("%+v", last)
	}
}
