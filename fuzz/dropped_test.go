package fuzz

import (
	"testing"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

// No game or link can make a sound session drop anyone, so these tests do it
// themselves, to a player who is still there.

const wronglyDropped = "player 2 was dropped from the match without having left"

func calmTrial(t *testing.T) *trial[int, uint64, uint16] {
	match, err := toy{}.Open(2)
	if err != nil {
		t.Fatal(err)
	}
	match.Over = func(*uint64) bool { return false }
	match.DroppedInput = 0 // as if nothing were pressed, or the check of inputs would fail first
	peer := casefile.Peer{Window: 8}
	calm, _ := newWorker(toy{}.game()).newTrial(&casefile.Case[int]{Frames: 300, Depth: 1, Peers: []casefile.Peer{peer, peer}}, match)
	calm.truth(nil)
	return calm
}

func TestAPeerDroppedWithoutLeavingIsAFailure(t *testing.T) {
	m := calmTrial(t).newMesh()
	m.peers[0].session.Drop(1)
	if m.play(); m.failure == nil || m.failure.Check != checkProtocol || m.failure.Summary != wronglyDropped {
		t.Errorf("got %+v", m.failure)
	}
}

func TestAClientDroppedWithoutLeavingIsAFailure(t *testing.T) {
	s := calmTrial(t).newStar()
	s.referee.Drop(1)
	if s.play(); s.failure == nil || s.failure.Check != checkProtocol || s.failure.Summary != wronglyDropped {
		t.Errorf("got %+v", s.failure)
	}
}
