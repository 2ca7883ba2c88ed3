//go:build !js

package serve

import (
	"context"
	"errors"
	"log/slog"
	neturl "net/url"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// natsBus is a signaling.Bus on core NATS. Each room is a subscription, so they
// share one channel and one goroutine.
type natsBus struct {
	conn     *nats.Conn
	messages chan *nats.Msg
	closed   chan struct{}
	handlers sync.Map // by subject
}

func connectNATS(url string, log *slog.Logger) (*natsBus, error) {
	b := &natsBus{messages: make(chan *nats.Msg, 1<<14), closed: make(chan struct{})}
	var err error
	b.conn, err = nats.Connect(url,
		nats.Name("backstep"), nats.NoEcho(), nats.MaxReconnects(-1), nats.ReconnectWait(500*time.Millisecond),
		nats.PingInterval(5*time.Second),
		// Nothing that we send is worth having late.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("NATS lost", "why", err)
			}
		}),
		nats.ReconnectHandler(func(c *nats.Conn) { log.Info("NATS back", "node", c.ConnectedAddr()) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS", "why", err) }),
		nats.ClosedHandler(func(*nats.Conn) { close(b.closed) }),
	)
	if err != nil {
		// The URL may hold a password, and so may an error that quotes it.
		if _, bad := errors.AsType[*neturl.Error](err); bad {
			return nil, neterror.New(neterror.ErrBadConfig, nil, "the NATS address is not like nats://HOST:4222")
		}
		return nil, neterror.New(neterror.ErrUnreachable, err, "cannot connect to NATS (%v)", err)
	}
	go b.dispatch()
	return b, nil
}

func (b *natsBus) dispatch() {
	for {
		select {
		case <-b.closed:
			return
		case m := <-b.messages:
			if handle, ok := b.handlers.Load(m.Subject); ok {
				if answer := handle.(func([]byte) []byte)(m.Data); m.Reply != "" {
					_ = m.Respond(answer)
				}
			}
		}
	}
}

func (b *natsBus) Publish(subject string, data []byte) error { return b.conn.Publish(subject, data) }

func (b *natsBus) Ask(ctx context.Context, subject string) ([]byte, error) {
	m, err := b.conn.RequestWithContext(ctx, subject, nil)
	if errors.Is(err, nats.ErrNoResponders) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return m.Data, nil
}

func (b *natsBus) Subscribe(subject string, handle func([]byte) []byte) (func(), error) {
	b.handlers.Store(subject, handle)
	sub, err := b.conn.ChanSubscribe(subject, b.messages)
	return func() {
		_ = sub.Unsubscribe()
		b.handlers.Delete(subject)
	}, err
}

func (b *natsBus) close() {
	if b != nil {
		b.conn.Close()
	}
}
