package render

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

// testScale keeps painting quick.
const testScale = 0.25

var sharedArt = NewArt()

// stand is a match with a view, drawn with no display.
type stand struct {
	*View
	batch       *ui.Batch
	rules       *sim.Rules
	now, before *sim.State
	scratch     sim.Scratch
	shown       [3]gameart.Snapshot // before, now and ghosts
	unconfirmed int
}

func newStand(t *testing.T, rules *sim.Rules, stage uint8, cast ...uint8) *stand {
	t.Helper()
	setup := rules.Stages[stage].Mode.Setup(stage)
	for _, c := range cast {
		setup.Players = append(setup.Players, sim.Player{Character: c})
	}
	state, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	s := &stand{View: NewView(sharedArt), batch: ui.NewBatch(), rules: rules, now: state, before: new(sim.State)}
	s.Names = []string{"Ada", "Zoë 世界"}
	s.settle(t, testScale)
	return s
}

func (s *stand) settle(t *testing.T, scale float64) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(time.Millisecond) {
		s.batch.Rehearse(scale)
		s.show(Frame{})
		if s.art.Sharp() && s.art.painting == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("the art was never finished")
		}
	}
}

func (s *stand) step(inputs ...sim.Input) {
	s.now.CopyTo(s.before)
	sim.Step(s.rules, s.now, inputs, &s.scratch)
	s.Step(s.shown[1].Of(s.rules, s.now, s.scratch.Events()))
}

// show draws the current state into the batch, as the game does.
func (s *stand) show(f Frame) {
	f.Current = s.shown[1].Of(s.rules, s.now, nil)
	s.art.DrawInto(s.batch)
	s.Draw(nil, f)
}

func (s *stand) draw(fraction float64) ui.Stats {
	s.batch.Rehearse(testScale)
	s.show(Frame{
		Previous: s.shown[0].Of(s.rules, s.before, nil), Fraction: fraction, Predicted: s.unconfirmed,
		Net: Net{Ping: 90 * time.Millisecond, Delay: 2, Rollback: 3},
	})
	return s.batch.End()
}

func (s *stand) idle(frames int) {
	for range frames {
		s.step(make([]sim.Input, s.now.Players)...)
		s.draw(1)
	}
}

func (s *stand) says() string { return string(s.announcement(nil).text) }

func (s *stand) checkInView(t *testing.T) {
	for slot, f := range s.now.Slots() {
		feet := s.camera.World().Apply(s.actors[slot].pos).Add(pt(s.shift(), 0))
		chest := feet.Y - 120*s.camera.Zoom
		if inView := feet.X >= 0 && feet.X <= ui.Width && feet.Y <= ui.Height && chest >= 0; f.Health > 0 && !inView {
			t.Fatalf("on frame %d slot %d is out of view, at %v", s.now.Frame, slot, feet)
		}
	}
}

// watch draws a match between bots, checking every frame, and returns what it
// allocated and the most draw calls that a frame took.
func (s *stand) watch(t *testing.T) (allocations, calls int) {
	var bots []*bot.Bot
	for slot := range s.now.Slots() {
		bots = append(bots, bot.New(s.rules, slot, uint64(slot), bot.Hard))
	}
	inputs := make([]sim.Input, len(bots))
	var current, previous sim.State
	// One run after the warm-up, so that a single allocation anywhere in it counts.
	frames := 5
	allocations = alloctest.Count(func() {
		for ; frames > 0 && s.now.Phase != sim.Over; frames-- {
			for slot, b := range bots {
				inputs[slot] = b.Input(s.now)
			}
			s.step(inputs...)
			current, previous = *s.now, *s.before
			calls = max(calls, s.draw(float64(frames%3)/2).Calls)
			if current != *s.now || previous != *s.before {
				t.Fatalf("drawing frame %d changed a state", current.Frame)
			}
			s.checkInView(t)
		}
		frames = 2000
	})
	return allocations, calls
}

// ownCalls leaves four of the 20 for showing a frame in the window.
const ownCalls = 20 - 4

func TestAShiftedViewLosesNobody(t *testing.T) {
	rules := content.Builtin()
	s := newStand(t, rules, rules.StagesFor(sim.ModeDuel)[0], 0, 1)
	if s.Shift = 100; s.shift() != s.Shift {
		t.Errorf("with room to spare the shift is %v", s.shift())
	}
	s.Shift = 400
	s.watch(t)
}

func TestAMatchWaitsOnlyForItsOwnArt(t *testing.T) {
	rules, art := content.Builtin(), newAtlas()
	setup := sim.Duel(3, 3)
	setup.Stage = slices.Max(rules.StagesFor(sim.ModeDuel))
	state, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	for !art.CanShow(rules, nil, state) {
		art.Want(testScale)
		time.Sleep(time.Millisecond)
	}
	if len(art.sheets) != 4 {
		t.Errorf("it painted %d sheets, want the effects, the stage and two fighters", len(art.sheets))
	}
}

