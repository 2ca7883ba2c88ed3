package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/netp2p"
)

const (
	// betterWait is how long a link that has opened is given to find a better route.
	betterWait = 6 * time.Second
	lookEvery  = 50 * time.Millisecond
)

// tryRoomsRoutes links to the room's host or referee, as a spectator.
func (r *Report) tryRoomsRoutes(ctx context.Context, invite rooms.Invite, c netp2p.Config) (routes.Report, error) {
	var w watcher
	room, err := netp2p.Join(routes.Watch(ctx, w.see), invite.String(), c)
	if !r.note("room", err, "it is open, and was entered as a spectator") {
		return nil, err
	}
	defer func() { _ = room.Close() }()
	return w.await(ctx, room, routes.Direct)
}

// tryServersRoutes links this machine to itself in a private room, by way of the
// server alone. Whether a direct route opens depends on the other player.
func (r *Report) tryServersRoutes(ctx context.Context, c netp2p.Config) (routes.Report, error) {
	c.RelayOnly = true
	var w watcher
	var guest *netp2p.Room
	host, err := netp2p.Host(ctx, c)
	if err == nil {
		defer func() { _ = host.Close() }()
		guest, err = netp2p.Join(routes.Watch(ctx, w.see), host.Invite(), c)
	}
	if !r.note("room", err, "a private one was opened and joined") {
		return nil, err
	}
	defer func() { _ = guest.Close() }()
	tried, err := w.await(ctx, guest, routes.Relay)
	return slices.DeleteFunc(slices.Clone(tried), func(try routes.Try) bool { return try.Route == routes.Direct }), err
}

// watcher keeps the latest report of a room's one link.
type watcher struct {
	mu     sync.Mutex
	latest routes.Report
}

func (w *watcher) see(_ int, report routes.Report) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.latest = slices.Clone(report)
}

func (w *watcher) report() routes.Report {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest
}

// await returns once the best route that there can be works, and the last resort
// too, or they have had their time.
func (w *watcher) await(ctx context.Context, room *netp2p.Room, best routes.Route) (routes.Report, error) {
	link, err := room.Accept(ctx)
	if err != nil {
		return w.report(), err
	}
	for end := time.Now().Add(betterWait); time.Now().Before(end) && ctx.Err() == nil && link.Err() == nil; time.Sleep(lookEvery) {
		if r := w.report(); r != nil && r[best].Works && r[routes.WebSocket].Works {
			break
		}
	}
	return w.report(), nil
}
