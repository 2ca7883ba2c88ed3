package netp2p

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/internal/online/logqueue"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
)

const (
	// teardownWait bounds the wait for pion, which may be stuck on a dead relay.
	teardownWait = 3 * time.Second
	// closeWait bounds that and the goodbyes together.
	closeWait   = 4 * time.Second
	maxArrivals = 2 * (rooms.MaxPlayers + rooms.MaxSpectators)
)

// signaler is how a room meets its peers: a rooms.Client, or two pasted codes.
type signaler interface {
	Invite() rooms.Invite
	Seat() int
	Players() int
	Token() string
	Refereed() bool
	Hub() int
	Passes() bool
	Public() bool
	Title() string
	ICEServers() []rooms.ICEServer
	Events() <-chan rooms.Event
	Err() error
	Signal(to rooms.Peer, data json.RawMessage) error
	Relays() bool
	Relay(to rooms.Peer, r rooms.Relayed)
	Lock(locked bool)
	Release(p rooms.Peer, keepToken bool)
	Meet(seats []int)
	Challenge()
	Probe()
	SeenAt(host netip.AddrPort)
	Close() error
}

// Room is this player's seat, and the source of links to the others. Its
// methods are safe for concurrent use.
type Room struct {
	config   Config
	log      *slog.Logger // never waits
	logQueue *logqueue.Queue
	values   context.Context                 // carries the sockets.Stack; a field of that type would add its code to the browser's download
	watcher  func(seat int, r routes.Report) // may be nil
	client   signaler
	servers  []rooms.ICEServer
	embedded *embedded // nil unless this process runs the server
	byOffer  bool
	code     string // ours, in place of an invite
	running  sync.WaitGroup
	gone     chan struct{} // closed when Close has finished
	hubSeat  atomic.Int32

	mu        sync.Mutex
	invite    rooms.Invite
	links     map[int]*Link // the latest for each seat, even if it has ended
	arrivals  []arrival
	changed   chan struct{} // closed and replaced to wake Accept
	err       error
	serverErr error // why the server was lost, until it is back
	hubErr    error // how the last hub went, if there has been another
	locked    bool
	closed    bool
}

// arrival is a link that opened, or why one did not.
type arrival struct {
	link *Link
	err  error
}

// Host opens a room, on a server of its own unless c.Server names one. The
// room lasts until Close; ctx bounds only the opening.
func Host(ctx context.Context, c Config) (*Room, error) {
	r, err := newRoom(ctx, c)
	switch {
	case err != nil:
		return nil, err
	case c.Server == "" && c.Refereed:
		err = badConfig("a refereed room needs a server")
	case c.Server == "":
		err = r.embed(ctx)
	case c.Listen != "" || c.PublicIP != "":
		err = badConfig("a room is on a server or on this machine's own address, not both")
	default:
		r.client, err = rooms.Host(ctx, c.Server, r.options())
	}
	if err != nil {
		return nil, err
	}
	return r.start(), nil
}

// Join takes a seat in the room of an invite, however untidily it was pasted.
// The seat lasts until Close; ctx bounds only the joining. While the host is away,
// it fails with ErrHostGone unless c.Token takes a seat back.
func Join(ctx context.Context, invite string, c Config) (*Room, error) {
	r, err := newRoom(ctx, c)
	if err != nil {
		return nil, err
	}
	if r.client, err = rooms.Join(ctx, invite, r.options()); err != nil {
		return nil, err
	}
	return r.start(), nil
}

func newRoom(ctx context.Context, c Config) (*Room, error) {
	servers, err := c.check()
	log, logQueue := logqueue.New(c.Log)
	return &Room{
		config: c, log: log, logQueue: logQueue, values: context.WithoutCancel(ctx), watcher: routes.Watcher(ctx), servers: servers,
		links: map[int]*Link{}, changed: make(chan struct{}), gone: make(chan struct{}),
	}, err
}

func (r *Room) start() *Room {
	r.invite = cmp.Or(r.invite, r.client.Invite())
	r.hubSeat.Store(int32(r.client.Hub()))
	r.log.Info("seated", "seat", r.Seat(), "players", r.Players())
	r.running.Go(r.run)
	return r
}

// meeting returns the signaler, which for the zero Room is one that knows nobody.
func (r *Room) meeting() signaler {
	if r.client == nil {
		return new(pasted)
	}
	return r.client
}

// Invite returns what others pass to Join: http://HOST:PORT/r/CODE. Behind a
// router, after Config.PublicIP or OpenPort, it ends in "#" and the machine's own
// address, so that Join works from the same network too. In a room
// from HostByOffer or JoinByOffer it returns the offer or the reply.
func (r *Room) Invite() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byOffer {
		return r.code
	}
	return r.invite.String()
}

