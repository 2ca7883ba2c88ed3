package netp2p

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p/internal/webrtc"
)

// maxFrameBacklog is far above the stream's window. Only a peer that asks for
// acknowledgements and never takes them gets there.
const maxFrameBacklog = 1 << 20

// A connection is one WebRTC peer connection. A link gets a new one when it goes
// silent, which covers more than an ICE restart would and works alike in every
// browser.
type connection struct {
	attempt              int
	began                time.Time
	pc                   *webrtc.PeerConnection
	packets              *webrtc.DataChannel
	frames               *webrtc.DataChannel
	answered             bool
	opened, heard        bool
	relayed              bool
	mayUseTCP            bool // to reach a TURN server
	lookedUp             bool
	sentAfter            atomic.Int64 // since began
	candidates           int
	gathered, hasAddress bool

	openedAt, testedAt, widelyTestedAt time.Time
	heardAfter                         atomic.Int64 // since began
	wide                               atomic.Bool  // a datagram of the largest size has come
}

func (conn *connection) noteHeard(message []byte) {
	conn.heardAfter.Store(int64(time.Since(conn.began)))
	if len(message) >= wideHeartbeatBytes {
		conn.wide.Store(true)
	}
}

func (conn *connection) silence() time.Duration {
	return time.Since(conn.began) - time.Duration(conn.heardAfter.Load())
}

// progress is what pion's callbacks tell the connector.
type progress struct {
	conn      *connection
	candidate string
	// Both are IP:PORT, from a name: the peer's, and ours as the peer dialled it.
	theirs, ours []string
	gathered     bool
	opened       bool
	heard        bool // the first message came
}

// A relay candidate names the address that it was allocated from.
var relatedAddress = regexp.MustCompile(`raddr \S+ rport \d+`)

func (c *connector) newConnection(attempt int) (*connection, error) {
	conn := &connection{attempt: attempt, began: time.Now()}
	api, err := c.room.newAPI(conn, c.link.peer)
	if err != nil {
		return nil, err
	}
	if conn.pc, err = api.NewPeerConnection(c.configuration(conn)); err != nil {
		return nil, err
	}
	// Both sides declare the channels, which saves a round trip. A packet
	// lifetime would not do: pion resends a whole outage's packets after it.
	conn.packets, err = conn.pc.CreateDataChannel("packets", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(0)), Ordered: new(false), MaxRetransmits: new(uint16(0)),
	})
	if err == nil {
		conn.frames, err = conn.pc.CreateDataChannel("frames", &webrtc.DataChannelInit{Negotiated: new(true), ID: new(uint16(1))})
	}
	if err != nil {
		c.discard(conn)
		return nil, err
	}
	tell := c.tell
	var open atomic.Int32
	onOpen := func() {
		if open.Add(1) == 2 {
			tell(progress{conn: conn, opened: true})
		}
	}
	conn.packets.OnOpen(onOpen)
	conn.frames.OnOpen(onOpen)
	onHeard := sync.OnceFunc(func() { go tell(progress{conn: conn, heard: true}) })
	conn.packets.OnMessage(func(m webrtc.DataChannelMessage) {
		conn.noteHeard(m.Data)
		c.link.onPacket(m.Data)
		onHeard()
	})
	conn.frames.OnMessage(func(m webrtc.DataChannelMessage) {
		conn.noteHeard(m.Data)
		c.link.onFrame(conn, m.Data)
		onHeard()
	})
	conn.pc.OnICECandidate(func(found *webrtc.ICECandidate) {
		if found != nil {
			tell(progress{conn: conn, candidate: relatedAddress.ReplaceAllString(found.ToJSON().Candidate, "raddr 0.0.0.0 rport 0")})
		} else {
			tell(progress{conn: conn, gathered: true})
		}
	})
	return conn, nil
}

func (c *connector) tell(p progress) {
	select {
	case c.progress <- p:
	case <-c.link.done:
	}
}

func (c *connector) configuration(conn *connection) webrtc.Configuration {
	r := c.room
	var config webrtc.Configuration
	if r.config.RelayOnly {
		config.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	servers := r.client.ICEServers()
	switch address := c.link.peer.Address; {
	case r.config.RelayOnly:
	case r.embedded != nil:
		servers = nil
	case address != "":
		// Whoever runs the server is reached at its port, so the STUN and TURN on
		// that same port would find no other way there.
		servers = slices.DeleteFunc(servers, func(s rooms.ICEServer) bool {
			return s.URL == "stun:"+address || s.URL == "turn:"+address+"?transport=udp"
		})
	}
	for _, s := range append(servers, r.servers...) {
		conn.mayUseTCP = conn.mayUseTCP || strings.HasPrefix(s.URL, "turns") || strings.HasSuffix(s.URL, "=tcp")
		c.evidence.askedTURN = c.evidence.askedTURN || isRelay(s)
		c.evidence.askedSTUN = c.evidence.askedSTUN || !isRelay(s)
		server := webrtc.ICEServer{URLs: []string{s.URL}}
		if isRelay(s) {
			server.Username, server.Credential = s.Username, s.Password
		}
		config.ICEServers = append(config.ICEServers, server)
	}
	return config
}

// sendPacket drops the packet if it would have to queue, and so arrive stale.
// Failures here and in sendFrame show as silence, which the connector handles.
func (conn *connection) sendPacket(framed []byte) {
	if conn.maySend() && conn.packets.BufferedAmount() <= maxPacketBacklog {
		_ = conn.packets.Send(framed)
	}
}

// maySend spaces packets out as heartbeats while TCP to a TURN server may have
// stalled, since it keeps all that it is given.
func (conn *connection) maySend() bool {
	age := time.Since(conn.began)
	stalled := conn.mayUseTCP && conn.relayed && conn.silence() > heartbeatAfter+lateAfter
	if stalled && age-time.Duration(conn.sentAfter.Load()) < heartbeatAfter {
		return false
	}
	conn.sentAfter.Store(int64(age))
	return true
}

func (conn *connection) sendFrame(frame []byte) {
	if conn.frames.BufferedAmount() <= maxFrameBacklog {
		_ = conn.frames.Send(frame)
	}
}

func (conn *connection) foundPath() bool {
	state := conn.pc.ICEConnectionState()
	return state == webrtc.ICEConnectionStateConnected || state == webrtc.ICEConnectionStateCompleted
}
