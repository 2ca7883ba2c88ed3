package render

import (
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func newArena(t *testing.T, which int) *stand {
	t.Helper()
	rules := content.Builtin()
	s := newStand(t, rules, rules.StagesFor(sim.ModeArena)[which], 0, 1, 2, 3)
	s.idle(int(rules.Tuning.Intro) + 30)
	return s
}

func TestFiveHundredPelletsTakeNoMoreCalls(t *testing.T) {
	s := newArena(t, 0)
	empty := s.draw(1)
	for slot := range s.now.Slots() {
		s.now.Live[slot] = sim.PoolSize
		for i := range s.now.Entities(slot) {
			s.now.Pools[slot][i] = sim.Entity{
				Item: sim.Scatter, Serial: uint16(i), Hits: 1, Facing: 1, Vel: fixed.Vec{X: fixed.One},
				Pos: fixed.Vec{X: fixed.Int(int32(8*i - 512)), Y: fixed.Int(int32(200 + 40*slot))},
			}
		}
	}
	full := s.draw(1)
	if full.Calls > ownCalls || full.Triangles < empty.Triangles+2*4*sim.PoolSize {
		t.Errorf("%+v with the pellets, and %+v without", full, empty)
	}
	if n := testing.AllocsPerRun(10, func() { s.draw(1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTheCameraKeepsTheCornersInViewAtOnce(t *testing.T) {
	for which := range 3 {
		s := newArena(t, which)
		stage := &s.rules.Stages[s.now.Stage]
		// Together in one corner until the camera has closed in, then each in their own.
		for _, spread := range []bool{false, true} {
			for slot := range s.now.Slots() {
				pos := fixed.Vec{X: stage.HalfWidth - fixed.Int(45)}
				if spread {
					pos = fixed.Vec{X: pos.X * fixed.Num(1-slot%2*2), Y: (stage.Height - fixed.Int(160)) * fixed.Num(slot/2)}
				}
				s.now.Fighters[slot].Place(pos)
			}
			for range 120 {
				s.now.Frame++
				s.draw(1)
				s.checkInView(t)
			}
		}
	}
}

func TestAPlayerWhoLeftIsNeitherDrawnNorFollowed(t *testing.T) {
	s := newArena(t, 0)
	for range 5 {
		s.step(sim.Gone, 0, 0, 0)
	}
	before := s.actors[0].self
	s.draw(1)
	if lo, _ := s.extent(); s.actors[0].self != before || lo.X <= s.actors[0].pos.X {
		t.Errorf("they are still posed, or the camera still reaches to %v", lo.X)
	}
}

func TestWhatAnArenaAnnounces(t *testing.T) {
	s := newArena(t, 0)
	s.unconfirmed = 6
	s.now.Fighters[1].Health = 0
	if s.idle(10); s.says() != "" {
		t.Errorf("a KO that ends nothing is announced as %q", s.says())
	}
	s.now.Timer = 1
	if s.idle(6); s.says() != "" {
		t.Errorf("%q before it is confirmed", s.says())
	}
	if s.idle(1); s.says() != "SUDDEN DEATH" {
		t.Errorf("a level score at the bell is announced as %q", s.says())
	}
	for slot := range s.now.Slots() {
		s.now.Arena.Gear[slot].Team = uint8(1 + slot/2)
	}
	s.now.Fighters[3].Marks++
	if s.idle(int(s.rules.Tuning.Outro) + 20); s.says() != "TEAM 2 WINS" {
		t.Errorf("the end is announced as %q", s.says())
	}
}
