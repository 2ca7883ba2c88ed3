//go:build !js

package signaling

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

// Bus joins servers into a cluster, as core NATS does. It may lose messages, but
// delivers one sender's in order, and everyone on it is trusted. Subjects are
// letters, digits and dots. Its methods are called from many goroutines. One that
// is slow holds up only the clients who need another server, or choose a code.
type Bus interface {
	// Publish sends data to a subject's subscribers.
	Publish(subject string, data []byte) error
	// Ask returns the first subscriber's answer to an empty message. If there is no
	// subscriber, it returns nil, nil without waiting.
	Ask(ctx context.Context, subject string) ([]byte, error)
	// Subscribe has handle called for each message, one at a time. What handle
	// returns is the answer to an Ask.
	Subscribe(subject string, handle func(data []byte) []byte) (cancel func(), err error)
}

// A room lives in the memory of one server, its home. Another server tunnels
// its own clients there and keeps nothing, and a lost home is made again from
// the host's token. So the bus stores nothing, and needs no leader.
const (
	roomSubject   = "backstep.1.room."   // + code: answered with the home's name
	serverSubject = "backstep.1.server." // + name: tunnels' envelopes
	statusSubject = "backstep.1.news"

	askWait     = 2 * time.Second
	statusEvery = time.Second
	statusPause = 50 * time.Millisecond
)

// A nil cluster's note and forward do nothing, for a server that is alone.
type cluster struct {
	server        *Server
	bus           Bus
	name          string
	queuesChanged chan struct{}
	roomsChanged  chan struct{}

	// mu is taken after Server.mu, never before. The bus is not called under it.
	mu      sync.Mutex
	changes map[string]bool // by code: whether the room is now open
	tunnels map[string]*tunnel
}

func (s *Server) joinCluster(name string) error {
	c := &cluster{
		server: s, bus: s.config.Bus, name: name, queuesChanged: make(chan struct{}, 1), roomsChanged: make(chan struct{}, 1),
		changes: map[string]bool{}, tunnels: map[string]*tunnel{},
	}
	s.cluster = c
	for subject, handle := range map[string]func([]byte){serverSubject + name: c.onEnvelope, statusSubject: c.onStatus} {
		cancel, err := c.bus.Subscribe(subject, func(data []byte) []byte { handle(data); return []byte(name) })
		if err != nil {
			return err
		}
		context.AfterFunc(s.ctx, cancel)
	}
	s.running.Go(c.announce)
	s.running.Go(c.answerForRooms)
	return nil
}

// note is called under Server.mu, so it only leaves word for the goroutines below.
func (c *cluster) note(e registry.Event) {
	switch {
	case c == nil:
	case e.Kind == registry.QueuesChanged:
		rooms.Poke(c.queuesChanged)
	case e.Kind == registry.RoomOpened, e.Kind == registry.RoomClosed:
		c.mu.Lock()
		defer c.mu.Unlock()
		if _, pending := c.changes[e.Code]; pending {
			delete(c.changes, e.Code) // The two cancel out.
		} else {
			c.changes[e.Code] = e.Kind == registry.RoomOpened
		}
		rooms.Poke(c.roomsChanged)
	}
}

// answerForRooms keeps a subscription for each of this server's rooms.
func (c *cluster) answerForRooms() {
	cancels := map[string]func(){}
	for closed := false; !closed; {
		select {
		case <-c.server.ctx.Done():
			closed = true // and so is every room, which this last turn sees to
		case <-c.roomsChanged:
		}
		c.mu.Lock()
		changes := c.changes
		c.changes = map[string]bool{}
		c.mu.Unlock()
		for code, open := range changes {
			if open {
				cancels[code] = c.answerFor(code)
			} else {
				cancels[code]()
				delete(cancels, code)
			}
		}
	}
}

func (c *cluster) answerFor(code string) (cancel func()) {
	cancel, err := c.bus.Subscribe(roomSubject+code, func([]byte) []byte { return []byte(c.name) })
	if err != nil {
		c.server.log.Warn("a room is not shared", "why", err)
		return func() {}
	}
	return cancel
}

func (c *cluster) announce() {
	s := c.server
	for tick := time.Tick(statusEvery); ; time.Sleep(statusPause) {
		var status registry.Status
		s.step(func(time.Time) { status = s.registry.Status() })
		publish(c, statusSubject, status)
		select {
		case <-s.ctx.Done():
			publish(c, statusSubject, registry.Status{Server: c.name})
			return
		case <-tick:
		case <-c.queuesChanged:
		}
	}
}

// publish ignores failure, which is no different from a message that is lost.
func publish[M registry.Status | envelope](c *cluster, subject string, message M) {
	if data, err := json.Marshal(message); err == nil {
		_ = c.bus.Publish(subject, data)
	}
}

func (c *cluster) onStatus(data []byte) {
	var status registry.Status
	if json.Unmarshal(data, &status) == nil {
		c.server.step(func(now time.Time) { c.server.registry.HearStatus(now, status) })
	}
}

// forward opens a tunnel if what hello asks for is on another server. If it
// returns nothing, this server is to answer.
func (c *cluster) forward(ctx context.Context, from client, hello rooms.Message) (*tunnel, error) {
	if c == nil || from.tunnelled {
		return nil, nil
	}
	s := c.server
	var server, code, subject string
	s.step(func(now time.Time) { server, code = s.registry.Elsewhere(now, from.id, hello) })
	switch {
	case server != "":
		subject = serverSubject + server
	case code != "":
		subject = roomSubject + code
	default:
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, askWait)
	defer cancel()
	home, err := c.bus.Ask(ctx, subject)
	if err != nil && hello.Type == rooms.TypeJoin {
		return nil, rooms.RefuseCutOff
	}
	if len(home) == 0 || string(home) == c.name {
		return nil, nil
	}
	s.step(func(now time.Time) { s.registry.Forward(now, from.id, hello) })
	return c.dial(string(home), from, hello), nil
}
