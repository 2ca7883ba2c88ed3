package sim_test

import (
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/backstep-game/backstep/internal/alloctest"
	"github.com/backstep-game/backstep/internal/content"
	"github.com/backstep-game/backstep/internal/sim"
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
