//go:build !js

package rooms

import (
	"bytes"
	"errors"
	"net/netip"
	"testing"
	"time"
)

// The rules of rooms, with no sockets.

func bareServer() *Server {
	return newServer(ServerOptions{TURN: []string{"turn:example.org"}, TURNSecret: "secret"})
}

func (s *Server) bareMember() *member {
	return &member{outbox: newOutbox(), usage: s.usageOf(netip.IPv6Loopback())}
}

// enter seats a member, and returns its token.
func enter(t *testing.T, s *Server, hello message) (*member, string) {
	t.Helper()
	m := s.bareMember()
	hello.Version, hello.Players = protocolVersion, 3
	if err := s.admit(m, hello); err != nil {
		t.Fatalf("%s: %v", hello.Instance, err)
	}
	return m, m.mail(t)[0].Token
}

func (m *member) mail(t *testing.T) (mail []message) {
	t.Helper()
	for _, data := range m.queue {
		msg, err := decode(data)
		if err != nil {
			t.Fatalf("the server sent %s", data)
		}
		mail = append(mail, msg)
	}
	m.queue, m.bytes = nil, 0
	return mail
}

func wantRefusal(t *testing.T, s *Server, hello message, want refusal) {
	t.Helper()
	hello.Version, hello.Players = protocolVersion, 3
	if err := s.admit(s.bareMember(), hello); !errors.Is(err, want) {
		t.Errorf("%+v got %v; want %v", hello, err, want)
	}
}

func TestSignalsReachOnlyPeersInTheSameRoom(t *testing.T) {
	s := bareServer()
	members := map[string]*member{}
	for _, hello := range []message{
		{Type: typeHost, Code: "AAAA", Instance: "host"},
		{Type: typeJoin, Code: "aaaa", Instance: "one"},
		{Type: typeJoin, Code: "AAAA", Instance: "two"},
		{Type: typeJoin, Code: "AAAA", Instance: "fan", Spectate: true},
		{Type: typeJoin, Code: "AAAA", Instance: "fan2", Spectate: true},
		{Type: typeHost, Code: "BBBB", Instance: "stranger"},
	} {
		members[hello.Instance], _ = enter(t, s, hello)
	}
	allowed := map[string]bool{"host one": true, "host two": true, "one two": true, "host fan": true, "host fan2": true}
	for from, sender := range members {
		for to, receiver := range members {
			for _, m := range members {
				m.mail(t)
			}
			s.handle(sender, message{Type: typeSignal, Code: receiver.room.code, Peer: Peer{Seat: receiver.seat, Instance: to}, Data: []byte("1")})
			for name, m := range members {
				mail, want := m.mail(t), name == to && (allowed[from+" "+to] || allowed[to+" "+from])
				if (len(mail) > 0) != want || want && mail[0].Peer != (Peer{Seat: sender.seat, Instance: from}) {
					t.Errorf("from %s to %s, %s got %+v", from, to, name, mail)
				}
			}
		}
	}
	s.handle(members["one"], message{Type: typeRelease, Peer: Peer{Seat: 2, Instance: "two"}})
	s.handle(members["one"], message{Type: typeLock, Locked: true})
	if members["two"].room == nil || s.rooms["AAAA"].locked {
		t.Error("a guest used the host's powers")
	}
}

