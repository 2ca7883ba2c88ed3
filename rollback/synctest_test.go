package rollback

import (
	"errors"
	"strings"
	"testing"
)

func TestSyncTest(t *testing.T) {
	for depth := 1; depth <= maxWindow; depth++ {
		game, hidden := &toyGame{}, uint64(0)
		game.onStep = func(s *toy, _ []uint16, _ Pass) {
			if s.frame == 600 {
				hidden++ // state outside the snapshot
				s.mix += hidden
			}
		}
		test, err := NewSyncTest(game, &toy{}, SyncTestConfig{Players: 2, Depth: depth})
		for err == nil && test.Frame() < 700 {
			err = test.Tick([]uint16{uint16(test.Frame()), 1})
		}
		m, ok := errors.AsType[*SyncTestError[toy]](err)
		if !ok || m.Frame != 600 || m.RolledBackTo != 600-depth || m.Again.mix != m.First.mix+1 || strings.Contains(err.Error(), "Copy") {
			t.Fatalf("depth %d: %v", depth, err)
		}
		if test.Tick([]uint16{1}) == nil {
			t.Fatal("took one input for two players")
		}
	}
}

// sharing is a game whose Copy leaves two states with one slice.
type sharing struct{}

func (sharing) Step(s *[]uint64, _ []uint8, _ int, _ Pass) { (*s)[0]++ }
func (sharing) Copy(dst, src *[]uint64)                    { *dst = *src }
func (sharing) Checksum(s *[]uint64) uint64                { return (*s)[0] }

// The two states are then alike, so only the text can lead to the cause.
func TestSyncTestNamesAShallowCopy(t *testing.T) {
	test, err := NewSyncTest(sharing{}, &[]uint64{0}, SyncTestConfig{Players: 1})
	if err != nil {
		t.Fatal(err)
	}
	if err := test.Tick([]uint8{0}); err == nil || !strings.Contains(err.Error(), "Copy shares memory") {
		t.Errorf("got %v", err)
	}
}

// orchard has two fields that its checksum never shows.
type orchard struct{ frames, windfalls, ripeness int }

// forgetful's Copy leaves out windfalls. With a count outside the state, so is ripeness wrong.
type forgetful struct {
	drops bool
	steps *int
}

func (g forgetful) Step(s *orchard, _ []uint8, frame int, _ Pass) {
	s.frames++
	if g.drops && frame == 20 {
		s.windfalls++
	}
	if g.steps != nil && frame == 20 {
		*g.steps++
		s.ripeness = *g.steps
	}
}
func (forgetful) Copy(dst, src *orchard)     { dst.frames, dst.ripeness = src.frames, src.ripeness }
func (forgetful) Checksum(s *orchard) uint64 { return uint64(s.frames) }

func TestSyncTestNamesAFieldThatTheChecksumForgets(t *testing.T) {
	for words, game := range map[string]forgetful{
		"Copy and Checksum both leave out windfalls":               {drops: true},
		"ripeness was 1, and then 2. Checksum leaves out ripeness": {steps: new(int)},
	} {
		for _, checksumsOnly := range []bool{false, true} {
			test, err := NewSyncTest(game, &orchard{}, SyncTestConfig{Players: 1, ChecksumsOnly: checksumsOnly})
			for err == nil && test.Frame() < 40 {
				err = test.Tick([]uint8{0})
			}
			if (err == nil) != checksumsOnly || err != nil && !strings.Contains(err.Error(), words) {
				t.Errorf("got %v, want %q", err, words)
			}
		}
	}
}
