// Package rooms introduces peers to each other. A Server keeps rooms over
// WebSocket and answers STUN and TURN; a Client holds a seat in one room and
// trades opaque signals with its peers. Package signaling is the public face of
// the server, and netp2p that of the client.
//
// It knows nothing of any game and makes no WebRTC connection. The server's files
// are not built for wasm, so that a browser does not download them.
package rooms

import (
	"encoding/json"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// Players have the seats from HostSeat up. Spectators have those from
// MaxPlayers up, whatever the size of the room.
const (
	HostSeat      = 0
	MaxPlayers    = 4
	MaxSpectators = 32
	// RefereeSeat is the server's own, in a refereed room.
	RefereeSeat = MaxPlayers + MaxSpectators
)

const (
	seatCount       = RefereeSeat + 1
	protocolVersion = 1
	// The subprotocol carries no version, so that a mismatch can be told from a
	// server that is not ours.
	subprotocol     = "backstep"
	socketPath      = "/ws"
	maxMessageBytes = 16 << 10
	maxNameBytes    = 64
	pingEvery       = 15 * time.Second
	writeWait       = 10 * time.Second
	maxOutboxBytes  = 1 << 20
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
}

// ICEServer is a STUN or TURN server, such as "turn:example.org:3478".
type ICEServer struct {
	URL      string `json:"url"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
}

// Both sides ignore types and fields that they do not know, so either can grow
// without a new protocol version.
type messageType string

const (
	typeHost    messageType = "host"    // client: open a room, or take it back
	typeJoin    messageType = "join"    // client: take a seat, or take it back
	typeQuick   messageType = "quick"   // client: join whoever waits, or wait
	typeList    messageType = "list"    // client: ask for the public rooms
	typeRooms   messageType = "rooms"   // server, before it hangs up
	typeLock    messageType = "lock"    // host: stop or resume seating new players
	typeRelease messageType = "release" // host: free a seat
	typeLeave   messageType = "leave"   // client: give up the seat
	typePing    messageType = "ping"    // client
	typeSignal  messageType = "signal"  // both
	typeWelcome messageType = "welcome" // server
	typeRefuse  messageType = "refuse"  // server, before it hangs up
	typePeer    messageType = "peer"    // server: a peer has come, or come back
	typeLeft    messageType = "left"    // server: a peer's seat is free
	typePong    messageType = "pong"    // server, with fresh relay credentials
)

type message struct {
	Type       messageType     `json:"type"`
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
	Refusal    refusal         `json:"refusal,omitempty"`
}

// decode's errors wrap a refusal, for a server to send, and read as a sentence
// for a client to show.
func decode(data []byte) (message, error) {
	var m message
	err := json.Unmarshal(data, &m)
	if err != nil {
		// A later version may give any other field a new shape.
		var head struct{ Version int }
		_ = json.Unmarshal(data, &head)
		m.Version = head.Version
	}
	if m.Version > protocolVersion {
		return message{}, neterror.New(refuseVersion, nil,
			"the server speaks version %d of the room protocol and this game version %d, so update your game", m.Version, protocolVersion)
	}
	if err != nil || m.Type == "" ||
		!validSeat(m.Seat) || !validSeat(m.Peer.Seat) || len(m.Held) > seatCount ||
		max(len(m.Game), len(m.Rules), len(m.Instance), len(m.Peer.Instance)) > maxNameBytes {
		return message{}, refuseMalformed
	}
	return m, nil
}

func (m message) encode() []byte {
	// Only Data could fail, and it is checked wherever it enters.
	data, _ := json.Marshal(m)
	return data
}

func validSeat(seat int) bool { return seat >= 0 && seat < seatCount }

func validPlayers(n int) bool { return n >= 2 && n <= MaxPlayers }
