package netp2p

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/internal/online/bundle"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
)

const (
	// MaxPacket is the most bytes that Link.Send takes, which fit one datagram on
	// any path.
	MaxPacket = 1100
	// MaxMessage is the most bytes that Link.SendReliable takes.
	MaxMessage = 1 << 20
)

const (
	packetQueue = 256
	goodbyeWait = 2 * time.Second
	// A packet is a byte that counts its padding, the payload and the padding.
	minPacketBytes = bundle.MinMessage
	heartbeatMark  = 0xff
	// A heartbeat this long fills the largest datagram that any WebRTC sends.
	wideHeartbeatBytes = 1300
)

// A carrier is a link's way to its peer: a connection, or the room's WebSocket.
// Its failures show as silence.
type carrier interface {
	sendPacket(framed []byte)
	sendFrame(frame []byte)
}

// Packet is one unreliable message.
type Packet struct {
	Data []byte    // the caller's to keep
	At   time.Time // when it arrived, which may be well before it is polled
}

// Link is the connection to one peer. It outlasts outages and changes of
// address: packets sent meanwhile are lost, and reliable messages still arrive
// once and in order. Its methods are safe for concurrent use. Only a Room makes one.
type Link struct {
	peer      rooms.Peer
	spectator bool
	events    chan rooms.Event
	done      chan struct{}
	// closeCalled is closed by Close, even if the link had already ended.
	closeCalled chan struct{}
	closeOnce   sync.Once
	signalled   atomic.Bool           // the peer has said something through the server
	socket      *socketRoute          // nil unless the server and the peer both have that route
	noRoute     atomic.Pointer[error] // what to say if the hub gives up on us

	mu          sync.Mutex
	conn        carrier // nil until the link opens
	err         error
	closing     bool
	relayedHere bool
	relayedPeer bool
	heardAt     time.Time
	sentAt      time.Time
	packets     [packetQueue]Packet
	first, held int
	stream      stream
	changed     chan struct{} // made by a waiter, closed to wake it
}

func newLink(peer rooms.Peer) *Link {
	return &Link{
		peer: peer, events: make(chan rooms.Event, 2*maxCandidates+16), heardAt: time.Now(),
		done: make(chan struct{}), closeCalled: make(chan struct{}),
	}
}

// Seat returns the peer's seat, numbered as for Room.Seat.
func (l *Link) Seat() int { return l.peer.Seat }

// Spectator reports whether the peer only watches.
func (l *Link) Spectator() bool { return l.spectator }

// Rejoined reports whether the peer took its seat back with a token: it is the
// same player as before, in a program that has started again. That may have
// been long ago, if this side has itself only just returned.
func (l *Link) Rejoined() bool { return l.peer.Rejoined }

// Relayed reports whether traffic goes through a server now, by TURN or by the
// room's WebSocket, and not straight to the peer. It can change at any time.
func (l *Link) Relayed() bool { return l.route() != routes.Direct }

// OverWebSocket reports whether traffic goes through the room's WebSocket now, as
// it does while WebRTC has no route. That is TCP, so a loss delays what follows it,
// and whoever runs the server can read it.
func (l *Link) OverWebSocket() bool { return l.route() == routes.WebSocket }

func (l *Link) route() routes.Route {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.conn == carrier(l.socket):
		return routes.WebSocket
	case l.relayedHere || l.relayedPeer:
		return routes.Relay
	}
	return routes.Direct
}

// silence returns how long ago the peer was last heard. A healthy link is heard
// four times a second even when idle; at Config.Timeout it ends with ErrLost.
func (l *Link) silence() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.heardAt)
}

// Send sends a copy of a packet, which may be lost or overtaken. It never
// waits: during an outage the packet is dropped. It fails if the packet is
// longer than MaxPacket or the link has ended.
func (l *Link) Send(packet []byte) error {
	if len(packet) > MaxPacket {
		return neterror.ErrTooLarge
	}
	framed := make([]byte, max(1+len(packet), minPacketBytes))
	framed[0] = byte(len(framed) - 1 - copy(framed[1:], packet))
	return l.sendFramed(framed)
}