func TestMatchesKeepTheirPromises(t *testing.T) {
	rules := content.Builtin()
	duels, arenas := rules.StagesFor(sim.ModeDuel), rules.StagesFor(sim.ModeArena)
	for i, tc := range []struct {
		stage uint8
		cast  []uint8
	}{{duels[0], []uint8{0, 1}}, {duels[1], []uint8{2, 3}}, {arenas[0], []uint8{0, 0, 1, 3}}} {
		t.Run(rules.Stages[tc.stage].ID, func(t *testing.T) {
			s := newStand(t, rules, tc.stage, tc.cast...)
			s.Boxes = i == 1
			allocations, calls := s.watch(t)
			if allocations != 0 || calls > ownCalls || calls < 2*len(tc.cast) {
				t.Errorf("%v allocations, and up to %d draw calls", allocations, calls)
			}
		})
	}
}

func TestAResultIsAnnouncedOnlyOnceConfirmed(t *testing.T) {
	rules := content.Builtin()
	name := rules.Characters[0].Name
	for _, tc := range []struct {
		health      [2]int16
		timer       uint16
		first, then string
	}{
		{[2]int16{9, 0}, 99, "K.O.", name + " WINS"},
		{[2]int16{0, 0}, 99, "DOUBLE K.O.", "DRAW"},
		{[2]int16{9, 5}, 1, "TIME", name + " WINS"},
		{[2]int16{5, 5}, 1, "TIME", "DRAW"},
	} {
		s := newStand(t, rules, 0, 0, 0)
		s.unconfirmed = 8
		var heard []string
		listen := func(frames int) {
			for range frames {
				if s.idle(1); s.says() != "" && !slices.Contains(heard, s.says()) {
					heard = append(heard, s.says())
				}
			}
		}
		listen(int(rules.Tuning.Intro) + 20)
		s.now.Fighters[0].Health, s.now.Fighters[1].Health, s.now.Timer = tc.health[0], tc.health[1], tc.timer
		if listen(8); len(heard) != 2 {
			t.Errorf("before it was confirmed, heard %q", heard)
		}
		if listen(1); len(heard) != 3 {
			t.Errorf("once it was confirmed, heard %q", heard)
		}
		listen(int(rules.Tuning.Outro) - 10)
		if want := []string{"ROUND 1", "FIGHT!", tc.first, tc.then}; !slices.Equal(heard, want) {
			t.Errorf("heard %q, want %q", heard, want)
		}
	}
}

// correct rolls back three frames, and finds the second fighter some units from where they were.
func (s *stand) correct(units int32) {
	var saved sim.State
	s.now.CopyTo(&saved)
	s.unconfirmed = 8
	s.idle(3)
	saved.Fighters[1].Pos.X += fixed.Int(units)
	saved.CopyTo(s.now)
	for range 3 {
		s.step(0, 0)
	}
}

func TestCorrectionsAreSmoothedUnlessFarOrSwitchedOff(t *testing.T) {
	for _, tc := range []struct {
		units int32
		off   bool
		jump  float64
	}{{30, false, 0}, {30, true, 30}, {snapDistance + 5, false, snapDistance + 5}} {
		s := newStand(t, content.Builtin(), 0, 0, 0)
		s.NoSmoothing = tc.off
		s.idle(100)
		start := s.actors[1].pos.X
		s.correct(tc.units)
		if s.draw(1); math.Abs(s.actors[1].pos.X-start-tc.jump) > 0.01 {
			t.Errorf("%+v: jumped %.2f", tc, s.actors[1].pos.X-start)
		}
		if s.idle(15); math.Abs(s.actors[1].pos.X-start-float64(tc.units)) > 0.5 {
			t.Errorf("%+v: a quarter of a second later it has moved %.2f", tc, s.actors[1].pos.X-start)
		}
	}
}

func TestAMispredictedHitLeavesNothingBehind(t *testing.T) {
	s := newStand(t, content.Builtin(), 0, 0, 0)
	s.idle(100)
	s.now.Fighters[1].Place(s.now.Fighters[0].Pos.Add(fixed.Vec{X: fixed.Int(75)}))
	saved := *s.now
	s.unconfirmed = 20
	for s.now.Fighters[1].Combo == 0 && s.now.Frame < saved.Frame+15 {
		s.step(sim.Light, 0)
		s.draw(1)
	}
	if x, _ := s.shake(); x == 0 || s.hud[1].hurt <= 0 {
		t.Fatal("the hit did not show")
	}
	s.ReduceShake = true
	if x, y := s.shake(); x != 0 || y != 0 {
		t.Error("the camera shakes though asked not to")
	}
	head := s.now.Frame
	for *s.now = saved; s.now.Frame < head; {
		s.step(0, 0)
	}
	if s.idle(8); s.effects.count != 0 || s.hud[1].hurt > 0 {
		t.Errorf("%d effects linger, and the portrait winces for %v more frames", s.effects.count, s.hud[1].hurt)
	}
}

