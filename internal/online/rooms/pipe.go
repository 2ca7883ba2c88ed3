package rooms

import (
	"context"
	"io"
	"sync"

	"github.com/coder/websocket"
)

// A pipe carries whole messages: over a WebSocket, through a tunnel between
// two servers, or to a referee inside the process.
type pipe interface {
	read(ctx context.Context) ([]byte, error)
	write(ctx context.Context, data []byte) error
	close()
}

func readMessage(ctx context.Context, p pipe) (message, error) {
	data, err := p.read(ctx)
	if err != nil {
		return message{}, err
	}
	return decode(data)
}

type socket struct {
	ws       *websocket.Conn
	maxBytes int
}

func (s socket) read(ctx context.Context) ([]byte, error) {
	_, r, err := s.ws.Reader(ctx)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(s.maxBytes)+1))
	if len(data) > s.maxBytes {
		return nil, refuseSize
	}
	return data, err
}

func (s socket) write(ctx context.Context, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, writeWait)
	defer cancel()
	return s.ws.Write(ctx, websocket.MessageText, data)
}

func (s socket) close() { hangUp(s.ws) }

// outbox queues messages for one reader, so that no sender waits on it.
type outbox struct {
	wake chan struct{}

	mu     sync.Mutex
	queue  [][]byte
	bytes  int
	closed bool
}

func newOutbox() *outbox { return &outbox{wake: make(chan struct{}, 1)} }

func (o *outbox) send(m message) { o.put(m.encode()) }

// put queues a message. A reader that has fallen too far behind is hung up on.
func (o *outbox) put(data []byte) {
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
	poke(o.wake)
}

// close makes take fail once what is queued has been taken.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	poke(o.wake)
}

func poke(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (o *outbox) take(ctx context.Context) ([]byte, error) {
	for {
		o.mu.Lock()
		if len(o.queue) > 0 {
			data := o.queue[0]
			o.queue[0] = nil
			o.queue, o.bytes = o.queue[1:], o.bytes-len(data)
			o.mu.Unlock()
			return data, nil
		}
		closed := o.closed
		o.mu.Unlock()
		if closed {
			return nil, io.EOF
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-o.wake:
		}
	}
}

func (o *outbox) drain(ctx context.Context, p pipe) {
	for {
		if data, err := o.take(ctx); err != nil || p.write(ctx, data) != nil {
			return
		}
	}
}
