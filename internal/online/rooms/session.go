package rooms

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// EventKind says what an Event reports.
type EventKind int

const (
	// PeerPresent names a peer. It comes again whenever either side has
	// redialled, since signals may have been lost meanwhile.
	PeerPresent EventKind = iota + 1
	// PeerLeft says that a peer gave up its seat, or the host released it.
	PeerLeft
	// PeerSignal carries what a peer passed to Signal.
	PeerSignal
	// ServerLost says that the client is redialling.
	ServerLost
	// ServerBack says that it has its seat again.
	ServerBack
	// PeerAway says that a peer holds its seat but has no connection to the
	// server, until the next PeerPresent. Older servers never say so.
	PeerAway
	// PeerRelayed carries what a peer passed to Relay, or with an Err says that the
	// server will not relay to that peer now.
	PeerRelayed
	// PeerParted says that the link to another guest of a group is no longer wanted.
	PeerParted
	// HubMoved has the seat of a group's new hub, and as its Err how the last one went.
	HubMoved
)

// Event is one thing that happened in the room.
type Event struct {
	Kind    EventKind
	Peer    Peer
	Data    json.RawMessage
	Relayed Relayed
	// Err is why the server was lost, or why a referee left if the server said.
	Err error
}

// Session is what a seat's holder remembers and decides, from one connection to
// the next. It has no I/O or clock: its methods return the messages to send.
type Session struct {
	seat     int
	hub      int
	hello    Message // for the next redial
	ice      []ICEServer
	relays   bool            // the server does
	peers    map[int]string  // instance by seat
	releases map[int]Message // that the server has not confirmed
}

// NewSession starts from a first message and its welcome, and returns the reply.
func NewSession(hello, welcome Message) (s *Session, reply Message) {
	// A server that restarts would forget that we came back after a crash.
	hello.Peer.Rejoined = hello.Token != ""
	hello.Code, hello.Token, hello.Redial = welcome.Code, welcome.Token, true
	if hello.Type == TypeQuick && welcome.Seat == HostSeat {
		hello.Type = TypeHost
	} else if hello.Type == TypeQuick {
		hello.Type = TypeJoin
	}
	s = &Session{seat: welcome.Seat, hub: HubOf(welcome), hello: hello, ice: welcome.ICEServers, relays: welcome.Relays, peers: map[int]string{}, releases: map[int]Message{}}
	return s, Message{Type: TypeAck}
}

// HubOf returns the seat that runs the room of a welcome.
func HubOf(welcome Message) int {
	if welcome.Refereed {
		return RefereeSeat
	}
	return welcome.Hub
}

// Receive records what the server said. The event and the reply may each be zero.
// An error is a refusal, which ends the connection: see Final.
func (s *Session) Receive(m Message) (e Event, reply Message, err error) {
	switch m.Type {
	case TypeRefuse:
		err = m.Why()
	case TypeCheck:
		reply = Message{Type: TypeAck}
	case TypePong:
		s.ice = m.ICEServers
	case TypePeer:
		s.peers[m.Peer.Seat] = m.Peer.Instance
		if s.releases[m.Peer.Seat].Peer.Instance != m.Peer.Instance {
			delete(s.releases, m.Peer.Seat)
		}
		// A server that has restarted may seat a peer after it has heard their release.
		reply = s.releases[m.Peer.Seat]
		e = Event{Kind: PeerPresent, Peer: m.Peer}
	case TypeAway:
		e = Event{Kind: PeerAway, Peer: m.Peer}
	case TypeLeft:
		delete(s.peers, m.Peer.Seat)
		delete(s.releases, m.Peer.Seat)
		e = Event{Kind: PeerLeft, Peer: m.Peer}
		if why := m.Why(); why != "" {
			e.Err = why
		}
	case TypePart:
		delete(s.peers, m.Peer.Seat)
		e = Event{Kind: PeerParted, Peer: m.Peer}
	case TypeHub:
		e = s.moveHub(m)
	case TypeSignal:
		e = Event{Kind: PeerSignal, Peer: m.Peer, Data: m.Data}
	case TypeRelay:
		e = Event{Kind: PeerRelayed, Peer: m.Peer, Relayed: m.Relayed}
		if m.Refusal != "" {
			e.Err = m.Refusal
		}
	}
	return e, reply, err
}