func (l *Link) sendFramed(framed []byte) error {
	l.mu.Lock()
	conn, err := l.conn, l.failure()
	l.sentAt = time.Now()
	l.mu.Unlock()
	if err == nil {
		conn.sendPacket(framed)
	}
	return err
}

// Receive returns the oldest unread packet, or false if there is none, without
// waiting or allocating. The newest 256 are kept.
func (l *Link) Receive() (Packet, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == 0 {
		return Packet{}, false
	}
	p := l.packets[l.first]
	l.packets[l.first] = Packet{}
	l.first, l.held = (l.first+1)%packetQueue, l.held-1
	return p, true
}

// SendReliable queues a copy of a message, to arrive once and in order. It
// never waits. It fails if the message is longer than MaxMessage, if the link
// has ended, or with ErrBacklog if 4 MiB or 4,096 messages are still on the way.
func (l *Link) SendReliable(message []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.failure() != nil:
		return l.failure()
	case l.closing:
		return ErrClosed
	}
	err := l.stream.queue(message)
	l.stream.flush(l.conn.sendFrame)
	return err
}

// ReceiveReliable returns the next message, or false if there is none, without
// waiting or allocating. The message is the caller's to keep. A link with 8 MiB
// or 16,384 messages unread ends with an error.
func (l *Link) ReceiveReliable() ([]byte, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stream.take()
}

// WaitReliable is ReceiveReliable, but waits. If the link or ctx ends first, it
// returns why.
func (l *Link) WaitReliable(ctx context.Context) ([]byte, error) {
	var message []byte
	var ok bool
	err := l.await(ctx, func() bool { message, ok = l.stream.take(); return ok })
	return message, err
}

// Err returns nil while the link lives, and then why it ended: most often ErrLeft,
// ErrLost, ErrRestarted or ErrClosed. When a peer leaves, Err stays nil until its
// last reliable message has been read, so that none is missed.
func (l *Link) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.stream.inbox) > 0 && errors.Is(l.err, ErrLeft) {
		return nil
	}
	return l.failure()
}

// failure is why the link is of no use, or nil. It is called under the lock.
func (l *Link) failure() error {
	if l.done == nil {
		return errNotMade
	}
	return l.err
}

// Close delivers the queued reliable messages and a goodbye, waiting two
// seconds at most, and ends the link. At the host, or the referee, it also frees
// the peer's seat. Room.Close closes every link, so this is for dropping one peer.
func (l *Link) Close() error {
	if l.done == nil {
		return errNotMade
	}
	l.mu.Lock()
	if l.conn != nil && l.err == nil && !l.closing {
		l.stream.queueGoodbye()
		l.stream.flush(l.conn.sendFrame)
	}
	l.closing = true
	l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeWait)
	defer cancel()
	_ = l.await(ctx, func() bool { return len(l.stream.unacked) == 0 || time.Since(l.heardAt) > redialAfter })
	l.end(ErrClosed)
	l.closeOnce.Do(func() { close(l.closeCalled) })
	return nil
}

// await waits until ready, which it calls under the lock, or the link's end.
func (l *Link) await(ctx context.Context, ready func() bool) error {
	for {
		l.mu.Lock()
		if ready() {
			l.mu.Unlock()
			return nil
		}
		if l.changed == nil {
			l.changed = make(chan struct{})
		}
		changed, err := l.changed, l.failure()
		l.mu.Unlock()
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Link) wake() {
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
}

// end keeps the first reason given.
func (l *Link) end(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endLocked(err)
}

func (l *Link) endLocked(err error) {
	if l.err == nil {
		l.err = err
		close(l.done)
		l.wake()
	}
}

// reason is Err, without its wait for unread messages.
func (l *Link) reason() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

func (l *Link) ended() bool { return l.reason() != nil }

func (l *Link) hasOpened() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn != nil
}

