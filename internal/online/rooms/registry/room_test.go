package registry_test

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

func TestSignalsReachOnlyPeersInTheSameRoom(t *testing.T) {
	s := newScene(t)
	members := map[string]*client{}
	for _, hello := range []rooms.Message{
		{Type: rooms.TypeHost, Code: "AAAA", Instance: "host", Players: 4},
		{Type: rooms.TypeJoin, Code: "aaaa", Instance: "one"},
		{Type: rooms.TypeJoin, Code: "AAAA", Instance: "two"},
		{Type: rooms.TypeJoin, Code: "AAAA", Instance: "fan", Spectate: true},
		{Type: rooms.TypeJoin, Code: "AAAA", Instance: "fan2", Spectate: true},
		{Type: rooms.TypeHost, Code: "BBBB", Instance: "stranger"},
	} {
		members[hello.Instance] = s.enter(hello)
	}
	allowed := map[string]bool{"host one": true, "host two": true, "one two": true, "host fan": true, "host fan2": true}
	for from, sender := range members {
		for to, receiver := range members {
			for _, m := range members {
				m.unread = nil
			}
			sender.say(rooms.Message{Type: rooms.TypeSignal, Code: receiver.welcome.Code, Peer: receiver.peer(), Data: []byte("1")})
			for name, m := range members {
				want := name == to && (allowed[from+" "+to] || allowed[to+" "+from])
				if (len(m.unread) > 0) != want || want && m.unread[0].Peer != sender.peer() {
					t.Errorf("from %s to %s, %s got %+v", from, to, name, m.unread)
				}
			}
		}
	}

	// A guest does not have the host's powers.
	members["one"].say(rooms.Message{Type: rooms.TypeRelease, Peer: members["two"].peer()})
	members["one"].lock(true)
	members["two"].wantRefused("")
	s.enter(guest("AAAA"))
}

func TestOnlyTheLatestHoldersTokenTakesASeat(t *testing.T) {
	s := newScene(t)
	h := s.enter(rooms.Message{Type: rooms.TypeHost, Code: "AAAA", Players: 3})
	early := s.enter(guest("AAAA"))
	early.leave()
	s.wantRefusal(early.restart(), rooms.RefuseReleased)
	late := s.enter(guest("AAAA"))
	s.wantRefusal(early.restart(), rooms.RefuseReleased)

	altered := func(kind rooms.Type, alter func(*rooms.Token)) rooms.Message {
		token, _ := rooms.ParseToken(late.welcome.Token)
		alter(&token)
		return rooms.Message{Type: kind, Code: "AAAA", Token: token.String()}
	}
	for _, alter := range []func(*rooms.Token){
		func(t *rooms.Token) { t.Seat = 2 }, func(t *rooms.Token) { t.Seat = rooms.HostSeat },
		func(t *rooms.Token) { t.Generation++ }, func(t *rooms.Token) { t.Key += "0" },
	} {
		s.wantRefusal(altered(rooms.TypeJoin, alter), rooms.RefuseSeatLost)
	}
	s.wantRefusal(altered(rooms.TypeHost, func(t *rooms.Token) { t.Seat, t.Generation = rooms.HostSeat, 0 }), rooms.RefuseCodeInUse)

	// The server restarts, and has forgotten who came last.
	s = newScene(t)
	s.wantRefusal(late.restart(), rooms.RefuseSeatLost)
	s.enter(h.restart())
	early = s.enter(early.restart())
	if seat := s.enter(late.restart()).welcome.Seat; seat != 1 {
		t.Errorf("the later holder has seat %d", seat)
	}
	early.wantRefused(rooms.RefuseReleased)

	// A copy that was offline when another took over must not take over in turn.
	offline := late.redial()
	offline.Instance = "offline"
	s.wantRefusal(offline, rooms.RefuseSeatTaken)
}

func TestAVacantRoomIsKeptTwoMinutesAndThenAllIsForgotten(t *testing.T) {
	s := newScene(t)
	left, away := s.enter(host("LEFT")), s.enter(host("AWAY"))
	left.leave()
	left.drop()
	away.drop()
	s.wait(119 * time.Second)
	s.wantRooms(1)
	s.wait(time.Second)
	s.wantRooms(0)
	s.wait(10 * time.Minute)
	if _, timing := s.Registry.Deadline(); timing || s.Stats().Addresses != 0 {
		t.Errorf("something is left: %+v", s.Stats())
	}
}

