//go:build !js

package signaling

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// memoryBus delivers after a millisecond, in order, and can lose messages.
type memoryBus struct {
	deliveries chan func()

	mu       sync.Mutex
	handlers map[*string]func([]byte) []byte
	lose     func(subject string, data []byte) bool
}

func (b *memoryBus) subscribers(subject string, data []byte) (found []func([]byte) []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for s, handle := range b.handlers {
		if *s == subject && (b.lose == nil || !b.lose(subject, data)) {
			found = append(found, handle)
		}
	}
	return found
}

func (b *memoryBus) Publish(subject string, data []byte) error {
	for _, handle := range b.subscribers(subject, data) {
		b.deliveries <- func() { handle(data) }
	}
	return nil
}

func (b *memoryBus) Ask(_ context.Context, subject string) ([]byte, error) {
	if found := b.subscribers(subject, nil); len(found) > 0 {
		return found[0](nil), nil
	}
	return nil, nil
}

func (b *memoryBus) Subscribe(subject string, handle func([]byte) []byte) (func(), error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.handlers[&subject] = handle
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.handlers, &subject)
	}, nil
}

func onCluster(t *testing.T, play func(a, b *stage, bus *memoryBus)) {
	synctest.Test(t, func(t *testing.T) {
		bus := &memoryBus{deliveries: make(chan func(), 1<<12), handlers: map[*string]func([]byte) []byte{}}
		go func() {
			for deliver := range bus.deliveries {
				time.Sleep(time.Millisecond)
				deliver()
			}
		}()
		t.Cleanup(func() { time.Sleep(time.Minute); close(bus.deliveries); time.Sleep(time.Second) })
		in := virtualnet.New(t)
		a, b := &stage{T: t, in: in}, &stage{T: t, in: in}
		for _, s := range []*stage{a, b} {
			s.cloud = in.Machine(virtualnet.Public, virtualnet.Line{})
			s.listen(Config{Bus: bus})
		}
		play(a, b, bus)
	})
}

func TestATunnelThatLosesAMessageIsMadeAgain(t *testing.T) {
	onCluster(t, func(a, b *stage, bus *memoryBus) {
		h := a.keep(rooms.Host(a.address(), a.server.URL(), rooms.Options{Game: "chess", Code: "TEST", Public: true, Title: "far", HostName: "Ann"}))
		a.refused(neterror.ErrCodeInUse)(rooms.Host(a.address(), b.server.URL(), rooms.Options{Code: "test"}))
		a.refused(neterror.ErrNoRoom)(rooms.Join(a.address(), b.server.URL()+"/r/NOPE", rooms.Options{}))
		time.Sleep(2 * time.Second)
		g := a.keep(rooms.Join(a.address(), a.wantList(b.server.URL(), "far by Ann 1/2+0 open=true")[0].Invite, rooms.Options{Game: "chess"}))
		guest := a.next(h, rooms.PeerPresent).Peer
		a.next(g, rooms.PeerPresent)
		if got := g.ICEServers()[0].URL; got != "stun:"+a.cloud.IP().String()+":7777" {
			a.Errorf("the guest's STUN server is %s, not the room's own", got)
		}

		time.Sleep(time.Second)
		lost := false
		bus.mu.Lock()
		bus.lose = func(subject string, _ []byte) (lose bool) {
			lose = !lost && strings.HasPrefix(subject, serverSubject)
			lost = lost || lose
			return lose
		}
		bus.mu.Unlock()
		a.want(h.Signal(guest, []byte("1")), nil)
		a.want(h.Signal(guest, []byte("2")), nil)
		for _, kind := range []rooms.EventKind{rooms.ServerLost, rooms.ServerBack, rooms.PeerPresent} {
			a.next(g, kind)
		}
		a.next(h, rooms.PeerAway)
		a.next(h, rooms.PeerPresent)
		_ = g.Close()
		a.next(h, rooms.PeerLeft)
		time.Sleep(3 * time.Second)
		for _, c := range []*cluster{a.server.cluster, b.server.cluster} {
			c.mu.Lock()
			if len(c.tunnels) > 0 {
				a.Errorf("%d tunnels are left", len(c.tunnels))
			}
			c.mu.Unlock()
		}
	})
}

