package registry_test

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

func relaying(total, perAddress int) func(*registry.Config) {
	return func(c *registry.Config) {
		c.Relays, c.RelaysPerAddress, c.RelayBytesPerSecond = total, perAddress, 16<<10
	}
}

// pairFrom seats two clients that know the WebSocket route.
func (s *scene) pairFrom(address, code string) (h, g *client) {
	h = s.enterFrom(address, rooms.Message{Type: rooms.TypeHost, Code: code, Relays: true})
	g = s.enterFrom(address, rooms.Message{Type: rooms.TypeJoin, Code: code, Relays: true})
	return h, g
}

// passes reports whether what c relays reaches another.
func (c *client) passes(to *client, r rooms.Relayed) bool {
	before := len(to.unread)
	c.say(rooms.Message{Type: rooms.TypeRelay, Peer: to.peer(), Relayed: r})
	return len(to.unread) > before
}

var (
	input = rooms.Relayed{Bytes: []byte("jab"), Perishable: true}
	probe = rooms.Relayed{Bytes: []byte("?"), Perishable: true, Standby: true}
)

func TestRelaysAreLimitedByAddressAndInAllAndEndWhenIdle(t *testing.T) {
	s := newScene(t, relaying(4, 2))
	h, g := s.pairFrom(home, "FIRST")
	h2, g2 := s.pairFrom(home, "SECOND")
	h3, g3 := s.pairFrom("192.0.2.2", "THIRD")
	h4, g4 := s.pairFrom("192.0.2.3", "FOURTH")
	if !h2.passes(g2, probe) || !g2.passes(h2, probe) || !h.passes(g, input) || !g.passes(h, input) {
		t.Fatal("a route that was only tried used up the address's share")
	}
	if h2.passes(g2, probe) || h2.passes(g2, input) || !h3.passes(g3, input) || !g3.passes(h3, input) || h4.passes(g4, input) {
		t.Fatalf("the limits did not hold: %+v", s.Stats())
	}
	if told := h4.unread[len(h4.unread)-1]; told.Type != rooms.TypeRelay || told.Refusal != rooms.RefuseBusy {
		t.Errorf("the last was told %+v", told)
	}
	s.wait(15 * time.Second)
	if s.Stats().Relays != 0 || !h4.passes(g4, input) || h3.passes(g3, rooms.Relayed{Bytes: make([]byte, 65), Standby: true}) {
		t.Errorf("after a rest: %+v", s.Stats())
	}
}

func TestNothingIsRelayedToAnOldGameOrAnotherRoom(t *testing.T) {
	s := newScene(t, relaying(4, 4))
	h := s.enter(rooms.Message{Type: rooms.TypeHost, Code: "MIXED", Relays: true})
	old := s.enter(guest("MIXED"))
	_, stranger := s.pairFrom(home, "OTHER")
	if h.unread[0].Peer.Relays || old.unread[0].Peer.Relays || old.welcome.Relays || h.passes(old, input) || h.passes(stranger, input) {
		t.Errorf("the server sent %+v", s.sent)
	}
}

func TestAFloodOfRelayedMessagesIsDroppedAndThenHungUpOn(t *testing.T) {
	h, g := newScene(t, relaying(4, 4)).pairFrom(home, "TEST")
	passed, large := 0, rooms.Relayed{Bytes: make([]byte, 8<<10), Perishable: true}
	for sent := 0; g.refusal == "" && sent < 2500; sent++ {
		if g.passes(h, large) && g.refusal == "" {
			passed++
		}
	}
	if g.wantRefused(rooms.RefuseRate); passed != 8 {
		t.Errorf("%d passed; want 4 s' worth", passed)
	}
}

func TestAStoppingServerKeepsARoomOnlyWhileItRelays(t *testing.T) {
	s := newScene(t, relaying(4, 4))
	h, g := s.pairFrom(home, "RELAYED")
	h2, g2 := s.pairFrom(home, "DIRECT")
	h.passes(g, input)
	h2.passes(g2, probe)
	s.Stop(s.now)
	s.wait(10 * time.Second)
	h2.wantRefused(rooms.RefuseStopping)
	if !h.passes(g, probe) {
		t.Fatal("the relayed room was closed")
	}
	s.wait(time.Second)
	g.wantRefused(rooms.RefuseStopping)
}
