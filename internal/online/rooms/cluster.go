//go:build !js

package rooms

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// Bus joins servers, as NATS does. It may lose messages, but delivers one
// sender's in order, and everyone on it is trusted. Subjects are letters, digits
// and dots.
type Bus interface {
	Publish(subject string, data []byte) error
	// Ask returns the first subscriber's answer. If there is no subscriber, it
	// returns nil, nil without waiting.
	Ask(ctx context.Context, subject string) ([]byte, error)
	// Subscribe must not wait, and handle will not. What handle returns is the
	// answer to an Ask.
	Subscribe(subject string, handle func(data []byte) []byte) (cancel func(), err error)
}

type busKey struct{}

// WithBus returns a context whose servers share their rooms, public list and
// quick match with every other server on the bus. It goes by the context so that
// it passes through signaling.Listen and stays out of that package's API.
func WithBus(ctx context.Context, bus Bus) context.Context {
	return context.WithValue(ctx, busKey{}, bus)
}

// A room lives in the memory of one server, its home. Another server tunnels
// its own clients there and keeps nothing, and a lost home is made again from
// the host's token. So the bus stores nothing, and needs no leader.
const (
	roomSubject   = "backstep.1.room."   // + code: answered with the home's id
	serverSubject = "backstep.1.server." // + id: tunnels' envelopes
	newsSubject   = "backstep.1.news"

	askWait   = 2 * time.Second
	newsEvery = time.Second
	newsPause = 50 * time.Millisecond
	newsLife  = 4 * time.Second
	maxQueues = 1000
)

// news is what each server tells all the others.
type news struct {
	Server  string    `json:"server"`
	Rooms   []Listing `json:"rooms,omitempty"`
	Queues  []string  `json:"queues,omitempty"`
	heardAt time.Time
}

// The methods of a nil cluster do nothing, for a server that is alone.
type cluster struct {
	server *Server
	bus    Bus
	id     string
	wake   chan struct{}

	// mu is taken after Server.mu, never before.
	mu      sync.Mutex
	others  map[string]news
	tunnels map[string]*tunnel
}

func (s *Server) joinCluster(bus Bus) error {
	c := &cluster{
		server: s, bus: bus, id: rand.Text(), wake: make(chan struct{}, 1),
		others: map[string]news{}, tunnels: map[string]*tunnel{},
	}
	s.cluster = c
	for subject, handle := range map[string]func([]byte){serverSubject + c.id: c.onEnvelope, newsSubject: c.onNews} {
		cancel, err := c.bus.Subscribe(subject, func(data []byte) []byte { handle(data); return []byte(c.id) })
		if err != nil {
			return err
		}
		context.AfterFunc(s.ctx, cancel)
	}
	s.running.Go(c.announce)
	return nil
}

func (c *cluster) listenFor(code string) (cancel func()) {
	if c == nil {
		return func() {}
	}
	cancel, err := c.bus.Subscribe(roomSubject+code, func([]byte) []byte { return []byte(c.id) })
	if err != nil {
		c.server.log.Warn("a room is not shared", "why", err)
		return func() {}
	}
	return cancel
}

func (c *cluster) changed() {
	if c != nil {
		poke(c.wake)
	}
}

func (c *cluster) announce() {
	s := c.server
	for tick := time.Tick(newsEvery); ; time.Sleep(newsPause) {
		s.mu.Lock()
		n := news{Server: c.id, Rooms: s.listings(), Queues: slices.Collect(maps.Keys(s.waiting))}
		s.mu.Unlock()
		n.Rooms, n.Queues = best(n.Rooms), n.Queues[:min(len(n.Queues), maxQueues)]
		publish(c, newsSubject, n)
		select {
		case <-s.ctx.Done():
			publish(c, newsSubject, news{Server: c.id})
			return
		case <-tick:
		case <-c.wake:
		}
	}
}

// publish ignores failure, which is no different from a message that is lost.
func publish[M news | envelope](c *cluster, subject string, message M) {
	if data, err := json.Marshal(message); err == nil {
		_ = c.bus.Publish(subject, data)
	}
}

func (c *cluster) onNews(data []byte) {
	n := news{heardAt: time.Now()}
	if json.Unmarshal(data, &n) != nil || n.Server == c.id {
		return
	}
	s := c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	c.mu.Lock()
	c.others[n.Server] = n
	c.mu.Unlock()
	// Two who began to wait at the same moment on two servers would wait for
	// ever. The one at the greater id asks again, and is sent to the other.
	for _, queue := range n.Queues {
		if r := s.waiting[queue]; r != nil && n.Server < c.id {
			s.closeRoom(r, refuseRequeue)
		}
	}
}

