package signaling

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

// outbox queues messages for one WebSocket, so that no sender waits on its
// reader. The server and the client both use it.
type outbox struct {
	wake chan struct{}

	mu     sync.Mutex
	queue  [][]byte
	bytes  int
	closed bool
}

func newOutbox() *outbox { return &outbox{wake: make(chan struct{}, 1)} }

// send queues m. A reader that has fallen too far behind is hung up on.
func (o *outbox) send(m message) {
	data := m.encode()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	if o.bytes += len(data); o.bytes > maxOutboxBytes {
		o.queue, o.closed = nil, true
	} else {
		o.queue = append(o.queue, data)
	}
	o.notify()
}

// close makes drain return once what is queued has been written.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.notify()
}

func (o *outbox) notify() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) drain(ctx context.Context, ws *websocket.Conn) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
		}
		o.mu.Lock()
		queue, closed := o.queue, o.closed
		o.queue, o.bytes = nil, 0
		o.mu.Unlock()
		for _, data := range queue {
			ctx, cancel := context.WithTimeout(ctx, writeWait)
			err := ws.Write(ctx, websocket.MessageText, data)
			cancel()
			if err != nil {
				return
			}
		}
		if closed {
			return
		}
	}
}

// member is the server's end of one connection.
type member struct {
	*outbox
	dialled   string // HOST:PORT as the client wrote it
	inProcess bool

	// Guarded by Server.mu.
	usage *usage
	room  *room
	seat  int
}

// unseat leaves m's seat held, but with nobody connected to it.
func (m *member) unseat() {
	if m.room != nil {
		m.room.seats[m.seat].member = nil
		m.room = nil
	}
}

func (m *member) dismiss(why refusal) {
	m.unseat()
	m.send(message{Type: typeRefuse, Refusal: why})
	m.close()
}

// converse serves m until either side hangs up.
func (s *Server) converse(m *member, ws *websocket.Conn, overLimit bool) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	written := make(chan struct{})
	go func() {
		defer close(written)
		m.drain(ctx, ws)
		// Closing with input unread resets the connection, which can overtake
		// the refusal. The client hangs up when it has read that.
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
			cancel()
		}
	}()
	var err error = refuseConnections
	if !overLimit {
		err = s.read(ctx, m, ws)
	}
	if why, ok := errors.AsType[refusal](err); ok {
		s.log.Info("refused", "why", string(why))
		s.dismiss(m, why)
	} else {
		cancel()
	}
	<-written
}

func (s *Server) dismiss(m *member, why refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.dismiss(why)
}

func (s *Server) read(ctx context.Context, m *member, ws *websocket.Conn) error {
	idle := time.AfterFunc(min(helloWait, s.limits.Idle), func() { s.dismiss(m, refuseIdle) })
	defer idle.Stop()
	hello, err := readFromClient(ctx, ws)
	if err != nil {
		return err
	}
	s.mu.Lock()
	err = s.admit(m, hello)
	s.mu.Unlock()
	if err != nil {
		return err
	}
	perSecond := s.limits.MessagesPerSecond
	if hello.Type == typeHost {
		perSecond *= hostRateFactor
	}
	pace := rate.NewLimiter(rate.Limit(perSecond), 10*perSecond)
	for {
		idle.Reset(s.limits.Idle)
		msg, err := readFromClient(ctx, ws)
		if err != nil {
			return err
		}
		if !pace.Allow() {
			return refuseRate
		}
		s.mu.Lock()
		s.handle(m, msg)
		s.mu.Unlock()
	}
}

func readFromClient(ctx context.Context, ws *websocket.Conn) (message, error) {
	_, r, err := ws.Reader(ctx)
	if err != nil {
		return message{}, err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxMessageBytes+1))
	if err != nil {
		return message{}, err
	}
	if len(data) > maxMessageBytes {
		return message{}, refuseSize
	}
	return decode(data)
}
