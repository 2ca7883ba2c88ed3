package runner

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/netp2p"
)

// This file is all that a runner touches. The game gives it netp2p and the user's
// folders; the party fuzzer gives it a world in virtual time.

// Network opens rooms.
type Network interface {
	// Open returns at once, with a room that is still opening.
	Open(Request) Room
}

// Way is how a room is opened. Each is the function of netp2p with that name.
type Way uint8

// The ways.
const (
	Host Way = iota
	Join
	QuickMatch
	HostByOffer
	JoinByOffer
)

// Request is the arguments of one of those functions.
type Request struct {
	Way    Way
	Invite string // for Join; for JoinByOffer, the offer
	Config netp2p.Config
}

// Room is a netp2p.Room whose methods never wait. Until Opened says that it is
// open, only Close and Closed may be called.
type Room interface {
	// Opened reports whether the room is open yet, or why it never will be.
	Opened() (bool, error)
	Seat() int
	Players() int
	Refereed() bool
	Token() string
	Invite() string
	LocalOnly() bool
	// Poll returns the next link that has opened, or nil.
	Poll() (Link, error)
	SetLocked(bool)
	Hub() (seat int, lastWent error)
	Passes() bool
	Meet(seats ...int)
	Challenge()
	TakeReply(reply string) error
	// OpenPort asks the router to forward the room's port. Its answer comes on the channel.
	OpenPort() <-chan error
	// Close starts to say goodbye, and Closed reports whether that is done.
	Close()
	Closed() bool
}

// Link is a netp2p.Link whose methods never wait.
type Link interface {
	Seat() int
	Spectator() bool
	Rejoined() bool
	Route() routes.Route
	// Send and SendReliable do not keep their argument.
	Send(packet []byte) error
	SendReliable(message []byte) error
	// Receive also says how long the packet has lain unread.
	Receive() (packet []byte, waited time.Duration, ok bool)
	ReceiveReliable() (message []byte, ok bool)
	Err() error
	// HangUp starts netp2p's Close.
	HangUp()
}

// SeatStore keeps one game's SavedSeat. Its methods may block, so a runner calls
// them only in the background, one at a time. F is the game's format.
type SeatStore[F any] interface {
	// Take returns a seat that a crashed game left, that the others may still be
	// holding and that is wanted, or nil. The store has that seat from then on.
	Take(wanted func(*SavedSeat[F]) bool) (*SavedSeat[F], error)
	// Save replaces the store's seat.
	Save(*SavedSeat[F]) error
	// Touch shows that the seat's game is still running.
	Touch()
	// Remove gives the seat up. It is the last call.
	Remove()
}
