package registry_test

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

var (
	quick    = rooms.Message{Type: rooms.TypeQuick, Acks: true}
	oldQuick = rooms.Message{Type: rooms.TypeQuick}
)

// wantPairing has a newcomer ask, and checks that it meets the one who waits.
func wantPairing(waiter *client) *client {
	waiter.Helper()
	newcomer := waiter.ask(home, quick)
	if waiter.hello.Acks {
		waiter.wantMail("check")
		waiter.ack()
	}
	newcomer.wantMail("peer 0")
	newcomer.ack()
	waiter.wantMail("peer 1")
	return newcomer
}

func TestALockedRoomDoesNotShutTheQueue(t *testing.T) {
	waiter := newScene(t).enter(quick)
	waiter.lock(true)
	wantPairing(waiter)
}

func TestAFrozenPlayerLosesItsPlaceToWhoeverAsksNext(t *testing.T) {
	s := newScene(t)
	frozen, healthy := s.enter(quick), s.ask(home, quick)
	s.wait(2 * time.Second)
	frozen.wantRefused(rooms.RefuseRequeue)
	healthy.wantMail("")
	s.wantRooms(1)
	healthy.ack()
	wantPairing(healthy)
}

func TestAWaitingPlayerNeverHearsOfOneWhoCancels(t *testing.T) {
	for _, hello := range []rooms.Message{quick, oldQuick} {
		for name, cancel := range map[string]func(*client){
			"hangs up": (*client).drop, "leaves": (*client).leave, "freezes": func(c *client) { c.wait(4 * time.Second) },
		} {
			t.Run(name, func(t *testing.T) {
				s := newScene(t)
				waiter := s.ask(home, hello)
				fickle := s.ask(home, oldQuick)
				if hello.Acks {
					waiter.wantMail("check")
					waiter.ack()
				}
				cancel(fickle)
				waiter.wantRefused("").wantMail("")
				wantPairing(waiter)
				s.wantRooms(1)
			})
		}
	}
}

func TestTwoHealthyPlayersMeetThoughAGhostCameBetween(t *testing.T) {
	s := newScene(t)
	first, ghost, second := s.enter(quick), s.ask(home, quick), s.enter(quick)
	ghost.drop()
	first.wantRefused(rooms.RefuseRequeue)
	wantPairing(second)
	s.wantRooms(1)
}

func TestAQuickMatchThatOneHasLeftEndsWithTheOthersConnection(t *testing.T) {
	s := newScene(t)
	waiter := s.enter(quick)
	wantPairing(waiter).leave()
	waiter.drop()
	s.wantRooms(0)
}