func TestOnlyTokensGetInWhileTheHostIsAway(t *testing.T) {
	s := newScene(t)
	h := s.enter(rooms.Message{Type: rooms.TypeHost, Code: "TEST", Players: 3})
	g := s.enter(guest("TEST"))
	h.drop()
	g.wantMail("peer 0, away 0")
	// A friend who keeps trying is not guessing.
	for range 20 {
		s.wantRefusal(guest("TEST"), rooms.RefuseHostGone)
	}
	s.wantRefusal(spectator("TEST"), rooms.RefuseHostGone)
	g = s.enter(g.restart())
	g.wantMail("peer 0, away 0")

	s.wait(10 * time.Second)
	s.enter(h.restart())
	g.wantMail("peer 0")
	s.enter(guest("TEST"))
}

func TestAnInviteToAClosedRoomIsToldFromAWrongOneForAWhile(t *testing.T) {
	s := newScene(t, func(c *registry.Config) { c.Rooms = 2 })
	for _, code := range []string{"OLDEST", "OLDER", "LATEST"} {
		s.enter(host(code)).leave()
	}
	s.wantRefusal(guest("OLDEST"), rooms.RefuseNoRoom)
	s.wantRefusal(guest("OLDER"), rooms.RefuseHostGone)
	s.wait(10 * time.Minute)
	s.wantRefusal(guest("LATEST"), rooms.RefuseNoRoom)
}

func TestAGuestWhoNeverReadItsWelcomeHoldsNoSeat(t *testing.T) {
	s := newScene(t)
	h := s.enter(host("TEST"))
	ghost := s.ask(home, guest("TEST"))
	ghost.drop()
	h.wantMail("peer 1, left 1")
	s.enter(guest("TEST"))
	s.wantRefusal(ghost.restart(), rooms.RefuseReleased)
}

func TestAHostWhoNeverReadItsWelcomeHoldsNoCode(t *testing.T) {
	s := newScene(t)
	s.ask(home, rooms.Message{Type: rooms.TypeHost, Code: "TEST", Acks: true}).drop()
	s.enter(host("TEST"))

	// One that does not ack has nothing to say until its first ping.
	old := s.ask(home, host("OLDER"))
	old.drop()
	s.wantRefusal(host("OLDER"), rooms.RefuseCodeInUse)
}

func TestAKeptTokenTakesItsSeatWhileTheRoomIsOpen(t *testing.T) {
	s := newScene(t)
	h, g := s.enter(host("TEST")), s.enter(guest("TEST"))
	g.drop()
	h.say(rooms.Message{Type: rooms.TypeRelease, Peer: g.peer(), KeepToken: true})
	h.wantMail("peer 1, away 1, left 1")
	s.wantRefusal(g.redial(), rooms.RefuseReleased)
	h.lock(true)
	s.wantRefusal(g.restart(), rooms.RefuseReleased)
	h.lock(false)
	s.enter(g.restart())
	h.wantMail("peer 1")
}

func TestAStoppingServerSaysSo(t *testing.T) {
	s := newScene(t)
	h := s.enter(host("TEST"))
	s.Stop(s.now)
	s.wantRefusal(guest("TEST"), rooms.RefuseStopping)
	h.wantRefused(rooms.RefuseStopping)

	// To a guest, a server inside a player's game is that player.
	s = newScene(t, func(c *registry.Config) { c.Embedded = true })
	s.Stop(s.now)
	s.wantRefusal(guest("TEST"), rooms.RefuseHostGone)
}

func TestAHostReleasesASeatThatWasRestoredForAGuestWhoNeverReturned(t *testing.T) {
	s := newScene(t)
	h, g := s.enter(host("TEST")), s.enter(guest("TEST"))
	redial := h.redial()
	redial.Held = []int{1}
	s = newScene(t)
	h = s.enter(redial)
	s.wantRefusal(guest("TEST"), rooms.RefuseFull)
	h.say(rooms.Message{Type: rooms.TypeRelease, Peer: g.peer()})
	s.enter(guest("TEST"))
}
