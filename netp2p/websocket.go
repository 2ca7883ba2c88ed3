package netp2p

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// A message on the WebSocket route is a kind, flags, a time in milliseconds by its
// sender's clock, and a payload. Unknown kinds are ignored.
type socketKind byte

const (
	socketPacket  socketKind = iota + 1
	socketFrame              // the server may drop one, and a receipt then shows the loss
	socketProbe              // asks for a receipt
	socketReceipt            // has the time of its probe, in place of its own
)

const (
	socketHeader = 6
	// flagDeaf says that WebRTC brings the sender nothing, or nothing large.
	flagDeaf = 1

	probeEvery = 200 * time.Millisecond
	// lateAfter is how much longer than usual a trip may take. It allows TCP to
	// resend a segment once.
	lateAfter = 250 * time.Millisecond
	// socketMemory is how long the peer's word holds. A hidden tab speaks once a second.
	socketMemory = 1500 * time.Millisecond
	maxProbes    = 512
)

// A socketRoute carries a link through the room's WebSocket, where WebRTC does not
// pass. TCP keeps whatever it is given, in buffers that neither end can see, so the
// two ends probe each other: while a receipt is overdue no packet is sent, and one
// that was caught on its way is dropped when it comes.
type socketRoute struct {
	send  func(rooms.Relayed)
	began time.Time

	mu         sync.Mutex
	inUse      bool
	deaf       bool
	probes     []probe // that await a receipt, oldest first
	probedAt   time.Time
	roundTrip  baseline
	oneWay     baseline // holds the difference between the clocks too
	answeredAt time.Time
	peerDeafAt time.Time
	refused    bool // by the server, which relays all that it may
}

type probe struct {
	stamp uint32
	at    time.Time
	// framesEnd, if sentFrames, is the number after the last frame sent before it.
	framesEnd  uint32
	sentFrames bool
}

// baseline is how long a trip usually takes: the least of late. It rises at a
// quarter of the clock's speed, so it follows a slower path but not a stall.
type baseline struct {
	least time.Duration
	at    time.Time
}

func (b *baseline) add(now time.Time, trip time.Duration) {
	if !b.at.IsZero() {
		trip = min(trip, b.least+now.Sub(b.at)/4)
	}
	b.least, b.at = trip, now
}

func (s *socketRoute) stamp(now time.Time) uint32 { return uint32(now.Sub(s.began).Milliseconds()) }

// post is called under the lock.
func (s *socketRoute) post(kind socketKind, stamp uint32, payload []byte) {
	var flags byte
	if s.deaf {
		flags = flagDeaf
	}
	data := append(make([]byte, 0, socketHeader+len(payload)), byte(kind), flags)
	data = append(binary.BigEndian.AppendUint32(data, stamp), payload...)
	s.send(rooms.Relayed{Bytes: data, Perishable: kind != socketFrame, Standby: !s.inUse})
}

func (s *socketRoute) sendPacket(framed []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := time.Now(); !s.stalled(now) {
		s.post(socketPacket, s.stamp(now), framed)
	}
}

func (s *socketRoute) sendFrame(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.post(socketFrame, s.stamp(time.Now()), frame)
}

// stalled is called under the lock.
func (s *socketRoute) stalled(now time.Time) bool {
	return len(s.probes) > 0 && !s.answeredAt.IsZero() && now.Sub(s.probes[0].at) > s.roundTrip.least+lateAfter
}

// setInUse also forgets what frames were sent, since a link that moves sends them again.
func (s *socketRoute) setInUse(inUse bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inUse, s.probedAt = inUse, time.Time{}
	s.forgetFrames()
}

func (s *socketRoute) forgetFrames() {
	for i := range s.probes {
		s.probes[i].sentFrames = false
	}
}

// probe sends one if it is needed and due, or has news for the peer.
func (s *socketRoute) probe(needed, deaf bool, framesEnd uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, news := time.Now(), deaf != s.deaf || s.probedAt.IsZero()
	if !news && (!needed || now.Sub(s.probedAt) < probeEvery) {
		return
	}
	if len(s.probes) == maxProbes {
		s.probes = s.probes[1:]
	}
	s.deaf, s.probedAt = deaf, now
	s.probes = append(s.probes, probe{stamp: s.stamp(now), at: now, framesEnd: framesEnd, sentFrames: s.inUse})
	s.post(socketProbe, s.stamp(now), nil)
}

// socketNews is what a message means for the link.
type socketNews struct {
	packet, frame []byte
	framesLost    bool
}

// receive takes a message of at least socketHeader bytes, and the number of the
// link's oldest frame that is not acknowledged.
func (s *socketRoute) receive(data []byte, oldestFrame uint32) (news socketNews) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, kind, stamp := time.Now(), socketKind(data[0]), binary.BigEndian.Uint32(data[2:])
	s.refused = false
	if kind == socketReceipt {
		return socketNews{framesLost: s.takeReceipt(now, stamp, oldestFrame)}
	}
	trip := time.Duration(int32(s.stamp(now)-stamp)) * time.Millisecond
	s.oneWay.add(now, trip)
	late := trip > s.oneWay.least+lateAfter
	if data[1]&flagDeaf == 0 {
		s.peerDeafAt = time.Time{}
	} else if !late {
		s.peerDeafAt = now
	}
	switch {
	case kind == socketFrame:
		news.frame = data[socketHeader:]
	case kind == socketProbe:
		s.post(socketReceipt, stamp, nil)
	case kind == socketPacket && !late:
		news.packet = data[socketHeader:]
	}
	return news
}

// takeReceipt reports whether frames were lost. The route keeps order, so those that
// were sent before the probe would have been acknowledged before its receipt.
func (s *socketRoute) takeReceipt(now time.Time, stamp, oldestFrame uint32) (framesLost bool) {
	for i, p := range s.probes {
		if p.stamp != stamp {
			continue
		}
		s.probes, s.answeredAt = s.probes[i+1:], now
		s.roundTrip.add(now, now.Sub(p.at))
		framesLost = p.sentFrames && int32(p.framesEnd-oldestFrame) > 0
		break
	}
	if framesLost {
		s.forgetFrames()
	}
	return framesLost
}

func (s *socketRoute) noteRefusal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused = true
}

// socketState is how the route stands. The zero value is that of a link without one.
type socketState struct {
	works, peerDeaf, refused bool
	answeredAt               time.Time
	roundTrip                time.Duration
}

func (s *socketRoute) state() socketState {
	if s == nil {
		return socketState{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	return socketState{
		works: now.Sub(s.answeredAt) < socketMemory && !s.stalled(now), answeredAt: s.answeredAt,
		peerDeaf: now.Sub(s.peerDeafAt) < socketMemory, refused: s.refused, roundTrip: s.roundTrip.least,
	}
}
