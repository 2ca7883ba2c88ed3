package rollback

import (
	"fmt"
	"strings"
	"testing"
)

func TestATickWithinOnConfirmStopsTheSessionAndSaysWhy(t *testing.T) {
	var s *Session[[1]uint64, uint64]
	confirmed := 0
	s, _ = NewSession(wideGame{}, &[1]uint64{}, SessionConfig[[1]uint64, uint64]{Players: 2, OnConfirm: func(Confirmed[[1]uint64, uint64]) {
		confirmed++
		s.Tick(0, 0)
	}})
	s.Drop(1)
	for range 3 {
		s.Tick(0, 0)
	}
	if confirmed != 1 || s.Frame() != 1 || s.Status() != StatusMisused || !strings.Contains(fmt.Sprint(s.Err()), "OnConfirm") {
		t.Errorf("it confirmed %d of %d frames, and is %v: %v", confirmed, s.Frame(), s.Status(), s.Err())
	}
}

func TestReadmitRefusesAnEpochThatTheSlotHasHad(t *testing.T) {
	s, _ := NewSession(wideGame{}, &[1]uint64{}, SessionConfig[[1]uint64, uint64]{Players: 3, Epoch: 7})
	for _, c := range []struct {
		slot  int
		epoch uint16
		taken bool
	}{{1, 7, false}, {1, 8, true}, {1, 8, false}, {2, 8, true}, {1, 9, true}, {1, 8, false}} {
		if err := s.Readmit(c.slot, c.epoch); (err == nil) != c.taken {
			t.Errorf("slot %d with epoch %d: %v", c.slot, c.epoch, err)
		}
	}
}

func TestReadmitRefusesTheEpochOfADropIn(t *testing.T) {
	r, err := NewReferee(&sentGame{}, &toy{}, RefereeConfig[toy, uint16]{Players: 2, Peers: [][]int{{0}}})
	if err != nil || r.Admit([]int{1}, 7) != nil || r.Readmit(1, 7) == nil || r.Readmit(1, 8) != nil {
		t.Errorf("only the second epoch should be taken (%v)", err)
	}
}
