//go:build !js

package netplay

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/mockrouter"
)

// crashedStore keeps the last seat even once it is given up, as after a crash.
type crashedStore struct{ seat atomic.Pointer[SavedSeat] }

func (s *crashedStore) Take(wanted func(*SavedSeat) bool) (*SavedSeat, error) {
	if seat := s.seat.Load(); seat != nil && wanted(seat) {
		return seat, nil
	}
	return nil, nil
}

func (s *crashedStore) Save(seat *SavedSeat) error { s.seat.Store(seat); return nil }
func (*crashedStore) Touch()                       {}
func (*crashedStore) Remove()                      {}

func TestAHostWhoCrashesGetsTheSameInviteFromTheRouter(t *testing.T) {
	// Not in virtual time: the router is asked over a real socket, on loopback.
	var router mockrouter.Router
	var store crashedStore
	ctx, options := router.Start(t), Options{Options: match.Options{Rules: builtin}, World: World{Seats: &store}}
	until := func(p *Party, what string, so func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !so(); time.Sleep(match.Frame) {
			if p.Poll(time.Now()); p.Phase() == party.Ended || time.Now().After(deadline) {
				t.Fatalf("waited in vain for %s: %v", what, p.Err())
			}
		}
	}
	opened := func(p *Party) bool {
		state, _ := p.Port()
		return state == runner.PortOpen
	}
	first := Host(ctx, options, Room{Listen: "127.0.0.1:0"})
	defer first.CloseAndWait()
	until(first, "the room", func() bool { return first.Phase() == party.Waiting })
	first.OpenPort()
	until(first, "the saved invite", func() bool {
		seat := store.seat.Load()
		return opened(first) && seat != nil && seat.Invite == first.Invite()
	})
	invite := first.Invite()
	first.CloseAndWait()

	second := Host(ctx, options, Room{Listen: "127.0.0.1:0"})
	defer second.CloseAndWait()
	until(second, "the port", func() bool { return opened(second) })
	if second.Invite() != invite {
		t.Errorf("the invite is %s; want %s", second.Invite(), invite)
	}
}
