package netp2p

import (
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/netp2p/internal/webrtc"
)

// maxFrameBacklog is far above the stream's window. Only a peer that asks for
// acknowledgements and never takes them gets there.
const maxFrameBacklog = 1 << 20

// A wire is one WebRTC connection. A link gets a new one when it goes silent,
// which covers more than an ICE restart would and works alike in every browser.
type wire struct {
	attempt       int
	began         time.Time
	pc            *webrtc.PeerConnection
	packets       *webrtc.DataChannel
	frames        *webrtc.DataChannel
	answered      bool
	opened, heard bool
	relayed       bool
	candidates    int
}

// happening is what pion's callbacks tell the keeper.
type happening struct {
	wire      *wire
	candidate string
	gathered  bool
	opened    bool
	heard     bool // the first message came
}

// A relay candidate names the address that it was allocated from.
var relatedAddress = regexp.MustCompile(`raddr \S+ rport \d+`)

func (k *keeper) newWire(attempt int) (*wire, error) {
	api, err := k.room.newAPI()
	if err != nil {
		return nil, err
	}
	w := &wire{attempt: attempt, began: time.Now()}
	if w.pc, err = api.NewPeerConnection(k.configuration()); err != nil {
		return nil, err
	}
	// Both sides declare the channels, which saves a round trip. A packet
	// lifetime would not do: pion resends a whole outage's packets after it.
	w.packets, err = w.pc.CreateDataChannel("packets", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(0)), Ordered: new(false), MaxRetransmits: new(uint16(0)),
	})
	if err == nil {
		w.frames, err = w.pc.CreateDataChannel("frames", &webrtc.DataChannelInit{Negotiated: new(true), ID: new(uint16(1))})
	}
	if err != nil {
		k.discard(w)
		return nil, err
	}
	tell := func(h happening) {
		select {
		case k.happenings <- h:
		case <-k.link.done:
		}
	}
	var open atomic.Int32
	onOpen := func() {
		if open.Add(1) == 2 {
			tell(happening{wire: w, opened: true})
		}
	}
	w.packets.OnOpen(onOpen)
	w.frames.OnOpen(onOpen)
	onHeard := sync.OnceFunc(func() { go tell(happening{wire: w, heard: true}) })
	w.packets.OnMessage(func(m webrtc.DataChannelMessage) { k.link.onPacket(m.Data); onHeard() })
	w.frames.OnMessage(func(m webrtc.DataChannelMessage) { k.link.onFrame(w, m.Data); onHeard() })
	w.pc.OnICECandidate(func(c *webrtc.ICECandidate) {
		if c != nil {
			tell(happening{wire: w, candidate: relatedAddress.ReplaceAllString(c.ToJSON().Candidate, "raddr 0.0.0.0 rport 0")})
		} else {
			tell(happening{wire: w, gathered: true})
		}
	})
	return w, nil
}

func (k *keeper) configuration() webrtc.Configuration {
	r := k.room
	var c webrtc.Configuration
	if r.config.RelayOnly {
		c.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	servers := r.servers
	// A player who runs the server is reached at the server's own port, so its
	// STUN and TURN would find no other way there.
	if r.config.RelayOnly || r.embedded == nil && k.link.peer.Address == "" {
		servers = append(r.client.ICEServers(), servers...)
	}
	for _, s := range servers {
		server := webrtc.ICEServer{URLs: []string{s.URL}}
		if isRelay(s) {
			server.Username, server.Credential = s.Username, s.Password
		}
		c.ICEServers = append(c.ICEServers, server)
	}
	return c
}

// sendPacket drops the packet if it would have to queue, and so arrive stale.
// Failures here and in sendFrame show as silence, which the keeper handles.
func (w *wire) sendPacket(framed []byte) {
	if w.packets.BufferedAmount() <= maxPacketBacklog {
		_ = w.packets.Send(framed)
	}
}

func (w *wire) sendFrame(frame []byte) {
	if w.frames.BufferedAmount() <= maxFrameBacklog {
		_ = w.frames.Send(frame)
	}
}

func (w *wire) foundPath() bool {
	state := w.pc.ICEConnectionState()
	return state == webrtc.ICEConnectionStateConnected || state == webrtc.ICEConnectionStateCompleted
}
