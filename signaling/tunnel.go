//go:build !js

package signaling

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/netip"
	"sync"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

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
	inbox     *rooms.Outbox
	received  int // guarded by cluster.mu

	posting sync.Mutex // keeps this tunnel's envelopes in order
	sent    int
}

func (c *cluster) dial(home string, from client, hello rooms.Message) *tunnel {
	t := c.open(rand.Text(), home, from.outbox)
	t.post(envelope{Client: from.address, Data: hello.Encode()})
	return t
}

func (c *cluster) accept(first envelope) {
	s, t := c.server, c.open(first.Tunnel, first.From, rooms.NewOutbox())
	err := s.serve(registry.Client{Address: first.Client, UDPAddress: s.public.String()}, true, func() rooms.Conn { return t })
	if err != nil {
		_ = t.Close()
	}
}

func (c *cluster) open(id, other string, inbox *rooms.Outbox) *tunnel {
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
		c.accept(e)
	}
	known := c.deliver(e)
	if !known && e.Data != nil {
		publish(c, serverSubject+e.From, envelope{Tunnel: e.Tunnel, From: c.name})
	}
}

func (c *cluster) deliver(e envelope) (known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, known := c.tunnels[e.Tunnel]
	switch {
	case !known:
	case e.Data == nil || e.Number != t.received:
		t.inbox.Close()
	default:
		t.received++
		t.inbox.Put(e.Data)
	}
	return known
}

func (t *tunnel) post(e envelope) {
	t.posting.Lock()
	defer t.posting.Unlock()
	e.Tunnel, e.From, e.Number = t.id, t.cluster.name, t.sent
	t.sent++
	publish(t.cluster, serverSubject+t.other, e)
}

func (t *tunnel) Read(ctx context.Context) ([]byte, error) { return t.inbox.Take(ctx) }

func (t *tunnel) Write(_ context.Context, data []byte) error {
	t.post(envelope{Data: data})
	return nil
}

func (t *tunnel) Close() error {
	t.cluster.mu.Lock()
	delete(t.cluster.tunnels, t.id)
	t.cluster.mu.Unlock()
	t.post(envelope{})
	return nil
}
