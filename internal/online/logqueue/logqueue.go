// Package logqueue stands between the network packages and a logger of their
// user's, which may block on a full pipe or a paused terminal. Lines wait in a
// queue, and past its length are dropped and counted. It writes nothing itself.
package logqueue

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	maxLines  = 4096
	flushWait = 250 * time.Millisecond
)

// Queue holds the lines that a handler has yet to take. It has a goroutine only
// while there are some.
type Queue struct {
	next slog.Handler

	mu      sync.Mutex
	lines   []line
	dropped int
	emptied chan struct{} // nil while there is nothing to write
}

type line struct {
	handler slog.Handler
	record  slog.Record
}

// New returns a logger that never waits for log, and its queue. With a nil log,
// it discards.
func New(log *slog.Logger) (*slog.Logger, *Queue) {
	q := &Queue{next: slog.DiscardHandler}
	if log != nil {
		q.next = log.Handler()
	}
	return slog.New(handler{q.next, q}), q
}

// Flush waits for the queue to empty, but only a quarter of a second.
func (q *Queue) Flush() {
	q.mu.Lock()
	emptied := q.emptied
	q.mu.Unlock()
	if emptied != nil {
		select {
		case <-emptied:
		case <-time.After(flushWait):
		}
	}
}

func (q *Queue) put(l line) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) == maxLines {
		q.dropped++
		return
	}
	q.lines = append(q.lines, l)
	if q.emptied == nil {
		q.emptied = make(chan struct{})
		go q.write()
	}
}

func (q *Queue) write() {
	for lines := q.take(); len(lines) > 0; lines = q.take() {
		for _, l := range lines {
			_ = l.handler.Handle(context.Background(), l.record) // as slog.Logger does
		}
	}
}

// take returns what is queued, and then a line about what came too late for it.
func (q *Queue) take() []line {
	q.mu.Lock()
	defer q.mu.Unlock()
	lines := q.lines
	if q.dropped > 0 {
		record := slog.NewRecord(time.Now(), slog.LevelWarn, "the log fell behind", 0)
		record.Add("dropped", q.dropped)
		lines = append(lines, line{q.next, record})
	}
	q.lines, q.dropped = nil, 0
	if len(lines) == 0 {
		close(q.emptied)
		q.emptied = nil
	}
	return lines
}

type handler struct {
	slog.Handler
	queue *Queue
}

func (h handler) Handle(_ context.Context, r slog.Record) error {
	h.queue.put(line{h.Handler, r.Clone()})
	return nil
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.queue}
}
