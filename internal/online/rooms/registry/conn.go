package registry

import (
	"net/netip"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// ConnID names a connection. None is zero, and none is used twice.
type ConnID uint64

// Client is who is at the other end of a connection.
type Client struct {
	Address netip.Addr
	// UDPAddress is the HOST:PORT at which this client reaches the server's UDP port.
	UDPAddress string
	// InProcess says that it runs in the server's process, and takes its ICE
	// traffic on that port. It may be silent, or send at any rate.
	InProcess bool
}

type connState int

const (
	greeting  connState = iota // has yet to send its first message
	pairing                    // waits to hear that the host of its room is still there
	seated                     // is in a seat of its room
	forwarded                  // talks to another server, through this one
	hungUp                     // has had its last message
)

type conn struct {
	Client
	id    ConnID
	state connState
	hello rooms.Message
	room  *room
	seat  int
	// unconfirmed says that it has a new seat, and may not have read its token.
	unconfirmed bool
	usage       *usage   // nil for a referee
	referee     *referee // nil for anyone else
	pace        *rate.Limiter
	idle        timer
	relayPace   *rate.Limiter
	relays      map[int]*relay // by the seat that they lead to
}

// Connect adds a connection. One past its address's limit is refused by a message,
// since a browser can read a refusal only from an open WebSocket. Those linger, so
// past twice the limit Connect fails instead.
func (r *Registry) Connect(now time.Time, client Client) (ConnID, error) {
	r.Advance(now)
	u, limit := r.usageOf(client.Address), r.config.ConnectionsPerAddress
	if u.connections >= 2*limit {
		return 0, rooms.RefuseConnections
	}
	c := r.newConn(client)
	c.usage = u
	u.connections++
	r.expectWithin(c, HelloWait)
	if u.connections > limit {
		r.refuse(c, rooms.RefuseConnections)
	}
	return c.id, nil
}

func (r *Registry) newConn(client Client) *conn {
	r.lastConn++
	c := &conn{Client: client, id: r.lastConn}
	r.conns[c.id] = c
	return c
}

// Receive acts on a message that rooms.Decode has accepted.
func (r *Registry) Receive(now time.Time, id ConnID, m rooms.Message) {
	r.Advance(now)
	c := r.conns[id]
	switch {
	case c == nil, c.state == hungUp:
	case c.state == greeting:
		r.noteHello(c, m)
		r.answerHello(c)
	case m.Type == rooms.TypeRelay && c.hello.Relays:
		r.receiveRelay(c, m)
	case !c.InProcess && !c.pace.AllowN(now, 1):
		r.refuse(c, rooms.RefuseRate)
	case c.state == seated:
		r.expectWithin(c, idleWait)
		r.handle(c, m)
	default:
		r.expectWithin(c, idleWait)
	}
}

// Refuse hangs up on a connection for a reason of the caller's, such as a message
// that could not be decoded.
func (r *Registry) Refuse(now time.Time, id ConnID, why rooms.Refusal) {
	r.Advance(now)
	if c := r.conns[id]; c != nil && c.state != hungUp {
		r.refuse(c, why)
	}
}

// Disconnect forgets a connection that has ended, whichever side ended it.
func (r *Registry) Disconnect(now time.Time, id ConnID) {
	r.Advance(now)
	c := r.conns[id]
	if c == nil {
		return
	}
	r.drop(c)
	delete(r.conns, id)
	if c.referee != nil {
		r.referees.end(c.referee)
	} else {
		c.usage.connections--
	}
}

func (r *Registry) noteHello(c *conn, hello rooms.Message) {
	hello.Code = strings.ToUpper(hello.Code)
	hello.Relays = hello.Relays && r.config.Relays > 0
	pace := func(perSecond int) *rate.Limiter {
		if hello.Type == rooms.TypeHost || hello.Secret != "" {
			perSecond *= hostRateFactor
		}
		return paceOf(perSecond)
	}
	c.hello, c.pace, c.relayPace = hello, pace(messagesPerSecond), pace(relayPace)
	r.expectWithin(c, idleWait)
}

func paceOf(perSecond int) *rate.Limiter { return rate.NewLimiter(rate.Limit(perSecond), 10*perSecond) }

func (r *Registry) answerHello(c *conn) {
	if why := r.admit(c); why != "" {
		r.refuse(c, why)
	}
}

func (r *Registry) expectWithin(c *conn, wait time.Duration) {
	if !c.InProcess {
		r.after(&c.idle, wait, func() { r.refuse(c, rooms.RefuseIdle) })
	}
}

func (r *Registry) send(c *conn, m rooms.Message) {
	r.out.Sends = append(r.out.Sends, Send{To: c.id, Message: m})
}

// refuse turns c away for something that it did or asked.
func (r *Registry) refuse(c *conn, why rooms.Refusal) {
	r.refusals[string(why)]++
	r.emit(Event{Kind: Refused, Conn: c.id, Address: c.Address, Why: why})
	r.out.Sends = append(r.out.Sends, Send{To: c.id, Message: why.Message(), HangUp: true})
	r.drop(c)
}

// hangUp sends c its last message. The caller sees to its seat.
func (r *Registry) hangUp(c *conn, last rooms.Message) {
	r.out.Sends = append(r.out.Sends, Send{To: c.id, Message: last, HangUp: true})
	r.detach(c)
}

func (r *Registry) detach(c *conn) {
	switch c.state {
	case seated:
		c.room.seats[c.seat].conn = nil
	case pairing:
		c.room.candidate = nil
	}
	c.state, c.room = hungUp, nil
	r.timers.stop(&c.idle)
	for seat := range c.relays {
		r.endRelay(c, seat)
	}
}

// drop sees to the room of a connection that ends without leaving it.
func (r *Registry) drop(c *conn) {
	rm := c.room
	r.detach(c)
	switch {
	case rm == nil:
		return
	case rm.queue != "":
		r.dropFromQueue(rm, c)
		return
	case c.seat == rooms.RefereeSeat:
		r.freeSeat(rm, c.seat, voidToken)
	case c.unconfirmed:
		r.freeSeat(rm, c.seat, keepToken)
	default:
		r.tellPeers(rm, c.seat, rooms.Message{Type: rooms.TypeAway})
	}
	r.settle(rm)
}
