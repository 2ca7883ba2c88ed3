// Package logqueue stands between the network packages and a logger of their
// user's, which may block on a full pipe or a paused terminal. Lines wait in a
// background.Queue, and past its length are dropped and counted. It writes nothing itself.
package logqueue

import (
	"context"
	"log/slog"
	"time"

	"github.com/backstep-game/backstep/internal/background"
)

const flushWait = 250 * time.Millisecond

// Queue holds the lines that a handler has yet to take.
type Queue struct{ lines *background.Queue }

// New returns a logger that never waits for log, and its queue. With a nil log,
// it discards.
func New(log *slog.Logger) (*slog.Logger, *Queue) {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	lines := background.NewQueue(nil, func(dropped int) { log.Warn("the log fell behind", "dropped", dropped) })
	return slog.New(handler{log.Handler(), lines}), &Queue{lines}
}

// Flush waits for the queue to empty, but only a quarter of a second.
func (q *Queue) Flush() {
	ctx, cancel := context.WithTimeout(context.Background(), flushWait)
	defer cancel()
	q.lines.Flush(ctx)
}

type handler struct {
	slog.Handler
	lines *background.Queue
}

func (h handler) Handle(_ context.Context, r slog.Record) error {
	r = r.Clone()
	h.lines.Add(func() { _ = h.Handler.Handle(context.Background(), r) }) // as slog.Logger does
	return nil
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.lines}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.lines}
}
