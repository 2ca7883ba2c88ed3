package rooms

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

const (
	// PingEvery is how often a client pings.
	PingEvery = 15 * time.Second

	// PongWait, ProbeWait, RedialWait and LeaveWait bound a client's waits for its server.
	PongWait   = 10 * time.Second
	ProbeWait  = 1500 * time.Millisecond
	RedialWait = 4 * time.Second
	LeaveWait  = time.Second
	// lastWordsWait is for reading what the server said before a write failed.
	lastWordsWait = 250 * time.Millisecond
)

// ErrNoPong is a ServerLost's Err when nobody hung up, and a ping went unanswered.
var ErrNoPong = errors.New("the server did not answer a ping")

// Client holds one seat. It keeps its connection alive, and redials for as long
// as the seat may still be its own. Its methods are safe for concurrent use,
// and only Close waits.
type Client struct {
	dialer  dialer
	welcome Message
	log     *slog.Logger
	events  chan Event
	probe   chan struct{}
	stop    context.CancelFunc
	leaving chan struct{}
	leave   sync.Once
	done    chan struct{}

	mu      sync.Mutex
	session *Session
	out     *Outbox
	err     error
	seenAt  netip.AddrPort
}

func newClient(ctx context.Context, d dialer, conn Conn, hello, welcome Message, log *slog.Logger) *Client {
	session, reply := NewSession(hello, welcome)
	c := &Client{
		dialer: d, welcome: welcome, log: sockets.Logger(log), session: session, out: NewOutbox(),
		events: make(chan Event, 16), probe: make(chan struct{}, 1), leaving: make(chan struct{}), done: make(chan struct{}),
	}
	c.send(reply)
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		err := c.run(ctx, conn)
		c.mu.Lock()
		c.err = err
		c.mu.Unlock()
		close(c.events)
		close(c.done)
	}()
	return c
}

// Invite returns where the room is.
func (c *Client) Invite() Invite {
	return Invite{Server: c.dialer.server, Code: c.welcome.Code, Local: c.dialer.local}
}

// Seat returns this client's seat.
func (c *Client) Seat() int { return c.welcome.Seat }

// Players returns the number of players' seats in the room.
func (c *Client) Players() int { return c.welcome.Players }

// Refereed reports whether everyone links to RefereeSeat and to nobody else.
func (c *Client) Refereed() bool { return c.welcome.Refereed }

// Hub returns the seat that ran the room when this client came. A HubMoved names each later one.
func (c *Client) Hub() int { return HubOf(c.welcome) }

// Passes reports whether there can be one.
func (c *Client) Passes() bool { return c.welcome.Passes }

// Public reports whether the room is in the server's list.
func (c *Client) Public() bool { return c.welcome.Public }

// Title returns the title that the host gave the room.
func (c *Client) Title() string { return plaintext.Clean(c.welcome.Title, MaxTextRunes) }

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
	return c.session.ICEServers()
}

// Signal sends up to 15 KiB of JSON to a peer. It is lost if either side is
// away from the server.
func (c *Client) Signal(to Peer, data json.RawMessage) error {
	if len(data) > MaxMessageBytes-1024 || !json.Valid(data) {
		return neterror.New(neterror.ErrBadConfig, nil, "a signal must be JSON of at most 15 KiB")
	}
	c.send(Message{Type: TypeSignal, Peer: Peer{Seat: to.Seat, Instance: to.Instance}, Data: data})
	return nil
}

// Relays reports whether the server knows Relay.
func (c *Client) Relays() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session.relays
}

// Relay sends up to 11 KiB through the server, to a peer whose Relays is set.
func (c *Client) Relay(to Peer, r Relayed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// An older server may have taken the place of the first, and would hang up.
	if c.session.relays {
		c.out.PutMessage(Message{Type: TypeRelay, Peer: Peer{Seat: to.Seat, Instance: to.Instance}, Relayed: r})
	}
}

// Lock sends what Session.Lock describes.
func (c *Client) Lock(locked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.Put(c.session.Lock(locked).Encode())
}

// Release sends what Session.Release describes.
func (c *Client) Release(p Peer, keepToken bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if release := c.session.Release(p, keepToken); release.Type != "" {
		c.out.Put(release.Encode())
	}
}

// Meet sends what Session.Meet describes.
func (c *Client) Meet(seats []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.Put(c.session.Meet(seats).Encode())
}

// Challenge sends what Session.Challenge describes.
func (c *Client) Challenge() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.Put(c.session.Challenge().Encode())
}

// Probe checks the connection now, and redials unless the server answers soon.
// Call it on a hint that this machine's address has changed.
func (c *Client) Probe() { Poke(c.probe) }

