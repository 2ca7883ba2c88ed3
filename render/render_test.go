package render

import (
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
	"github.com/backstep-game/backstep/sim"
)

// These draw as another program does, with the view's own batch. With no image,
// that goes through all the motions.

func match(t *testing.T, rules *sim.Rules, stage string, fighters ...string) *sim.State {
	t.Helper()
	setup := sim.Setup{Stage: stage}
	for _, fighter := range fighters {
		setup.Players = append(setup.Players, sim.Player{Fighter: fighter})
	}
	s, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func drawUntilReady(t *testing.T, v *View, s *sim.State) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		v.Draw(nil, Frame{Current: s})
		if v.Ready() && v.art.painting == nil {
			return
		}
	}
	t.Fatal("the art was never finished")
}

func TestAnotherProgramsView(t *testing.T) {
	rules, v := sim.Builtin(), NewView(nil)
	duel := match(t, rules, "", "rook", "brick")
	if v.Draw(nil, Frame{Current: duel}); v.Ready() {
		t.Error("it is ready before anything is painted")
	}
	drawUntilReady(t, v, duel)

	t.Run("shows hits and allocates nothing", func(t *testing.T) {
		var previous sim.State
		sparks := 0
		v.Names = []string{"a", "b", "c", "d", "one too many"}
		allocations := alloctest.Count(func() {
			for frame := range 400 {
				duel.CopyTo(&previous)
				duel.Step(sim.Right|sim.Light*sim.Input(frame/20%2), sim.Left)
				v.Step(duel)
				v.Draw(nil, Frame{Current: duel, Previous: &previous, Fraction: 0.5})
				sparks += len(v.effects.live())
			}
		})
		if allocations != 0 || sparks == 0 {
			t.Errorf("%d allocations, and %d sparks", allocations, sparks)
		}
	})

	t.Run("leaves out states of another match", func(t *testing.T) {
		now := match(t, rules, "", "rook", "brick")
		now.Step(0, 0)
		for _, other := range []*sim.State{
			match(t, rules, "", "halo", "brick"), match(t, rules, "skyline", "rook", "brick"), match(t, sim.Builtin(), "", "rook", "brick"), {},
		} {
			v.Draw(nil, Frame{Current: now, Previous: other, Ghosts: other})
			if v.previous != v.state || v.moment.ghosts != nil {
				t.Error("it was drawn")
			}
		}
	})

	t.Run("follows a change of rules", func(t *testing.T) {
		v.Boxes = true
		arena := match(t, sim.Builtin(), "skyline", "halo", "halo", "vesper")
		drawUntilReady(t, v, arena)
		if v.rules != opaque.Open((*opaque.State)(arena)).Rules || len(v.effects.live()) != 0 || !v.Boxes {
			t.Errorf("it has the old rules, or %d old sparks, or has lost its options", len(v.effects.live()))
		}
	})
}

func TestMisuseIsAnError(t *testing.T) {
	duel := match(t, sim.Builtin(), "", "rook", "brick")
	for _, v := range []*View{new(View), NewView(new(Art))} {
		for _, misuse := range []func(){func() { v.Draw(nil, Frame{}) }, func() { v.Step(new(sim.State)) }} {
			misuse()
			if err := v.Err(); err == nil || !strings.Contains(err.Error(), "sim.NewState") {
				t.Errorf("got %v", err)
			}
			v.Step(duel)
			if v.Err() != nil {
				t.Errorf("a true state gives %v", v.Err())
			}
		}
	}
}