func TestFlashesAreBriefAndCanBeRefused(t *testing.T) {
	for _, tc := range []struct {
		name           string
		reduce, paused bool
		flashes        bool
	}{{"playing", false, false, true}, {"reduced", true, false, false}, {"paused", false, true, false}} {
		s := newStand(t, content.Builtin(), 0, 0, 0)
		s.ReduceFlashing = tc.reduce
		s.idle(100)
		victim := &s.now.Fighters[1]
		victim.Place(s.now.Fighters[0].Pos.Add(fixed.Vec{X: fixed.Int(75)}))
		victim.Health = 1
		var body, screen bool
		for range 40 {
			s.step(sim.Light, 0)
			if s.draw(1); tc.paused {
				s.draw(1)
				s.draw(1)
			}
			body, screen = body || s.wash(1).Dots > 0, screen || s.flash() > 0
		}
		if victim.Health > 0 || body != tc.flashes || screen != tc.flashes {
			t.Errorf("%s: at health %d, the victim flashed: %v; the screen: %v", tc.name, victim.Health, body, screen)
		}
	}
}

func TestGhostsStandWhereTheOtherStateHasThem(t *testing.T) {
	s := newStand(t, content.Builtin(), 0, 0, 1)
	s.idle(100)
	triangles := func(ghosts *sim.State) int {
		s.batch.Rehearse(testScale)
		s.show(Frame{Ghosts: s.shown[2].Of(s.rules, ghosts, nil)})
		return s.batch.End().Triangles
	}
	near, far := *s.now, *s.now
	far.Fighters[1].Pos.X = fixed.Int(5000)
	if none, one, two := triangles(nil), triangles(&far), triangles(&near); none >= one || one >= two || triangles(new(sim.State)) != none {
		t.Errorf("%d triangles with no ghosts, %d with one in view, and %d with two", none, one, two)
	}
}

func TestArtFollowsTheWindowsSize(t *testing.T) {
	s := newStand(t, content.Builtin(), 0, 0, 0)
	stage := s.art.sheets[subject{kind: ofStage, look: s.rules.Stages[0].Look}]
	for _, tc := range [][2]float64{{0.27, testScale}, {0.5, 0.5}, {testScale, testScale}} {
		if s.settle(t, tc[0]); stage.scale != tc[1] {
			t.Errorf("in a window of scale %v the stage is painted at %v, want %v", tc[0], stage.scale, tc[1])
		}
	}
}

func TestANegativePingDraws(t *testing.T) {
	s := newStand(t, content.Builtin(), 0, 0, 0)
	s.batch.Rehearse(testScale)
	s.show(Frame{Net: Net{Ping: -time.Second}})
	if stats := s.batch.End(); stats.Triangles == 0 || s.Err() != nil {
		t.Errorf("it drew %+v, with error %v", stats, s.Err())
	}
}

func TestAFractionThatIsNotANumberDrawsAsZero(t *testing.T) {
	s := newStand(t, content.Builtin(), 0, 0, 0)
	s.idle(100)
	s.step(sim.Right, 0)
	s.draw(math.NaN())
	if got, want := s.actors[0].pos, point(s.before.Fighters[0].Pos); got != want {
		t.Errorf("the fighter is drawn at %v, want %v", got, want)
	}
	s.idle(1)
	s.checkInView(t)
}

// Replays and peers bring rules of their own, and a replay can seek anywhere.
func TestOddRulesAndSeeksDraw(t *testing.T) {
	rules, err := content.Load("")
	if err != nil {
		t.Fatal(err)
	}
	odd := *rules
	odd.Tuning.Intro, odd.Tuning.SlowMotion = 0, 0
	odd.Characters = slices.Clone(odd.Characters)
	odd.Characters[0].Look, odd.Characters[0].Name = "{", string(bytes.Repeat([]byte("é"), 20))
	odd.Stages = []sim.Stage{rules.Stages[0]}
	odd.Stages[0].Look, odd.Stages[0].HalfWidth = "?", fixed.Int(4000)
	odd.Stages[0].Spawns = []fixed.Vec{{X: fixed.Int(-3000)}, {X: fixed.Int(3000)}}
	odd.Stages[0].Platforms = []sim.Platform{{Left: fixed.Int(-3100), Right: fixed.Int(-2900), Top: fixed.Int(120)}}
	s := newStand(t, &odd, 0, 0, 1)
	dice, start := rand.New(rand.NewPCG(1, 2)), *s.now
	for frame := range 600 {
		if frame%200 == 199 {
			*s.now = start
		}
		s.step(sim.Input(dice.IntN(512)), sim.Input(dice.IntN(512)))
		if stats := s.draw(0.5); stats.Triangles == 0 || stats.Triangles > 60_000 || s.art.Progress() < 1 {
			t.Fatalf("frame %d drew %+v", frame, stats)
		}
	}
}
