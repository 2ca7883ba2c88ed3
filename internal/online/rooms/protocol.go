// Package rooms is the protocol by which peers meet on a room server, and its
// client. A Session makes the client's decisions with no I/O, and a Client gives
// it a connection and a clock. Package registry, below this one, has the server's
// rules, and package signaling gives those their sockets.
//
// It knows nothing of any game and makes no WebRTC connection.
package rooms

import (
	"encoding/json"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// Players have the seats from HostSeat up, and spectators those from FirstSpectator.
const (
	HostSeat   = 0
	MaxPlayers = 4
	// GroupPlayers is the size of a group: a room in which a guest is linked to
	// another only while both ask for it.
	GroupPlayers  = 16
	MaxSpectators = 32
	// RefereeSeat is the server's own, in a refereed room.
	RefereeSeat = MaxPlayers + MaxSpectators
)

const (
	// SeatCount is one more than the highest seat.
	SeatCount = RefereeSeat + 1
	// Version is the protocol's.
	Version = 1
	// Subprotocol is the WebSocket's. It carries no version, so that a mismatch
	// can be told from a server that is not ours.
	Subprotocol = "backstep"
	// SocketPath is where the WebSocket is, under a server's URL.
	SocketPath = "/ws"
	// RefusalHeader names the Refusal in an HTTP answer that opens no WebSocket.
	RefusalHeader = "Backstep-Refusal"
	// MaxMessageBytes is the most that a client may send at once.
	MaxMessageBytes = 16 << 10

	maxNameBytes = 64
)

// Peer is a member of the room with whom this client should link. The server
// decides who links with whom.
type Peer struct {
	Seat int `json:"seat"`
	// Instance names one run of the peer's program. It stays when the peer
	// redials, and changes when the seat is taken back or given to another.
	Instance string `json:"instance"`
	// Rejoined says that this instance took the seat back with its token.
	Rejoined bool `json:"rejoined,omitempty"`
	// AwaitsOffer says that this client, not the peer, makes the WebRTC offer.
	AwaitsOffer bool `json:"awaits_offer,omitempty"`
	// Address is set for a peer that runs in the server's process: the server's
	// HOST:PORT, at which that peer also takes ICE traffic.
	Address string `json:"address,omitempty"`
	// New says that this is the link between the hub and a guest who has only now
	// come into the room, so that giving it up loses no match and no room.
	New bool `json:"new,omitempty"`
	// Relays says that the server and the peer both know TypeRelay.
	Relays bool `json:"relays,omitempty"`
}

// ICEServer is a STUN or TURN server, such as "turn:example.org:3478".
type ICEServer struct {
	URL      string `json:"url"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
}

// Type says what a Message is. Both sides ignore types and fields that they do
// not know, so either can grow without a new protocol version.
type Type string

// The types, with who sends each.
const (
	TypeHost    Type = "host"    // client: open a room, or take it back
	TypeJoin    Type = "join"    // client: take a seat, or take it back
	TypeQuick   Type = "quick"   // client: join whoever waits, or wait
	TypeList    Type = "list"    // client: ask for the public rooms
	TypeRooms   Type = "rooms"   // server, before it hangs up
	TypeLock    Type = "lock"    // host: stop or resume seating new players
	TypeRelease Type = "release" // host: free a seat
	TypeLeave   Type = "leave"   // client: give up the seat
	TypePing    Type = "ping"    // client
	TypeSignal  Type = "signal"  // both
	TypeWelcome Type = "welcome" // server
	TypeRefuse  Type = "refuse"  // server, before it hangs up
	TypePeer    Type = "peer"    // server: a peer has come, or come back
	TypeLeft    Type = "left"    // server: a peer's seat is free
	TypePong    Type = "pong"    // server, with fresh relay credentials
	TypeAway    Type = "away"    // server: a peer's connection dropped, and its seat is held
	TypeCheck   Type = "check"   // server: is the client still there?
	TypeAck     Type = "ack"     // client: it has read its first welcome, or a check
	TypeRelay   Type = "relay"   // both: a piece of a link that goes through the server

	// These are for a group.
	TypeMeet      Type = "meet"      // client: it wants links to the seats in Held, and no others
	TypePart      Type = "part"      // server: a link is no longer wanted at both ends
	TypeChallenge Type = "challenge" // client: the hub does not answer
	TypeHub       Type = "hub"       // server: the room has a new one
)

// Message is everything that a client and a server say to each other.
type Message struct {
	Type       Type            `json:"type"`
	Version    int             `json:"version,omitempty"`
	Game       string          `json:"game,omitempty"`
	Code       string          `json:"code,omitempty"`
	Players    int             `json:"players,omitempty"`
	Spectate   bool            `json:"spectate,omitempty"`
	Refereed   bool            `json:"refereed,omitempty"`
	Public     bool            `json:"public,omitempty"`
	Title      string          `json:"title,omitempty"`
	HostName   string          `json:"host_name,omitempty"`
	Rules      string          `json:"rules,omitempty"`
	Rooms      []Listing       `json:"rooms,omitempty"`
	Token      string          `json:"token,omitempty"`
	Instance   string          `json:"instance,omitempty"`
	Redial     bool            `json:"redial,omitempty"`
	Held       []int           `json:"held,omitempty"`
	Locked     bool            `json:"locked,omitempty"`
	Seat       int             `json:"seat,omitempty"`
	ICEServers []ICEServer     `json:"ice_servers,omitempty"`
	Peer       Peer            `json:"peer,omitzero"`
	Data       json.RawMessage `json:"data,omitempty"`
	Refusal    Refusal         `json:"refusal,omitempty"`
	// Cause is more exact than a refuse's Refusal, which is one that every release
	// knows. On a left, the two may say why the referee closed the room.
	Cause Refusal `json:"cause,omitempty"`
	// Acks, in a first message, says that the client sends TypeAck.
	Acks bool `json:"acks,omitempty"`
	// KeepToken, on a release, lets the token have the seat back while it is free.
	KeepToken bool `json:"keep_token,omitempty"`
	// Relays, in a first message or a welcome, says that its sender knows TypeRelay.
	Relays bool `json:"relays,omitempty"`
	Relayed

	// Passes, in a welcome, says that when the hub goes another member becomes it. Hub is
	// its seat, there and in a TypeHub, whose Refusal is set if the last did not answer.
	Passes bool `json:"passes,omitempty"`
	Hub    int  `json:"hub,omitempty"`
	// Secret is the room's. A new hub is told it, and gives it to a server that has restarted.
	Secret string `json:"secret,omitempty"`
	// Meets, in a redial, is the Held of the latest TypeMeet.
	Meets []int `json:"meets,omitempty"`
}

// Relayed is what a TypeRelay message carries. Any of them may be dropped, but they
// keep their order.
type Relayed struct {
	Bytes []byte `json:"bytes,omitempty"`
	// Perishable says that it is better lost than late.
	Perishable bool `json:"perishable,omitempty"`
	// Standby says that the link is on another route, and is only trying this one.
	Standby bool `json:"standby,omitempty"`
}

// Decode reads a message. Its errors wrap a Refusal, for a server to send, and
// read as a sentence for a client to show.
func Decode(data []byte) (Message, error) {
	var m Message
	err := json.Unmarshal(data, &m)
	if err != nil {
		// A later version may give any other field a new shape.
		var head struct{ Version int }
		_ = json.Unmarshal(data, &head)
		m.Version = head.Version
	}
	if m.Version > Version {
		return Message{}, neterror.New(RefuseVersion, nil,
			"the server speaks version %d of the room protocol and this game version %d, so update your game", m.Version, Version)
	}
	if err != nil || m.Type == "" ||
		!validSeat(m.Seat) || !validSeat(m.Peer.Seat) || !validSeat(m.Hub) || max(len(m.Held), len(m.Meets)) > SeatCount ||
		max(len(m.Game), len(m.Rules), len(m.Instance), len(m.Peer.Instance), len(m.Secret)) > maxNameBytes {
		return Message{}, RefuseMalformed
	}
	return m, nil
}

// Encode writes a message.
func (m Message) Encode() []byte {
	// Only Data could fail, and it is checked wherever it enters.
	data, _ := json.Marshal(m)
	return data
}

func validSeat(seat int) bool { return seat >= 0 && seat < SeatCount }

// ValidPlayers reports whether a room can have n players.
func ValidPlayers(n int) bool { return n >= 2 && n <= MaxPlayers || n == GroupPlayers }

// FirstSpectator returns the lowest spectator's seat, in a room for so many players.
func FirstSpectator(players int) int { return max(players, MaxPlayers) }

// IsSpectator reports whether a seat of such a room is a spectator's.
func IsSpectator(seat, players int) bool {
	return seat >= FirstSpectator(players) && seat < RefereeSeat
}
