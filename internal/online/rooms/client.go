package rooms

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

const (
	pongWait    = 10 * time.Second
	probeWait   = 1500 * time.Millisecond
	redialWait  = 4 * time.Second
	redialPause = 250 * time.Millisecond
	maxPause    = 2 * time.Second
	leaveWait   = time.Second
)

// EventKind says what an Event reports.
type EventKind int

const (
	// PeerPresent names a peer. It comes again whenever either side has
	// redialled, since signals may have been lost meanwhile.
	PeerPresent EventKind = iota + 1
	// PeerLeft says that a peer gave up its seat, or the host released it.
	PeerLeft
	// PeerSignal carries what a peer passed to Signal.
	PeerSignal
	// ServerLost says that the client is redialling.
	ServerLost
	// ServerBack says that it has its seat again.
	ServerBack
)

// Event is one thing that happened in the room.
type Event struct {
	Kind EventKind
	Peer Peer
	Data json.RawMessage
}

// Client holds one seat. It keeps its connection alive, and redials for as long
// as the seat may still be its own. Its methods are safe for concurrent use,
// and only Close waits.
type Client struct {
	door    door
	welcome message
	log     *slog.Logger
	events  chan Event
	probe   chan struct{}
	stop    context.CancelFunc
	leaving chan struct{}
	leave   sync.Once
	done    chan struct{}
	met     chan struct{} // closed at the first peer, or the first loss of the server
	meet    sync.Once

	mu       sync.Mutex
	hello    message
	out      *outbox
	ice      []ICEServer
	peers    map[int]string // instance by seat
	released map[int]string // releases that the server has not confirmed
	err      error
}

func newClient(ctx context.Context, d door, hello message, p pipe, welcome message, log *slog.Logger) *Client {
	hello.Code, hello.Token, hello.Redial = welcome.Code, welcome.Token, true
	if hello.Type == typeQuick {
		if hello.Type = typeJoin; welcome.Seat == HostSeat {
			hello.Type = typeHost
		}
	}
	c := &Client{
		met:  make(chan struct{}),
		door: d, welcome: welcome, log: sockets.Logger(log), hello: hello, out: newOutbox(), ice: welcome.ICEServers,
		events: make(chan Event, 16), probe: make(chan struct{}, 1), leaving: make(chan struct{}), done: make(chan struct{}),
		peers: map[int]string{}, released: map[int]string{},
	}
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		err := c.run(ctx, p)
		c.mu.Lock()
		c.err = err
		c.mu.Unlock()
		close(c.events)
		close(c.done)
	}()
	return c
}

// Invite returns where the room is.
func (c *Client) Invite() Invite { return Invite{Server: c.door.server, Code: c.welcome.Code} }

// Seat returns this client's seat.
func (c *Client) Seat() int { return c.welcome.Seat }

// Players returns the number of players' seats in the room.
func (c *Client) Players() int { return c.welcome.Players }

// Refereed reports whether everyone links to RefereeSeat and to nobody else.
func (c *Client) Refereed() bool { return c.welcome.Refereed }

// Public reports whether the room is in the server's list.
func (c *Client) Public() bool { return c.welcome.Public }

// Title returns the title that the host gave the room.
func (c *Client) Title() string { return plaintext.Clean(c.welcome.Title, maxTextRunes) }

// Token returns the secret that takes this seat back after a crash.
func (c *Client) Token() string { return c.welcome.Token }

// Events must be read. It is closed when the client ends, and Err says why.
func (c *Client) Events() <-chan Event { return c.events }

// Err returns why the client ended, or nil.
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// ICEServers returns the room's STUN and TURN servers, with fresh credentials.
func (c *Client) ICEServers() []ICEServer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.ice)
}

// Signal sends up to 15 KiB of JSON to a peer. It is lost if either side is
// away from the server.
func (c *Client) Signal(to Peer, data json.RawMessage) error {
	if len(data) > maxMessageBytes-1024 || !json.Valid(data) {
		return neterror.New(neterror.ErrBadConfig, nil, "a signal must be JSON of at most 15 KiB")
	}
	c.send(message{Type: typeSignal, Peer: Peer{Seat: to.Seat, Instance: to.Instance}, Data: data})
	return nil
}

// Lock, called by the host or else the referee, stops or resumes the seating of new players.
func (c *Client) Lock(locked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hello.Locked = locked
	c.out.send(message{Type: typeLock, Locked: locked})
}

