package netp2p

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
)

// This file is the connector's choice between WebRTC and the room's WebSocket. Both
// are tried from the start, and each end listens on both, so a move loses nothing.

const (
	// headStart is how long WebRTC has to open before the WebSocket is used, and
	// twice that if it has found a path.
	headStart = time.Second
	// deafAfter is the silence after which the WebSocket is tried again.
	deafAfter = time.Second
	// settleWait, and a round trip, lets both ends see that an outage has healed.
	settleWait = 250 * time.Millisecond
	// A path that has lost large heartbeats for this long gets fewer of them.
	narrowAfter      = 5 * time.Second
	narrowProbeEvery = 2 * time.Second
)

func (c *connector) chooseRoute() {
	l, conn := c.link, c.current
	if l.socket == nil {
		return
	}
	socket, onSocket := l.socket.state(), l.OverWebSocket()
	deaf := conn == nil || conn.silence() > deafAfter || !conn.wide.Load()
	needed := deaf || socket.peerDeaf
	l.probeSocket(needed || onSocket, deaf)
	if !needed || !socket.works {
		c.socketBetterAt = time.Now()
	}
	switch {
	case conn == nil && !onSocket:
		if socket.works && c.opening.Present() && time.Since(c.began) >= c.headStart() {
			c.use(l.socket)
		}
	case conn == nil:
	case onSocket:
		onlyWay := time.Since(socket.answeredAt) > redialAfter && conn.silence() < deafAfter
		if !needed || onlyWay {
			c.use(conn)
		}
	case socket.answeredAt.Before(c.socketBetterAt): // It may have died with the connection.
	case time.Since(c.socketBetterAt) > settleWait+socket.roundTrip && time.Since(conn.openedAt) > headStart+socket.roundTrip:
		c.use(l.socket)
	}
}

func (c *connector) headStart() time.Duration {
	switch {
	case c.evidence.cannotStart != nil, c.next != nil && c.next.gathered && !c.next.hasAddress:
		return 0
	case c.next != nil && c.next.foundPath():
		return 2 * headStart
	}
	return headStart
}

func (c *connector) use(way carrier) {
	if first := c.link.use(way); first {
		c.room.arrive(arrival{link: c.link})
	}
}

// logRoute also sees the moves that the peer makes.
func (c *connector) logRoute() {
	if route := c.link.route(); c.link.hasOpened() && (!c.logged || route != c.route) {
		c.route, c.logged = route, true
		c.log.Info("route in use", "route", route.String())
	}
}

// testConnection keeps a connection audible while the link is on the WebSocket, and
// shows the peer whether large datagrams pass. A path that drops them without a word
// would hold up messages for good.
func (c *connector) testConnection() {
	conn := c.current
	if conn == nil || c.link.socket == nil || time.Since(conn.testedAt) < heartbeatAfter {
		return
	}
	first := conn.testedAt.IsZero()
	conn.testedAt = time.Now()
	due := time.Since(conn.openedAt) < narrowAfter || time.Since(conn.widelyTestedAt) >= narrowProbeEvery
	switch {
	case first, due && c.link.socket.state().peerDeaf:
		conn.widelyTestedAt = time.Now()
		conn.sendPacket(newHeartbeat(wideHeartbeatBytes))
	case c.link.route() == routes.WebSocket:
		conn.sendPacket(newHeartbeat(minPacketBytes))
	}
}
