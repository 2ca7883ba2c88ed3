package training

import (
	"slices"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

var rules = content.Builtin()

// scene is a Practice, and the events that it has shown.
type scene struct {
	*Practice
	events []sim.Event
}

// open sets a fighter against Rook, at arm's length if near.
func open(t *testing.T, fighter int, near bool, change func(*Options)) *scene {
	t.Helper()
	options := DefaultOptions()
	if change != nil {
		change(&options)
	}
	d, err := New(rules, sim.Duel(uint8(fighter), 0), options)
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{Practice: d}
	d.OnStep = func(_ *sim.State, events []sim.Event) { s.events = append(s.events, events...) }
	if near {
		s.closeIn()
	}
	return s
}

func (s *scene) closeIn() {
	stand(s.rules, &s.settled, 0, fixed.Int(70))
	s.resume()
}

func (s *scene) play(r Routine, thenWait int) {
	for _, in := range slices.Concat(r, make(Routine, thenWait)) {
		s.Tick(in)
	}
}

func (s *scene) count(kind sim.EventKind, slot uint8) (n int) {
	for _, e := range s.events {
		if e.Kind == kind && e.Slot == slot {
			n++
		}
	}
	return n
}

func (s *scene) reverseWith(name string, when Occasion) {
	options := s.Options()
	options.Dummy.Reversal, options.Dummy.Occasion = slices.Index(s.Reversals(), name), when
	s.Apply(options)
}

func TestMeterAgreesWithTheMoveList(t *testing.T) {
	advantages := 0
	for fighter := range rules.Characters {
		c := &rules.Characters[fighter]
		for i, want := range content.MoveList(rules, fighter) {
			if c.Moves[i].Stance == sim.Airborne {
				continue // landing cuts it short
			}
			s := open(t, fighter, false, nil)
			stand(rules, &s.settled, fixed.Int(-570), fixed.Int(570))
			s.play(Spell(c, i), 200)
			if got := s.Meter.Timings[You]; got != (Timing{want.Startup, want.Active, want.Recovery}) {
				t.Errorf("%s's %s timed as %+v, want %d/%d/%d", c.Name, want.Name, got, want.Startup, want.Active, want.Recovery)
			}
			for block, advantage := range map[Block]*int{BlockNothing: want.OnHit, BlockAll: want.OnBlock} {
				if advantage == nil {
					continue
				}
				s := open(t, fighter, true, func(o *Options) { o.Dummy.Block = block })
				// The list's figure is for the last hit's first frame; a blow that lands later gains that much.
				late := 0
				s.OnStep = func(state *sim.State, events []sim.Event) {
					if hits := c.Moves[i].Hits; len(hits) > 0 && slices.ContainsFunc(events, isBlow) {
						late = int(state.Fighters[You].Frame) - int(hits[len(hits)-1].From)
					}
				}
				s.play(Spell(c, i), 200)
				if advantages++; !s.Meter.Touched || s.Meter.Advantage != *advantage+late {
					t.Errorf("%s's %s, blocking %s: advantage %d (%v), want %d%+d", c.Name, want.Name, BlockNames[block], s.Meter.Advantage, s.Meter.Touched, *advantage, late)
				}
			}
		}
	}
	if advantages < 60 {
		t.Errorf("only %d advantages were compared", advantages)
	}
}

func TestMeterCellsAddUpToTheAdvantage(t *testing.T) {
	s := open(t, 0, true, nil)
	s.play(Routine{sim.Light}, 60)
	var got [2][Stunned + 1]int
	for slot := range got {
		for i := range s.Meter.Len() {
			got[slot][s.Meter.At(slot, i).Phase]++
		}
	}
	jab := content.MoveList(rules, 0)[0]
	if you := got[You]; you[Startup] != jab.Startup-1 || you[Active] != jab.Active || you[Recovery] != jab.Recovery || you[Free] != *jab.OnHit || got[Other][Free] != jab.Startup-1 {
		t.Errorf("the cells by phase are %v for %+v", got, jab)
	}
}

func TestDummyBlocksEverythingButThrows(t *testing.T) {
	for fighter := range rules.Characters {
		c := &rules.Characters[fighter]
		for i := range c.Moves {
			s := open(t, fighter, true, func(o *Options) { o.Dummy.Block = BlockAll })
			if c.Moves[i].Stance == sim.Airborne {
				s.play(Routine{sim.Up}, 28)
			}
			if s.play(Spell(c, i), 200); s.count(sim.EventHit, You) > 0 {
				t.Errorf("%s's %s hit", c.Name, c.Moves[i].Name)
			}
		}
	}
}

func TestDummyBlocksAfterAHitOrAtRandom(t *testing.T) {
	s := open(t, 0, true, func(o *Options) { o.Dummy.Block = BlockAfterHit })
	s.play(Routine{sim.Light}, 34)
	s.play(Routine{sim.Heavy}, 150)
	if hits, blocks := s.count(sim.EventHit, You), s.count(sim.EventBlock, You); hits != 1 || blocks != 1 {
		t.Errorf("a string with a gap had %d hits and %d blocks", hits, blocks)
	}
	s = open(t, 0, true, func(o *Options) { o.Dummy.Block = BlockAtRandom })
	for range 100 {
		s.closeIn()
		s.play(Routine{sim.Light}, 50)
	}
	if hits, blocks := s.count(sim.EventHit, You), s.count(sim.EventBlock, You); hits < 30 || blocks < 30 || hits+blocks != 100 {
		t.Errorf("100 jabs had %d hits and %d blocks", hits, blocks)
	}
}

func TestDummyBreaksThrows(t *testing.T) {
	for order, want := range map[Break]int{BreakNothing: 0, BreakAll: 1} {
		s := open(t, 0, true, func(o *Options) { o.Dummy.Break = order })
		if s.play(Routine{sim.Throw}, 100); s.count(sim.EventBreak, Other) != want || s.count(sim.EventSlam, You) != 1-want {
			t.Errorf("breaking %s: %v", BreakNames[order], s.events)
		}
	}
}

func TestReversalComesOnTheFirstFrame(t *testing.T) {
	for _, c := range []struct {
		reversal string
		attack   sim.Input
		block    Block
		when     Occasion
		link     int
		from, to sim.Action
	}{
		{"Express Lift", sim.Throw, BlockNothing, OnWakeup, NoLink, sim.Wakeup, sim.Attack},
		{"Express Lift", sim.Throw, BlockNothing, OnWakeup, 5, sim.Wakeup, sim.Attack},
		{"Jab", sim.Heavy, BlockAll, AfterBlock, NoLink, sim.Blockstun, sim.Attack},
		{"Back dash", sim.Heavy, BlockNothing, AfterAnything, NoLink, sim.Hitstun, sim.DashBack},
		{"Jump", sim.Light, BlockNothing, AfterHit, NoLink, sim.Hitstun, sim.JumpSquat},
		{"Jab", sim.Heavy, BlockNothing, OnWakeup, NoLink, sim.Hitstun, sim.Idle},
	} {
		s := open(t, 0, true, func(o *Options) { o.Dummy.Block, o.Lag.Link = c.block, c.link })
		s.reverseWith(c.reversal, c.when)
		s.Tick(c.attack)
		next, was := sim.ActionCount, sim.Idle
		for i := 0; i < 300 && next == sim.ActionCount; i++ {
			s.Tick(0)
			if now := s.settled.Fighters[Other].Action; was == c.from && now != was {
				next = now
			} else {
				was = now
			}
		}
		if next != c.to {
			t.Errorf("%+v led to %v", c, next)
		}
	}
}

func TestAReversalThatTheDummyLacksIsNone(t *testing.T) {
	s := open(t, 0, true, func(o *Options) { o.Dummy.Reversal = 99 })
	if s.play(Routine{sim.Heavy}, 60); s.Options().Dummy.Reversal != 0 {
		t.Errorf("the reversal is %d", s.Options().Dummy.Reversal)
	}
}

func TestTapePlaysFromEitherSide(t *testing.T) {
	s := open(t, 0, false, nil)
	s.Record()
	s.play(nil, 30)
	s.play(Routine{sim.Down, sim.Down | sim.Left, sim.Left | sim.Light}, 200) // a fireball, facing left
	s.StopRecording()
	if got := len(s.Tapes.Tape(0)); got != 203 || s.count(sim.EventFire, Other) != 1 || s.count(sim.EventSwing, You) != 0 {
		t.Fatalf("the tape has %d frames, after %v", got, s.events)
	}
	options := s.Options()
	options.Place = Swapped
	s.Apply(options)
	if s.play(nil, 2*203); s.count(sim.EventFire, Other) != 3 {
		t.Errorf("two loops on the other side made it %d fireballs", s.count(sim.EventFire, Other))
	}
	s.Record()
	if s.StopRecording(); len(s.Tapes.Tape(0)) != 203 {
		t.Error("recording nothing wiped the tape")
	}
	s.Record()
	if s.play(Routine{sim.Up}, TapeFrames); s.Tapes.Recording() || len(s.Tapes.Tape(0)) != TapeFrames {
		t.Error("a full tape did not stop")
	}
}

func TestRefillsAndDamage(t *testing.T) {
	s := open(t, 0, true, nil)
	dummy := &s.settled.Fighters[Other]
	s.play(Routine{sim.Heavy}, content.MoveList(rules, 0)[1].Startup-2)
	dummy.Health = 5
	s.play(nil, 3)
	if want := content.MoveList(rules, 0)[1].Damage; dummy.Health != 1 || s.Damage.Combo != want {
		t.Errorf("health is %d after %+v, want %d damage", dummy.Health, s.Damage, want)
	}
	s.play(Routine{sim.Heavy | sim.Special}, 400)
	if dummy.Health != rules.Characters[0].Health || s.settled.Fighters[You].Meter != sim.MaxMeter || s.count(sim.EventKO, Other) != 0 {
		t.Errorf("the fighters are %+v", s.settled.Slots())
	}

	s = open(t, 0, true, func(o *Options) { o.Refill = Refill{} })
	s.settled.Fighters[Other].Health = 5
	if s.play(Routine{sim.Heavy}, 200); s.count(sim.EventKO, Other) != 1 || s.settled.Phase != sim.Fight || s.settled.Fighters[You].Meter != 0 {
		t.Errorf("without refills, a KO led to %+v", s.settled.Match)
	}
}

func TestRestoreRepeatsAMoment(t *testing.T) {
	s := open(t, 0, true, nil)
	s.play(Routine{sim.Heavy}, 10)
	s.Save()
	s.play(Routine{sim.Special}, 40)
	want := s.State().Checksum()
	s.Reset()
	s.Restore()
	if s.play(Routine{sim.Special}, 40); s.State().Checksum() != want || s.Damage.Hits != 2 {
		t.Errorf("the second try differs, with %+v", s.Damage)
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	for _, lag := range []Lag{{}, {Link: 4, Delay: AutoDelay}, {Link: 5, Delay: AutoDelay, DelayOnly: true}} {
		for _, conduct := range []Conduct{Wander, HardCPU} {
			s := open(t, 0, true, func(o *Options) { o.Lag, o.Dummy = lag, Orders{Conduct: conduct, Block: BlockAtRandom, Reversal: 1} })
			s.OnStep = nil
			if allocs := alloctest.Count(func() { s.mash(3000) }); allocs != 0 {
				t.Errorf("%v allocations with %+v", allocs, lag)
			}
			if err := s.Confirmed().Validate(rules); err != nil {
				t.Error(err)
			}
		}
	}
}

func (s *scene) mash(frames int) {
	for frame := range frames {
		s.Tick(sim.Right | sim.ButtonFor(rune("LHSTB--"[frame/9%7])))
	}
}

func TestAnEscapeCostsNoHealth(t *testing.T) {
	s := open(t, 0, true, nil).settled
	var scratch sim.Scratch
	dummy := &s.Fighters[Other]
	for frame := 0; dummy.Action != sim.Escape; frame++ {
		inputs := []sim.Input{sim.Heavy, 0}
		if dummy.Action == sim.Hitstun && frame%2 == 0 {
			inputs[Other] = sim.Backstep
		}
		if frame > 60 {
			t.Fatal("the dummy never escaped")
		}
		Refill{Health: true}.Step(rules, &s, inputs, &scratch)
	}
	if least := rules.Characters[0].Health - int16(content.MoveList(rules, 0)[1].Damage); dummy.Health < least {
		t.Errorf("health is %d, want %d or more", dummy.Health, least)
	}
}
