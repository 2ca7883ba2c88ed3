package world

import (
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/netp2p"
)

// As in netp2p.
const (
	checkEvery     = 50 * time.Millisecond
	heartbeatAfter = 200 * time.Millisecond
	redialAfter    = 2 * time.Second
	attemptWait    = 7 * time.Second
	departureWait  = time.Second
	goodbyeWait    = 2 * time.Second
	packetQueue    = 256
)

// Link stands in for a netp2p.Link and its connector, and is a runner.Link. Once
// open it keeps its one connection, which carries on whenever the path does.
type Link struct {
	room    *Room
	process *Process
	peer    rooms.Peer
	opening *rooms.Opening
	attempt *attempt
	other   *Link // set when either end opens

	opened, closing     bool
	signalled, departed bool
	triedLong           bool // enough to blame the path
	err                 error

	heardAt, sentAt, retriedAt, checkedAt time.Duration
	packets                               []packet
	out                                   channel
	unacked                               int
	inbox                                 [][]byte
}

type packet struct {
	data []byte
	at   time.Duration
}

func (r *Room) newLink(peer rooms.Peer) *Link {
	w := r.process.world
	return &Link{room: r, process: r.process, peer: peer, opening: rooms.NewOpening(w.Now(), peer, r.config.Timeout), heardAt: w.elapsed, checkedAt: w.elapsed}
}

// Seat is as in runner.Link, like the methods that follow.
func (l *Link) Seat() int { return l.peer.Seat }

func (l *Link) Spectator() bool     { return rooms.IsSpectator(l.peer.Seat, l.room.Players()) }
func (l *Link) Rejoined() bool      { return l.peer.Rejoined }
func (l *Link) Route() routes.Route { return routes.Direct }

func (l *Link) Send(data []byte) error {
	if len(data) > netp2p.MaxPacket {
		return neterror.ErrTooLarge
	}
	if l.err == nil {
		l.sendDatagram(append([]byte{}, data...))
	}
	return l.err
}

// sendDatagram sends a packet, or for nil a heartbeat.
func (l *Link) sendDatagram(data []byte) {
	l.sentAt = l.now()
	from, to, other := l.process.Machine, l.other.process.Machine, l.other
	if !from.reachesByUDP(to) || from.loses(to) {
		return
	}
	other.process.After(from.trip(to), func() {
		other.heardAt = other.now()
		if other.err == nil && data != nil {
			other.packets = append(other.packets[max(len(other.packets)+1-packetQueue, 0):], packet{data, other.now()})
		}
	})
}

func (l *Link) Receive() (data []byte, waited time.Duration, ok bool) {
	if len(l.packets) == 0 {
		return nil, 0, false
	}
	p := l.packets[0]
	l.packets = l.packets[1:]
	return p.data, l.now() - p.at, true
}

func (l *Link) SendReliable(message []byte) error {
	switch {
	case l.err != nil:
		return l.err
	case l.closing:
		return neterror.ErrClosed
	case len(message) > netp2p.MaxMessage:
		return neterror.ErrTooLarge
	}
	message = slices.Clone(message)
	l.sendFrame(func() { l.other.inbox = append(l.other.inbox, message) })
	return nil
}

// sendFrame calls deliver at the other end, if that still lives, and counts the
// frame until it is acknowledged.
func (l *Link) sendFrame(deliver func()) {
	l.unacked++
	other := l.other
	l.out.send(func() {
		other.process.run(func() {
			if other.err != nil {
				return
			}
			other.open()
			other.heardAt = other.now()
			other.out.send(func() { l.process.run(l.acknowledged) })
			deliver()
		})
	})
}

func (l *Link) acknowledged() {
	l.heardAt = l.now()
	l.unacked--
	if l.closing && l.unacked == 0 {
		l.end(neterror.ErrClosed)
	}
}

func (l *Link) ReceiveReliable() ([]byte, bool) {
	if len(l.inbox) == 0 {
		return nil, false
	}
	message := l.inbox[0]
	l.inbox = l.inbox[1:]
	return message, true
}

func (l *Link) Err() error {
	if len(l.inbox) > 0 && errors.Is(l.err, neterror.ErrLeft) {
		return nil
	}
	return l.err
}

func (l *Link) HangUp() {
	if l.closing {
		return
	}
	l.closing = true
	if l.opened && l.err == nil {
		l.sendFrame(func() { l.other.end(neterror.ErrLeft) })
	}
	if !l.opened || l.silence() > redialAfter {
		l.end(neterror.ErrClosed)
	}
	l.process.After(goodbyeWait, func() { l.end(neterror.ErrClosed) })
	l.room.releaseHeld()
}

func (l *Link) now() time.Duration     { return l.process.world.elapsed }
func (l *Link) silence() time.Duration { return l.now() - l.heardAt }

func (l *Link) end(err error) {
	if l.err == nil {
		l.err = err
		l.room.linkEnded(l)
	}
}

func (l *Link) check() {
	if l.err != nil {
		return
	}
	if !l.opened {
		l.checkOpening()
	} else if l.now()-l.sentAt >= heartbeatAfter {
		l.sendDatagram(nil)
	}
	switch silence := l.silence(); {
	case l.err != nil:
	case l.opened && l.departed && silence > departureWait:
		l.end(neterror.ErrUnseated)
	case l.opened && silence > l.room.config.Timeout:
		l.end(neterror.ErrLost)
	case silence > redialAfter && l.now()-l.retriedAt >= time.Second:
		l.retriedAt = l.now()
		l.room.client.ping(rooms.ProbeWait)
		l.retry()
	}
}