// current returns the news of the servers that are still heard from.
func (c *cluster) current() []news {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.others, func(_ string, n news) bool { return time.Since(n.heardAt) > newsLife })
	return slices.SortedFunc(maps.Values(c.others), func(a, b news) int { return cmp.Compare(a.Server, b.Server) })
}

func (c *cluster) listings() (rooms []Listing) {
	for _, n := range c.current() {
		rooms = append(rooms, n.Rooms...)
	}
	return rooms
}

// findHome opens a tunnel if what hello asks for is on another server. If it
// returns nothing, this server is to answer.
func (s *Server) findHome(ctx context.Context, m *member, hello message) (*tunnel, error) {
	c := s.cluster
	if c == nil || m.tunnelled {
		return nil, nil
	}
	// The home has not counted the guesses made here, and a false host's token
	// would draw from it that the code is in use. A false guest's draws nothing.
	held, ok := parseToken(hello.Token)
	harmless := ok && !held.founder()
	subject := ""
	s.mu.Lock()
	switch {
	case s.stopping:
	case hello.Type == typeQuick:
		others, queue := c.current(), queueOf(hello)
		if i := slices.IndexFunc(others, func(n news) bool { return slices.Contains(n.Queues, queue) }); i >= 0 && s.waiting[queue] == nil {
			subject = serverSubject + others[i].Server
		}
	case s.rooms[hello.Code] == nil && codePattern.MatchString(hello.Code) && (harmless || m.usage.mayTry(hello)):
		subject = roomSubject + hello.Code
	}
	s.mu.Unlock()
	if subject == "" {
		return nil, nil
	}
	ask, cancel := context.WithTimeout(ctx, askWait)
	defer cancel()
	home, err := c.bus.Ask(ask, subject)
	if err != nil && hello.Type == typeJoin {
		return nil, refuseCutOff
	}
	if len(home) == 0 || string(home) == c.id {
		return nil, nil
	}
	t := c.open(rand.Text(), string(home), m.outbox)
	t.post(envelope{Client: m.from, Data: hello.encode()})
	return t, nil
}

// envelope is one message of a tunnel. The first names the client's address,
// and one with no data ends the tunnel.
type envelope struct {
	Tunnel string     `json:"tunnel"`
	From   string     `json:"from"`
	Number int        `json:"number"`
	Client netip.Addr `json:"client,omitzero"`
	Data   []byte     `json:"data,omitempty"`
}

// tunnel is one end of a client's connection to its room's home. It ends at the
// first message that is lost, and the client redials as it would after any cut.
// The client's own pings find an end that has died.
type tunnel struct {
	cluster   *cluster
	id, other string
	inbox     *outbox
	received  int // guarded by cluster.mu

	mu   sync.Mutex
	sent int
}

func (c *cluster) open(id, other string, inbox *outbox) *tunnel {
	t := &tunnel{cluster: c, id: id, other: other, inbox: inbox}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tunnels[id] = t
	return t
}

func (c *cluster) onEnvelope(data []byte) {
	var e envelope
	if json.Unmarshal(data, &e) != nil {
		return
	}
	if e.Client.IsValid() {
		t := c.open(e.Tunnel, e.From, newOutbox())
		go func() {
			if c.server.attend(&member{outbox: newOutbox(), tunnelled: true}, e.Client, func() pipe { return t }) != nil {
				t.close()
			}
		}()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch t := c.tunnels[e.Tunnel]; {
	case t == nil && e.Data != nil:
		publish(c, serverSubject+e.From, envelope{Tunnel: e.Tunnel, From: c.id})
	case t == nil:
	case e.Data == nil || e.Number != t.received:
		t.inbox.close()
	default:
		t.received++
		t.inbox.put(e.Data)
	}
}

func (t *tunnel) post(e envelope) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e.Tunnel, e.From, e.Number = t.id, t.cluster.id, t.sent
	t.sent++
	publish(t.cluster, serverSubject+t.other, e)
}

func (t *tunnel) read(ctx context.Context) ([]byte, error) { return t.inbox.take(ctx) }

func (t *tunnel) write(_ context.Context, data []byte) error {
	t.post(envelope{Data: data})
	return nil
}

func (t *tunnel) close() {
	t.cluster.mu.Lock()
	delete(t.cluster.tunnels, t.id)
	t.cluster.mu.Unlock()
	t.post(envelope{})
}