// tell passes an event to the link's connector. A peer that floods loses its own
// signals, and leaves space for news of it or of the server.
func (l *Link) tell(e rooms.Event) {
	if e.Kind == rooms.PeerSignal {
		l.signalled.Store(true)
		if len(l.events) >= 2*maxCandidates {
			return
		}
	}
	select {
	case l.events <- e:
	default:
	}
}

// use moves the link onto a way that works, and reports whether that opened it.
func (l *Link) use(way carrier) (first bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.useLocked(way)
}

func (l *Link) useLocked(way carrier) (first bool) {
	first = l.conn == nil
	conn, isWebRTC := way.(*connection)
	l.conn, l.relayedHere = way, isWebRTC && conn.relayed
	if first {
		l.heardAt = time.Now()
	}
	if l.socket != nil {
		l.socket.setInUse(!isWebRTC)
	}
	way.sendFrame(l.stream.ack())
	l.stream.rewind()
	l.stream.flush(way.sendFrame)
	return first
}

func (l *Link) probeSocket(needed, deaf bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.socket.probe(needed, deaf, l.stream.acked+uint32(l.stream.sent))
}

// onRelayed takes what came through the server, and reports whether that opened the
// link: a peer who has given up waiting for WebRTC is not kept waiting.
func (l *Link) onRelayed(e rooms.Event) (opened bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.socket == nil, l.err != nil:
		return false
	case e.Err != nil:
		l.socket.noteRefusal()
		return false
	case len(e.Relayed.Bytes) < socketHeader:
		return false
	}
	l.signalled.Store(true)
	if l.conn == nil && !e.Relayed.Standby {
		opened = l.useLocked(l.socket)
	}
	if l.conn != nil {
		l.heardAt = time.Now()
	}
	switch news := l.socket.receive(e.Relayed.Bytes, l.stream.acked); {
	case news.packet != nil:
		l.takePacket(news.packet)
	case news.frame != nil:
		l.takeFrame(l.socket, news.frame)
	case news.framesLost:
		l.stream.rewind()
		l.stream.flush(l.conn.sendFrame)
	}
	return opened
}

func newHeartbeat(bytes int) []byte { return append([]byte{heartbeatMark}, make([]byte, bytes-1)...) }

// heartbeat keeps an idle link audible. On the WebSocket, probes do that.
func (l *Link) heartbeat() {
	l.mu.Lock()
	idle := l.conn != nil && l.conn != carrier(l.socket) && time.Since(l.sentAt) >= heartbeatAfter
	l.mu.Unlock()
	if idle {
		_ = l.sendFramed(newHeartbeat(minPacketBytes))
	}
}

func (l *Link) onPacket(framed []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.takePacket(framed)
}

func (l *Link) takePacket(framed []byte) {
	l.heardAt = time.Now()
	if l.err != nil || len(framed) == 0 || len(framed) > 1+MaxPacket || framed[0] == heartbeatMark || int(framed[0]) >= len(framed) {
		return
	}
	l.packets[(l.first+l.held)%packetQueue] = Packet{Data: framed[1 : len(framed)-int(framed[0])], At: l.heardAt}
	if l.held == packetQueue {
		l.first = (l.first + 1) % packetQueue
	} else {
		l.held++
	}
}

func (l *Link) onFrame(from *connection, frame []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.takeFrame(from, frame)
}

func (l *Link) takeFrame(from carrier, frame []byte) {
	l.heardAt = time.Now()
	if l.err != nil || len(frame) < frameHeader {
		return
	}
	if frameKind(frame[0]) == kindRoute {
		l.relayedPeer = frame[frameHeader-1] != 0
		return
	}
	err := l.stream.receive(frame, from.sendFrame)
	if l.conn != nil {
		l.stream.flush(l.conn.sendFrame)
	}
	if err != nil {
		l.endLocked(err)
	}
	l.wake()
}