// LocalOnly reports whether the invite works only on this machine's network. It
// asks nobody, so false does not promise that a router or firewall lets guests in.
func (r *Room) LocalOnly() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p, ok := r.client.(*pasted); ok {
		return p.ours.LocalOnly()
	}
	return r.invite.LocalOnly()
}

// Seat returns this player's seat. The host's is 0, players' are below Players,
// and spectators' and the referee's are higher.
func (r *Room) Seat() int { return r.meeting().Seat() }

// Players returns the number of players' seats, taken or not.
func (r *Room) Players() int { return r.meeting().Players() }

// Refereed reports whether the server referees the room. Each player and
// spectator then has one link, to the referee, who has the host's powers.
func (r *Room) Refereed() bool { return r.meeting().Refereed() }

// Public reports whether the host set Config.Public.
func (r *Room) Public() bool { return r.meeting().Public() }

// Title returns the host's Config.Title, as List shows it.
func (r *Room) Title() string { return r.meeting().Title() }

// hub returns the seat that runs the room.
func (r *Room) hub() int { return int(r.hubSeat.Load()) }

// Token returns the secret to save for Config.Token. It is good from the moment
// that the room is returned, and empty in a room with no server.
func (r *Room) Token() string { return r.meeting().Token() }

// SetLocked, called by the host or the referee, keeps new players out of free
// seats, as during a match, or lets them in again. Spectators, and players with a
// token, still get in. For anyone else it does nothing.
//
// In a locked mesh of three or four, a player whose link to the host ends with
// ErrLost may play on through the others, so keeps the seat until the host closes
// that link or unlocks the room.
func (r *Room) SetLocked(locked bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.locked = locked
	r.meeting().Lock(locked)
	r.wake()
}

// Accept waits for the next link to open: one for each other player and, at the
// host, each spectator. A peer who crashed and came back arrives as a new link.
//
// ErrNoRoute is about one peer, and a host may go on accepting. After any other
// error but ctx's no more links will come, though those that are open live on.
// A guest who goes away before its link has opened is never reported. If the host
// does, the error is ErrHostGone.
func (r *Room) Accept(ctx context.Context) (*Link, error) {
	for {
		a, changed := r.next()
		if a != (arrival{}) {
			return a.link, a.err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Poll is Accept for a game loop: it returns nil, nil instead of waiting.
func (r *Room) Poll() (*Link, error) {
	a, _ := r.next()
	return a.link, a.err
}

func (r *Room) next() (arrival, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.client == nil {
		return arrival{err: errNotMade}, nil
	}
	if len(r.arrivals) == 0 {
		return arrival{err: r.err}, r.changed
	}
	a := r.arrivals[0]
	r.arrivals = slices.Delete(r.arrivals, 0, 1)
	return a, nil
}

// Close closes every link as Link.Close does, gives up the seat, and stops the
// server if this room runs one. That may take a few seconds on a dead network, so
// a game loop should call it on another goroutine. It can be called more than once.
func (r *Room) Close() error {
	if r.client == nil {
		return errNotMade
	}
	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		<-r.gone
		return nil
	}
	defer close(r.gone)
	began := time.Now()
	r.closed, r.err, r.arrivals = true, ErrClosed, nil
	r.wake()
	var goodbyes sync.WaitGroup
	for _, l := range r.links {
		goodbyes.Go(func() { _ = l.Close() })
	}
	r.mu.Unlock()
	goodbyes.Wait()
	_ = r.client.Close()
	stopped := make(chan struct{})
	go func() { r.running.Wait(); close(stopped) }()
	select {
	case <-stopped:
	case <-time.After(min(teardownWait, closeWait-time.Since(began))):
		r.log.Warn("a connection is still closing")
	}
	r.embedded.close()
	r.logQueue.Flush()
	return nil
}

func (r *Room) wake() {
	if r.changed != nil {
		close(r.changed)
	}
	r.changed = make(chan struct{})
}

func (r *Room) arrive(a arrival) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	if len(r.arrivals) == maxArrivals {
		// Nobody is accepting. There are fewer seats than this, so some are stale.
		r.arrivals = slices.DeleteFunc(r.arrivals, func(a arrival) bool { return a.link == nil || a.link.ended() })
	}
	r.arrivals = append(r.arrivals, a)
	r.wake()
}

// fail makes Accept report that no more links will come.
func (r *Room) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		r.err = err
		r.wake()
	}
}
