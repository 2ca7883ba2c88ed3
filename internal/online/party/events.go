package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/routes"
)

// LinkID names a link. The runner never gives one to two.
type LinkID int

// EventKind says what an Event reports.
type EventKind uint8

// The kinds of event, and the fields that each has.
const (
	LinkUp    EventKind = iota // Link, Place, Spectator, Rejoined, Route
	LinkMoved                  // Link, Route
	LinkDown                   // Link, Err; after its last message
	Message                    // Link, Data
	Packet                     // Link, Data, Waited
	// RoomError has Err. A link did not open or, unless that is ErrNoRoute, no more will.
	RoomError
	// HubMoved has the Place of a group's new hub, and in Err how the last one went.
	HubMoved
)

// Event is one thing that the network did. Its errors are netp2p's.
type Event struct {
	Kind      EventKind
	Link      LinkID
	Place     int
	Spectator bool
	Rejoined  bool // the far end took its place back with a token
	Route     routes.Route
	Data      []byte
	Waited    time.Duration // how long it lay unread
	Err       error
}

// OutputKind says what an Output asks for.
type OutputKind uint8

// The kinds of output.
const (
	SendMessage OutputKind = iota // Link, Data
	SendPacket                    // Link, Data
	HangUp                        // Link
	Lock                          // let no new player into the room
	Unlock
	Meet      // Data, the places of the other guests to whom we want links
	Challenge // ask the server for another hub
)

// Output is one thing for the network to do.
type Output struct {
	Kind OutputKind
	Link LinkID
	Data []byte
}

// NoticeKind says what a Notice tells.
type NoticeKind uint8

// The kinds of notice, and the fields that each has.
const (
	PhaseChanged NoticeKind = iota // Phase; with Ended, a Failure unless we left
	MatchBegan                     // before the change to Playing, or to a rematch
	PlayerCame                     // Text, who
	// News has a Failure that the room outlives: a player went, a guest could not
	// come in, or the match that we came back for is over.
	News
	Said     // Text, From
	SetOver  // the Evening has a new Last
	Progress // Text, a line for a terminal
	Detail   // Text, a line for a log only

	// A runner adds these.
	InviteChanged // there is one at last, or the router has answered
	Warning       // Text
	NotRecorded   // Text, why the last match was not, or not in full
)

// Notice is something that a screen may want to show or act on.
type Notice struct {
	Kind    NoticeKind
	Phase   Phase
	Failure *failure.Failure
	Text    string
	From    protocol.Person
}

// outbox gathers outputs. It allocates nothing for packets, once it has grown.
type outbox struct {
	outputs []Output
	bytes   []byte
}

func newOutbox() outbox { return outbox{make([]Output, 0, 32), make([]byte, 0, 4<<10)} }

func (o *outbox) add(output Output) { o.outputs = append(o.outputs, output) }

// copy adds an output whose data its caller will use again.
func (o *outbox) copy(kind OutputKind, link LinkID, data []byte) {
	o.bytes = append(o.bytes, data...)
	o.add(Output{kind, link, o.bytes[len(o.bytes)-len(data):]})
}

func (o *outbox) take() []Output {
	outputs := o.outputs
	o.outputs, o.bytes = o.outputs[:0], o.bytes[:0]
	return outputs
}