func TestOnlyTheLatestHoldersTokenTakesASeat(t *testing.T) {
	s := bareServer()
	_, hostToken := enter(t, s, message{Type: typeHost, Code: "AAAA", Instance: "host"})
	early, earlyToken := enter(t, s, message{Type: typeJoin, Code: "AAAA", Instance: "early"})
	s.handle(early, message{Type: typeLeave})
	_, lateToken := enter(t, s, message{Type: typeJoin, Code: "AAAA", Instance: "late"})
	back := func(instance, token string) message {
		return message{Type: typeJoin, Code: "AAAA", Instance: instance, Token: token}
	}
	wantRefusal(t, s, back("early", earlyToken), refuseReleased)

	for _, alter := range []func(*token){
		func(t *token) { t.seat = 2 }, func(t *token) { t.seat = HostSeat }, func(t *token) { t.tenure++ }, func(t *token) { t.key += "0" },
	} {
		altered, _ := parseToken(lateToken)
		alter(&altered)
		wantRefusal(t, s, back("other", altered.String()), refuseSeatLost)
	}
	asHost, _ := parseToken(lateToken)
	asHost.seat, asHost.tenure = HostSeat, 0
	wantRefusal(t, s, message{Type: typeHost, Code: "AAAA", Instance: "other", Token: asHost.String()}, refuseCodeInUse)

	// The server restarts, and has forgotten who came last.
	s = bareServer()
	wantRefusal(t, s, back("late", lateToken), refuseSeatLost)
	enter(t, s, message{Type: typeHost, Code: "AAAA", Instance: "host2", Token: hostToken})
	early, _ = enter(t, s, back("early", earlyToken))
	late, _ := enter(t, s, back("late", lateToken))
	if early.room != nil || late.seat != 1 {
		t.Errorf("the earlier holder is still seated, or the later has seat %d", late.seat)
	}

	// A copy that was offline when another took over must not take over in turn.
	enter(t, s, back("late2", lateToken))
	redial := back("late", lateToken)
	redial.Redial = true
	wantRefusal(t, s, redial, refuseSeatTaken)
}

func TestRoomsAndAddressesAreForgotten(t *testing.T) {
	s := bareServer()
	left, _ := enter(t, s, message{Type: typeHost, Code: "LEFT", Instance: "a"})
	away, _ := enter(t, s, message{Type: typeHost, Code: "AWAY", Instance: "b"})
	s.handle(left, message{Type: typeLeave})
	away.unseat()
	now := time.Now()
	for _, c := range []struct {
		after time.Duration
		left  int
	}{{0, 1}, {119 * time.Second, 1}, {2 * time.Minute, 0}} {
		if s.sweep(now.Add(c.after)); len(s.rooms) != c.left || len(s.usage) != c.left {
			t.Errorf("after %v: %d rooms and %d addresses; want %d", c.after, len(s.rooms), len(s.usage), c.left)
		}
	}
}

// FuzzMessages plays lines at a server. The first byte of each picks one of four
// connections, and the rest is its message; an empty one hangs up.
func FuzzMessages(f *testing.F) {
	const secret = "AAAAAAAAAAAAAAAAAAAAAAAAAA"
	guest := token{code: "TEST", seat: 1, tenure: 5}.signedBy(secret).String()
	f.Add([]byte(`0{"type":"host","version":1,"code":"TEST","players":3,"instance":"a","token":"1.TEST.0.0.` + secret + `","redial":true,"held":[1]}
1{"type":"join","version":1,"code":"TEST","instance":"b","token":"` + guest + `"}
2{"type":"join","version":1,"code":"test","instance":"c","spectate":true}
1{"type":"signal","peer":{"seat":0,"instance":"a"},"data":{"offer":"<>"}}
1
3{"type":"join","version":1,"code":"TEST","instance":"d"}
0{"type":"release","peer":{"seat":1,"instance":"b"}}
0{"type":"lock","locked":true}
3{"type":"ping"}
0{"type":"leave"}
3{"type":"leave"}`))
	f.Fuzz(func(t *testing.T, script []byte) {
		s := bareServer()
		var members [4]*member
		for line := range bytes.Lines(script) {
			m := members[line[0]%4]
			msg, err := decode(line[1:])
			if m == nil || m.room == nil {
				m = s.bareMember()
				if members[line[0]%4] = m; err == nil {
					_ = s.admit(m, msg)
				}
			} else if err == nil {
				s.handle(m, msg)
			} else {
				m.unseat()
			}
			for _, other := range members {
				if other == nil {
					continue
				}
				if r := other.room; r != nil && (s.rooms[r.code] != r || r.seats[other.seat].member != other) {
					t.Fatalf("after %q a member and its room disagree", line)
				}
				for _, got := range other.mail(t) {
					if got.Type == typeSignal && other.room != m.room || got.Token != "" && other != m {
						t.Fatalf("after %q, %+v went astray", line, got)
					}
				}
			}
			if counted := s.bareMember().usage.rooms; counted != len(s.rooms) {
				t.Fatalf("%d rooms are counted as %d", len(s.rooms), counted)
			}
		}
	})
}