// Release, called by the host or else the referee, frees a peer's seat and voids its token. With no
// Instance, it frees a seat to which nobody has returned since a restart.
func (c *Client) Release(p Peer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.peers[p.Seat] == p.Instance {
		c.released[p.Seat] = p.Instance
		delete(c.peers, p.Seat)
	}
	c.out.send(message{Type: typeRelease, Peer: Peer{Seat: p.Seat, Instance: p.Instance}})
}

// Probe checks the connection now, and redials unless the server answers soon.
// Call it on a hint that this machine's address has changed.
func (c *Client) Probe() {
	poke(c.probe)
}

// Close gives up the seat. It waits a second at most.
func (c *Client) Close() error {
	c.leave.Do(func() {
		c.send(message{Type: typeLeave})
		close(c.leaving)
	})
	select {
	case <-c.done:
	case <-time.After(leaveWait):
	}
	c.stop()
	<-c.done
	return nil
}

func (c *Client) send(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.send(m)
}

func (c *Client) emit(e Event) {
	c.meet.Do(func() { close(c.met) })
	select {
	case c.events <- e:
	case <-c.leaving:
	}
}

func (c *Client) run(ctx context.Context, p pipe) error {
	for {
		err := c.converse(ctx, p)
		for pause := redialPause; err != nil; pause = min(pause*5/4, maxPause) {
			select {
			case <-c.leaving:
				return neterror.ErrClosed
			default:
			}
			if errors.Is(err, refuseReleased) || errors.Is(err, neterror.ErrSeatTaken) || errors.Is(err, neterror.ErrMismatch) || c.Seat() == RefereeSeat {
				return err
			}
			if pause == redialPause {
				c.log.Info("server lost", "why", err)
				c.emit(Event{Kind: ServerLost})
			}
			select {
			case <-c.leaving:
				return neterror.ErrClosed
			case <-time.After(pause):
			}
			p, err = c.redial(ctx)
		}
		c.log.Info("server back")
		c.emit(Event{Kind: ServerBack})
	}
}

func (c *Client) redial(ctx context.Context) (pipe, error) {
	c.mu.Lock()
	hello := c.hello
	hello.Held = slices.Collect(maps.Keys(c.peers))
	c.mu.Unlock()
	p, welcome, err := c.door.knock(ctx, hello, redialWait)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ice, c.out = welcome.ICEServers, newOutbox()
	// Say again whatever may have been lost with the last connection.
	if c.hello.Locked != hello.Locked {
		c.out.send(message{Type: typeLock, Locked: c.hello.Locked})
	}
	for seat, instance := range c.released {
		c.out.send(message{Type: typeRelease, Peer: Peer{Seat: seat, Instance: instance}})
	}
	return p, nil
}

// converse runs one connection until it fails.
func (c *Client) converse(ctx context.Context, p pipe) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer p.close()
	defer cancel()
	out, heard := c.out, make(chan struct{}, 1)
	running.Go(func() { defer cancel(); out.drain(ctx, p) })
	running.Go(func() { defer cancel(); c.keepAlive(ctx, heard) })
	for {
		data, err := p.read(ctx)
		if err != nil {
			return err
		}
		poke(heard)
		m, err := decode(data)
		if err != nil {
			return err
		}
		if m.Type == typeRefuse {
			return m.Refusal
		}
		if e := c.note(m); e.Kind != 0 {
			c.emit(e)
		}
	}
}

// note records what m says, and returns its event if it has one.
func (c *Client) note(m message) Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m.Type {
	case typePong:
		c.ice = m.ICEServers
	case typePeer:
		c.peers[m.Peer.Seat] = m.Peer.Instance
		return Event{Kind: PeerPresent, Peer: m.Peer}
	case typeLeft:
		delete(c.peers, m.Peer.Seat)
		delete(c.released, m.Peer.Seat)
		return Event{Kind: PeerLeft, Peer: m.Peer}
	case typeSignal:
		return Event{Kind: PeerSignal, Peer: m.Peer, Data: m.Data}
	}
	return Event{}
}

// keepAlive returns when a ping goes unanswered. Pings are messages of our own,
// because a page cannot send WebSocket pings.
func (c *Client) keepAlive(ctx context.Context, heard <-chan struct{}) {
	var overdue <-chan time.Time
	var due time.Time
	for tick := time.Tick(pingEvery); ; {
		wait := pongWait
		select {
		case <-ctx.Done():
			return
		case <-overdue:
			return
		case <-heard:
			overdue = nil
			continue
		case <-c.probe:
			wait = probeWait
		case <-tick:
		}
		if next := time.Now().Add(wait); overdue == nil || next.Before(due) {
			c.send(message{Type: typePing})
			overdue, due = time.After(wait), next
		}
	}
}
