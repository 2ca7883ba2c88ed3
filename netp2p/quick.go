package netp2p

import (
	"context"
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

const (
	// requeueWait is how long QuickMatch goes on when the server has gone away.
	requeueWait = 30 * time.Second
	// partnerWait is how long a partner has to say its first word to us.
	partnerWait = 4 * time.Second
)

// QuickMatch waits, for as long as ctx lasts, until c.Server pairs this player
// with another who has the same Game and Rules. It returns a private room for the
// two, which lasts until Close. Either may turn out to be its host.
//
// It returns once Accept has the link or ErrNoRoute. If the other player cancels,
// crashes or freezes before that, this one is in the queue again. It also rides
// out a restart of the server.
func QuickMatch(ctx context.Context, c Config) (*Room, error) {
	c.Token = ""
	var queuedAt time.Time
	var lastLost error
	for {
		r, err := newRoom(ctx, c)
		if err == nil {
			r.client, err = rooms.Queue(ctx, c.Server, r.options())
		}
		switch {
		case err == nil:
			if r.start().awaitPartner(ctx) {
				return r, nil
			}
			lastLost, queuedAt = r.lostServer(), time.Now()
			_ = r.Close()
		case errors.Is(err, rooms.RefuseRequeue):
		case !errors.Is(err, ErrUnreachable):
			return nil, err
		case time.Since(queuedAt) <= requeueWait:
		case errors.Is(lastLost, ErrServerStopping):
			return nil, errServerStopped
		default:
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rooms.RedialPause(0)):
		}
	}
}

// awaitPartner reports whether the first link of a quick match opened, or failed
// for a reason that another partner would not mend.
func (r *Room) awaitPartner(ctx context.Context) bool {
	var firstWordDue <-chan time.Time
	for {
		r.mu.Lock()
		link, changed, arrived, failed := r.links[1-r.Seat()], r.changed, len(r.arrivals) > 0, r.err != nil
		inQueue := r.serverErr == nil
		r.mu.Unlock()
		var ended <-chan struct{}
		switch {
		case link != nil && link.ended():
			return errors.Is(link.reason(), ErrNoRoute)
		case arrived:
			return true
		case failed, link == nil && !inQueue:
			return false
		case link != nil:
			ended = link.done
			if firstWordDue == nil {
				firstWordDue = time.After(partnerWait)
			}
		}
		select {
		case <-ctx.Done():
			return false
		case <-changed:
		case <-ended:
		case <-firstWordDue:
			if !link.signalled.Load() {
				return false
			}
		}
	}
}