func (s *Session) moveHub(m Message) Event {
	s.hello.Secret = m.Secret
	if m.Hub == s.hub {
		return Event{}
	}
	delete(s.peers, s.hub)
	s.hub = m.Hub
	if m.Refusal != "" {
		return Event{Kind: HubMoved, Peer: Peer{Seat: m.Hub}, Err: neterror.ErrLost}
	}
	return Event{Kind: HubMoved, Peer: Peer{Seat: m.Hub}, Err: neterror.ErrLeft}
}

// Meet, in a group, asks for links to some seats. Each is made once its holder
// asks too, and ends when either stops asking.
func (s *Session) Meet(seats []int) Message {
	s.hello.Meets = slices.Clone(seats)
	return Message{Type: TypeMeet, Held: seats}
}

// Challenge asks the server for a new hub, unless this one answers it.
func (s *Session) Challenge() Message { return Message{Type: TypeChallenge, Hub: s.hub} }

// ICEServers returns the room's STUN and TURN servers, with the latest credentials.
func (s *Session) ICEServers() []ICEServer { return slices.Clone(s.ice) }

// Lock, from the host or else the referee, stops or resumes the seating of new players.
func (s *Session) Lock(locked bool) Message {
	s.hello.Locked = locked
	return Message{Type: TypeLock, Locked: locked}
}

// Release, from the host or else the referee, frees a peer's seat. With no
// Instance, it frees a seat to which nobody has returned since a restart. The
// seat's token is void from then on, or with keepToken once another has the seat.
// The message is zero if there is nothing to free.
func (s *Session) Release(p Peer, keepToken bool) Message {
	if p.Instance == "" && s.peers[p.Seat] != "" {
		return Message{} // They did return, though a server that has restarted again may not know it.
	}
	if unconfirmed, ok := s.releases[p.Seat]; ok && p.Instance == "" {
		return unconfirmed // It names the holder, so it frees the seat whether or not the server has restarted.
	}
	release := Message{Type: TypeRelease, Peer: Peer{Seat: p.Seat, Instance: p.Instance}, KeepToken: keepToken}
	if s.peers[p.Seat] == p.Instance {
		s.releases[p.Seat] = release
		delete(s.peers, p.Seat)
	}
	return release
}

// Final reports whether the error that ended a connection or a redial is the end
// of the seat too. A lost seat is not: after a restart of the server, a guest's
// token is no good until the host is back.
func (s *Session) Final(err error) bool {
	return s.seat == RefereeSeat || errors.Is(err, RefuseReleased) || errors.Is(err, RefuseReferees) ||
		errors.Is(err, neterror.ErrSeatTaken) || errors.Is(err, neterror.ErrMismatch)
}

// RedialPause returns how long to wait before a redial, after so many have failed.
func RedialPause(failures int) time.Duration {
	const longest = 2 * time.Second
	pause := 250 * time.Millisecond
	for ; failures > 0 && pause < longest; failures-- {
		pause = pause * 5 / 4
	}
	return min(pause, longest)
}

// RedialHello returns the first message of a new connection. From a host, it has
// all that a restarted server needs to make the room again.
func (s *Session) RedialHello() Message {
	hello := s.hello
	hello.Held = slices.Sorted(maps.Keys(s.peers))
	return hello
}

// Resume takes a RedialHello and its welcome, and returns whatever may have been
// lost with the last connection, to be said again.
func (s *Session) Resume(hello, welcome Message) (again []Message) {
	s.ice, s.relays = welcome.ICEServers, welcome.Relays
	if s.hello.Locked != hello.Locked {
		again = append(again, Message{Type: TypeLock, Locked: s.hello.Locked})
	}
	if !slices.Equal(s.hello.Meets, hello.Meets) {
		again = append(again, Message{Type: TypeMeet, Held: s.hello.Meets})
	}
	for _, seat := range slices.Sorted(maps.Keys(s.releases)) {
		again = append(again, s.releases[seat])
	}
	return again
}
