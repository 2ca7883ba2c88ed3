// Package registry is the rules of a room server: seats and their tokens, the
// public list, quick match, refereed rooms, and what one address may use.
//
// It is a state machine. Connections, messages and the time go in, and messages
// and events come out of Take. It has no I/O, goroutine, clock or randomness of
// its own, and the same calls give the same output. Package signaling runs it on
// sockets, and a fuzzer can run it in virtual time.
package registry

import (
	"cmp"
	"io"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// Config configures New.
type Config struct {
	// These are as in signaling.Limits, but have no defaults.
	Rooms, RoomsPerAddress, ConnectionsPerAddress, GuessesPerMinute int
	// So are these, for links that go through the server's WebSockets. With no
	// Relays it does not offer that route.
	Relays, RelaysPerAddress, RelayBytesPerSecond int
	// Embedded lets only a client that is InProcess open a room.
	Embedded bool
	// Name tells this server from the others of a cluster.
	Name string
	// Random is where codes and secrets come from. It must not fail.
	Random io.Reader
	// ICEServers, if set, returns what a seat is told to use, given its client's
	// UDPAddress and a name for its relay credentials. It must not wait.
	ICEServers func(udpAddress, user string) []rooms.ICEServer
}

// Registry is one server's rooms and connections. It is not safe for concurrent
// use, and the times that it is given must not go back.
type Registry struct {
	config Config
	now    time.Time
	timers timers
	out    Output

	conns               map[ConnID]*conn
	rooms               map[string]*room // by code
	listed              map[*room]bool
	waiting             map[string]*room // for a quick match, by queue
	closed              closedRooms
	usage               map[netip.Addr]*usage
	forgetting          timer // of addresses
	referees            referees
	others              map[string]heardStatus // by server
	stopping            bool
	stopAgain           timer
	relays, relaysInUse int

	lastConn ConnID
	opened   uint64
	refusals map[string]uint64
}

// New returns a registry with no rooms.
func New(c Config) *Registry {
	return &Registry{
		config: c, conns: map[ConnID]*conn{}, rooms: map[string]*room{}, listed: map[*room]bool{}, waiting: map[string]*room{},
		usage: map[netip.Addr]*usage{}, others: map[string]heardStatus{}, refusals: map[string]uint64{},
	}
}

// Output is what a registry wants done.
type Output struct {
	// Events come first, since a RefereeWanted names a connection that Sends use.
	Events []Event
	Sends  []Send
}

// Send is a message for a connection.
type Send struct {
	To      ConnID
	Message rooms.Message
	// HangUp says that it is the last. The connection counts until Disconnect.
	HangUp bool
}

// EventKind says what an Event reports, and so which of its fields are set.
type EventKind int

// The kinds of event.
const (
	RoomOpened    EventKind = iota + 1 // Room and Code
	RoomClosed                         // Room and Code
	Seated                             // Room, Seat, Conn and Returned
	SeatFreed                          // Room and Seat
	Refused                            // Conn, Address and Why
	QueuesChanged                      // none: Status has changed in a way that cannot wait
	// RefereeWanted has a Room, and a new Conn that is already in its RefereeSeat.
	// The caller runs a referee there, and calls Disconnect when that has ended.
	RefereeWanted
)

// Event is something that happened, for the log, the cluster or the referee.
type Event struct {
	Kind     EventKind
	Room     uint64 // names the room in logs, since its code lets people in
	Code     string
	Seat     int
	Conn     ConnID
	Returned bool // with a token
	Address  netip.Addr
	Why      rooms.Refusal
}

// Take returns the output of all calls since the last Take.
func (r *Registry) Take() Output {
	out := r.out
	r.out = Output{}
	return out
}

func (r *Registry) emit(e Event) { r.out.Events = append(r.out.Events, e) }

// Deadline returns when Advance is next needed. It is false only when there is no
// connection, room or address left to time.
func (r *Registry) Deadline() (time.Time, bool) { return r.timers.next() }

// Advance does all that was due by now. So does every method that takes the time.
func (r *Registry) Advance(now time.Time) {
	r.now = now
	r.timers.fire(now)
}

// Stop seats nobody from now on, and sends clients away to get their rooms back
// from another server. Refereed rooms cannot move, so they go on, and so does a room
// for as long as one of its links goes through the server.
func (r *Registry) Stop(now time.Time) {
	r.Advance(now)
	r.closeRoomsThatCanMove()
}

func (r *Registry) closeRoomsThatCanMove() {
	r.closeRooms(func(rm *room) bool { return !rm.refereed() && !rm.relaying() })
	if r.relaysInUse > 0 {
		r.after(&r.stopAgain, time.Second, r.closeRoomsThatCanMove)
	}
}

// Close is Stop for every room.
func (r *Registry) Close(now time.Time) {
	r.Advance(now)
	r.closeRooms(func(*room) bool { return true })
}

func (r *Registry) closeRooms(which func(*room) bool) {
	r.stopping = true
	oldestFirst := func(a, b *room) int { return cmp.Compare(a.id, b.id) }
	for _, rm := range slices.SortedFunc(maps.Values(r.rooms), oldestFirst) {
		if which(rm) {
			r.closeRoom(rm, rooms.RefuseStopping)
		}
	}
}

// Stats is what a registry holds now, and has done since it was made.
type Stats struct {
	Rooms, PublicRooms int
	// RefereedRooms have a referee running, and RefereedMatches are those of them
	// that are full or locked.
	RefereedRooms, RefereedMatches int
	Waiting                        int // for a quick match
	Connections                    int // not counting referees
	Addresses                      int
	// Relays is how many directions of links go through the server's WebSockets.
	Relays      int
	RoomsOpened uint64
	Refusals    map[string]uint64
}

// Stats returns this server's own figures, not its cluster's.
func (r *Registry) Stats() Stats {
	return Stats{
		Rooms: len(r.rooms), PublicRooms: len(r.listed), RefereedRooms: r.referees.all.rooms, RefereedMatches: r.referees.all.matches,
		Waiting: len(r.waiting), Connections: len(r.conns) - r.referees.all.rooms, Addresses: len(r.usage), Relays: r.relaysInUse,
		RoomsOpened: r.opened, Refusals: maps.Clone(r.refusals),
	}
}
