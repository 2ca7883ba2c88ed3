package rooms

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	writeWait      = 10 * time.Second
	maxOutboxBytes = 1 << 20
	// What is relayed is dropped before it can have its reader hung up on.
	maxRelayedBytes = maxOutboxBytes / 2
	// perishAfter is how long a Perishable message waits for its turn.
	perishAfter = 250 * time.Millisecond
)

// A Conn carries whole messages: over a WebSocket, through a tunnel between
// two servers, or inside the server's process.
type Conn interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, data []byte) error
	Close() error
}

// ReadMessage reads and decodes the next message.
func ReadMessage(ctx context.Context, conn Conn) (Message, error) {
	data, err := conn.Read(ctx)
	if err != nil {
		return Message{}, err
	}
	return Decode(data)
}

// OverWebSocket returns a Conn that refuses to read more than maxBytes at once.
func OverWebSocket(ws *websocket.Conn, maxBytes int) Conn {
	ws.SetReadLimit(int64(maxBytes) + 1)
	return socket{ws, maxBytes}
}

type socket struct {
	ws       *websocket.Conn
	maxBytes int
}

func (s socket) Read(ctx context.Context) ([]byte, error) {
	_, r, err := s.ws.Reader(ctx)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(s.maxBytes)+1))
	if len(data) > s.maxBytes {
		return nil, RefuseSize
	}
	return data, err
}

func (s socket) Write(ctx context.Context, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, writeWait)
	defer cancel()
	return s.ws.Write(ctx, websocket.MessageText, data)
}

func (s socket) Close() error {
	hangUp(s.ws)
	return nil
}

// Outbox queues messages for one reader, so that no sender waits on it.
type Outbox struct {
	wake chan struct{}

	mu     sync.Mutex
	queue  []queued
	bytes  int
	closed bool
}

type queued struct {
	data     []byte
	perishAt time.Time // zero for never
}

// NewOutbox returns an empty one.
func NewOutbox() *Outbox { return &Outbox{wake: make(chan struct{}, 1)} }

// Put queues a message. A reader that has fallen too far behind is hung up on.
func (o *Outbox) Put(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.put(queued{data: data})
}

// PutMessage is Put, except that a TypeRelay message is dropped if the reader is
// behind, or if it perishes while it waits.
func (o *Outbox) PutMessage(m Message) {
	q := queued{data: m.Encode()}
	if m.Perishable {
		q.perishAt = time.Now().Add(perishAfter)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if m.Type != TypeRelay || o.bytes < maxRelayedBytes {
		o.put(q)
	}
}

func (o *Outbox) put(q queued) {
	if o.closed {
		return
	}
	if o.bytes += len(q.data); o.bytes > maxOutboxBytes {
		o.queue, o.closed = nil, true
	} else {
		o.queue = append(o.queue, q)
	}
	Poke(o.wake)
}

// Close makes Take fail once what is queued has been taken.
func (o *Outbox) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	Poke(o.wake)
}

// Closed reports whether Put has ceased to queue.
func (o *Outbox) Closed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.closed
}

// Poke wakes the reader of a channel with space for one, and never waits.
func Poke(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Take waits for the next message.
func (o *Outbox) Take(ctx context.Context) ([]byte, error) {
	for {
		o.mu.Lock()
		for len(o.queue) > 0 {
			q := o.queue[0]
			o.queue[0] = queued{}
			o.queue, o.bytes = o.queue[1:], o.bytes-len(q.data)
			if q.perishAt.IsZero() || time.Now().Before(q.perishAt) {
				o.mu.Unlock()
				return q.data, nil
			}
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

// Drain writes messages to conn until the outbox, conn or ctx ends.
func (o *Outbox) Drain(ctx context.Context, conn Conn) {
	for {
		data, err := o.Take(ctx)
		if err == nil {
			err = conn.Write(ctx, data)
		}
		if err != nil {
			return
		}
	}
}
