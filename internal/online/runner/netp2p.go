package runner

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/netp2p"
)

// Internet returns the real Network. Ending ctx only stops rooms from opening.
func Internet(ctx context.Context) Network { return internet{ctx} }

type internet struct{ ctx context.Context }

func (n internet) Open(request Request) Room {
	r := newRealRoom(n.ctx)
	go func() {
		defer close(r.opened)
		switch c := request.Config; request.Way {
		case Host:
			r.Room, r.err = netp2p.Host(r.ctx, c)
			if runtime.GOOS != "js" && r.err == nil && c.Server == "" {
				r.addresses = listeningOn(r.ctx, c.Listen)
			}
		case Join:
			r.Room, r.err = netp2p.Join(r.ctx, request.Invite, c)
		case QuickMatch:
			r.Room, r.err = netp2p.QuickMatch(r.ctx, c)
		case HostByOffer:
			r.Room, r.err = netp2p.HostByOffer(r.ctx, c)
		case JoinByOffer:
			r.Room, r.err = netp2p.JoinByOffer(r.ctx, request.Invite, c)
		}
	}()
	return r
}

// Opened returns the Room of one that netp2p has already opened.
func Opened(room *netp2p.Room) Room {
	r := newRealRoom(context.Background())
	r.Room = room
	close(r.opened)
	return r
}

// realRoom runs the calls that block on goroutines, which Closed waits for.
type realRoom struct {
	*netp2p.Room
	err       error
	addresses []sockets.Address
	opened    chan struct{} // closes once those are set

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	closed  chan struct{}
}

func newRealRoom(ctx context.Context) *realRoom {
	r := &realRoom{opened: make(chan struct{}), closed: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (r *realRoom) Opened() (bool, error) {
	if !isClosed(r.opened) {
		return false, nil
	}
	return r.err == nil, r.err
}

func (r *realRoom) Poll() (Link, error) {
	opened, err := r.Room.Poll()
	if opened == nil {
		return nil, err
	}
	return realLink{opened, r}, nil
}

func (r *realRoom) OpenPort() <-chan error {
	answer := make(chan error, 1)
	r.running.Go(func() { answer <- r.Room.OpenPort(r.ctx) })
	return answer
}

// Close ignores errors, as HangUp does: there is none that we could act on.
func (r *realRoom) Close() {
	r.cancel()
	go func() {
		defer close(r.closed)
		<-r.opened
		if r.Room != nil {
			_ = r.Room.Close()
		}
		r.running.Wait()
	}()
}

func (r *realRoom) Closed() bool { return isClosed(r.closed) }

type realLink struct {
	*netp2p.Link
	room *realRoom
}

func (l realLink) Receive() ([]byte, time.Duration, bool) {
	packet, ok := l.Link.Receive()
	if !ok {
		return nil, 0, false
	}
	return packet.Data, time.Since(packet.At), true
}

func (l realLink) Route() routes.Route {
	switch {
	case l.OverWebSocket():
		return routes.WebSocket
	case l.Relayed():
		return routes.Relay
	}
	return routes.Direct
}

func (l realLink) HangUp() { l.room.running.Go(func() { _ = l.Close() }) }