func TestALinkIsRelayedBetweenTwoServersAndBothWaitForIt(t *testing.T) {
	onCluster(t, func(a, b *stage, _ *memoryBus) {
		h := a.keep(rooms.Host(a.address(), a.server.URL(), rooms.Options{Code: "TEST"}))
		time.Sleep(time.Second)
		g := a.keep(rooms.Join(a.address(), b.server.URL()+"/r/TEST", rooms.Options{}))
		a.next(h, rooms.PeerPresent)
		host := a.next(g, rooms.PeerPresent).Peer
		// This is far more than the limit on other messages.
		for range 1000 {
			g.Relay(host, rooms.Relayed{Bytes: []byte("jab")})
			if got := a.next(h, rooms.PeerRelayed).Relayed.Bytes; !host.Relays || string(got) != "jab" {
				a.Fatalf("%q came, from %+v", got, host)
			}
		}
		if home, edge := a.server.Stats(), b.server.Stats(); home.WebSocketRelays != 1 || edge.WebSocketRelays != 1 {
			a.Errorf("the servers have %+v and %+v", home, edge)
		}
	})
}

func TestTwoWhoQueueAtOnceOnTwoServersMeet(t *testing.T) {
	onCluster(t, func(a, b *stage, _ *memoryBus) {
		met := make(chan *rooms.Client, 2)
		for _, s := range []*stage{a, b} {
			ctx := s.address()
			go func() {
				for range 2 {
					c, err := rooms.Queue(ctx, s.server.URL(), rooms.Options{})
					if err != nil {
						return
					}
					if e := <-c.Events(); e.Kind == rooms.PeerPresent {
						met <- c
						return
					}
					_ = c.Close()
				}
			}()
		}
		time.Sleep(3 * time.Second)
		if len(met) != 2 {
			a.Fatalf("%d of 2 have a partner", len(met))
		}
		if x, y := a.keep(<-met, nil), a.keep(<-met, nil); x.Invite().Code != y.Invite().Code {
			a.Error("they are in two rooms")
		}
	})
}

// stuckBus takes the first two subscriptions, and then returns from nothing.
type stuckBus struct {
	freed         chan struct{}
	subscriptions atomic.Int32
}

func (b *stuckBus) Publish(string, []byte) error { <-b.freed; return nil }

func (b *stuckBus) Ask(context.Context, string) ([]byte, error) { <-b.freed; return nil, nil }

func (b *stuckBus) Subscribe(string, func([]byte) []byte) (func(), error) {
	if b.subscriptions.Add(1) > 2 {
		<-b.freed
	}
	return func() { <-b.freed }, nil
}

// stuckWriter is a log that nobody reads.
type stuckWriter chan struct{}

func (w stuckWriter) Write(line []byte) (int, error) { <-w; return len(line), nil }

func TestAStuckLogOrBusHoldsUpNoRoomPageOrStop(t *testing.T) {
	for _, stuck := range []string{"log", "bus"} {
		synctest.Test(t, func(t *testing.T) {
			freed := make(chan struct{})
			t.Cleanup(func() { close(freed); time.Sleep(time.Minute) })
			s := &stage{T: t, in: virtualnet.New(t)}
			s.cloud = s.in.Machine(virtualnet.Public, virtualnet.Line{})
			if stuck == "log" {
				s.listen(Config{Log: slog.New(slog.NewTextHandler(stuckWriter(freed), &slog.HandlerOptions{Level: slog.LevelDebug}))})
			} else {
				s.listen(Config{Bus: &stuckBus{freed: freed}})
			}
			for range 3 {
				h := s.keep(rooms.Host(s.address(), s.server.URL(), rooms.Options{}))
				g := s.keep(rooms.Join(s.address(), h.Invite().String(), rooms.Options{}))
				s.refused(neterror.ErrRoomFull)(rooms.Join(s.address(), h.Invite().String(), rooms.Options{}))
				s.want(h.Signal(s.next(h, rooms.PeerPresent).Peer, []byte("1")), nil)
				s.next(g, rooms.PeerPresent)
				s.next(g, rooms.PeerSignal)
			}
			page, err := dialOptions(s.address()).HTTPClient.Get(s.server.URL() + "/r/TEST")
			s.want(err, nil)
			_ = page.Body.Close()
			began := time.Now()
			s.want(s.server.Shutdown(t.Context()), nil)
			if took := time.Since(began); page.StatusCode != http.StatusOK || took > 3*time.Second {
				t.Errorf("with a stuck %s, a page is %s and stopping takes %v", stuck, page.Status, took)
			}
		})
	}
}
