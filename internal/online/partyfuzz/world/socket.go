package world

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// resendAfter is how long a reliable channel takes to send again what was lost.
const resendAfter = 200 * time.Millisecond

// channel is one direction of a reliable, ordered connection. What is sent during
// an outage is held until that ends.
type channel struct {
	from, to *Machine
	udp      bool
	// abandoned, if set, says that what is held will never be sent again.
	abandoned func() bool

	held   []func()
	lastAt time.Duration
}

// send calls arrive, as the world, when the message reaches the other machine.
func (c *channel) send(arrive func()) {
	c.held = append(c.held, arrive)
	if len(c.held) == 1 {
		c.flush()
	}
}

func (c *channel) flush() {
	w := c.from.world
	if !c.from.reaches(c.to) || c.udp && !c.from.reachesByUDP(c.to) {
		w.After(resendAfter, c.resend)
		return
	}
	for _, arrive := range c.held {
		takes := c.from.trip(c.to)
		if c.from.loses(c.to) {
			takes += resendAfter
		}
		c.lastAt = max(c.lastAt, w.elapsed+takes)
		w.After(c.lastAt-w.elapsed, arrive)
	}
	c.held = c.held[:0]
}

func (c *channel) resend() {
	if !c.abandoned() {
		c.flush()
	}
}

// socket is one end of a connection to a room server.
type socket struct {
	process *Process
	peer    *socket
	out     channel
	closed  bool
	sentAt  time.Duration
	// onMessage and onClose are called in the process, and not once it has closed the socket.
	onMessage func(rooms.Message)
	onClose   func()
}

// tcpPatience is how long the system goes on sending after a socket's last use.
const tcpPatience = 2 * time.Minute

func connect(a, b *Process) (*socket, *socket) {
	near, far := a.newSocket(b), b.newSocket(a)
	near.peer, far.peer = far, near
	return near, far
}

func (p *Process) newSocket(to *Process) *socket {
	s := &socket{process: p}
	s.out = channel{from: p.Machine, to: to.Machine, abandoned: func() bool { return p.off || p.world.elapsed-s.sentAt > tcpPatience }}
	p.sockets = append(p.sockets, s)
	return s
}

func (s *socket) send(m rooms.Message) {
	if s.closed {
		return
	}
	data := m.Encode()
	s.transmit(func() {
		if s.peer.process.dead { // The machine knows nothing of this connection, and says so.
			s.peer.transmit(s.hearClose)
			return
		}
		s.peer.process.run(func() { s.peer.hear(data) })
	})
}

func (s *socket) transmit(arrive func()) {
	s.sentAt = s.process.world.elapsed
	s.out.send(arrive)
}

func (s *socket) hear(data []byte) {
	m, err := rooms.Decode(data)
	if err != nil {
		panic(err) // Both ends are this release.
	}
	if !s.closed {
		s.onMessage(m)
	}
}

func (s *socket) hearClose() {
	s.process.run(func() {
		if !s.closed {
			s.close()
			s.onClose()
		}
	})
}

func (s *socket) close() {
	if !s.closed {
		s.closed = true
		s.transmit(s.peer.hearClose)
	}
	s.process.sockets = slices.DeleteFunc(s.process.sockets, func(other *socket) bool { return other == s })
}
