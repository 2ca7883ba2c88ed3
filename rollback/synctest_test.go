package rollback

import (
	"errors"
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
		if !ok || m.Frame != 600 || m.RolledBackTo != 600-depth || m.Again.mix != m.First.mix+1 {
			t.Fatalf("depth %d: %v", depth, err)
		}
		if test.Tick([]uint16{1}) == nil {
			t.Fatal("took one input for two players")
		}
	}
}
