package world

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

var (
	errNoAnswer = neterror.New(neterror.ErrUnreachable, nil, "nobody answers at that address")
	errHungUp   = errors.New("the server hung up")
)

// dial connects, says hello and reads the answer. Unless it is cancelled first, it
// calls done once.
func (p *Process) dial(url string, hello rooms.Message, wait time.Duration, done func(*socket, rooms.Message, error)) (cancel func()) {
	var (
		near *socket
		over bool
	)
	cancel = func() {
		if !over && near != nil {
			near.close()
		}
		over = true
	}
	fail := func(err error) {
		if !over {
			cancel()
			done(nil, rooms.Message{}, err)
		}
	}
	greet := func(server *Server) {
		var far *socket
		near, far = connect(p, server.process)
		near.onClose = func() { fail(errNoAnswer) }
		near.onMessage = func(answer rooms.Message) {
			if err := rooms.CheckAnswer(hello, answer); err != nil {
				fail(err)
				return
			}
			over = true
			done(near, answer, nil)
		}
		near.transmit(func() { server.process.run(func() { server.accept(far) }) })
		near.send(hello)
	}
	p.After(wait, func() { fail(errNoAnswer) })

	to := p.world.machines[slices.IndexFunc(p.world.machines, func(m *Machine) bool { return m.URL() == url })]
	syn := channel{from: p.Machine, to: to, abandoned: func() bool { return over || p.dead }}
	syn.send(func() {
		server := to.server
		// The rest of TCP's handshake, and then the WebSocket's.
		p.After(to.trip(p.Machine)+p.trip(to)+to.trip(p.Machine), func() {
			switch {
			case over:
			case server == nil:
				fail(errNoAnswer)
			default:
				greet(server)
			}
		})
	})
	return cancel
}

// client is a rooms.Client: a real Session, with a connection and a clock.
type client struct {
	process *Process
	url     string
	welcome rooms.Message
	session *rooms.Session
	onEvent func(rooms.Event)
	onEnd   func(error)

	socket     *socket // nil while it redials
	endPause   func()  // the latest before a redial
	cancelDial func()
	pongDue    time.Duration // zero unless a ping is unanswered
	leaving    bool
	ended      bool
}

func (c *client) use(s *socket) {
	c.socket, c.pongDue = s, 0
	s.onMessage = c.receive
	s.onClose = func() { c.lose(errHungUp) }
	var keepAlive func()
	keepAlive = func() {
		if c.socket == s {
			c.ping(rooms.PongWait)
			c.process.After(rooms.PingEvery, keepAlive)
		}
	}
	c.process.After(rooms.PingEvery, keepAlive)
}

func (c *client) send(m rooms.Message) {
	if c.socket != nil && m.Type != "" {
		c.socket.send(m)
	}
}

func (c *client) ping(wait time.Duration) {
	due := c.process.world.elapsed + wait
	if c.socket == nil || c.pongDue != 0 && c.pongDue <= due {
		return
	}
	c.pongDue = due
	c.send(rooms.Message{Type: rooms.TypePing})
	c.process.After(wait, func() {
		if c.socket != nil && c.pongDue == due {
			c.lose(rooms.ErrNoPong)
		}
	})
}

func (c *client) receive(m rooms.Message) {
	c.pongDue = 0
	e, reply, err := c.session.Receive(m)
	c.send(reply)
	if e.Kind != 0 {
		c.onEvent(e)
	}
	if err != nil {
		c.lose(err)
	}
}

func (c *client) lose(err error) {
	if c.socket != nil {
		c.socket.close()
		c.socket = nil
		c.redial(err, 0)
	}
}

func (c *client) redial(err error, failures int) {
	switch {
	case c.leaving:
		c.end(neterror.ErrClosed)
		return
	case c.session.Final(err):
		c.end(err)
		return
	case failures == 0:
		c.onEvent(rooms.Event{Kind: rooms.ServerLost, Err: err})
	}
	c.endPause = sync.OnceFunc(func() { c.dialAgain(failures) })
	c.process.After(rooms.RedialPause(failures), c.endPause)
}

func (c *client) dialAgain(failures int) {
	if c.ended {
		return
	}
	hello := c.session.RedialHello()
	c.cancelDial = c.process.dial(c.url, hello, rooms.RedialWait, func(s *socket, welcome rooms.Message, err error) {
		c.cancelDial = nil
		if err != nil {
			c.redial(err, failures+1)
			return
		}
		c.use(s)
		for _, m := range c.session.Resume(hello, welcome) {
			c.send(m)
		}
		if c.leaving {
			c.send(rooms.Message{Type: rooms.TypeLeave})
		} else {
			c.onEvent(rooms.Event{Kind: rooms.ServerBack})
		}
	})
}

// leave gives up the seat, and ends the client within a second.
func (c *client) leave() {
	if c.leaving || c.ended {
		return
	}
	c.leaving = true
	c.send(rooms.Message{Type: rooms.TypeLeave})
	if c.endPause != nil {
		c.endPause()
	}
	c.process.After(rooms.LeaveWait, func() { c.end(neterror.ErrClosed) })
}

func (c *client) end(err error) {
	if c.ended {
		return
	}
	c.ended = true
	if c.cancelDial != nil {
		c.cancelDial()
	}
	if c.socket != nil {
		c.socket.close()
		c.socket = nil
	}
	c.onEnd(err)
}
