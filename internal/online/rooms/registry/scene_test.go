package registry_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

// scene is a registry with a clock, and the mail of each connection.
type scene struct {
	*testing.T
	*registry.Registry
	now      time.Time
	clients  map[registry.ConnID]*client
	referees []*client
	sent     []registry.Send
}

type client struct {
	*scene
	id      registry.ConnID
	hello   rooms.Message
	welcome rooms.Message
	refusal rooms.Refusal
	unread  []rooms.Message
}

func newScene(t *testing.T, change ...func(*registry.Config)) *scene {
	c := registry.Config{Rooms: 10_000, RoomsPerAddress: 16, ConnectionsPerAddress: 64, GuessesPerMinute: 10, Random: rand.NewChaCha8([32]byte{})}
	for _, f := range change {
		f(&c)
	}
	return &scene{T: t, Registry: registry.New(c), now: time.Unix(1e9, 0), clients: map[registry.ConnID]*client{}}
}

func (s *scene) deliver() {
	s.Helper()
	out := s.Take()
	for _, e := range out.Events {
		if e.Kind == registry.RefereeWanted {
			s.clients[e.Conn] = &client{scene: s, id: e.Conn}
			s.referees = append(s.referees, s.clients[e.Conn])
		}
	}
	s.sent = append(s.sent, out.Sends...)
	for _, send := range out.Sends {
		c := s.clients[send.To]
		m, err := rooms.Decode(send.Message.Encode())
		switch {
		case err != nil || c == nil || c.refusal != "":
			s.Fatalf("the server sent %s to %+v", send.Message.Encode(), c)
		case m.Type == rooms.TypeWelcome:
			c.welcome = m
		case m.Type == rooms.TypeRefuse:
			c.refusal = m.Why()
		default:
			c.unread = append(c.unread, m)
		}
	}
}

func (s *scene) wait(d time.Duration) {
	end := s.now.Add(d)
	for at, ok := s.Registry.Deadline(); ok && !at.After(end); at, ok = s.Registry.Deadline() {
		s.now = at
		s.Advance(at)
	}
	s.now = end
	s.deliver()
}

func (s *scene) connect(address string) *client {
	s.Helper()
	id, err := s.Connect(s.now, registry.Client{Address: netip.MustParseAddr(address)})
	if err != nil {
		s.Fatal(err)
	}
	s.clients[id] = &client{scene: s, id: id}
	return s.clients[id]
}

// ask sends a first message, and no second.
func (s *scene) ask(address string, hello rooms.Message) *client {
	s.Helper()
	c := s.connect(address)
	hello.Version = rooms.Version
	if hello.Players == 0 {
		hello.Players = 2
	}
	if hello.Instance == "" {
		hello.Instance = fmt.Sprint("client", c.id)
	}
	c.hello = hello
	c.say(hello)
	return c
}

// enterFrom is a client of this release that gets a seat, and acks it.
func (s *scene) enterFrom(address string, hello rooms.Message) *client {
	s.Helper()
	hello.Acks = true
	c := s.ask(address, hello)
	if c.welcome.Token == "" {
		s.Fatalf("%+v got no seat: %s", hello, string(c.refusal))
	}
	c.ack()
	return c
}

const home = "192.0.2.1"

func (s *scene) enter(hello rooms.Message) *client {
	s.Helper()
	return s.enterFrom(home, hello)
}

func (s *scene) wantRefusal(hello rooms.Message, want rooms.Refusal) {
	s.Helper()
	s.ask(home, hello).wantRefused(want).drop()
}

func (s *scene) wantRooms(want int) {
	s.Helper()
	if got := s.Stats().Rooms; got != want {
		s.Fatalf("there are %d rooms; want %d", got, want)
	}
}

func host(code string) rooms.Message  { return rooms.Message{Type: rooms.TypeHost, Code: code} }
func guest(code string) rooms.Message { return rooms.Message{Type: rooms.TypeJoin, Code: code} }

func spectator(code string) rooms.Message {
	return rooms.Message{Type: rooms.TypeJoin, Code: code, Spectate: true}
}

func (c *client) say(m rooms.Message) {
	c.Helper()
	c.Receive(c.now, c.id, m)
	c.deliver()
}

func (c *client) ack()             { c.say(rooms.Message{Type: rooms.TypeAck}) }
func (c *client) leave()           { c.say(rooms.Message{Type: rooms.TypeLeave}) }
func (c *client) lock(locked bool) { c.say(rooms.Message{Type: rooms.TypeLock, Locked: locked}) }

func (c *client) drop() {
	c.Disconnect(c.now, c.id)
	c.deliver()
}

func (c *client) peer() rooms.Peer {
	return rooms.Peer{Seat: c.welcome.Seat, Instance: c.hello.Instance}
}

// restart is the first message of c's program, started again with its token.
func (c *client) restart() rooms.Message {
	return rooms.Message{Type: c.hello.Type, Code: c.welcome.Code, Token: c.welcome.Token, Players: c.hello.Players}
}

func (c *client) redial() rooms.Message {
	session, _ := rooms.NewSession(c.hello, c.welcome)
	return session.RedialHello()
}

func (c *client) wantRefused(want rooms.Refusal) *client {
	c.Helper()
	if c.refusal != want {
		c.Fatalf("%+v was refused with %q; want %q", c.hello, string(c.refusal), string(want))
	}
	return c
}

// wantMail checks the types and seats of what c has been sent since the last call.
func (c *client) wantMail(want string) {
	c.Helper()
	var got []string
	for _, m := range c.unread {
		if m.Peer.Instance == "" {
			got = append(got, string(m.Type))
		} else {
			got = append(got, fmt.Sprint(m.Type, " ", m.Peer.Seat))
		}
	}
	c.unread = slices.Delete(c.unread, 0, len(c.unread))
	if strings.Join(got, ", ") != want {
		c.Fatalf("seat %d was sent %q; want %q", c.welcome.Seat, got, want)
	}
}
