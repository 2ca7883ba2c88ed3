package sim_test

import (
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

// tape is a recorded duel between the built-in fighters.
type tape struct {
	rules   *sim.Rules
	start   sim.State
	busiest sim.State // a frame with a shot in flight
	inputs  [][]sim.Input
}

func recordDuel(t testing.TB) *tape {
	tape := &tape{rules: content.Builtin()}
	tape.rules.Characters = tape.rules.Characters[:1] // who has a fireball
	brawl(t, tape.rules, 11, func(s *sim.State, inputs []sim.Input) {
		if s.Frame == 0 {
			s.CopyTo(&tape.start)
		}
		if s.Live[0]+s.Live[1] >= tape.busiest.Live[0]+tape.busiest.Live[1] {
			s.CopyTo(&tape.busiest)
		}
		tape.inputs = append(tape.inputs, slices.Clone(inputs))
	})
	return tape
}

// step plays the next frame of the tape, which loops.
func (tape *tape) step(s *sim.State, scratch *sim.Scratch) {
	if int(s.Frame) == len(tape.inputs) {
		tape.start.CopyTo(s)
	}
	sim.Step(tape.rules, s, tape.inputs[s.Frame], scratch)
}

func TestAStepASnapshotAndAChecksumAllocateNothing(t *testing.T) {
	tape := recordDuel(t)
	s, snapshot, scratch := tape.start, new(sim.State), new(sim.Scratch)
	is(t, "allocations in a whole match", alloctest.Count(func() {
		for range tape.inputs {
			tape.step(&s, scratch)
			s.CopyTo(snapshot)
			s.Checksum()
		}
	}), 0)
}

func BenchmarkStep(b *testing.B) {
	tape := recordDuel(b)
	s, scratch := tape.start, new(sim.Scratch)
	for b.Loop() {
		tape.step(&s, scratch)
	}
}

func BenchmarkChecksum(b *testing.B) {
	s := recordDuel(b).busiest
	for b.Loop() {
		s.Checksum()
	}
}

// BenchmarkSnapshot reports x-copy: the cost of a snapshot over that of one
// plain copy of as many bytes as are live. Both go round a ring, as in rollback.
func BenchmarkSnapshot(b *testing.B) {
	tape := recordDuel(b)
	for name, s := range map[string]*sim.State{"fighters": &tape.start, "with-shots": &tape.busiest} {
		b.Run(name, func(b *testing.B) {
			live := int(unsafe.Sizeof(s.Match)+2*unsafe.Sizeof(s.Fighters[0])) + int(s.Live[0]+s.Live[1])*int(unsafe.Sizeof(sim.Entity{}))
			ring, plain := new([8]sim.State), new([8][unsafe.Sizeof(*s)]byte)
			source := make([]byte, live)
			snapshots, copies := time.Hour, time.Hour
			const batch = 1000
			for b.Loop() {
				start := time.Now()
				for i := range batch {
					s.CopyTo(&ring[i%8])
				}
				middle := time.Now()
				for i := range batch {
					copy(plain[i%8][:], source)
				}
				snapshots, copies = min(snapshots, middle.Sub(start)), min(copies, time.Since(middle))
			}
			b.ReportMetric(float64(snapshots)/batch, "ns/op")
			b.ReportMetric(float64(snapshots)/float64(copies), "x-copy")
			b.ReportMetric(float64(live), "live-bytes")
		})
	}
}

// BenchmarkRollback8 loads a snapshot and then steps and saves eight frames.
func BenchmarkRollback8(b *testing.B) {
	tape := recordDuel(b)
	s, scratch, ring := new(sim.State), new(sim.Scratch), new([8]sim.State)
	tape.start.CopyTo(&ring[7])
	for b.Loop() {
		ring[7].CopyTo(s)
		for i := range ring {
			tape.step(s, scratch)
			s.CopyTo(&ring[i])
		}
	}
}

// storm is four fighters with 500 pellets that bounce for ever and seldom meet.
func storm(t testing.TB) *scene {
	sc := inYard(t, -1000, 1000, 0, 0, 0, 0)
	scatter := sc.rules.Arena.Weapon(sim.Scatter)
	scatter.Bounces, scatter.Shot.Life = 255, 60000
	for i := range int32(500) {
		item := sim.Scatter
		if i%25 == 0 {
			item = sim.Missiles
		}
		sc.lay(int(i%4), item, xy(i%25*60-720, 250+i/25*36)).Vel = xy(10+i%3, i%5-2)
	}
	return sc
}

func TestAStepWith500ShotsAllocatesNothing(t *testing.T) {
	sc, s, inputs := storm(t), new(sim.State), make([]sim.Input, 4)
	is(t, "allocations", testing.AllocsPerRun(3, func() {
		sc.CopyTo(s)
		for range 60 {
			sim.Step(sc.rules, s, inputs, &sc.scratch)
			s.Checksum()
		}
	}), 0)
}

// BenchmarkArenaRollback8 reports the share of a 60 Hz frame that it takes to
// load a snapshot with 500 shots and then step and save eight frames.
func BenchmarkArenaRollback8(b *testing.B) {
	sc, s, ring, inputs := storm(b), new(sim.State), new([8]sim.State), make([]sim.Input, 4)
	for b.Loop() {
		sc.CopyTo(s)
		for i := range ring {
			sim.Step(sc.rules, s, inputs, &sc.scratch)
			s.CopyTo(&ring[i])
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)*sim.FrameRate, "frames/op")
	b.ReportMetric(float64(int(s.Live[0])+int(s.Live[1])+int(s.Live[2])+int(s.Live[3])), "shots-left")
}
