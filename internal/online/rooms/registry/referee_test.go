package registry_test

import (
	"fmt"
	"testing"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

var refereed = rooms.Message{Type: rooms.TypeHost, Refereed: true}

// startMatches fills refereed rooms from one address until it is refused.
func (s *scene) startMatches(address string) (started int, why rooms.Refusal) {
	for ; ; started++ {
		h := s.ask(address, refereed)
		if h.refusal != "" {
			return started, h.refusal
		}
		s.enterFrom(address, guest(h.welcome.Code))
		s.referees[len(s.referees)-1].lock(true)
	}
}

func TestWaitingRoomsTakeNoMatchsPlace(t *testing.T) {
	s := newScene(t)
	s.AllowReferees(32)
	for range 16 {
		s.enterFrom("192.0.2.1", refereed)
		s.enterFrom("2001:db8::1", refereed)
	}
	for i := range 4 {
		if started, _ := s.startMatches(fmt.Sprint("198.51.100.", i)); started != 8 {
			t.Fatalf("address %d started %d matches", i, started)
		}
	}
	s.ask("203.0.113.1", refereed).wantRefused(rooms.RefuseReferees)
}

func TestOneMachineCannotTakeEveryPlace(t *testing.T) {
	s := newScene(t)
	s.AllowReferees(32)
	for address, want := range map[string]int{"192.0.2.1": 8, "2001:db8::1": 8} {
		if started, why := s.startMatches(address); started != want || why != rooms.RefuseRefereeShare {
			t.Errorf("%s started %d matches, and then got %s", address, started, string(why))
		}
	}
	s.ask("2001:db8:0:ff::1", refereed).wantRefused(rooms.RefuseRefereeShare)
	s.enterFrom("2001:db8:1::1", refereed)
}

func TestAnAddressThatManyShareCanBeGivenEveryPlace(t *testing.T) {
	s := newScene(t, func(c *registry.Config) { c.RoomsPerAddress, c.ConnectionsPerAddress = 64, 256 })
	s.AllowReferees(32)
	if started, why := s.startMatches(home); started != 32 || why != rooms.RefuseReferees {
		t.Errorf("it started %d matches, and then got %s", started, string(why))
	}
}

func TestWaitingRoomsHaveALimitOfTheirOwn(t *testing.T) {
	s := newScene(t)
	s.AllowReferees(32)
	var last *client
	for i := range 128 {
		address := fmt.Sprintf("2001:db8:%x:%x::1", i/32, i)
		last = s.enterFrom(address, refereed)
		if i == 31 {
			s.ask(address, refereed).wantRefused(rooms.RefuseRooms)
		}
	}
	s.wantRefusal(refereed, rooms.RefuseRefereeWaiting)
	// A referee counts until it has ended.
	last.leave()
	s.wantRefusal(refereed, rooms.RefuseRefereeWaiting)
	s.referees[127].drop()
	s.enter(refereed)
}

func TestARoomFillsOnlyIfItsMatchHasAPlace(t *testing.T) {
	s := newScene(t)
	s.AllowReferees(1)
	first, second, third := s.enter(refereed), s.enter(refereed), s.enter(refereed)
	g := s.enter(guest(first.welcome.Code))
	s.referees[0].lock(true)
	s.wantRefusal(guest(second.welcome.Code), rooms.RefuseReferees)
	s.enter(spectator(second.welcome.Code))

	// Locking a room early is no way round the limit.
	s.referees[2].lock(true)
	third.wantRefused(rooms.RefuseReferees)

	g.leave()
	s.wantRefusal(guest(second.welcome.Code), rooms.RefuseReferees)
	s.referees[0].lock(false)
	s.enter(guest(second.welcome.Code))
}

func TestARefereedRoomNeedsItsHostUntilItIsLocked(t *testing.T) {
	s := newScene(t)
	s.AllowReferees(1)
	h := s.enter(refereed)
	code := h.welcome.Code
	h.drop()
	s.wantRefusal(guest(code), rooms.RefuseHostGone)
	s.wantRefusal(spectator(code), rooms.RefuseHostGone)
	h = s.enter(h.restart())
	g := s.enter(guest(code))
	s.referees[0].lock(true)
	h.leave()
	s.enter(spectator(code))
	s.referees[0].lock(false)
	s.wantRefusal(guest(code), rooms.RefuseHostGone)
	s.referees[0].leave()
	if why := g.unread[len(g.unread)-1].Why(); why != rooms.RefuseHostGone {
		t.Errorf("the guest is told that the referee left for %q", string(why))
	}
}

func TestALockedRoomThatClosesAfterItsHostLeftSaysSo(t *testing.T) {
	s := newScene(t)
	s.AllowReferees(1)
	h := s.enter(refereed)
	s.enter(guest(h.welcome.Code))
	s.referees[0].lock(true)
	h.leave()
	s.referees[0].leave()
	s.wantRefusal(guest(h.welcome.Code), rooms.RefuseHostGone)
}