// SeenAt says where the UDP of a host who runs the server comes from now. If that is
// new, the connection is checked, and redials try there too.
func (c *Client) SeenAt(host netip.AddrPort) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seenAt != host && (c.seenAt.IsValid() || host.String() != c.Invite().Address()) {
		c.Probe()
	}
	c.seenAt = host
}

// dialers returns the addresses to redial in turn, the likeliest first.
func (c *Client) dialers() (all []dialer) {
	if c.seenAt.IsValid() && strings.HasPrefix(c.dialer.server, "http://") {
		// A router may forward the port under its old number, or a new one.
		for _, server := range []string{c.Invite().At(c.seenAt.Addr()).Server, "http://" + c.seenAt.String()} {
			all = append(all, dialer{server: server, invited: true})
		}
	}
	all = slices.DeleteFunc(all, func(d dialer) bool { return d.server == c.dialer.server })
	return append(slices.CompactFunc(all, func(a, b dialer) bool { return a.server == b.server }), c.dialer)
}

// Close gives up the seat. It waits a second at most.
func (c *Client) Close() error {
	c.leave.Do(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.out.Put(Message{Type: TypeLeave}.Encode())
		close(c.leaving)
	})
	select {
	case <-c.done:
	case <-time.After(LeaveWait):
	}
	c.stop()
	<-c.done
	return nil
}

func (c *Client) send(m Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.Put(m.Encode())
}

func (c *Client) emit(e Event) {
	select {
	case c.events <- e:
	case <-c.leaving:
	}
}

func (c *Client) run(ctx context.Context, conn Conn) error {
	for {
		err := c.use(ctx, conn)
		for failures := 0; err != nil; failures++ {
			select {
			case <-c.leaving:
				return neterror.ErrClosed
			default:
			}
			if c.session.Final(err) {
				return err
			}
			if failures == 0 {
				c.log.Info("server lost", "why", err)
				c.emit(Event{Kind: ServerLost, Err: err})
			}
			select {
			case <-c.leaving: // The next connection is the last, and is for the Leave.
			case <-time.After(RedialPause(failures)):
			}
			conn, err = c.redial(ctx, failures)
		}
		c.log.Info("server back")
		c.emit(Event{Kind: ServerBack})
	}
}

func (c *Client) redial(ctx context.Context, failures int) (Conn, error) {
	c.mu.Lock()
	hello, dialers := c.session.RedialHello(), c.dialers()
	c.mu.Unlock()
	conn, welcome, err := dialers[failures%len(dialers)].connect(ctx, hello, max(RedialWait, 2*c.dialer.took))
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out = NewOutbox()
	for _, m := range c.session.Resume(hello, welcome) {
		c.out.Put(m.Encode())
	}
	select {
	case <-c.leaving: // Its Leave went to the last outbox.
		c.out.Put(Message{Type: TypeLeave}.Encode())
	default:
	}
	return conn, nil
}

// use runs one connection until it fails.
func (c *Client) use(ctx context.Context, conn Conn) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer func() { _ = conn.Close() }()
	defer cancel(nil)
	out, heard := c.out, make(chan struct{}, 1)
	running.Go(func() {
		out.Drain(ctx, conn)
		select {
		case <-ctx.Done():
		case <-time.After(lastWordsWait):
			cancel(nil)
		}
	})
	running.Go(func() { c.keepAlive(ctx, heard); cancel(ErrNoPong) })
	for {
		m, err := ReadMessage(ctx, conn)
		if err != nil && errors.Is(context.Cause(ctx), ErrNoPong) {
			return ErrNoPong
		}
		if err == nil {
			Poke(heard)
			err = c.receive(m)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Client) receive(m Message) error {
	c.mu.Lock()
	e, reply, err := c.session.Receive(m)
	c.mu.Unlock()
	if reply.Type != "" {
		c.send(reply)
	}
	if e.Kind != 0 {
		c.emit(e)
	}
	return err
}

// keepAlive returns when a ping goes unanswered. Pings are messages of our own,
// because a page cannot send WebSocket pings.
func (c *Client) keepAlive(ctx context.Context, heard <-chan struct{}) {
	var overdue <-chan time.Time
	var due time.Time
	for tick := time.Tick(PingEvery); ; {
		wait := PongWait
		select {
		case <-ctx.Done():
			return
		case <-overdue:
			return
		case <-heard:
			overdue = nil
			continue
		case <-c.probe:
			wait = max(ProbeWait, c.dialer.took*2/3)
		case <-tick:
		}
		if next := time.Now().Add(wait); overdue == nil || next.Before(due) {
			c.send(Message{Type: TypePing})
			overdue, due = time.After(wait), next
		}
	}
}
